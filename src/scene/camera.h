#ifndef GPI_SCENE_CAMERA_H
#define GPI_SCENE_CAMERA_H

#include <glpick/camera.h>

/* Checks all that gp_camera asks of its fields. `camera` may be NULL, which fails. */
gp_status gpi_camera_check(const gp_camera *camera, gp_error *error);

#endif
