/* Saving the picture, with the values of its measurements and no trace of the pointer. */
#ifndef DESKTOP_SCREENSHOT_H
#define DESKTOP_SCREENSHOT_H

#include "viewer.h"

/* It runs the panels, so from within them set `wants_screenshot` instead. */
void viewer_screenshot(viewer *app);

#endif
