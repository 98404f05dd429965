/* --properties, and features as the parts of --hide, --color and their like. */
#ifndef APP_FEATURE_PARTS_H
#define APP_FEATURE_PARTS_H

#include "settings.h"

/* Gives each placement the properties that name its nodes. None at all is an error. */
bool app_attach_properties(gp_scene *scene, const char *path, app_error *error);

/* Whether the text is feature:..., and no node's name. */
bool app_names_features(const gp_scene *scene, const char *text);

/* Appends what feature:ID,ID... is made of in a set, in every placement; nothing is an error. The
 * caller frees `*items` and the elements of each. */
bool app_find_features(const gp_scene *scene, int32_t set, const char *option, const char *text,
                       gp_highlight **items, size_t *count, app_error *error);

bool app_edit_features(gp_scene *scene, int32_t set, const app_edit *edit, app_error *error);

#endif
