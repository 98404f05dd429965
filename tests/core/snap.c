#include "solids.h"

#include "base/maths.h"

static const gp_vec3 low = {-0.5, -0.5, -0.5}, high = {0.5, 0.5, 0.5};

static gp_picker *picker_of_cubes(const gp_mat4 *matrices, uint32_t count)
{
    static test_solid cube;
    cube.count = 0;
    test_add_box(&cube, low, high);
    return test_picker_of(&cube, matrices, count);
}

static gp_snapped snap_near(gp_picker *picker, const gp_camera *camera, gp_vec3 point, double right,
                            double down)
{
    gp_snapped snapped = {0};
    CHECK_OK(
        gp_snap(picker, camera, test_pixel_of(camera, point, right, down), NULL, &snapped, NULL));
    return snapped;
}

TEST(clicks_five_pixels_off_two_corners_of_a_unit_cube_measure_one)
{
    gp_picker *picker = picker_of_cubes(NULL, 0);
    gp_camera camera = test_camera_at(0, 0, 3, 0);
    gp_snapped inside = snap_near(picker, &camera, high, -3, 4);
    gp_snapped outside = snap_near(picker, &camera, (gp_vec3){-0.5, 0.5, 0.5}, -3, -4);
    CHECK(inside.kind == GP_SNAP_VERTEX && outside.kind == GP_SNAP_VERTEX);
    CHECK_EQUAL(gp_measure_distance(inside.hit.position, outside.hit.position), 1);
    CHECK_NEAR(inside.pixel.x, test_pixel_of(&camera, high, 0, 0).x, 1e-9);
    test_picker_end(picker);
}

TEST(a_snap_takes_midpoints_and_edges_but_no_diagonal_and_nothing_hidden)
{
    gp_picker *picker = picker_of_cubes(NULL, 0);
    gp_camera camera = test_camera_at(0, 0, 3, 0);
    gp_snapped snapped = snap_near(picker, &camera, (gp_vec3){0.5, 0, 0.5}, 4, 6);
    CHECK_EQUAL(snapped.kind, GP_SNAP_MIDPOINT);
    CHECK_VEC3(snapped.hit.position, 0.5, 0, 0.5, 0);
    CHECK_EQUAL(gp_measure_distance(snapped.edge[0], snapped.edge[1]), 1);
    snapped = snap_near(picker, &camera, (gp_vec3){0.5, 0.2, 0.5}, 7, 0);
    CHECK_EQUAL(snapped.kind, GP_SNAP_EDGE);
    CHECK_VEC3(snapped.hit.position, 0.5, 0.2, 0.5, 1e-12);
    CHECK_EQUAL(snap_near(picker, &camera, (gp_vec3){0, 0, 0.5}, 1, 2).kind, GP_SNAP_SURFACE);
    CHECK_EQUAL(snap_near(picker, &camera, low, 0, 0).kind, GP_SNAP_SURFACE);
    snapped = snap_near(picker, &camera, high, 8, -8);
    CHECK(snapped.kind == GP_SNAP_NONE && snapped.hit.node == GP_NONE);

    /* Head on, a far corner lies exactly behind a near one. */
    camera = test_camera_at(0, 0, 3, 2);
    gp_snap_options options = {.pick.back_faces = true};
    CHECK_OK(
        gp_snap(picker, &camera, test_pixel_of(&camera, low, -2, 2), &options, &snapped, NULL));
    CHECK_VEC3(snapped.hit.position, -0.5, -0.5, 0.5, 0);
    options.radius = NAN;
    CHECK_EQUAL(gp_snap(picker, &camera, snapped.pixel, &options, &snapped, NULL),
                GP_ERROR_ARGUMENT);
    test_picker_end(picker);
}

TEST(a_snap_looks_past_any_number_of_hidden_vertices)
{
    gp_mat4 matrices[300] = {test_placed(0, 0, 0, 1)};
    for (int i = 1; i < 300; i++) matrices[i] = test_placed(0.48, 0.48 - i * 1e-5, -2, 0.002);
    gp_picker *picker = picker_of_cubes(matrices, 300);
    gp_camera camera = test_camera_at(0, 0, 3, 2);
    gp_snapped snapped = snap_near(picker, &camera, (gp_vec3){0.48, 0.48, 0}, 0, 0);
    CHECK_VEC3(snapped.hit.position, 0.5, 0.5, 0.5, 0);
    test_picker_end(picker);
}

