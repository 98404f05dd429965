#include "frames.h"
#include "hit.h"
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
    app_text *out = &run->out;
    app_json(out, "{\"distance\":%g,\"distances\":[", length_of(points, count));
    for (size_t i = 1; i < count; i++) app_json(out, i > 1 ? ",%g" : "%g", distance_to(points, i));
    app_json(out, "],\"angles\":[");
    for (size_t i = 1; i + 1 < count; i++)
        app_json(out, i > 1 ? ",%g" : "%g", degrees_at(points, i));
    app_json(out, "],\"points\":[");
    for (size_t i = 0; i < count; i++) {
        app_json_next(out);
        if (points[i].hit.kind == GP_HIT_NONE) {
            app_json(out, "null");
            continue;
        }
        app_json(out, "{\"snap\":%s,\"pixel\":[%g,%g],", app_snap_kind_name(points[i].kind),
                 points[i].pixel.x, points[i].pixel.y);
        app_json_hit(out, run->stage.scene, &points[i].hit, false);
        app_json(out, "}");
    }
    app_json(out, "]}\n");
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
        app_say(out, "%p, %s of ", &hit->position, app_snap_kind_name(points[i].kind));
        app_say_object(out, run->stage.scene, hit->placement, hit->node, hit->instance);
        app_say(out, "\n");
    }
    for (size_t i = 1; i < count; i++) {
        gp_vec3 from = points[i - 1].hit.position, to = points[i].hit.position;
        gp_vec3 step = {to.x - from.x, to.y - from.y, to.z - from.z};
        if (isnan(distance_to(points, i))) continue;
        app_say(out, "distance from %zu to %zu: %g m (%p)\n", i, i + 1, distance_to(points, i),
                &step);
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
    open_one_frame(run);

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
}
