/* Text for terminals and JSON, errors, and the programs' own memory. */
#ifndef APP_TEXT_H
#define APP_TEXT_H

#include <glpick/base.h>

#include <stdarg.h>

#define APP_FORMAT(index) __attribute__((format(printf, index, (index) + 1)))
#define APP_COUNT(array) (sizeof(array) / sizeof *(array))

/* The exit statuses. */
enum { APP_UNUSABLE = 1, APP_USAGE = 2 };

/* These end the program, with a message, when there is no memory. */
void *app_zeroed(size_t count, size_t size);
void *app_resize(void *array, size_t count, size_t size);

/* Makes room for item `count` of an array that only ever grows through this call. */
void *app_grow(void *array, size_t count, size_t size);

/* Start it zeroed. Once anything is added, `data` is terminated. */
typedef struct app_text {
    char *data;
    size_t size, capacity;
} app_text;

void app_text_free(app_text *text);
void app_text_clear(app_text *text);

/* Adds bytes as they are. */
void app_text_add(app_text *text, const char *bytes, size_t size);

/* Both append, with printf's types but their own meanings, and take no widths or flags:
 *
 *              app_say, for people              app_json
 *   %s         controls shown as escapes        a quoted string, or null
 *   %g         rounded                          the shortest exact number, or null
 *   %i         an index, or "none"              an index, or null
 *   %p         a gp_vec3 *, as x,y,z            a gp_vec3 *, as an array
 *   %d %u %zu  integers                         integers */
void app_say(app_text *text, const char *format, ...) APP_FORMAT(2);
void app_json(app_text *text, const char *format, ...) APP_FORMAT(2);
void app_say_list(app_text *text, const char *format, va_list arguments);

void app_json_bool(app_text *text, bool value);
void app_json_numbers(app_text *text, const double *numbers, size_t count);

/* Adds a comma, unless an array or object has just been opened. */
void app_json_next(app_text *text);

/* Adds text that is JSON already, with what a terminal would obey turned into escapes. */
void app_json_value(app_text *text, const char *json);

typedef struct app_error {
    int status;         /* APP_UNUSABLE or APP_USAGE */
    char message[2048]; /* one line, safe for a terminal */
} app_error;

/* Both return false. The format is app_say's; `subject`, such as a file's name, may be NULL. */
bool app_fail(app_error *error, int status, const char *format, ...) APP_FORMAT(3);
bool app_fail_with(app_error *error, const char *subject, const gp_error *cause);

#endif
