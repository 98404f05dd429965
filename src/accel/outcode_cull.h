/* Drops the elements whose vertices are all outside one plane of a query (Cohen and Sutherland). */
#ifndef GPI_ACCEL_OUTCODE_CULL_H
#define GPI_ACCEL_OUTCODE_CULL_H

#include "accel/query.h"
#include "geometry/morph.h"

/* A morph target that has weight. */
typedef struct gpi_active_morph {
    gpi_fbox bounds;
    gpi_deltas positions;
    const gpi_fbox *ranges; /* by node, or NULL */
    float weight;
} gpi_active_morph;

/* Tells which of four planes each vertex of a part is outside, deforming it on the way. */
typedef struct gpi_outcodes {
    const gpi_geometry *geometry;
    gpi_stream positions;
    const gpi_lanes *lanes; /* by joint when skinned */
    const gpi_active_morph *morphs;
    uint32_t morph_count;
    bool skinned;
} gpi_outcodes;

/* Each hands the visitor what may be hit of query->part: of one cluster, and of all its elements.
 * The first is false when the visitor wants no more. `order` and `vertex_runs` are a BLAS's. */
bool GPI_KERNEL(gpi_cull_cluster)(gpi_query *query, const gpi_outcodes *outcodes,
                                  const uint32_t *order, uint32_t cluster);
void GPI_KERNEL(gpi_cull_all)(gpi_query *query, const gpi_outcodes *outcodes,
                              const uint32_t *vertex_runs);

#endif
