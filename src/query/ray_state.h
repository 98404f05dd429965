/* One ray of the kernel in ray_kernel.h, from its start to its result. For *.simd.c files. */
#ifndef GPI_QUERY_RAY_STATE_H
#define GPI_QUERY_RAY_STATE_H

#include "accel/static_traverse.h"
#include "hit/intersect.h"
#include "query/batch.h"
#include "query/ray_rules.h"

/* Hits that lie within this share of the nearest one's depth may tie with it, as long as its own
 * tolerance is at most GPI_TIE_SHARE. */
#define GPI_TIE_WINDOW (2.01 * GPI_TIE_SHARE)

#define GPI_FOR_BITS(bit, mask)                                                                    \
    for (uint64_t left = (mask), bit; left && ((bit) = (uint64_t)__builtin_ctzll(left), true);     \
         left &= left - 1)

typedef struct gpi_ray_state {
    gpi_static_ray ray;
    double last_depth; /* nothing deeper can win */
    uint32_t count;
    bool undecided;
    bool is_limited; /* it has limits, or leaves a surface; only then are the next four set */
    double near_limit, far_limit;
    const gp_surface_point *from;
    double origin_rounding;
    gpi_ray_crossing contenders[GPI_MOST_CONTENDERS];
} gpi_ray_state;

GPI_INLINE gpi_sheared_ray gpi_ray_sheared(const gpi_ray_state *state)
{
    return (gpi_sheared_ray){0, 0, state->ray.unit[0], state->ray.unit[1]};
}

GPI_INLINE double gpi_ray_distance(const gpi_ray_state *state, double depth)
{
    return gpi_length((gp_vec3){state->ray.unit[0] * depth, state->ray.unit[1] * depth, depth});
}

/* False for a ray that the kernel cannot take, as a bad one. */
GPI_INLINE bool gpi_ray_start(gpi_ray_state *state, const gpi_ray_job *job,
                              const gpi_world_ray *world)
{
    gpi_static_ray *ray = &state->ray;
    double largest = 0, far_limit = gpi_min(world->far_limit, job->max_distance);
    bool fits = gpi_static_ray_init(ray, &job->accel->static_bvh, world->ray, 0, &largest);
    state->undecided = false;
    state->count = 0;
    state->is_limited = world->near_limit > 0 || far_limit < INFINITY || world->from;
    state->last_depth = INFINITY;
    ray->nearest = (float)-ray->travel;
    ray->farthest = 3e38F;
    if (!state->is_limited) return fits;
    state->near_limit = world->near_limit;
    state->far_limit = far_limit;
    state->from = world->from;
    double shrink = 1 / gpi_ray_distance(state, 1);
    state->last_depth = far_limit * shrink * (1 + 1e-9);
    ray->nearest = gpi_static_depth(ray, gpi_max(world->near_limit * shrink, 0));
    ray->farthest = gpi_static_depth(ray, state->last_depth);
    return fits;
}

/* The corners of a triangle in the ray's view space, as gpi_surface_corners has them. */
static void gpi_ray_corners(const gpi_static_ray *ray, const gpi_ray_crossing *found,
                            gp_vec3 corners[3])
{
    gpi_affine to_view;
    for (int i = 0; i < 3; i++) {
        to_view.rows[i] = found->part->to_world.rows[ray->axes[i]];
        to_view.rows[i].offset -= ray->origin[i];
    }
    for (int i = 0; i < 3; i++) {
        corners[i] = gpi_affine_point(&to_view, gpi_block_corner(found->block, found->triangle, i));
        corners[i].z *= ray->unit[2];
    }
}

/* Sets a crossing's weights, factor and depth, and its slant as `tolerance`. False for a miss. */
__attribute__((noinline)) static bool gpi_ray_cross(const gpi_ray_state *state,
                                                    gpi_ray_crossing *found)
{
    gp_vec3 corners[3];
    gpi_ray_corners(&state->ray, found, corners);
    gpi_sheared_ray sheared = gpi_ray_sheared(state);
    if (!gpi_crossing_depth(&sheared, corners, found->weights, &found->factor, &found->depth))
        return false;
    found->tolerance = gpi_crossing_slant(corners, found->factor);
    return true;
}

#if defined(GPI_AVX2)
/* Turn the first three lanes. */
#define GPI_NEXT(v) _mm256_permute4x64_pd(v, 0x49)
#define GPI_PREVIOUS(v) _mm256_permute4x64_pd(v, 0x92)

