#include "view/camera.h"

#include "view/orbit.h"

static gp_camera_options lens(const gp_view *view)
{
    const gp_view_state *state = &view->state;
    return (gp_camera_options){.width = state->camera.width,
                               .height = state->camera.height,
                               .up = gpi_view_up(view),
                               .fov = state->fov,
                               .orthographic = state->camera.orthographic};
}

static void adopt(gp_view *view, const gp_camera *camera)
{
    view->state.camera = *camera;
    if (!camera->orthographic) view->state.fov = 2 * atan2(camera->height / 2, camera->fy);
    /* A camera that looks at the target keeps it. */
    gp_vec3 offset = gpi_sub(view->state.target, camera->eye);
    bool keeps =
        gpi_length(gpi_cross(offset, camera->forward)) < 1e-9 * gpi_dot(offset, camera->forward);
    gpi_view_aim(view, keeps ? view->state.target : gpi_box_center(view->bounds));
}

static void go_home(gp_view *view)
{
    view->state.fov = view->lens_fov;
    view->state.camera.orthographic = view->lens_orthographic;
    gp_camera_options options = lens(view);
    view->bounds = gpi_view_scene_bounds(view);
    gp_camera_frame(view->bounds, (gp_vec3){0, 0, 0}, &options, &view->state.camera, &view->error);
    gpi_view_release_camera(view);
    view->at_home = true;
    gpi_view_aim(view, gpi_box_center(view->bounds));
    gpi_view_limit_camera(view);
}

void gpi_view_settle_camera(gp_view *view)
{
    gp_view_state *state = &view->state;
    if (view->at_home) go_home(view);
    else if (state->file_camera != GP_NONE &&
             gp_view_follow_camera(view, state->camera_placement, state->file_camera, NULL))
        gpi_view_release_camera(view);
}

void gpi_view_sync_camera(gp_view *view)
{
    gpi_scene_change change = gpi_view_catch_up(view, &view->camera_seen);
    if (change == GPI_SCENE_RELISTED) {
        view->bounds = gpi_view_scene_bounds(view);
        view->glide.allowed = view->glide.pending = false;
    }
    if (change == GPI_SCENE_RELISTED || (change && !view->at_home)) gpi_view_settle_camera(view);
}

void gp_view_home(gp_view *view)
{
    gpi_view_sync_camera(view);
    gpi_view_begin_glide(view);
    go_home(view);
}

gp_status gp_view_set_limits(gp_view *view, const gp_orbit_options *limits, gp_error *error)
{
    gp_orbit_options wanted = limits ? *limits : (gp_orbit_options){0};
    const double *azimuth = wanted.azimuth, *distance = wanted.distance;
    if ((wanted.has_azimuth && !(azimuth[0] <= azimuth[1] && isfinite(azimuth[1] - azimuth[0]))) ||
        (wanted.has_elevation &&
         !(wanted.elevation[0] <= wanted.elevation[1] && wanted.elevation[0] < GPI_PI &&
           wanted.elevation[1] > -GPI_PI)) ||
        (wanted.has_distance &&
         !(distance[0] <= distance[1] && distance[0] < INFINITY && distance[1] > 0)))
        return GPI_FAIL_ARGUMENT(error, "a limit is a least and a most, in radians or metres");
    gpi_view_sync_camera(view);
    view->limits = wanted;
    gpi_view_limit_camera(view);
    gpi_view_settle_camera(view);
    return GP_OK;
}

void gp_view_frame(gp_view *view, bool all)
{
    gpi_view_sync_camera(view);
    gpi_view_begin_glide(view);
    gp_camera *camera = &view->state.camera;
    gp_camera_options options = lens(view);
    options.up = camera->up;
    view->bounds = gpi_view_scene_bounds(view);
    gp_box box = all ? gpi_box_empty() : gp_view_selection_bounds(view);
    if (gpi_box_is_empty(box)) box = view->bounds;
    gp_camera_frame(box, camera->forward, &options, camera, &view->error);
    gpi_view_camera_moved(view, gpi_box_center(box));
}

gp_status gp_view_look_at(gp_view *view, gp_vec3 eye, gp_vec3 target, gp_error *error)
{
    gpi_view_sync_camera(view);
    gpi_view_begin_glide(view);
    gp_camera_options options = lens(view);
    GPI_TRY(gp_camera_look_at(eye, target, &options, &view->state.camera, error));
    gpi_view_release_camera(view);
    gpi_view_aim(view, target);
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
    if (fov > 0) state->fov = view->lens_fov = fov;
    view->lens_orthographic = orthographic;
    if (view->glide.moving) gpi_view_begin_glide(view);
    double focal = camera->height / 2 / tan(state->fov / 2);
    double size = gpi_view_pixel_size(view, state->target);
    if (camera->orthographic && !orthographic)
        camera->eye = gpi_add_scaled(state->target, camera->forward, -size * focal);
    camera->orthographic = orthographic;
    camera->fx = camera->fy = orthographic ? 1 / size : focal;
    if (view->at_home) go_home(view);
    else gpi_view_camera_moved(view, state->target);
    return GP_OK;
}

gp_status gp_view_set_camera(gp_view *view, const gp_camera *camera, gp_error *error)
{
    gpi_view_sync_camera(view);
    gp_camera resized = *camera;
    GPI_TRY(gp_camera_resize(&resized, view->state.camera.width, view->state.camera.height, error));
    gpi_view_begin_glide(view);
    gpi_view_release_camera(view);
    adopt(view, &resized);
    view->lens_orthographic = resized.orthographic;
    if (!resized.orthographic) view->lens_fov = view->state.fov;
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
