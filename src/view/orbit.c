#include "view/orbit.h"

gp_vec3 gpi_view_up(const gp_view *view)
{
    gp_vec3 up = gpi_normalize(view->state.settings.up);
    return gpi_largest(up) > 0 ? up : (gp_vec3){0, 1, 0};
}

static double scene_radius(const gp_view *view)
{
    double radius = gpi_length(gpi_box_half(view->bounds));
    return radius > 0 ? radius : 1;
}

double gpi_view_depth(const gp_view *view, gp_vec3 point)
{
    return gpi_dot(gpi_sub(point, view->state.camera.eye), view->state.camera.forward);
}

double gpi_view_pixel_size(const gp_view *view, gp_vec3 point)
{
    const gp_camera *camera = &view->state.camera;
    return (camera->orthographic ? 1 : gpi_view_depth(view, point)) / camera->fy;
}

void gpi_view_aim(gp_view *view, gp_vec3 point)
{
    gp_view_state *state = &view->state;
    const gp_camera *camera = &state->camera;
    double depth = gpi_view_depth(view, point);
    state->target =
        gpi_add_scaled(camera->eye, camera->forward, depth > 0 ? depth : scene_radius(view));
    view->stale |= GPI_STALE_PICTURE | GPI_STALE_HOVER;
    view->can_step = view->glide.moving = false;
}

void gpi_view_release_camera(gp_view *view)
{
    view->at_home = false;
    view->state.camera_placement = view->state.file_camera = GP_NONE;
}

void gpi_view_camera_moved(gp_view *view, gp_vec3 point)
{
    gp_camera *camera = &view->state.camera;
    gpi_view_release_camera(view);
    camera->near_plane = camera->far_plane = 0;
    if (camera->orthographic) {
        /* Its distance does not show, so it stays far enough back to clip nothing. */
        double lack = 2 * scene_radius(view) - gpi_view_depth(view, gpi_box_center(view->bounds));
        camera->eye = gpi_add_scaled(camera->eye, camera->forward, -gpi_max(lack, 0));
    }
    gpi_view_aim(view, point);
}

static bool is_limited(const gp_view *view)
{
    const gp_orbit_options *limits = &view->limits;
    return limits->has_azimuth || limits->has_elevation || limits->has_distance || limits->no_pan;
}

void gpi_view_grab(gp_view *view, gp_vec2 pixel, bool to_orbit)
{
    const gp_view_state *state = &view->state;
    view->pivot = state->target;
    if (is_limited(view)) return;
    gp_hit hit = gpi_view_pick(view, pixel, GP_PURPOSE_SEE);
    if (hit.kind) view->pivot = hit.position;
    if (hit.kind || to_orbit) return;
    gp_vec3 forward = state->camera.forward;
    gp_drag_on_plane(&state->camera, pixel, (gp_plane){forward, -gpi_dot(forward, state->target)},
                     &view->pivot);
}

/* Turns the camera about an axis through the pivot. */
static void turn(gp_view *view, gp_vec3 axis, double angle)
{
    gp_camera *camera = &view->state.camera;
    gp_trs trs = {.rotation = gp_quat_from_axis_angle(axis, angle), .scale = {1, 1, 1}};
    gpi_affine rotation = gpi_affine_from_trs(&trs);
    camera->eye =
        gpi_add(view->pivot, gpi_affine_vector(&rotation, gpi_sub(camera->eye, view->pivot)));
    camera->forward = gpi_normalize(gpi_affine_vector(&rotation, camera->forward));
    camera->up = gpi_affine_vector(&rotation, camera->up);
    camera->right = gpi_affine_vector(&rotation, camera->right);
    /* Rounding would otherwise add up over many moves. */
    camera->up = gpi_normalize(
        gpi_add_scaled(camera->up, camera->forward, -gpi_dot(camera->up, camera->forward)));
    gp_vec3 right = gpi_cross(camera->forward, camera->up);
    camera->right = gpi_scale(right, gpi_dot(right, camera->right) < 0 ? -1 : 1);
}

static gpi_orbit orbit_of(const gp_view *view)
{
    const gp_view_state *state = &view->state;
    const gp_camera *camera = &state->camera;
    gp_vec3 up = gpi_view_up(view);
    gp_vec3 right = fabs(up.x) < 0.9 ? (gp_vec3){1, 0, 0} : (gp_vec3){0, 1, 0};
    /* The camera's right, unlike its forward, still has a bearing at the poles. */
    return (gpi_orbit){
        state->target,
        atan2(gpi_dot(gpi_cross(right, camera->right), up), gpi_dot(right, camera->right)),
        atan2(-gpi_dot(camera->forward, up), gpi_dot(camera->up, up)),
        camera->orthographic ? camera->height / camera->fy / 2 / tan(state->fov / 2)
                             : gpi_view_depth(view, state->target)};
}

static void place(gp_view *view, gpi_orbit wanted)
{
    gp_camera *camera = &view->state.camera;
    gpi_orbit now = orbit_of(view);
    double depth = gpi_view_depth(view, now.target);
    turn(view, camera->right, now.elevation - wanted.elevation);
    turn(view, gpi_view_up(view), wanted.azimuth - now.azimuth);
    if (camera->orthographic) {
        camera->fx *= now.distance / wanted.distance;
        camera->fy *= now.distance / wanted.distance;
    } else {
        depth = wanted.distance;
    }
    camera->eye = gpi_add_scaled(wanted.target, camera->forward, -depth);
    camera->near_plane = camera->far_plane = 0;
    gpi_view_aim(view, wanted.target);
}

