/* A top-level BVH: a tree over numbered things in world space that come, move and go. */
#ifndef GPI_BVH_TLAS_H
#define GPI_BVH_TLAS_H

#include "bvh/bvh.h"

/* Zeroed means not built. */
typedef struct gpi_tlas {
    gpi_bvh tree;   /* each leaf is a thing's number */
    gp_vec3 origin; /* the boxes are measured from here, so that floats suffice far from zero */
    gp_box bounds;
    /* Where each thing and each node hangs: node * GPI_BVH_WIDTH + child. A thing's may be stale.
     */
    uint32_t *leaf_places, *node_places;
    uint32_t leaf_count;
    uint32_t insertions; /* since it was built */
    float built_cost;
} gpi_tlas;

/* A box as the tree holds it. False when it is beyond the range of floats. */
bool gpi_tlas_prim_ref(const gpi_tlas *tlas, gp_box box, uint32_t number, gpi_prim_ref *ref);

/* Makes the tree hold exactly these, of which there are at least two, all numbered below `end`. It
 * keeps its structure if that still suits them. False, and not built, when memory is short. */
bool gpi_tlas_fit(gpi_memory *memory, gpi_tlas *tlas, gpi_prim_ref *refs, uint32_t count,
                  uint32_t end);

/* Adds a thing to a built tree, or moves it. False when memory is short or the tree is worn out. */
bool gpi_tlas_insert(gpi_memory *memory, gpi_tlas *tlas, const gpi_prim_ref *ref);

void gpi_tlas_free(gpi_tlas *tlas);

#endif