/* What gpi_ray_corners gives, as a vector for each coordinate. */
GPI_INLINE void gpi_ray_corner_lanes(const gpi_static_ray *ray, const gpi_static_part *part,
                                     const gpi_triangle_block *block, int triangle, __m256d view[3])
{
    __m256i vertices = _mm256_srlv_epi32(_mm256_set1_epi32((int32_t)block->triangles[triangle]),
                                         (__m256i)(iw){0, GPI_CORNER_BITS, 2 * GPI_CORNER_BITS});
    __m256d local[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        local[i] = _mm256_cvtps_pd(_mm256_castps256_ps128(
            _mm256_permutevar8x32_ps(fw_load(block->coordinates[i]), vertices)));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const gp_plane *row = &part->to_world.rows[((const int32_t *)&ray->axes)[i]];
        view[i] = local[0] * _mm256_broadcast_sd(&row->normal.x) +
                  local[1] * _mm256_broadcast_sd(&row->normal.y) +
                  local[2] * _mm256_broadcast_sd(&row->normal.z) +
                  (_mm256_broadcast_sd(&row->offset) - _mm256_broadcast_sd(&ray->origin[i]));
    }
    view[2] *= ray->unit[2];
}

/* The same sums with a corner in each lane, for all but rays through edges and needles. */
GPI_INLINE bool gpi_ray_cross_quickly(const gpi_ray_state *state, const gpi_static_bvh *bvh,
                                      gpi_ray_crossing *found)
{
    const gpi_static_ray *ray = &state->ray;
    __m256d view[3];
    gpi_ray_corner_lanes(ray, found->part, found->block, found->triangle, view);
    __m256d z = view[2], x = view[0] - z * ray->unit[0], y = view[1] - z * ray->unit[1];
    __m256d x1 = GPI_NEXT(x), x2 = GPI_PREVIOUS(x), y1 = GPI_NEXT(y), y2 = GPI_PREVIOUS(y);
    __m256d weights = x1 * y2 - y1 * x2, terms = weights * z;
    int positive = _mm256_movemask_pd((__m256d)(weights > 0)),
        negative = _mm256_movemask_pd((__m256d)(weights < 0));
    if (positive && negative) return false;
    __m256d even = _mm256_unpacklo_pd(weights, terms), odd = _mm256_unpackhi_pd(weights, terms);
    __m128d sums =
        _mm256_castpd256_pd128(even) + _mm256_castpd256_pd128(odd) + _mm256_extractf128_pd(even, 1);
    double size = fabs(ray->travel) + 4 * bvh->reach;
    if ((positive | negative) != 15 || !(fabs(sums[0]) > 0x1p-44 * size * size))
        return gpi_ray_cross(state, found);
    fw_store(found->weights, (fw)weights);
    found->factor = 1 / sums[0];
    found->depth = sums[1] * found->factor;
    /* The normal in the sheared space bounds the one in the view space. */
    double z1 = z[1] - z[0], z2 = z[2] - z[0];
    __m128d own = {x[0], y[0]};
    __m128d normal = ((__m128d){x1[0], y1[0]} - own) * z2 - ((__m128d){x2[0], y2[0]} - own) * z1;
    found->tolerance = 2.001 * (fabs(normal[0]) + fabs(normal[1])) * fabs(found->factor) + 1.001;
    return true;
}
#endif

/* Whether a crossing lies within a ray's limits, and off the surface that it leaves. */
__attribute__((noinline)) static bool gpi_ray_reaches(gpi_ray_state *state,
                                                      const gpi_ray_crossing *found, double slant)
{
    const gp_surface_point *from = state->from;
    const gpi_static_part *part = found->part;
    if (from) {
        if (from->element == (int32_t)gpi_block_element(found->block, found->triangle) &&
            from->placement == part->placement && from->node == part->node &&
            from->instance == part->instance && from->primitive == part->primitive)
            return false;
        gp_vec3 corners[3];
        gpi_ray_corners(&state->ray, found, corners);
        state->undecided |=
            found->depth <=
            found->tolerance +
                1.001 * slant * gpi_leaving_rounding(corners, state->origin_rounding);
    }
    double distance = gpi_ray_distance(state, found->depth);
    return distance >= state->near_limit && distance <= state->far_limit;
}

/* Drops the contenders that the last one hides, and any other piece of its triangle. */
__attribute__((noinline)) static void gpi_ray_thin_out(gpi_ray_state *state)
{
    const gpi_ray_crossing found = state->contenders[state->count - 1];
    uint32_t kept = 0, element = gpi_block_element(found.block, found.triangle);
    for (uint32_t i = 0; i + 1 < state->count; i++) {
        const gpi_ray_crossing *other = &state->contenders[i];
        bool same = other->part == found.part &&
                    gpi_block_element(other->block, other->triangle) == element;
        if (!same && other->depth - other->tolerance <= found.depth + found.tolerance)
            state->contenders[kept++] = *other;
    }
    /* One place stays free, for the next candidate. */
    state->undecided |= kept + 1 == GPI_MOST_CONTENDERS;
    state->count = kept + 1 == GPI_MOST_CONTENDERS ? kept : kept + 1;
    state->contenders[state->count - 1] = found;
}

