/* World-space rays: one at a time, in batches, and with the build or a new pose before them. */
#include "figures.h"

#include <stdlib.h>

enum { RAY_COUNT = 102400, MANY_RAYS = 10 * RAY_COUNT, POSE_RAYS = 10000, POSE_COUNT = 4 };

typedef enum pattern { THROUGH_PIXELS, SCATTERED, CAMERA_TILES, LIDAR } pattern;

static gp_surface_point hits[RAY_COUNT];
static bool blocked[RAY_COUNT];
static answer theirs[RAY_COUNT];

static peer_ray narrow_ray(gp_vec3 origin, gp_vec3 way)
{
    double size = sqrt(way.x * way.x + way.y * way.y + way.z * way.z);
    return (peer_ray){{(float)origin.x, (float)origin.y, (float)origin.z},
                      {(float)(way.x / size), (float)(way.y / size), (float)(way.z / size)}};
}

static gp_vec3 random_point(uint64_t *seed, gp_box box, double scale)
{
    double x = bench_random(seed, -scale, scale) / 2 + 0.5,
           y = bench_random(seed, -scale, scale) / 2 + 0.5,
           z = bench_random(seed, -scale, scale) / 2 + 0.5;
    return (gp_vec3){box.min.x + x * (box.max.x - box.min.x),
                     box.min.y + y * (box.max.y - box.min.y),
                     box.min.z + z * (box.max.z - box.min.z)};
}

static peer_ray make_ray(const subject *s, pattern kind, uint32_t i, gp_box box, uint64_t *seed)
{
    gp_ray ray = gp_camera_ray(&s->camera, s->pixels[i % PIXEL_COUNT]);
    if (kind == SCATTERED) {
        gp_vec3 from = random_point(seed, box, 1.5), to = random_point(seed, box, 1);
        ray = (gp_ray){from, {to.x - from.x, to.y - from.y, to.z - from.z}};
    } else if (kind == CAMERA_TILES) {
        /* The middle 320 x 320 pixels, in tiles of 4 x 4. */
        uint32_t tile = i / 16, column = tile % 80 * 4 + i % 4, line = tile / 80 * 4 + i / 4 % 4;
        ray = gp_camera_ray(&s->camera, (gp_vec2){240.5 + column, 140.5 + line});
    } else if (kind == LIDAR) {
        /* 64 beams of 1,600 steps, each swept in turn, from within the bounds. */
        uint32_t beam = i / 1600;
        double around = i % 1600 * (2 * M_PI / 1600), up = (beam / 63.0 - 0.5) * M_PI / 4;
        ray = (gp_ray){random_point(&(uint64_t){3}, box, 0.5),
                       {cos(around) * cos(up), sin(up), sin(around) * cos(up)}};
    }
    return narrow_ray(ray.origin, ray.direction);
}

static peer_ray *make_rays(const subject *s, pattern kind, uint32_t count)
{
    gp_box box;
    gp_scene_bounds(s->scene, GP_NONE, GP_NONE, &box, NULL);
    peer_ray *rays = bench_allocate(count, sizeof *rays);
    uint64_t seed = 11;
    for (uint32_t i = 0; i < count; i++) rays[i] = make_ray(s, kind, i, box, &seed);
    return rays;
}

static void cast(gp_picker *picker, const peer_ray *rays, uint32_t count, bool any)
{
    gp_error error;
    gp_rays batch = {.count = count,
                     .origins = {.data = rays->origin, .stride = sizeof *rays},
                     .directions = {.data = rays->direction, .stride = sizeof *rays}};
    bench_require((any ? gp_raycast_any(picker, &batch, NULL, blocked, &error)
                       : gp_raycast(picker, &batch, NULL, hits, &error)) == GP_OK,
                  &error);
}

