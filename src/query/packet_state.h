/* The rays of a packet: which ones run alike, and the form that its tests want them in. For AVX2.
 */
#ifndef GPI_QUERY_PACKET_STATE_H
#define GPI_QUERY_PACKET_STATE_H

#include "query/ray_state.h"

enum {
    GPI_PACKET_RAYS = 32,
    GPI_PACKET_GROUPS = GPI_PACKET_RAYS / 8,
    GPI_PACKET_QUADS = GPI_PACKET_RAYS / 4,
    GPI_FEWEST_PACKET_RAYS = 8,
    GPI_PACKET_TRIANGLES = 128
};

/* How far a slope may be from the first ray's. */
#define GPI_PACKET_SPREAD 0.25

/* The rays as box tests want them, in the space of the tree or of an instance. Depths count from
 * their origin. */
typedef struct gpi_packet_space {
    fw inverses[3][GPI_PACKET_GROUPS];
    float origins[6]; /* by a node's planes, moved so as to cover their rounding */
    float slopes[6];  /* the frustum's, for the planes that it enters by and leaves by */
    float shifts[6];
    int32_t planes[6];
    int32_t order_shift;
    uint32_t instance;
} gpi_packet_space;

/* A triangle that some rays may hit. */
typedef struct gpi_packet_triangle {
    gp_surface_point point;
    const gpi_static_part *part;
    const gpi_triangle_block *block;
    int triangle;
    uint32_t rays;
} gpi_packet_triangle;

typedef struct gpi_ray_packet {
    gpi_packet_space spaces[2];
    fw along[3][GPI_PACKET_GROUPS];
    fw offsets[2][GPI_PACKET_GROUPS]; /* of each ray's slopes from `centre` */
    fw nearest[GPI_PACKET_GROUPS], farthest[GPI_PACKET_GROUPS];
    d4 slopes[2][GPI_PACKET_QUADS];
    d4 near_depths[GPI_PACKET_QUADS], far_depths[GPI_PACKET_QUADS];
    /* The nearest sure hit. `u` is negative where the ray's weights are. */
    d4 depths[GPI_PACKET_QUADS], u[GPI_PACKET_QUADS], v[GPI_PACKET_QUADS];
    __m256i
        winners[GPI_PACKET_QUADS]; /* from the highest bits: slot, element, place in `triangles` */
    gpi_static_ray first;          /* gives the axes and the origin */
    f4 origin;
    float centre[2], spread[2], margin, last;
    /* A bit for each ray. `twins` met two triangles at one depth, which `winners` orders within a
     * placement. */
    uint32_t active, doubtful, tied, twins;
    uint32_t steps, triangle_count;
    gpi_packet_triangle triangles[GPI_PACKET_TRIANGLES]; /* the first stands for a miss */
} gpi_ray_packet;

GPI_INLINE d4 d4_abs(d4 a)
{
    return _mm256_andnot_pd(_mm256_set1_pd(-0.0), a);
}

GPI_INLINE uint32_t d4_bits(__m256i mask)
{
    return (uint32_t)_mm256_movemask_pd((d4)mask);
}

GPI_INLINE fw gpi_packet_narrow(const d4 *pair)
{
    return _mm256_set_m128(_mm256_cvtpd_ps(pair[1]), _mm256_cvtpd_ps(pair[0]));
}

/* The largest of a value for each ray, times `sign`. */
GPI_INLINE float gpi_packet_most(const fw *values, float sign)
{
    fw most = fw_max(fw_max(values[0] * sign, values[1] * sign),
                     fw_max(values[2] * sign, values[3] * sign));
    f4 half = f4_max(fw_quad(&most, 0), fw_quad(&most, 1));
    half = f4_max(half, _mm_movehl_ps(half, half));
    return f4_max(half, _mm_movehdup_ps(half))[0];
}

