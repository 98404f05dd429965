/* Surfaces that lie on each other, or nearly: the picture and the ids must show what a ray hits. */
#include "device.h"

#include <stdlib.h>

enum { MOST_SHEETS = 4, SEEDS = 6 };

/* A square in a plane z = height, as a grid, with its vertices taken through `baked`. */
typedef struct sheet {
    double x, y, height, half;
    uint32_t cells;
    bool blends; /* with an alpha of 1 */
} sheet;

static const double colors[MOST_SHEETS][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}};

static gp_vec3 through(const gp_mat4 *matrix, gp_vec3 p)
{
    const double *m = matrix->m;
    return (gp_vec3){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                     m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                     m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

static gp_mat4 random_frame(uint64_t *random, double away)
{
    double a = test_random(random, 0, 6.28), b = test_random(random, 0, 6.28);
    return (gp_mat4){{cos(a), sin(a), 0, 0, -sin(a) * cos(b), cos(a) * cos(b), sin(b), 0,
                      sin(a) * sin(b), -cos(a) * sin(b), cos(b), 0, away, -0.7 * away, 0.3 * away,
                      1}};
}

static void add_sheet(test_solid *solid, const sheet *of, const gp_mat4 *baked)
{
    for (uint32_t i = 0; i < of->cells * of->cells; i++) {
        gp_vec3 corners[4];
        for (uint32_t k = 0; k < 4; k++) {
            uint32_t column = i % of->cells + (k == 1 || k == 2), row = i / of->cells + k / 2;
            corners[k] = through(baked, (gp_vec3){of->x + of->half * (2.0 * column / of->cells - 1),
                                                  of->y + of->half * (2.0 * row / of->cells - 1),
                                                  of->height});
        }
        test_add_facet(solid, corners[i % 2], corners[i % 2 + 1], corners[i % 2 + 2]);
        test_add_facet(solid, corners[i % 2], corners[i % 2 + 2], corners[(i % 2 + 3) % 4]);
    }
}

/* Sheet i is node i, in colour i. `merged` makes them one primitive with vertex colours. */
static rig *rig_of_sheets(const sheet *sheets, uint32_t count, const gp_mat4 *baked,
                          const gp_mat4 *placed, bool merged)
{
    static test_solid solid;
    static float tints[TEST_SOLID_CORNERS][4];
    gp_material materials[MOST_SHEETS];
    gp_primitive_arrays primitives[MOST_SHEETS];
    gp_mesh_arrays meshes[MOST_SHEETS];
    gp_node_arrays nodes[MOST_SHEETS];
    solid.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = solid.count;
        add_sheet(&solid, &sheets[i], baked);
        for (uint32_t k = 4 * first; k < 4 * solid.count; k++)
            tints[k / 4][k % 4] = k % 4 < 3 ? (float)colors[i][k % 4] : 1;
        materials[i] = unlit(colors[i][0], colors[i][1], colors[i][2], 1);
        if (sheets[i].blends) materials[i].alpha_mode = GP_ALPHA_BLEND;
        primitives[i] = test_solid_arrays(&solid, first / 3, 0);
        primitives[i].has_material = true;
        primitives[i].material = (int32_t)i;
        meshes[i] = (gp_mesh_arrays){.primitives = &primitives[i], .primitive_count = 1};
        nodes[i] = (gp_node_arrays){.has_mesh = true, .mesh = (int32_t)i, .matrix = placed};
    }
    if (merged) {
        count = 1;
        materials[0] = unlit(1, 1, 1, 1);
        primitives[0] = test_solid_arrays(&solid, 0, 0);
        primitives[0].has_material = true;
        primitives[0].colors = *tints;
    }
    gp_model_arrays arrays = {.meshes = meshes,
                              .materials = materials,
                              .nodes = nodes,
                              .mesh_count = count,
                              .material_count = count,
                              .node_count = count};
    return rig_create(scene_with(gp_model_create(&arrays, NULL, NULL), (gp_allocator){0}),
                      (gp_device_limits){0});
}

typedef struct tally {
    int hits, wrong_colors, wrong_ids, wrong_picks, seen[MOST_SHEETS];
} tally;

static int sheet_of(const gp_hit *hit, const sheet *sheets)
{
    if (hit->kind == GP_HIT_NONE) return -1;
    int number = hit->node;
    for (uint32_t element = hit->element;
         element >= 2 * sheets[number].cells * sheets[number].cells; number++)
        element -= 2 * sheets[number].cells * sheets[number].cells;
    return number;
}

static int shown_at(const uint8_t *pixel)
{
    for (int i = 0; i < MOST_SHEETS; i++)
        if (abs(pixel[0] - 255 * (int)colors[i][0]) + abs(pixel[1] - 255 * (int)colors[i][1]) +
                abs(pixel[2] - 255 * (int)colors[i][2]) <
            8)
            return i;
    return -1;
}

/* Leaves out the pixels that an outline crosses, which antialiasing mixes. */
static void compare(rig *with, const sheet *sheets, tally *sum)
{
    static gp_id ids[SIDE][SIDE];
    gp_picker *picker = gp_picker_create(with->scene, NULL, NULL);
    double reach = with->draw.samples == 1 ? 0.02 : 0.5;
    rig_draw(with);
    CHECK_OK(
        gp_renderer_read_ids(with->renderer, &with->camera, 0, 0, SIDE, SIDE, NULL, *ids, NULL));
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        gp_vec2 at = {x + 0.5, y + 0.5};
        gp_hit hit, other;
        CHECK_OK(gp_pick(picker, &with->camera, at, NULL, &hit, NULL));
        int wanted = sheet_of(&hit, sheets);
        for (int k = 0; k < 9 && wanted >= 0; k++) {
            int column = k % 3, row = k / 3;
            gp_vec2 beside = {at.x + (column - 1) * reach, at.y + (row - 1) * reach};
            CHECK_OK(gp_pick(picker, &with->camera, beside, NULL, &other, NULL));
            if (sheet_of(&other, sheets) != wanted) wanted = -1;
        }
        if (wanted < 0) continue;
        sum->hits++;
        sum->seen[wanted]++;
        sum->wrong_colors += shown_at(with->pixels[y][x]) != wanted;
        other = (gp_hit){.kind = ids[y][x].node != GP_NONE,
                         .node = ids[y][x].node,
                         .element = (uint32_t)ids[y][x].element};
        sum->wrong_ids += sheet_of(&other, sheets) != wanted;
        if (i % 211) continue;
        CHECK_OK(gp_renderer_pick(with->renderer, &with->camera, at, NULL, &other, NULL));
        sum->wrong_picks += sheet_of(&other, sheets) != wanted;
    }
    gp_picker_destroy(picker);
}

