/* The window's loop. */
#ifndef DESKTOP_FRAME_H
#define DESKTOP_FRAME_H

#include "viewer.h"

bool viewer_run(viewer *app, app_error *error);

#endif
