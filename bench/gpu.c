/* What the id pass, a frame and its options cost. Usage: gpu [FILE ...] */
#include "frame_costs.h"
#include "headless.h"
#include "support.h"
#include "workloads.h"

#include <glpick/glpick.h>

#include <stdio.h>
#include <stdlib.h>

enum { PIXELS = 200, UNCULLED_PIXELS = 3, WARM_UP = 20, FRAMES = 2, MOST_CROWD_CALLS = 20 };

#define MOST_SHARE 0.02
#define LEAST_LEAD 10.0

typedef struct rig {
    gp_scene *scene;
    gp_picker *picker;
    gp_renderer *renderer;
    gp_camera camera;
    gp_vec2 pixels[PIXELS];
    gp_hit wanted[PIXELS];
    gp_error error;
} rig;

/* A software renderer works on this process's threads; a GPU is timed by the wall. */
typedef struct cost {
    double processor, wall; /* milliseconds */
    double elements;
    int same;
} cost;

static void choose_pixels(rig *with)
{
    uint64_t seed = 1;
    for (int found = 0, tries = 0; found < PIXELS; tries++) {
        if (tries == 1000000) bench_fail("there is nothing to pick");
        with->pixels[found].x = bench_random(&seed, 0, with->camera.width);
        with->pixels[found].y = bench_random(&seed, 0, with->camera.height);
        bench_require(!gp_pick(with->picker, &with->camera, with->pixels[found], NULL,
                               &with->wanted[found], &with->error),
                      &with->error);
        found += with->wanted[found].kind != GP_HIT_NONE;
    }
}

static cost pick(rig *with, gp_id_pass pass, int count)
{
    cost sum = {-bench_cpu_time(), -bench_wall_time(), 0, 0};
    for (int i = 0; i < count; i++) {
        gp_hit hit;
        bench_require(!gp_renderer_pick(with->renderer, &with->camera, with->pixels[i],
                                        &(gp_gpu_pick_options){.pass = pass}, &hit, &with->error),
                      &with->error);
        sum.elements += (double)gp_renderer_get_stats(with->renderer).elements / count;
        sum.same += hit.node == with->wanted[i].node && hit.element == with->wanted[i].element;
    }
    sum.processor = (sum.processor + bench_cpu_time()) * 1e3 / count;
    sum.wall = (sum.wall + bench_wall_time()) * 1e3 / count;
    return sum;
}

/* The last of a few frames, each at a new time. */
static cost draw(rig *with, bool has_clip)
{
    uint8_t *rgba = bench_allocate((size_t)(with->camera.width * with->camera.height), 4);
    cost last = {0};
    for (int i = 0; i < FRAMES; i++) {
        if (has_clip) gp_scene_set_animation(with->scene, 0, 0, 0.1 * i, NULL);
        double processor = bench_cpu_time(), wall = bench_wall_time();
        bench_require(
            !gp_renderer_draw_pixels(with->renderer, &with->camera, NULL, rgba, &with->error),
            &with->error);
        last = (cost){(bench_cpu_time() - processor) * 1e3, (bench_wall_time() - wall) * 1e3, 0, 0};
    }
    free(rgba);
    return last;
}

