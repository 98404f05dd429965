/* Casts neighbouring rays from one origin together, as a camera's or a lidar's are. The frustum
 * around them picks a node's children, and the rays themselves decide which are entered. The exact
 * test takes four rays at a time. A ray with a tie, or a hit that needs more of the hit rule, then
 * meets its few triangles again on its own. For AVX2. */
#ifndef GPI_QUERY_RAY_PACKET_H
#define GPI_QUERY_RAY_PACKET_H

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

typedef __m256d d4;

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

static void gpi_packet_enter_instance(gpi_ray_packet *packet, const gpi_static_part *part)
{
    fw along[3][GPI_PACKET_GROUPS];
    f4 origin = f4_load3(part->inverse[3]), size = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        origin += f4_load3(part->inverse[axis]) * packet->origin[axis];
        size += f4_abs(f4_load3(part->inverse[axis]));
        for (int group = 0; group < GPI_PACKET_GROUPS; group++)
            along[axis][group] = packet->along[0][group] * part->inverse[0][axis] +
                                 packet->along[1][group] * part->inverse[1][axis] +
                                 packet->along[2][group] * part->inverse[2][axis];
    }
    gpi_packet_space_init(&packet->spaces[1], along, origin,
                          size * packet->margin + f4_abs(origin) * 0x1p-21F);
}

/* A bit for each child that the frustum enters, the farthest first, and their order. */
GPI_INLINE uint32_t gpi_packet_children(const gpi_ray_packet *packet, const gpi_packet_space *space,
                                        const gpi_ordered_node *node, iw *order)
{
    fw from = fw_splat(0), to = fw_splat(packet->last);
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        fw depth = fw_madd(fw_load(node->node.planes[space->planes[i]]), fw_splat(space->slopes[i]),
                           fw_splat(space->shifts[i]));
        if (i % 2) to = fw_min(depth, to);
        else from = fw_max(depth, from);
    }
    iw entered = from <= to;
    *order = (iw)_mm256_srlv_epi32((__m256i)fw_load(node->orders),
                                   _mm256_set1_epi32(space->order_shift)) &
             7;
    return iw_bits((iw)fw_lookup8((const fw *)&entered, *order));
}

/* A bit for each ray that enters a child's box. */
GPI_INLINE uint32_t gpi_packet_entering(const gpi_ray_packet *packet, const gpi_packet_space *space,
                                        const gpi_bvh_node *node, uint32_t child)
{
    fw planes[6];
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++)
        planes[i] = fw_splat(node->planes[i][child]) - fw_splat(space->origins[i]);
    uint32_t rays = 0;
#pragma GCC unroll 4
    for (int group = 0; group < GPI_PACKET_GROUPS; group++) {
        fw from = packet->nearest[group], to = packet->farthest[group];
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++) {
            fw a = planes[2 * axis] * space->inverses[axis][group];
            fw b = planes[2 * axis + 1] * space->inverses[axis][group];
            from = fw_max(fw_min(a, b), from);
            to = fw_min(fw_max(a, b), to);
        }
        rays |= iw_bits(from <= to) << 8 * group;
    }
    return rays & packet->active;
}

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

/* False when the rays meet too many triangles. */
GPI_INLINE bool gpi_packet_traverse(gpi_ray_packet *packet, const gpi_ray_job *job, bool any)
{
    const gpi_static_bvh *bvh = &job->accel->static_bvh;
    const gpi_packet_space *space = packet->spaces;
    /* Each entry is a child's number among those of all nodes. */
    uint32_t stack[2 * GPI_MAX_PENDING + 2 * GPI_BVH_WIDTH], top = 0, rays = 0;
    for (gpi_ref ref = 0;;) {
        if (gpi_ref_is_node(ref)) {
            iw order;
            const gpi_ordered_node *node = &bvh->nodes[ref];
            GPI_FOR_BITS (i, gpi_packet_children(packet, space, node, &order)) {
                uint32_t child = (uint32_t)order[i];
                gpi_ref next = node->node.children[child];
                stack[top] = ref * GPI_BVH_WIDTH + child;
                top += next != GPI_NOTHING;
                gpi_prefetch(next & GPI_LEAF ? (const void *)&bvh->blocks[gpi_ref_index(next)]
                                             : &bvh->nodes[gpi_ref_index(next)],
                             128);
            }
        } else if (ref & GPI_LEAF) {
            const gpi_triangle_block *block = &bvh->blocks[gpi_ref_index(ref)];
            if (!gpi_packet_visit_block(packet, job, &bvh->parts[block->owner + space->instance],
                                        block, rays, any))
                return false;
        } else {
            gpi_packet_enter_instance(packet, &bvh->parts[gpi_ref_index(ref)]);
            space = &packet->spaces[1];
            packet->spaces[1].instance = gpi_ref_index(ref);
            stack[top++] = GPI_LEAVE_INSTANCE;
            ref = bvh->parts[space->instance].root;
            continue;
        }
        for (rays = 0; !rays; packet->steps++) {
            if (!top) return true;
            uint32_t entry = stack[--top];
            if (entry == GPI_LEAVE_INSTANCE) {
                space = packet->spaces;
                continue;
            }
            const gpi_bvh_node *node = &bvh->nodes[entry / GPI_BVH_WIDTH].node;
            rays = gpi_packet_entering(packet, space, node, entry % GPI_BVH_WIDTH);
            ref = node->children[entry % GPI_BVH_WIDTH];
        }
    }
}

