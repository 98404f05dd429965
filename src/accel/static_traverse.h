/* The steps of a ray through the static BVH. For *.simd.c files. */
#ifndef GPI_ACCEL_STATIC_TRAVERSE_H
#define GPI_ACCEL_STATIC_TRAVERSE_H

#include "accel/static_bvh.h"

/* What a stack holds beside nodes, blocks and instances. */
#define GPI_LEAVE_INSTANCE (GPI_NOTHING - 1)

/* A ray as box tests want it, in the space of the tree or of an instance. */
typedef struct gpi_slab_ray {
    f4 inverse, shift;
    i4 entries; /* which of a node's planes it enters by, in bytes, and thrice its octant */
} gpi_slab_ray;

/* The ray starts anew abreast of the tree's origin, so that its floats are as exact as the boxes.
 * Its direction's largest component is 1 or -1, and depths are measured along that from there. */
typedef struct gpi_static_ray {
    gpi_slab_ray slab;
    f4 start, along;
    f4 planes; /* the two that meet in it: both slopes against the depth, then both offsets */
    i4 axes;   /* across, upward and along it */
    uint32_t instance; /* its part while it is inside one, and else 0 */
    float nearest, farthest;
    double travel;             /* the depth of `start` */
    double origin[4], unit[4]; /* by `axes` */
} gpi_static_ray;

/* Children that were put off, with the depths where the ray enters them. */
typedef struct gpi_static_stack {
    gpi_ref refs[2 * GPI_MAX_PENDING + 2 * GPI_BVH_WIDTH];
    float depths[2 * GPI_MAX_PENDING + 2 * GPI_BVH_WIDTH];
} gpi_static_stack;

GPI_INLINE gpi_slab_ray gpi_slab_ray_from(f4 start, f4 along)
{
    i4 sign = (i4)along & INT32_MIN, backward = (i4)along < 0;
    f4 inverse = 1 / (f4)((i4)f4_max(f4_abs(along), f4_splat(1e-18F)) | sign);
    i4 entries = (i4){0, 64, 128, 0} + (backward & 32);
    entries[3] = 3 * (int32_t)(i4_bits(backward) & 7);
    return (gpi_slab_ray){inverse, -start * inverse, entries};
}

#if defined(GPI_AVX2)
GPI_INLINE __m256d gpi_d4_from(gp_vec3 vector)
{
    return (__m256d){vector.x, vector.y, vector.z, 0};
}

/* `drift` is how far off the origin may be. False for a bad ray, and for one that is too coarse for
 * the tree. `largest` is the size of the direction's largest component. */
GPI_INLINE bool gpi_static_ray_init(gpi_static_ray *ray, const gpi_static_bvh *bvh, gp_ray world,
                                    double drift, double *largest)
{
    static const i4 axes[] = {{1, 2, 0, 3}, {2, 0, 1, 3}, {0, 1, 2, 3}, {0, 1, 2, 3}};
    static const iw halves[] = {
        {2, 3, 4, 5, 0, 1, 0, 1}, {4, 5, 0, 1, 2, 3, 2, 3}, {0, 1, 2, 3, 4, 5, 4, 5}, {0}};
    const __m256d sign = _mm256_set1_pd(-0.0);
    __m256d origin = gpi_d4_from(world.origin), direction = gpi_d4_from(world.direction);
    __m256d size = _mm256_andnot_pd(sign, direction);
    __m256d most = _mm256_max_pd(size, _mm256_permute_pd(size, 5));
    most = _mm256_max_pd(most, _mm256_permute2f128_pd(most, most, 1));
    int axis = __builtin_ctz((uint32_t)_mm256_movemask_pd((__m256d)(size == most)) | 8);
    __m256d unit = direction / most, from = origin - gpi_d4_from(bvh->origin);
    __m256i order = (__m256i)halves[axis];
    __m256d travel = (__m256d)_mm256_permutevar8x32_ps((fw)(-from * unit), order);
    travel = _mm256_permute4x64_pd(travel, 0xaa);
    f4 start = _mm256_cvtpd_ps(from + unit * travel), along = _mm256_cvtpd_ps(unit);
    ray->start = start;
    ray->along = along;
    ray->slab = gpi_slab_ray_from(start, along);
    start = _mm_permutevar_ps(start, (__m128i)axes[axis]);
    along = _mm_permutevar_ps(along, (__m128i)axes[axis]);
    ray->planes = -_mm_movelh_ps(along * along[2], start);
    ray->axes = axes[axis];
    ray->instance = 0;
    ray->travel = travel[0];
    fw_store(ray->origin, _mm256_permutevar8x32_ps((fw)origin, order));
    fw_store(ray->unit, _mm256_permutevar8x32_ps((fw)unit, order));
    *largest = most[0];
    __m256d far = _mm256_andnot_pd(sign, from) + unit * 0;
    return _mm256_movemask_pd((__m256d)(far < 0x1p20 * bvh->reach - 0x1p46 * drift)) == 15;
}
#else
GPI_INLINE bool gpi_static_ray_init(gpi_static_ray *ray, const gpi_static_bvh *bvh, gp_ray world,
                                    double drift, double *largest)
{
    gp_vec3 size = gpi_abs(world.direction), from = gpi_sub(world.origin, bvh->origin);
    double most = *largest = gpi_largest(size);
    int32_t axis = (size.x != most) << (size.y != most);
    gp_vec3 unit = {world.direction.x / most, world.direction.y / most, world.direction.z / most};
    const double origin[] = {world.origin.x, world.origin.y, world.origin.z};
    const double place[] = {from.x, from.y, from.z}, way[] = {unit.x, unit.y, unit.z};
    i4 axes = ray->axes = (i4){axis == 2 ? 0 : axis + 1, axis == 0 ? 2 : axis - 1, axis, 3};
    ray->travel = -place[axis] * way[axis];
    f4 start = ray->start = gpi_f4_from(gpi_add_scaled(from, unit, ray->travel));
    f4 along = ray->along = gpi_f4_from(unit);
    ray->slab = gpi_slab_ray_from(start, along);
    ray->planes = -(f4){along[axes[0]] * along[axis], along[axes[1]] * along[axis], start[axes[0]],
                        start[axes[1]]};
    ray->instance = 0;
    for (int i = 0; i < 3; i++) {
        ray->origin[i] = origin[axes[i]];
        ray->unit[i] = way[axes[i]];
    }
    return fabs(from.x) + fabs(from.y) + fabs(from.z) + 0 * (unit.x + unit.y + unit.z) <
           0x1p20 * bvh->reach - 0x1p46 * drift;
}
#endif

