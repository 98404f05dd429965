#include "view/measurement.h"

void gp_view_clear_measurement(gp_view *view)
{
    if (view->point_count) view->stale |= GPI_STALE_PICTURE;
    view->point_count = 0;
    view->state.measurement = (gp_measurement){0};
}

void gpi_view_snap(gp_view *view, gp_vec2 pixel)
{
    gp_view_state *state = &view->state;
    gp_snap_options options = state->settings.snap;
    options.radius = gpi_view_pixels(view, options.radius, 10);
    options.pick = gpi_view_pick_options(view, GP_PURPOSE_SEE);
    state->snapped = (gp_snapped){.hit = gpi_view_miss};
    gp_snap(view->picker, &state->camera, pixel, &options, &state->snapped, &view->error);
}

void gpi_view_add_measure_point(gp_view *view, gp_vec2 pixel)
{
    gp_view_state *state = &view->state;
    gpi_view_snap(view, pixel);
    if (!state->snapped.kind) return;
    const gp_hit *hit = &state->snapped.hit;
    gpi_measure_point point = {.placement = hit->placement, .anchored = hit->kind != GP_HIT_CAP};
    if (point.anchored && gp_anchor_from_hit(view->picker, hit, &point.anchor, &view->error))
        return;
    if (state->measurement.complete) gp_view_clear_measurement(view);
    state->measurement.points[view->point_count] = hit->position;
    view->points[view->point_count++] = point;
    state->measurement.complete =
        view->point_count == (state->settings.tool == GP_TOOL_ANGLE ? 3 : 2);
    /* The point under the pointer is not also the next one. */
    state->snapped = (gp_snapped){.hit = gpi_view_miss};
    view->stale |= GPI_STALE_PICTURE;
    gpi_view_measure(view);
    gpi_view_raise(view, GP_EVENT_MEASURE);
}

void gpi_view_measure(gp_view *view)
{
    if (!view->point_count) return;
    gp_view_state *state = &view->state;
    gp_measurement *measurement = &state->measurement;
    gp_vec3 *points = measurement->points;
    uint32_t count = 0;
    for (; count < view->point_count; count++) {
        const gpi_measure_point *point = &view->points[count];
        gp_anchor_state located;
        if (point->anchored && gp_anchor_locate(view->picker, point->placement, &point->anchor,
                                                NULL, NULL, &located, &view->error) == GP_OK)
            points[count] = located.position;
    }
    if (!measurement->complete && state->snapped.kind)
        points[count++] = state->snapped.hit.position;
    measurement->count = count;
    measurement->distance = count > 1 ? gp_measure_distance(points[0], points[1]) : 0;
    measurement->angle = count > 2 ? gp_measure_angle(points[0], points[1], points[2]) : 0;
    gp_vec3 at = count > 2 ? points[1] : gpi_scale(gpi_add(points[0], points[1]), 0.5);
    measurement->has_label =
        count > 1 && gp_camera_project(&state->camera, at, &measurement->label);
}