/* Sees `size` around a frame's origin, from some of its front's directions and distances. */
static void check_views(rig *with, const sheet *sheets, const gp_mat4 *frame, double size,
                        uint64_t seed)
{
    uint64_t state = seed + 1000, *random = &state;
    static const double distances[] = {0.2, 1.5, 30, 2000};
    tally sum = {0};
    for (int view = 0; view < 12; view++) {
        double turn = test_random(random, 0, 6.28),
               rise = view % 3 ? test_random(random, 0.3, 1.5) : 0.08;
        double distance = size * distances[view % 4];
        gp_vec3 eye = {distance * cos(rise) * cos(turn), distance * cos(rise) * sin(turn),
                       distance * sin(rise)};
        gp_camera_options lens = {.width = SIDE,
                                  .height = SIDE,
                                  .fov = 2 * atan(fmin(size / 2 / distance, 0.7)),
                                  .orthographic = view >= 8,
                                  .ortho_height = size};
        CHECK_OK(gp_camera_look_at(through(frame, eye), through(frame, (gp_vec3){0, 0, 0}), &lens,
                                   &with->camera, NULL));
        with->draw.samples = view / 4 == 1 ? 4 : 1;
        tally one = {0};
        compare(with, sheets, &one);
        test_case("view %d of seed %llu: of %d, %d colours, %d ids and %d picks are wrong", view,
                  (unsigned long long)seed, one.hits, one.wrong_colors, one.wrong_ids,
                  one.wrong_picks);
        /* One more, for the tip of a sheet that the rays beside the centre miss. */
        CHECK(one.wrong_colors <= 1 + one.hits / 200 && one.wrong_ids <= one.hits / 200 &&
              !one.wrong_picks);
        sum.seen[0] += one.seen[0];
        sum.seen[1] += one.seen[1];
    }
    CHECK(sum.seen[0] > 200 && sum.seen[1] > 200);
}

TEST(the_last_of_sheets_in_one_plane_shows)
{
    static const sheet sheets[] = {{0, 0, 0, 2, 1, 0},
                                   {0.3, 0.2, 0, 1.25, 5, 0},
                                   {-0.5, -0.4, 0, 0.7, 2, 0},
                                   {0.1, 0.1, 0, 0.3, 7, 0}};
    gp_mat4 identity = test_placed(0, 0, 0, 1);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        bool baked = seed & 1, merged = seed % 6 >= 4;

        uint64_t random = seed;
        gp_mat4 frame = random_frame(&random, seed % 6 < 2 ? 0 : baked ? 40 : 6e6);
        rig *with =
            rig_of_sheets(sheets, 4, baked ? &frame : &identity, baked ? NULL : &frame, merged);
        check_views(with, sheets, &frame, 4, seed);
        rig_destroy(with);
    }
}

