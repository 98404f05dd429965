/* World matrices, morph weights and joint palettes, each worked out when it is first asked for. */
#include "scene/pose.h"

#include "geometry/components.h"
#include "scene/animation.h"

/* Applies the clip's channels to a node's rest transform. False when it has none. */
static bool play_trs(const gpi_placement *placement, int32_t node, gp_trs *trs)
{
    bool driven = false;
    gpi_channels channels = gpi_clip_channels(placement, GP_KIND_NODE, node);
    for (const gpi_channel *channel = channels.first; channel != channels.end; channel++) {
        if (channel->path > GP_PATH_SCALE) continue;
        double v[4];
        gpi_channel_sample(channel, placement->time, v);
        if (channel->path == GP_PATH_TRANSLATION) trs->translation = (gp_vec3){v[0], v[1], v[2]};
        else if (channel->path == GP_PATH_SCALE) trs->scale = (gp_vec3){v[0], v[1], v[2]};
        else trs->rotation = gpi_quat_normalize((gp_quat){v[0], v[1], v[2], v[3]});
        driven = true;
    }
    return driven;
}

bool gpi_node_local(const gpi_placement *placement, int32_t node, gpi_affine *local)
{
    const gpi_node_state *state = &placement->nodes[node];
    if (state->source != GPI_FROM_MODEL) {
        *local = state->source == GPI_FROM_LOCAL ? placement->locals[node] : state->world;
        return false;
    }
    const gp_node *rest = &placement->model->nodes[node];
    gp_trs trs = rest->trs;
    bool driven = placement->plays & GPI_PLAYS_POSE && play_trs(placement, node, &trs);
    *local =
        rest->matrix && !driven ? gpi_affine_from_mat4(rest->matrix) : gpi_affine_from_trs(&trs);
    return driven;
}

/* Its parent must be fresh, unless it does not follow one. */
static void evaluate(gpi_placement *placement, int32_t node)
{
    gpi_node_state *state = &placement->nodes[node];
    bool moves = false;
    if (state->source != GPI_FROM_WORLD) {
        const gpi_node_state *parent =
            state->parent == GP_NONE ? NULL : &placement->nodes[state->parent];
        bool plain = parent ? parent->is_identity : placement->is_identity;
        const gpi_affine *local = &state->world;
        if (state->source == GPI_FROM_MODEL) {
            moves = gpi_node_local(placement, node, &state->world);
        } else if (state->source == GPI_FROM_LOCAL) {
            local = &placement->locals[node];
            if (plain) state->world = *local;
        } else if (!plain) {
            placement->locals[node] = state->world;
            state->source = GPI_FROM_LOCAL;
        }
        if (!plain)
            state->world =
                gpi_affine_multiply(parent ? &parent->world : &placement->transform, local);
        moves |= parent && parent->moves;
    }
    state->moves = moves;
    state->is_identity = state->has_children && gpi_affine_is_identity(&state->world);
    state->world_stamp = placement->pose_revision;
}

void gpi_node_refresh(gpi_placement *placement, int32_t node)
{
    gpi_node_state *nodes = placement->nodes;
    int32_t top = node;
    while (nodes[top].parent != GP_NONE && nodes[top].source != GPI_FROM_WORLD &&
           !gpi_world_is_fresh(placement, &nodes[nodes[top].parent])) {
        nodes[nodes[top].parent].below = top;
        top = nodes[top].parent;
    }
    for (;; top = nodes[top].below) {
        evaluate(placement, top);
        if (top == node) return;
    }
}

static void refresh_palette(gpi_placement *placement, int32_t index)
{
    gpi_palette *palette = &placement->palettes[index];
    if (palette->stamp == placement->pose_revision) return;
    const gp_model *model = placement->model;
    const gp_skin *skin = &model->skins[index];
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        palette->joints[i] = *gpi_node_world(placement, skin->joints[i]);
        if (skin->inverse_bind_matrices == GP_NONE) continue;
        gp_mat4 matrix;
        gpi_accessor_element(&model->accessors[skin->inverse_bind_matrices], i, matrix.m);
        gpi_affine inverse_bind = gpi_affine_from_mat4(&matrix);
        palette->joints[i] = gpi_affine_multiply(&palette->joints[i], &inverse_bind);
    }
    palette->stamp = placement->pose_revision;
}

