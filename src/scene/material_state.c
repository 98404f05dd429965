#include "scene/material_state.h"

#include "base/error.h"
#include "scene/animation.h"
#include "scene/material_fields.h"
#include "scene/override.h"
#include "scene/paint.h"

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
    if (over->patch || over->material) layer->patch = over->patch;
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

bool gpi_node_is_shown(gpi_placement *placement, int32_t node)
{
    uint32_t wanted = GP_NODE_VISIBLE | GPI_NODE_SHOWN;
    if ((gpi_node_flags(placement, node) & wanted) != wanted) return false;
    gpi_layer layer = {0};
    cover(&layer, layer_at(placement, GPI_KEY_PLACEMENT));
    if (placement->inherited) cover(&layer, &placement->inherited[node]);
    cover(&layer, layer_at(placement, gpi_node_key(node, true)));
    return layer.presence != GP_PRESENCE_HIDDEN;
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

static void cover_with_node(const gpi_placement *placement, const gpi_part *part, gpi_layer *layer)
{
    const gp_model *model = placement->model;
    int32_t node = part->node, primitive = part->primitive;
    bool instanced = part->instance != GP_NONE;
    cover(layer, &placement->inherited[node]);
    cover(layer, layer_at(placement, gpi_node_key(node, true)));
    if (instanced)
        cover(layer, layer_at(placement, gpi_part_key(model, node, part->instance, GP_NONE)));
    cover(layer, layer_at(placement, gpi_part_key(model, node, GP_NONE, primitive)));
    if (instanced)
        cover(layer, layer_at(placement, gpi_part_key(model, node, part->instance, primitive)));
}

typedef struct merge {
    gp_material *result;
    uint64_t missing; /* fields */
} merge;

/* Takes the fields that no narrower layer has named. */
static void take_fields(merge *state, const gpi_layer *layer)
{
    if (!layer || !state->missing || !(layer->patch || layer->material)) return;
    uint64_t fields = layer->patch ? layer->patch->fields : UINT64_MAX;
    gpi_material_copy_fields(state->result, layer->patch ? layer->patch->values : layer->material,
                             fields & state->missing);
    state->missing = layer->patch ? (state->missing & ~fields) | GP_FIELD_TEXTURES : 0;
}

/* The parts that share a narrowest patch and a material share every wider layer, and so the result.
 * Only an instance's layer can differ below a primitive's, and then it has a result of its own. */
static void apply_patch(const gpi_placement *placement, const gpi_part *part,
                        const gpi_patch *patch, gpi_resolved_material *look)
{
    int32_t apart = gpi_instance_apart(placement, part, patch);
    gpi_patched *found =
        gpi_table_get(&patch->results, gpi_result_key(look->material_index, apart));
    if (!found) return;
    if (found->stamp != placement->look_revision) {
        *found = (gpi_patched){placement->look_revision, .material.name = look->material->name};
        merge state = {&found->material, UINT64_MAX};
        const gp_model *model = placement->model;
        int32_t node = part->node, primitive = part->primitive;
        take_fields(&state,
                    layer_at(placement, gpi_part_key(model, node, part->instance, primitive)));
        take_fields(&state, layer_at(placement, gpi_part_key(model, node, GP_NONE, primitive)));
        take_fields(&state,
                    layer_at(placement, gpi_part_key(model, node, part->instance, GP_NONE)));
        take_fields(&state, layer_at(placement, gpi_node_key(node, true)));
        for (; node != GP_NONE; node = placement->nodes[node].parent)
            take_fields(&state, layer_at(placement, gpi_node_key(node, false)));
        take_fields(&state, layer_at(placement, gpi_material_key(look->material_index)));
        take_fields(&state, layer_at(placement, GPI_KEY_PLACEMENT));
        take_fields(&state, &(gpi_layer){.material = look->material});
        found->alpha = gpi_known_alpha(placement, &found->material);
    }
    look->material = &found->material;
    look->alpha = found->alpha;
}

__attribute__((noinline)) static void
apply_overrides(const gpi_placement *placement, const gpi_part *part, gpi_resolved_material *look)
{
    gpi_layer layer = {GP_PRESENCE_SHOWN, NULL, &look->opacity, look->material, look->alpha, NULL};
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
    if (layer.patch) apply_patch(placement, part, layer.patch, look);
}

__attribute__((noinline)) static void
apply_visibility(const gpi_placement *placement, const gpi_part *part, gpi_resolved_material *look)
{
    uint32_t all = gpi_visibility_presences(placement, part, look->overridden);
    uint32_t seen = all & ~(1U << GP_PRESENCE_HIDDEN), solid = seen & ~(1U << GP_PRESENCE_GHOST);
    look->presence = (gp_presence)__builtin_ctz(solid ? solid : seen ? seen : all);
    if (all & (all - 1)) look->divisions = gpi_divisions_of(placement, part);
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
    look->overridden = look->presence;
    if (placement->visibility) apply_visibility(placement, part, look);
    const gpi_paints *paints = gpi_paints_of(part);
    look->fades = paints && paints->fades;
    /* KHR_materials_volume: `doubleSided` has no effect on the boundary of a volume. */
    bool both = (look->material->double_sided || placement->scene->double_sided) &&
                !(look->material->thickness > 0);
    look->sides = both ? GP_SIDES_BOTH : GP_SIDES_FRONT;
    if (placement->attachment && placement->attachment->sides)
        look->sides = (gp_sides)placement->attachment->sides;
}

gp_status gp_scene_set_double_sided(gp_scene *scene, bool double_sided, gp_error *error)
{
    if (!scene) return GPI_FAIL_ARGUMENT(error, "no scene was given");
    if (double_sided == scene->double_sided) return GP_OK;
    scene->double_sided = double_sided;
    for (uint32_t i = 0; i < scene->slot_count; i++)
        if (scene->placements[i]) gpi_placement_restyle(scene, scene->placements[i]);
    return GP_OK;
}

bool gp_scene_get_double_sided(const gp_scene *scene)
{
    return scene->double_sided;
}

gp_status gp_scene_set_variant(gp_scene *scene, gp_placement placement, int32_t variant,
                               gp_error *error)
{
    gpi_placement *dressed = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &dressed, error));
    if (variant != GP_NONE)
        GPI_TRY(
            gpi_require_index(variant, dressed->model->counts[GP_KIND_VARIANT], "variant", error));
    if (variant != dressed->variant) gpi_placement_restyle(scene, dressed);
    dressed->variant = variant;
    return GP_OK;
}

int32_t gp_scene_get_variant(const gp_scene *scene, gp_placement placement)
{
    const gpi_placement *dressed = gpi_scene_find(scene, placement);
    return dressed ? dressed->variant : GP_NONE;
}