TEST(paint_shows_on_a_wide_ground_that_comes_after_it)
{
    static const sheet sheets[] = {{0, 0, 0.004, 1000, 1, 0}, {0, 0, 0, 3000, 1, 0}};
    gp_mat4 identity = test_placed(0, 0, 0, 1);
    for (uint64_t seed = 0; seed < SEEDS / 2; seed++) {

        uint64_t random = seed;
        gp_mat4 frame = seed ? random_frame(&random, 0) : identity;
        rig *with = rig_of_sheets(sheets, 2, seed & 1 ? &frame : &identity,
                                  seed & 1 ? NULL : &frame, false);
        check_views(with, sheets, &frame, 5000, seed);
        rig_destroy(with);
    }
}

TEST(blended_sheets_tie_with_opaque_ones_and_with_each_other)
{
    static const sheet sheets[] = {{0, 0, 0, 2, 2, 1},
                                   {0.3, 0.2, 0, 1.25, 3, 0},
                                   {-0.5, -0.4, 0, 0.7, 1, 1},
                                   {-0.1, 0.1, 0, 0.4, 2, 1}};
    uint64_t random = 7;
    gp_mat4 identity = test_placed(0, 0, 0, 1), frame = random_frame(&random, 3);
    rig *with = rig_of_sheets(sheets, 4, &identity, &frame, false);
    check_views(with, sheets, &frame, 4, 7);
    rig_destroy(with);
}

TEST(a_deep_orthographic_view_hides_what_lies_just_behind)
{
    gp_material materials[] = {unlit(1, 0, 0, 1), unlit(0, 1, 0, 1), unlit(0, 0, 1, 1)};
    gp_mat4 places[] = {test_placed(0, 0, 0, 1), test_placed(0.01, 0, -0.04, 1),
                        test_placed(0, 0, -1e7, 1e5)};
    /* Balls have no flat faces to find, so it is the depth buffer that must tell. */
    rig *with =
        rig_create(scene_of_materials(test_ball(24), materials, places, 3), (gp_device_limits){0});
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0.1, 0.1), 255, 0, 0, 255);
    CHECK_COLOR(rig_at(with, -0.4, 0.5), 255, 0, 0, 255);
    CHECK_COLOR(rig_at(with, 1.5, 1.5), 0, 0, 255, 255);
    rig_destroy(with);
}

TEST(a_highlight_on_a_beaten_surface_shows_only_where_that_does)
{
    static const sheet sheets[] = {{0, 0, 0, 2, 1, 0}, {0, 0, 0, 1, 3, 0}};
    gp_mat4 identity = test_placed(0, 0, 0, 1);
    rig *with = rig_of_sheets(sheets, 2, &identity, NULL, false);
    CHECK_OK(gp_renderer_set_highlight_style(with->renderer, GP_HIGHLIGHT_SELECTION,
                                             &(gp_highlight_style){.fill = {0, 0, 1, 1}}, NULL));
    CHECK_OK(gp_renderer_set_highlights(with->renderer, GP_HIGHLIGHT_SELECTION,
                                        &(gp_highlight){.target.has_node = true}, 1, NULL));
    with->draw.reuse_shading = true;
    for (int frame = 0; frame < 2; frame++) {
        rig_draw(with);
        CHECK_COLOR(rig_at(with, 0.2, 0.3), 0, 255, 0, 255);
        CHECK_COLOR(rig_at(with, 1.5, 0.3), 0, 0, 255, 255);
    }
    rig_destroy(with);
}

TEST(sheets_that_only_touch_or_lie_apart_are_drawn_once)
{
    static const sheet sheets[] = {
        {-1, 0, 0, 1, 3, 0}, {1, 0, 0, 1, 2, 0}, {0, 0, 0.01, 0.5, 1, 0}};
    uint64_t random = 3;
    gp_mat4 identity = test_placed(0, 0, 0, 1), frame = random_frame(&random, 0);
    rig *with = rig_of_sheets(sheets, 3, &frame, &identity, false);
    rig_draw(with);
    CHECK_EQUAL(gp_renderer_get_stats(with->renderer).elements, 2 * (9 + 4 + 1));
    rig_destroy(with);
}
