#include "solids.h"

#include "base/maths.h"

static gp_hit hit_on(uint32_t element)
{
    return (gp_hit){.kind = GP_HIT_TRIANGLE, .instance = GP_NONE, .element = element};
}

static size_t count_faces(const test_solid *solid, double angle)
{
    gp_picker *picker = test_picker_of(solid, NULL, 0);
    gp_face face = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < solid->count / 3; i++) {
        gp_hit hit = hit_on(i);
        CHECK_OK(gp_face_find(picker, &hit, &(gp_face_options){.angle = angle}, &face, NULL));
        count += face.id == i;
    }
    gp_face_free(&face);
    test_picker_end(picker);
    return count;
}

TEST(a_cube_has_six_faces_and_a_capped_cylinder_three)
{
    static test_solid cube, cylinder, prism;
    test_add_box(&cube, (gp_vec3){0, 0, 0}, (gp_vec3){1, 1, 1});
    test_add_cylinder(&cylinder, 48);
    test_add_cylinder(&prism, 12);
    CHECK_EQUAL(count_faces(&cube, 0), 6);
    CHECK_EQUAL(count_faces(&cube, 2), 1);
    CHECK_EQUAL(count_faces(&cylinder, 0), 3);
    CHECK_EQUAL(count_faces(&cylinder, 0.01), 50);
    CHECK_EQUAL(count_faces(&prism, 0), 3);
}

TEST(a_face_survives_a_sliver_a_flipped_triangle_and_a_second_side)
{
    static test_solid sliver, flipped, sheet;
    gp_vec3 a = {0, 0, 0}, b = {2, 0, 0}, middle = {1, 0, 0}, up = {1, 1, 0}, down = {1, -1, 0};
    test_add_facet(&sliver, a, b, up);
    test_add_facet(&sliver, a, middle, b);
    test_add_facet(&sliver, middle, a, down);
    test_add_facet(&sliver, b, middle, down);
    CHECK_EQUAL(count_faces(&sliver, 0), 1);
    test_add_facet(&flipped, a, b, up);
    test_add_facet(&flipped, a, b, down);
    CHECK_EQUAL(count_faces(&flipped, 0), 1);
    sheet = flipped;
    test_add_facet(&sheet, b, a, up);
    test_add_facet(&sheet, b, a, down);
    CHECK_EQUAL(count_faces(&sheet, 0), 2);
}

TEST(area_and_outline_are_those_of_the_pose)
{
    static test_solid cylinder;
    test_add_cylinder(&cylinder, 48);
    gp_mat4 matrix = test_placed(0, 10, 0, -3);
    gp_picker *picker = test_picker_of(&cylinder, &matrix, 1);
    gp_face face = {0};
    gp_hit hit = test_hit_along(picker, (gp_vec3){0.1, 20, 0.2}, (gp_vec3){0, -1, 0});
    CHECK_OK(gp_face_find(picker, &hit, NULL, &face, NULL));
    CHECK(face.id == 3 && face.element_count == 48 && face.outline_count == 48);
    CHECK_NEAR(face.area, 9 * 24 * sin(M_PI / 24), 1e-5);
    for (size_t i = 0; i < 2 * face.outline_count; i++)
        CHECK_NEAR(gp_measure_distance(face.outline[i], (gp_vec3){0, 13, 0}), 3, 1e-6);
    /* The seam is no border. */
    hit = hit_on(0);
    CHECK_OK(gp_face_find(picker, &hit, NULL, &face, NULL));
    CHECK_EQUAL(face.outline_count, 96);
    gp_face_free(&face);
    test_picker_end(picker);
}

static gp_picker *picker_of_two_boxes(gp_allocator allocator)
{
    static test_solid boxes;
    boxes.count = 0;
    test_add_box(&boxes, (gp_vec3){0, 0, 0}, (gp_vec3){1, 1, 1});
    test_add_box(&boxes, (gp_vec3){1.001, 0, 0}, (gp_vec3){2, 2, 2});
    uint32_t ids[72];
    for (uint32_t i = 0; i < 72; i++) ids[i] = i / 6 % 6;
    gp_primitive_arrays arrays = test_solid_arrays(&boxes, 0, 0);
    arrays.ids = ids;
    gp_mesh_arrays mesh = {.primitives = &arrays, .primitive_count = 1};
    return test_picker_over(
        gp_model_create(&(gp_model_arrays){.meshes = &mesh, .mesh_count = 1}, NULL, NULL),
        allocator);
}

