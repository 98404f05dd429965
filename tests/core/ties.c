/* Surfaces that lie in one plane, and surfaces that only nearly do. */
#include "gltf.h"
#include "solids.h"

#include "hit/tie.h"

enum { SIDE = 12, PIXELS = SIDE * SIDE };

static gp_vec3 random_direction(uint64_t *seed)
{
    double x = test_random(seed, -1, 1), y = test_random(seed, -1, 1);
    return gpi_normalize((gp_vec3){x, y, test_random(seed, -1, 1)});
}

static gp_quat random_turn(uint64_t *seed)
{
    gp_vec3 axis = random_direction(seed);
    return gp_quat_from_axis_angle(axis, test_random(seed, 0, 6));
}

/* A fan about a random point, through the corners of a rectangle at a height over z = 0. */
static int add_sheet(test_gltf *gltf, uint64_t *seed, gp_vec3 corner, const gp_trs *baked)
{
    gp_mat4 matrix = gp_mat4_from_trs(baked);
    double x = corner.x, y = corner.y, z = corner.z, share = test_random(seed, -0.9, 0.9);
    const gp_vec3 points[] = {{share * x, test_random(seed, -0.9, 0.9) * y, z},
                              {-x, -y, z},
                              {x, -y, z},
                              {x, y, z},
                              {-x, y, z},
                              {-x, -y, z}};
    float positions[COUNT_OF(points)][3];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        gp_vec3 at = gp_mat4_transform_point(&matrix, points[i]);
        memcpy(positions[i], (float[]){(float)at.x, (float)at.y, (float)at.z}, sizeof *positions);
    }
    return test_gltf_floats(gltf, "VEC3", COUNT_OF(points), positions[0]);
}

/* A rotation as an exporter writes it, in floats. */
static void add_node(test_gltf *gltf, int mesh, const gp_trs *trs, const char *more)
{
    gp_quat q = trs->rotation;
    gp_vec3 t = trs->translation;
    test_gltf_json(
        gltf, "{'mesh':%d,'rotation':[%.9g,%.9g,%.9g,%.9g],'translation':[%.17g,%.17g,%.17g]%s},",
        mesh, (float)q.x, (float)q.y, (float)q.z, (float)q.w, t.x, t.y, t.z, more);
}

/* Checks the pick, the first of all hits, the ray and both kinds of map, at every pixel. */
static void check_view(gp_picker *picker, const gp_camera *camera, int32_t wanted)
{
    int32_t nodes[2][PIXELS];
    float normals[PIXELS][3];
    CHECK_OK(gp_map(picker, camera, NULL, &(gp_map_layers){.node = nodes[0]}, NULL));
    CHECK_OK(
        gp_map(picker, camera, NULL, &(gp_map_layers){.node = nodes[1], .normal = *normals}, NULL));
    gp_hits hits = {0};
    int wrong = 0;
    for (int i = 0; i < PIXELS; i++) {
        int row = i / SIDE;
        gp_vec2 pixel = {i % SIDE + 0.5, row + 0.5};
        gp_hit hit;
        CHECK_OK(gp_pick(picker, camera, pixel, NULL, &hit, NULL));
        CHECK_OK(gp_drill(picker, camera, pixel, NULL, &hits, NULL));
        wrong += hit.node != wanted || nodes[0][i] != wanted || nodes[1][i] != wanted ||
                 hits.count < 2 || hits.items->node != wanted;
        if (camera->near_plane < 0) continue;
        CHECK_OK(gp_pick_ray(picker, gp_camera_ray(camera, pixel), NULL, &hit, NULL));
        wrong += hit.node != wanted;
    }
    CHECK_EQUAL(wrong, 0);
    gp_hits_free(&hits);
}

/* Sees no more than `reach` around the origin of a plane, at any angle down to one degree. */
static gp_camera random_view(uint64_t *seed, const gp_trs *plane, double reach, double distance)
{
    gp_mat4 matrix = gp_mat4_from_trs(plane);
    double rise = pow(10, test_random(seed, -1.8, 0)), around = test_random(seed, 0, 7);
    double run = sqrt(1 - rise * rise);
    gp_vec3 eye = gpi_scale((gp_vec3){run * cos(around), run * sin(around), rise}, distance);
    double seen = gpi_min(reach, distance) * rise / 4;
    uint32_t kind = test_random_below(seed, 4);
    gp_camera_options lens = {
        .width = SIDE, .height = SIDE, .fov = seen / distance, .orthographic = kind < 2};
    gp_camera camera;
    CHECK_OK(gp_camera_look_at(gp_mat4_transform_point(&matrix, eye), plane->translation, &lens,
                               &camera, NULL));
    if (kind > 0) return camera;
    /* Depths pass through zero. */
    camera.eye = plane->translation;
    camera.near_plane = -2 * distance;
    return camera;
}

