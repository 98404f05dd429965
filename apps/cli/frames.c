#include "frames.h"

#include "files.h"
#include "picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MOST_FRAMES 1000000
#define LARGEST_VIEWS ((size_t)1 << 30)

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double or_else(double given, double otherwise)
{
    return isnan(given) ? otherwise : given;
}

static gp_camera camera_of_view(invocation *run, const view *line)
{
    const app_settings *settings = &run->settings;
    gp_camera_options lens = settings->lens;
    lens.width = or_else(line->width, lens.width);
    lens.height = or_else(line->height, lens.height);
    gp_mat4 pose = line->pose;
    lens.near_plane = or_else(line->near_plane, lens.near_plane);
    lens.far_plane = or_else(line->far_plane, lens.far_plane);
    lens.orthographic = line->projection == 1;
    if (lens.orthographic && isnan(line->fx) && isnan(line->fy))
        fail(run, APP_UNUSABLE,
             "%s, line %zu: an orthographic view needs fx or fy, in pixels a metre",
             settings->views, line->line);
    uint32_t axes = line->axes < 0 ? settings->axes : (uint32_t)line->axes;
    for (int i = 4; i < 12 && axes == APP_AXES_OPENCV; i++) pose.m[i] = -pose.m[i];

    gp_camera camera;
    if (gp_camera_look_at((gp_vec3){0, 0, 0}, (gp_vec3){0, 0, -1}, &lens, &camera, &run->cause) ||
        gp_camera_set_pose(&camera, &pose, &run->cause))
        fail(run, APP_UNUSABLE, "%s, line %zu: %s", settings->views, line->line,
             run->cause.message);
    camera.fx = or_else(line->fx, or_else(line->fy, camera.fx));
    camera.fy = or_else(line->fy, camera.fx);
    camera.cx = or_else(line->cx, camera.cx);
    camera.cy = or_else(line->cy, camera.cy);
    return camera;
}

static void read_views(invocation *run, frames *list)
{
    const app_settings *settings = &run->settings;
    app_text text = {0};
    must(run, app_read_file(settings->views, LARGEST_VIEWS, &text, &run->error));
    must(run, views_parse(settings->views, &text, &list->views, &run->error));
    app_text_free(&text);
    if (!list->views.count) fail(run, APP_UNUSABLE, "%s holds no views", settings->views);
    if (*list->views.ignored_key)
        warn(run,
             "%s: \"%s\" is ignored; the keys are pose, fx, fy, cx, cy, width, height, time, near, "
             "far, axes and projection",
             settings->views, list->views.ignored_key);
    for (size_t i = 0; i < list->views.count; i++) {
        gp_camera camera = camera_of_view(run, &list->views.items[i]);
        if (settings->output) checked_pixels(run, camera.width, camera.height);
    }
}

static size_t count_frames(invocation *run, const frames *list)
{
    const app_settings *settings = &run->settings;
    if (settings->views) return list->views.count;
    /* The slack keeps the last frame when rounding puts it just past the end. */
    double steps = floor((settings->times[1] - settings->times[0]) * settings->fps + 1e-6);
    double count = settings->turntable ? settings->turntable : steps + 1;
    if (!(count <= MOST_FRAMES))
        fail(run, APP_USAGE, "--%s asks for %g frames; the limit is %d",
             settings->turntable ? "turntable" : "times", count, MOST_FRAMES);
    return (size_t)count;
}

/* The point that is `factor` times as far from `from` as `to` is. */
static gp_vec3 stretch(gp_vec3 from, gp_vec3 to, double factor)
{
    return (gp_vec3){from.x + (to.x - from.x) * factor, from.y + (to.y - from.y) * factor,
                     from.z + (to.z - from.z) * factor};
}

/* The camera, carried around the pivot as if the model turned to the right by part of a turn. */
static gp_camera turned(const invocation *run, gp_camera camera, double turn)
{
    gp_vec3 up = app_given(&run->settings, "up") ? run->settings.lens.up : (gp_vec3){0, 1, 0};
    gp_vec3 pivot = run->stage.pivot, eye = camera.eye;
    gp_trs spin = {{0, 0, 0}, gp_quat_from_axis_angle(up, -2 * M_PI * turn), {1, 1, 1}};
    gp_mat4 matrix = gp_mat4_from_trs(&spin);
    camera.right = gp_mat4_transform_point(&matrix, camera.right);
    camera.up = gp_mat4_transform_point(&matrix, camera.up);
    camera.forward = gp_mat4_transform_point(&matrix, camera.forward);
    spin.translation = pivot;
    matrix = gp_mat4_from_trs(&spin);
    camera.eye = gp_mat4_transform_point(
        &matrix, (gp_vec3){eye.x - pivot.x, eye.y - pivot.y, eye.z - pivot.z});
    return camera;
}

