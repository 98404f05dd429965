/* What the caller sets on nodes: transforms, weights and flags. */
#include "base/error.h"
#include "scene/material_state.h"
#include "scene/placement.h"
#include "scene/pose.h"

enum {
    SMALL_SUBTREE = 64,
    /* An edit of more nodes than this is logged as one of the whole placement. */
    MOST_LOGGED_NODES = GPI_CHANGE_LOG_SIZE / 2
};

static gp_status allow_edits(gp_scene *scene, gpi_placement *placement, gp_error *error)
{
    if (!placement->locals)
        placement->locals =
            GPI_NEW(&scene->memory, gpi_affine, placement->model->counts[GP_KIND_NODE]);
    return placement->locals ? GP_OK : gpi_fail_memory(error);
}

static void log_node(gp_scene *scene, const gpi_placement *placement, int32_t node)
{
    gpi_log_change(&scene->log, scene->revision, GPI_CHANGE_MOVED,
                   placement->first_slot + placement->first_part[node],
                   placement->first_slot + placement->first_part[node + 1]);
}

/* Counts a node into the scene's current revision. */
static void revise_node(gp_scene *scene, gpi_placement *placement, int32_t node, bool moved)
{
    placement->pose_revision = placement->moved_revision = scene->revision;
    const gp_model *model = placement->model;
    uint32_t first = model->position[node], end = moved ? model->subtree_end[node] : first + 1;
    if (end - first > MOST_LOGGED_NODES) gpi_log_placement(scene, placement, GPI_CHANGE_MOVED);
    else
        for (uint32_t at = first; at < end; at++) log_node(scene, placement, model->order[at]);
    if (!moved) return;
    /* Any node may be a joint. */
    gpi_log_change(&scene->log, scene->revision, GPI_CHANGE_JOINTS,
                   placement->first_slot + placement->first_skinned,
                   placement->first_slot + placement->skinned_end);
    if (end - first > SMALL_SUBTREE)
        placement->world_epochs[0] = placement->world_epochs[1] = scene->revision;
    else
        for (uint32_t at = first; at < end; at++)
            placement->nodes[model->order[at]].world_stamp = 0;
}

static gp_status check_space(gp_space space, gp_error *error)
{
    if (space == GP_SPACE_LOCAL || space == GP_SPACE_WORLD) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "%d is not a gp_space", (int)space);
}

static gp_status check_transforms(const gpi_placement *placement, const int32_t *nodes,
                                  const gp_mat4 *transforms, size_t count, gp_error *error)
{
    uint32_t node_count = placement->model->counts[GP_KIND_NODE];
    if (!transforms) return GPI_FAIL_ARGUMENT(error, "the transform is NULL");
    for (size_t i = 0; i < count; i++) {
        int32_t node = nodes ? nodes[i] : (int32_t)i;
        if ((uint32_t)node >= node_count) return gpi_require_index(node, node_count, "node", error);
        if (!gpi_mat4_is_affine(&transforms[i]))
            return GPI_FAIL_ARGUMENT(error, "the transform of node %d must be " GPI_AFFINE_RULE,
                                     node);
    }
    return GP_OK;
}

gp_status gp_scene_set_transforms(gp_scene *scene, gp_placement placement, const int32_t *nodes,
                                  gp_space space, const gp_mat4 *transforms, size_t count,
                                  gp_error *error)
{
    gpi_placement *posed = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &posed, error));
    GPI_TRY(check_space(space, error));
    if (count == 0) return GP_OK;
    GPI_TRY(check_transforms(posed, nodes, transforms, count, error));
    GPI_TRY(allow_edits(scene, posed, error));

    bool many = count > MOST_LOGGED_NODES, in_world = space == GP_SPACE_WORLD;
    if (many) gpi_placement_repose(scene, posed);
    else gpi_scene_revise(scene);
    for (size_t i = 0; i < count; i++) {
        int32_t node = nodes ? nodes[i] : (int32_t)i;
        if (!many) revise_node(scene, posed, node, true);
        gpi_node_state *state = &posed->nodes[node];
        if (!in_world && state->source == GPI_FROM_LOCAL) {
            posed->locals[node] = gpi_affine_from_mat4(&transforms[i]);
            continue;
        }
        state->world = gpi_affine_from_mat4(&transforms[i]);
        state->source = in_world ? GPI_FROM_WORLD : GPI_FROM_FRESH_LOCAL;
        bool is_final = in_world || (state->parent == GP_NONE && posed->is_identity);
        state->world_stamp = is_final && !state->has_children ? scene->revision : 0;
    }
    return GP_OK;
}

gp_status gp_scene_set_transform(gp_scene *scene, gp_placement placement, int32_t node,
                                 gp_space space, const gp_mat4 *transform, gp_error *error)
{
    if (node != GP_NONE)
        return gp_scene_set_transforms(scene, placement, &node, space, transform, 1, error);
    gpi_placement *posed = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &posed, error));
    GPI_TRY(check_space(space, error));
    GPI_TRY(gpi_require_affine(transform, "the transform", error));
    gpi_affine map = gpi_affine_from_mat4(transform);
    gpi_placement_move(scene, posed, &map);
    return GP_OK;
}

