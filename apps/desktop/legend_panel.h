/* The panel of properties: their keys, and then one key's values to select and hide by. */
#ifndef DESKTOP_LEGEND_PANEL_H
#define DESKTOP_LEGEND_PANEL_H

#include "viewer.h"

void show_legend(viewer *app);
void legend_panel_step(viewer *app, list_step step);

/* Hides the value that has the keys, or shows it again. */
void legend_panel_toggle(viewer *app);

#endif
