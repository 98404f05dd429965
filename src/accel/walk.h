/* Walks a tree with a ray or a beam, nearer children first. For *.simd.c files. */
#ifndef GPI_ACCEL_WALK_H
#define GPI_ACCEL_WALK_H

#include "accel/query.h"

typedef struct gpi_pending {
    gpi_ref ref;
    float depth;
} gpi_pending;

typedef struct gpi_walk {
    const gpi_node *nodes;
    uint32_t count;
    gpi_pending pending[GPI_MAX_PENDING];
} gpi_walk;

GPI_INLINE void gpi_walk_start(gpi_walk *walk, const gpi_node *nodes, gpi_ref root)
{
    walk->nodes = nodes;
    walk->count = 1;
    walk->pending[0] = (gpi_pending){root, -INFINITY};
}

GPI_INLINE fw gpi_node_plane(const gpi_node *node, uint32_t entry, uint32_t first)
{
    return fw_load((const float *)node + entry + first);
}

/* Each gives a bit for each child that is entered, and the depths where. */
GPI_INLINE uint32_t gpi_ray_enters(const gpi_local *local, const gpi_node *node, float farthest,
                                   float depths[GPI_FAN])
{
    uint32_t entered = 0;
    for (uint32_t first = 0; first < GPI_FAN; first += GPI_WIDTH) {
        fw entry[3], exit[3];
        for (int axis = 0; axis < 3; axis++) {
            fw inverse = fw_splat(local->ray.inverse[axis]);
            uint32_t side = local->entries[0][axis];
            entry[axis] = fw_madd(gpi_node_plane(node, side, first), inverse,
                                  fw_splat(local->ray.entry_shift[axis]));
            exit[axis] = fw_madd(gpi_node_plane(node, side ^ GPI_FAN, first), inverse,
                                 fw_splat(local->ray.exit_shift[axis]));
        }
        fw from = fw_max(fw_max(entry[0], entry[1]), fw_max(entry[2], fw_splat(local->nearest)));
        fw to = fw_min(fw_min(exit[0], exit[1]), fw_min(exit[2], fw_splat(farthest)));
        fw_store(depths + first, from);
        entered |= iw_bits(from <= to) << first;
    }
    return entered;
}

GPI_INLINE fw gpi_corner_value(const gpi_node *node, uint32_t first, const uint8_t entries[3],
                               uint32_t flip, f4 plane)
{
    fw value = fw_splat(plane[3]);
    for (int axis = 0; axis < 3; axis++)
        value = fw_madd(gpi_node_plane(node, entries[axis] ^ flip, first), fw_splat(plane[axis]),
                        value);
    return value;
}

/* An empty box gives minus infinity or NaN, and fails either way. */
GPI_INLINE uint32_t gpi_beam_enters(const gpi_local *local, const gpi_node *node, float farthest,
                                    float depths[GPI_FAN])
{
    uint32_t entered = 0;
    const gpi_lanes *sides = &local->sides;
    for (uint32_t first = 0; first < GPI_FAN; first += GPI_WIDTH) {
        fw from = gpi_corner_value(node, first, local->entries[4], GPI_FAN, local->depth);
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

GPI_INLINE void gpi_prefetch(const void *address, size_t size)
{
    for (size_t offset = 0; offset < size; offset += 64)
        __builtin_prefetch((const char *)address + offset);
}

/* The next leaf or patch, or GPI_NOTHING at the end. */
GPI_INLINE gpi_ref gpi_walk_next(gpi_walk *walk, const gpi_local *local, bool is_ray,
                                 double farthest_depth)
{
    float farthest = gpi_local_depth(local, farthest_depth) + local->slack;
    gpi_pending *top = walk->pending + walk->count;
    while (top > walk->pending) {
        if ((--top)->depth > farthest) continue;
        gpi_ref ref = top->ref;
        while (gpi_ref_is_node(ref)) {
            const gpi_node *node = &walk->nodes[ref];
            float depths[GPI_FAN];
            __builtin_prefetch(node->children);
            uint32_t entered = is_ray ? gpi_ray_enters(local, node, farthest, depths)
                                      : gpi_beam_enters(local, node, farthest, depths);
            if (!entered) {
                ref = GPI_NOTHING;
                break;
            }
            int slot = __builtin_ctz(entered);
            gpi_pending nearest = {node->children[slot], depths[slot]}, *siblings = top;
            for (entered &= entered - 1; entered; entered &= entered - 1) {
                slot = __builtin_ctz(entered);
                gpi_pending other = {node->children[slot], depths[slot]},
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
        walk->count = (uint32_t)(top - walk->pending);
        return ref;
    }
    walk->count = 0;
    return GPI_NOTHING;
}

#endif
