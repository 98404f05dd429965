/* How a geometry's triangles hang together, across vertices that were split for normals or UVs. It
 * goes by the rest positions, so it holds in every pose. It is worked out in linear time when first
 * asked for, from any number of threads, and kept until the geometry changes or ends. */
#ifndef GPI_GEOMETRY_TOPOLOGY_H
#define GPI_GEOMETRY_TOPOLOGY_H

#include "geometry/geometry.h"

/* Side 3 * t + k of triangle t runs from its corner k to the next. */
typedef struct gpi_topology {
    /* By side: leads round all that lie on one edge. On a border it is the side itself, and for a
     * triangle with two corners in one place it is GPI_NO_SIDE. */
    uint32_t *around;
    uint32_t *welded;        /* by vertex, from first_vertex: the same for vertices in one place */
    uint32_t *piece;         /* by welded number: the same for vertices that triangles connect */
    uint8_t *fillet_borders; /* NULL until a face is asked for */
    bool is_crowded; /* an edge has more than GPI_MOST_ON_AN_EDGE, so `around` must not be used */
} gpi_topology;

/* Walks round an edge take the square of its triangles. */
enum { GPI_MOST_ON_AN_EDGE = 256 };

#define GPI_NO_SIDE UINT32_MAX

/* For a geometry of triangles. NULL when out of memory. */
const gpi_topology *gpi_geometry_topology(const gpi_geometry *geometry);

/* Accepts NULL. */
void gpi_topology_free(gpi_topology *topology);

/* The welded number of the vertex that a side starts from. */
static inline uint32_t gpi_side_start(const gpi_topology *topology, const gpi_geometry *geometry,
                                      uint32_t side)
{
    uint32_t vertex = gpi_index_at(geometry->indices, geometry->index_size, side);
    return topology->welded[vertex - geometry->first_vertex];
}

static inline uint32_t gpi_side_next(uint32_t side)
{
    return side % 3 == 2 ? side - 2 : side + 1;
}

#endif