static const gp_trs in_place = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

TEST(of_sheets_in_one_plane_the_last_wins_from_any_angle_and_distance)
{
    enum { SHEETS = 3 };
    for (uint64_t round = 0; round < 150; round++) {
        uint64_t seed = round;
        double size = pow(10, test_random(&seed, -3, 3));
        gp_trs plane = in_place;
        plane.rotation = round % 5 ? random_turn(&seed)
                                   : gp_quat_from_axis_angle((gp_vec3){1, 0, 0}, -GPI_PI / 2);
        plane.translation = gpi_scale(random_direction(&seed), round % 2 ? 30 * size : 0);
        test_gltf gltf = {0};
        test_gltf_json(&gltf, "'nodes':[");
        /* Each is set in the plane by its node, or by its vertices. */
        for (int i = 0; i < SHEETS; i++) {
            bool baked = test_random_below(&seed, 2);
            double width = size * test_random(&seed, 1, 9);
            add_sheet(&gltf, &seed, (gp_vec3){width, size * test_random(&seed, 1, 9), 0},
                      baked ? &plane : &in_place);
            add_node(&gltf, i, baked ? &in_place : &plane, "");
        }
        test_gltf_json(&gltf, "{}],'meshes':[");
        for (int i = 0; i < SHEETS; i++)
            test_gltf_json(&gltf, "{'primitives':[{'attributes':{'POSITION':%d},'mode':6}]}%s", i,
                           i + 1 < SHEETS ? "," : "]");
        gp_picker *picker = test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
        for (int view = 0; view < 4; view++) {
            test_case("seed %d, view %d", (int)round, view);
            gp_camera camera =
                random_view(&seed, &plane, size, size * pow(10, test_random(&seed, 0.5, 6)));
            check_view(picker, &camera, SHEETS - 1);
        }
        test_picker_end(picker);
    }
}

/* Two sheets under the same transform, of which the second may be skinned to a joint there. */
static gp_picker *two_sheets(uint64_t *seed, const gp_vec3 corners[2], const gp_trs *baked,
                             const gp_trs *node, bool skinned)
{
    test_gltf gltf = {0};
    for (int i = 0; i < 2; i++) add_sheet(&gltf, seed, corners[i], baked);
    test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "VEC4", 6, (const uint8_t[24]){0});
    test_gltf_floats(&gltf, "VEC4", 6,
                     (const float[24]){[0] = 1, [4] = 1, [8] = 1, [12] = 1, [16] = 1, [20] = 1});
    test_gltf_json(&gltf, "'nodes':[");
    for (int i = 0; i < 2; i++) add_node(&gltf, i, node, skinned ? ",'skin':0" : "");
    test_gltf_json(&gltf, "{}],'skins':[{'joints':[0]}],'meshes':[");
    for (int i = 0; i < 2; i++)
        test_gltf_json(
            &gltf,
            "{'primitives':[{'attributes':{'POSITION':%d,'JOINTS_0':2,'WEIGHTS_0':3},'mode':6}]}%s",
            i, i ? "]" : ",");
    return test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
}

TEST(a_tie_holds_close_to_sheets_whose_vertices_are_far_from_their_origin)
{
    for (uint64_t round = 0; round < 60; round++) {
        test_case("seed %d", (int)round);
        uint64_t seed = round;
        gp_trs plane = {gpi_scale(random_direction(&seed), 1e4), random_turn(&seed), {1, 1, 1}};
        /* A skin takes them back to the origin, where floats would be far finer. */
        gp_trs back = in_place;
        back.translation = gpi_scale(plane.translation, -1);
        gp_picker *picker =
            two_sheets(&seed, (gp_vec3[]){{5, 6, 0}, {7, 4, 0}}, &plane, &back, round % 2);
        plane.translation = in_place.translation;
        gp_camera camera = random_view(&seed, &plane, 2, 1);
        check_view(picker, &camera, 1);
        test_picker_end(picker);
    }
}

