/* Whole pictures of picks, and a region. */
#include "figures.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1920, HEIGHT = 1080, AREA = WIDTH * HEIGHT };

typedef struct picture {
    int32_t nodes[AREA];
    float depths[AREA];
} picture;

static picture ours, theirs;

static gp_camera wide_camera(const subject *s)
{
    gp_camera camera = s->camera;
    gp_camera_resize(&camera, WIDTH, HEIGHT, NULL);
    return camera;
}

static double our_map(const subject *s, gp_picker *picker, double (*clock)(void), picture *map)
{
    gp_camera camera = wide_camera(s);
    gp_error error;
    double start = clock();
    gp_status status = gp_map(picker, &camera, &(gp_map_options){.pick = s->options},
                              &(gp_map_layers){.node = map->nodes, .depth = map->depths}, &error);
    bench_require(status == GP_OK, &error);
    return clock() - start;
}

static double their_map(const subject *s, peer *tracer, uint32_t width)
{
    gp_camera camera = wide_camera(s);
    double start = bench_cpu_time();
    peer_map(tracer, &camera, width, theirs.nodes, theirs.depths);
    return bench_cpu_time() - start;
}

static void compare_pictures(const subject *s, tally *answers)
{
    for (size_t i = 0; i < AREA; i++)
        compare(s, (answer){ours.nodes[i], 0, ours.depths[i]},
                (answer){theirs.nodes[i], 0, theirs.depths[i]}, answers);
}

void measure_map(subject *s)
{
    static const uint32_t widths[] = {16, 8, 64, 4};
    row result = new_row("1920x1080 map");
    char setting_name[64];
    peer *best = NULL;
    uint32_t best_width = 0;
    for (uint32_t i = 0; i < WARM_SETTING_COUNT * COUNT_OF(widths); i++) {
        uint32_t index = i / COUNT_OF(widths), width = widths[i % COUNT_OF(widths)];
        peer *tracer = subject_warm_peer(s, index);
        if (!tracer) continue;
        double time = their_map(s, tracer, width);
        if (time < 1.5 * result.theirs) keep_least(&time, their_map(s, tracer, width));
        if (!keep_least(&result.theirs, time)) continue;
        best = tracer, best_width = width;
        snprintf(setting_name, sizeof setting_name, "%s, %s of %u", warm_settings[index].name,
                 width == 64 ? "streams" : "packets", width);
        result.setting = setting_name;
    }
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        keep_least(&result.theirs, their_map(s, best, best_width));
        keep_least(&result.ours, our_map(s, subject_prepared(s), bench_cpu_time, &ours));
    }
    for (size_t i = 0; i < AREA; i++)
        theirs.nodes[i] = peer_name(best, (answer){.node = theirs.nodes[i]}).node;
    compare_pictures(s, &result.answers);
    print_row(s, &result);
}

void measure_threads(subject *s)
{
    if (s->kind == SUBJECT_FILE) return;
    gp_error error;
    gp_picker *pair = gp_picker_create(s->scene, &(gp_picker_options){.threads.count = 2}, &error);
    bench_require(pair && gp_picker_prepare(pair, GP_TIER_TREE, &error) == GP_OK, &error);
    row result = new_row("That map on two threads, by the wall clock");
    result.peer = "glpick on one thread";
    for (uint32_t round = 0; round < 2 * s->plan.rounds; round++) {
        keep_least(&result.theirs, our_map(s, subject_prepared(s), bench_wall_time, &theirs));
        keep_least(&result.ours, our_map(s, pair, bench_wall_time, &ours));
    }
    compare_pictures(s, &result.answers);
    print_row(s, &result);
    gp_picker_destroy(pair);
}

/* Through a square in the middle of the picture, `reach` pixels to each side. */
static double select_square(subject *s, double reach, gp_selection *selection)
{
    gp_camera camera = wide_camera(s);
    gp_picker *picker = subject_prepared(s);
    gp_error error;
    double start = bench_cpu_time();
    gp_status status =
        gp_select_rect(picker, &camera, (gp_vec2){camera.cx - reach, camera.cy - reach},
                       (gp_vec2){camera.cx + reach, camera.cy + reach},
                       &(gp_region_options){.through = true}, selection, &error);
    bench_require(status == GP_OK, &error);
    return bench_cpu_time() - start;
}

/* A node with a vertex in the square must be selected, and one wholly to one side must not. */
static void check_selection(const subject *s, double reach, const gp_selection *selection,
                            tally *answers)
{
    const arrays *all = &s->arrays;
    gp_camera camera = wide_camera(s);
    float *positions = bench_allocate((size_t)3 * all->vertex_count + 1, sizeof *positions);
    arrays_flatten(all, positions);
    size_t next = 0;
    for (const item *placed = all->items; placed < all->items + all->item_count; placed++) {
        bool selected = next < selection->count && selection->items[next].node == placed->node;
        next += selected;
        unsigned common_sides = 15;
        bool touches = false;
        for (size_t i = 0; i < all->shapes[placed->shape].vertex_count; i++) {
            const float *p = positions + 3 * (placed->first_vertex + i);
            gp_vec2 pixel;
            gp_camera_project(&camera, (gp_vec3){p[0], p[1], p[2]}, &pixel);
            double x = pixel.x - camera.cx, y = pixel.y - camera.cy;
            unsigned sides = (x < -reach) | (x > reach) << 1 | (y < -reach) << 2 | (y > reach) << 3;
            common_sides &= sides;
            touches |= sides == 0;
        }
        if (!touches && !common_sides) continue;
        answers->compared++;
        answers->agreed += selected == touches;
    }
    free(positions);
}

void measure_region(subject *s)
{
    if (s->kind != WORKLOAD_CROWD) return;
    gp_selection selection = {0};
    double low = 0, reach = HEIGHT / 2.0;
    while (reach - low > 0.1) {
        double middle = (low + reach) / 2;
        select_square(s, middle, &selection);
        if (selection.count < s->arrays.node_count / 5) low = middle;
        else reach = middle;
    }
    row result = new_row("Selecting through a rectangle, a fifth of the nodes");
    result.peer = "glpick's map";
    for (uint32_t round = 0; round < s->plan.rounds; round++) {
        keep_least(&result.theirs, our_map(s, subject_prepared(s), bench_cpu_time, &theirs));
        keep_least(&result.ours, select_square(s, reach, &selection));
    }
    check_selection(s, reach, &selection, &result.answers);
    print_row(s, &result);
    gp_selection_free(&selection);
}