TEST(ids_name_faces_and_connection_names_pieces)
{
    gp_picker *picker = picker_of_two_boxes((gp_allocator){0});
    gp_face face = {0};
    gp_hit hit = hit_on(15);
    CHECK_OK(gp_face_find(picker, &hit, NULL, &face, NULL));
    CHECK(face.element_count == 4 && face.id == 2 && face.elements[3] == 15);
    CHECK_OK(gp_face_find(picker, &hit, &(gp_face_options){.ignore_ids = true}, &face, NULL));
    CHECK(face.element_count == 2 && face.id == 14 && face.area == 4);
    CHECK_OK(gp_piece_find(picker, &hit, &face, NULL));
    CHECK(face.element_count == 12 && face.id == 12 && face.outline_count == 0);

    CHECK_EQUAL(gp_face_find(picker, &hit, &(gp_face_options){.angle = 30}, &face, NULL),
                GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_piece_find(picker, &(gp_hit){0}, &face, NULL), GP_ERROR_ARGUMENT);
    hit.element = 24;
    CHECK_EQUAL(gp_piece_find(picker, &hit, &face, NULL), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(face.id, 12);
    gp_face_free(&face);
    test_picker_end(picker);
}

TEST(a_face_fails_cleanly_when_memory_does)
{
    gp_status status = GP_ERROR_MEMORY;
    for (size_t nth = 1; status != GP_OK; nth++) {
        test_heap heap = {0};
        gp_picker *picker = picker_of_two_boxes(test_allocator(&heap));
        heap.fail_at = heap.allocations + nth;
        gp_face face = {0};
        gp_hit hit = hit_on(0);
        status = gp_face_find(picker, &hit, &(gp_face_options){.ignore_ids = true}, &face, NULL);
        REQUIRE(status == (heap.allocations < heap.fail_at ? GP_OK : GP_ERROR_MEMORY));
        if (status == GP_OK) gp_face_free(&face);
        test_picker_end(picker);
        CHECK_EQUAL(heap.live, 0);
    }
}

static gp_vec3 corner_of(const test_solid *solid, uint32_t element, uint32_t k)
{
    const float *xyz = solid->positions[3 * element + k];
    return (gp_vec3){xyz[0], xyz[1], xyz[2]};
}

static gp_vec3 normal_of(const test_solid *solid, uint32_t element)
{
    gp_vec3 a = corner_of(solid, element, 0);
    return gpi_normalize(gpi_cross(gpi_sub(corner_of(solid, element, 1), a),
                                   gpi_sub(corner_of(solid, element, 2), a)));
}

/* By comparing every pair. An angle of 0 asks for a piece. */
static size_t grow_plainly(const test_solid *solid, uint32_t start, double angle, bool *members)
{
    uint32_t queue[TEST_SOLID_CORNERS / 3] = {start};
    size_t count = 1;
    members[start] = true;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t other = 0; other < solid->count / 3; other++) {
            int shared = 0;
            for (uint32_t k = 0; k < 9 && !members[other]; k++)
                shared += gp_measure_distance(corner_of(solid, queue[i], k / 3),
                                              corner_of(solid, other, k % 3)) == 0;
            bool joins = angle == 0 ? shared > 0
                                    : shared == 2 && gpi_dot(normal_of(solid, queue[i]),
                                                             normal_of(solid, other)) > cos(angle);
            if (!joins) continue;
            members[other] = true;
            queue[count++] = other;
        }
    }
    return count;
}

