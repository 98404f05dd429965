/* Takes many points through the static BVH together. One point's steps each wait for the last, and
 * their branches cannot be guessed. So each kind of step is taken for all points in a row, with no
 * branch, and the processor overlaps them while it fetches what the next steps need. For AVX2. */
#ifndef GPI_PROXIMITY_SEARCH_STREAM_H
#define GPI_PROXIMITY_SEARCH_STREAM_H

#include "proximity/search_static.h"

enum { GPI_NEAR_LANES = 24, GPI_NEAR_PENDING = 96 };

typedef struct gpi_near_lane {
    size_t point;
    gpi_ref ref; /* what its next step is about */
    uint32_t count;
    /* Children that were put off, with their squared distances. */
    float keys[GPI_NEAR_PENDING + GPI_WIDTH];
    gpi_ref refs[GPI_NEAR_PENDING + GPI_WIDTH];
    gpi_near_static work;
} gpi_near_lane;

GPI_INLINE void gpi_near_open_node(gpi_near_lane *lane, const gpi_bvh_node *node)
{
    if (lane->count > GPI_NEAR_PENDING) {
        gpi_near_static_give_up(&lane->work);
        return;
    }
    fw keys = fw_max(gpi_near_boxes(&lane->work.frame, true, node, 0), fw_splat(GPI_LEAST_KEY));
    fw refs = fw_load(node->children);
    uint32_t chosen = iw_bits((keys <= lane->work.limit) & ((iw)refs != (int32_t)GPI_NOTHING));
    uint32_t digits = _pext_u32(0x76543210, _pdep_u32(chosen, 0x11111111) * 15), at = lane->count;
    iw order = ((iw){0} + (int32_t)digits) >> 4 * gpi_near_lanes(0);
    fw_store(lane->keys + at, fw_lookup8(&keys, order));
    fw_store(lane->refs + at, fw_lookup8(&refs, order));
    lane->count = at + (uint32_t)__builtin_popcount(chosen);
}

/* Takes the nearest of the last eight children, and drops those at the end that are out of reach by
 * now. GPI_NOTHING where they all are. */
GPI_INLINE gpi_ref gpi_near_take_nearest(gpi_near_lane *lane)
{
    uint32_t count = lane->count < GPI_WIDTH ? lane->count : GPI_WIDTH, at = lane->count - count;
    fw keys = fw_load(lane->keys + at);
    iw in_reach = (keys <= lane->work.limit) & (gpi_near_lanes(0) < (int32_t)count);
    __m256i least = (__m256i)((((iw)keys & -GPI_WIDTH) | gpi_near_lanes(0)) | ~in_reach);
    __m128i half = _mm_min_epu32(_mm256_castsi256_si128(least), _mm256_extracti128_si256(least, 1));
    half = _mm_min_epu32(half, _mm_shuffle_epi32(half, 0x4e));
    int32_t key = _mm_cvtsi128_si32(_mm_min_epu32(half, _mm_shuffle_epi32(half, 0xb1)));
    uint32_t nearest = at + (uint32_t)key % GPI_WIDTH;
    uint32_t last = at + 31 - (uint32_t)__builtin_clz(iw_bits(in_reach) | 1);
    gpi_ref ref = lane->refs[nearest] | (uint32_t)(key >> 31);
    lane->keys[nearest] = lane->keys[last];
    lane->refs[nearest] = lane->refs[last];
    lane->count = last;
    lane->ref = ref;
    return ref;
}

typedef struct gpi_near_stream {
    gpi_near_search *search;
    gpi_near_points *points;
    size_t next;
    /* The last point that was answered, and how far its nearest triangle is at most. */
    f4 last_offset;
    float last_reach;
} gpi_near_stream;

