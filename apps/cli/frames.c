#include "frames.h"

#include "empty_view.h"
#include "picture.h"
#include "views.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static gp_camera camera_of_view(invocation *run, const view *line)
{
    gp_camera camera;
    must(run, view_camera(line, &run->settings, &camera, &run->error));
    return camera;
}

static void warn_of_keys(invocation *run, const view_list *views)
{
    app_text keys = {0};
    for (size_t i = 0; i < views->ignored_count; i++)
        app_say(&keys, "%s\"%s\"", i ? ", " : "", views->ignored_keys[i]);
    if (keys.size)
        warn(run, "%s: %s %s ignored", run->settings.views, keys.data,
             views->ignored_count > 1 ? "are" : "is");
    app_text_free(&keys);
    if (views->scaled_line)
        warn(run, "%s, line %zu: the pose's scale is ignored", run->settings.views,
             views->scaled_line);
}

/* Of the options that are only defaults for views. */
static void warn_of_unused_defaults(invocation *run, const view_list *views)
{
    static const char *const options[] = {"size", "fov", "time", "near", "far", "axes"};
    bool used[APP_COUNT(options)] = {0};
    for (const view *line = views->items; line < views->items + views->count; line++) {
        bool left_out[] = {isnan(line->width) || isnan(line->height),
                           isnan(line->fx) && isnan(line->fy),
                           isnan(line->time),
                           isnan(line->near_plane),
                           isnan(line->far_plane),
                           line->axes < 0};
        for (size_t i = 0; i < APP_COUNT(options); i++) used[i] |= left_out[i];
    }
    for (size_t i = 0; i < APP_COUNT(options); i++)
        if (!used[i] && app_given(&run->settings, options[i]))
            warn(run, "--%s has no effect, since every view has its own", options[i]);
}

static void read_views(invocation *run, frames *list)
{
    app_settings *settings = &run->settings;
    must(run, views_read(settings, &list->views, &run->error));
    if (list->views.z_up && !app_given(settings, "world")) settings->world = APP_WORLD_Z_UP;
    bool takes_lenses =
        settings->command & (APP_MAP | APP_RENDER) && settings->method != APP_METHOD_GPU;
    for (size_t i = 0; i < list->views.count; i++) {
        const view *line = &list->views.items[i];
        gp_camera camera = camera_of_view(run, line);
        if (settings->output) checked_pixels(run, camera.width, camera.height);
        if (view_is_distorted(&line->distortion) && !takes_lenses)
            fail(run, APP_USAGE,
                 "%s, line %zu: a lens's distortion works only in `glpick render`, and in `glpick "
                 "map` on the CPU",
                 settings->views, line->line);
    }
    assets_add_files(run, &list->views);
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
    gp_vec3 up = run->settings.lens.up;
    if (up.x == 0 && up.y == 0 && up.z == 0) up.y = 1;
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
    *list =
        (frames){.numbered = settings->views || settings->turntable || app_given(settings, "times"),
                 .time = settings->time,
                 .axes = settings->axes};
    if (settings->views) read_views(run, list);
    list->count = count_frames(run, list);
    if (settings->range[0] >= (double)list->count)
        fail(run, APP_USAGE, "--range starts at %g, but the frames are 0 to %zu",
             settings->range[0], list->count - 1);
    list->first = (size_t)settings->range[0];
    list->end = (size_t)fmin(settings->range[1], (double)list->count);
    invocation_open(run);
    assets_open(run, &list->views, &list->assets);
    if (settings->views) {
        warn_of_keys(run, &list->views);
        warn_of_unused_defaults(run, &list->views);
    }
    if (settings->turntable) list->camera = fit_turntable(run);
    if (list->numbered) list->started = list->reported = seconds();
}

void frames_close(const invocation *run, frames *list)
{
    if (list->empty > 1)
        warn(run, "%zu of the %zu frames that were made see nothing", list->empty, list->made);
    assets_close(&list->assets);
    view_list_free(&list->views);
}

void frames_show(invocation *run, frames *list, size_t index)
{
    const app_settings *settings = &run->settings;
    const double *times = settings->times;
    if (settings->views) {
        const view *line = &list->views.items[index];
        list->time = isnan(line->time) ? settings->time : line->time;
        run->distortion = view_is_distorted(&line->distortion) ? &line->distortion : NULL;
        assets_show(run, &list->assets, line);
        list->axes = view_axes(line, settings);
        run->stage.camera = camera_of_view(run, line);
    } else if (settings->turntable) {
        double turn = (double)index / settings->turntable;
        if (app_given(settings, "times")) list->time = times[0] + (times[1] - times[0]) * turn;
        run->stage.camera = turned(run, list->camera, turn);
    } else if (list->numbered) {
        list->time = times[0] + (double)index / settings->fps;
    }
    invocation_set_time(run, list->time);
}

bool frames_continue(const frames *list, size_t index)
{
    if (index + 1 >= list->count) return false;
    if (!list->views.count) return true;
    const char *one = list->views.items[index].sequence,
               *next = list->views.items[index + 1].sequence;
    return one && next ? !strcmp(one, next) : one == next;
}

void frames_note_empty(invocation *run, frames *list, size_t index, bool certain)
{
    if (run->settings.quiet) return;
    const char *cause = certain && list->empty ? NULL : empty_view_cause(run);
    if ((!cause && !certain) || list->empty++) return;
    if (!cause) cause = "what is in view falls between the pixels' centres";
    if (list->numbered) warn(run, "frame %zu sees nothing: %s", index, cause);
    else warn(run, "the camera sees nothing: %s", cause);
}

void frames_advance(const invocation *run, frames *list, bool made)
{
    *(made ? &list->made : &list->skipped) += 1;
    if (!list->numbered || run->settings.quiet || run->settings.fed) return;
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

void open_one_frame(invocation *run, frames *list)
{
    picture_check(run);
    frames_open(run, list);
    if (list->end - list->first != 1)
        fail(run, APP_USAGE, "this command answers in one frame; choose it with --range N");
    frames_show(run, list, list->first);
}
