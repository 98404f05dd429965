/* The toolbar above the picture, and the timeline below it. */
#ifndef DESKTOP_BARS_H
#define DESKTOP_BARS_H

#include "viewer.h"

void show_toolbar(viewer *app);
void show_timeline(viewer *app);

#endif