static double our_single_lap(gp_picker *picker, const peer_ray *rays)
{
    const gp_pick_options options = {
        .purpose = GP_PURPOSE_SEE, .back_faces = true, .identity_only = true};
    static answer found[RAY_COUNT];
    double start = bench_cpu_time();
    for (uint32_t i = 0; i < RAY_COUNT; i++) {
        const float *from = rays[i].origin, *way = rays[i].direction;
        gp_hit hit;
        gp_pick_ray(picker, (gp_ray){{from[0], from[1], from[2]}, {way[0], way[1], way[2]}},
                    &options, &hit, NULL);
        found[i] = (answer){hit.node, hit.element, (float)hit.distance};
    }
    double time = bench_cpu_time() - start;
    for (uint32_t i = 0; i < RAY_COUNT; i++)
        hits[i] = (gp_surface_point){.node = found[i].node,
                                     .element = (int32_t)found[i].element,
                                     .distance = found[i].distance};
    return time / RAY_COUNT;
}

static double our_lap(gp_picker *picker, const peer_ray *rays, bool any)
{
    double start = bench_cpu_time();
    cast(picker, rays, RAY_COUNT, any);
    return (bench_cpu_time() - start) / RAY_COUNT;
}

static double peer_lap(peer *tracer, const peer_ray *rays, uint32_t width, bool any)
{
    double start = bench_cpu_time();
    peer_cast(tracer, rays, RAY_COUNT, width, any, theirs);
    return (bench_cpu_time() - start) / RAY_COUNT;
}

static void compare_all(const subject *s, const peer *tracer, uint32_t count, bool any, row *result)
{
    for (uint32_t i = 0; i < count; i++) {
        answer ours = {hits[i].node, (uint32_t)hits[i].element, (float)hits[i].distance};
        result->answers.compared += any;
        if (any) result->answers.agreed += blocked[i] == (theirs[i].node != GP_NONE);
        else compare(s, ours, peer_name(tracer, theirs[i]), &result->answers);
    }
}

/* `widths` lists Embree's ways to cast, and ends in 0. With only one, glpick casts singly too. */
static void race(subject *s, const char *figure, pattern kind, const uint32_t *widths, bool any)
{
    row result = new_row(figure);
    peer_ray *rays = make_rays(s, kind, RAY_COUNT);
    peer *best = NULL;
    uint32_t best_width = 1;
    for (uint32_t i = 0; i < 2 * WARM_SETTING_COUNT; i++) {
        peer *tracer = subject_warm_peer(s, i % WARM_SETTING_COUNT);
        for (const uint32_t *width = widths; tracer && *width; width++) {
            if (!keep_least(&result.theirs, peer_lap(tracer, rays, *width, any))) continue;
            best = tracer;
            best_width = *width;
            result.setting = warm_settings[i % WARM_SETTING_COUNT].name;
        }
    }
    gp_picker *picker = subject_prepared(s);
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        keep_least(&result.theirs, peer_lap(best, rays, best_width, any));
        keep_least(&result.ours,
                   widths[1] ? our_lap(picker, rays, any) : our_single_lap(picker, rays));
    }
    compare_all(s, best, RAY_COUNT, any, &result);
    print_row(s, &result);
    free(rays);
}

void measure_ray(subject *s)
{
    race(s, "One ray, prepared", THROUGH_PIXELS, (const uint32_t[]){1, 0}, false);
}

void measure_batch(subject *s)
{
    static const uint32_t widths[] = {1, 8, PEER_STREAM, 0};
    race(s, "A batch of scattered rays", SCATTERED, widths, false);
    race(s, "A batch of scattered rays, any hit", SCATTERED, widths, true);
}

void measure_coherent(subject *s)
{
    static const uint32_t widths[] = {8, 16, 0};
    race(s, "A batch of camera rays", CAMERA_TILES, widths, false);
    race(s, "A batch of lidar rays", LIDAR, widths, false);
}

