/* Rays in the form that hits are resolved in. All of a camera's rays share one view space, so that
 * a pick and a map do the same arithmetic and get the same bits. */
#ifndef GPI_HIT_VIEW_SPACE_H
#define GPI_HIT_VIEW_SPACE_H

#include "accel/accel.h"

/* Its z is called depth. For a camera, x is to the right and y is up. */
typedef struct gpi_view_space {
    gp_vec3 origin;
    gpi_affine axes; /* (point - origin) to the view space; orthonormal */
    bool flipped;    /* right-handed, unlike a usual camera's right, up and forward */
    double nearest, farthest;
    double extent; /* a scale for orthographic depths, which may pass through zero; else 0 */
    const gp_camera *camera; /* NULL for a world-space ray */
} gpi_view_space;

/* The points of a view space with x = x0 + dx * z and y = y0 + dy * z. */
typedef struct gpi_sheared_ray {
    double x0, y0, dx, dy;
} gpi_sheared_ray;

/* `camera` must outlive the view space. */
gp_status gpi_view_space_from_camera(const gp_camera *camera, gpi_view_space *view,
                                     gp_error *error);
gp_status gpi_view_space_from_ray(gp_ray ray, gpi_view_space *view, gpi_sheared_ray *sheared,
                                  gp_error *error);

static inline gpi_sheared_ray gpi_pixel_ray(const gp_camera *camera, gp_vec2 pixel)
{
    double x = (pixel.x - camera->cx) / camera->fx, y = (camera->cy - pixel.y) / camera->fy;
    return camera->orthographic ? (gpi_sheared_ray){x, y, 0, 0} : (gpi_sheared_ray){0, 0, x, y};
}

/* Whether the viewport holds a pixel. Its far edges count, so that a corner can be named. */
static inline bool gpi_pixel_is_in_view(const gp_camera *camera, gp_vec2 pixel)
{
    return pixel.x >= 0 && pixel.y >= 0 && pixel.x <= camera->width && pixel.y <= camera->height;
}

/* The pixel of a point in a camera's view space. */
static inline gp_vec2 gpi_view_space_pixel(const gp_camera *camera, gp_vec3 point)
{
    double factor = camera->orthographic ? 1 : 1 / point.z;
    return (gp_vec2){camera->cx + camera->fx * point.x * factor,
                     camera->cy - camera->fy * point.y * factor};
}

static inline gp_vec3 gpi_sheared_ray_point(const gpi_sheared_ray *sheared, double depth)
{
    return (gp_vec3){sheared->x0 + sheared->dx * depth, sheared->y0 + sheared->dy * depth, depth};
}

/* Distance for each unit of depth. */
static inline double gpi_sheared_ray_stretch(const gpi_sheared_ray *sheared)
{
    return sqrt(sheared->dx * sheared->dx + sheared->dy * sheared->dy + 1);
}

static inline gp_vec3 gpi_view_space_vector(const gpi_view_space *view, gp_vec3 vector)
{
    return gpi_plane_through((gp_plane){vector, 0}, &view->axes).normal;
}

static inline gp_vec3 gpi_view_space_to_world(const gpi_view_space *view, gp_vec3 point)
{
    return gpi_add(view->origin, gpi_view_space_vector(view, point));
}

/* A plane of the world, in the view space. */
static inline gp_plane gpi_view_space_plane(const gpi_view_space *view, gp_plane plane)
{
    return (gp_plane){gpi_affine_vector(&view->axes, plane.normal),
                      gpi_plane_at(plane, view->origin)};
}

/* From the eye, or from its plane when orthographic. */
double gpi_view_space_distance(const gpi_view_space *view, gp_vec3 point);

gpi_ray_query gpi_ray_query_from(const gpi_view_space *view, const gpi_sheared_ray *sheared);

/* The frustum through a rectangle of a camera's pixels. */
gpi_frustum gpi_view_frustum(const gpi_view_space *view, gp_vec2 min, gp_vec2 max);

#endif
