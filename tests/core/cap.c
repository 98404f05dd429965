#include "solids.h"

#include "base/maths.h"

static const gp_vec3 low = {-1, -1, -1}, high = {1, 1, 1}, down = {0, -1, 0};
static const gp_plane floor_plan = {{0, -1, 0}, 0};

static gp_hit from_above(gp_picker *picker, double x, double z)
{
    return test_hit_along(picker, (gp_vec3){x, 9, z}, down);
}

TEST(of_a_box_inside_a_box_cut_in_half_the_inner_one_is_clicked)
{
    static test_solid box;
    test_add_box(&box, low, high);
    gp_mat4 matrices[] = {test_placed(0, 0, 0, -0.5), test_placed(0, 0, 0, 1)};
    gp_picker *picker = test_picker_of(&box, matrices, 2);
    test_cut(picker, floor_plan, false);
    CHECK_EQUAL(from_above(picker, 0.1, 0.2).kind, GP_HIT_NONE);
    test_cut(picker, floor_plan, true);
    gp_hit hit = from_above(picker, 0.1, 0.2);
    CHECK(hit.kind == GP_HIT_CAP && hit.node == 0 && hit.distance == 9 && hit.element / 2 == 3);
    CHECK_VEC3(hit.position, 0.1, 0, 0.2, 0);
    CHECK_VEC3(hit.normal, 0, 1, 0, 0);
    CHECK_EQUAL(from_above(picker, 0, 0).node, 0);
    CHECK_EQUAL(from_above(picker, 0.7, 0.7).node, 1);
    CHECK_EQUAL(from_above(picker, 1.1, 0).kind, GP_HIT_NONE);
    /* From within what is kept, the cut is not seen. */
    CHECK_EQUAL(test_hit_along(picker, (gp_vec3){0.7, -0.2, 0}, (gp_vec3){0, 1, 0}).kind,
                GP_HIT_NONE);

    gp_hits hits = {0};
    gp_ray ray = {{0.1, 9, 0.2}, down};
    CHECK_OK(gp_drill_ray(picker, ray, &(gp_pick_options){.back_faces = true}, &hits, NULL));
    CHECK(hits.count == 3 && hits.items[0].kind == GP_HIT_CAP && hits.items[2].node == 1);
    gp_hits_free(&hits);

    gp_target inner = {.has_node = true, .node = 0};
    gp_override value = {.presence = GP_PRESENCE_GHOST};
    CHECK_OK(gp_scene_set_override(gp_picker_scene(picker), &inner, &value, NULL));
    CHECK_EQUAL(from_above(picker, 0.1, 0.2).node, 1);
    value.presence = GP_PRESENCE_BLOCKING;
    CHECK_OK(gp_scene_set_override(gp_picker_scene(picker), &inner, &value, NULL));
    CHECK_EQUAL(from_above(picker, 0.1, 0.2).kind, GP_HIT_NONE);
    test_picker_end(picker);
}

static gp_hit_kind kind_at_center(const gp_primitive_arrays *primitives, uint32_t count)
{
    gp_mesh_arrays mesh = {.primitives = primitives, .primitive_count = count};
    gp_model *model =
        gp_model_create(&(gp_model_arrays){.meshes = &mesh, .mesh_count = 1}, NULL, NULL);
    gp_picker *picker = test_picker_over(model, (gp_allocator){0});
    test_cut(picker, floor_plan, true);
    gp_hit_kind kind = from_above(picker, 0, 0).kind;
    test_picker_end(picker);
    return kind;
}

TEST(only_what_is_closed_and_faces_outward_has_a_cap)
{
    static test_solid box, room, cylinder;
    test_add_box(&box, low, high);
    test_add_box(&room, high, low);
    test_add_cylinder(&cylinder, 24);
    gp_primitive_arrays parts[] = {test_solid_arrays(&box, 1, 0), test_solid_arrays(&box, 0, 1),
                                   test_solid_arrays(&room, 0, 0),
                                   test_solid_arrays(&cylinder, 0, 0)};
    CHECK_EQUAL(kind_at_center(&parts[0], 1), GP_HIT_NONE);
    CHECK_EQUAL(kind_at_center(&parts[0], 2), GP_HIT_CAP);
    CHECK_EQUAL(kind_at_center(&parts[2], 1), GP_HIT_TRIANGLE);
    CHECK_EQUAL(kind_at_center(&parts[3], 1), GP_HIT_CAP);
}

enum { MAP_WIDTH = 40, MAP_HEIGHT = 30 };

