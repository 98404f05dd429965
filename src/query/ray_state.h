/* One ray of the kernel in ray_kernel.h, from its start to its result. For *.simd.c files. */
#ifndef GPI_QUERY_RAY_STATE_H
#define GPI_QUERY_RAY_STATE_H

#include "accel/static_traverse.h"
#include "hit/intersect.h"
#include "query/ray_rules.h"

/* Hits that lie within this share of the nearest one's depth may tie with it, as long as its own
 * tolerance is at most GPI_TIE_SHARE. */
#define GPI_TIE_WINDOW (2.01 * GPI_TIE_SHARE)

typedef struct gpi_ray_state {
    gpi_static_ray ray;
    gp_vec3 origin;
    gpi_sheared_ray sheared;
    double sign; /* of the direction along its largest axis */
    double near_limit, far_limit;
    double last_depth; /* nothing deeper can win */
    const gp_surface_point *from;
    double origin_rounding;
    bool undecided;
    uint32_t count;
    gpi_ray_crossing contenders[GPI_MOST_CONTENDERS];
} gpi_ray_state;

/* False for a ray that the kernel cannot take, as a bad one. */
GPI_INLINE bool gpi_ray_start(gpi_ray_state *state, const gpi_ray_job *job,
                              const gpi_world_ray *world)
{
    gp_vec3 direction = world->ray.direction, size = gpi_abs(direction);
    double largest = gpi_max(gpi_max(size.x, size.y), size.z);
    uint32_t axis = (uint32_t)(size.x != largest) << (size.y != largest);
    gp_vec3 unit = {direction.x / largest, direction.y / largest, direction.z / largest};
    gpi_static_ray *ray = &state->ray;
    bool fits = gpi_static_ray_init(ray, &job->accel->static_bvh, world->ray.origin, unit, axis, 0);
    const double way[] = {unit.x, unit.y, unit.z};
    state->origin = world->ray.origin;
    state->sheared = (gpi_sheared_ray){0, 0, way[ray->axes[0]], way[ray->axes[1]]};
    state->sign = way[axis];
    state->near_limit = world->near_limit;
    state->far_limit = gpi_min(world->far_limit, job->max_distance);
    state->from = world->from;
    state->undecided = false;
    state->count = 0;
    /* A distance is at most the square root of three times its depth. */
    state->last_depth = state->far_limit;
    if (state->far_limit < INFINITY)
        state->last_depth *= (1 + 1e-9) / gpi_sheared_ray_stretch(&state->sheared);
    ray->nearest = gpi_static_depth(ray, gpi_max(0.57 * world->near_limit, 0));
    ray->farthest = gpi_static_depth(ray, state->last_depth);
    return fits & (unit.x + unit.y + unit.z < 4);
}

/* The corners of a triangle in the ray's view space, as gpi_surface_corners has them. */
GPI_INLINE void gpi_ray_corners(const gpi_ray_state *state, const gpi_static_part *part,
                                const gpi_triangle_block *block, int triangle, gp_vec3 corners[3])
{
    typedef double d4 __attribute__((vector_size(32)));
    d4 x, y, z;
    memcpy(&x, part->columns[0], sizeof x);
    memcpy(&y, part->columns[1], sizeof y);
    memcpy(&z, part->columns[2], sizeof z);
    const double *shift = part->columns[3];
    d4 offset = {shift[0] - state->origin.x, shift[1] - state->origin.y, shift[2] - state->origin.z,
                 0};
    const uint32_t *axes = state->ray.axes;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        gp_vec3 local = gpi_block_corner(block, triangle, i);
        d4 sum = x * local.x + y * local.y + z * local.z + offset;
        double world[4];
        memcpy(world, &sum, sizeof world);
        corners[i] = (gp_vec3){world[axes[0]], world[axes[1]], world[axes[2]] * state->sign};
    }
}