GPI_INLINE void gpi_packet_space_init(gpi_packet_space *space, const fw along[3][GPI_PACKET_GROUPS],
                                      f4 origin, f4 margin)
{
    f4 low = {0, 0, 0, 1}, high = low;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        for (int group = 0; group < GPI_PACKET_GROUPS; group++) {
            fw way = along[axis][group];
            space->inverses[axis][group] =
                1 / (fw)((iw)fw_max(fw_abs(way), fw_splat(1e-18F)) | ((iw)way & INT32_MIN));
        }
        low[axis] = -gpi_packet_most(along[axis], -1);
        high[axis] = gpi_packet_most(along[axis], 1);
    }
    /* Where rays run both ways along an axis, the frustum is left open on one side. */
    i4 backward = high < 0, closed = backward | (low > 0);
    f4 fastest =
        f4_select(backward, f4_min(low, f4_splat(-1e-18F)), f4_max(high, f4_splat(1e-18F)));
    f4 slowest =
        f4_select(backward, f4_min(high, f4_splat(-1e-18F)), f4_max(low, f4_splat(1e-18F)));
    f4 entry = 1 / fastest, exit = (f4)((i4)(1 / slowest) & closed);
    f4 lead = f4_select(backward, -margin, margin);
    f4 entry_shift = -(origin + lead) * entry;
    f4 exit_shift = f4_select(closed, -(origin - lead) * exit, f4_splat(INFINITY));
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        int first = 2 * axis, second = first + 1;
        space->origins[first] = origin[axis] + margin[axis];
        space->origins[second] = origin[axis] - margin[axis];
        space->slopes[first] = entry[axis];
        space->slopes[second] = exit[axis];
        space->shifts[first] = entry_shift[axis];
        space->shifts[second] = exit_shift[axis];
        space->planes[first] = first - backward[axis];
        space->planes[second] = second + backward[axis];
    }
    space->order_shift = 3 * (int32_t)(i4_bits(backward) & 7);
}

/* Reads the directions of the rays that start where the first does, and returns how many do. */
GPI_INLINE uint32_t gpi_packet_read(const gpi_ray_range *range, double ways[3][GPI_PACKET_RAYS])
{
    const gpi_reader origins = range->rays->origins, directions = range->rays->directions;
    const uint8_t *origin = origins.data + range->first * origins.stride;
    size_t left = range->end - range->first;
    uint32_t count = 0, most = left < GPI_PACKET_RAYS ? (uint32_t)left : GPI_PACKET_RAYS;
    for (; count < most; count++) {
        const uint8_t *from = origin + count * origins.stride;
        if (memcmp(from, origin, 12) != 0 ||
            (origins.format == GP_FORMAT_FLOAT64 && memcmp(from + 12, origin + 12, 12) != 0))
            break;
        gp_vec3 way = gpi_read_vec3(&directions, range->first + count);
        ways[0][count] = way.x;
        ways[1][count] = way.y;
        ways[2][count] = way.z;
    }
    return count;
}

/* Sets the slopes of `count` rays, and returns how many from the first on run alike. */
GPI_INLINE uint32_t gpi_packet_aim(gpi_ray_packet *packet, double ways[3][GPI_PACKET_RAYS],
                                   uint32_t count)
{
    const gpi_static_ray *first = &packet->first;
    for (uint32_t i = count; i < GPI_PACKET_RAYS; i++) ways[0][i] = ways[1][i] = ways[2][i] = 0;
    uint64_t alike = 0;
    for (size_t quad = 0; quad < GPI_PACKET_QUADS; quad++) {
        d4 most = _mm256_loadu_pd(&ways[first->axes[2]][4 * quad]) * first->unit[2];
        __m256i fits = most < INFINITY;
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            d4 way = _mm256_loadu_pd(&ways[first->axes[i]][4 * quad]);
            d4 slope = packet->slopes[i][quad] = way / most;
            fits &= (d4_abs(way) < most) & (d4_abs(slope - first->unit[i]) < GPI_PACKET_SPREAD);
        }
        alike |= (uint64_t)d4_bits(fits) << 4 * quad;
    }
    count = (uint32_t)__builtin_ctzll(~alike);
    for (int i = 0; i < 2; i++)
        for (uint32_t ray = count; ray < GPI_PACKET_RAYS; ray++)
            packet->slopes[i][ray / 4][ray % 4] = first->unit[i];
    return count;
}

GPI_INLINE d4 gpi_packet_distances(const gpi_ray_packet *packet, int quad, d4 depths)
{
    d4 x = packet->slopes[0][quad] * depths, y = packet->slopes[1][quad] * depths;
    return _mm256_sqrt_pd(x * x + y * y + depths * depths);
}

