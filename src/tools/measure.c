/* Measuring and dragging. */
#include "base/maths.h"

#include <glpick/measure.h>

/* The sine below which two directions count as one. */
#define PARALLEL 1e-9

double gp_measure_distance(gp_vec3 from, gp_vec3 to)
{
    return gpi_length(gpi_sub(to, from));
}

double gp_measure_angle(gp_vec3 from, gp_vec3 corner, gp_vec3 to)
{
    gp_vec3 a = gpi_normalize(gpi_sub(from, corner)), b = gpi_normalize(gpi_sub(to, corner));
    /* Unlike an arc cosine, this is exact near 0 and pi. */
    return atan2(gpi_length(gpi_cross(a, b)), gpi_dot(a, b) + 0.0);
}

bool gp_drag_on_plane(const gp_camera *camera, gp_vec2 pixel, gp_plane plane, gp_vec3 *point)
{
    gp_ray ray = gp_camera_ray(camera, pixel);
    double slope = gpi_dot(plane.normal, ray.direction);
    if (!(fabs(slope) > PARALLEL * gpi_length(plane.normal))) return false;
    double distance = -gpi_plane_at(plane, ray.origin) / slope;
    if (!(distance >= gpi_min(camera->near_plane, 0) && distance < INFINITY)) return false;
    *point = gpi_add_scaled(ray.origin, ray.direction, distance);
    return true;
}

bool gp_drag_on_axis(const gp_camera *camera, gp_vec2 pixel, gp_ray axis, gp_vec3 *point)
{
    gp_ray ray = gp_camera_ray(camera, pixel);
    gp_vec3 along = gpi_normalize(axis.direction), offset = gpi_sub(ray.origin, axis.origin);
    gp_vec3 across = gpi_cross(along, ray.direction);
    double square = gpi_dot(across, across);
    if (!(square > PARALLEL * PARALLEL) || !gpi_is_finite(offset)) return false;
    /* Past the axis's vanishing point, the nearest approach is behind the eye. */
    double distance = gpi_dot(gpi_cross(offset, along), across) / square;
    if (!camera->orthographic && !(distance > PARALLEL * gpi_length(offset))) return false;
    *point = gpi_add_scaled(axis.origin, along,
                            gpi_dot(gpi_cross(offset, ray.direction), across) / square);
    return true;
}