/* Puts a candidate to the exact test. True when it is a hit that may win. */
GPI_INLINE bool gpi_ray_test(gpi_ray_state *state, const gpi_ray_job *job,
                             const gpi_static_part *part, const gpi_triangle_block *block,
                             int triangle)
{
    gpi_ray_crossing *found = &state->contenders[state->count];
    found->part = part;
    found->block = block;
    found->triangle = triangle;
#if defined(GPI_AVX2)
    if (!gpi_ray_cross_quickly(state, &job->accel->static_bvh, found)) return false;
#else
    if (!gpi_ray_cross(state, found)) return false;
#endif
    double depth = found->depth, slant = found->tolerance;
    if (!(depth >= 0 && depth <= state->last_depth)) return false;
    bool reversed = (state->ray.unit[2] > 0) != !!(part->flags & GPI_STATIC_MIRRORED);
    found->back_face = (found->factor < 0) != reversed;
    found->tolerance = slant * (part->rounding + 0x1p-44 * fabs(state->ray.travel));
    uint32_t side = (uint32_t)GPI_STATIC_FRONT << found->back_face, layers = job->options->layers;
    if (!((part->flags | job->any_side) & side) || (layers && !(layers & part->layers)) ||
        (state->is_limited && !gpi_ray_reaches(state, found, slant)))
        return false;
    if (!(part->flags & job->plain)) {
        gp_verdict verdict = gpi_ray_filter(job, found);
        state->undecided |= verdict == GP_VERDICT_BLOCK;
        if (verdict == GP_VERDICT_PASS) return false;
    }
    state->last_depth = gpi_min(depth * (1 + GPI_TIE_WINDOW), state->last_depth);
    state->ray.farthest = (float)(state->last_depth - state->ray.travel);
    if (state->count++) gpi_ray_thin_out(state);
    return true;
}

/* For a ray that has been through the tree. */
GPI_INLINE gpi_ray_outcome gpi_ray_finish(const gpi_ray_state *state, const gpi_ray_job *job,
                                          const gpi_ray_crossing **winner)
{
    if (state->undecided) return GPI_RAY_UNDECIDED;
    if (!state->count) return GPI_RAY_MISSES;
    *winner = state->contenders;
    if (state->count == 1 && (*winner)->tolerance <= GPI_TIE_SHARE * (*winner)->depth &&
        (*winner)->depth * (1 + GPI_TIE_WINDOW) <= state->last_depth)
        return GPI_RAY_HITS;
    double origin[3];
    for (int i = 0; i < 3; i++) origin[state->ray.axes[i]] = state->ray.origin[i];
    /* Nothing beyond the far limit can tie. */
    double searched = state->last_depth;
    if (state->is_limited && gpi_ray_distance(state, searched) > state->far_limit)
        searched = INFINITY;
    *winner = gpi_ray_break_tie(job, (gp_vec3){origin[0], origin[1], origin[2]}, state->contenders,
                                state->count, searched);
    return *winner ? GPI_RAY_HITS : GPI_RAY_UNDECIDED;
}

/* False when the ray has been handed back. */
GPI_INLINE bool gpi_range_start(gpi_ray_state *state, const gpi_ray_job *job,
                                const gpi_ray_range *range, size_t i)
{
    gpi_world_ray ray;
    bool has_length = gpi_read_ray(range->rays, i, &ray);
    if (ray.from) state->origin_rounding = gpi_origin_rounding(&ray, range->rays->origins.format);
    if (gpi_ray_start(state, job, &ray) & has_length) return true;
    range->hand_back(range->context, i);
    return false;
}

/* Sets all that does not depend on the ray. */
GPI_INLINE void gpi_ray_name_point(gp_surface_point *point, const gpi_static_part *part,
                                   const gpi_triangle_block *block, int triangle)
{
    point->user_id = part->user_id;
    point->placement = part->placement;
    point->node = part->node;
    point->instance = part->instance;
    point->primitive = part->primitive;
    point->element = (int32_t)gpi_block_element(block, triangle);
    point->kind = GP_HIT_TRIANGLE;
    point->reserved[0] = point->reserved[1] = 0;
}

GPI_INLINE void gpi_range_report(const gpi_ray_state *state, const gpi_ray_job *job,
                                 const gpi_ray_range *range, size_t i)
{
    const gpi_ray_crossing *hit = NULL;
    if (range->any && !state->undecided) {
        range->any[i] = state->count;
        return;
    }
    gpi_ray_outcome outcome = gpi_ray_finish(state, job, &hit);
    if (outcome == GPI_RAY_UNDECIDED) range->hand_back(range->context, i);
    else if (outcome == GPI_RAY_MISSES) range->nearest[i] = gpi_no_surface_point();
    else {
        gp_surface_point *point = &range->nearest[i];
        gpi_ray_name_point(point, hit->part, hit->block, hit->triangle);
        point->distance = gpi_ray_distance(state, hit->depth);
        point->u = (float)fabs(hit->weights[1] * hit->factor);
        point->v = (float)fabs(hit->weights[2] * hit->factor);
        point->back_face = hit->back_face;
    }
}

#endif
