/* Casts many rays at once, a step of each in turn. All the rays that are at a node take their step
 * together, and so do those at a block. The steps then have no branch to mispredict, and each one's
 * memory is fetched while the others run. For AVX2. */
#ifndef GPI_QUERY_RAY_STREAM_H
#define GPI_QUERY_RAY_STREAM_H

#include "query/ray_state.h"

enum { GPI_STREAM_RAYS = 64 };

typedef struct gpi_stream_ray {
    _Alignas(64) gpi_ray_state state;
    size_t index;
    gpi_static_stack stack;
} gpi_stream_ray;

/* No step writes to a place that depends on what it finds, since later reads would wait for it. */
typedef struct gpi_ray_stream {
    gpi_ref refs[GPI_STREAM_RAYS]; /* where each ray is */
    uint32_t tops[GPI_STREAM_RAYS];
    uint8_t candidates[GPI_STREAM_RAYS];
    uint64_t packings[256]; /* for each mask, the lanes that it has, in a byte each */
    gpi_stream_ray rays[GPI_STREAM_RAYS];
} gpi_ray_stream;

/* Where the rays are, with a bit for each. */
typedef struct gpi_stream_sets {
    uint64_t nodes, blocks;
} gpi_stream_sets;

GPI_INLINE gpi_stream_sets gpi_stream_sort(const gpi_ray_stream *stream)
{
    uint64_t leaves = 0, marked = 0;
#pragma GCC unroll 8
    for (uint32_t first = 0; first < GPI_STREAM_RAYS; first += GPI_WIDTH) {
        __m256i refs = (__m256i)fw_load(stream->refs + first);
        leaves |= (uint64_t)iw_bits((iw)refs) << first;
        marked |= (uint64_t)iw_bits((iw)_mm256_add_epi32(refs, refs)) << first;
    }
    return (gpi_stream_sets){~leaves & ~marked, leaves & ~marked};
}

GPI_INLINE iw gpi_stream_packing(const gpi_ray_stream *stream, uint32_t bits)
{
    return (iw)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&stream->packings[bits]));
}

GPI_INLINE void gpi_stream_pop(gpi_ray_stream *stream, size_t i, size_t top)
{
    stream->refs[i] = stream->rays[i].stack.refs[top - 1];
    stream->tops[i] = (uint32_t)top - 1;
}

/* Pushes the children that the ray enters, the nearest last. */
GPI_INLINE void gpi_stream_visit_node(gpi_ray_stream *stream, const gpi_static_bvh *bvh, size_t i)
{
    const gpi_ordered_node *node = &bvh->nodes[stream->refs[i]];
    gpi_stream_ray *own = &stream->rays[i];
    size_t top = stream->tops[i];
    fw depths, children = fw_load(node->node.children);
    iw entered;
    gpi_static_enters(&own->state.ray, &node->node, &depths, &entered);
    iw order = (iw)_mm256_srlv_epi32(
        (__m256i)fw_load(node->orders),
        _mm256_set1_epi32(((const int32_t *)&own->state.ray.slab.entries)[3]));
    uint32_t bits = iw_bits((iw)fw_lookup8((const fw *)&entered, order));
    order = (iw)fw_lookup8((const fw *)&order, gpi_stream_packing(stream, bits));
    fw_store(own->stack.refs + top, fw_lookup8(&children, order));
    fw_store(own->stack.depths + top, fw_lookup8(&depths, order));
    stream->tops[i] = (uint32_t)top + (uint32_t)__builtin_popcount(bits);
}

/* Drops what a hit has put out of reach, and returns the new top. */
GPI_INLINE size_t gpi_stream_prune(const gpi_ray_stream *stream, gpi_stream_ray *ray, size_t top)
{
    gpi_static_stack *stack = &ray->stack;
    size_t kept = 0;
    for (size_t first = 0; first < top; first += GPI_WIDTH) {
        fw depths = fw_load(stack->depths + first), refs = fw_load(stack->refs + first);
        iw is_held = (iw){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)(top - first);
        uint32_t bits = iw_bits((depths <= ray->state.ray.farthest) & is_held);
        iw packing = gpi_stream_packing(stream, bits);
        fw_store(stack->depths + kept, fw_lookup8(&depths, packing));
        fw_store(stack->refs + kept, fw_lookup8(&refs, packing));
        kept += (size_t)__builtin_popcount(bits);
    }
    return kept;
}

/* Pops the next step of some rays, and has the processor fetch what it will read. */
GPI_INLINE void gpi_stream_advance(gpi_ray_stream *stream, const gpi_static_bvh *bvh, uint64_t rays)
{
    const uintptr_t bases[4] = {
        (uintptr_t)bvh->nodes, (uintptr_t)bvh->parts, (uintptr_t)bvh->blocks,
        (uintptr_t)bvh->blocks - ((uintptr_t)gpi_ref_index(GPI_NOTHING) << 7)};
    GPI_FOR_BITS (i, rays) {
        gpi_stream_pop(stream, i, stream->tops[i]);
        gpi_ref ref = stream->refs[i];
        const char *first =
            (const char *)(bases[ref >> 30] + ((uintptr_t)gpi_ref_index(ref) << (8 - (ref >> 31))));
        const char *rest = first + 128 * (size_t)(~ref >> 31);
        __builtin_prefetch(first);
        __builtin_prefetch(first + 64);
        __builtin_prefetch(rest);
        __builtin_prefetch(rest + 64);
    }
}

