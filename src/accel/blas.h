/* What the structure has built for one geometry in one pose: nothing, clusters, or blocks. */
#ifndef GPI_ACCEL_BLAS_H
#define GPI_ACCEL_BLAS_H

#include "accel/visitor.h"
#include "bvh/bvh.h"
#include "bvh/triangle_block.h"

enum { GPI_CLUSTER_SIZE = GPI_BATCH, GPI_VERTEX_RUN = 64, GPI_CLUSTER_RUNS = 8 };

/* A geometry's elements over some positions: its own, or a cache of posed ones. */
typedef struct gpi_vertices {
    const gpi_geometry *geometry;
    gpi_stream positions;
    const gp_box *bounds; /* of the finite ones */
} gpi_vertices;

static inline gpi_vertices gpi_rest_vertices(const gpi_geometry *geometry)
{
    return (gpi_vertices){geometry, geometry->positions, &geometry->bounds};
}

GPI_INLINE void gpi_load_triangle(const gpi_vertices *vertices, uint32_t element, f4 corners[3])
{
    const gpi_geometry *geometry = vertices->geometry;
    for (size_t i = 0; i < 3; i++) {
        uint32_t vertex =
            gpi_index_at(geometry->indices, geometry->index_size, (size_t)3 * element + i);
        corners[i] = f4_load3(gpi_stream_at(vertices->positions, vertex));
    }
}

/* A subtree of clusters, which earns a tree of blocks apart from the others. No pick then waits for
 * more than one small build, and what is never looked at costs no memory. */
typedef struct gpi_treelet {
    gpi_bvh fine;
    gpi_triangle_block *blocks; /* NULL until refined */
    gpi_ref coarse;
    uint32_t cluster_count;
    uint32_t visits; /* to its clusters */
} gpi_treelet;

/* Each is about one pass over the elements. */
typedef enum gpi_stage {
    GPI_STAGE_UNASKED,
    GPI_STAGE_BOX_RUNS,
    GPI_STAGE_MAKE_KEYS,
    GPI_STAGE_SORT_LOW,
    GPI_STAGE_SORT_MIDDLE,
    GPI_STAGE_SORT_HIGH,
    GPI_STAGE_BOX_SORTED,
    GPI_STAGE_BUILD_TREE,
    GPI_STAGE_CLUSTERED
} gpi_stage;

/* Zeroed means nothing is built. */
typedef struct gpi_blas {
    gpi_stage stage;
    uint32_t treelet_count;
    gpi_bvh tree; /* its leaves are clusters, and every path to one passes a treelet */
    gpi_treelet *treelets;
    uint32_t *order; /* the elements, cluster by cluster; NULL for the file's order */
    struct gpi_deform_bounds *deform_bounds;
    gpi_prim_ref *items; /* between stages */
    uint64_t *keys;
    uint32_t cursor; /* within a stage */

    /* For a geometry whose positions keep changing. */
    uint32_t scans_left; /* before anything is built */
    uint32_t *vertex_runs;
} gpi_blas;

/* Takes one stage, or all of them for a small geometry. False when out of memory. */
bool gpi_blas_advance(gpi_memory *memory, gpi_blas *blas, const gpi_vertices *vertices);

/* Takes every stage that is left. */
bool gpi_blas_cluster(gpi_memory *memory, gpi_blas *blas, const gpi_vertices *vertices);

/* Lists, for each cluster in the file's order, the GPI_CLUSTER_RUNS runs of vertices that its
 * elements use, or GPI_NOTHING first where there are more. NULL when that is of no use. */
uint32_t *gpi_list_vertex_runs(gpi_memory *memory, const gpi_geometry *geometry);

/* Its `deform_bounds` are the caller's to free. */
/* Frees what lies below its clusters. */
void gpi_blas_coarsen(gpi_blas *blas);

void gpi_blas_free(gpi_blas *blas);

static inline bool gpi_geometry_can_deform(const gpi_geometry *geometry)
{
    return geometry->influence_count || geometry->morph_count;
}

static inline uint32_t gpi_cluster_count(const gpi_geometry *geometry)
{
    return (geometry->element_count - 1) / GPI_CLUSTER_SIZE + 1;
}

/* Lists a cluster's elements and returns their number. `order` is a BLAS's. */
GPI_INLINE uint32_t gpi_cluster_elements(const gpi_geometry *geometry, const uint32_t *order,
                                         uint32_t cluster, uint32_t elements[GPI_CLUSTER_SIZE])
{
    uint32_t first = cluster * GPI_CLUSTER_SIZE, left = geometry->element_count - first;
    uint32_t count = left < GPI_CLUSTER_SIZE ? left : GPI_CLUSTER_SIZE;
    if (order) memcpy(elements, order + first, count * sizeof *elements);
    else
        for (uint32_t i = 0; i < GPI_CLUSTER_SIZE; i++) elements[i] = first + i;
    return count;
}

/* Lists the vertex at each corner of some elements, and returns their number. */
uint32_t gpi_element_vertices(const gpi_geometry *geometry, const uint32_t *elements,
                              uint32_t count, uint32_t vertices[3 * GPI_CLUSTER_SIZE]);

uint32_t gpi_cluster_vertices(const gpi_geometry *geometry, const uint32_t *order, uint32_t cluster,
                              uint32_t vertices[3 * GPI_CLUSTER_SIZE]);

/* Has the processor fetch its indices, to be read soon. */
void gpi_cluster_prefetch(const gpi_geometry *geometry, const uint32_t *order, uint32_t cluster);

/* The box of some vectors, cut to `limits` so that infinite ones do not swell it. */
gpi_fbox gpi_stream_box(gpi_stream stream, const uint32_t *items, uint32_t count,
                        const gpi_fbox *limits);

/* What a child stands for among the clusters: itself, unless it is a treelet. */
static inline gpi_ref gpi_blas_coarse(const gpi_blas *blas, gpi_ref ref)
{
    return (ref & (GPI_LEAF | GPI_TREELET)) == GPI_TREELET
               ? blas->treelets[gpi_ref_index(ref)].coarse
               : ref;
}

#endif