/* The boxes' slack covers the rounding here. */
GPI_INLINE float gpi_static_depth(const gpi_static_ray *ray, double depth)
{
    return f4_min(f4_splat((float)(depth - ray->travel)), f4_splat(3e38F))[0];
}

/* A bit for each child that the ray enters, and the depths where. */
GPI_INLINE uint32_t gpi_static_enters(const gpi_static_ray *ray, const gpi_bvh_node *node,
                                      fw depths[GPI_BVH_WIDTH / GPI_WIDTH],
                                      iw entered[GPI_BVH_WIDTH / GPI_WIDTH])
{
    const float *inverse = (const float *)&ray->slab.inverse,
                *shift = (const float *)&ray->slab.shift;
    const int32_t *entries = (const int32_t *)&ray->slab.entries;
    uint32_t bits = 0;
#pragma GCC unroll 2
    for (uint32_t first = 0; first < GPI_BVH_WIDTH; first += GPI_WIDTH) {
        const char *planes = (const char *)&node->planes[0][first];
        fw entry[3], exit[3];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            fw slope = fw_splat(inverse[axis]), offset = fw_splat(shift[axis]);
            entry[axis] = fw_madd(fw_load(planes + entries[axis]), slope, offset);
            exit[axis] = fw_madd(fw_load(planes + (entries[axis] ^ 32)), slope, offset);
        }
        fw from = fw_max(fw_max(entry[0], entry[1]), fw_max(entry[2], fw_splat(ray->nearest)));
        fw to = fw_min(fw_min(exit[0], exit[1]), fw_min(exit[2], fw_splat(ray->farthest)));
        depths[first / GPI_WIDTH] = from;
        entered[first / GPI_WIDTH] = from <= to;
        bits |= iw_bits(from <= to) << first;
    }
    return bits;
}

/* Has the processor fetch a child, which is not GPI_NOTHING. */
GPI_INLINE void gpi_static_prefetch(const gpi_static_bvh *bvh, gpi_ref ref)
{
    const char *node = (const char *)&bvh->nodes[gpi_ref_is_node(ref) ? ref : 0];
    const char *first = ref & GPI_LEAF ? (const char *)&bvh->blocks[gpi_ref_index(ref)] : node;
    gpi_prefetch(first, 128);
    gpi_prefetch(node + 128, 128);
}

/* Returns the nearest child that the ray enters, or GPI_NOTHING, and puts off the others in order.
 * This is quickest for a ray on its own, because the processor runs ahead on a guess. */
GPI_INLINE gpi_ref gpi_static_descend(const gpi_static_ray *ray, const gpi_static_bvh *bvh,
                                      const gpi_bvh_node *node, gpi_static_stack *stack,
                                      size_t *top)
{
    fw vectors[GPI_BVH_WIDTH / GPI_WIDTH];
    iw masks[GPI_BVH_WIDTH / GPI_WIDTH];
    __builtin_prefetch(node->children);
    uint32_t entered = gpi_static_enters(ray, node, vectors, masks);
    if (!entered) return GPI_NOTHING;
    int child = __builtin_ctz(entered);
    gpi_ref nearest = node->children[child];
    gpi_static_prefetch(bvh, nearest);
    if (!(entered &= entered - 1)) return nearest;
    float depths[GPI_BVH_WIDTH], least;
    memcpy(depths, vectors, sizeof depths);
    least = depths[child];
    size_t siblings = *top;
    do {
        child = __builtin_ctz(entered);
        gpi_ref other = node->children[child];
        gpi_static_prefetch(bvh, other);
        float depth = depths[child];
        uint32_t swap = -(uint32_t)(depth < least) & (other ^ nearest);
        float later = depth < least ? least : depth;
        least = depth < least ? depth : least;
        nearest ^= swap;
        size_t place = (*top)++;
        for (; place > siblings && stack->depths[place - 1] < later; place--) {
            stack->refs[place] = stack->refs[place - 1];
            stack->depths[place] = stack->depths[place - 1];
        }
        stack->refs[place] = other ^ swap;
        stack->depths[place] = later;
    } while (entered &= entered - 1);
    return nearest;
}

