#include "scene/features.h"

#include "base/error.h"
#include "scene/target.h"

#include <stdlib.h>

const gpi_features *gpi_part_feature_set(const gpi_part *part, int32_t set)
{
    uint32_t own = part->geometry->feature_set_count, index = (uint32_t)set;
    if (index < own) return &part->geometry->features[index];
    gpi_feature_sets more = gpi_instance_features(part->placement->model, part->node);
    return index - own < more.count ? &more.items[index - own] : NULL;
}

bool gpi_part_feature(const gpi_part *part, int32_t set, const gpi_spot *spot, uint32_t *id)
{
    const gpi_features *found = gpi_part_feature_set(part, set);
    if (!found) return false;
    if ((uint32_t)set >= part->geometry->feature_set_count)
        return gpi_instance_feature(found, part->instance, id);
    return spot && gpi_feature_at(part->placement->model, found, spot, id);
}

const gpi_features *gpi_item_set(const gpi_part *part, const gp_highlight *item)
{
    if (!item->has_feature_set || !item->element_count) return NULL;
    if ((uint32_t)item->feature_set >= part->geometry->feature_set_count) return NULL;
    const gpi_features *set = &part->geometry->features[item->feature_set];
    return set->is_faulty ? NULL : set;
}

gp_status gpi_check_item(const gp_scene *scene, const gp_highlight *item, gp_error *error)
{
    const gp_target *target = &item->target;
    gpi_placement *placement;
    GPI_TRY(gpi_target_require(scene, target, &placement, error));
    if (!item->element_count) return GP_OK;
    if (!item->elements || !target->has_node || !target->has_primitive)
        return GPI_FAIL_ARGUMENT(error, "elements need a node and a primitive");
    gpi_target_parts parts = gpi_target_parts_of(placement, target);
    const gpi_part *part = gpi_target_next(&parts);
    if (item->has_feature_set)
        return part && gpi_item_set(part, item)
                   ? GP_OK
                   : GPI_FAIL_ARGUMENT(error, "the primitive has no feature set %d",
                                       item->feature_set);
    for (size_t i = 0; i < item->element_count; i++)
        if (!part || item->elements[i] >= part->geometry->element_count)
            return GPI_FAIL_ARGUMENT(error, "there is no element %u", item->elements[i]);
    return GP_OK;
}

gp_status gpi_fail_more_sets(const gp_highlight *item, const char *done, gp_error *error)
{
    return GPI_FAIL_ARGUMENT(
        error,
        "primitive %d of node %d is %s by the ids of %d other sets, which is the most: "
        "undo one before using set %d",
        item->target.primitive, item->target.node, done, GPI_MOST_SETS, item->feature_set);
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

size_t gpi_sort_ids(uint32_t *ids, size_t count)
{
    size_t kept = 0, ordered = 1;
    while (ordered < count && ids[ordered - 1] <= ids[ordered]) ordered++;
    if (ordered < count) qsort(ids, count, sizeof *ids, compare_ids);
    for (size_t i = 0; i < count; i++)
        if (!kept || ids[kept - 1] != ids[i]) ids[kept++] = ids[i];
    return kept;
}

size_t gpi_seek_id(const uint32_t *ids, size_t from, size_t count, uint32_t id)
{
    while (from < count) {
        size_t middle = from + (count - from) / 2;
        if (ids[middle] < id) from = middle + 1;
        else count = middle;
    }
    return from;
}
