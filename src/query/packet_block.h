/* A packet against a triangle block: candidates in floats, then the exact test. For AVX2. */
#ifndef GPI_QUERY_PACKET_BLOCK_H
#define GPI_QUERY_PACKET_BLOCK_H

#include "query/packet_state.h"

/* A block's edge functions, with a triangle in each lane. Each is linear in a ray's `offsets`. */
typedef struct gpi_packet_edges {
    fw across[3], upward[3], constant[3], error;
} gpi_packet_edges;

/* Returns a bit for each triangle that the frustum may cross. */
GPI_INLINE uint32_t gpi_packet_edges_init(const gpi_ray_packet *packet, const gpi_static_part *part,
                                          const gpi_triangle_block *block, gpi_packet_edges *edges)
{
    const int32_t *axes = (const int32_t *)&packet->first.axes;
    const float *origin = (const float *)&packet->origin;
    fw points[3], sizes = fw_splat(0);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        points[i] = gpi_static_coordinates(block, 0, part->rows[axes[i]]) - origin[axes[i]];
    points[2] *= (float)packet->first.unit[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        points[i] -= points[2] * packet->centre[i];
        sizes += fw_madd(fw_abs(points[2]), fw_splat(packet->spread[i]), fw_abs(points[i]));
    }
    iw triangles = (iw)fw_load((const char *)block + offsetof(gpi_triangle_block, triangles));
    float slack = part->slack + packet->margin;
    fw u[3], v[3], z[3], size = fw_splat(4 * slack);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        iw vertices = triangles >> GPI_CORNER_BITS * i;
        u[i] = fw_lookup8(&points[0], vertices);
        v[i] = fw_lookup8(&points[1], vertices);
        z[i] = fw_lookup8(&points[2], vertices);
        size += fw_lookup8(&sizes, vertices);
    }
    fw error = edges->error = size * (size * 0x1p-22F + 3 * slack);
    fw least = fw_splat(INFINITY), most = -least;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        int p = (i + 1) % 3, q = (i + 2) % 3;
        edges->across[i] = v[p] * z[q] - z[p] * v[q];
        edges->upward[i] = z[p] * u[q] - u[p] * z[q];
        edges->constant[i] = u[p] * v[q] - v[p] * u[q];
        fw change = fw_abs(edges->across[i]) * packet->spread[0] +
                    fw_abs(edges->upward[i]) * packet->spread[1];
        least = fw_min(least, edges->constant[i] + change);
        most = fw_max(most, edges->constant[i] - change);
    }
    return iw_bits(((least >= -error) | (most <= error)) & (triangles != 0)) &
           ((1U << GPI_BLOCK_TRIANGLES) - 1);
}

