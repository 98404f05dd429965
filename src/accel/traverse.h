/* Traverses a tree with a ray or a frustum, nearer children first. For *.simd.c files. */
#ifndef GPI_ACCEL_TRAVERSE_H
#define GPI_ACCEL_TRAVERSE_H

#include "accel/query.h"

typedef struct gpi_pending {
    gpi_ref ref;
    float depth;
} gpi_pending;

typedef struct gpi_traversal {
    const gpi_bvh_node *nodes;
    uint32_t count;
    uint32_t visited; /* nodes */
    gpi_pending pending[GPI_MAX_PENDING];
} gpi_traversal;

GPI_INLINE void gpi_traversal_start(gpi_traversal *traversal, const gpi_bvh_node *nodes,
                                    gpi_ref root)
{
    traversal->nodes = nodes;
    traversal->count = 1;
    traversal->visited = 0;
    traversal->pending[0] = (gpi_pending){root, -INFINITY};
}

GPI_INLINE fw gpi_bvh_node_plane(const gpi_bvh_node *node, uint32_t entry, uint32_t first)
{
    return fw_load((const float *)node + entry + first);
}

/* Each gives a bit for each child that is entered, and the depths where. */
GPI_INLINE uint32_t gpi_ray_enters(const gpi_local *local, const gpi_bvh_node *node, float farthest,
                                   float depths[GPI_BVH_WIDTH])
{
    uint32_t entered = 0;
    for (uint32_t first = 0; first < GPI_BVH_WIDTH; first += GPI_WIDTH) {
        fw entry[3], exit[3];
        for (int axis = 0; axis < 3; axis++) {
            fw inverse = fw_splat(local->ray.inverse[axis]);
            uint32_t side = local->entries[0][axis];
            entry[axis] = fw_madd(gpi_bvh_node_plane(node, side, first), inverse,
                                  fw_splat(local->ray.entry_shift[axis]));
            exit[axis] = fw_madd(gpi_bvh_node_plane(node, side ^ GPI_BVH_WIDTH, first), inverse,
                                 fw_splat(local->ray.exit_shift[axis]));
        }
        fw from = fw_max(fw_max(entry[0], entry[1]), fw_max(entry[2], fw_splat(local->nearest)));
        fw to = fw_min(fw_min(exit[0], exit[1]), fw_min(exit[2], fw_splat(farthest)));
        fw_store(depths + first, from);
        entered |= iw_bits(from <= to) << first;
    }
    return entered;
}

GPI_INLINE fw gpi_corner_value(const gpi_bvh_node *node, uint32_t first, const uint8_t entries[3],
                               uint32_t flip, f4 plane)
{
    fw value = fw_splat(plane[3]);
    for (int axis = 0; axis < 3; axis++)
        value = fw_madd(gpi_bvh_node_plane(node, entries[axis] ^ flip, first),
                        fw_splat(plane[axis]), value);
    return value;
}

/* An empty box gives minus infinity or NaN, and fails either way. */
GPI_INLINE uint32_t gpi_frustum_enters(const gpi_local *local, const gpi_bvh_node *node,
                                       float farthest, float depths[GPI_BVH_WIDTH])
{
    uint32_t entered = 0;
    const gpi_lanes *sides = &local->sides;
    for (uint32_t first = 0; first < GPI_BVH_WIDTH; first += GPI_WIDTH) {
        fw from = gpi_corner_value(node, first, local->entries[4], GPI_BVH_WIDTH, local->depth);
        iw inside = (from <= farthest) & (gpi_corner_value(node, first, local->entries[4], 0,
                                                           local->depth) >= local->nearest);
        for (int i = 0; i < 4; i++) {
            f4 plane = {sides->x[i], sides->y[i], sides->z[i], sides->offset[i]};
            inside &= gpi_corner_value(node, first, local->entries[i], 0, plane) >= 0;
        }
        fw_store(depths + first, from);
        entered |= iw_bits(inside) << first;
    }
    return entered;
}

GPI_INLINE gpi_pending gpi_traversal_child(const gpi_traversal *traversal, const gpi_bvh_node *node,
                                           int child, const float depths[GPI_BVH_WIDTH])
{
    gpi_ref ref = node->children[child];
    if (gpi_ref_is_node(ref)) gpi_prefetch(&traversal->nodes[ref], sizeof *node);
    return (gpi_pending){ref, depths[child]};
}

/* The next leaf or treelet, or GPI_NOTHING at the end. `is_ray` is a constant in each call, so that
 * each gets code of its own. */
GPI_INLINE gpi_ref gpi_traversal_next(gpi_traversal *traversal, const gpi_local *local, bool is_ray,
                                      double farthest_depth)
{
    float farthest = gpi_local_depth(local, farthest_depth) + local->slack;
    gpi_pending *top = traversal->pending + traversal->count;
    while (top > traversal->pending) {
        if ((--top)->depth > farthest) continue;
        gpi_ref ref = top->ref;
        while (gpi_ref_is_node(ref)) {
            const gpi_bvh_node *node = &traversal->nodes[ref];
            traversal->visited++;
            float depths[GPI_BVH_WIDTH];
            uint32_t entered = is_ray ? gpi_ray_enters(local, node, farthest, depths)
                                      : gpi_frustum_enters(local, node, farthest, depths);
            if (!entered) {
                ref = GPI_NOTHING;
                break;
            }
            gpi_pending nearest =
                            gpi_traversal_child(traversal, node, __builtin_ctz(entered), depths),
                        *siblings = top;
            for (entered &= entered - 1; entered; entered &= entered - 1) {
                gpi_pending other = gpi_traversal_child(traversal, node, __builtin_ctz(entered),
                                                        depths),
                            later = other.depth < nearest.depth ? nearest : other;
                nearest = other.depth < nearest.depth ? other : nearest;
                gpi_pending *place = top++;
                for (; place > siblings && place[-1].depth < later.depth; place--)
                    place[0] = place[-1];
                *place = later;
            }
            ref = nearest.ref;
        }
        if (ref == GPI_NOTHING) continue;
        traversal->count = (uint32_t)(top - traversal->pending);
        return ref;
    }
    traversal->count = 0;
    return GPI_NOTHING;
}

#endif
