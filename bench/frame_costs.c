#include "frame_costs.h"

#include "headless.h"
#include "support.h"

#include <GLES3/gl3.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define CALL(name) ((__typeof__(gl##name) *)headless_get_proc_address("gl" #name))

enum { WIDTH = 800, HEIGHT = 600, ROUNDS = 3 };

static const struct setting {
    const char *name;
    bool edges, shadow, cut, cap, outlines;
    bool hovers; /* the camera stands still, and the highlight changes */
    uint32_t samples;
} settings[] = {
    {.name = "Plain"},
    {"Edges", .edges = true},
    {"Shadow", .shadow = true},
    {"Cut, one sample", .cut = true, .samples = 1},
    {"Cut", .cut = true},
    {"Cut, outlines", .cut = true, .outlines = true},
    {"Caps", .cut = true, .cap = true},
    {"Caps, outlines, edges", .edges = true, .cut = true, .cap = true, .outlines = true},
    {"Hover", .hovers = true},
    {"Hover, edges", .edges = true, .hovers = true},
};
enum { SETTINGS = sizeof settings / sizeof *settings };

typedef struct stage {
    gp_scene *scene;
    gp_renderer *renderer;
    GLuint framebuffer, color;
    gp_box box;
    int32_t node; /* the last with a mesh */
    double (*clock)(void);
    gp_error error;
} stage;

static double time_frame(stage *on, const struct setting *setting, int frame)
{
    double turn = 0.6 + (setting->hovers ? 0 : 0.01 * frame);
    gp_camera_options lens = {.width = WIDTH, .height = HEIGHT};
    gp_vec3 direction = {-sin(turn), -0.7, -cos(turn)};
    gp_camera camera;
    gp_highlight hovered = {.target = {.has_node = true, .node = on->node}};
    gp_draw_options options = {.framebuffer = on->framebuffer,
                               .reuse_shading = true,
                               .samples = setting->samples,
                               .edges = setting->edges,
                               .cut_outlines = setting->outlines,
                               .ground_shadow = setting->shadow};
    bench_require(!gp_camera_frame(on->box, direction, &lens, &camera, &on->error) &&
                      !gp_renderer_set_highlights(on->renderer, GP_HIGHLIGHT_HOVER, &hovered,
                                                  setting->hovers, &on->error),
                  &on->error);
    double start = on->clock();
    bench_require(!gp_renderer_draw(on->renderer, &camera, &options, &on->error), &on->error);
    CALL(Finish)();
    return on->clock() - start;
}

/* The first frame of a setting makes its targets and lists. */
static double time_setting(stage *on, const struct setting *setting)
{
    gp_section section = {.planes = {{{0, -1, 0}, (on->box.min.y + on->box.max.y) / 2}},
                          .plane_count = setting->cut,
                          .cap = setting->cap};
    bench_require(!gp_scene_set_section(on->scene, &section, &on->error), &on->error);
    time_frame(on, setting, 0);
    return time_frame(on, setting, 1);
}

void frame_costs_print_head(void)
{
    printf("\nA frame of %d x %d, and the others as multiples of it. The best of %d, in turns.\n\n"
           "| Model | Plain, ms |",
           WIDTH, HEIGHT, ROUNDS);
    for (int i = 1; i < SETTINGS; i++) printf(" %s |", settings[i].name);
    printf("\n|---|");
    for (int i = 0; i < SETTINGS; i++) printf("--:|");
    printf("\n");
}

static void open_stage(stage *on, gp_model *model)
{
    gp_error *error = &on->error;
    on->scene = gp_scene_create(NULL, error);
    bench_require(on->scene && !gp_scene_add(on->scene, model, NULL, NULL, error) &&
                      !gp_scene_bounds(on->scene, GP_NONE, GP_NONE, &on->box, error),
                  error);
    for (int32_t node = 0; node < (int32_t)gp_model_count(model, GP_KIND_NODE); node++)
        if (gp_model_node(model, node)->mesh != GP_NONE) on->node = node;
    on->renderer = gp_renderer_create(
        on->scene, &(gp_renderer_options){.get_proc_address = headless_get_proc_address}, error);
    bench_require(on->renderer != NULL, error);
    /* A software renderer works on this process's threads; a GPU is timed by the wall. */
    on->clock = strstr(gp_renderer_get_stats(on->renderer).device, "llvmpipe") ? bench_cpu_time
                                                                               : bench_wall_time;
    CALL(GenFramebuffers)(1, &on->framebuffer);
    CALL(GenRenderbuffers)(1, &on->color);
    CALL(BindFramebuffer)(GL_FRAMEBUFFER, on->framebuffer);
    CALL(BindRenderbuffer)(GL_RENDERBUFFER, on->color);
    CALL(RenderbufferStorage)(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    CALL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, on->color);
}

void frame_costs_print(const char *name, gp_model *model)
{
    stage on = {0};
    double best[SETTINGS];
    open_stage(&on, model);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < SETTINGS; i++)
            best[i] = fmin(time_setting(&on, &settings[i]), round ? best[i] : INFINITY);
    printf("| %s | %.0f |", name, 1e3 * best[0]);
    for (int i = 1; i < SETTINGS; i++) printf(" %.2f |", best[i] / best[0]);
    printf("\n");
    fflush(stdout);
    gp_renderer_destroy(on.renderer);
    gp_scene_destroy(on.scene);
    CALL(DeleteFramebuffers)(1, &on.framebuffer);
    CALL(DeleteRenderbuffers)(1, &on.color);
}