/* Takes the ray into an instance's space, and returns its root. */
GPI_INLINE gpi_ref gpi_static_enter_instance(gpi_static_ray *ray, const gpi_static_bvh *bvh,
                                             gpi_ref ref, gpi_static_stack *stack, size_t *top)
{
    const gpi_static_part *part = &bvh->parts[gpi_ref_index(ref)];
    f4 x = f4_load(part->inverse[0]), y = f4_load(part->inverse[1]), z = f4_load(part->inverse[2]);
    f4 start =
        x * ray->start[0] + y * ray->start[1] + z * ray->start[2] + f4_load3(part->inverse[3]);
    ray->slab = gpi_slab_ray_from(start, x * ray->along[0] + y * ray->along[1] + z * ray->along[2]);
    ray->instance = gpi_ref_index(ref);
    stack->refs[*top] = GPI_LEAVE_INSTANCE;
    stack->depths[(*top)++] = -INFINITY;
    __builtin_prefetch(part);
    return part->root;
}

GPI_INLINE void gpi_static_leave_instance(gpi_static_ray *ray)
{
    ray->slab = gpi_slab_ray_from(ray->start, ray->along);
    ray->instance = 0;
}

GPI_INLINE const gpi_static_part *gpi_static_owner(const gpi_static_ray *ray,
                                                   const gpi_static_bvh *bvh,
                                                   const gpi_triangle_block *block)
{
    return &bvh->parts[block->owner + ray->instance];
}

GPI_INLINE fw gpi_static_coordinates(const gpi_triangle_block *block, uint32_t first,
                                     const float row[4])
{
    fw sum = fw_madd(fw_load(&block->coordinates[0][first]), fw_splat(row[0]), fw_splat(row[3]));
    sum = fw_madd(fw_load(&block->coordinates[1][first]), fw_splat(row[1]), sum);
    return fw_madd(fw_load(&block->coordinates[2][first]), fw_splat(row[2]), sum);
}

/* A bit for each of a block's triangles that the ray may cross. */
GPI_INLINE uint32_t gpi_static_candidates(const gpi_static_ray *ray, const gpi_static_part *part,
                                          const gpi_triangle_block *block)
{
    const int32_t *axes = (const int32_t *)&ray->axes;
    const float *planes = (const float *)&ray->planes;
    fw sides[2][GPI_BLOCK_VERTICES / GPI_WIDTH];
#pragma GCC unroll 2
    for (uint32_t first = 0; first < GPI_BLOCK_VERTICES; first += GPI_WIDTH) {
        fw along = gpi_static_coordinates(block, first, part->rows[axes[2]]);
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++)
            sides[i][first / GPI_WIDTH] =
                fw_madd(along, fw_splat(planes[i]), fw_splat(planes[2 + i])) +
                gpi_static_coordinates(block, first, part->rows[axes[i]]);
    }
    return gpi_block_straddlers(block, sides[0], sides[1], part->slack);
}

/* The next block that a ray on its own enters, or NULL at the end. A stack starts with
 * gpi_static_start. */
GPI_INLINE const gpi_triangle_block *gpi_static_next_block(gpi_static_ray *ray,
                                                           const gpi_static_bvh *bvh,
                                                           gpi_static_stack *stack, size_t *top)
{
    for (;;) {
        if (stack->depths[--*top] > ray->farthest) continue;
        gpi_ref ref = stack->refs[*top];
        if (ref == GPI_NOTHING) return NULL;
        for (;;) {
            while (gpi_ref_is_node(ref))
                ref = gpi_static_descend(ray, bvh, &bvh->nodes[ref].node, stack, top);
            if ((int32_t)ref < (int32_t)GPI_LEAVE_INSTANCE) return &bvh->blocks[gpi_ref_index(ref)];
            if (ref & GPI_LEAF) break;
            ref = gpi_static_enter_instance(ray, bvh, ref, stack, top);
        }
        if (ref == GPI_LEAVE_INSTANCE) gpi_static_leave_instance(ray);
    }
}

/* Leaves the root on the stack, above a mark for the end. Returns the top. */
GPI_INLINE size_t gpi_static_start(gpi_static_stack *stack)
{
    stack->refs[0] = GPI_NOTHING;
    stack->refs[1] = 0;
    stack->depths[0] = stack->depths[1] = -INFINITY;
    return 2;
}

#endif
