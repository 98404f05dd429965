/* The view as options that make the other commands see the same pixels. */
#ifndef DESKTOP_COPIED_OPTIONS_H
#define DESKTOP_COPIED_OPTIONS_H

#include "viewer.h"

/* False where they may not say exactly what is hidden. */
bool describe_view(app_text *text, const viewer *app);

#endif
