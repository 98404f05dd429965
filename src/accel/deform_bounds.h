/* Bounds of a BLAS's clusters that hold in every pose, so that a moving mesh is never refitted.
 *
 * A skinned vertex is a weighted mean of its images under its joints. So if each of those joints
 * takes its box to the outside of one plane, the vertex is outside too (Kavan and Žára 2005). A
 * morph target grows a box by its range of displacements times its weight (James and Pai 2004). */
#ifndef GPI_ACCEL_DEFORM_BOUNDS_H
#define GPI_ACCEL_DEFORM_BOUNDS_H

#include "accel/blas.h"

/* In bind space, around what one joint moves below a node. */
typedef struct gpi_joint_box {
    float min[3];
    uint32_t joint;
    float max[3];
} gpi_joint_box;

typedef struct gpi_deform_bounds {
    /* The joints of cluster c are joints[first_joint[c]] up to the next cluster's first. They all
     * go by the cluster's own box. NULL without a skin. */
    uint32_t *first_joint;
    uint16_t *joints;
    /* The boxes of node n run from box_end[n + 1] up to box_end[n]: children come first. */
    uint32_t *box_end;
    gpi_joint_box *boxes;
    /* By morph target, then by node; NULL for a target that has had no weight yet. */
    gpi_fbox **ranges;
    uint32_t range_count;
} gpi_deform_bounds;

/* Adds one thing that a clustered BLAS lacks for a pose: its joints' boxes, or a target's ranges.
 * False when it lacks nothing, or memory is short. */
bool gpi_deform_bounds_advance(gpi_memory *memory, gpi_blas *blas, const gpi_pose *pose);

void gpi_deform_bounds_destroy(gpi_deform_bounds *deform_bounds);

GPI_INLINE gpi_fbox gpi_joint_fbox(const gpi_joint_box *box)
{
    return (gpi_fbox){f4_load3(box->min), f4_load3(box->max)};
}

#endif
