#include "scene/features.h"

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
