/* The features of a scene's parts. */
#ifndef GPI_SCENE_FEATURES_H
#define GPI_SCENE_FEATURES_H

#include "model/feature_cells.h"
#include "scene/scene.h"

#include <glpick/render.h>

/* By the ids of how many sets one part can be hidden, and of how many painted. */
enum { GPI_MOST_SETS = 2 };

/* For an item whose set is one too many. */
gp_status gpi_fail_more_sets(const gp_highlight *item, const char *done, gp_error *error);

/* One of a part's sets: its primitive's, and then its instance's. NULL past the last. */
const gpi_features *gpi_part_feature_set(const gpi_part *part, int32_t set);

/* The id in one of them. With no `spot`, only an instance has any. */
bool gpi_part_feature(const gpi_part *part, int32_t set, const gpi_spot *spot, uint32_t *id);

/* The set whose ids an item lists. NULL where it lists elements, or is wrong. */
const gpi_features *gpi_item_set(const gpi_part *part, const gp_highlight *item);

/* Checks that an item names something. */
gp_status gpi_check_item(const gp_scene *scene, const gp_highlight *item, gp_error *error);

/* Sorts them and drops repeats. Returns how many are left. */
size_t gpi_sort_ids(uint32_t *ids, size_t count);

/* Among ids that ascend: the first place from `from` on whose id is not below this one. */
size_t gpi_seek_id(const uint32_t *ids, size_t from, size_t count, uint32_t id);

static inline bool gpi_has_id(const uint32_t *ids, size_t count, uint32_t id)
{
    size_t at = gpi_seek_id(ids, 0, count, id);
    return at < count && ids[at] == id;
}

#endif