/* Compares a map with the pick at each pixel, and gives those picks. */
static void check_map(gp_picker *picker, gp_camera camera, gp_hit hits[MAP_WIDTH * MAP_HEIGHT])
{
    CHECK_OK(gp_camera_resize(&camera, MAP_WIDTH, MAP_HEIGHT, NULL));
    int32_t nodes[MAP_WIDTH * MAP_HEIGHT], elements[MAP_WIDTH * MAP_HEIGHT];
    int32_t placements[MAP_WIDTH * MAP_HEIGHT];
    CHECK_OK(gp_map(picker, &camera, NULL,
                    &(gp_map_layers){.placement = placements, .node = nodes, .element = elements},
                    NULL));
    int wrong = 0;
    for (int i = 0; i < MAP_WIDTH * MAP_HEIGHT; i++) {
        int row = i / MAP_WIDTH;
        CHECK_OK(gp_pick(picker, &camera, (gp_vec2){i % MAP_WIDTH + 0.5, row + 0.5}, NULL, &hits[i],
                         NULL));
        wrong += placements[i] != hits[i].placement || nodes[i] != hits[i].node ||
                 (hits[i].kind && elements[i] != (int32_t)hits[i].element);
    }
    CHECK_EQUAL(wrong, 0);
}

static gp_hit mapped[MAP_WIDTH * MAP_HEIGHT];

TEST(a_wall_whose_triangles_are_wound_at_random_is_still_a_solid)
{
    static test_solid wall;
    for (uint64_t round = 0; round < 20; round++) {
        test_case("seed %d", (int)round);
        uint64_t seed = round;
        wall.count = 0;
        test_add_box(&wall, low, high);
        test_add_box(&wall, (gp_vec3){2, -3, -1}, (gp_vec3){4, -2, 1});
        for (uint32_t i = 0; i < wall.count; i += 3) {
            if (test_random_below(&seed, 2)) continue;
            float first[3];
            memcpy(first, wall.positions[i], sizeof first);
            memcpy(wall.positions[i], wall.positions[i + 1], sizeof first);
            memcpy(wall.positions[i + 1], first, sizeof first);
        }
        gp_primitive_arrays parts[] = {test_solid_arrays(&wall, 0, 5),
                                       test_solid_arrays(&wall, 5, 0)};
        CHECK_EQUAL(kind_at_center(parts, 2), GP_HIT_CAP);
        gp_picker *picker = test_picker_of(&wall, NULL, 0);
        test_cut(picker, floor_plan, true);
        CHECK_EQUAL(from_above(picker, 0.5, 0.5).kind, GP_HIT_CAP);
        CHECK(from_above(picker, 3, 0).kind != GP_HIT_CAP);
        check_map(picker, test_camera_at(1, 4, 2, 0), mapped);
        test_picker_end(picker);
    }
}

TEST(a_plane_that_lies_in_a_face_leaves_no_speckles)
{
    static test_solid box;
    test_add_box(&box, low, high);
    gp_picker *picker = test_picker_of(&box, NULL, 0);
    uint64_t seed = 1;
    for (int side = -1; side <= 1; side += 2) {
        test_cut(picker, (gp_plane){down, side}, true);
        for (int i = 0; i < 200; i++) {
            gp_vec3 eye = {test_random(&seed, -2, 2), test_random(&seed, 3, 9), 0.3};
            gp_hit hit = test_hit_along(picker, eye, gpi_sub((gp_vec3){0.2, side, 0.1}, eye));
            CHECK_EQUAL(hit.kind != GP_HIT_NONE, side > 0);
        }
    }
    test_picker_end(picker);
}

/* On a grid, so that many rays run exactly through edges and corners. */
TEST(caps_of_overlapping_boxes_in_one_mesh_agree_with_their_extents)
{
    enum { BOXES = 12, SIDE = 16 };
    static test_solid heap;
    for (uint64_t round = 0; round < 20; round++) {
        uint64_t seed = round;
        gp_vec3 centers[BOXES];
        heap.count = 0;
        for (int i = 0; i < BOXES; i++) {
            double x = test_random_below(&seed, 7), y = test_random_below(&seed, 6);
            centers[i] = (gp_vec3){x, y - 4.5, test_random_below(&seed, 7)};
            test_add_box(&heap, gpi_add(centers[i], low), gpi_add(centers[i], high));
        }
        gp_picker *picker = test_picker_of(&heap, NULL, 0);
        test_cut(picker, floor_plan, true);
        for (int i = 0; i < SIDE * SIDE; i++) {
            test_case("seed %d, ray %d", (int)round, i);
            int row = i / SIDE;
            gp_vec3 point = {i % SIDE * 0.5 - 1, 0, row * 0.5 - 1};
            double least = INFINITY;
            for (int k = 0; k < BOXES; k++)
                least = fmin(least, gpi_largest(gpi_sub(point, centers[k])));
            if (least != 1)
                CHECK_EQUAL(from_above(picker, point.x, point.z).kind == GP_HIT_CAP, least < 1);
        }
        test_picker_end(picker);
    }
}