GPI_INLINE void gpi_packet_limit(gpi_ray_packet *packet, const gpi_ray_job *job,
                                 const gpi_ray_range *range, uint32_t count)
{
    for (int quad = 0; quad < GPI_PACKET_QUADS; quad++) {
        packet->near_depths[quad] = _mm256_setzero_pd();
        packet->far_depths[quad] = _mm256_set1_pd(1e38);
        packet->depths[quad] = _mm256_set1_pd(INFINITY);
        packet->u[quad] = packet->v[quad] = _mm256_setzero_pd();
        packet->winners[quad] = _mm256_setzero_si256();
    }
    const gpi_ray_readers *rays = range->rays;
    if (rays->near_limits.data || rays->far_limits.data || job->max_distance < INFINITY) {
        for (uint32_t i = 0; i < count; i++) {
            gpi_world_ray ray;
            packet->doubtful |= (uint32_t)!gpi_read_ray(rays, range->first + i, &ray) << i;
            packet->near_depths[i / 4][i % 4] = gpi_min(gpi_max(ray.near_limit, 0), 1e38);
            packet->far_depths[i / 4][i % 4] =
                gpi_min(gpi_min(ray.far_limit, job->max_distance), 1e38);
        }
        for (int quad = 0; quad < GPI_PACKET_QUADS; quad++) {
            d4 shrink = 1 / gpi_packet_distances(packet, quad, _mm256_set1_pd(1));
            packet->near_depths[quad] *= shrink;
            packet->far_depths[quad] *= shrink;
        }
    }
    for (size_t group = 0; group < GPI_PACKET_GROUPS; group++) {
        packet->nearest[group] = gpi_packet_narrow(&packet->near_depths[2 * group]);
        packet->farthest[group] = gpi_packet_narrow(&packet->far_depths[2 * group]);
    }
    packet->last = 1e38F;
}

/* Takes the range's first rays, and returns how many: 0 where too few run alike. */
GPI_INLINE uint32_t gpi_packet_start(gpi_ray_packet *packet, const gpi_ray_job *job,
                                     const gpi_ray_range *range)
{
    const gpi_static_bvh *bvh = &job->accel->static_bvh;
    double ways[3][GPI_PACKET_RAYS], largest = 0;
    uint32_t count = gpi_packet_read(range, ways);
    if (count < GPI_FEWEST_PACKET_RAYS) return 0;
    gp_ray world = {gpi_read_vec3(&range->rays->origins, range->first),
                    {ways[0][0], ways[1][0], ways[2][0]}};
    gp_vec3 origin = gpi_sub(world.origin, bvh->origin);
    if (!gpi_static_ray_init(&packet->first, bvh, world, 0, &largest) ||
        gpi_largest(origin) > 256 * bvh->reach)
        return 0;
    count = gpi_packet_aim(packet, ways, count);
    if (count < GPI_FEWEST_PACKET_RAYS) return 0;

    const i4 axes = packet->first.axes;
    for (int i = 0; i < 2; i++) {
        fw *slopes = packet->along[axes[i]];
        for (size_t group = 0; group < GPI_PACKET_GROUPS; group++)
            slopes[group] = gpi_packet_narrow(&packet->slopes[i][2 * group]);
        float low = -gpi_packet_most(slopes, -1), high = gpi_packet_most(slopes, 1);
        packet->centre[i] = (low + high) / 2;
        packet->spread[i] = (high - low) / 2 + 0x1p-22F;
        for (int group = 0; group < GPI_PACKET_GROUPS; group++)
            packet->offsets[i][group] = slopes[group] - packet->centre[i];
    }
    for (int group = 0; group < GPI_PACKET_GROUPS; group++)
        packet->along[axes[2]][group] = fw_splat((float)packet->first.unit[2]);
    packet->origin = gpi_f4_from(origin);
    packet->margin = (float)(0x1p-20 * (gpi_largest(origin) + bvh->reach));
    gpi_packet_space_init(&packet->spaces[0], packet->along, packet->origin,
                          f4_splat(packet->margin));
    packet->spaces[0].instance = 0;
    packet->active = UINT32_MAX >> (GPI_PACKET_RAYS - count);
    packet->doubtful = packet->tied = packet->twins = packet->steps = 0;
    packet->triangles[0].point = gpi_no_surface_point();
    packet->triangles[0].rays = 0;
    packet->triangle_count = 1;
    gpi_packet_limit(packet, job, range, count);
    return count;
}

#endif
