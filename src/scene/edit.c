/* What the caller sets on nodes: transforms, weights and flags. */
#include "base/error.h"
#include "scene/material_state.h"
#include "scene/placement.h"
#include "scene/pose.h"

enum { LONGEST_LOG = 1024, SMALL_SUBTREE = 64 };

/* A ring of the latest edits of single nodes. */
typedef struct gpi_edit_log {
    uint64_t count;     /* ever written */
    uint64_t forgotten; /* the revision of the last entry that was written over */
    uint32_t capacity;
    struct log_entry {
        uint64_t revision;
        int32_t node;
    } entries[];
} gpi_edit_log;

/* The log shares a block with `locals`. */
static gp_status allow_edits(gp_scene *scene, gpi_placement *placement, gp_error *error)
{
    if (placement->log) return GP_OK;
    size_t nodes = placement->model->counts[GP_KIND_NODE];
    size_t capacity = nodes < LONGEST_LOG / 2 ? 2 * nodes : LONGEST_LOG;
    size_t log_size = sizeof(gpi_edit_log) + capacity * sizeof(struct log_entry);
    placement->locals = gpi_alloc(&scene->memory, nodes * sizeof(gpi_affine) + log_size, 1);
    if (!placement->locals) return gpi_fail_memory(error);
    placement->log = (gpi_edit_log *)(placement->locals + nodes);
    *placement->log = (gpi_edit_log){.capacity = (uint32_t)capacity};
    return GP_OK;
}

static void log_edit(gpi_edit_log *log, uint64_t revision, int32_t node)
{
    /* A drag edits one node over and over, which takes one entry. */
    if (log->count && log->entries[(log->count - 1) % log->capacity].node == node) log->count--;
    else if (log->count >= log->capacity)
        log->forgotten = log->entries[log->count % log->capacity].revision;
    log->entries[log->count++ % log->capacity] = (struct log_entry){revision, node};
}

bool gpi_placement_edits(const gpi_placement *placement, uint64_t since,
                         void (*edited)(void *context, int32_t node), void *context)
{
    const gpi_edit_log *log = placement->log;
    if (!log) return true;
    if (since < log->forgotten) return false;
    for (uint64_t age = 1; age <= log->count && age <= log->capacity; age++) {
        const struct log_entry *entry = &log->entries[(log->count - age) % log->capacity];
        if (entry->revision <= since) break;
        edited(context, entry->node);
    }
    return true;
}

static void revise_all(gp_scene *scene, gpi_placement *placement)
{
    uint64_t revision = gpi_scene_revise(scene, placement->id);
    placement->pose_revision = placement->clip_revision = revision;
    placement->world_epochs[0] = placement->world_epochs[1] = revision;
}

/* Counts a node into the scene's current revision. */
static void revise_node(const gp_scene *scene, gpi_placement *placement, int32_t node, bool moved)
{
    placement->pose_revision = placement->node_revision = scene->revision;
    log_edit(placement->log, scene->revision, node);
    if (!moved) return;
    const gp_model *model = placement->model;
    uint32_t first = model->position[node], end = model->subtree_end[node];
    if (end - first > SMALL_SUBTREE)
        placement->world_epochs[0] = placement->world_epochs[1] = scene->revision;
    else
        for (uint32_t at = first; at < end; at++)
            placement->nodes[model->order[at]].world_stamp = 0;
}

void gpi_placement_move(gp_scene *scene, gpi_placement *placement, const gp_mat4 *transform)
{
    placement->transform = gpi_affine_from_mat4(transform);
    placement->is_identity = gpi_affine_is_identity(&placement->transform);
    revise_all(scene, placement);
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

    bool many = count > posed->log->capacity / 2, in_world = space == GP_SPACE_WORLD;
    if (many) revise_all(scene, posed);
    else gpi_scene_revise(scene, placement);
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
    gpi_placement_move(scene, posed, transform);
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
    uint32_t wanted = gpi_node_weight_count(model, &model->nodes[node]);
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
    GPI_TRY(allow_edits(scene, posed, error));
    gpi_node_state *state = &posed->nodes[node];
    gpi_deformation *deformation = (void *)(posed->deformations + state->deformation);
    memcpy(deformation->weights, weights, count * sizeof *weights);
    state->weights_given = true;
    gpi_scene_revise(scene, placement);
    revise_node(scene, posed, node, false);
    return GP_OK;
}

gp_status gp_scene_get_weights(gp_scene *scene, gp_placement placement, int32_t node,
                               double *weights, size_t count, gp_error *error)
{
    gpi_placement *posed = NULL;
    GPI_TRY(require_weights(scene, placement, node, weights, count, &posed, error));
    if (count) memcpy(weights, gpi_node_deformation(posed, node)->weights, count * sizeof *weights);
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
    flagged->look_revision = gpi_scene_revise(scene, placement);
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
    if (changed & GP_RESET_FLAGS) posed->look_revision = gpi_scene_revise(scene, placement);
    if (!(changed & (GP_RESET_TRANSFORM | GP_RESET_WEIGHTS))) return GP_OK;
    if (node == GP_NONE) {
        revise_all(scene, posed);
    } else {
        gpi_scene_revise(scene, placement);
        revise_node(scene, posed, node, changed & GP_RESET_TRANSFORM);
    }
    return GP_OK;
}