TEST(paint_above_a_wide_ground_is_hit_whichever_comes_first)
{
    for (uint64_t round = 0; round < 120; round++) {
        test_case("seed %d", (int)round);
        uint64_t seed = round;
        /* On level ground, floats tell far finer heights apart than on a slope. */
        bool level = round % 4 < 2;
        int32_t paint = (int32_t)(round % 2);
        gp_trs plane = in_place;
        if (!level) plane.rotation = random_turn(&seed);
        else plane.rotation = gp_quat_from_axis_angle((gp_vec3){0, 0, 1}, (double)round);
        gp_vec3 corners[2] = {{3000, 3000, 0}, {3000, 3000, 0}};
        corners[paint] = (gp_vec3){2, 50, level ? 1e-5 : 0.004};
        bool baked = round % 3 == 0;
        gp_picker *picker = two_sheets(&seed, corners, baked ? &plane : &in_place,
                                       baked ? &in_place : &plane, false);
        gp_camera camera = random_view(&seed, &plane, 1, pow(10, test_random(&seed, 0, 6)));
        check_view(picker, &camera, paint);
        test_picker_end(picker);
    }
}

TEST(a_long_thin_line_of_paint_in_the_ground_ties_with_it)
{
    for (uint64_t round = 0; round < 40; round++) {
        test_case("seed %d", (int)round);
        uint64_t seed = round;
        gp_vec3 corners[2] = {{3000, 3000, 0}, {3000, 3000, 0}};
        corners[round % 2].y = 0.05;
        gp_picker *picker = two_sheets(&seed, corners, &in_place, &in_place, false);
        gp_camera camera = random_view(&seed, &in_place, 0.05, pow(10, test_random(&seed, 0, 4)));
        check_view(picker, &camera, 1);
        test_picker_end(picker);
    }
}

TEST(from_far_away_an_anchor_under_paint_is_hidden)
{
    uint64_t seed = 1;
    gp_picker *picker =
        two_sheets(&seed, (gp_vec3[]){{2, 2, 0.004}, {3000, 3000, 0}}, &in_place, &in_place, false);
    gp_camera camera = test_camera_at(0, 1, 8000, 0);
    gp_hits hits = {0};
    CHECK_OK(gp_drill(picker, &camera, (gp_vec2){400, 300}, NULL, &hits, NULL));
    REQUIRE(hits.count == 2);
    for (int i = 0; i < 2; i++) {
        gp_anchor anchor;
        gp_anchor_state state;
        CHECK_OK(gp_anchor_from_hit(picker, &hits.items[i], &anchor, NULL));
        CHECK_OK(gp_anchor_locate(picker, 0, &anchor, &camera, NULL, &state, NULL));
        CHECK_EQUAL(state.hidden, i);
    }
    gp_hits_free(&hits);
    test_picker_end(picker);
}

TEST(the_last_that_nothing_hides_wins_in_any_order)
{
    gpi_placement placement = {0};
    gpi_part part = {0};
    uint64_t seed = 80;
    for (int round = 0; round < 2000; round++) {
        gpi_intersection all[5];
        double back = INFINITY;
        uint32_t wanted = 0;
        for (uint32_t i = 0; i < COUNT_OF(all); i++) {
            double front = test_random(&seed, 1, 4);
            all[i] = (gpi_intersection){.placement = &placement,
                                        .part = &part,
                                        .element = test_random_below(&seed, 1000) * 5 + i};
            all[i].interval = (gpi_interval){front, front + test_random(&seed, 0, 2)};
            back = fmin(back, all[i].interval.back);
        }
        for (size_t i = 0; i < COUNT_OF(all); i++)
            if (all[i].interval.front <= back && all[i].element > wanted) wanted = all[i].element;
        gpi_nearest nearest = {.tie.least.back = INFINITY};
        do {
            gpi_nearest_start(&nearest, nearest.tie.least.back);
            for (size_t i = 0; i < COUNT_OF(all); i++) gpi_nearest_offer(&nearest, &all[i]);
        } while (nearest.tie.in_doubt);
        CHECK_EQUAL(nearest.winner.element, wanted);
    }
}
