/* The edges of a mesh that no other edge runs back along. Unlike topology.h this joins only
 * vertices that are exactly in one place, because a ray passes through the thinnest crack. */
#ifndef GPI_GEOMETRY_BOUNDARY_H
#define GPI_GEOMETRY_BOUNDARY_H

#include "geometry/geometry.h"

typedef struct gpi_edge {
    uint32_t from, to;
} gpi_edge;

/* Its edges run as their triangles' corners do, and form closed loops. */
typedef struct gpi_boundary {
    uint32_t count;
    gpi_edge edges[];
} gpi_boundary;

/* Of a geometry's triangles, leaving out those that are not finite among `positions`. With `weld`,
 * vertices in one place count as one. The caller frees it. NULL when out of memory. */
gpi_boundary *gpi_find_boundary(gpi_memory *memory, const gpi_geometry *geometry,
                                gpi_stream positions, bool weld);

/* One that holds in every pose with the same finite vertices. It is worked out when first asked
 * for, from any number of threads, and kept until the geometry changes or ends. */
const gpi_boundary *gpi_geometry_boundary(const gpi_geometry *geometry);

/* Drops each pair of opposite edges. With `points`, each end becomes the first point in its place.
 * False when out of memory. */
bool gpi_cancel_edges(gpi_memory *memory, const gp_vec3 *points, uint32_t point_count,
                      gpi_boundary *boundary);

#endif
