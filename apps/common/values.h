/* The readers of options' values. */
#ifndef APP_VALUES_H
#define APP_VALUES_H

#include "settings.h"

typedef struct app_option app_option;

/* Stores a value in the option's field, or returns false if it is not what the option takes. */
typedef bool app_reader(const app_option *option, const char *value, void *field,
                        app_settings *settings);

typedef struct app_value_kind {
    app_reader *read;
    const char *wanted; /* completes "--option needs ..."; NULL lists the option's words */
    double least, most;
    uint32_t variant; /* for readers that serve several kinds */
} app_value_kind;

/* An entry with no name is a heading in the help. */
struct app_option {
    const char *name;
    const char *value; /* as the help shows it; NULL for a flag */
    uint32_t commands;
    const app_value_kind *kind;
    size_t offset;
    const char *help;
    const char *const *words; /* the choices, ending in NULL */
};

app_reader app_read_flag, app_read_name, app_read_word, app_read_words, app_read_choice,
    app_read_choices;
app_reader app_read_real, app_read_threshold, app_read_degrees, app_read_count, app_read_amount;
app_reader app_read_size, app_read_vector, app_read_list, app_read_span, app_read_color;
app_reader app_read_clip, app_read_class, app_read_map_range, app_read_transform, app_read_edit;

/* The variants of app_read_list and app_read_transform. app_read_edit's is a gp_presence, or: */
enum { APP_EDIT_COLOR = 100, APP_EDIT_OPACITY };
enum { APP_LIST_REPLACE, APP_LIST_APPEND };
enum { APP_MOVE, APP_ROTATE, APP_SCALE };

/* Reads numbers with commas between them, as in "1.5, -2". Returns how many, or 0 for other text
 * or more than `capacity`. */
size_t app_read_numbers(const char *text, double *numbers, size_t capacity);

#endif
