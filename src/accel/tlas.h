/* A tree over things in world space that move: a placement's parts, or the scene's placements. */
#ifndef GPI_ACCEL_TLAS_H
#define GPI_ACCEL_TLAS_H

#include "bvh/bvh.h"

/* Zeroed means not built. */
typedef struct gpi_tlas {
    gpi_bvh tree;   /* each leaf is an item */
    gp_vec3 origin; /* the boxes are measured from here, so that floats suffice far from zero */
    gp_box bounds;
    uint32_t *item_slots, *node_slots; /* where each hangs: node * GPI_BVH_WIDTH + slot */
    uint32_t count;
    float built_cost;
} gpi_tlas;

typedef gp_box gpi_box_of(void *context, uint32_t item);

/* Takes new boxes for two or more items. It keeps the tree's structure if that still suits them.
 * False, and not built, when memory is short or the boxes are beyond the range of floats. */
bool gpi_tlas_fit(gpi_memory *memory, gpi_tlas *grove, uint32_t count, gpi_box_of *box_of,
                  void *context);

/* Takes a new box for one item. False when it is beyond the range of floats. */
bool gpi_tlas_move(gpi_tlas *grove, uint32_t item, gp_box box);

void gpi_tlas_free(gpi_tlas *grove);

#endif
