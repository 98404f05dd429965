/* What is hidden, ghosted and isolated, as --hide, --ghost and --only. */
#ifndef DESKTOP_COPIED_PARTS_H
#define DESKTOP_COPIED_PARTS_H

#include "viewer.h"

/* False where they may not say it exactly. */
bool describe_presences(app_text *text, const viewer *app);

#endif