/* A bit for each ray that may cross a triangle. */
GPI_INLINE uint32_t gpi_packet_candidates(const gpi_ray_packet *packet,
                                          const gpi_packet_edges *edges, uint64_t triangle)
{
#define GPI_LANE(vector) fw_splat(((const float *)&(vector))[triangle])
    uint32_t rays = 0;
    fw error = GPI_LANE(edges->error);
#pragma GCC unroll 4
    for (int group = 0; group < GPI_PACKET_GROUPS; group++) {
        fw e[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            e[i] = fw_madd(packet->offsets[0][group], GPI_LANE(edges->across[i]),
                           fw_madd(packet->offsets[1][group], GPI_LANE(edges->upward[i]),
                                   GPI_LANE(edges->constant[i])));
        rays |= iw_bits((fw_min(fw_min(e[0], e[1]), e[2]) >= -error) |
                        (fw_max(fw_max(e[0], e[1]), e[2]) <= error))
                << 8 * group;
    }
    return rays;
}

/* The exact test of gpi_crossing_depth, with a ray in each lane. */
GPI_INLINE void gpi_packet_test(gpi_ray_packet *packet, const gpi_ray_job *job,
                                const gpi_static_part *part, const gpi_triangle_block *block,
                                int triangle, uint32_t rays)
{
    const gpi_static_ray *first = &packet->first;
    d4 view[3];
    gpi_ray_corner_lanes(first, part, block, triangle, view);
    double corners[3][4];
    memcpy(corners, view, sizeof corners);
    d4 products[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) view[i] -= _mm256_permute4x64_pd(view[i], 0);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) products[i] = view[(i + 1) % 3] * GPI_NEXT(view[(i + 2) % 3]);
    d4 normal = d4_abs(products[0] - GPI_NEXT(view[1]) * view[2]) +
                d4_abs(products[1] - GPI_NEXT(view[2]) * view[0]) +
                d4_abs(products[2] - GPI_NEXT(view[0]) * view[1]);
    /* A hit whose weighted depths sum to less has too wide a tolerance: see gpi_ray_finish. */
    double least_total =
        1.001 / GPI_TIE_SHARE * normal[1] * (part->rounding + 0x1p-44 * fabs(first->travel));
    double size = fabs(first->travel) + 4 * job->accel->static_bvh.reach;
    bool reversed = (first->unit[2] > 0) != !!(part->flags & GPI_STATIC_MIRRORED);
    uint32_t sides = part->flags | job->any_side;
    const __m256i takes_positive =
        _mm256_set1_epi64x(-(int64_t) !!(sides & (uint32_t)GPI_STATIC_FRONT << reversed));
    const __m256i takes_negative =
        _mm256_set1_epi64x(-(int64_t) !!(sides & (uint32_t)GPI_STATIC_FRONT << !reversed));
    const __m256i is_plain = _mm256_set1_epi64x(-(int64_t) !!(part->flags & job->plain));
    uint64_t order = (uint64_t)part->slot << 28 | gpi_block_element(block, triangle);
    const __m256i key = _mm256_set1_epi64x(
        (int64_t)((order * GPI_PACKET_TRIANGLES + packet->triangle_count) ^ 1ULL << 63));

    uint32_t kept = 0, sure_rays = 0, fronts = 0, level = 0, others = 0;
    rays |= rays >> 1;
    GPI_FOR_BITS (bit, (rays | rays >> 2) & 0x11111111U) {
        int quad = (int)bit / 4;
        d4 x[3], y[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            x[i] = corners[0][i] - packet->slopes[0][quad] * corners[2][i];
            y[i] = corners[1][i] - packet->slopes[1][quad] * corners[2][i];
        }
        d4 a = x[1] * y[2] - y[1] * x[2], b = x[2] * y[0] - y[2] * x[0],
           c = x[0] * y[1] - y[0] * x[1];
        d4 sum = a + b + c, factor = 1 / sum;
        d4 total = a * corners[2][0] + b * corners[2][1] + c * corners[2][2];
        d4 depth = total * factor, best = packet->depths[quad];
        d4 low = _mm256_min_pd(_mm256_min_pd(a, b), c),
           high = _mm256_max_pd(_mm256_max_pd(a, b), c);
        d4 near = packet->near_depths[quad], far = packet->far_depths[quad];
        __m256i may = (((low >= 0) & takes_positive) | ((high <= 0) & takes_negative)) &
                      (depth >= near * (1 - 1e-9)) & (depth <= far * (1 + 1e-9)) &
                      (depth <= best * (1 + GPI_TIE_WINDOW));
        __m256i sure = may & is_plain & ((low > 0) | (high < 0)) & (depth > near * (1 + 1e-9)) &
                       (depth * (1 + GPI_TIE_WINDOW) < far) & (d4_abs(total) > least_total) &
                       (d4_abs(sum) > 0x1p-44 * size * size);
        __m256i winner = packet->winners[quad];
        __m256i is_level = d4_abs(depth - best) <= depth * (GPI_SURE_TIE_SHARE / 8);
        __m256i wins = sure & ((is_level & (key > winner)) | (~is_level & (depth < best)));
        packet->depths[quad] = _mm256_blendv_pd(best, depth, (d4)wins);
        packet->u[quad] = _mm256_blendv_pd(packet->u[quad], b * d4_abs(factor), (d4)wins);
        packet->v[quad] = _mm256_blendv_pd(packet->v[quad], c * factor, (d4)wins);
        packet->winners[quad] = _mm256_blendv_epi8(winner, key, wins);
        level |= d4_bits(is_level) << bit;
        others |= d4_bits(((key ^ winner) & -GPI_PACKET_TRIANGLES) != 0) << bit;
        kept |= d4_bits(may) << bit;
        sure_rays |= d4_bits(sure) << bit;
        fronts |= d4_bits(sure & (depth * (1 + GPI_TIE_WINDOW) < best)) << bit;
    }
    packet->tied = (packet->tied | (sure_rays & ~level)) & ~fronts;
    packet->twins = (packet->twins | (sure_rays & level & others)) & ~fronts;
    packet->doubtful |= kept & ~sure_rays;
    gpi_packet_triangle *met = &packet->triangles[packet->triangle_count];
    gpi_ray_name_point(&met->point, part, block, triangle);
    met->point.back_face = reversed;
    met->part = part;
    met->block = block;
    met->triangle = triangle;
    met->rays = kept;
    packet->triangle_count += kept != 0;
}

/* False when there is no room for more triangles. */
GPI_INLINE bool gpi_packet_visit_block(gpi_ray_packet *packet, const gpi_ray_job *job,
                                       const gpi_static_part *part, const gpi_triangle_block *block,
                                       uint32_t rays, bool any)
{
    uint32_t layers = job->options->layers, before = packet->triangle_count;
    if (layers && !(layers & part->layers)) return true;
    if (before + GPI_BLOCK_TRIANGLES > GPI_PACKET_TRIANGLES) return false;
    gpi_packet_edges edges;
    uint32_t candidates[GPI_BLOCK_TRIANGLES], crossed = 0;
    GPI_FOR_BITS (i, gpi_packet_edges_init(packet, part, block, &edges)) {
        candidates[i] = gpi_packet_candidates(packet, &edges, i) & rays;
        crossed |= (uint32_t)(candidates[i] != 0) << i;
    }
    GPI_FOR_BITS (i, crossed) gpi_packet_test(packet, job, part, block, (int)i, candidates[i]);
    if (packet->triangle_count == before) return true;
    for (size_t group = 0; group < GPI_PACKET_GROUPS; group++) {
        fw depths = gpi_packet_narrow(&packet->depths[2 * group]);
        if (any) packet->active &= ~(iw_bits(depths < INFINITY) << 8 * group);
        packet->farthest[group] =
            fw_min(depths * (float)(1 + 1.01 * GPI_TIE_WINDOW), packet->farthest[group]);
    }
    packet->last = gpi_packet_most(packet->farthest, 1);
    return true;
}

#endif