TEST(a_three_four_five_triangle_under_a_scaled_parent_measures_true)
{
    gp_primitive_arrays triangle = {.vertex_count = 3,
                                    .positions = (float[]){0, 0, 0, 1.5F, 0, 0, 0, 2, 0}};
    gp_mat4 twice = test_placed(0, 0, 0, 2);
    gp_node_arrays nodes[] = {{.matrix = &twice}, {.has_parent = true, .has_mesh = true}};
    gp_mesh_arrays mesh = {.primitives = &triangle, .primitive_count = 1};
    gp_model_arrays arrays = {.meshes = &mesh, .mesh_count = 1, .nodes = nodes, .node_count = 2};
    gp_picker *picker = test_picker_over(gp_model_create(&arrays, NULL, NULL), (gp_allocator){0});
    gp_camera camera = test_camera_at(2, 1, 14, 0);
    gp_vec3 a = snap_near(picker, &camera, (gp_vec3){0, 0, 0}, -3, 3).hit.position;
    gp_vec3 b = snap_near(picker, &camera, (gp_vec3){3, 0, 0}, 3, 3).hit.position;
    gp_vec3 c = snap_near(picker, &camera, (gp_vec3){0, 4, 0}, 0, -5).hit.position;
    CHECK_EQUAL(gp_measure_distance(b, c), 5);
    CHECK_NEAR(gp_measure_angle(b, a, c), M_PI / 2, 1e-15);
    CHECK_NEAR(gp_measure_angle(a, b, c), acos(0.6), 1e-15);
    CHECK_EQUAL(gp_measure_angle(a, a, c), 0);
    test_picker_end(picker);
}

TEST(lines_and_points_are_snapped_to)
{
    const float positions[] = {-1, 0, 0, 1, 0, 0};
    for (int mode = GP_MODE_POINTS; mode <= GP_MODE_LINES; mode++) {
        gp_primitive_arrays marks = {
            .vertex_count = 2, .positions = positions, .has_mode = true, .mode = (gp_mode)mode};
        gp_mat4 identity = gp_mat4_identity();
        gp_picker *picker = gp_picker_create(test_scene_of(&marks, &identity, 1), NULL, NULL);
        gp_camera camera = test_camera_at(1, 0, 4, 0);
        gp_snapped snapped = snap_near(picker, &camera, (gp_vec3){1, 0, 0}, 6, 6);
        CHECK_VEC3(snapped.hit.position, 1, 0, 0, 0);
        CHECK_EQUAL(snapped.hit.kind, mode ? GP_HIT_LINE : GP_HIT_POINT);
        CHECK_EQUAL(snap_near(picker, &camera, (gp_vec3){0, 0, 0}, 6, 6).kind,
                    mode ? GP_SNAP_MIDPOINT : GP_SNAP_NONE);
        CHECK_VEC3(snap_near(picker, &camera, (gp_vec3){0.4, 0, 0}, 0, 8).hit.position, 0.4 * mode,
                   0, 0, 1e-12);
        test_picker_end(picker);
    }
}

TEST(after_a_cut_dimensions_land_on_its_outline_and_not_on_what_was_removed)
{
    gp_picker *picker = picker_of_cubes(NULL, 0);
    test_cut(picker, (gp_plane){{0, -1, 0}, 0.1}, true);
    gp_camera camera = test_camera_at(0, 0, 3, 0);
    CHECK_EQUAL(snap_near(picker, &camera, high, 0, 0).kind, GP_SNAP_NONE);
    for (int ortho = 0; ortho <= 2; ortho += 2) {
        camera = test_camera_at(0, 3, 0, ortho);
        gp_snapped snapped = snap_near(picker, &camera, (gp_vec3){0.5, 0.1, 0.5}, 3, 4);
        CHECK_EQUAL(snapped.kind, GP_SNAP_VERTEX);
        CHECK_VEC3(snapped.hit.position, 0.5, 0.1, 0.5, 1e-12);
        /* Here the cut crosses the diagonal of a face. */
        snapped = snap_near(picker, &camera, (gp_vec3){0.1, 0.1, 0.5}, 1, 4);
        CHECK_EQUAL(snapped.kind, GP_SNAP_EDGE);
        CHECK_NEAR(snapped.hit.position.y, 0.1, 1e-12);
        CHECK_EQUAL(snap_near(picker, &camera, (gp_vec3){0, 0, 0}, 0, 0).hit.kind, GP_HIT_CAP);
    }
    test_picker_end(picker);
}

/* A cube is convex, so its own corners and edges are seen wherever nothing lies before them. */
static double plain_gap(gp_picker *picker, const gp_camera *camera, gp_vec3 point, gp_vec2 pixel)
{
    gp_vec2 seen = test_pixel_of(camera, point, 0, 0);
    double gap = hypot(seen.x - pixel.x, seen.y - pixel.y);
    if (gap > 30) return INFINITY;
    gp_ray ray = gp_camera_ray(camera, seen);
    gp_hit front = test_hit_along(picker, ray.origin, ray.direction);
    bool hidden = front.kind && front.distance < gp_measure_distance(ray.origin, point) - 1e-4;
    return hidden ? INFINITY : gap;
}

/* The least gap to a point that lies `steps` even steps along any edge. */
static double least_gap(gp_picker *picker, const gp_camera *camera, const gp_mat4 *matrices,
                        gp_vec2 pixel, int first, int last, int steps)
{
    double least = INFINITY;
    for (int edge = 0; edge < 5 * 12; edge++) {
        for (int step = first; step <= last; step++) {
            double v[5] = {(double)step / steps - 0.5, edge & 1 ? 0.5 : -0.5,
                           edge & 2 ? 0.5 : -0.5};
            memcpy(v + 3, v, 2 * sizeof *v);
            const double *xyz = v + edge / 4 % 3;
            gp_vec3 point =
                gp_mat4_transform_point(&matrices[edge / 12], (gp_vec3){xyz[0], xyz[1], xyz[2]});
            least = fmin(least, plain_gap(picker, camera, point, pixel));
        }
    }
    return least;
}

