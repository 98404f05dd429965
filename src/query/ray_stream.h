/* Casts several rays at once, a step of each in turn. Rays are sorted into lists by the step that
 * they need next, so that the steps have no branch to mispredict, and each one's memory is fetched
 * while the others run. For AVX2. */
#ifndef GPI_QUERY_RAY_STREAM_H
#define GPI_QUERY_RAY_STREAM_H

#include "query/ray_state.h"

#ifndef ROUNDS
#define ROUNDS 2
#define PREFETCH 1
#endif
enum { GPI_STREAM_RAYS = 32 };

typedef struct gpi_stream_ray {
    gpi_ray_state state;
    size_t index;
    gpi_static_stack stack;
} gpi_stream_ray;

/* A ray, with what it does next. */
typedef struct gpi_stream_step {
    gpi_stream_ray *ray;
    gpi_ref ref;
    uint32_t top;
} gpi_stream_step;

/* By the highest two bits of a ref. */
enum { GPI_AT_NODE, GPI_AT_INSTANCE, GPI_AT_BLOCK, GPI_AT_MARK, GPI_STEP_KINDS };

typedef struct gpi_ray_stream {
    gpi_stream_ray rays[GPI_STREAM_RAYS];
    /* Those that go on to a node or a block, and the rest. Each list has room for one more. */
    gpi_stream_step nodes[GPI_STREAM_RAYS + 1], blocks[GPI_STREAM_RAYS + 1],
        others[GPI_STREAM_RAYS + 1];
    gpi_stream_step tests[GPI_STREAM_RAYS + 1];
    uint8_t candidates[GPI_STREAM_RAYS + 1];
    uint64_t packings[256]; /* for each mask, the lanes that it has, in a byte each */
} gpi_ray_stream;

typedef struct gpi_stream_ends {
    gpi_stream_step *nodes, *blocks, *others;
} gpi_stream_ends;

/* Pops a ray's next step, and lists it. `wanted` is 0 or 1. */
GPI_INLINE void gpi_stream_pop(gpi_stream_ends *ends, const gpi_static_bvh *bvh,
                               gpi_stream_ray *ray, size_t top, size_t wanted)
{
    gpi_ref ref = ray->stack.refs[--top];
    gpi_stream_step step = {ray, ref, (uint32_t)top};
    size_t at_node = ref < GPI_INSTANCE, at_block = ref >> 30 == GPI_AT_BLOCK;
    *ends->nodes = *ends->blocks = *ends->others = step;
    ends->nodes += at_node & wanted;
    ends->blocks += at_block & wanted;
    ends->others += (1 - at_node - at_block) & wanted;
    (void)bvh;
}

GPI_INLINE void gpi_stream_visit_node(gpi_stream_ends *ends, const gpi_ray_stream *stream,
                                      const gpi_static_bvh *bvh, gpi_stream_step step)
{
    const gpi_ordered_node *node = &bvh->nodes[step.ref];
    const gpi_static_ray *ray = &step.ray->state.ray;
    fw depths;
    iw entered;
    gpi_static_enters(ray, &node->node, &depths, &entered);
    iw order = (iw)_mm256_srlv_epi32((__m256i)fw_load(node->orders),
                                     _mm256_set1_epi32(((const int32_t *)&ray->slab.entries)[3]));
    uint32_t bits = iw_bits((iw)fw_lookup8((const fw *)&entered, order));
    iw packing = (iw)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&stream->packings[bits]));
    order = (iw)fw_lookup8((const fw *)&order, packing);
    fw children = fw_load(node->node.children);
    fw_store(step.ray->stack.refs + step.top, fw_lookup8(&children, order));
    fw_store(step.ray->stack.depths + step.top, fw_lookup8(&depths, order));
    gpi_stream_pop(ends, bvh, step.ray, step.top + (size_t)__builtin_popcount(bits), 1);
}

/* Drops what a hit has put out of reach, and returns the new top. */
GPI_INLINE size_t gpi_stream_prune(const gpi_ray_stream *stream, gpi_stream_ray *ray, size_t top)
{
    gpi_static_stack *stack = &ray->stack;
    size_t kept = 0;
    for (size_t first = 0; first < top; first += GPI_WIDTH) {
        fw depths = fw_load(stack->depths + first), refs = fw_load(stack->refs + first);
        uint32_t bits = iw_bits(depths <= ray->state.ray.farthest);
        bits &= top - first < GPI_WIDTH ? (1U << (top - first)) - 1 : 255;
        iw packing =
            (iw)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&stream->packings[bits]));
        fw_store(stack->depths + kept, fw_lookup8(&depths, packing));
        fw_store(stack->refs + kept, fw_lookup8(&refs, packing));
        kept += (size_t)__builtin_popcount(bits);
    }
    return kept;
}

