#include "scene/material_state.h"

#include "base/error.h"
#include "scene/animation.h"
#include "scene/override.h"

uint32_t gpi_node_own_flags(const gpi_placement *placement, int32_t node)
{
    const gp_node *rest = &placement->model->nodes[node];
    uint32_t flags = (rest->visible ? GP_NODE_VISIBLE : 0) |
                     (rest->selectable ? GP_NODE_SELECTABLE : 0) |
                     (rest->hoverable ? GP_NODE_HOVERABLE : 0);
    gpi_channels channels = {0};
    if (placement->plays & GPI_PLAYS_FLAGS)
        channels = gpi_clip_channels(placement, GP_KIND_NODE, node);
    for (const gpi_channel *channel = channels.first; channel != channels.end; channel++) {
        if (channel->path < GP_PATH_VISIBLE) continue;
        double value = 0;
        gpi_channel_sample(channel, placement->time, &value);
        uint32_t flag = (uint32_t)GP_NODE_VISIBLE << (channel->path - GP_PATH_VISIBLE);
        flags = value != 0 ? flags | flag : flags & ~flag;
    }
    const gpi_node_state *state = &placement->nodes[node];
    return (flags & ~(uint32_t)state->flags_given) | (state->flag_values & state->flags_given);
}

/* Lays a narrower layer, which may be NULL, over another. */
static void cover(gpi_layer *layer, const gpi_layer *over)
{
    if (!over) return;
    if (over->presence) layer->presence = over->presence;
    if (over->color) layer->color = over->color;
    if (over->opacity) layer->opacity = over->opacity;
    if (!over->material) return;
    layer->material = over->material;
    layer->alpha = over->alpha;
}

static const gpi_layer *layer_at(const gpi_placement *placement, uint64_t key)
{
    return gpi_table_get(&placement->overrides, key);
}

/* Its parent must be fresh. */
static void inherit(gpi_placement *placement, int32_t node)
{
    gpi_node_state *state = &placement->nodes[node];
    bool is_root = state->parent == GP_NONE;
    uint32_t above = is_root ? placement->flags : placement->nodes[state->parent].flags;
    if (is_root && above & GP_NODE_VISIBLE) above |= GPI_NODE_SHOWN;
    bool caller_hides = state->flags_given & ~state->flag_values & GP_NODE_VISIBLE;
    uint32_t own = gpi_node_own_flags(placement, node) | (caller_hides ? 0 : GPI_NODE_SHOWN);
    state->flags = (uint8_t)(above & own);
    state->look_stamp = placement->look_revision;
    if (!placement->inherited) return;
    placement->inherited[node] = is_root ? (gpi_layer){0} : placement->inherited[state->parent];
    cover(&placement->inherited[node], layer_at(placement, gpi_node_key(node, false)));
}

__attribute__((noinline)) static void refresh(gpi_placement *placement, int32_t node)
{
    gpi_node_state *nodes = placement->nodes;
    int32_t top = node;
    for (int32_t up = nodes[top].parent;
         up != GP_NONE && nodes[up].look_stamp != placement->look_revision; up = nodes[up].parent) {
        nodes[up].below = top;
        top = up;
    }
    for (; top != node; top = nodes[top].below) inherit(placement, top);
    inherit(placement, node);
}

uint32_t gpi_node_flags(gpi_placement *placement, int32_t node)
{
    if (placement->nodes[node].look_stamp != placement->look_revision) refresh(placement, node);
    return placement->nodes[node].flags;
}

const gp_material *gpi_placement_material(gpi_placement *placement, int32_t material)
{
    if (material == GP_NONE) return &placement->model->default_material;
    const gp_material *rest = &placement->model->materials[material];
    if (!(placement->plays & GPI_PLAYS_MATERIALS)) return rest;
    return gpi_clip_animate(placement, GP_KIND_MATERIAL, material, rest, sizeof *rest);
}

const gp_light *gpi_placement_light(gpi_placement *placement, int32_t light)
{
    const gp_light *rest = &placement->model->lights[light];
    return gpi_clip_animate(placement, GP_KIND_LIGHT, light, rest, sizeof *rest);
}