TEST(snaps_among_random_cubes_agree_with_brute_force)
{
    int found[3] = {0};
    for (uint64_t round = 0; round < 30; round++) {
        uint64_t seed = round;
        gp_mat4 matrices[5];
        /* In a row along the view, so that they hide each other but do not meet. */
        for (int i = 0; i < 5; i++) {
            gp_vec3 axis = {test_random(&seed, -1, 1), 0.5, i - 2};
            gp_trs trs = {{test_random(&seed, -0.6, 0.6), 0, 4 - 2 * i},
                          gp_quat_from_axis_angle(axis, test_random(&seed, 0, 6)),
                          {i % 2 ? -1 : 1, test_random(&seed, 0.3, 1), 1}};
            matrices[i] = gp_mat4_from_trs(&trs);
        }
        gp_picker *picker = picker_of_cubes(matrices, 5);
        gp_camera camera = test_camera_at(0.5, 1, 12, round % 2 ? 7 : 0);
        for (int i = 0; i < 18; i++) {
            test_case("seed %d, click %d", (int)round, i);
            gp_vec2 pixel = {test_random(&seed, 280, 520), test_random(&seed, 200, 400)};
            gp_snap_options options = {.radius = 30, .kinds = 1U << i % 3};
            gp_snapped snapped;
            CHECK_OK(gp_snap(picker, &camera, pixel, &options, &snapped, NULL));
            int steps = (int[]){1, 2, 200}[i % 3], skip = i % 3 == 1;
            double wanted = least_gap(picker, &camera, matrices, pixel, skip, steps - skip, steps);
            double gap = hypot(snapped.pixel.x - pixel.x, snapped.pixel.y - pixel.y);
            if (!snapped.kind) {
                CHECK(wanted == INFINITY);
                continue;
            }
            found[i % 3]++;
            CHECK_NEAR(plain_gap(picker, &camera, snapped.hit.position, pixel), gap, 1e-6);
            CHECK(gap <= wanted + 0.002 && gap >= fmin(wanted, 30) - (i % 3 == 2 ? 0.4 : 0.002));
        }
        test_picker_end(picker);
    }
    CHECK(found[0] > 40 && found[1] > 40 && found[2] > 40);
}

TEST(a_drag_follows_the_pixel_on_a_plane_or_an_axis)
{
    for (int ortho = 0; ortho <= 9; ortho += 9) {
        gp_camera camera = test_camera_at(0, 3, 4, ortho);
        gp_vec3 point = {0, 0, 0};
        gp_vec2 pixel = test_pixel_of(&camera, (gp_vec3){1, 0.5, -1}, 0, 0);
        CHECK(gp_drag_on_plane(&camera, pixel, (gp_plane){{0, 2, 0}, -1}, &point));
        CHECK_VEC3(point, 1, 0.5, -1, 1e-12);
        CHECK(!gp_drag_on_plane(&camera, pixel, (gp_plane){{0, 1, 0}, -9}, &point));
        CHECK(gp_drag_on_axis(&camera, pixel, (gp_ray){{1, 0.5, 3}, {0, 0, 5}}, &point));
        CHECK_VEC3(point, 1, 0.5, -1, 1e-12);
        CHECK(!gp_drag_on_axis(&camera, pixel, (gp_ray){{0, 0, 0}, {0, 3, 4}}, &point));
        CHECK(!gp_drag_on_plane(&camera, (gp_vec2){400, 9}, (gp_plane){{1, 0, 0}, 1}, &point));
    }
}

TEST(of_vertices_that_differ_by_rounding_the_last_is_taken)
{
    static test_solid box;
    test_add_box(&box, (gp_vec3){-1, -1, -1}, (gp_vec3){1, 1, 1});
    /* More candidates in one place than a first search keeps. The first box is a hair nearer. */
    gp_mat4 matrices[12];
    for (size_t i = 0; i < COUNT_OF(matrices); i++)
        matrices[i] = test_placed(0, 0, 0, 1 - 1e-8 * (double)i);
    gp_picker *picker = test_picker_of(&box, matrices, COUNT_OF(matrices));
    gp_camera camera = test_camera_at(3, 4, 5, 0);
    gp_snapped snapped;
    CHECK_OK(gp_snap(picker, &camera, test_pixel_of(&camera, (gp_vec3){1, 1, 1}, 2, 1), NULL,
                     &snapped, NULL));
    CHECK_EQUAL(snapped.kind, GP_SNAP_VERTEX);
    CHECK(snapped.hit.node == (int32_t)COUNT_OF(matrices) - 1);
    test_picker_end(picker);
}