static bool report(const char *name, gp_model *model, bool is_workload, bool is_crowd)
{
    static rig with;
    gp_error *error = &with.error;
    bool has_clip = gp_model_count(model, GP_KIND_ANIMATION) > 0;
    with.scene = gp_scene_create(NULL, error);
    bench_require(with.scene && !gp_scene_add(with.scene, model, NULL, NULL, error), error);
    gp_model_release(model);
    if (has_clip) gp_scene_set_animation(with.scene, 0, 0, 1, NULL);
    with.picker = gp_picker_create(with.scene, NULL, error);
    with.renderer = gp_renderer_create(
        with.scene,
        &(gp_renderer_options){.get_proc_address = headless_get_proc_address, .owns_context = true},
        error);
    bench_require(with.picker && with.renderer, error);
    bench_require(!(is_workload ? gp_camera_look_at(WORKLOAD_EYE, (gp_vec3){0, 0, 0}, NULL,
                                                    &with.camera, error)
                                : gp_scene_frame(with.scene, NULL, &with.camera, error)),
                  error);
    choose_pixels(&with);
    pick(&with, GP_ID_PASS_PIXEL, WARM_UP);
    pick(&with, GP_ID_PASS_PIXEL_UNCULLED, 1);
    cost culled = pick(&with, GP_ID_PASS_PIXEL, PIXELS);
    cost all = pick(&with, GP_ID_PASS_PIXEL_UNCULLED, UNCULLED_PIXELS);
    cost frame = draw(&with, has_clip);
    gp_renderer_stats stats = gp_renderer_get_stats(with.renderer);
    double share = culled.elements / all.elements;
    printf("| %s | %.3f%% | %.2f | %.0f | %.0fx | %.0fx | %d | %d | %.0f | %.0f |\n", name,
           100 * share, culled.processor, all.processor, all.processor / culled.processor,
           all.wall / culled.wall, culled.same, (int)stats.draw_calls, frame.processor,
           (double)stats.gpu_memory / 1e6);
    fflush(stdout);
    if (culled.same < PIXELS * 0.9) bench_fail("the id buffer and the ray disagree on %s", name);
    gp_renderer_destroy(with.renderer);
    gp_picker_destroy(with.picker);
    gp_scene_destroy(with.scene);
    return share < MOST_SHARE && all.wall / culled.wall >= LEAST_LEAD &&
           (!is_crowd || stats.draw_calls <= MOST_CROWD_CALLS);
}

static void name_device(void)
{
    gp_error error;
    gp_scene *scene = gp_scene_create(NULL, &error);
    gp_renderer *renderer = gp_renderer_create(
        scene, &(gp_renderer_options){.get_proc_address = headless_get_proc_address}, &error);
    bench_require(renderer != NULL, &error);
    printf("Device: %s\n\n", gp_renderer_get_stats(renderer).device);
    gp_renderer_destroy(renderer);
    gp_scene_destroy(scene);
}

int main(int argc, char **argv)
{
    gp_error error;
    headless *context = headless_create(HEADLESS_ANY, &error);
    bench_require(context != NULL, &error);
    name_device();
    printf("| Model | Submitted | Pick, ms | Unculled, ms | Lead | By the wall | Same, of %d | "
           "Calls in a frame | Frame, ms | GPU memory, MB |\n"
           "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
           PIXELS);
    bool met = true;
    for (int i = 0; i < (argc > 1 ? argc - 1 : WORKLOAD_COUNT); i++) {
        gp_model *model = argc > 1 ? gp_model_open(argv[i + 1], NULL, &error)
                                   : gp_model_load(workload_generate((workload)i, 1), NULL, &error);
        bench_require(model != NULL, &error);
        met &= report(argc > 1 ? argv[i + 1] : workload_name((workload)i), model, argc == 1,
                      argc == 1 && i == WORKLOAD_CROWD);
    }
    if (argc == 1)
        printf("\nUnder %g%% is submitted, the lead is at least %gx, and crowd takes at most %d "
               "calls: %s\n",
               100 * MOST_SHARE, LEAST_LEAD, MOST_CROWD_CALLS, met ? "yes" : "NO");
    frame_costs_print_head();
    for (int i = 1; i < argc || i == 1; i++) {
        gp_model *model = argc > 1
                              ? gp_model_open(argv[i], NULL, &error)
                              : gp_model_load(workload_generate(WORKLOAD_CROWD, 1), NULL, &error);
        bench_require(model != NULL, &error);
        frame_costs_print(argc > 1 ? argv[i] : workload_name(WORKLOAD_CROWD), model);
        gp_model_release(model);
    }
    headless_destroy(context);
    return 0;
}
