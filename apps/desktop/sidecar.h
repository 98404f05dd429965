/* The JSON files that go with a model: properties and viewpoints. */
#ifndef DESKTOP_SIDECAR_H
#define DESKTOP_SIDECAR_H

#include "viewer.h"

/* Takes note of a file of either kind, for the model that is open or on its way. */
void sidecar_add(sidecars *waiting, const char *path);

/* Opens those that wait. One that fails says so, and changes nothing. */
void sidecar_open(viewer *app, sidecars *waiting, bool with_model);

/* The view's, for the caller to free. */
char *sidecar_viewpoint(gp_view *view);
void sidecar_save_viewpoint(viewer *app);

#endif
