/* The view's life, settings and frames. */
#include "scene/scene.h"
#include "view/camera.h"
#include "view/hover.h"
#include "view/measurement.h"
#include "view/orbit.h"
#include "view/play.h"
#include "view/section.h"
#include "view/sync.h"

gp_view *gp_view_create(gp_picker *picker, gp_renderer *renderer, gp_error *error)
{
    if (!picker) {
        GPI_FAIL_ARGUMENT(error, "a view needs a picker");
        return NULL;
    }
    gp_scene *scene = gp_picker_scene(picker);
    gp_view *view = gpi_alloc_detached(scene->memory.allocator, 1, sizeof *view);
    if (!view) {
        gpi_fail_memory(error);
        return NULL;
    }
    memset(view, 0, sizeof *view);
    view->memory.allocator = scene->memory.allocator;
    view->scene = scene;
    view->picker = picker;
    view->renderer = renderer;
    view->stale = ~0U;
    gp_view_state *state = &view->state;
    state->pixel_ratio = 1;
    view->lens_fov = GPI_PI / 4;
    state->camera.width = 800;
    state->camera.height = 600;
    state->hover = state->click = state->snapped.hit = gpi_view_miss;
    gp_view_home(view);
    return view;
}

void gp_view_destroy(gp_view *view)
{
    if (!view) return;
    if (view->has_ticket) gp_renderer_pick_cancel(view->renderer, view->ticket);
    gp_face_free(&view->hovered.face);
    gp_face_free(&view->clicked.face);
    gpi_free(view->hovered.parts.items);
    gpi_free(view->clicked.parts.items);
    gpi_free(view->state.selection);
    gpi_free(view->pointed);
    gpi_free(view->path);
    gpi_free(view->measurements);
    gpi_free(view->listed);
    gpi_free(view->overlays);
    gpi_free(view);
}

const gp_view_state *gp_view_get_state(gp_view *view)
{
    gpi_view_sync(view);
    return &view->state;
}

gp_status gp_view_resize(gp_view *view, double width, double height, double pixel_ratio,
                         gp_error *error)
{
    gp_view_state *state = &view->state;
    if (!(width > 0 && height > 0 && pixel_ratio > 0 && isfinite(width + height + pixel_ratio)))
        return GPI_FAIL_ARGUMENT(error, "a view's size and pixel ratio must be positive");
    gp_camera *camera = &state->camera;
    if (width == camera->width && height == camera->height && pixel_ratio == state->pixel_ratio)
        return GP_OK;
    GPI_TRY(gp_camera_resize(camera, width, height, error));
    /* A still pointer keeps its place on the page when the page is zoomed. */
    state->pointer.x *= pixel_ratio / state->pixel_ratio;
    state->pointer.y *= pixel_ratio / state->pixel_ratio;
    state->pixel_ratio = pixel_ratio;
    view->stale |= GPI_STALE_PICTURE | GPI_STALE_HOVER | GPI_STALE_STYLES;
    view->can_step = false;
    gpi_view_settle_camera(view);
    return GP_OK;
}

gp_status gp_view_set_settings(gp_view *view, const gp_view_settings *settings, gp_error *error)
{
    gp_view_settings old = view->state.settings, wanted = {0};
    if (settings) wanted = *settings;
    if ((uint32_t)wanted.tool > GP_TOOL_SECTION || (uint32_t)wanted.grain > GP_GRAIN_FEATURE ||
        (uint32_t)wanted.method > GP_METHOD_ID_VIEW || (uint32_t)wanted.measure_axis > GP_AXIS_Z)
        return GPI_FAIL_ARGUMENT(error, "there is no such tool, grain, method or axis");
    if (!isfinite(wanted.speed + wanted.ease) || !gpi_is_finite(wanted.up))
        return GPI_FAIL_ARGUMENT(error, "a view's speed, ease and up axis must be finite");
    view->state.settings = wanted;
    view->stale |= GPI_STALE_PICTURE | GPI_STALE_HOVER | GPI_STALE_HOVER_LAYER | GPI_STALE_STYLES;
    if (wanted.grain != old.grain || wanted.feature_set != old.feature_set ||
        wanted.face.angle != old.face.angle || wanted.face.ignore_ids != old.face.ignore_ids) {
        view->hovered.face_placement = view->clicked.face_placement = GP_NONE;
        gpi_view_find_target(view, &gp_view_get_state(view)->hover, &view->hovered);
        view->can_step = false;
    }
    if (wanted.tool != old.tool && view->has_current) gpi_view_cancel_measurement(view);
    if (wanted.no_caps != old.no_caps) gpi_view_recap_section(view);
    if (wanted.playing && !old.playing) gpi_view_cue(view);
    if (gpi_largest(gpi_sub(wanted.up, old.up)) > 0) gpi_view_settle_camera(view);
    return GP_OK;
}

gp_status gp_view_update(gp_view *view, double now, uint32_t *needs, gp_error *error)
{
    gpi_view_sync(view);
    bool playing = gpi_view_play(view, now);
    gpi_view_sync(view);
    playing |= gpi_view_glide(view, now);
    bool changed = view->stale & (GPI_STALE_HOVER | GPI_STALE_PICTURE);
    gpi_view_hover(view);
    if (changed && view->state.measurement_count) gpi_view_measure(view);

    *needs = view->stale & GPI_STALE_PICTURE ? GP_VIEW_NEEDS_DRAW : 0;
    if (playing || view->has_ticket) *needs |= GP_VIEW_NEEDS_UPDATE;
    gp_status status = view->error.status;
    if (status != GP_OK && error) *error = view->error;
    view->error.status = GP_OK;
    return status;
}

gp_view_event gp_view_poll(gp_view *view)
{
    if (!view->events) return GP_EVENT_NONE;
    gp_view_event event = (gp_view_event)__builtin_ctz(view->events);
    view->events &= view->events - 1;
    return event;
}