TEST(faces_and_pieces_of_random_terraces_agree_with_brute_force)
{
    enum { SIDE = 9 };
    static test_solid land;
    gp_face face = {0};
    for (uint64_t round = 0; round < 30; round++) {
        test_case("seed %d", (int)round);
        uint64_t seed = round;
        gp_vec3 at[SIDE * SIDE];
        for (int i = 0; i < SIDE * SIDE; i++) {
            int row = i / SIDE;
            at[i] = (gp_vec3){i % SIDE, row, test_random_below(&seed, 3) ? 0 : 0.4};
        }
        land.count = 0;
        for (int i = 0; i < SIDE * (SIDE - 1); i++) {
            if (i % SIDE == SIDE - 1 || test_random_below(&seed, 30) < round / 2) continue;
            test_add_facet(&land, at[i], at[i + 1], at[i + SIDE + 1]);
            test_add_facet(&land, at[i], at[i + SIDE + 1], at[i + SIDE]);
        }
        gp_picker *picker = test_picker_of(&land, NULL, 0);
        for (int i = 0; i < 8; i++) {
            gp_hit hit = hit_on(test_random_below(&seed, land.count / 3));
            gp_face_options options = {.angle = 0.15 * (i % 4)};
            CHECK_OK(i % 4 ? gp_face_find(picker, &hit, &options, &face, NULL)
                           : gp_piece_find(picker, &hit, &face, NULL));
            bool members[2 * SIDE * SIDE] = {0};
            CHECK_EQUAL(face.element_count,
                        grow_plainly(&land, hit.element, options.angle, members));
            for (size_t k = 0; k < face.element_count; k++)
                CHECK(members[face.elements[k]] && (!k || face.elements[k - 1] < face.elements[k]));
        }
        test_picker_end(picker);
    }
    gp_face_free(&face);
}

TEST(all_the_triangles_on_an_edge_join_its_face_or_it_is_an_error)
{
    static test_solid pile;
    gp_face face = {0};
    for (uint32_t count = 256; count <= 257; count++) {
        while (pile.count < 3 * count) {
            gp_vec3 from = {0, 0, 0}, to = {1, 0, 0}, tip = {0.5, 1 + pile.count, 0};
            if (pile.count % 2) test_add_facet(&pile, to, from, gpi_scale(tip, -1));
            else test_add_facet(&pile, from, to, tip);
        }
        gp_picker *picker = test_picker_of(&pile, NULL, 0);
        gp_hit hit = test_hit_along(picker, (gp_vec3){0.5, 0.5, 1}, (gp_vec3){0, 0, -1});
        CHECK_EQUAL(gp_face_find(picker, &hit, NULL, &face, NULL),
                    count == 256 ? GP_OK : GP_ERROR_LIMIT);
        CHECK_EQUAL(face.element_count, 256);
        test_picker_end(picker);
    }
    gp_face_free(&face);
}

/* Sweeps a profile along z. */
static void add_profile(test_solid *solid, const double (*runs)[3], size_t count)
{
    gp_vec3 at = {0, 0, 0}, up = {0, 0, 5};
    double heading = 0.3;
    for (size_t i = 0; i < count; i++) {
        for (int step = 0; step < (int)runs[i][0]; step++) {
            heading += runs[i][2] / 2;
            gp_vec3 next = gpi_add_scaled(at, (gp_vec3){cos(heading), sin(heading), 0}, runs[i][1]);
            heading += runs[i][2] / 2;
            test_add_facet(solid, at, next, gpi_add(next, up));
            test_add_facet(solid, at, gpi_add(next, up), gpi_add(at, up));
            at = next;
        }
    }
}

TEST(a_face_stops_at_fillets_unless_an_angle_is_given)
{
    /* Steps, their length and their turn: a plane, a fillet, a plane, a fillet and a curved wall.
     */
    static const double runs[][3] = {
        {3, 2, 0}, {6, 0.1, 0.26}, {1, 4, 0}, {6, 0.1, 0.26}, {12, 0.25, 0.05}};
    static test_solid part;
    add_profile(&part, runs, COUNT_OF(runs));
    CHECK_EQUAL(count_faces(&part, 0), 5);
    CHECK_EQUAL(count_faces(&part, GPI_PI / 6), 1);
}
