#include "hit/view_space.h"

#include "base/error.h"
#include "scene/camera.h"

static gp_vec3 without(gp_vec3 vector, gp_vec3 unit)
{
    return gpi_add_scaled(vector, unit, -gpi_dot(vector, unit));
}

gp_status gpi_view_space_from_camera(const gp_camera *camera, gpi_view_space *view, gp_error *error)
{
    GPI_TRY(gpi_camera_check(camera, error));
    gp_vec3 right = camera->right, up = camera->up, forward = camera->forward;
    double nearest = camera->near_plane;
    double farthest = camera->far_plane == 0 ? INFINITY : camera->far_plane;
    double height = camera->orthographic ? camera->height / camera->fy : 0;
    double extent = gpi_clamp(-nearest, height, 256 * height);
    /* Axes that came through floats are squared up, so that the view space's inverse is its
     * transpose.
     */
    if (gpi_axes_skew(right, up, forward) > 4e-15) {
        forward = gpi_normalize(forward);
        up = gpi_normalize(without(up, forward));
        right = gpi_normalize(without(without(right, forward), up));
    }
    *view = (gpi_view_space){camera->eye,
                             {{{right, 0}, {up, 0}, {forward, 0}}},
                             gpi_dot(gpi_cross(right, up), forward) > 0,
                             nearest,
                             farthest,
                             extent,
                             camera};
    return GP_OK;
}

/* The view space only permutes the world's axes, which costs no precision. */
gp_status gpi_view_space_from_ray(gp_ray ray, gpi_view_space *view, gpi_sheared_ray *sheared,
                                  gp_error *error)
{
    static const gp_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
    double largest = gpi_largest(ray.direction);
    if (!gpi_is_finite(ray.origin) || !gpi_is_finite(ray.direction) || largest == 0)
        return GPI_FAIL_ARGUMENT(
            error, "a ray needs a finite origin, and a finite direction that is not zero");
    const gp_vec3 *z = &axes[fabs(ray.direction.x) == largest   ? 0
                             : fabs(ray.direction.y) == largest ? 1
                                                                : 2];
    bool positive = gpi_dot(*z, ray.direction) > 0;
    *view = (gpi_view_space){
        ray.origin, {{{z[1], 0}, {z[2], 0}, {gpi_scale(*z, positive ? 1 : -1), 0}}},
        positive,   0,
        INFINITY,   0,
        NULL};
    *sheared = (gpi_sheared_ray){0, 0, gpi_dot(z[1], ray.direction) / largest,
                                 gpi_dot(z[2], ray.direction) / largest};
    return GP_OK;
}

double gpi_view_space_distance(const gpi_view_space *view, gp_vec3 point)
{
    return view->camera && view->camera->orthographic ? point.z : gpi_length(point);
}

gpi_ray_query gpi_ray_query_from(const gpi_view_space *view, const gpi_sheared_ray *sheared)
{
    gp_vec3 origin = gpi_view_space_to_world(view, (gp_vec3){sheared->x0, sheared->y0, 0});
    /* An orthographic ray starts beside the eye. */
    double aside = fabs(sheared->x0) + fabs(sheared->y0);
    double drift = aside == 0 ? 0 : 0x1p-52 * gpi_largest(origin) + 0x1p-48 * aside;
    return (gpi_ray_query){
        {origin, gpi_view_space_vector(view, (gp_vec3){sheared->dx, sheared->dy, 1})},
        view->nearest,
        drift};
}

gpi_frustum gpi_view_frustum(const gpi_view_space *view, gp_vec2 min, gp_vec2 max)
{
    gpi_sheared_ray top_left = gpi_pixel_ray(view->camera, min),
                    bottom_right = gpi_pixel_ray(view->camera, max);
    gp_plane sides[4] = {{{1, 0, -top_left.dx}, -top_left.x0},
                         {{-1, 0, bottom_right.dx}, bottom_right.x0},
                         {{0, 1, -bottom_right.dy}, -bottom_right.y0},
                         {{0, -1, top_left.dy}, top_left.y0}};
    gpi_frustum frustum = {
        .origin = view->origin, .depth = view->axes.rows[2], .nearest = view->nearest};
    for (int i = 0; i < 4; i++) frustum.sides[i] = gpi_plane_through(sides[i], &view->axes);
    return frustum;
}