TEST(a_map_shows_the_caps_that_picks_find_in_a_box_of_planes)
{
    static test_solid cylinder;
    test_add_cylinder(&cylinder, 24);
    gp_mat4 matrices[] = {test_placed(0, 0, 0, 1), test_placed(0.3, 0, 0.3, 0.4)};
    gp_picker *picker = test_picker_of(&cylinder, matrices, 2);
    gp_section section = {{floor_plan, {{0, 0, -1}, 0.4}, {{1, 0, 0}, 0.5}}, 3, true, {0}};
    CHECK_OK(gp_scene_set_section(gp_picker_scene(picker), &section, NULL));
    check_map(picker, test_camera_at(1, 2, 2, 0), mapped);
    int tops = 0, fronts = 0;
    for (size_t i = 0; i < COUNT_OF(mapped); i++) {
        gp_hit hit = mapped[i];
        if (hit.kind != GP_HIT_CAP) continue;
        CHECK(hit.position.x >= -0.5 && hit.position.y < 1e-12 && hit.position.z < 0.4 + 1e-12);
        tops += hit.normal.y > 0.99;
        fronts += hit.normal.z > 0.99;
    }
    CHECK(tops > 50 && fronts > 50);
    test_picker_end(picker);
}

TEST(any_number_of_solids_of_several_parts_may_hold_one_point)
{
    enum { BOXES = 100 };
    static test_solid box;
    test_add_box(&box, low, high);
    gp_primitive_arrays halves[] = {test_solid_arrays(&box, 0, 5), test_solid_arrays(&box, 5, 0)};
    gp_mesh_arrays mesh = {.primitives = halves, .primitive_count = 2};
    gp_model *model =
        gp_model_create(&(gp_model_arrays){.meshes = &mesh, .mesh_count = 1}, NULL, NULL);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    int32_t by_size[BOXES];
    for (int32_t i = 0; i < BOXES; i++) {
        int size = (i * 37 + 11) % BOXES;
        gp_mat4 matrix = test_placed(0, 0, 0, (size + 1) / 64.0);
        CHECK_OK(gp_scene_add(scene, model, &(gp_placement_options){.transform = &matrix},
                              &by_size[size], NULL));
    }
    gp_model_release(model);
    gp_picker *picker = gp_picker_create(scene, NULL, NULL);
    test_cut(picker, floor_plan, true);
    for (int size = 0; size < BOXES; size++) {
        gp_hit hit = from_above(picker, (size + 0.5) / 64, 0.001);
        CHECK(hit.kind == GP_HIT_CAP);
        /* The ray leaves each box through its bottom, and the smallest first. */
        CHECK_EQUAL(hit.placement, by_size[size]);
    }
    check_map(picker, test_camera_at(1, 4, 2, 0), mapped);
    check_map(picker, test_camera_at(3, 2, 1, 4), mapped);
    test_picker_end(picker);
}

TEST(a_solid_with_a_t_junction_has_a_cap_and_one_with_like_holes_all_round_has_none)
{
    static test_solid box, split;
    test_add_box(&box, low, high);
    for (uint32_t number = 0; number < 4; number++) {
        bool holed = number & 1, both_ways = number & 2;
        test_case("holed %d, wound both ways %d", holed, both_ways);
        split.count = 0;
        for (uint32_t i = 0; i < box.count; i += 3) {
            gp_vec3 at[3];
            for (uint32_t k = 0; k < 3; k++)
                at[k] = (gp_vec3){box.positions[i + k][0], box.positions[i + k][1],
                                  box.positions[i + k][2]};
            gp_vec3 on_edge = gpi_add_scaled(at[0], gpi_sub(at[1], at[0]), 0.3);
            if (!holed) test_add_facet(&split, at[0], on_edge, at[2]);
            bool turned = both_ways && i % 9 == 0;
            test_add_facet(&split, on_edge, at[1 + turned], at[2 - turned]);
        }
        gp_primitive_arrays parts[] = {test_solid_arrays(&split, 0, 0),
                                       test_solid_arrays(&split, 0, 7),
                                       test_solid_arrays(&split, 7, 0)};
        CHECK_EQUAL(kind_at_center(parts, 1) == GP_HIT_CAP, !holed);
        CHECK_EQUAL(kind_at_center(parts + 1, 2) == GP_HIT_CAP, !holed);
    }
}