gp_status gp_scene_move_placements(gp_scene *scene, const gp_placement *placements,
                                   const gp_matrices *transforms, gp_error *error)
{
    if (!transforms || (!placements && transforms->count))
        return GPI_FAIL_ARGUMENT(error, "the placements or the transforms are NULL");
    gpi_reader reader;
    gpi_placement *moved = NULL;
    GPI_TRY(gpi_matrix_reader_init(&reader, transforms, "transforms", error));
    for (uint32_t i = 0; i < transforms->count; i++)
        GPI_TRY(gpi_scene_require(scene, placements[i], &moved, error));
    for (uint32_t i = 0; i < transforms->count; i++) {
        gpi_affine map = gpi_read_affine(&reader, i);
        gpi_placement_move(scene, gpi_scene_find(scene, placements[i]), &map);
    }
    return GP_OK;
}

static gp_status find_local(gpi_placement *placement, int32_t node, gpi_affine *local,
                            gp_error *error)
{
    const gpi_node_state *state = &placement->nodes[node];
    if (state->source != GPI_FROM_WORLD) {
        gpi_node_local(placement, node, local);
        return GP_OK;
    }
    const gpi_affine *parent =
        state->parent == GP_NONE ? &placement->transform : gpi_node_world(placement, state->parent);
    if (!gpi_affine_invert(parent, local))
        return GPI_FAIL_ARGUMENT(
            error, "node %d was set in world space, and its parent's matrix has no inverse", node);
    *local = gpi_affine_multiply(local, &state->world);
    return GP_OK;
}

gp_status gp_scene_get_transform(gp_scene *scene, gp_placement placement, int32_t node,
                                 gp_space space, gp_mat4 *transform, gp_error *error)
{
    gpi_placement *posed = NULL;
    GPI_TRY(gpi_require_node(scene, placement, node, &posed, error));
    GPI_TRY(check_space(space, error));
    gpi_affine found = posed->transform;
    if (node != GP_NONE && space == GP_SPACE_WORLD) found = *gpi_node_world(posed, node);
    else if (node != GP_NONE) GPI_TRY(find_local(posed, node, &found, error));
    *transform = gpi_affine_to_mat4(&found);
    return GP_OK;
}

static gp_status require_weights(gp_scene *scene, gp_placement id, int32_t node,
                                 const double *weights, size_t count, gpi_placement **placement,
                                 gp_error *error)
{
    GPI_TRY(gpi_scene_require(scene, id, placement, error));
    const gp_model *model = (*placement)->model;
    GPI_TRY(gpi_require_index(node, model->counts[GP_KIND_NODE], "node", error));
    const gpi_attachment *attachment = (*placement)->attachment;
    uint32_t wanted = attachment ? attachment->geometry->base.morph_count
                                 : gpi_node_weight_count(model, &model->nodes[node]);
    if (count == wanted && (weights || count == 0)) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "node %d has %u morph weights, not %u", node, wanted,
                             weights ? (unsigned)count : 0);
}

gp_status gp_scene_set_weights(gp_scene *scene, gp_placement placement, int32_t node,
                               const double *weights, size_t count, gp_error *error)
{
    gpi_placement *posed = NULL;
    GPI_TRY(require_weights(scene, placement, node, weights, count, &posed, error));
    if (count == 0) return GP_OK;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(weights[i]))
            return GPI_FAIL_ARGUMENT(error, "morph weight %u is not finite", (unsigned)i);
    gpi_node_state *state = &posed->nodes[node];
    double *held = posed->deformations + state->deformation;
    memcpy(posed->attachment ? held : ((gpi_deformation *)held)->weights, weights,
           count * sizeof *weights);
    if (posed->attachment) posed->attachment->morphed = false;
    for (size_t i = 0; posed->attachment && i < count; i++)
        posed->attachment->morphed |= weights[i] != 0;
    state->weights_given = true;
    gpi_scene_revise(scene);
    revise_node(scene, posed, node, false);
    return GP_OK;
}

gp_status gp_scene_get_weights(gp_scene *scene, gp_placement placement, int32_t node,
                               double *weights, size_t count, gp_error *error)
{
    gpi_placement *posed = NULL;
    GPI_TRY(require_weights(scene, placement, node, weights, count, &posed, error));
    if (count)
        memcpy(weights,
               posed->attachment ? posed->deformations : gpi_node_deformation(posed, node)->weights,
               count * sizeof *weights);
    return GP_OK;
}

static gp_status check_flag(gp_node_flag flag, gp_error *error)
{
    if (flag == GP_NODE_VISIBLE || flag == GP_NODE_SELECTABLE || flag == GP_NODE_HOVERABLE)
        return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "%d is not one gp_node_flag", (int)flag);
}