/* The same direction, within half a turn of another. */
static double angle_near(double angle, double other)
{
    return angle - 2 * GPI_PI * floor((angle - other) / (2 * GPI_PI) + 0.5);
}

static void keep_to_limits(gp_view *view, gpi_orbit wanted)
{
    const gp_orbit_options *limits = &view->limits;
    const double *range = limits->azimuth;
    if (limits->has_azimuth) wanted.azimuth = gpi_clamp(wanted.azimuth, range[0], range[1]);
    range = limits->elevation;
    if (limits->has_elevation) wanted.elevation = gpi_clamp(wanted.elevation, range[0], range[1]);
    range = limits->distance;
    if (limits->has_distance) wanted.distance = gpi_clamp(wanted.distance, range[0], range[1]);
    place(view, wanted);
}

/* With its azimuth on the limits' own turn of the circle. */
static gpi_orbit limited_orbit_of(const gp_view *view)
{
    gpi_orbit now = orbit_of(view);
    const double *range = view->limits.azimuth;
    if (view->limits.has_azimuth) now.azimuth = angle_near(now.azimuth, (range[0] + range[1]) / 2);
    return now;
}

void gpi_view_limit_camera(gp_view *view)
{
    if (is_limited(view)) keep_to_limits(view, limited_orbit_of(view));
}

void gpi_view_begin_glide(gp_view *view)
{
    gpi_glide *glide = &view->glide;
    if (!(view->state.settings.ease > 0) || !glide->allowed || glide->pending) return;
    glide->from = orbit_of(view);
    glide->pending = true;
    /* The next move is worked out from where the last was going. */
    if (!glide->moving) return;
    gp_camera_resize(&glide->to, view->state.camera.width, view->state.camera.height, NULL);
    view->state.camera = glide->to;
    gpi_view_aim(view, glide->target);
}

bool gpi_view_glide(gp_view *view, double now)
{
    gp_view_state *state = &view->state;
    gpi_glide *glide = &view->glide;
    if (glide->pending)
        *glide = (gpi_glide){true, false, true, now, glide->from, state->camera, state->target};
    glide->allowed = true;
    if (!glide->moving) return false;
    gp_camera_resize(&glide->to, state->camera.width, state->camera.height, NULL);
    state->camera = glide->to;
    gpi_view_aim(view, glide->target);
    double part = gpi_max((now - glide->start) / state->settings.ease, 0);
    if (!(part < 1 && state->settings.ease > 0)) return false;
    double left = 1 - part * part * (3 - 2 * part);
    gpi_orbit from = glide->from, at = orbit_of(view);
    at.target = gpi_add_scaled(at.target, gpi_sub(from.target, at.target), left);
    at.azimuth += (angle_near(from.azimuth, at.azimuth) - at.azimuth) * left;
    at.elevation += (from.elevation - at.elevation) * left;
    at.distance *= pow(from.distance / at.distance, left);
    place(view, at);
    return glide->moving = true;
}

void gpi_view_orbit(gp_view *view, double yaw, double pitch)
{
    const gp_camera *camera = &view->state.camera;
    gpi_orbit now = limited_orbit_of(view);
    /* It stops at the poles, and a camera that was given past one can only come back. */
    pitch = gpi_clamp(pitch, gpi_min(-GPI_PI / 2 - now.elevation, 0),
                      gpi_max(GPI_PI / 2 - now.elevation, 0));
    turn(view, camera->right, -pitch);
    turn(view, gpi_view_up(view), -yaw);
    gpi_view_camera_moved(view, view->pivot);
    now.azimuth -= yaw;
    now.elevation += pitch;
    if (is_limited(view)) keep_to_limits(view, now);
}

void gpi_view_pan(gp_view *view, double x, double y)
{
    gp_camera *camera = &view->state.camera;
    if (view->limits.no_pan) return;
    double size = gpi_view_pixel_size(view, view->pivot);
    camera->eye = gpi_add_scaled(camera->eye, camera->right, -x * size * camera->fy / camera->fx);
    camera->eye = gpi_add_scaled(camera->eye, camera->up, y * size);
    gpi_view_camera_moved(view, view->pivot);
    if (is_limited(view)) view->pivot = view->state.target;
}

/* Makes things `factor` times as large, and keeps the pivot at its pixel. */
void gpi_view_zoom(gp_view *view, double factor)
{
    gp_camera *camera = &view->state.camera;
    /* Beyond these the model is lost: in rounding, or as a speck. */
    double seen = gpi_view_pixel_size(view, view->pivot) * camera->height;
    double least = gpi_max(scene_radius(view) * 1e-8, gpi_largest(view->pivot) * 1e-10);
    double most = scene_radius(view) * 200;
    factor = gpi_clamp(factor, gpi_min(seen / most, 1), gpi_max(seen / least, 1));
    gp_vec3 offset = gpi_sub(camera->eye, view->pivot);
    camera->eye = gpi_add_scaled(view->pivot, offset, 1 / factor);
    if (camera->orthographic) {
        double along = gpi_dot(offset, camera->forward);
        camera->eye = gpi_add_scaled(camera->eye, camera->forward, along - along / factor);
        camera->fx *= factor;
        camera->fy *= factor;
    }
    gpi_view_camera_moved(view, view->pivot);
    gpi_view_limit_camera(view);
}
