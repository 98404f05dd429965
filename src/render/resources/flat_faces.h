/* A mesh's flat faces: the runs of consecutive triangles that lie in one plane. */
#ifndef GPI_RENDER_RESOURCES_FLAT_FACES_H
#define GPI_RENDER_RESOURCES_FLAT_FACES_H

#include "base/error.h"
#include "scene/pose.h"

enum { GPI_MOST_FACES = 1 << 16 };

typedef struct gpi_range {
    uint32_t first, count;
} gpi_range;

/* All before the pose's `to_world`. */
typedef struct gpi_flat_face {
    gpi_range elements;
    uint32_t largest; /* the triangle that gives its plane */
    float share;      /* its area, over the squared diagonal of the mesh's box */
    float thickness;  /* how far a vertex lies from that plane */
    uint8_t folds;    /* 0 until it is known; then 1, or 2 where it lies on itself */
    gp_box box;
} gpi_flat_face;

/* Largest first. Of a great many, at least the largest GPI_MOST_FACES are kept. */
typedef struct gpi_flat_faces {
    gpi_flat_face *items;
    uint32_t count, revision; /* the second is the geometry's position_revision */
    bool found;
} gpi_flat_faces;

/* Keeps the memory that `faces` has. False when out of memory. */
bool gpi_flat_faces_find(gpi_memory *memory, const gpi_pose *pose, gpi_flat_faces *faces);

/* Before `to_world`. */
void gpi_triangle_corners(const gpi_pose *pose, uint32_t element, gp_vec3 corners[3]);

#endif
