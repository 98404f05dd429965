/* Poses all the vertices of a part at once, to the same bits as gpi_pose_deform. */
#ifndef GPI_SCENE_DEFORM_ALL_H
#define GPI_SCENE_DEFORM_ALL_H

#include "base/simd.h"
#include "scene/pose.h"

/* Writes three floats for each vertex of the geometry's range. */
typedef void gpi_deform_all_kernel(const gpi_pose *pose, float *positions);
GPI_DECLARE_KERNEL(gpi_deform_all_kernel, gpi_deform_all);

#endif