/* Whether a crossing counts, by sides, limits and the filter. */
GPI_INLINE bool gpi_ray_accepts(gpi_ray_state *state, const gpi_ray_job *job,
                                const gpi_ray_crossing *found)
{
    const gpi_static_part *part = found->part;
    uint32_t side = found->back_face ? GPI_STATIC_BACK : GPI_STATIC_FRONT,
             layers = job->options->layers;
    if (!((part->flags | job->any_side) & side) || (layers && !(layers & part->layers)) ||
        !(found->distance >= state->near_limit && found->distance <= state->far_limit))
        return false;
    if (part->flags & job->plain) return true;
    gp_verdict verdict = gpi_ray_filter(job, found);
    state->undecided |= verdict == GP_VERDICT_BLOCK;
    return verdict != GP_VERDICT_PASS;
}

/* Puts a candidate to the exact test. True when it is a hit that may win. */
GPI_INLINE bool gpi_ray_test(gpi_ray_state *state, const gpi_ray_job *job,
                             const gpi_static_part *part, const gpi_triangle_block *block,
                             int triangle)
{
    gp_vec3 corners[3];
    gpi_ray_corners(state, part, block, triangle, corners);
    gpi_ray_crossing found = {.part = part, .block = block, .triangle = triangle};
    if (!gpi_crossing_depth(&state->sheared, corners, found.weights, &found.factor, &found.depth) ||
        !(found.depth >= 0 && found.depth <= state->last_depth))
        return false;
    bool reversed = (state->sign > 0) != !!(part->flags & GPI_STATIC_MIRRORED);
    found.back_face = (found.factor < 0) != reversed;
    found.distance = gpi_length(gpi_sheared_ray_point(&state->sheared, found.depth));
    double slant = gpi_crossing_slant(corners, found.factor);
    found.tolerance = slant * (part->rounding + 0x1p-44 * fabs(state->ray.travel));
    if (state->from) {
        const gp_surface_point *from = state->from;
        if (from->element == (int32_t)gpi_block_element(block, triangle) &&
            from->node == part->node && from->placement == part->placement &&
            from->instance == part->instance && from->primitive == part->primitive)
            return false;
        state->undecided |=
            found.depth <=
            found.tolerance + 1.001 * slant * gpi_leaving_rounding(corners, state->origin_rounding);
    }
    if (!gpi_ray_accepts(state, job, &found)) return false;

    double last = found.depth * (1 + GPI_TIE_WINDOW);
    if (state->count) {
        /* Those that it hides go, and so does another piece of the same triangle. */
        uint32_t kept = 0;
        for (uint32_t i = 0; i < state->count; i++) {
            const gpi_ray_crossing *other = &state->contenders[i];
            if (other->depth == found.depth && other->part == part &&
                gpi_block_element(other->block, other->triangle) ==
                    gpi_block_element(block, triangle))
                continue;
            if (other->depth - other->tolerance <= found.depth + found.tolerance)
                state->contenders[kept++] = *other;
        }
        state->undecided |= kept == GPI_MOST_CONTENDERS;
        state->count = kept % GPI_MOST_CONTENDERS;
    }
    state->contenders[state->count++] = found;
    state->last_depth = gpi_min(last, state->last_depth);
    state->ray.farthest = gpi_static_depth(&state->ray, state->last_depth);
    return true;
}

/* For a ray that has been through the tree. */
GPI_INLINE gpi_ray_outcome gpi_ray_finish(const gpi_ray_state *state, const gpi_ray_job *job,
                                          const gpi_ray_crossing **winner)
{
    if (state->undecided) return GPI_RAY_UNDECIDED;
    if (!state->count) return GPI_RAY_MISSES;
    *winner = state->contenders;
    if (state->count > 1 || !((*winner)->tolerance <= GPI_TIE_SHARE * (*winner)->depth))
        *winner = gpi_ray_break_tie(job, state->origin, state->contenders, state->count,
                                    state->last_depth);
    return *winner ? GPI_RAY_HITS : GPI_RAY_UNDECIDED;
}

#endif
