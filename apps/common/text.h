/* Text for terminals, errors, and the programs' own memory. */
#ifndef APP_TEXT_H
#define APP_TEXT_H

#include <glpick/base.h>

#include <stdarg.h>

#define APP_FORMAT(index) __attribute__((format(printf, index, (index) + 1)))
#define APP_COUNT(array) (sizeof(array) / sizeof *(array))

/* The exit statuses. */
enum { APP_UNUSABLE = 1, APP_USAGE = 2 };

__attribute__((noreturn)) void app_out_of_memory(void);

/* These end the program, with a message, when there is no memory. */
void *app_zeroed(size_t count, size_t size);
void *app_resize(void *array, size_t count, size_t size);
char *app_copy(const char *string);

/* Makes room for item `count` of an array that only ever grows through this call. */
void *app_grow(void *array, size_t count, size_t size);

/* Start it zeroed. Once anything is added, `data` is terminated. */
typedef struct app_text {
    char *data;
    size_t size, capacity;
} app_text;

void app_text_free(app_text *text);
void app_text_clear(app_text *text);

/* These add bytes as they are. */
void app_text_add(app_text *text, const char *bytes, size_t size);
void app_text_add_string(app_text *text, const char *string);

/* Turns what a terminal would obey, and bytes that are not UTF-8, into JSON's escapes. With
 * `quoted`, quotes and backslashes too. */
void app_text_add_escaped(app_text *text, const char *string, bool quoted);

void app_text_add_integer(app_text *text, int64_t value);

/* The shortest text that reads back as `value`. */
void app_text_add_exact(app_text *text, double value);

/* Appends for people, with printf's %s, %d, %u, %zu and %g, and no widths or flags. A string is
 * escaped, and may be NULL. A number far from zero keeps a few decimals. */
void app_say(app_text *text, const char *format, ...) APP_FORMAT(2);
void app_say_list(app_text *text, const char *format, va_list arguments);

typedef struct app_phrase {
    char text[96];
} app_phrase;

/* A vector for people, as x,y,z. */
app_phrase app_xyz(gp_vec3 vector);

typedef struct app_error {
    int status;         /* APP_UNUSABLE or APP_USAGE */
    char message[2048]; /* one line, safe for a terminal */
} app_error;

/* Both return false. The format is app_say's; `subject`, such as a file's name, may be NULL. */
bool app_fail(app_error *error, int status, const char *format, ...) APP_FORMAT(3);
bool app_fail_with(app_error *error, const char *subject, const gp_error *cause);

#endif
