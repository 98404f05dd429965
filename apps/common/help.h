/* The commands, and their help. */
#ifndef APP_HELP_H
#define APP_HELP_H

#include "settings.h"

/* 0 when there is no such command. */
app_command app_command_named(const char *name);

/* The name of the first of some commands. */
const char *app_command_name(uint32_t commands);

/* A command's help, or with 0 the list of commands. */
void app_help(app_text *text, app_command command);

#endif
