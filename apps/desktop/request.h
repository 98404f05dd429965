/* Asking for files to be opened. */
#ifndef DESKTOP_REQUEST_H
#define DESKTOP_REQUEST_H

#include "viewer.h"

void viewer_open(viewer *app, document *opened);
void viewer_drop(viewer *app, int count, const char **paths);
void viewer_reload(viewer *app);

#endif
