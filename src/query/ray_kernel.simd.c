#include "query/ray_kernel.h"

#include "hit/hit.h"
#include "query/ray_state.h"

#if defined(GPI_AVX2)
#include "query/ray_packet.h"
#include "query/ray_stream.h"
#endif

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

static bool pick(const gpi_ray_job *job, const gp_ray *ray, gp_hit *hit)
{
    gpi_ray_state state;
    if (!gpi_ray_start(&state, job, &(gpi_world_ray){*ray, 0, INFINITY, NULL})) return false;
    trace(&state, job, false);
    const gpi_ray_crossing *winner = NULL;
    gpi_ray_outcome outcome = gpi_ray_finish(&state, job, &winner);
    if (outcome == GPI_RAY_UNDECIDED) return false;
    gpi_hit_clear(hit);
    if (outcome == GPI_RAY_MISSES) return true;
    const gpi_static_part *part = winner->part;
    hit->kind = GP_HIT_TRIANGLE;
    hit->placement = part->placement;
    hit->user_id = part->user_id;
    hit->node = part->node;
    hit->instance = part->instance;
    hit->mesh = part->mesh;
    hit->primitive = part->primitive;
    hit->material = part->material;
    hit->element = gpi_block_element(winner->block, winner->triangle);
    hit->distance = gpi_ray_distance(&state, winner->depth);
    if (job->options->identity_only) return true;
    gpi_intersection found;
    gpi_ray_intersection(job, winner, &found);
    gpi_hit_fill_surface(&found, hit);
    return true;
}

static void cast_in_turn(const gpi_ray_job *job, const gpi_ray_range *range)
{
    for (size_t i = range->first; i < range->end; i++) {
        gpi_ray_state state;
        if (!gpi_range_start(&state, job, range, i)) continue;
        trace(&state, job, range->any);
        gpi_range_report(&state, job, range, i);
    }
}

#if defined(GPI_AVX2)
/* Packets are tried again after a stretch of other rays, which grows while they do not pay. */
static void cast_range(const gpi_ray_job *job, const gpi_ray_range *range)
{
    enum { SHORTEST = 4, LONGEST = 4096 };
    gpi_ray_range rest = *range;
    for (size_t length = SHORTEST; rest.first < rest.end;) {
        size_t before = rest.first;
        if (!range->rays->from) gpi_cast_packets(job, &rest);
        if (rest.first - before > (size_t)4 * GPI_PACKET_RAYS) length = SHORTEST;
        gpi_ray_range stretch = rest;
        if (rest.end - rest.first > length) stretch.end = rest.first + length;
        if (stretch.end - stretch.first < GPI_STREAM_RAYS || !gpi_cast_stream(job, stretch))
            cast_in_turn(job, &stretch);
        rest.first = stretch.end;
        if (length < LONGEST) length = length == SHORTEST ? 16 : 16 * length;
    }
}
#else
static void cast_range(const gpi_ray_job *job, const gpi_ray_range *range)
{
    cast_in_turn(job, range);
}
#endif

const gpi_ray_kernel_calls GPI_KERNEL(gpi_ray_kernels) = {pick, cast_range};
