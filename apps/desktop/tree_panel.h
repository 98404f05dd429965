/* The panel of nodes, linked both ways with the hover and the selection. */
#ifndef DESKTOP_TREE_PANEL_H
#define DESKTOP_TREE_PANEL_H

#include "viewer.h"

void show_tree(viewer *app);
void tree_panel_step(viewer *app, list_step step, bool extends);

/* Hides the row that has the keys, or shows it again. */
void tree_panel_toggle(viewer *app);

#endif
