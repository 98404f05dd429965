/* How a primitive's triangles hang together, across vertices that were split for normals or UVs.
 * It goes by the rest positions, so it holds in every pose. Each answer is worked out in linear
 * time when first asked, from any number of threads, and kept until the model's last placement is
 * removed. */
#ifndef GPI_ACCEL_TOPOLOGY_H
#define GPI_ACCEL_TOPOLOGY_H

#include "scene/pose.h"

/* A solid is a closed surface that does not face inward like a room. A point is inside it when a
 * ray from there crosses more of its back faces than of its front faces, or see below. */
typedef enum gpi_solid {
    GPI_SOLID_NONE,
    GPI_SOLID_ALONE,
    GPI_SOLID_JOINED /* with the other parts of its object that give this answer */
} gpi_solid;

/* Never allocates. */
gpi_solid gpi_part_solid(const gpi_placement *placement, const gpi_part *part);

/* Whether a solid's triangles are wound both ways, as in many IFC exports. A point is then inside
 * it when a ray from there crosses an odd number of them. */
bool gpi_solid_is_by_parity(const gpi_placement *placement, const gpi_part *part);

/* Side 3 * t + k of triangle t runs from its corner k to the next. */
typedef struct gpi_topology {
    /* By side: leads round all that lie on one edge. On a border it is the side itself, and for a
     * triangle with two corners in one place it is GPI_NO_SIDE. */
    uint32_t *around;
    uint32_t *welded; /* by vertex, from first_vertex: the same for vertices in one place */
    uint32_t *piece;  /* by welded number: the same for vertices that triangles connect */
} gpi_topology;

#define GPI_NO_SIDE UINT32_MAX

/* For a part with triangles. NULL when out of memory. */
const gpi_topology *gpi_part_topology(gp_scene *scene, const gpi_placement *placement,
                                      const gpi_part *part);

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

/* Tells creases from the edges within a face. Angles are those of the pose, after `to_world`. */
typedef struct gpi_creases {
    const gpi_topology *topology;
    const gpi_pose *pose;
    double least_cosine;
} gpi_creases;

gpi_creases gpi_creases_over(const gpi_topology *topology, const gpi_pose *pose, double angle);

/* Whether the triangles of two sides on one edge meet within the angle. Symmetric. */
bool gpi_sides_are_flush(const gpi_creases *creases, uint32_t side, uint32_t other);

/* Whether no triangle carries the surface on across a side. */
bool gpi_side_is_crease(const gpi_creases *creases, uint32_t side);

#endif