/* False when there is no memory for it. */
static bool gpi_cast_stream(const gpi_ray_job *shared_job, const gpi_ray_range *shared_range)
{
    const gpi_ray_job own_job = *shared_job, *job = &own_job;
    const gpi_ray_range own_range = *shared_range, *range = &own_range;
    const gpi_static_bvh own_bvh = job->accel->static_bvh, *bvh = &own_bvh;
    gpi_ray_stream *stream = GPI_NEW(job->accel->memory, gpi_ray_stream, 1);
    if (!stream) return false;
    stream->packings[0] = 0;
    for (uint32_t bits = 1; bits < 256; bits++)
        stream->packings[bits] =
            stream->packings[bits & (bits - 1)] << 8 | (uint32_t)__builtin_ctz(bits);

    gpi_stream_ends ends = {stream->nodes, stream->blocks, stream->others};
    for (int i = 0; i < GPI_STREAM_RAYS; i++) {
        stream->rays[i].index = SIZE_MAX;
        *ends.others++ = (gpi_stream_step){&stream->rays[i], GPI_NOTHING, 0};
    }
    for (size_t next = range->first; ends.nodes > stream->nodes || ends.blocks > stream->blocks ||
                                     ends.others > stream->others;) {
        /* Each list is refilled from its start, no faster than it is read. */
        const gpi_stream_step *end = ends.others;
        ends.others = stream->others;
        for (const gpi_stream_step *at = stream->others; at < end; at++) {
            gpi_stream_step step = *at;
            gpi_stream_ray *ray = step.ray;
            size_t top = step.top;
            if (step.ref == GPI_NOTHING) {
                if (ray->index != SIZE_MAX) report(&ray->state, job, range, ray->index);
                while (next < range->end && !start(&ray->state, job, range, next)) next++;
                if (next == range->end) continue;
                ray->index = next++;
                top = gpi_static_start(&ray->stack);
            } else if (step.ref == GPI_LEAVE_INSTANCE) {
                gpi_static_leave_instance(&ray->state.ray);
            } else {
                gpi_ref root =
                    gpi_static_enter_instance(&ray->state.ray, bvh, step.ref, &ray->stack, &top);
                ray->stack.refs[top++] = root;
            }
            gpi_stream_pop(&ends, bvh, ray, top, 1);
        }

        for (int round = 0; round < ROUNDS; round++) {
            end = ends.nodes;
            ends.nodes = stream->nodes;
            if (PREFETCH)
                for (const gpi_stream_step *at = stream->nodes; at < end; at++)
                    gpi_prefetch(&bvh->nodes[at->ref], sizeof *bvh->nodes);
            const gpi_stream_step *listed = ends.blocks;
            for (const gpi_stream_step *at = stream->nodes; at < end; at++)
                gpi_stream_visit_node(&ends, stream, bvh, *at);
            if (PREFETCH)
                for (; listed < ends.blocks; listed++)
                    gpi_prefetch(&bvh->blocks[gpi_ref_index(listed->ref)], sizeof *bvh->blocks);
        }

        end = ends.blocks;
        ends.blocks = stream->blocks;
        size_t test_count = 0;
        for (const gpi_stream_step *at = stream->blocks; at < end; at++) {
            gpi_stream_step step = *at;
            const gpi_static_ray *ray = &step.ray->state.ray;
            const gpi_triangle_block *block = &bvh->blocks[gpi_ref_index(step.ref)];
            uint32_t bits = gpi_static_candidates(ray, gpi_static_owner(ray, bvh, block), block);
            stream->tests[test_count] = step;
            stream->candidates[test_count] = (uint8_t)bits;
            test_count += bits != 0;
            gpi_stream_pop(&ends, bvh, step.ray, step.top, bits == 0);
        }

        for (size_t i = 0; i < test_count; i++) {
            gpi_stream_step step = stream->tests[i];
            gpi_ray_state *state = &step.ray->state;
            const gpi_triangle_block *block = &bvh->blocks[gpi_ref_index(step.ref)];
            const gpi_static_part *part = gpi_static_owner(&state->ray, bvh, block);
            for (uint32_t bits = stream->candidates[i]; bits; bits &= bits - 1)
                gpi_ray_test(state, job, part, block, __builtin_ctz(bits));
            size_t top =
                range->any && state->count ? 1 : gpi_stream_prune(stream, step.ray, step.top);
            gpi_stream_pop(&ends, bvh, step.ray, top, 1);
        }
    }
    gpi_free(stream);
    return true;
}

#endif