/* Steps back until the model fits from every side, not only the first. */
static gp_camera fit_turntable(invocation *run)
{
    const app_stage *stage = &run->stage;
    gp_camera camera = stage->camera;
    if (app_given(&run->settings, "eye")) return camera;
    double distance = gp_measure_distance(camera.eye, stage->pivot), furthest = distance;
    for (int step = 1; step < 72; step++) {
        gp_camera fitted;
        check(run, gp_camera_frame(stage->framed, turned(run, camera, step / 72.0).forward,
                                   &run->settings.lens, &fitted, &run->cause));
        furthest = fmax(furthest, gp_measure_distance(fitted.eye, stage->pivot));
    }
    camera.eye = stretch(stage->pivot, camera.eye, furthest / distance);
    return camera;
}

void frames_open(invocation *run, frames *list)
{
    const app_settings *settings = &run->settings;
    *list = (frames){.numbered =
                         settings->views || settings->turntable || app_given(settings, "times")};
    if (settings->views) read_views(run, list);
    list->count = count_frames(run, list);
    if (settings->range[0] >= (double)list->count)
        fail(run, APP_USAGE, "--range starts at %g, but the frames are 0 to %zu",
             settings->range[0], list->count - 1);
    list->first = (size_t)settings->range[0];
    list->end = (size_t)fmin(settings->range[1], (double)list->count);
    invocation_open(run);
    if (settings->turntable) list->camera = fit_turntable(run);
    if (list->numbered) list->started = list->reported = seconds();
}

void frames_close(frames *list)
{
    free(list->views.items);
}

void frames_show(invocation *run, const frames *list, size_t index)
{
    const app_settings *settings = &run->settings;
    const double *times = settings->times;
    if (settings->views) {
        invocation_set_time(run, or_else(list->views.items[index].time, settings->time));
        run->stage.camera = camera_of_view(run, &list->views.items[index]);
    } else if (settings->turntable) {
        double turn = (double)index / settings->turntable;
        if (app_given(settings, "times"))
            invocation_set_time(run, times[0] + (times[1] - times[0]) * turn);
        run->stage.camera = turned(run, list->camera, turn);
    } else if (list->numbered) {
        invocation_set_time(run, times[0] + (double)index / settings->fps);
    }
}

void frames_advance(const invocation *run, frames *list, bool made)
{
    *(made ? &list->made : &list->skipped) += 1;
    if (!list->numbered || run->settings.quiet) return;
    size_t done = list->made + list->skipped, total = list->end - list->first;
    bool terminal = isatty(STDERR_FILENO);
    double now = seconds();
    if (done < total && now - list->reported < (terminal ? 0.1 : 2)) return;
    list->reported = now;

    char bar[] = "------------------------------";
    memset(bar, '#', (sizeof bar - 1) * done / total);
    fprintf(stderr, "%s[%s] %zu/%zu frames", terminal ? "\r\033[K" : "", bar, done, total);
    if (list->skipped) fprintf(stderr, ", %zu already there", list->skipped);
    double spent = now - list->started;
    if (done == total) fprintf(stderr, ", in %.1f s", spent);
    else if (list->made)
        fprintf(stderr, ", %.0f s left", spent / (double)list->made * (double)(total - done));
    if (!terminal || done == total) fputc('\n', stderr);
}

void open_one_frame(invocation *run)
{
    frames list;
    picture_check(run);
    frames_open(run, &list);
    if (list.end - list.first != 1)
        fail(run, APP_USAGE, "this command answers in one frame; choose it with --range N");
    frames_show(run, &list, list.first);
    frames_close(&list);
}

void json_camera(app_json *json, const char *key, const gp_camera *camera, uint32_t axes)
{
    double flip = axes == APP_AXES_OPENCV ? -1 : 1;
    gp_vec3 x = camera->right, y = camera->up, z = camera->forward, eye = camera->eye;
    gp_mat4 pose = {{x.x, x.y, x.z, 0, flip * y.x, flip * y.y, flip * y.z, 0, -flip * z.x,
                     -flip * z.y, -flip * z.z, 0, eye.x, eye.y, eye.z, 1}};
    json_begin_object(json, key);
    json_matrix(json, "pose", &pose);
    json_number(json, "fx", camera->fx);
    json_number(json, "fy", camera->fy);
    json_number(json, "cx", camera->cx);
    json_number(json, "cy", camera->cy);
    json_number(json, "width", camera->width);
    json_number(json, "height", camera->height);
    json_string(json, "axes", axes == APP_AXES_OPENCV ? "opencv" : "gltf");
    json_string(json, "projection", camera->orthographic ? "orthographic" : "perspective");
    json_number(json, "near", camera->near_plane);
    json_number(json, "far", camera->far_plane > 0 ? camera->far_plane : NAN);
    json_end_object(json);
}
