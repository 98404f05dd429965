#include "scene/target.h"

#include "base/error.h"

int32_t gpi_part_material(const gpi_placement *placement, const gpi_part *part)
{
    if (placement->variant == GP_NONE) return part->material;
    const int32_t *variants = part->geometry->primitive->variant_materials;
    int32_t chosen = variants ? variants[placement->variant] : GP_NONE;
    return chosen == GP_NONE ? part->material : chosen;
}

gp_target gpi_part_target(const gpi_part *part)
{
    return (gp_target){.placement = part->placement->id,
                       .has_node = true,
                       .node = part->node,
                       .has_instance = part->instance != GP_NONE,
                       .instance = part->instance,
                       .has_primitive = true,
                       .primitive = part->primitive,
                       .without_subtree = true};
}

static gp_status check_node_target(const gpi_placement *placement, const gp_target *target,
                                   gp_error *error)
{
    const gp_model *model = placement->model;
    GPI_TRY(gpi_require_index(target->node, model->counts[GP_KIND_NODE], "node", error));
    const gp_node *node = &model->nodes[target->node];
    bool has_mesh = node->mesh != GP_NONE;
    uint32_t primitives = has_mesh ? model->meshes[node->mesh].primitive_count : 0;
    uint32_t instances = has_mesh ? gpi_instance_count(placement, target->node) : 0;
    if (target->has_instance)
        GPI_TRY(gpi_require_index(target->instance, instances, "instance", error));
    if (target->has_primitive)
        GPI_TRY(gpi_require_index(target->primitive, primitives, "primitive", error));
    if (target->has_instance && ((uint64_t)instances + 1) * ((uint64_t)primitives + 1) > UINT32_MAX)
        return gpi_fail(error, GP_ERROR_LIMIT, NULL, "node %d has too many parts", target->node);
    return GP_OK;
}

gp_status gpi_target_require(const gp_scene *scene, const gp_target *target,
                             gpi_placement **placement, gp_error *error)
{
    GPI_TRY(gpi_scene_require(scene, target ? target->placement : GP_NONE, placement, error));
    const gp_model *model = (*placement)->model;
    if (target->has_material && target->has_node)
        return GPI_FAIL_ARGUMENT(error, "a target names a material or a node, not both");
    if (target->has_node) return check_node_target(*placement, target, error);
    if (target->has_instance || target->has_primitive)
        return GPI_FAIL_ARGUMENT(error, "a target's instance or primitive needs a node");
    if (!target->has_material || target->material == GP_NONE) return GP_OK;
    return gpi_require_index(target->material, model->counts[GP_KIND_MATERIAL], "material", error);
}

bool gpi_target_holds(gpi_placement *placement, const gp_target *target, const gpi_part *part)
{
    if (target->placement != placement->id) return false;
    if (target->has_material) return gpi_part_material(placement, part) == target->material;
    if (!target->has_node) return true;
    if (gpi_target_is_one_node(target))
        return part->node == target->node &&
               (!target->has_instance || part->instance == target->instance) &&
               (!target->has_primitive || part->primitive == target->primitive);
    const gp_model *model = placement->model;
    uint32_t at = model->position[part->node];
    return at >= model->position[target->node] && at < model->subtree_end[target->node];
}

gpi_target_parts gpi_target_parts_of(gpi_placement *placement, const gp_target *target)
{
    const gp_model *model = placement->model;
    gpi_target_parts parts = {.placement = placement, .target = target};
    if (!target->has_node) {
        parts.end = placement->part_count;
    } else if (!gpi_target_is_one_node(target)) {
        parts.position = model->position[target->node];
        parts.position_end = model->subtree_end[target->node];
    } else {
        parts.next = placement->first_part[target->node];
        parts.end = placement->first_part[target->node + 1];
        if (target->has_instance && gpi_instance_count(placement, target->node)) {
            uint32_t each = (parts.end - parts.next) / gpi_instance_count(placement, target->node);

            parts.next += each * (uint32_t)target->instance;
            if (parts.next < parts.end) parts.end = parts.next + each;
        }
    }
    return parts;
}

const gpi_part *gpi_target_next(gpi_target_parts *parts)
{
    gpi_placement *placement = parts->placement;
    for (;;) {
        while (parts->next < parts->end) {
            const gpi_part *part = &placement->parts[parts->next++];
            if (gpi_target_holds(placement, parts->target, part)) return part;
        }
        if (parts->position == parts->position_end) return NULL;
        const uint32_t *range = &placement->first_part[placement->model->order[parts->position++]];
        parts->next = range[0];
        parts->end = range[1];
    }
}
