#include "invocation.h"

#include "arguments.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool write_all(int file, app_text *text)
{
    size_t size = text->size;
    text->size = 0;
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, text->data + done, size - done);
        if (written >= 0) done += (size_t)written;
        else if (errno == EAGAIN) poll(&(struct pollfd){file, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR) return false;
    }
    return true;
}

static void report(const char *lead, const char *format, va_list arguments)
{
    app_text line = {0};
    if (isatty(STDERR_FILENO)) app_say(&line, "\r\033[K"); /* over a progress bar */
    app_say(&line, "glpick: %s", lead);
    app_say_list(&line, format, arguments);
    app_say(&line, "\n");
    write_all(STDERR_FILENO, &line);
    app_text_free(&line);
}

void fail(invocation *run, int status, const char *format, ...)
{
    /* The answers so far are right, but half of one is not. */
    while (run->out.size && run->out.data[run->out.size - 1] != '\n') run->out.size--;
    write_all(STDOUT_FILENO, &run->out);
    va_list arguments;
    va_start(arguments, format);
    report("", format, arguments);
    va_end(arguments);
    quick_exit(status);
}

void warn(const invocation *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!run->settings.quiet) report("warning: ", format, arguments);
    va_end(arguments);
}

void must(invocation *run, bool fine)
{
    if (!fine) fail(run, run->error.status, "%s", run->error.message);
}

void check(invocation *run, gp_status status)
{
    if (status != GP_OK) must(run, app_fail_with(&run->error, NULL, &run->cause));
}

static void warn_of_time(invocation *run, bool timed)
{
    const app_stage *stage = &run->stage;
    bool animated = false;
    for (gp_placement i = 0; (size_t)i < stage->count && !run->time_warned; i++) {
        int32_t index = GP_NONE;
        double time = 0;
        gp_scene_get_animation(stage->scene, i, &index, &time, NULL);
        const gp_animation *clip = gp_model_animation(stage->models[i], index);
        animated |= gp_model_count(stage->models[i], GP_KIND_ANIMATION) > 0;
        /* Keys are floats, and people copy the end as `glpick info` rounds it. */
        if (!clip || (time >= 0 && time <= clip->end * (1 + 1e-5))) continue;
        run->time_warned = true;
        warn(run, "%g s is %s of clip %d%s%s in %s, which runs from 0 to %g s and does not loop%s",
             time, time < 0 ? "before the start" : "past the end", index, clip->name ? " " : "",
             clip->name, run->settings.files[i].path, clip->end,
             time < 0 ? "" : "; times are in seconds, not frames or milliseconds");
    }
    if (!timed || animated || run->time_warned) return;
    run->time_warned = true;
    warn(run, "a time has no effect, since there is no clip to play");
}

void warn_if_outside(invocation *run, gp_vec2 pixel)
{
    const gp_camera *camera = &run->stage.camera;
    if (run->outside_warned ||
        (pixel.x >= 0 && pixel.y >= 0 && pixel.x <= camera->width && pixel.y <= camera->height))
        return;
    run->outside_warned = true;
    warn(run, "%g,%g is outside the %gx%g viewport, which --size sets", pixel.x, pixel.y,
         camera->width, camera->height);
}

void invocation_open(invocation *run)
{
    must(run, app_stage_open(&run->stage, &run->settings, &run->error));
    app_text warnings = {0};
    if (!run->settings.quiet) app_stage_warnings(&run->stage, &warnings);
    write_all(STDERR_FILENO, &warnings);
    app_text_free(&warnings);
    warn_of_time(run, !isnan(run->settings.time));
}

void invocation_close(invocation *run)
{
    flush(run);
    gp_picker_destroy(run->picker);
    app_stage_close(&run->stage);
    app_settings_free(&run->settings);
    app_text_free(&run->out);
}

gp_picker *invocation_picker(invocation *run)
{
    if (run->picker) return run->picker;
    gp_picker_options options = {.threads.count = run->settings.threads};
    run->picker = gp_picker_create(run->stage.scene, &options, &run->cause);
    if (!run->picker) check(run, run->cause.status);
    return run->picker;
}

void invocation_set_time(invocation *run, double time)
{
    must(run, app_stage_set_time(&run->stage, time, &run->error));
    warn_of_time(run, !isnan(time));
}

void flush(invocation *run)
{
    if (write_all(STDOUT_FILENO, &run->out)) return;
    if (errno == EPIPE) quick_exit(EXIT_SUCCESS);
    fail(run, APP_UNUSABLE, "cannot write to standard output: %s", strerror(errno));
}

void flush_if_full(invocation *run)
{
    if (run->out.size >= 1 << 16) flush(run);
}

size_t checked_pixels(invocation *run, double width, double height)
{
    double limit = (double)run->settings.pixel_limit;
    if (width * height > limit)
        fail(run, APP_UNUSABLE,
             "%gx%g is over the output limit of %g pixels; --max-pixels raises it", width, height,
             limit);
    return (size_t)(width * height);
}

gp_vec2 operand_pixel(invocation *run, size_t index)
{
    const char *text = run->settings.operands.items[index];
    double numbers[2];
    if (app_read_numbers(text, numbers, 2) != 2)
        fail(run, APP_USAGE, "'%s' is not a pixel: write X,Y with no space, such as 400,300", text);
    return (gp_vec2){numbers[0], numbers[1]};
}
