/* An eight-wide tree of float boxes. The same tree serves placements, parts, clusters and blocks.
 */
#ifndef GPI_BVH_BVH_H
#define GPI_BVH_BVH_H

#include "base/memory.h"
#include "base/simd.h"

enum {
    GPI_BVH_WIDTH = 8,
    GPI_MAX_DEPTH = 36,
    GPI_MAX_PENDING =
        GPI_MAX_DEPTH * (GPI_BVH_WIDTH - 1) + 1 /* the most children a traversal puts off */
};

/* A child: a node's index, or one of these marks with an index of that kind. */
typedef uint32_t gpi_ref;
#define GPI_LEAF 0x80000000U
#define GPI_TREELET 0x40000000U
#define GPI_NOTHING 0xffffffffU

static inline uint32_t gpi_ref_index(gpi_ref ref)
{
    return ref & (GPI_TREELET - 1);
}
static inline bool gpi_ref_is_node(gpi_ref ref)
{
    return ref < GPI_TREELET;
}

/* The last lanes mean nothing. */
typedef struct gpi_fbox {
    f4 min, max;
} gpi_fbox;

/* A vector for each plane: min x, max x, min y, and so on. Unused children have empty boxes. */
typedef struct gpi_bvh_node {
    float planes[6][GPI_BVH_WIDTH];
    gpi_ref children[GPI_BVH_WIDTH];
} gpi_bvh_node;

/* A parent comes before its children. Zeroed means not built. */
typedef struct gpi_bvh {
    gpi_bvh_node *nodes;
    gpi_ref root;
    uint32_t node_count;
} gpi_bvh;

/* What a tree is built over: a box, with its id in the spare lane. */
typedef struct gpi_prim_ref {
    float min[3];
    uint32_t id;
    float max[3];
    uint32_t owner; /* for the caller */
} gpi_prim_ref;

typedef struct gpi_bvh_build_options {
    /* Makes a leaf of at most `leaf_size` items, or gives GPI_NOTHING to have them split. With
     * NULL, each item is a leaf under its id. */
    gpi_ref (*make_leaf)(void *context, const gpi_prim_ref *items, uint32_t count);
    void *context;
    uint32_t leaf_size;
    bool root_is_node; /* even where one leaf would do */
    float node_cost; /* more gives fuller nodes, and a tree that is slightly slower in the cache */
} gpi_bvh_build_options;

/* By the binned surface area heuristic. Reorders `items`. False when out of memory. */
bool gpi_bvh_build(gpi_memory *memory, gpi_prim_ref *items, uint32_t count,
                   const gpi_bvh_build_options *options, gpi_bvh *tree);
void gpi_bvh_free(gpi_bvh *tree);

/* The same build in steps, none longer than a few passes over the items. */
typedef struct gpi_bvh_work {
    gpi_bvh tree;
    struct gpi_branch *waiting;
    struct gpi_binary_node *binary;
    uint32_t waiting_count;
} gpi_bvh_work;

/* Both are false, with nothing left to free, when out of memory. The last step sets `tree`. */
bool gpi_bvh_begin(gpi_memory *memory, gpi_prim_ref *items, uint32_t count,
                   const gpi_bvh_build_options *options, gpi_bvh_work *work);
bool gpi_bvh_advance(gpi_memory *memory, const gpi_bvh_build_options *options, gpi_bvh_work *work,
                     gpi_bvh *tree);
void gpi_bvh_abandon(gpi_bvh_work *work);

GPI_INLINE gpi_fbox gpi_fbox_empty(void)
{
    return (gpi_fbox){f4_splat(INFINITY), f4_splat(-INFINITY)};
}

/* NaN in `more` is passed over. */
GPI_INLINE gpi_fbox gpi_fbox_union(gpi_fbox box, gpi_fbox more)
{
    return (gpi_fbox){f4_min(more.min, box.min), f4_max(more.max, box.max)};
}

GPI_INLINE gpi_fbox gpi_fbox_with(gpi_fbox box, f4 point)
{
    return gpi_fbox_union(box, (gpi_fbox){point, point});
}

GPI_INLINE gpi_fbox gpi_fbox_grown(gpi_fbox box, float margin)
{
    return (gpi_fbox){box.min - margin, box.max + margin};
}

GPI_INLINE gpi_fbox gpi_triangle_box(const f4 corners[3])
{
    return gpi_fbox_with(gpi_fbox_with((gpi_fbox){corners[0], corners[0]}, corners[1]), corners[2]);
}

/* Half the surface: in proportion to the chance that a ray enters. */
GPI_INLINE float gpi_fbox_area(gpi_fbox box)
{
    f4 size = f4_max(box.max - box.min, f4_splat(0));
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}

GPI_INLINE f4 gpi_f4_from(gp_vec3 vector)
{
    return (f4){(float)vector.x, (float)vector.y, (float)vector.z, 0};
}

/* Rounds outward. */
GPI_INLINE gpi_fbox gpi_fbox_around(gp_box box)
{
    if (gpi_box_is_empty(box)) return gpi_fbox_empty();
    f4 min = gpi_f4_from(box.min), max = gpi_f4_from(box.max);
    return (gpi_fbox){min - (f4_abs(min) * 0x1p-22F + 0x1p-126F),
                      max + (f4_abs(max) * 0x1p-22F + 0x1p-126F)};
}

GPI_INLINE gp_box gpi_fbox_widen(gpi_fbox box)
{
    return (gp_box){{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}};
}

GPI_INLINE gpi_prim_ref gpi_prim_ref_from(gpi_fbox box, uint32_t id)
{
    return (gpi_prim_ref){
        {box.min[0], box.min[1], box.min[2]}, id, {box.max[0], box.max[1], box.max[2]}, 0};
}

GPI_INLINE gpi_fbox gpi_prim_ref_box(const gpi_prim_ref *item)
{
    const i4 xyz = {-1, -1, -1, 0};
    return (gpi_fbox){(f4)((i4)f4_load(item) & xyz),
                      (f4)((i4)f4_load((const char *)item + 16) & xyz)};
}

GPI_INLINE gpi_fbox gpi_child_box(const gpi_bvh_node *node, uint32_t slot)
{
    const float(*planes)[GPI_BVH_WIDTH] = node->planes;
    return (gpi_fbox){{planes[0][slot], planes[2][slot], planes[4][slot], 0},
                      {planes[1][slot], planes[3][slot], planes[5][slot], 0}};
}

GPI_INLINE void gpi_set_child_box(gpi_bvh_node *node, uint32_t slot, gpi_fbox box)
{
    for (size_t axis = 0; axis < 3; axis++) {
        node->planes[2 * axis][slot] = box.min[axis];
        node->planes[2 * axis + 1][slot] = box.max[axis];
    }
}

gpi_fbox gpi_bvh_node_box(const gpi_bvh_node *node);

#endif
