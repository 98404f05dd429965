#include "view/measurement.h"

void gp_view_remove_measurement(gp_view *view, uint32_t index)
{
    gp_view_state *state = &view->state;
    if (index >= state->measurement_count) return;
    uint32_t after = --state->measurement_count - index;
    memmove(&view->measurements[index], &view->measurements[index + 1],
            after * sizeof *view->measurements);
    view->stale |= GPI_STALE_PICTURE;
    if (after) return;
    view->has_current = false;
    state->measurement = (gp_measurement){0};
}

void gp_view_clear_measurement(gp_view *view)
{
    for (uint32_t i = view->state.measurement_count; i--;) gp_view_remove_measurement(view, i);
}

void gpi_view_cancel_measurement(gp_view *view)
{
    if (gpi_view_is_measuring(view))
        gp_view_remove_measurement(view, view->state.measurement_count - 1);
}

void gpi_view_prune_measurements(gp_view *view)
{
    for (uint32_t i = view->state.measurement_count; i--;) {
        const gpi_measurement *one = &view->measurements[i];
        bool lost = false;
        for (uint32_t n = 0; n < one->point_count; n++)
            lost |= one->points[n].placement != GP_NONE &&
                    !gp_scene_model(view->scene, one->points[n].placement);
        if (lost) gp_view_remove_measurement(view, i);
    }
}

const gp_measurement *gp_view_measurement(gp_view *view, uint32_t index)
{
    return index < view->state.measurement_count ? &view->measurements[index].shown : NULL;
}

bool gp_view_get_measure_point(gp_view *view, uint32_t measurement, uint32_t index,
                               gp_measure_point *point)
{
    if (measurement >= view->state.measurement_count) return false;
    const gpi_measurement *one = &view->measurements[measurement];
    if (index < one->point_count) *point = one->points[index];
    return index < one->point_count;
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

static gp_status locate(gp_view *view, gp_measure_point *point, gp_error *error)
{
    gp_anchor_state located;
    if (!point->has_anchor) return GP_OK;
    GPI_TRY(gp_anchor_locate(view->picker, point->placement, &point->anchor, NULL, NULL, &located,
                             error));
    point->position = located.position;
    return GP_OK;
}

/* The lock that input asks for, for a step between two points. */
static gp_axis chosen_axis(const gp_view *view, gp_vec3 step)
{
    const gp_view_settings *settings = &view->state.settings;
    if (settings->tool != GP_TOOL_DISTANCE) return GP_AXIS_NONE;
    if (settings->measure_axis || !(view->held_modifiers & GP_MODIFIER_SHIFT))
        return settings->measure_axis;
    double most = gpi_largest(step);
    return fabs(step.x) == most ? GP_AXIS_X : fabs(step.y) == most ? GP_AXIS_Y : GP_AXIS_Z;
}

static void measure(gp_view *view, gpi_measurement *one)
{
    const gp_view_state *state = &view->state;
    gp_measurement *shown = &one->shown;
    gp_vec3 *points = shown->points;
    uint32_t count = 0;
    for (; count < one->point_count; count++) {
        /* A point whose vertices have been replaced stays where it was. */
        if (locate(view, &one->points[count], NULL)) one->points[count].has_anchor = false;
        points[count] = one->points[count].position;
    }
    if (!shown->complete && state->snapped.kind) points[count++] = state->snapped.hit.position;
    if (!shown->complete) shown->axis = chosen_axis(view, gpi_sub(points[1], points[0]));
    shown->unlocked = points[1];
    gp_axis axis = shown->axis;
    if (axis)
        points[1] = (gp_vec3){points[axis == GP_AXIS_X].x, points[axis == GP_AXIS_Y].y,
                              points[axis == GP_AXIS_Z].z};
    shown->count = count;
    shown->distance = count > 1 ? gp_measure_distance(points[0], points[1]) : 0;
    shown->angle = count > 2 ? gp_measure_angle(points[0], points[1], points[2]) : 0;
    gp_vec3 at = count > 2 ? points[1] : gpi_scale(gpi_add(points[0], points[1]), 0.5);
    shown->has_label = count > 1 && gp_camera_project(&state->camera, at, &shown->label);
}

void gpi_view_measure(gp_view *view)
{
    uint32_t count = view->state.measurement_count;
    for (uint32_t i = 0; i < count; i++) measure(view, &view->measurements[i]);
    if (view->has_current) view->state.measurement = view->measurements[count - 1].shown;
}

static gp_status append(gp_view *view, const gpi_measurement *one, gp_error *error)
{
    gpi_view_cancel_measurement(view);
    if (!GPI_RESERVE(&view->memory, view->measurements, view->state.measurement_count + 1))
        return gpi_fail_memory(error);
    view->measurements[view->state.measurement_count++] = *one;
    view->has_current = true;
    view->stale |= GPI_STALE_PICTURE;
    gpi_view_measure(view);
    return GP_OK;
}

gp_status gp_view_add_measurement(gp_view *view, const gp_measure_point *points, size_t count,
                                  gp_axis axis, gp_error *error)
{
    if (!points || count < 2 || count > 3 || (uint32_t)axis > (count == 2 ? GP_AXIS_Z : 0))
        return GPI_FAIL_ARGUMENT(error, "a measurement has three points, or two and any axis");
    gpi_measurement one = {{.complete = true, .axis = axis}, .point_count = (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        one.points[i] = points[i];
        GPI_TRY(locate(view, &one.points[i], error));
        if (!gpi_is_finite(one.points[i].position))
            return GPI_FAIL_ARGUMENT(error, "a measurement's points must be finite");
    }
    return append(view, &one, error);
}

void gpi_view_add_measure_point(gp_view *view, gp_vec2 pixel)
{
    gp_view_state *state = &view->state;
    gpi_view_snap(view, pixel);
    if (!state->snapped.kind) return;
    const gp_hit *hit = &state->snapped.hit;
    gp_measure_point point = {hit->placement, hit->kind != GP_HIT_CAP, .position = hit->position};
    if (point.has_anchor && gp_anchor_from_hit(view->picker, hit, &point.anchor, &view->error))
        return;
    /* The point under the pointer is not also the next one. */
    state->snapped = (gp_snapped){.hit = gpi_view_miss};
    gpi_measurement one = {0};
    if (gpi_view_is_measuring(view)) one = view->measurements[state->measurement_count - 1];
    one.points[one.point_count++] = point;
    one.shown.complete = one.point_count == (state->settings.tool == GP_TOOL_ANGLE ? 3 : 2);
    one.shown.axis = chosen_axis(view, gpi_sub(point.position, one.points[0].position));
    if (append(view, &one, &view->error) == GP_OK) gpi_view_raise(view, GP_EVENT_MEASURE);
}
