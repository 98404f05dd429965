#include "bvh/ordered_node.h"

void gpi_order_children(gpi_ordered_node *node)
{
    float(*planes)[GPI_BVH_WIDTH] = node->node.planes;
    memset(node->orders, 0, sizeof node->orders);
    /* By the corner where such a ray enters each box. Each lane is an octant. */
    for (uint32_t half = 0; half < 2; half++) {
        f4 keys[GPI_BVH_WIDTH];
        for (uint32_t i = 0; i < GPI_BVH_WIDTH; i++) {
            f4 key = (f4){planes[0][i], -planes[1][i], planes[0][i], -planes[1][i]} +
                     (f4){planes[2][i], planes[2][i], -planes[3][i], -planes[3][i]} +
                     (half ? -planes[5][i] : planes[4][i]);
            keys[i] = f4_min(key, f4_splat(INFINITY));
        }
        for (uint32_t i = 0; i < GPI_BVH_WIDTH; i++) {
            i4 rank = {0};
            for (uint32_t other = 0; other < i; other++) rank -= keys[other] >= keys[i];
            for (uint32_t other = i + 1; other < GPI_BVH_WIDTH; other++)
                rank -= keys[other] > keys[i];
            for (uint32_t lane = 0; lane < 4; lane++)
                node->orders[rank[lane]] |= i << 3 * (4 * half + lane);
        }
    }
}
