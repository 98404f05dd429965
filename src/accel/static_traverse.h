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
    float shear[2], offset[2]; /* of the two planes that meet in it */
    uint32_t axes[3];          /* across, upward and along it */
    uint32_t instance;         /* its part while it is inside one, and else 0 */
    float nearest, farthest;
    double travel; /* the depth of `start` */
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

/* `unit` is the direction over the size of its component on `axis`, the largest. `drift` is how far
 * off the origin may be. False when the ray is too coarse for the tree. */
GPI_INLINE bool gpi_static_ray_init(gpi_static_ray *ray, const gpi_static_bvh *bvh, gp_vec3 origin,
                                    gp_vec3 unit, uint32_t axis, double drift)
{
    gp_vec3 from = gpi_sub(origin, bvh->origin);
    const double place[] = {from.x, from.y, from.z}, way[] = {unit.x, unit.y, unit.z};
    uint32_t x = axis == 2 ? 0 : axis + 1, y = axis == 0 ? 2 : axis - 1;
    ray->travel = -place[axis] * way[axis];
    gp_vec3 start = gpi_add_scaled(from, unit, ray->travel);
    ray->start = gpi_f4_from(start);
    ray->along = gpi_f4_from(unit);
    ray->slab = gpi_slab_ray_from(ray->start, ray->along);
    ray->axes[0] = x;
    ray->axes[1] = y;
    ray->axes[2] = axis;
    ray->shear[0] = (float)(-way[x] * way[axis]);
    ray->shear[1] = (float)(-way[y] * way[axis]);
    ray->offset[0] = (float)-(place[x] + way[x] * ray->travel);
    ray->offset[1] = (float)-(place[y] + way[y] * ray->travel);
    ray->instance = 0;
    return fabs(from.x) + fabs(from.y) + fabs(from.z) + 0x1p46 * drift < 0x1p22 * bvh->reach;
}

/* The boxes' slack covers the rounding here. */
GPI_INLINE float gpi_static_depth(const gpi_static_ray *ray, double depth)
{
    return (float)gpi_clamp(depth - ray->travel, -3e38, 3e38);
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

/* Returns the nearest child that the ray enters, or GPI_NOTHING, and puts off the others in order.
 * This is quickest for a ray on its own, because the processor runs ahead on a guess. */
GPI_INLINE gpi_ref gpi_static_descend(const gpi_static_ray *ray, const gpi_bvh_node *node,
                                      gpi_static_stack *stack, size_t *top)
{
    fw vectors[GPI_BVH_WIDTH / GPI_WIDTH];
    iw masks[GPI_BVH_WIDTH / GPI_WIDTH];
    uint32_t entered = gpi_static_enters(ray, node, vectors, masks);
    if (!entered) return GPI_NOTHING;
    int child = __builtin_ctz(entered);
    gpi_ref nearest = node->children[child];
    if (!(entered &= entered - 1)) return nearest;
    float depths[GPI_BVH_WIDTH], least;
    memcpy(depths, vectors, sizeof depths);
    least = depths[child];
    size_t siblings = *top;
    do {
        child = __builtin_ctz(entered);
        gpi_ref other = node->children[child];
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
    fw sides[2][GPI_BLOCK_VERTICES / GPI_WIDTH];
#pragma GCC unroll 2
    for (uint32_t first = 0; first < GPI_BLOCK_VERTICES; first += GPI_WIDTH) {
        fw along = gpi_static_coordinates(block, first, part->rows[ray->axes[2]]);
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++)
            sides[i][first / GPI_WIDTH] =
                fw_madd(along, fw_splat(ray->shear[i]), fw_splat(ray->offset[i])) +
                gpi_static_coordinates(block, first, part->rows[ray->axes[i]]);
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
                ref = gpi_static_descend(ray, &bvh->nodes[ref].node, stack, top);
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
