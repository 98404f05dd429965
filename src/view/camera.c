#include "view/camera.h"

#include "view/selection.h"

static gp_vec3 up_axis(const gp_view *view)
{
    gp_vec3 up = gpi_normalize(view->state.settings.up);
    return gpi_largest(up) > 0 ? up : (gp_vec3){0, 1, 0};
}

static double scene_radius(const gp_view *view)
{
    double radius = gpi_length(gpi_box_half(view->bounds));
    return radius > 0 ? radius : 1;
}

static gp_camera_options lens(const gp_view *view)
{
    const gp_view_state *state = &view->state;
    return (gp_camera_options){.width = state->camera.width,
                               .height = state->camera.height,
                               .up = up_axis(view),
                               .fov = state->fov,
                               .orthographic = state->camera.orthographic};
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

/* Takes note of a new camera, and puts the target at the depth of a point. */
static void aim(gp_view *view, gp_vec3 point)
{
    gp_view_state *state = &view->state;
    const gp_camera *camera = &state->camera;
    double depth = gpi_view_depth(view, point);
    state->target =
        gpi_add_scaled(camera->eye, camera->forward, depth > 0 ? depth : scene_radius(view));
    view->stale |= GPI_STALE_PICTURE | GPI_STALE_HOVER;
    view->can_step = false;
}

static void release(gp_view *view)
{
    view->at_home = false;
    view->state.camera_placement = view->state.file_camera = GP_NONE;
}

/* The same for a camera that the view has moved itself. */
static void moved(gp_view *view, gp_vec3 point)
{
    gp_camera *camera = &view->state.camera;
    release(view);
    camera->near_plane = camera->far_plane = 0;
    if (camera->orthographic) {
        /* Its distance does not show, so it stays far enough back to clip nothing. */
        double lack = 2 * scene_radius(view) - gpi_view_depth(view, gpi_box_center(view->bounds));
        camera->eye = gpi_add_scaled(camera->eye, camera->forward, -gpi_max(lack, 0));
    }
    aim(view, point);
}

static void adopt(gp_view *view, const gp_camera *camera)
{
    view->state.camera = *camera;
    if (!camera->orthographic) view->state.fov = 2 * atan2(camera->height / 2, camera->fy);
    aim(view, gpi_box_center(view->bounds));
}

void gpi_view_settle_camera(gp_view *view)
{
    gp_view_state *state = &view->state;
    if (view->at_home) gp_view_home(view);
    else if (state->file_camera != GP_NONE &&
             gp_view_follow_camera(view, state->camera_placement, state->file_camera, NULL))
        release(view);
}

void gpi_view_sync_camera(gp_view *view)
{
    gpi_scene_change change = gpi_view_catch_up(view, &view->camera_seen);
    if (change == GPI_SCENE_RELISTED) view->bounds = gpi_view_scene_bounds(view);
    if (change == GPI_SCENE_RELISTED || (change && !view->at_home)) gpi_view_settle_camera(view);
}

void gp_view_home(gp_view *view)
{
    gp_camera_options options = lens(view);
    view->bounds = gpi_view_scene_bounds(view);
    gp_camera_frame(view->bounds, (gp_vec3){0, 0, 0}, &options, &view->state.camera, &view->error);
    release(view);
    view->at_home = true;
    aim(view, gpi_box_center(view->bounds));
}

void gp_view_frame(gp_view *view, bool all)
{
    gpi_view_sync_camera(view);
    gp_camera *camera = &view->state.camera;
    gp_camera_options options = lens(view);
    options.up = camera->up;
    view->bounds = gpi_view_scene_bounds(view);
    gp_box box = all ? gpi_box_empty() : gpi_view_selection_bounds(view);
    if (gpi_box_is_empty(box)) box = view->bounds;
    gp_camera_frame(box, camera->forward, &options, camera, &view->error);
    moved(view, gpi_box_center(box));
}

gp_status gp_view_look_at(gp_view *view, gp_vec3 eye, gp_vec3 target, gp_error *error)
{
    gpi_view_sync_camera(view);
    gp_camera_options options = lens(view);
    GPI_TRY(gp_camera_look_at(eye, target, &options, &view->state.camera, error));
    release(view);
    aim(view, target);
    return GP_OK;
}

gp_status gp_view_set_lens(gp_view *view, double fov, bool orthographic, gp_error *error)
{
    if (!(fov >= 0 && fov < GPI_PI))
        return GPI_FAIL_ARGUMENT(
            error, "the field of view must be between 0 and pi radians (180 degrees)");
    gpi_view_sync_camera(view);
    gp_view_state *state = &view->state;
    gp_camera *camera = &state->camera;
    if (fov > 0) state->fov = fov;
    double focal = camera->height / 2 / tan(state->fov / 2);
    double size = gpi_view_pixel_size(view, state->target);
    if (camera->orthographic && !orthographic)
        camera->eye = gpi_add_scaled(state->target, camera->forward, -size * focal);
    camera->orthographic = orthographic;
    camera->fx = camera->fy = orthographic ? 1 / size : focal;
    if (view->at_home) gp_view_home(view);
    else moved(view, state->target);
    return GP_OK;
}

gp_status gp_view_set_camera(gp_view *view, const gp_camera *camera, gp_error *error)
{
    gpi_view_sync_camera(view);
    gp_camera resized = *camera;
    GPI_TRY(gp_camera_resize(&resized, view->state.camera.width, view->state.camera.height, error));
    release(view);
    adopt(view, &resized);
    return GP_OK;
}

gp_status gp_view_follow_camera(gp_view *view, gp_placement placement, int32_t file_camera,
                                gp_error *error)
{
    gpi_view_sync_camera(view);
    gp_view_state *state = &view->state;
    gp_camera camera;
    GPI_TRY(gp_scene_camera(view->scene, placement, file_camera, state->camera.width,
                            state->camera.height, &camera, error));
    view->at_home = false;
    state->camera_placement = placement;
    state->file_camera = file_camera;
    adopt(view, &camera);
    return GP_OK;
}

void gpi_view_grab(gp_view *view, gp_vec2 pixel, bool to_orbit)
{
    const gp_view_state *state = &view->state;
    gp_hit hit = gpi_view_pick(view, pixel, GP_PURPOSE_SEE);
    view->pivot = hit.kind ? hit.position : state->target;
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

void gpi_view_orbit(gp_view *view, double yaw, double pitch)
{
    const gp_camera *camera = &view->state.camera;
    gp_vec3 up = up_axis(view);
    /* It stops at the poles, and a camera that was given past one can only come back. */
    double elevation = atan2(-gpi_dot(camera->forward, up), gpi_dot(camera->up, up));
    pitch =
        gpi_clamp(pitch, gpi_min(-GPI_PI / 2 - elevation, 0), gpi_max(GPI_PI / 2 - elevation, 0));
    turn(view, camera->right, -pitch);
    turn(view, up, -yaw);
    moved(view, view->pivot);
}

void gpi_view_pan(gp_view *view, double x, double y)
{
    gp_camera *camera = &view->state.camera;
    double size = gpi_view_pixel_size(view, view->pivot);
    camera->eye = gpi_add_scaled(camera->eye, camera->right, -x * size * camera->fy / camera->fx);
    camera->eye = gpi_add_scaled(camera->eye, camera->up, y * size);
    moved(view, view->pivot);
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
    moved(view, view->pivot);
}
