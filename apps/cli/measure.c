#include "measure.h"

#include "frames.h"
#include "hit.h"
#include "pick.h"
#include "picture.h"

#include <math.h>
#include <stdlib.h>

/* To point `i` from the one before; NaN when either missed. */
static double distance_to(const gp_snapped *points, size_t i)
{
    if (points[i - 1].hit.kind == GP_HIT_NONE || points[i].hit.kind == GP_HIT_NONE) return NAN;
    return gp_measure_distance(points[i - 1].hit.position, points[i].hit.position);
}

static double degrees_at(const gp_snapped *points, size_t i)
{
    if (!(distance_to(points, i) > 0 && distance_to(points, i + 1) > 0)) return NAN;
    return gp_measure_angle(points[i - 1].hit.position, points[i].hit.position,
                            points[i + 1].hit.position) /
           M_PI * 180;
}

static double length_of(const gp_snapped *points, size_t count)
{
    double length = 0;
    for (size_t i = 1; i < count; i++) length += distance_to(points, i);
    return length;
}

static void json_measures(invocation *run, const gp_snapped *points, size_t count)
{
    app_json *json = &run->json;
    json_begin_object(json, NULL);
    json_number(json, "distance", length_of(points, count));
    json_begin_array(json, "distances");
    for (size_t i = 1; i < count; i++) json_number(json, NULL, distance_to(points, i));
    json_end_array(json);
    json_begin_array(json, "angles");
    for (size_t i = 1; i + 1 < count; i++) json_number(json, NULL, degrees_at(points, i));
    json_end_array(json);
    json_begin_array(json, "points");
    for (size_t i = 0; i < count; i++) {
        if (points[i].hit.kind == GP_HIT_NONE) {
            json_null(json, NULL);
            continue;
        }
        json_begin_object(json, NULL);
        json_string(json, "snap", app_snap_kind_name(points[i].kind));
        json_vec2(json, "pixel", points[i].pixel);
        app_json_hit(json, run->stage.scene, &points[i].hit, false);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    json_end_line(json);
}

static void say_measures(invocation *run, const gp_snapped *points, size_t count)
{
    app_text *out = &run->out;
    for (size_t i = 0; i < count; i++) {
        const gp_hit *hit = &points[i].hit;
        app_say(out, "point %zu: ", i + 1);
        if (hit->kind == GP_HIT_NONE) {
            app_say(out, "nothing at %s\n", run->settings.operands.items[i]);
            continue;
        }
        app_say(out, "%s, %s of ", app_xyz(hit->position).text, app_snap_kind_name(points[i].kind));
        app_say_object(out, run->stage.scene, hit->placement, hit->node, hit->instance);
        app_say(out, "\n");
    }
    for (size_t i = 1; i < count; i++) {
        gp_vec3 from = points[i - 1].hit.position, to = points[i].hit.position;
        gp_vec3 step = {to.x - from.x, to.y - from.y, to.z - from.z};
        if (isnan(distance_to(points, i))) continue;
        app_say(out, "distance from %zu to %zu: %g m (%s)\n", i, i + 1, distance_to(points, i),
                app_xyz(step).text);
    }
    for (size_t i = 1; i + 1 < count; i++)
        if (!isnan(degrees_at(points, i)))
            app_say(out, "angle at %zu: %g degrees\n", i + 1, degrees_at(points, i));
    double length = length_of(points, count);
    if (count > 2 && !isnan(length)) app_say(out, "total: %g m\n", length);
}

void command_measure(invocation *run)
{
    size_t count = run->settings.operands.count;
    for (size_t i = 0; i < count; i++) operand_pixel(run, i);
    if (count < 2) fail(run, APP_USAGE, "give two pixels or more, such as 210,340 520,355");
    frames list;
    open_one_frame(run, &list);

    gp_snapped *points = app_zeroed(count, sizeof *points);
    marks marked = {0};
    for (size_t i = 0; i < count; i++) {
        warn_if_outside(run, operand_pixel(run, i));
        points[i] = pick_or_snap(run, operand_pixel(run, i));
        if (i && !isnan(distance_to(points, i)))
            mark_line(run, &marked, points[i - 1].pixel, points[i].pixel);
    }
    for (size_t i = 0; i < count; i++)
        if (points[i].hit.kind != GP_HIT_NONE) mark_dot(run, &marked, points[i].pixel);
    (run->settings.json ? json_measures : say_measures)(run, points, count);
    picture_write(run, run->settings.output, &marked);
    free(points);
    frames_close(run, &list);
}
