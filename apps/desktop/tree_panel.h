/* The panel of nodes, linked both ways with the hover and the selection. */
#ifndef DESKTOP_TREE_PANEL_H
#define DESKTOP_TREE_PANEL_H

#include "viewer.h"

void show_tree(viewer *app);

#endif
