/* A tree over things in world space that move: a placement's parts, or the scene's placements. */
#ifndef GPI_ACCEL_GROVE_H
#define GPI_ACCEL_GROVE_H

#include "accel/tree.h"

/* Zeroed means not built. */
typedef struct gpi_grove {
    gpi_tree tree;  /* each leaf is an item */
    gp_vec3 origin; /* the boxes are measured from here, so that floats suffice far from zero */
    gp_box bounds;
    uint32_t *item_slots, *node_slots; /* where each hangs: node * GPI_FAN + slot */
    uint32_t count;
    float built_cost;
} gpi_grove;

typedef gp_box gpi_box_of(void *context, uint32_t item);

/* Takes new boxes for two or more items. It keeps the tree's structure if that still suits them.
 * False, and not built, when memory is short or the boxes are beyond the range of floats. */
bool gpi_grove_fit(gpi_memory *memory, gpi_grove *grove, uint32_t count, gpi_box_of *box_of,
                   void *context);

/* Takes a new box for one item. False when it is beyond the range of floats. */
bool gpi_grove_move(gpi_grove *grove, uint32_t item, gp_box box);

void gpi_grove_free(gpi_grove *grove);

#endif
