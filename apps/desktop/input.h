/* GLFW's events, each sent to the view or to the panels. */
#ifndef DESKTOP_INPUT_H
#define DESKTOP_INPUT_H

#include "viewer.h"

void viewer_listen(viewer *app);

#endif
