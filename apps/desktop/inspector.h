/* The panel of facts: about the selection, or else the model. */
#ifndef DESKTOP_INSPECTOR_H
#define DESKTOP_INSPECTOR_H

#include "viewer.h"

void show_inspector(viewer *app);

#endif
