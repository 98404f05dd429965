/* Lens distortion: Brown and Conrady's model with OpenCV's rational terms, and Kannala and
 * Brandt's. */
#ifndef GPI_RASTER_DISTORTION_H
#define GPI_RASTER_DISTORTION_H

#include <glpick/distortion.h>

gp_status gpi_distortion_check(const gp_camera *camera, const gp_distortion *distortion,
                               gp_error *error);

#endif
