/* Lens distortion, in OpenCV's two models. A gp_camera is the ideal pinhole behind such a lens. */
#ifndef GLPICK_DISTORTION_H
#define GLPICK_DISTORTION_H

#include "map.h"

/* The coefficients as OpenCV names them, for an image whose y points down. Zeroed is no distortion.
 */
typedef struct gp_distortion {
    double k1, k2, k3, k4, k5, k6; /* radial: 1 to 3 multiply, and 4 to 6 divide */
    double p1, p2;                 /* tangential */
    bool fisheye; /* k1 to k4 are of the angle from the axis, and the rest is not read */
    uint64_t reserved[8];
} gp_distortion;

/* Where the lens puts what the pinhole camera sees at `pixel`. */
GP_API gp_vec2 gp_distort(const gp_camera *camera, const gp_distortion *distortion, gp_vec2 pixel);

/* The reverse. False where no ray arrives: beyond where the model folds back on itself, or for a
 * fisheye more than 85 degrees off the axis. */
GP_API bool gp_undistort(const gp_camera *camera, const gp_distortion *distortion, gp_vec2 pixel,
                         gp_vec2 *ideal);

/* gp_map through a lens, for a camera with perspective. It casts a ray for each pixel, so it is as
 * exact, and slower. */
GP_API gp_status gp_map_distorted(gp_picker *picker, const gp_camera *camera,
                                  const gp_distortion *distortion, const gp_map_options *options,
                                  const gp_map_layers *layers, gp_error *error);

#endif
