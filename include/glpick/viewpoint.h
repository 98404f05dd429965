/* Viewpoints: a view's camera, section, poses, measurements and what is hidden and selected, as
 * versioned JSON that every later release reads. docs/viewer.md has the format.
 *
 * A viewpoint counts the scene's placements from 0 in their order, but with `first` before the
 * others unless that is GP_NONE. */
#ifndef GLPICK_VIEWPOINT_H
#define GLPICK_VIEWPOINT_H

#include "view.h"

/* Writes as gp_model_json does. Returns 0 when out of memory. */
GP_API size_t gp_view_save_viewpoint(gp_view *view, gp_placement first, char *text,
                                     size_t capacity);

/* Restores all of it or nothing. An error's `where` points into the JSON: GP_ERROR_FORMAT is for
 * one that is malformed, and GP_ERROR_ARGUMENT for one that does not fit the models. */
GP_API gp_status gp_view_restore_viewpoint(gp_view *view, gp_placement first, const char *json,
                                           size_t size, gp_error *error);

/* Whether JSON is meant as a viewpoint, sound or not, to tell a dropped file from others. */
GP_API bool gp_is_viewpoint(const char *json, size_t size);

#endif
