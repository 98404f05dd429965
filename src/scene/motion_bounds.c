#include "scene/motion_bounds.h"

#include "scene/animation.h"
#include "scene/pose.h"

/* Covers what a product of matrices loses to rounding, down any chain. */
#define SLACK (1 + 1e-14)

/* The largest singular value, from above: the root of the largest eigenvalue of M times its
 * transpose, by the trigonometric solution of the characteristic cubic. */
static double largest_stretch(const gpi_affine *map)
{
    gp_vec3 x = map->rows[0].normal, y = map->rows[1].normal, z = map->rows[2].normal;
    double xx = gpi_dot(x, x), yy = gpi_dot(y, y), zz = gpi_dot(z, z), mean = (xx + yy + zz) / 3;
    if (!(mean > 0 && mean < INFINITY)) return mean == 0 ? 0 : INFINITY;
    double a = xx / mean - 1, b = yy / mean - 1, c = zz / mean - 1;
    double xy = gpi_dot(x, y) / mean, xz = gpi_dot(x, z) / mean, yz = gpi_dot(y, z) / mean;
    double spread = sqrt((a * a + b * b + c * c + 2 * (xy * xy + xz * xz + yz * yz)) / 6);
    double reach = 2;
    if (spread > 1e-9) {
        gpi_affine shifted = {{{{a, xy, xz}, 0}, {{xy, b, yz}, 0}, {{xz, yz, c}, 0}}};
        double cosine = gpi_affine_determinant(&shifted) / (2 * spread * spread * spread);
        reach = 2 * cos(acos(gpi_clamp(cosine + 1e-14, -1, 1)) / 3);
    }
    return sqrt(mean * (1 + reach * spread)) * SLACK;
}

static gp_vec3 farthest_corner(gp_box box)
{
    return gpi_box_with((gp_box){gpi_abs(box.min), gpi_abs(box.min)}, gpi_abs(box.max)).max;
}

/* A node's motion relative to its parent. */
static gpi_motion_bounds local_motion(const gpi_placement *placement, int32_t node,
                                      bool parent_moves)
{
    const gp_trs *rest = &placement->model->nodes[node].trs;
    gpi_motion_bounds motion = {.origin = {rest->translation, rest->translation},
                                .stretch = gpi_largest(rest->scale)};
    gpi_channels channels = {0};
    if (placement->nodes[node].source == GPI_FROM_MODEL)
        channels = gpi_clip_channels(placement, GP_KIND_NODE, node);
    for (const gpi_channel *channel = channels.first; channel != channels.end; channel++) {
        if (channel->path > GP_PATH_SCALE) continue;
        motion.moves = true;
        if (channel->path == GP_PATH_TRANSLATION) motion.origin = gpi_channel_range(channel);
        else motion.turns = true;
        if (channel->path == GP_PATH_SCALE)
            motion.stretch = gpi_largest(farthest_corner(gpi_channel_range(channel)));
    }
    if (motion.moves || !parent_moves) return motion;
    gpi_affine local;
    gpi_node_local(placement, node, &local);
    motion.origin = (gp_box){gpi_affine_origin(&local), gpi_affine_origin(&local)};
    motion.stretch = largest_stretch(&local);
    return motion;
}

/* A node that does not move, as its children see it. */
static gpi_motion_bounds still_motion(const gpi_affine *world)
{
    gp_vec3 origin = gpi_affine_origin(world);
    return (gpi_motion_bounds){.origin = {origin, origin}, .stretch = largest_stretch(world)};
}

/* `axes` is the parent's world matrix, and NULL when it turns. */
static gpi_motion_bounds carry(const gpi_motion_bounds *parent, const gpi_affine *axes,
                               const gpi_motion_bounds *local)
{
    double reach = parent->stretch * gpi_length(farthest_corner(local->origin));
    gp_box offsets = {{-reach, -reach, -reach}, {reach, reach, reach}};
    if (axes) {
        gpi_affine linear = gpi_affine_relative(axes, gpi_affine_origin(axes));
        offsets = gpi_affine_box(&linear, local->origin);
    }
    double slack = (reach + gpi_largest(farthest_corner(parent->origin))) * (SLACK - 1);
    gp_vec3 pad = {slack, slack, slack};
    return (gpi_motion_bounds){
        .moves = true,
        .turns = parent->turns || local->turns,
        .origin = {gpi_sub(gpi_add(parent->origin.min, offsets.min), pad),
                   gpi_add(gpi_add(parent->origin.max, offsets.max), pad)},
        .stretch = parent->stretch * local->stretch * SLACK,
    };
}

void gpi_placement_motion_bounds(gpi_placement *placement, gpi_motion_bounds *nodes)
{
    const gp_model *model = placement->model;
    gpi_motion_bounds whole = still_motion(&placement->transform);
    for (uint32_t at = 0; at < model->counts[GP_KIND_NODE]; at++) {
        int32_t node = model->order[at];
        const gpi_node_state *state = &placement->nodes[node];
        nodes[node] = (gpi_motion_bounds){0};
        if (!(placement->plays & GPI_PLAYS_POSE)) continue;
        const gpi_motion_bounds *parent = state->parent == GP_NONE ? &whole : &nodes[state->parent];
        if (state->source != GPI_FROM_WORLD) {
            gpi_motion_bounds local = local_motion(placement, node, parent->moves);
            if (local.moves || parent->moves) {
                const gpi_affine *axes = &placement->transform;
                if (state->parent != GP_NONE)
                    axes = parent->turns ? NULL : gpi_node_world(placement, state->parent);
                nodes[node] = carry(parent, axes, &local);
                continue;
            }
        }
        if (state->has_children) nodes[node] = still_motion(gpi_node_world(placement, node));
    }
}

gp_box gpi_part_motion_box(const gpi_part *part, const gpi_motion_bounds *node)
{
    gp_box box = part->geometry->bounds;
    if (gpi_box_is_empty(box)) return box;
    if (part->instance != GP_NONE) {
        const gp_model *model = part->placement->model;
        gpi_affine matrix = gpi_instance_matrix(model, &model->nodes[part->node], part->instance);
        box = gpi_affine_box(&matrix, box);
    }
    double radius =
        node->stretch * gpi_length(gpi_add(gpi_abs(gpi_box_center(box)), gpi_box_half(box)));
    gp_vec3 reach = {radius, radius, radius};
    return (gp_box){gpi_sub(node->origin.min, reach), gpi_add(node->origin.max, reach)};
}
