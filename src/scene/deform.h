/* Morphing and skinning. */
#ifndef GPI_SCENE_DEFORM_H
#define GPI_SCENE_DEFORM_H

#include "geometry/geometry.h"

/* How a part's vertices reach the world: morph, skin, round to floats, then `to_world`. Rounding
 * gives a vertex one value whether or not it was cached. The pointers hold until the next edit. */
typedef struct gpi_pose {
    const gpi_geometry *geometry;
    /* The node's world matrix times the instance's. When skinned, it moves by `origin` first, and
     * the node's transform takes no part. */
    gpi_affine to_world;
    const double *weights;    /* by morph target; NULL when all are zero */
    const gpi_affine *joints; /* bind space to world; NULL when not skinned */
    gp_vec3 origin;           /* skinned vertices are measured from here: a point on the mesh */
    bool mirrored;            /* the sides are swapped */
    /* Where not NULL, these are the posed vertices: the geometry's own, or a watcher's cache. */
    gpi_stream posed;
} gpi_pose;

/* Morphs and skins a vertex in double, and rounds it. */
void gpi_pose_deform(const gpi_pose *pose, uint32_t vertex, float position[3]);

/* A vertex, before `to_world`. */
GPI_INLINE gp_vec3 gpi_pose_vertex(const gpi_pose *pose, uint32_t vertex)
{
    if (pose->posed.data) return gpi_stream_vec3(pose->posed, vertex);
    float position[3];
    gpi_pose_deform(pose, vertex, position);
    return (gp_vec3){position[0], position[1], position[2]};
}

/* A vertex's NORMAL in world space, with unit length; zero when it has none. */
gp_vec3 gpi_pose_normal(const gpi_pose *pose, uint32_t vertex);

/* A box that holds the posed vertices, before `to_world`, without visiting them. */
gp_box gpi_pose_bounds(const gpi_pose *pose);

#endif
