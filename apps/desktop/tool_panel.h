/* The top of the inspector: the controls of the tools that are in use. */
#ifndef DESKTOP_TOOL_PANEL_H
#define DESKTOP_TOOL_PANEL_H

#include "viewer.h"

void show_tools(viewer *app);

#endif
