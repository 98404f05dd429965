#include "query/ray_kernel.h"

#include "query/batch.h"
#include "query/ray_state.h"

/* Takes a started ray through the tree. */
GPI_INLINE void trace(gpi_ray_state *state, const gpi_ray_job *job, bool any)
{
    const gpi_static_bvh *bvh = &job->accel->static_bvh;
    gpi_static_stack stack;
    size_t top = gpi_static_start(&stack);
    for (const gpi_triangle_block *block;
         (block = gpi_static_next_block(&state->ray, bvh, &stack, &top));) {
        const gpi_static_part *part = gpi_static_owner(&state->ray, bvh, block);
        for (uint32_t bits = gpi_static_candidates(&state->ray, part, block); bits;
             bits &= bits - 1)
            if (gpi_ray_test(state, job, part, block, __builtin_ctz(bits)) && any) return;
    }
}

static gpi_ray_outcome cast_one(const gpi_ray_job *job, const gp_ray *ray, gpi_ray_crossing *winner)
{
    gpi_ray_state state;
    if (!gpi_ray_start(&state, job, &(gpi_world_ray){*ray, 0, INFINITY, NULL}))
        return GPI_RAY_UNDECIDED;
    trace(&state, job, false);
    const gpi_ray_crossing *found = NULL;
    gpi_ray_outcome outcome = gpi_ray_finish(&state, job, &found);
    if (outcome == GPI_RAY_HITS) *winner = *found;
    return outcome;
}

/* False when the ray has been handed back. */
GPI_INLINE bool start(gpi_ray_state *state, const gpi_ray_job *job, const gpi_ray_range *range,
                      size_t i)
{
    gpi_world_ray ray;
    bool has_length = gpi_read_ray(range->rays, i, &ray);
    if (ray.from) state->origin_rounding = gpi_origin_rounding(&ray, range->rays->origins.format);
    if (gpi_ray_start(state, job, &ray) & has_length) return true;
    range->hand_back(range->context, i);
    return false;
}

GPI_INLINE void report(const gpi_ray_state *state, const gpi_ray_job *job,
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
    else
        range->nearest[i] =
            (gp_surface_point){.distance = hit->distance,
                               .user_id = hit->part->user_id,
                               .placement = hit->part->placement,
                               .node = hit->part->node,
                               .instance = hit->part->instance,
                               .primitive = hit->part->primitive,
                               .element = (int32_t)gpi_block_element(hit->block, hit->triangle),
                               .u = (float)fabs(hit->weights[1] * hit->factor),
                               .v = (float)fabs(hit->weights[2] * hit->factor),
                               .kind = GP_HIT_TRIANGLE,
                               .back_face = hit->back_face};
}

static void cast_in_turn(const gpi_ray_job *job, const gpi_ray_range *range)
{
    for (size_t i = range->first; i < range->end; i++) {
        gpi_ray_state state;
        if (!start(&state, job, range, i)) continue;
        trace(&state, job, range->any);
        report(&state, job, range, i);
    }
}

#if defined(GPI_AVX2)
#include "query/ray_stream.h"
#endif

static void cast_range(const gpi_ray_job *job, const gpi_ray_range *range)
{
#if defined(GPI_AVX2)
    if (range->end - range->first >= GPI_STREAM_RAYS && gpi_cast_stream(job, range)) return;
#endif
    cast_in_turn(job, range);
}

const gpi_ray_kernel_calls GPI_KERNEL(gpi_ray_kernels) = {cast_one, cast_range};
