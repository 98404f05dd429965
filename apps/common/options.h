/* The table of options, which drives parsing and help. */
#ifndef APP_OPTIONS_H
#define APP_OPTIONS_H

#include "values.h"

extern const app_option app_options[];
extern const size_t app_option_count;

/* The option with the first `length` letters of `text` as its name, in one of some commands, or
 * NULL. */
const app_option *app_find_option(const char *text, size_t length, uint32_t commands);

/* Whether an option, such as "eye", was given. */
bool app_given(const app_settings *settings, const char *option);

const char *app_layer_name(app_layer layer);

#endif