static uint32_t heaviest_joint(const gpi_geometry *geometry, uint32_t vertex)
{
    uint32_t joint = 0;
    float heaviest = 0;
    for (uint32_t i = 0; i < geometry->influence_count; i++) {
        const gpi_influences *set = &geometry->influences[i];
        float weights[4];
        memcpy(weights, gpi_stream_at(set->weights, vertex), sizeof weights);
        for (uint32_t slot = 0; slot < 4; slot++) {
            if (weights[slot] <= heaviest) continue;
            heaviest = weights[slot];
            joint = gpi_influence_joint(set, vertex, slot);
        }
    }
    return joint;
}

/* The mesh's first skinned vertex, under its heaviest joint. */
static gp_vec3 skin_origin(const gpi_geometry *geometry, uint32_t count, const gpi_affine *joints)
{
    for (uint32_t i = 0; i < count; i++, geometry++) {
        if (geometry->element_count == 0 || geometry->influence_count == 0) continue;
        uint32_t vertex = geometry->first_vertex;
        gp_vec3 rest = gpi_stream_vec3(geometry->positions, vertex);
        if (!gpi_is_finite(rest)) rest = geometry->bounds.min;
        gp_vec3 origin = gpi_affine_point(&joints[heaviest_joint(geometry, vertex)], rest);
        if (gpi_is_finite(origin)) return origin;
    }
    return (gp_vec3){0, 0, 0};
}

static void play_weights(const gpi_placement *placement, int32_t node, double *weights,
                         uint32_t count)
{
    memcpy(weights, placement->model->nodes[node].weights, count * sizeof *weights);
    gpi_channels channels = gpi_clip_channels(placement, GP_KIND_NODE, node);
    for (const gpi_channel *channel = channels.first; channel != channels.end; channel++)
        if (channel->path == GP_PATH_WEIGHTS)
            gpi_channel_sample(channel, placement->time, weights + channel->track.field);
}

gpi_deformation *gpi_node_deformation(gpi_placement *placement, int32_t node)
{
    const gpi_node_state *state = &placement->nodes[node];
    gpi_deformation *deformation = (void *)(placement->deformations + state->deformation);
    if (deformation->stamp == placement->pose_revision) return deformation;
    const gp_model *model = placement->model;
    const gp_node *rest = &model->nodes[node];
    uint32_t count = gpi_node_weight_count(model, rest);
    if (count && !state->weights_given) play_weights(placement, node, deformation->weights, count);
    deformation->morphed = false;
    for (uint32_t i = 0; i < count; i++) deformation->morphed |= deformation->weights[i] != 0;
    if (rest->skin != GP_NONE) {
        refresh_palette(placement, rest->skin);
        deformation->origin = skin_origin(&model->geometries[model->first_geometry[rest->mesh]],
                                          model->meshes[rest->mesh].primitive_count,
                                          placement->palettes[rest->skin].joints);
    }
    deformation->stamp = placement->pose_revision;
    return deformation;
}

/* A skinned mesh is posed in world space, so its instances are set out along the placement's axes.
 */
static gpi_affine in_placement_space(const gpi_placement *placement, const gpi_affine *map)
{
    gpi_affine inverse;
    if (placement->is_identity || !gpi_affine_invert(&placement->transform, &inverse)) return *map;
    gpi_affine local = gpi_affine_multiply(map, &inverse);
    return gpi_affine_multiply(&placement->transform, &local);
}