static uint8_t with_flag(uint32_t flags, gp_node_flag flag, bool value)
{
    return (uint8_t)(value ? flags | flag : flags & ~(uint32_t)flag);
}

gp_status gp_scene_set_flag(gp_scene *scene, gp_placement placement, int32_t node,
                            gp_node_flag flag, bool value, gp_error *error)
{
    gpi_placement *flagged = NULL;
    GPI_TRY(gpi_require_node(scene, placement, node, &flagged, error));
    GPI_TRY(check_flag(flag, error));
    if (node == GP_NONE) {
        flagged->flags = with_flag(flagged->flags, flag, value);
    } else {
        gpi_node_state *state = &flagged->nodes[node];
        state->flags_given |= flag;
        state->flag_values = with_flag(state->flag_values, flag, value);
    }
    gpi_placement_restyle(scene, flagged);
    return GP_OK;
}

gp_status gp_scene_get_flag(gp_scene *scene, gp_placement placement, int32_t node, gp_space space,
                            gp_node_flag flag, bool *value, gp_error *error)
{
    gpi_placement *flagged = NULL;
    GPI_TRY(gpi_require_node(scene, placement, node, &flagged, error));
    GPI_TRY(check_space(space, error));
    GPI_TRY(check_flag(flag, error));
    if (node == GP_NONE) *value = flagged->flags & flag;
    else if (space == GP_SPACE_WORLD) *value = gpi_node_flags(flagged, node) & flag;
    else *value = gpi_node_own_flags(flagged, node) & flag;
    return GP_OK;
}

/* Returns which of `what` had been set. */
static uint32_t reset_node(gpi_node_state *state, uint32_t what)
{
    uint32_t was_set = (state->source != GPI_FROM_MODEL ? GP_RESET_TRANSFORM : 0) |
                       (state->weights_given ? GP_RESET_WEIGHTS : 0) |
                       (state->flags_given ? GP_RESET_FLAGS : 0);
    if (what & GP_RESET_TRANSFORM) state->source = GPI_FROM_MODEL;
    if (what & GP_RESET_WEIGHTS) state->weights_given = false;
    if (what & GP_RESET_FLAGS) state->flags_given = 0;
    return was_set & what;
}

gp_status gp_scene_reset(gp_scene *scene, gp_placement placement, int32_t node, uint32_t what,
                         gp_error *error)
{
    gpi_placement *posed = NULL;
    GPI_TRY(gpi_require_node(scene, placement, node, &posed, error));
    if (what > GP_RESET_ALL)
        return GPI_FAIL_ARGUMENT(error, "%u is no sum of gp_reset values", what);
    uint32_t changed = 0;
    if (node != GP_NONE) {
        changed = reset_node(&posed->nodes[node], what);
    } else {
        for (uint32_t i = 0; i < posed->model->counts[GP_KIND_NODE]; i++)
            changed |= reset_node(&posed->nodes[i], what);
        if (what & GP_RESET_FLAGS && posed->flags != GPI_ALL_FLAGS) {
            posed->flags = GPI_ALL_FLAGS;
            changed |= GP_RESET_FLAGS;
        }
    }
    if (changed & GP_RESET_WEIGHTS && posed->attachment) {
        memset(posed->deformations, 0, gpi_block_size(posed->deformations));
        posed->attachment->morphed = false;
    }
    if (changed & GP_RESET_FLAGS) gpi_placement_restyle(scene, posed);
    if (!(changed & (GP_RESET_TRANSFORM | GP_RESET_WEIGHTS))) return GP_OK;
    if (node == GP_NONE) {
        gpi_placement_repose(scene, posed);
    } else {
        gpi_scene_revise(scene);
        revise_node(scene, posed, node, changed & GP_RESET_TRANSFORM);
    }
    return GP_OK;
}

gp_status gp_scene_set_user_id(gp_scene *scene, gp_placement placement, uint64_t id,
                               gp_error *error)
{
    gpi_placement *found = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &found, error));
    if (id != found->user_id) gpi_placement_restyle(scene, found);
    found->user_id = id;
    return GP_OK;
}

uint64_t gp_scene_get_user_id(const gp_scene *scene, gp_placement placement)
{
    const gpi_placement *found = gpi_scene_find(scene, placement);
    return found ? found->user_id : 0;
}

gp_status gp_scene_set_layers(gp_scene *scene, gp_placement placement, uint32_t layers,
                              gp_error *error)
{
    gpi_placement *found = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &found, error));
    if (layers != found->layers) gpi_placement_restyle(scene, found);
    found->layers = layers;
    return GP_OK;
}

uint32_t gp_scene_get_layers(const gp_scene *scene, gp_placement placement)
{
    const gpi_placement *found = gpi_scene_find(scene, placement);
    return found ? found->layers : 0;
}
