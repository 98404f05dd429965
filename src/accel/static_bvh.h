/* One BVH over the triangles of the parts that keep still. Where parts overlap or lie askew their
 * own boxes say little, and a ray would enter many trees for one hit.
 *
 * Its boxes are in world space, less `origin`. Its triangle blocks keep their parts' own
 * coordinates, which the exact test needs. A geometry with many instances gets one tree of its own
 * among the nodes, and each instance is a leaf that leads there. */
#ifndef GPI_ACCEL_STATIC_BVH_H
#define GPI_ACCEL_STATIC_BVH_H

#include "bvh/ordered_node.h"
#include "bvh/tlas.h"
#include "bvh/triangle_block.h"
#include "scene/pose.h"

/* The leaf of an instance, above its gpi_static_part. */
#define GPI_INSTANCE GPI_TREELET

typedef enum gpi_static_flag {
    GPI_STATIC_SEEN = 1, /* nothing hides it from a geometric query */
    GPI_STATIC_SOLID =
        2, /* a pick with no filter hits every point of it that faces the right way */
    GPI_STATIC_FRONT = 4, /* which sides it shows */
    GPI_STATIC_BACK = 8,
    GPI_STATIC_MIRRORED = 16
} gpi_static_flag;

/* All that a ray needs of a part, a cache line for each step. */
typedef struct gpi_static_part {
    /* To find candidates: the way to the tree's space. It is NaN once the part has changed. */
    float rows[3][4];
    float slack;    /* covers the rounding of that, and of a ray */
    float rounding; /* at least any of its vertices' in world space: see hit/tie.h */
    uint32_t layers, flags;

    /* To decide and to report. */
    gpi_affine to_world;
    uint64_t user_id;
    gp_placement placement;
    int32_t node, instance, mesh, primitive, material;

    /* For an instance: the columns of the way back from the tree's space. */
    float inverse[4][3];
    gpi_ref root; /* of its geometry's tree; GPI_NOTHING where its triangles are in the main one */
    uint32_t slot : 29;
    uint32_t is_live : 1;
    uint32_t has_vertex_ids : 1; /* its blocks can be filled anew */
    uint32_t is_revived : 1;     /* during a refit */
    /* Its geometry's: of the topology where it has vertex ids, and else of the positions. */
    uint32_t revision;
    float mesh_slack; /* what the boxes of its geometry's tree were grown by */
} gpi_static_part;

_Static_assert(sizeof(gpi_static_part) == 256, "a static part fills four cache lines");

/* Zeroed means empty. */
typedef struct gpi_static_bvh {
    gpi_ordered_node *nodes;    /* the first is the root; NULL until the build is done */
    gpi_triangle_block *blocks; /* each one's `owner` is its part, or 0 in a geometry's own tree */
    gpi_static_part *parts;
    gp_vec3 origin;
    double reach; /* no coordinate of its space is larger */

    uint32_t node_count; /* of the main tree, whose nodes come first */
    uint32_t block_count, part_count, dead_count;
    uint32_t (*vertex_ids)[GPI_BLOCK_VERTICES]; /* by block, where its part has them */
    uint32_t *part_of_slot;                     /* GPI_NOTHING for none */
    uint32_t slot_end;
    uint64_t triangle_count;
    float built_cost, cost;
    bool styles_are_stale; /* the parts' flags, ids and layers may be out of date */
    struct gpi_static_build *build;
} gpi_static_bvh;

/* NULL where a slot has none. */
static inline gpi_static_part *gpi_static_part_of(const gpi_static_bvh *bvh, uint32_t slot)
{
    bool has = slot < bvh->slot_end && bvh->part_of_slot[slot] != GPI_NOTHING;
    return has ? &bvh->parts[bvh->part_of_slot[slot]] : NULL;
}

/* Sets a part's matrices, for vertices within `bounds`. False when floats of the tree's space are
 * too coarse for it, or it lies out of reach. */
bool gpi_static_part_place(const gpi_static_bvh *bvh, gpi_static_part *part, const gpi_pose *pose,
                           const gp_box *bounds);
/* Sets its flags and ids. */
void gpi_static_part_style(gpi_static_part *part, const gpi_part *source);
void gpi_static_part_kill(gpi_static_bvh *bvh, gpi_static_part *part);

/* How far the boxes of an instance's geometry must be grown for it. */
float gpi_static_instance_slack(const gpi_static_part *part);

/* A box in the tree's space around a part's box, or around a block. Neither has its slack yet. */
gpi_fbox gpi_static_box(const gpi_static_part *part, gpi_fbox box);
gpi_fbox gpi_static_block_box(const gpi_static_part *part, const gpi_triangle_block *block);

/* How many nodes a ray can expect to enter. */
float gpi_static_cost(const gpi_static_bvh *bvh);

/* Its `build` is the caller's to free. */
void gpi_static_free(gpi_static_bvh *bvh);

#endif
