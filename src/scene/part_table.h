/* Hands out runs of slots in a scene's table of parts. A run stays where it is until it is freed.
 */
#ifndef GPI_SCENE_PART_TABLE_H
#define GPI_SCENE_PART_TABLE_H

#include "scene/scene.h"

/* Gives a placement room for `count` parts. If that takes a new run, it has no parts there yet.
 * Any other placement's `parts` may point elsewhere afterwards. */
gp_status gpi_parts_reserve(gp_scene *scene, gpi_placement *placement, uint32_t count,
                            gp_error *error);
/* Empties its slots past `count`, and logs those that come or go. The caller fills the new ones. */
void gpi_parts_resize(gp_scene *scene, gpi_placement *placement, uint32_t count);
void gpi_parts_free(gp_scene *scene, gpi_placement *placement);

#endif
