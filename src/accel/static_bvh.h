/* One tree over the packs of every part, for a scene that holds its pose. Where parts overlap or
 * lie askew their own boxes say little, and a ray would enter many trees for one hit. */
#ifndef GPI_ACCEL_STATIC_BVH_H
#define GPI_ACCEL_STATIC_BVH_H

#include "accel/blas.h"

enum { GPI_STRAND_BITS = 10 };

/* A run of one part's packs. They stay in the part's own space, so instances share them and the
 * exact test can use their vertices. */
typedef struct gpi_strand {
    uint32_t first_pack, layout, part;
    int32_t node;
} gpi_strand;

/* A strand's way to the flat tree's space. It lies apart, so that more strands fit the cache. */
typedef struct gpi_strand_map {
    f4 rows[3], padding; /* one cache line */
} gpi_strand_map;

typedef enum gpi_flat_stage {
    GPI_FLAT_UNEARNED,
    GPI_FLAT_REFINE,
    GPI_FLAT_GATHER,
    GPI_FLAT_BUILD_TREE,
    GPI_FLAT_READY,
    GPI_FLAT_REFUSED /* too large, or its floats would be too coarse for the scene's detail */
} gpi_flat_stage;

/* Zeroed means nothing is built. */
typedef struct gpi_flat {
    gpi_flat_stage stage;
    /* The first is the root. A leaf is a strand's index, above GPI_STRAND_BITS for a pack of it. */
    gpi_quantized_node *nodes;
    f4 corner, cell; /* of the nodes' grid */
    gpi_strand *strands;
    gpi_strand_map *maps;
    gpi_triangle_block *packs;
    gp_vec3 origin; /* of its space */
    gp_box bounds;
    double reach; /* the size that its rounding errors are in proportion to */
    uint64_t asks, price;
    struct gpi_flattening *work;
} gpi_flat;

/* Counts a ray, and builds a little more once the tree has been earned. */
void gpi_flat_ask(gpi_accel *index);

/* Builds all that is left. False when out of memory. */
bool gpi_flat_finish(gpi_accel *index);

void gpi_flat_free(gpi_flat *flat);

#endif
