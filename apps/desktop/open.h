/* A document that has loaded takes the place of the open one. */
#ifndef DESKTOP_OPEN_H
#define DESKTOP_OPEN_H

#include "viewer.h"

void viewer_adopt(viewer *app, document *opened);

#endif
