/* Finds the options that have no effect on a run. */
#ifndef APP_UNUSED_H
#define APP_UNUSED_H

#include "settings.h"

/* Adds a line of warning for each reason, with the options that it holds for. */
void app_warn_of_unused(const app_settings *settings, app_text *text);

#endif
