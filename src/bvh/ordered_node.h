/* A node that knows in which order a ray of each octant meets its children, so that traversal needs
 * no sorting (Fuetterling, Lojewski, Pfreundt and Ebert 2017). */
#ifndef GPI_BVH_ORDERED_NODE_H
#define GPI_BVH_ORDERED_NODE_H

#include "bvh/bvh.h"

typedef struct gpi_ordered_node {
    gpi_bvh_node node;
    /* Bits 3k to 3k + 2 of entry i name the child that octant k meets i-th from the last. An octant
     * has a bit for each axis along which its rays run backward. */
    uint32_t orders[GPI_BVH_WIDTH];
} gpi_ordered_node;

/* Sets the orders from the boxes. */
void gpi_order_children(gpi_ordered_node *node);

#endif
