/* One pick for each frame of an animation. */
#include "figures.h"

#include <stdlib.h>

enum { FRAME_COUNT = 16, WARMING_LAPS = 16 };

static const setting settings[] = {
    {"lazy, refit", LAYOUT_LAZY, RTC_BUILD_QUALITY_REFIT, RTC_SCENE_FLAG_DYNAMIC},
    {"flat, refit", LAYOUT_FLAT, RTC_BUILD_QUALITY_REFIT, RTC_SCENE_FLAG_DYNAMIC},
    {"flat, refit, compact", LAYOUT_FLAT, RTC_BUILD_QUALITY_REFIT,
     RTC_SCENE_FLAG_DYNAMIC | RTC_SCENE_FLAG_COMPACT},
    {"lazy, low", LAYOUT_LAZY, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_DYNAMIC},
    {"instanced, low", LAYOUT_INSTANCED, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_DYNAMIC},
    {"flat, low", LAYOUT_FLAT, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_DYNAMIC},
};

typedef struct frame {
    float time;
    gp_vec2 pixel;
    /* Where the caller sets the transforms: each side has them ready, in its own form. */
    gp_mat4 *transforms;
    item *items;
    matrix *world;
    answer ours, theirs;
} frame;

static void move_peer(subject *s, peer *tracer, const frame *now)
{
    if (now->items) s->arrays.items = now->items;
    else arrays_pose(&s->arrays, now->time);
    peer_update(tracer);
}

/* Both return the mean time of a frame. This one stops early when that is over `enough`. */
static double peer_lap(subject *s, peer *tracer, frame *frames, double enough)
{
    double start = bench_cpu_time(), mean = 0;
    for (int i = 0; i < FRAME_COUNT && (i < 2 || mean < enough); i++) {
        move_peer(s, tracer, &frames[i]);
        frames[i].theirs = peer_pick(tracer, &s->camera, frames[i].pixel);
        mean = (bench_cpu_time() - start) / (i + 1);
    }
    return mean;
}

static double our_lap(subject *s, gp_picker *picker, frame *frames)
{
    gp_scene *scene = gp_picker_scene(picker);
    gp_error error;
    double start = bench_cpu_time();
    for (frame *now = frames; now < frames + FRAME_COUNT; now++) {
        gp_status status =
            now->transforms ? gp_scene_set_transforms(scene, 0, NULL, GP_SPACE_LOCAL,
                                                      now->transforms, s->arrays.node_count, &error)
                            : gp_scene_set_animation(scene, 0, 0, now->time, &error);
        bench_require(status == GP_OK, &error);
        now->ours = subject_pick(s, picker, now->pixel);
    }
    return (bench_cpu_time() - start) / FRAME_COUNT;
}

/* The pixels hit in their frames. */
static void choose_frames(subject *s, frame *frames)
{
    const gp_animation *clip = gp_model_animation(s->model, 0);
    peer *tracer = peer_create(&settings[peer_suits(settings, &s->arrays) ? 0 : 1], &s->arrays);
    const gp_vec2 *pixel = s->pixels, *last = s->pixels + PIXEL_COUNT - 1;
    for (int i = 0; i < FRAME_COUNT; i++) {
        frames[i] = (frame){
            .time = (float)(clip->start + (clip->end - clip->start) * (i + 0.3) / FRAME_COUNT)};
        move_peer(s, tracer, &frames[i]);
        while (pixel < last && peer_pick(tracer, &s->camera, *++pixel).node == GP_NONE) continue;
        frames[i].pixel = *pixel;
    }
    peer_destroy(tracer);
}

static peer *fastest_peer(subject *s, frame *frames, row *result)
{
    peer *best = NULL;
    for (const setting *how = settings; how < settings + COUNT_OF(settings); how++) {
        if (!peer_suits(how, &s->arrays) || (best && s->plan.quick)) continue;
        peer *tracer = peer_create(how, &s->arrays);
        peer_lap(s, tracer, frames, 0);
        if (keep_least(&result->theirs, peer_lap(s, tracer, frames, 2 * result->theirs))) {
            peer_destroy(best);
            best = tracer;
            result->setting = how->name;
        } else {
            peer_destroy(tracer);
        }
    }
    return best;
}

static void race(subject *s, frame *frames, row result)
{
    item *own_items = s->arrays.items;
    peer *tracer = fastest_peer(s, frames, &result);
    gp_scene *scene = subject_place(s, s->model);
    gp_picker *picker = new_picker(scene, GP_TIER_DEFAULT);
    for (int lap = 0; lap < WARMING_LAPS; lap++) our_lap(s, picker, frames);
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        keep_least(&result.theirs, peer_lap(s, tracer, frames, INFINITY));
        keep_least(&result.ours, our_lap(s, picker, frames));
    }
    for (int i = 0; i < FRAME_COUNT; i++)
        compare(s, frames[i].ours, peer_name(tracer, frames[i].theirs), &result.answers);
    print_row(s, &result);
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    peer_destroy(tracer);
    s->arrays.items = own_items;
    arrays_pose(&s->arrays, (float)s->time);
}

void measure_moving(subject *s)
{
    if (!s->arrays.can_pose) return;
    frame frames[FRAME_COUNT];
    choose_frames(s, frames);
    race(s, frames, new_row("Moving pick, by the clip"));
}

/* In crowd every node is a root with one primitive, so item i is node i. */
static void record_transforms(subject *s, frame *now)
{
    uint32_t count = s->arrays.node_count;
    arrays_pose(&s->arrays, now->time);
    now->transforms = bench_allocate(count, sizeof(gp_mat4));
    now->world = bench_allocate(count, sizeof(matrix));
    now->items = bench_allocate(count, sizeof(item));
    for (uint32_t node = 0; node < count; node++) {
        now->world[node] = s->arrays.world[node];
        now->items[node] = s->arrays.items[node];
        now->items[node].transform = &now->world[node];
        for (int i = 0; i < 16; i++)
            now->transforms[node].m[i] = now->world[node].column[i / 4][i % 4];
    }
}

/* Two poses take turns, so that they are as fresh in the cache as a simulation's would be. */
void measure_set(subject *s)
{
    if (s->kind != WORKLOAD_CROWD) return;
    frame frames[FRAME_COUNT];
    choose_frames(s, frames);
    for (int i = 0; i < FRAME_COUNT; i++) {
        gp_vec2 pixel = frames[i].pixel;
        if (i < 2) record_transforms(s, &frames[i]);
        else frames[i] = frames[i % 2];
        frames[i].pixel = pixel;
    }
    race(s, frames, new_row("Moving pick, every transform set"));
    for (int i = 0; i < 2; i++) {
        free(frames[i].transforms);
        free(frames[i].world);
        free(frames[i].items);
    }
}
