/* Numbers as text, exactly and whatever the locale. */
#ifndef APP_NUMBER_H
#define APP_NUMBER_H

#ifdef __cplusplus
extern "C" {
#endif

#define APP_NUMBER_SIZE 32

/* Writes the shortest text that reads back as `value`, unterminated, and returns its end. */
char *app_number_write(char text[APP_NUMBER_SIZE], double value);

/* Reads a finite number from the start of the text. Returns its end, or NULL if there is none. */
const char *app_number_read(const char *text, const char *end, double *value);

#ifdef __cplusplus
}
#endif

#endif
