#include "gpu.h"

#include "files.h"

#include <stdlib.h>
#include <string.h>

#if CLI_RENDER
#include "headless.h"

#define LARGEST_ENVIRONMENT ((size_t)1 << 30)

struct gpu {
    headless *context;
    gp_renderer *renderer;
    bool dressed;
};

static void pass_warning(void *user, const gp_warning *warning)
{
    warn(user, "%s%s%s", warning->where, *warning->where ? ": " : "", warning->message);
}

bool gpu_open(invocation *run)
{
    if (run->gpu) return true;
    headless *context = headless_create(HEADLESS_ANY, &run->cause);
    gp_renderer_options options = {.get_proc_address = headless_get_proc_address,
                                   .warn = pass_warning,
                                   .user = run,
                                   .owns_context = true};
    gp_renderer *renderer =
        context ? gp_renderer_create(run->stage.scene, &options, &run->cause) : NULL;
    if (!renderer) {
        headless_destroy(context);
        return app_fail_with(&run->error, NULL, &run->cause);
    }
    run->gpu = app_zeroed(1, sizeof *run->gpu);
    *run->gpu = (struct gpu){context, renderer, false};
    return true;
}

void gpu_close(invocation *run)
{
    if (!run->gpu) return;
    gp_renderer_destroy(run->gpu->renderer);
    headless_destroy(run->gpu->context);
    free(run->gpu);
}

static gp_renderer *renderer_of(invocation *run)
{
    must(run, gpu_open(run));
    return run->gpu->renderer;
}

void gpu_pick(invocation *run, gp_vec2 pixel, gp_hit *hit)
{
    gp_gpu_pick_options options = {.pick = run->settings.pick};
    check(run, gp_renderer_pick(renderer_of(run), &run->stage.camera, pixel, &options, hit,
                                &run->cause));
}

gp_id *gpu_read_ids(invocation *run, const gp_pick_options *options)
{
    const gp_camera *camera = &run->stage.camera;
    gp_id *ids = app_resize(NULL, checked_pixels(run, camera->width, camera->height), sizeof *ids);
    check(run, gp_renderer_read_ids(renderer_of(run), camera, 0, 0, (uint32_t)camera->width,
                                    (uint32_t)camera->height, options, ids, &run->cause));
    return ids;
}

/* Sets what only a picture needs. */
static void dress(invocation *run, gp_renderer *renderer)
{
    const app_settings *settings = &run->settings;
    check(run, gp_renderer_set_highlight_style(renderer, GP_HIGHLIGHT_SELECTION,
                                               &settings->highlight_style, &run->cause));
    if (!settings->environment) return;
    app_text hdr = {0};
    must(run, app_read_file(settings->environment, LARGEST_ENVIRONMENT, &hdr, &run->error));
    if (gp_renderer_set_environment(renderer, hdr.data, hdr.size, &run->cause))
        fail(run, APP_UNUSABLE, "%s: %s", settings->environment, run->cause.message);
    app_text_free(&hdr);
}

static void highlight(invocation *run, gp_renderer *renderer, const marks *marked)
{
    size_t named = run->stage.highlight_count, count = named + marked->highlight_count;
    gp_highlight *all = app_resize(NULL, count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = i < named ? run->stage.highlights[i] : marked->highlights[i - named];
    check(run,
          gp_renderer_set_highlights(renderer, GP_HIGHLIGHT_SELECTION, all, count, &run->cause));
    free(all);
}

static uint8_t *draw(invocation *run, const gp_camera *camera, double scale, const marks *marked)
{
    uint8_t *rgba = app_resize(NULL, (size_t)(camera->width * camera->height), 4);
    gp_renderer *renderer = renderer_of(run);
    if (!run->gpu->dressed) dress(run, renderer);
    if (!run->gpu->dressed || marked->highlight_count) highlight(run, renderer, marked);
    run->gpu->dressed = true;

    gp_draw_options options = run->settings.draw;
    options.z_up = run->settings.world == APP_WORLD_Z_UP;
    if (scale != 1) {
        options.point_size = scale * (options.point_size > 0 ? options.point_size : 3);
        options.line_width = scale * (options.line_width > 0 ? options.line_width : 1);
    }
    options.overlays = marked->overlays;
    options.overlay_count = marked->overlay_count;
    check(run, gp_renderer_draw_pixels(renderer, camera, &options, rgba, &run->cause));
    return rgba;
}

#else

bool gpu_open(invocation *run)
{
    return app_fail(&run->error, APP_UNUSABLE,
                    "this glpick was built with GLPICK_RENDER=OFF; it picks on the CPU only");
}

void gpu_close(invocation *run)
{
    (void)run;
}

void gpu_pick(invocation *run, gp_vec2 pixel, gp_hit *hit)
{
    (void)pixel, (void)hit;
    must(run, gpu_open(run));
}

gp_id *gpu_read_ids(invocation *run, const gp_pick_options *options)
{
    (void)options;
    must(run, gpu_open(run));
    return NULL;
}

static uint8_t *draw(invocation *run, const gp_camera *camera, double scale, const marks *marked)
{
    (void)camera, (void)scale, (void)marked;
    must(run, gpu_open(run));
    return NULL;
}

#endif

uint8_t *gpu_draw(invocation *run, const marks *marked)
{
    checked_pixels(run, run->stage.camera.width, run->stage.camera.height);
    return draw(run, &run->stage.camera, 1, marked);
}

uint8_t *gpu_draw_finer(invocation *run, const gp_camera *camera, double scale)
{
    return draw(run, camera, scale, &(marks){0});
}
