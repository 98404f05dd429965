/* Traverses a tree by distance, nearer children first. For *.simd.c files. */
#ifndef GPI_PROXIMITY_TRAVERSE_H
#define GPI_PROXIMITY_TRAVERSE_H

#include "proximity/bounds.h"

/* A node on the path. Each key is a child's squared distance with its number in the lowest bits, or
 * infinity once it has been taken. So nothing is sorted: the next child is the least key. */
typedef struct gpi_near_level {
    fw keys[GPI_VECTORS];
    const gpi_ref *children;
} gpi_near_level;

typedef struct gpi_near_traversal {
    const char *nodes;
    size_t node_size;
    gpi_ref root; /* GPI_NOTHING once it has been taken */
    gpi_near_level *top;
    gpi_near_level levels[GPI_MAX_DEPTH + 2];
} gpi_near_traversal;

GPI_INLINE void gpi_near_start(gpi_near_traversal *traversal, const void *nodes, size_t node_size,
                               gpi_ref root)
{
    traversal->nodes = nodes;
    traversal->node_size = node_size;
    traversal->root = root;
    traversal->top = traversal->levels;
}

/* Keys stay clear of infinity, and of the denormal numbers that a processor may take for zero. */
#define GPI_LEAST_KEY 1e-37F
#define GPI_GREATEST_KEY 1e38F

/* The greatest key that is within a distance. */
GPI_INLINE float gpi_near_limit(float reach)
{
    float limit = reach * reach * (1 + 0x1p-18F) + 2 * GPI_LEAST_KEY;
    return limit < 2 * GPI_GREATEST_KEY ? limit : 2 * GPI_GREATEST_KEY;
}

GPI_INLINE iw gpi_near_lanes(uint32_t first)
{
    static const int32_t numbers[GPI_BVH_WIDTH] = {0, 1, 2, 3, 4, 5, 6, 7};
    return (iw)fw_load(numbers + first);
}

GPI_INLINE fw gpi_near_strike(fw keys, iw mask)
{
    return fw_max(keys, (fw)(mask & (iw)fw_splat(INFINITY)));
}

/* The next leaf, treelet or instance within a limit, or GPI_NOTHING at the end. */
GPI_INLINE gpi_ref gpi_near_next(gpi_near_traversal *traversal, const gpi_near_frame *frame,
                                 bool is_aligned, float limit)
{
    gpi_near_level *top = traversal->top;
    gpi_ref ref = traversal->root;
    traversal->root = GPI_NOTHING;
    if (!gpi_ref_is_node(ref) && top == traversal->levels) return ref;
    for (;;) {
        fw keys[GPI_VECTORS];
        if (gpi_ref_is_node(ref)) {
            const gpi_bvh_node *node =
                (const void *)(traversal->nodes + ref * traversal->node_size);
            (++top)->children = node->children;
#pragma GCC unroll 2
            for (uint32_t i = 0; i < GPI_VECTORS; i++) {
                uint32_t first = i * GPI_WIDTH;
                iw is_unused = (iw)fw_load(node->children + first) == (int32_t)GPI_NOTHING;
                fw floor = gpi_near_strike(fw_splat(GPI_LEAST_KEY), is_unused);
                fw squares = fw_min(gpi_near_boxes(frame, is_aligned, node, first),
                                    fw_splat(GPI_GREATEST_KEY));
                keys[i] = (fw)(((iw)fw_max(squares, floor) & -GPI_BVH_WIDTH) |
                               (gpi_near_lanes(first) & ~is_unused));
            }
        } else {
            for (;; top--) {
                if (top == traversal->levels) {
                    traversal->top = top;
                    return GPI_NOTHING;
                }
                if (iw_bits(fw_min(top->keys[0], top->keys[GPI_VECTORS - 1]) <= limit)) break;
            }
            memcpy(keys, top->keys, sizeof keys);
        }
        fw nearer = GPI_VECTORS > 1 ? fw_min(keys[0], keys[GPI_VECTORS - 1]) : keys[0];
        if (!iw_bits(nearer <= limit)) {
            top--;
            ref = GPI_NOTHING;
            continue;
        }
        fw least = fw_least(nearer);
        for (uint32_t i = 0; i < GPI_VECTORS; i++)
            top->keys[i] = gpi_near_strike(keys[i], keys[i] == least);
        ref = top->children[((iw)least)[0] & (GPI_BVH_WIDTH - 1)];
        if (gpi_ref_is_node(ref)) continue;
        traversal->top = top;
        return ref;
    }
}

#endif
