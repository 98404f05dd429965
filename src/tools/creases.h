/* Which edges of a mesh are creases. */
#ifndef GPI_TOOLS_CREASES_H
#define GPI_TOOLS_CREASES_H

#include "geometry/topology.h"
#include "scene/pose.h"

/* Tells creases from the edges within a face. Angles are those of the pose, after `to_world`. */
typedef struct gpi_creases {
    const gpi_topology *topology;
    const gpi_pose *pose;
    double least_cosine;
} gpi_creases;

gpi_creases gpi_creases_over(const gpi_topology *topology, const gpi_pose *pose, double angle);

gp_vec3 gpi_triangle_normal(const gpi_creases *creases, uint32_t element);

/* Whether the triangles of two sides on one edge meet within the angle. Symmetric. */
bool gpi_sides_are_flush(const gpi_creases *creases, uint32_t side, uint32_t other);

/* Whether no triangle carries the surface on across a side. */
bool gpi_side_is_crease(const gpi_creases *creases, uint32_t side);

#endif