static void gpi_packet_replay(const gpi_ray_packet *packet, const gpi_ray_job *job,
                              const gpi_ray_range *range, uint32_t ray)
{
    gpi_ray_state state;
    if (!gpi_range_start(&state, job, range, range->first + ray)) return;
    for (uint32_t i = 1; i < packet->triangle_count; i++) {
        const gpi_packet_triangle *met = &packet->triangles[i];
        if (met->rays >> ray & 1) gpi_ray_test(&state, job, met->part, met->block, met->triangle);
    }
    gpi_range_report(&state, job, range, range->first + ray);
}

GPI_INLINE void gpi_packet_report(gpi_ray_packet *packet, const gpi_ray_job *job,
                                  const gpi_ray_range *range, uint32_t count)
{
    double distances[GPI_PACKET_RAYS], u[GPI_PACKET_RAYS], v[GPI_PACKET_RAYS];
    int64_t winners[GPI_PACKET_RAYS];
    memcpy(winners, packet->winners, sizeof winners);
    uint32_t again = packet->doubtful;
    if (range->any) {
        for (uint32_t i = 0; i < count; i++) range->any[range->first + i] = winners[i];
    } else if (packet->triangle_count == 1) {
        for (uint32_t i = 0; i < count; i++)
            range->nearest[range->first + i] = packet->triangles[0].point;
    } else {
        memcpy(u, packet->u, sizeof u);
        memcpy(v, packet->v, sizeof v);
        for (size_t quad = 0; quad < GPI_PACKET_QUADS; quad++)
            _mm256_storeu_pd(
                &distances[4 * quad],
                _mm256_min_pd(gpi_packet_distances(packet, (int)quad, packet->depths[quad]),
                              _mm256_set1_pd(INFINITY)));
        for (uint32_t i = 0; i < count; i++) {
            gp_surface_point *point = &range->nearest[range->first + i];
            const gp_surface_point *source =
                &packet->triangles[winners[i] & (GPI_PACKET_TRIANGLES - 1)].point;
            *point = *source;
            point->distance = distances[i];
            point->u = (float)fabs(u[i]);
            point->v = (float)v[i];
            point->back_face = source->back_face != (u[i] < 0);
        }
        again |= packet->tied;
        for (uint32_t i = 2; packet->twins && i < packet->triangle_count; i++)
            if (packet->triangles[i].point.placement != packet->triangles[1].point.placement)
                again |= packet->twins;
    }
    GPI_FOR_BITS (i, again & UINT32_MAX >> (GPI_PACKET_RAYS - count))
        gpi_packet_replay(packet, job, range, (uint32_t)i);
}

/* Casts a range's first rays for as long as packets pay, and moves its start past them. */
static void gpi_cast_packets(const gpi_ray_job *job, gpi_ray_range *range)
{
    /* Rays on their own take about as long as this many steps of a packet each. */
    enum { STEPS_A_RAY = 5, MOST_CREDIT = 16 * STEPS_A_RAY * GPI_PACKET_RAYS };
    gpi_ray_packet packet;
    for (int64_t credit = MOST_CREDIT / 8; credit > 0 && range->first < range->end;) {
        uint32_t count = gpi_packet_start(&packet, job, range);
        if (!count || !gpi_packet_traverse(&packet, job, range->any)) return;
        gpi_packet_report(&packet, job, range, count);
        range->first += count;
        credit += (int64_t)STEPS_A_RAY * count - packet.steps;
        if (credit > MOST_CREDIT) credit = MOST_CREDIT;
    }
}

#endif
