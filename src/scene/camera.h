#ifndef GPI_SCENE_CAMERA_H
#define GPI_SCENE_CAMERA_H

#include "base/maths.h"

#include <glpick/camera.h>

/* What axes that were worked out in floats may have. */
#define GPI_MOST_SKEW 1e-3

/* How far three axes are from being of unit length and perpendicular. NaN when they hold one. */
static inline double gpi_axes_skew(gp_vec3 x, gp_vec3 y, gp_vec3 z)
{
    return fabs(gpi_dot(x, x) - 1) + fabs(gpi_dot(y, y) - 1) + fabs(gpi_dot(z, z) - 1) +
           fabs(gpi_dot(x, y)) + fabs(gpi_dot(y, z)) + fabs(gpi_dot(z, x));
}

/* Checks all that gp_camera asks of its fields. `camera` may be NULL, which fails. */
gp_status gpi_camera_check(const gp_camera *camera, gp_error *error);

/* Sets the axes, from two of unit length. Looking straight down or up, the front is below or above.
 */
void gpi_camera_aim(gp_camera *camera, gp_vec3 forward, gp_vec3 up);

#endif
