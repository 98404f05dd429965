/* --properties, and the parts of --hide, --color and their like that are no whole primitives. */
#ifndef APP_FEATURE_PARTS_H
#define APP_FEATURE_PARTS_H

#include "parts.h"

/* Gives each placement the properties that name its nodes. None at all is an error. */
bool app_attach_properties(gp_scene *scene, const char *path, app_error *error);

/* Start it zeroed. Each item owns its elements. */
typedef struct app_items {
    gp_highlight *items;
    size_t count;
} app_items;

void app_items_add(app_items *list, const gp_highlight *item);
void app_items_free(app_items *list);

/* Appends what `text` names; nothing is an error. It is what app_find_parts takes, perhaps followed
 * by :LIST (after a primitive), :face:LIST, :piece:LIST or :setN:LIST; or feature:LIST; or
 * where:QUERY. A list is such as 3,7-9. */
bool app_find_items(gp_scene *scene, app_part_index *index, const app_settings *settings,
                    const char *option, const char *text, app_items *found, app_error *error);

#endif
