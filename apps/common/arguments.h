/* Parses a command line into settings. */
#ifndef APP_ARGUMENTS_H
#define APP_ARGUMENTS_H

#include "settings.h"

/* `arguments` are those after the command's name. No file is no error for APP_VIEW, --views or
 * --help. Free the settings after a failure too. */
bool app_settings_parse(app_settings *settings, app_command command, int count,
                        char *const *arguments, app_error *error);
void app_settings_free(app_settings *settings);

#endif