void measure_build(subject *s)
{
    row result = new_row("Build, then a million scattered rays");
    peer_ray *rays = make_rays(s, SCATTERED, MANY_RAYS);
    for (uint32_t round = 0; round < (s->plan.rounds + 1) / 2; round++) {
        double start = bench_cpu_time();
        gp_picker *picker = new_picker(s->scene, GP_TIER_DEFAULT);
        for (uint32_t first = 0; first < MANY_RAYS; first += RAY_COUNT) {
            if (!first) gp_picker_prepare(picker, GP_TIER_FLAT, NULL);
            cast(picker, rays + first, RAY_COUNT, false);
        }
        keep_least(&result.ours, bench_cpu_time() - start);
        gp_picker_destroy(picker);
        for (const setting *how = warm_settings; how < warm_settings + WARM_SETTING_COUNT; how++) {
            if (!peer_suits(how, &s->arrays) || (round && how->name != result.setting)) continue;
            start = bench_cpu_time();
            peer *tracer = peer_create(how, &s->arrays);
            for (uint32_t first = 0; first < MANY_RAYS; first += RAY_COUNT)
                peer_cast(tracer, rays + first, RAY_COUNT, 1, false, theirs);
            if (keep_least(&result.theirs, bench_cpu_time() - start)) result.setting = how->name;
            if (!result.answers.compared) compare_all(s, tracer, RAY_COUNT, false, &result);
            peer_destroy(tracer);
        }
    }
    print_row(s, &result);
    free(rays);
}

void measure_pose(subject *s)
{
    static const setting settings[] = {
        {"flat, refit", LAYOUT_FLAT, RTC_BUILD_QUALITY_REFIT, RTC_SCENE_FLAG_DYNAMIC},
        {"flat, refit, compact", LAYOUT_FLAT, RTC_BUILD_QUALITY_REFIT,
         RTC_SCENE_FLAG_DYNAMIC | RTC_SCENE_FLAG_COMPACT}};
    if (!s->arrays.can_pose || !s->arrays.skinned) return;
    row result = new_row("A new pose, then 10,000 rays");
    const gp_animation *clip = gp_model_animation(s->model, 0);
    peer_ray *rays = make_rays(s, THROUGH_PIXELS, POSE_RAYS);
    gp_scene *scene = subject_place(s, s->model);
    gp_picker *picker = new_picker(scene, GP_TIER_DEFAULT);
    peer *tracers[] = {peer_create(&settings[0], &s->arrays),
                       peer_create(&settings[1], &s->arrays)};
    float times[POSE_COUNT];
    for (int i = 0; i < POSE_COUNT; i++)
        times[i] = (float)(s->time + (clip->end - clip->start) * i / 240);
    /* The first rounds are for glpick to see what it is used for. */
    for (uint32_t round = 0; round < s->plan.rounds + 3; round++) {
        double start = bench_cpu_time();
        for (int i = 0; i < POSE_COUNT; i++) {
            gp_scene_set_animation(scene, 0, 0, times[i], NULL);
            cast(picker, rays, POSE_RAYS, false);
        }
        keep_least(&result.ours, (bench_cpu_time() - start) / POSE_COUNT);
        for (size_t k = 0; k < COUNT_OF(tracers); k++) {
            start = bench_cpu_time();
            for (int i = 0; i < POSE_COUNT; i++) {
                arrays_pose(&s->arrays, times[i]);
                peer_update(tracers[k]);
                peer_cast(tracers[k], rays, POSE_RAYS, 1, false, theirs);
            }
            if (keep_least(&result.theirs, (bench_cpu_time() - start) / POSE_COUNT))
                result.setting = settings[k].name;
        }
    }
    compare_all(s, tracers[1], POSE_RAYS, false, &result);
    print_row(s, &result);
    arrays_pose(&s->arrays, (float)s->time);
    for (size_t k = 0; k < COUNT_OF(tracers); k++) peer_destroy(tracers[k]);
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    free(rays);
}

void measure_ray_threads(subject *s)
{
    row result = new_row("Scattered rays on two threads, by the wall clock");
    result.peer = "glpick on one thread";
    peer_ray *rays = make_rays(s, SCATTERED, RAY_COUNT);
    gp_picker *pair = gp_picker_create(s->scene, &(gp_picker_options){.threads.count = 2}, NULL);
    gp_picker_prepare(pair, GP_TIER_FLAT, NULL);
    gp_picker *pickers[] = {subject_prepared(s), pair};
    for (uint32_t lap = 0; lap < 4 * s->plan.rounds; lap++) {
        double start = bench_wall_time();
        cast(pickers[lap % 2], rays, RAY_COUNT, false);
        keep_least(lap % 2 ? &result.ours : &result.theirs,
                   (bench_wall_time() - start) / RAY_COUNT);
    }
    print_row(s, &result);
    gp_picker_destroy(pair);
    free(rays);
}
