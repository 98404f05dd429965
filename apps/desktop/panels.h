/* Where the panels go, and one frame of them all. */
#ifndef DESKTOP_PANELS_H
#define DESKTOP_PANELS_H

#include "viewer.h"

void viewer_lay_out(viewer *app);
void show_panels(viewer *app);
/* Lets the panels act on the input so far, and paints nothing. ImGui only looks at the state of
 * its buttons and keys, so this follows every change of one: none is lost in a slow frame. */
void viewer_run_panels(viewer *app);

#endif