__attribute__((noinline)) static void pose_further(gpi_placement *placement, const gpi_part *part,
                                                   gpi_pose *pose)
{
    const gp_node *node = &placement->model->nodes[part->node];
    if (placement->nodes[part->node].deformation) {
        const gpi_deformation *deformation = gpi_node_deformation(placement, part->node);
        if (deformation->morphed && pose->geometry->morph_count)
            pose->weights = deformation->weights;
        if (node->skin != GP_NONE && pose->geometry->influence_count) {
            pose->joints = placement->palettes[node->skin].joints;
            pose->origin = deformation->origin;
            pose->to_world = gpi_affine_translation(pose->origin);
        }
    }
    if (part->instance == GP_NONE) return;
    gpi_affine instance = gpi_instance_matrix(placement->model, node, part->instance);
    double determinant = gpi_affine_determinant(&placement->nodes[part->node].world);
    pose->mirrored = determinant * gpi_affine_determinant(&instance) < 0;
    if (pose->joints) {
        instance = in_placement_space(placement, &instance);
        pose->to_world = gpi_affine_multiply(&instance, &pose->to_world);
    } else {
        pose->to_world = gpi_affine_multiply(&pose->to_world, &instance);
    }
}

/* `map` of what is measured from `origin`. */
static void shift_input(gpi_affine *map, gp_vec3 origin)
{
    for (int i = 0; i < 3; i++) map->rows[i].offset = gpi_plane_at(map->rows[i], origin);
}

static const gpi_caller_skin *caller_skin(const gpi_placement *placement)
{
    gpi_caller_skin *skin = placement->attachment->skin;
    const gpi_geometry *geometry = &placement->attachment->geometry->base;
    if (skin->stamp == placement->pose_revision) return skin;
    for (uint32_t i = 0; i < geometry->joint_limit; i++) {
        skin->palette[i] = gpi_read_affine(&skin->matrices, i);
        shift_input(&skin->palette[i], geometry->origin);
    }
    skin->origin = skin_origin(geometry, 1, skin->palette);
    skin->stamp = placement->pose_revision;
    return skin;
}

__attribute__((noinline)) static void pose_attached(const gpi_placement *placement,
                                                    const gpi_part *part, gpi_pose *pose)
{
    const gpi_attachment *attachment = placement->attachment;
    if (attachment->morphed) pose->weights = placement->deformations;
    if (attachment->skin) {
        const gpi_caller_skin *skin = caller_skin(placement);
        pose->joints = skin->palette;
        pose->origin = skin->origin;
    }
    if (attachment->instances) {
        gpi_affine instance = gpi_read_affine(attachment->instances, (size_t)part->instance);
        pose->to_world = gpi_affine_multiply(&pose->to_world, &instance);
        pose->mirrored = gpi_affine_determinant(&pose->to_world) < 0;
    }
    pose->mirrored ^= part->geometry->clockwise;
    shift_input(&pose->to_world, pose->joints ? pose->origin : part->geometry->origin);
}

void gpi_part_locate(gpi_placement *placement, const gpi_part *part, gpi_pose *pose)
{
    const gpi_affine *world = gpi_node_world(placement, part->node);
    pose->geometry = part->geometry;
    pose->to_world = *world;
    pose->weights = NULL;
    pose->joints = NULL;
    pose->origin = (gp_vec3){0, 0, 0};
    pose->mirrored = gpi_affine_determinant(world) < 0;
    pose->posed = (gpi_stream){0};
    if (placement->attachment) pose_attached(placement, part, pose);
    else if (placement->nodes[part->node].deformation || part->instance != GP_NONE)
        pose_further(placement, part, pose);
}

bool gpi_part_deforms(const gpi_placement *placement, const gpi_part *part)
{
    if (placement->attachment) return placement->attachment->morphed || placement->attachment->skin;
    if (!placement->nodes[part->node].deformation) return false;
    const gpi_geometry *geometry = part->geometry;
    return geometry->morph_count ||
           (geometry->influence_count && placement->model->nodes[part->node].skin != GP_NONE);
}

bool gpi_part_follows_time(const gpi_part *part)
{
    gpi_placement *placement = part->placement;
    if (!(placement->plays & GPI_PLAYS_POSE)) return false;
    gpi_node_world(placement, part->node);
    return placement->nodes[part->node].moves || gpi_part_deforms(placement, part);
}

void gpi_placement_settle_pose(gpi_placement *placement)
{
    for (int32_t i = 0; i < (int32_t)placement->model->counts[GP_KIND_NODE]; i++) {
        gpi_node_world(placement, i);
        if (placement->nodes[i].deformation) gpi_node_deformation(placement, i);
    }
    if (placement->attachment && placement->attachment->skin) caller_skin(placement);
}