int32_t gpi_part_material(const gpi_placement *placement, const gpi_part *part)
{
    if (placement->variant == GP_NONE) return part->material;
    const int32_t *variants = gpi_part_geometry(placement, part)->primitive->variant_materials;
    int32_t chosen = variants ? variants[placement->variant] : GP_NONE;
    return chosen == GP_NONE ? part->material : chosen;
}

static void cover_with_node(const gpi_placement *placement, const gpi_part *part, gpi_layer *layer)
{
    const gp_model *model = placement->model;
    int32_t node = part->node, primitive = gpi_part_primitive(placement, part);
    bool instanced = part->instance != GP_NONE;
    cover(layer, &placement->inherited[node]);
    cover(layer, layer_at(placement, gpi_node_key(node, true)));
    if (instanced)
        cover(layer, layer_at(placement, gpi_part_key(model, node, part->instance, GP_NONE)));
    cover(layer, layer_at(placement, gpi_part_key(model, node, GP_NONE, primitive)));
    if (instanced)
        cover(layer, layer_at(placement, gpi_part_key(model, node, part->instance, primitive)));
}

__attribute__((noinline)) static void
apply_overrides(const gpi_placement *placement, const gpi_part *part, gpi_resolved_material *look)
{
    gpi_layer layer = {GP_PRESENCE_SHOWN, NULL, &look->opacity, look->material, look->alpha};
    const gpi_layer *by_material = layer_at(placement, gpi_material_key(look->material_index));
    cover(&layer, layer_at(placement, GPI_KEY_PLACEMENT));
    cover(&layer, by_material);
    if (placement->inherited) cover_with_node(placement, part, &layer);
    if (layer.presence == GP_PRESENCE_SHOWN && by_material && by_material->presence)
        layer.presence = by_material->presence;
    look->presence = layer.presence;
    look->color = layer.color;
    look->opacity = *layer.opacity;
    look->material = layer.material;
    look->alpha = layer.alpha;
}

void gpi_resolve_material(gpi_placement *placement, const gpi_part *part,
                          gpi_resolved_material *look)
{
    const gp_model *model = placement->model;
    int32_t index = gpi_part_material(placement, part);
    const gp_material *material = gpi_placement_material(placement, index);
    int32_t image = gpi_alpha_image(model, material);
    *look = (gpi_resolved_material){
        .material = material,
        .material_index = index,
        .flags = gpi_node_flags(placement, part->node),
        .presence = GP_PRESENCE_SHOWN,
        .opacity = 1,
        .alpha = image != GP_NONE && model->alphas[image].texels ? &model->alphas[image] : NULL,
    };
    if (placement->overrides.count) apply_overrides(placement, part, look);
}

gp_status gp_scene_set_variant(gp_scene *scene, gp_placement placement, int32_t variant,
                               gp_error *error)
{
    gpi_placement *dressed = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &dressed, error));
    if (variant != GP_NONE)
        GPI_TRY(
            gpi_require_index(variant, dressed->model->counts[GP_KIND_VARIANT], "variant", error));
    if (variant != dressed->variant) dressed->look_revision = gpi_scene_revise(scene, placement);
    dressed->variant = variant;
    return GP_OK;
}

int32_t gp_scene_get_variant(const gp_scene *scene, gp_placement placement)
{
    const gpi_placement *dressed = gpi_scene_find(scene, placement);
    return dressed ? dressed->variant : GP_NONE;
}

static gp_status check_node_target(const gp_model *model, const gp_target *target, gp_error *error)
{
    GPI_TRY(gpi_require_index(target->node, model->counts[GP_KIND_NODE], "node", error));
    const gp_node *node = &model->nodes[target->node];
    bool has_mesh = node->mesh != GP_NONE;
    uint32_t primitives = has_mesh ? model->meshes[node->mesh].primitive_count : 0;
    uint32_t instances = has_mesh ? node->instance_count : 0;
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
    if (target->has_node) return check_node_target(model, target, error);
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
    if (target->has_instance || target->has_primitive || target->without_subtree)
        return part->node == target->node &&
               (!target->has_instance || part->instance == target->instance) &&
               (!target->has_primitive || gpi_part_primitive(placement, part) == target->primitive);
    const gp_model *model = placement->model;
    uint32_t at = model->position[part->node];
    return at >= model->position[target->node] && at < model->subtree_end[target->node];
}
