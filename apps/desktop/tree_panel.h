/* The panel of nodes, linked both ways with the hover and the selection. */
#ifndef DESKTOP_TREE_PANEL_H
#define DESKTOP_TREE_PANEL_H

#include "viewer.h"

void show_tree(viewer *app);

/* What the arrows, Home and End do after a click in the tree. */
typedef enum tree_step { TREE_OUT, TREE_IN, TREE_UP, TREE_DOWN, TREE_FIRST, TREE_LAST } tree_step;
void tree_panel_step(viewer *app, tree_step step);

#endif
