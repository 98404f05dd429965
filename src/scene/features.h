/* The features of a scene's parts. */
#ifndef GPI_SCENE_FEATURES_H
#define GPI_SCENE_FEATURES_H

#include "model/features.h"
#include "scene/scene.h"

#include <glpick/render.h>

/* One of a part's sets: its primitive's, and then its instance's. NULL past the last. */
const gpi_features *gpi_part_feature_set(const gpi_part *part, int32_t set);

/* The id in one of them. With no `spot`, only an instance has any. */
bool gpi_part_feature(const gpi_part *part, int32_t set, const gpi_spot *spot, uint32_t *id);

/* The set in a texture whose ids an item lists. NULL where it lists elements, or is wrong. */
const gpi_features *gpi_item_texture(const gpi_part *part, const gp_highlight *item);

/* Checks that an item names something. */
gp_status gpi_check_item(const gp_scene *scene, const gp_highlight *item, gp_error *error);

/* Checks that an item divides a part as it is divided already: by this set, or with NULL by
 * elements. */
gp_status gpi_check_division(const gpi_features *set, const gpi_part *part,
                             const gp_highlight *item, gp_error *error);

/* Sorts them and drops repeats. Returns how many are left. */
size_t gpi_sort_ids(uint32_t *ids, size_t count);

#endif
