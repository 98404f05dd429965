#include "scene/settle.h"

#include "scene/material_state.h"
#include "scene/pose.h"
#include "scene/solids.h"

static void settle(const gp_scene *scene, gpi_placement *placement)
{
    if (placement->pose_revision > scene->settled_revision) gpi_placement_settle_pose(placement);
    for (uint32_t i = 0;
         scene->section.cap && placement->cap_gaps.count && i < placement->part_count; i++)
        gpi_part_solid(&placement->parts[i]);
    if (placement->look_revision <= scene->settled_revision) return;
    const uint32_t *counts = placement->model->counts;
    for (int32_t i = 0; i < (int32_t)counts[GP_KIND_NODE]; i++) gpi_node_flags(placement, i);
    for (uint32_t i = 0; placement->has_patches && i < placement->part_count; i++)
        gpi_resolve_material(placement, &placement->parts[i], &(gpi_resolved_material){0});
    if (!placement->animated) return;
    for (int32_t i = 0; i < (int32_t)counts[GP_KIND_MATERIAL]; i++)
        gpi_placement_material(placement, i);
    for (int32_t i = 0; i < (int32_t)counts[GP_KIND_LIGHT]; i++) gpi_placement_light(placement, i);
}

void gpi_scene_settle(gp_scene *scene)
{
    if (scene->settled_revision == scene->revision) return;
    for (uint32_t i = 0; i < scene->slot_count; i++)
        if (scene->placements[i]) settle(scene, scene->placements[i]);
    scene->settled_revision = scene->revision;
}