/* Gives a lane the next point. False when none is left. */
GPI_INLINE bool gpi_near_fill_lane(gpi_near_stream *stream, gpi_near_lane *lane)
{
    gpi_near_points *points = stream->points;
    gpi_near_static *work = &lane->work;
    for (; stream->next < points->end; stream->next++) {
        gp_vec3 point;
        double radius = points->read(points, stream->next, &point);
        if (radius >= 0 && gpi_is_finite(point) &&
            gpi_near_static_init(work, stream->search, point, radius, false)) {
            f4 gap = work->offset - stream->last_offset;
            gap *= gap;
            float apart = sqrtf(gap[0] + gap[1] + gap[2]) + work->frame.slack;
            gpi_near_static_narrow(work, (stream->last_reach + apart) * (1 + 0x1p-18F));
            work->is_streamed = true;
            lane->point = stream->next++;
            lane->count = lane->ref = 0;
            return true;
        }
        points->answer(points, stream->next);
    }
    return false;
}

/* The rare steps. False when the lane has no more to do. */
static bool gpi_near_other_step(gpi_near_stream *stream, gpi_near_lane *lane)
{
    gpi_near_static *work = &lane->work;
    if (lane->ref != GPI_NOTHING) {
        const gpi_static_part *part = &work->bvh->parts[gpi_ref_index(lane->ref)];
        if (gpi_near_static_wants(work, part)) gpi_near_static_instance(work, part);
        return true;
    }
    if (lane->count) return true;
    stream->last_offset = work->offset;
    stream->last_reach = work->nearest;
    stream->search->walked = work->limit < 0 ? NULL : work;
    stream->points->answer(stream->points, lane->point);
    stream->search->walked = NULL;
    return gpi_near_fill_lane(stream, lane);
}

static void gpi_near_run_stream(gpi_near_search *search, gpi_near_points *points)
{
    const gpi_static_bvh *bvh = &search->accel->static_bvh;
    gpi_near_stream stream = {search, points, points->first, .last_reach = INFINITY};
    gpi_near_lane lanes[GPI_NEAR_LANES], *busy[GPI_NEAR_LANES], *at_nodes[GPI_NEAR_LANES + 1],
        *at_blocks[GPI_NEAR_LANES + 1], *others[GPI_NEAR_LANES + 1];
    size_t node_count = 0, block_count = 0;
    for (; node_count < GPI_NEAR_LANES; node_count++) {
        gpi_near_lane *lane = at_nodes[node_count] = &lanes[node_count];
        memset(lane, 0, offsetof(gpi_near_lane, work));
        if (!gpi_near_fill_lane(&stream, lane)) break;
    }
    for (size_t busy_count = 0; busy_count + node_count + block_count;) {
        for (size_t i = 0; i < node_count; i++) {
            gpi_near_lane *lane = busy[busy_count++] = at_nodes[i];
            gpi_near_open_node(lane, &bvh->nodes[lane->ref].node);
        }
        for (size_t i = 0; i < block_count; i++) {
            gpi_near_lane *lane = busy[busy_count++] = at_blocks[i];
            const gpi_triangle_block *block = &bvh->blocks[gpi_ref_index(lane->ref)];
            const gpi_static_part *part = &bvh->parts[block->owner];
            if (gpi_near_static_wants(&lane->work, part))
                gpi_near_static_block(&lane->work, part, block, false);
        }
        size_t other_count = node_count = block_count = 0;
        for (size_t i = 0; i < busy_count; i++) {
            gpi_ref ref = gpi_near_take_nearest(busy[i]);
            at_nodes[node_count] = at_blocks[block_count] = others[other_count] = busy[i];
            node_count += gpi_ref_is_node(ref);
            block_count += ref >> 30 == GPI_LEAF >> 30;
            other_count += ref >> 30 & 1;
        }
        for (size_t i = 0; i < node_count; i++)
            gpi_prefetch(&bvh->nodes[at_nodes[i]->ref], sizeof(gpi_bvh_node));
        for (size_t i = 0; i < block_count; i++)
            gpi_prefetch(&bvh->blocks[gpi_ref_index(at_blocks[i]->ref)], sizeof *bvh->blocks);
        busy_count = 0;
        for (size_t i = 0; i < other_count; i++) {
            if (!gpi_near_other_step(&stream, others[i])) continue;
            if (others[i]->ref == 0) at_nodes[node_count++] = others[i];
            else busy[busy_count++] = others[i];
        }
    }
}

#endif
