/* What hovering costs a viewer: the processor time of a pointer move and gp_view_update, on every
 * frame of a model that moves. Drawing is not counted. Usage: hover [FILE ...] */
#include "headless.h"
#include "readback.h"
#include "support.h"
#include "workloads.h"

#include <glpick/glpick.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_UP = 240, FRAMES = 600, RUNS = 3, SPOTS = 256 };

#define BUDGET_MS 1.0

typedef struct cost {
    double mean, nearly_all, worst; /* milliseconds; the second is the 99th percentile */
    int hits;
    readbacks gpu;
} cost;

typedef struct rig {
    gp_scene *scene;
    gp_picker *picker;
    gp_renderer *renderer;
    gp_view *view;
    gp_anchor spots[SPOTS];
    gp_vec3 centre;
    bool has_clip;
    int frame;
} rig;

/* A model with no clip is turned about its centre. */
static void turn(const rig *with, double angle)
{
    gp_trs trs = {with->centre, gp_quat_from_axis_angle((gp_vec3){0, 1, 0}, angle), {1, 1, 1}};
    gp_mat4 spin = gp_mat4_from_trs(&trs), back = gp_mat4_identity();
    back.m[12] = -with->centre.x;
    back.m[13] = -with->centre.y;
    back.m[14] = -with->centre.z;
    gp_mat4 both = gp_mat4_multiply(&spin, &back);
    gp_error error;
    bench_require(!gp_scene_set_transform(with->scene, 0, GP_NONE, GP_SPACE_LOCAL, &both, &error),
                  &error);
}

static void choose_spots(rig *with)
{
    const gp_camera *camera = &gp_view_get_state(with->view)->camera;
    uint64_t seed = 1;
    for (int found = 0, tries = 0; found < SPOTS; tries++) {
        if (tries == 1000000) bench_fail("there is nothing to hover over");
        gp_vec2 pixel = {bench_random(&seed, 0, camera->width), 0};
        pixel.y = bench_random(&seed, 0, camera->height);
        gp_hit hit;
        gp_error error;
        bench_require(!gp_pick(with->picker, camera, pixel, NULL, &hit, &error), &error);
        if (hit.kind)
            bench_require(!gp_anchor_from_hit(with->picker, &hit, &with->spots[found++], &error),
                          &error);
    }
}

/* The pointer jumps to where a spot on the model was a frame ago, so that most frames hit. */
static double run_frame(rig *with)
{
    gp_anchor_state spot = {0};
    gp_anchor_locate(with->picker, 0, &with->spots[with->frame % SPOTS], NULL, NULL, &spot, NULL);
    gp_camera_project(&gp_view_get_state(with->view)->camera, spot.position, &spot.pixel);
    double now = with->frame++ / 60.0, start = bench_cpu_time();
    if (!with->has_clip) turn(with, now);
    gp_view_pointer(with->view, GP_POINTER_MOVE, 0, GP_BUTTON_LEFT, spot.pixel.x, spot.pixel.y, 0);
    uint32_t needs;
    gp_error error;
    bench_require(!gp_view_update(with->view, now, &needs, &error), &error);
    while (gp_view_poll(with->view)) continue;
    double spent = (bench_cpu_time() - start) * 1e3;
    /* Stands for the rest of the frame, in which a GPU gets on with its work. */
    if (gp_view_get_state(with->view)->settings.method != GP_METHOD_RAY)
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    return spent;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static cost run_frames(rig *with)
{
    double times[FRAMES];
    cost found = {0};
    readback_take();
    for (int i = 0; i < FRAMES; i++) {
        times[i] = run_frame(with);
        found.mean += times[i] / FRAMES;
        found.hits += gp_view_get_state(with->view)->hover.kind != GP_HIT_NONE;
    }
    found.gpu = readback_take();
    qsort(times, FRAMES, sizeof *times, compare_doubles);
    found.nearly_all = times[FRAMES * 99 / 100];
    found.worst = times[FRAMES - 1];
    return found;
}

static cost measure(gp_model *model, bool is_workload, gp_grain grain, gp_method method)
{
    gp_error error;
    rig with = {.scene = gp_scene_create(NULL, &error),
                .has_clip = gp_model_count(model, GP_KIND_ANIMATION) > 0};
    bench_require(with.scene && !gp_scene_add(with.scene, model, NULL, NULL, &error), &error);
    with.picker = gp_picker_create(with.scene, NULL, &error);
    bench_require(with.picker != NULL, &error);
    gp_renderer_options options = {.get_proc_address = readback_get_proc_address};
    with.renderer = gp_renderer_create(with.scene, &options, &error);
    bench_require(with.renderer != NULL, &error);
    with.view = gp_view_create(with.picker, with.renderer, &error);
    bench_require(with.view != NULL, &error);
    if (is_workload) gp_view_look_at(with.view, WORKLOAD_EYE, (gp_vec3){0, 0, 0}, NULL);
    gp_view_set_settings(
        with.view, &(gp_view_settings){.grain = grain, .method = method, .playing = true}, NULL);
    with.centre = gp_view_get_state(with.view)->target;

    choose_spots(&with);
    for (int i = 0; i < WARM_UP; i++) run_frame(&with);
    cost best = run_frames(&with);
    for (int i = 1; i < RUNS; i++) {
        cost next = run_frames(&with);
        int waits = best.gpu.waits + next.gpu.waits;
        if (next.mean < best.mean) best = next;
        best.gpu.waits = waits;
    }
    gp_view_destroy(with.view);
    gp_renderer_destroy(with.renderer);
    gp_picker_destroy(with.picker);
    gp_scene_destroy(with.scene);
    return best;
}

static bool report(const char *name, gp_model *model, bool is_workload)
{
    cost objects = measure(model, is_workload, GP_GRAIN_OBJECT, GP_METHOD_RAY);
    cost faces = measure(model, is_workload, GP_GRAIN_FACE, GP_METHOD_RAY);
    cost ids = measure(model, is_workload, GP_GRAIN_OBJECT, GP_METHOD_ID_PIXEL);
    int waits = objects.gpu.waits + faces.gpu.waits + ids.gpu.waits;
    gp_model_release(model);
    if (!objects.hits || !ids.hits) bench_fail("the pointer never met %s", name);
    printf("| %s | %d%% | %.3f | %.3f | %.3f | %.3f | %.3f | %d |\n", name,
           100 * objects.hits / FRAMES, objects.mean, objects.nearly_all, objects.worst, faces.mean,
           ids.mean * FRAMES / ids.gpu.reads, waits);
    fflush(stdout);
    return objects.mean < BUDGET_MS && !waits;
}

int main(int argc, char **argv)
{
    gp_error error;
    headless *context = headless_create(HEADLESS_ANY, &error);
    bench_require(context != NULL, &error);
    puts("| Model | Frames that hit | Mean, ms | 99th percentile | Worst | By faces | One id pass "
         "| Waits |\n"
         "|---|--:|--:|--:|--:|--:|--:|--:|");
    bool met = true;
    for (int i = 0; i < (argc > 1 ? argc - 1 : WORKLOAD_COUNT); i++) {
        gp_model *model = argc > 1 ? gp_model_open(argv[i + 1], NULL, &error)
                                   : gp_model_load(workload_generate((workload)i, 1), NULL, &error);
        bench_require(model != NULL, &error);
        met &= report(argc > 1 ? argv[i + 1] : workload_name((workload)i), model, argc == 1);
    }
    printf("\nEvery mean by the ray is under %g ms, and nothing waited: %s\n", BUDGET_MS,
           met ? "yes" : "NO");
    headless_destroy(context);
    return 0;
}
