#include "hit/view_space.h"

#include "base/error.h"

/* How far three axes are from being of unit length and perpendicular. NaN when they hold one. */
static double skew_of(gp_vec3 x, gp_vec3 y, gp_vec3 z)
{
    return fabs(gpi_dot(x, x) - 1) + fabs(gpi_dot(y, y) - 1) + fabs(gpi_dot(z, z) - 1) +
           fabs(gpi_dot(x, y)) + fabs(gpi_dot(y, z)) + fabs(gpi_dot(z, x));
}

static gp_vec3 without(gp_vec3 vector, gp_vec3 unit)
{
    return gpi_add_scaled(vector, unit, -gpi_dot(vector, unit));
}

static bool has_a_lens(const gp_camera *camera)
{
    double sum = camera->width + camera->height + camera->fx + camera->fy + camera->cx +
                 camera->cy + camera->near_plane;
    return isfinite(sum) && camera->width > 0 && camera->height > 0 && camera->fx > 0 &&
           camera->fy > 0;
}

gp_status gpi_view_space_from_camera(const gp_camera *camera, gpi_view_space *frame,
                                     gp_error *error)
{
    if (!camera) return GPI_FAIL_ARGUMENT(error, "no camera was given");
    gp_vec3 right = camera->right, up = camera->up, forward = camera->forward;
    double skew = skew_of(right, up, forward), nearest = camera->near_plane;
    double farthest = camera->far_plane == 0 ? INFINITY : camera->far_plane;
    if (!(skew < 1e-3) || !gpi_is_finite(camera->eye))
        return GPI_FAIL_ARGUMENT(
            error, "a camera needs a finite eye, and perpendicular axes of unit length");
    if (!has_a_lens(camera))
        return GPI_FAIL_ARGUMENT(error,
                                 "a camera's width, height, fx and fy must be positive and finite");
    if (!(nearest <= farthest) || (nearest < 0 && !camera->orthographic))
        return GPI_FAIL_ARGUMENT(
            error, "a camera's near plane must lie between its eye and its far plane");
    /* Axes that came through floats are squared up, so that the frame's inverse is its transpose.
     */
    if (skew > 4e-15) {
        forward = gpi_normalize(forward);
        up = gpi_normalize(without(up, forward));
        right = gpi_normalize(without(without(right, forward), up));
    }
    *frame = (gpi_view_space){camera->eye,
                              {{{right, 0}, {up, 0}, {forward, 0}}},
                              gpi_dot(gpi_cross(right, up), forward) > 0,
                              nearest,
                              farthest,
                              camera};
    return GP_OK;
}

/* The frame only permutes the world's axes, which costs no precision. */
gp_status gpi_view_space_from_ray(gp_ray ray, gpi_view_space *frame, gpi_sheared_ray *sight,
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
    *frame = (gpi_view_space){
        ray.origin, {{{z[1], 0}, {z[2], 0}, {gpi_scale(*z, positive ? 1 : -1), 0}}},
        positive,   0,
        INFINITY,   NULL};
    *sight = (gpi_sheared_ray){0, 0, gpi_dot(z[1], ray.direction) / largest,
                               gpi_dot(z[2], ray.direction) / largest};
    return GP_OK;
}

gpi_ray_query gpi_ray_query_from(const gpi_view_space *frame, const gpi_sheared_ray *sight)
{
    gp_vec3 origin = gpi_view_space_to_world(frame, (gp_vec3){sight->x0, sight->y0, 0});
    /* An orthographic ray starts beside the eye. */
    double aside = fabs(sight->x0) + fabs(sight->y0);
    double drift = aside == 0 ? 0 : 0x1p-52 * gpi_largest(origin) + 0x1p-48 * aside;
    return (gpi_ray_query){
        {origin, gpi_view_space_vector(frame, (gp_vec3){sight->dx, sight->dy, 1})},
        frame->nearest,
        drift};
}

gpi_frustum gpi_view_frustum(const gpi_view_space *frame, gp_vec2 min, gp_vec2 max)
{
    gpi_sheared_ray top_left = gpi_pixel_ray(frame->camera, min),
                    bottom_right = gpi_pixel_ray(frame->camera, max);
    gp_plane sides[4] = {{{1, 0, -top_left.dx}, -top_left.x0},
                         {{-1, 0, bottom_right.dx}, bottom_right.x0},
                         {{0, 1, -bottom_right.dy}, -bottom_right.y0},
                         {{0, -1, top_left.dy}, top_left.y0}};
    gpi_frustum frustum = {
        .origin = frame->origin, .depth = frame->axes.rows[2], .nearest = frame->nearest};
    for (int i = 0; i < 4; i++) frustum.sides[i] = gpi_plane_through(sides[i], &frame->axes);
    return frustum;
}
