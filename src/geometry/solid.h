/* Which geometries are closed solids. It goes by the rest positions, so it holds in every pose. The
 * answer is worked out in linear time when first asked for, from any number of threads. */
#ifndef GPI_GEOMETRY_SOLID_H
#define GPI_GEOMETRY_SOLID_H

#include "geometry/geometry.h"

/* A solid is a closed surface that does not face inward like a room. A point is inside it when a
 * ray from there crosses more of its back faces than of its front faces, or see below. */
typedef enum gpi_solid {
    GPI_SOLID_NONE,
    GPI_SOLID_ALONE,
    GPI_SOLID_JOINED /* with the other parts of its object that give this answer */
} gpi_solid;

/* Hashes of some triangles' edges, which cancel out where those close. */
typedef struct gpi_edge_hashes {
    uint64_t sum;       /* of one that changes sign with the direction */
    uint64_t odd_edges; /* the exclusive or of one that does not */
} gpi_edge_hashes;

/* `size` is the gpi_weld_size of the mesh's bounds. */
void gpi_hash_edges(gpi_edge_hashes *border, const gpi_geometry *geometry, uint32_t element,
                    double size);
gp_box gpi_mesh_bounds(gpi_mesh_geometries mesh);

/* Never allocates. */
gpi_solid gpi_geometry_solid(const gpi_geometry *geometry, gpi_mesh_geometries mesh);

/* Whether a solid's triangles are wound both ways, as in many IFC exports. A point is then inside
 * it when a ray from there crosses an odd number of them. */
bool gpi_geometry_is_by_parity(const gpi_geometry *geometry, gpi_mesh_geometries mesh);

/* Whether a solid that is wound one way may have dozens of shells around one point. */
bool gpi_geometry_is_layered(const gpi_geometry *geometry, gpi_mesh_geometries mesh);

#endif
