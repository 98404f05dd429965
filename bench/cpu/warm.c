/* Picks in a scene that holds still, and the memory that they take. */
#include "figures.h"

#include <stdlib.h>

static answer ours[PIXEL_COUNT], theirs[PIXEL_COUNT];

/* Both return the mean time of a pick. */
static double our_lap(const subject *s, gp_picker *picker, uint32_t first, uint32_t count)
{
    double start = bench_cpu_time();
    for (uint32_t i = first; i < first + count; i++)
        ours[i] = subject_pick(s, picker, s->pixels[i]);
    return (bench_cpu_time() - start) / count;
}

static double peer_lap(const subject *s, peer *tracer)
{
    double start = bench_cpu_time();
    for (uint32_t i = 0; i < PIXEL_COUNT; i++)
        theirs[i] = peer_pick(tracer, &s->camera, s->pixels[i]);
    return (bench_cpu_time() - start) / PIXEL_COUNT;
}

static peer *fastest_peer(subject *s, row *result)
{
    peer *best = NULL;
    for (uint32_t i = 0; i < 3 * WARM_SETTING_COUNT; i++) {
        peer *tracer = subject_warm_peer(s, i % WARM_SETTING_COUNT);
        if (!tracer || !keep_least(&result->theirs, peer_lap(s, tracer))) continue;
        best = tracer;
        result->setting = warm_settings[i % WARM_SETTING_COUNT].name;
    }
    return best;
}

static void finish(subject *s, const peer *tracer, uint32_t first, uint32_t count, row *result)
{
    for (uint32_t i = first; i < first + count; i++)
        compare(s, ours[i], peer_name(tracer, theirs[i]), &result->answers);
    print_row(s, result);
}

void measure_warm(subject *s)
{
    row result = new_row("Warm pick, prepared");
    peer *tracer = fastest_peer(s, &result);
    gp_picker *picker = subject_prepared(s);
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        keep_least(&result.theirs, peer_lap(s, tracer));
        keep_least(&result.ours, our_lap(s, picker, 0, PIXEL_COUNT));
    }
    finish(s, tracer, 0, PIXEL_COUNT, &result);
}

static gp_picker *hovered_picker(subject *s, gp_tier max_tier)
{
    gp_picker *picker = new_picker(s->scene, max_tier);
    our_lap(s, picker, 0, HOVER_COUNT);
    return picker;
}

/* The next 10,000 picks, with whatever building they still do. */
void measure_hovered(subject *s)
{
    row result = new_row("Warm pick, after 10,000 hovers");
    peer *tracer = fastest_peer(s, &result);
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        keep_least(&result.theirs, peer_lap(s, tracer));
        gp_picker *picker = hovered_picker(s, GP_TIER_DEFAULT);
        keep_least(&result.ours, our_lap(s, picker, HOVER_COUNT, HOVER_COUNT));
        gp_picker_destroy(picker);
    }
    finish(s, tracer, HOVER_COUNT, HOVER_COUNT, &result);
}

static double a_triangle(const subject *s, const gp_picker *picker)
{
    return (double)gp_picker_get_stats(picker).memory / s->arrays.triangle_count;
}

static void print_hovering_memory(subject *s, const char *figure, gp_tier max_tier)
{
    gp_picker *picker = hovered_picker(s, max_tier);
    print_row(s, &(row){figure, UNIT_BYTES_A_TRIANGLE, a_triangle(s, picker), 4,
                        .peer = "4 bytes a triangle"});
    gp_picker_destroy(picker);
}

static void find_smallest_peer(const subject *s, row *result)
{
    static const setting settings[] = {
        {"flat, medium, compact", LAYOUT_FLAT, RTC_BUILD_QUALITY_MEDIUM, RTC_SCENE_FLAG_COMPACT},
        {"flat, low, compact", LAYOUT_FLAT, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_COMPACT},
        {"instanced, compact", LAYOUT_INSTANCED, RTC_BUILD_QUALITY_MEDIUM, RTC_SCENE_FLAG_COMPACT},
    };
    for (const setting *how = settings; how < settings + COUNT_OF(settings); how++) {
        if (!peer_suits(how, &s->arrays)) continue;
        peer *tracer = peer_create(how, &s->arrays);
        if (keep_least(&result->theirs, peer_memory(tracer) / s->arrays.triangle_count))
            result->setting = how->name;
        peer_destroy(tracer);
    }
}

void measure_memory(subject *s)
{
    print_hovering_memory(s, "Memory a triangle, after 10,000 hovers", GP_TIER_DEFAULT);
    print_hovering_memory(s, "Memory a triangle, hovering with clusters only", GP_TIER_CLUSTERS);

    row result = new_row("Memory a triangle, prepared, against the fastest");
    result.unit = UNIT_BYTES_A_TRIANGLE;
    result.ours = a_triangle(s, subject_prepared(s));
    const peer *fastest = fastest_peer(s, &result);
    result.theirs = peer_memory(fastest) / s->arrays.triangle_count;
    print_row(s, &result);

    if (s->plan.quick) return;
    result.figure = "Memory a triangle, prepared, against the smallest";
    find_smallest_peer(s, &result);
    print_row(s, &result);
}

void measure_points(subject *s)
{
    enum { SCAN_COUNT = 16 };
    gp_picker *scanner = new_picker(s->scene, GP_TIER_SCAN), *picker = subject_prepared(s);
    uint32_t count = 0;
    for (uint32_t i = 0; i < PIXEL_COUNT && count < HOVER_COUNT / 10; i++)
        if (subject_pick(s, picker, s->pixels[i]).node != GP_NONE)
            s->pixels[count++] = s->pixels[i];

    row result = new_row("Pick in a cloud of points, prepared");
    result.peer = "glpick with no tree";
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        keep_least(&result.theirs, our_lap(s, scanner, 0, SCAN_COUNT));
        for (uint32_t i = 0; i < SCAN_COUNT; i++) theirs[i] = ours[i];
        keep_least(&result.ours, our_lap(s, picker, 0, count));
    }
    for (uint32_t i = 0; i < SCAN_COUNT; i++) compare(s, ours[i], theirs[i], &result.answers);
    print_row(s, &result);
    gp_picker_destroy(scanner);
}