GPI_INLINE void gpi_stream_visit_blocks(gpi_ray_stream *stream, const gpi_ray_job *job,
                                        uint64_t rays, bool any)
{
    const gpi_static_bvh *bvh = &job->accel->static_bvh;
    const gpi_triangle_block *blocks = bvh->blocks;
    uint64_t crossing = 0;
    GPI_FOR_BITS (i, rays) {
        const gpi_static_ray *ray = &stream->rays[i].state.ray;
        const gpi_triangle_block *block = &blocks[gpi_ref_index(stream->refs[i])];
        const gpi_static_part *part = gpi_static_owner(ray, bvh, block);
        uint32_t bits = gpi_static_candidates(ray, part, block);
        stream->candidates[i] = (uint8_t)bits;
        crossing |= (uint64_t)(bits != 0) << i;
        gpi_prefetch(&part->to_world, 128);
    }
    uint64_t hitting = 0;
    GPI_FOR_BITS (i, crossing) {
        gpi_ray_state *state = &stream->rays[i].state;
        const gpi_triangle_block *block = &blocks[gpi_ref_index(stream->refs[i])];
        const gpi_static_part *part = gpi_static_owner(&state->ray, bvh, block);
        for (uint32_t bits = stream->candidates[i]; bits; bits &= bits - 1)
            hitting |= (uint64_t)gpi_ray_test(state, job, part, block, __builtin_ctz(bits)) << i;
    }
    GPI_FOR_BITS (i, hitting)
        stream->tops[i] =
            any ? 1 : (uint32_t)gpi_stream_prune(stream, &stream->rays[i], stream->tops[i]);
}

static void gpi_stream_init(gpi_ray_stream *stream)
{
    stream->packings[0] = 0;
    for (uint32_t bits = 1; bits < 256; bits++)
        stream->packings[bits] =
            stream->packings[bits & (bits - 1)] << 8 | (uint32_t)__builtin_ctz(bits);
    for (int i = 0; i < GPI_STREAM_RAYS; i++) {
        stream->refs[i] = GPI_NOTHING;
        stream->rays[i].index = SIZE_MAX;
    }
}

/* Takes some rays into or out of instances, and puts new rays in place of those that are done.
 * Returns those for which there are none left. */
GPI_INLINE uint64_t gpi_stream_turn(gpi_ray_stream *stream, const gpi_ray_job *job,
                                    gpi_ray_range *range, uint64_t rays)
{
    uint64_t done = 0, idle = 0, hitting = 0;
    GPI_FOR_BITS (i, rays) {
        done |= (uint64_t)(stream->refs[i] == GPI_NOTHING) << i;
        hitting |= (uint64_t)(stream->rays[i].state.count != 0) << i;
    }
    GPI_FOR_BITS (i, rays & ~done) {
        gpi_stream_ray *own = &stream->rays[i];
        size_t top = stream->tops[i];
        if (stream->refs[i] == GPI_LEAVE_INSTANCE) {
            gpi_static_leave_instance(&own->state.ray);
            gpi_stream_pop(stream, i, top);
        } else {
            stream->refs[i] = gpi_static_enter_instance(&own->state.ray, &job->accel->static_bvh,
                                                        stream->refs[i], &own->stack, &top);
            stream->tops[i] = (uint32_t)top;
        }
    }
    /* Hits and misses apart, which spares a guess at each. */
    for (int pass = 0; pass < 2; pass++, hitting = ~hitting)
        GPI_FOR_BITS (i, done & hitting)
            if (stream->rays[i].index != SIZE_MAX)
                gpi_range_report(&stream->rays[i].state, job, range, stream->rays[i].index);
    GPI_FOR_BITS (i, done) {
        gpi_stream_ray *own = &stream->rays[i];
        while (range->first < range->end && !gpi_range_start(&own->state, job, range, range->first))
            range->first++;
        if (range->first == range->end) {
            idle |= (uint64_t)1 << i;
            continue;
        }
        own->index = range->first++;
        stream->refs[i] = 0;
        stream->tops[i] = (uint32_t)gpi_static_start(&own->stack) - 1;
    }
    return idle;
}

/* False when there is no memory for it. */
static bool gpi_cast_stream(const gpi_ray_job *job, gpi_ray_range range)
{
    const gpi_static_bvh bvh = job->accel->static_bvh;
    gpi_ray_stream *stream = GPI_NEW(job->accel->memory, gpi_ray_stream, 1);
    if (!stream) return false;
    gpi_stream_init(stream);
    for (int i = 0; i < GPI_STREAM_RAYS; i++) stream->rays[i].state.count = 0;
    for (uint64_t busy = UINT64_MAX; busy;) {
        gpi_stream_sets sets = gpi_stream_sort(stream);
        busy &= ~gpi_stream_turn(stream, job, &range, busy & ~(sets.nodes | sets.blocks));
        for (int round = 0; round < 3; round++) {
            sets = gpi_stream_sort(stream);
            GPI_FOR_BITS (i, sets.nodes) gpi_stream_visit_node(stream, &bvh, i);
            gpi_stream_advance(stream, &bvh, sets.nodes);
        }
        /* Those that came to a block in the last round have yet to get it from memory. */
        gpi_stream_visit_blocks(stream, job, sets.blocks, range.any);
        gpi_stream_advance(stream, &bvh, sets.blocks);
    }
    gpi_free(stream);
    return true;
}

#endif
