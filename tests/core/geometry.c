#include "engine.h"
#include "gltf.h"
#include "solids.h"

#include <stdlib.h>

/* From (0, 0) to (1, 1), facing +z. Triangle 0 is the lower right half. */
static const float square[4][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
static const uint32_t square_indices[] = {0, 1, 2, 0, 2, 3};
static const gp_geometry_streams square_streams = {
    .vertex_count = 4, .index_count = 6, .positions.data = square, .indices.data = square_indices};
static const gp_geometry_options borrowed = {.borrow = true};

/* The geometry is placement 0, which holds its only reference. */
static gp_picker *show(const gp_geometry_streams *streams, const gp_geometry_options *options)
{
    gp_error error = {0};
    gp_geometry *geometry = gp_geometry_create(streams, options, &error);
    CHECK_TEXT(error.message, "");
    gp_scene *scene = gp_scene_create(NULL, NULL);
    REQUIRE(gp_scene_add_geometry(scene, geometry, NULL, NULL, NULL) == GP_OK);
    gp_geometry_release(geometry);
    return gp_picker_create(scene, NULL, NULL);
}

static gp_geometry *geometry_of(gp_picker *picker)
{
    return gp_scene_get_geometry(gp_picker_scene(picker), 0);
}

static gp_hit from_above(gp_picker *picker, double x, double y)
{
    return test_hit_along(picker, (gp_vec3){x, y, 10}, (gp_vec3){0, 0, -1});
}

static int32_t element_at(gp_picker *picker, double x, double y)
{
    return (int32_t)from_above(picker, x, y).element;
}

static gp_box bounds_of(gp_picker *picker)
{
    gp_box box = {0};
    CHECK_OK(gp_scene_bounds(gp_picker_scene(picker), GP_NONE, GP_NONE, &box, NULL));
    return box;
}

static gp_matrices doubles(const gp_mat4 *matrices, uint32_t count)
{
    return (gp_matrices){.stream = {.data = matrices, .format = GP_FORMAT_FLOAT64}, .count = count};
}

#define CHECK_REFUSED(call, words)                                                                 \
    do {                                                                                           \
        gp_error error = {0};                                                                      \
        call;                                                                                      \
        CHECK_EQUAL(error.status, GP_ERROR_ARGUMENT);                                              \
        if (!strstr(error.message, words)) CHECK_TEXT(error.message, words);                       \
    } while (0)

/* Lays out items at an odd address, in a block that ends with the last, so that a sanitizer sees a
 * read past it. Each number is `size` bytes of one of `bits`. */
static uint8_t *lay_out(const uint64_t *bits, size_t items, size_t width, size_t size, size_t gap)
{
    size_t stride = width * size + gap;
    uint8_t *block = malloc(1 + items * stride - gap);
    REQUIRE(block);
    memset(block, 0xff, 1 + items * stride - gap);
    for (size_t i = 0; i < items * width; i++)
        memcpy(block + 1 + i / width * stride + i % width * size, &bits[i], size);
    return block;
}

TEST(positions_come_in_every_format_and_stride)
{
    static const struct {
        gp_format format;
        size_t size;
        uint64_t low_bits, high_bits;
        double low, high;
    } cases[] = {
        {GP_FORMAT_DEFAULT, 4, 0xbf800000, 0x40000000, -1, 2},
        {GP_FORMAT_FLOAT16, 2, 0x8001, 0x4100, -0x1p-24, 2.5},
        {GP_FORMAT_FLOAT32, 4, 0xbf800000, 0x40000000, -1, 2},
        {GP_FORMAT_FLOAT64, 8, 0xbff0000000000000, 0x4000000000000000, -1, 2},
        {GP_FORMAT_INT8, 1, 0x80, 3, -128, 3},
        {GP_FORMAT_UINT8, 1, 1, 0x80, 1, 128},
        {GP_FORMAT_INT16, 2, 0xfffe, 300, -2, 300},
        {GP_FORMAT_UINT16, 2, 2, 0xfffe, 2, 65534},
        {GP_FORMAT_INT32, 4, 0xfffffffe, 70000, -2, 70000},
        {GP_FORMAT_UINT32, 4, 0, 0x80000000, 0, 0x1p31},
        {GP_FORMAT_INT64, 8, UINT64_MAX, (uint64_t)1 << 33, -1, 0x1p33},
        {GP_FORMAT_SNORM8, 1, 0x80, 0x7f, -1, 1},
        {GP_FORMAT_UNORM8, 1, 51, 0xff, 0.2, 1},
        {GP_FORMAT_SNORM16, 2, 0x8000, 0x7fff, -1, 1},
        {GP_FORMAT_UNORM16, 2, 13107, 0xffff, 0.2, 1},
    };
    for (size_t i = 0; i < 4 * COUNT_OF(cases); i++) {
        test_case("format %d, way %d", (int)cases[i / 4].format, (int)(i % 4));
        uint64_t bits[12];
        for (size_t k = 0; k < 12; k++)
            bits[k] = square[k / 3][k % 3] > 0 ? cases[i / 4].high_bits : cases[i / 4].low_bits;
        size_t size = cases[i / 4].size, gap = i % 2 * 5;
        uint8_t *block = lay_out(bits, 4, 3, size, gap);
        gp_geometry_streams streams = square_streams;
        streams.positions = (gp_stream){
            .data = block + 1, .stride = gap ? 3 * size + gap : 0, .format = cases[i / 4].format};
        gp_picker *picker = show(&streams, i & 2 ? &borrowed : NULL);
        double low = cases[i / 4].low, high = cases[i / 4].high, side = high - low;
        CHECK_VEC3(bounds_of(picker).min, low, low, low, 1e-7);
        CHECK_VEC3(bounds_of(picker).max, high, high, low, 1e-7);
        CHECK_EQUAL(element_at(picker, low + 0.25 * side, low + 0.5 * side), 1);
        test_picker_end(picker);
        free(block);
    }
}

TEST(indices_come_in_every_integer_format_and_stride)
{
    static const uint64_t bits[] = {0, 2, 3, 0, 1, 2};
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8};
    for (size_t i = 0; i < 4 * COUNT_OF(sizes); i++) {
        test_case("case %d", (int)i);
        size_t size = sizes[i / 4], gap = i % 2 * 3;
        uint8_t *block = lay_out(bits, 6, 1, size, gap);
        gp_geometry_streams streams = square_streams;
        streams.indices = (gp_stream){.data = block + 1,
                                      .stride = gap ? size + gap : 0,
                                      .format = (gp_format)(GP_FORMAT_INT8 + i / 4)};
        gp_picker *picker = show(&streams, i & 2 ? &borrowed : NULL);
        CHECK_EQUAL(element_at(picker, 0.2, 0.7), 0);
        CHECK_EQUAL(element_at(picker, 0.7, 0.2), 1);
        test_picker_end(picker);
        free(block);
    }
}

/* Equal picks over a camera's picture. Returns how many hit. */
static int compare_picks(gp_picker *picker, gp_picker *oracle, double tolerance)
{
    gp_camera camera;
    int hits = 0;
    CHECK_OK(gp_scene_frame(gp_picker_scene(oracle), NULL, &camera, NULL));
    for (int y = 3; y < 600; y += 23) {
        for (int x = 101; x < 700; x += 23) {
            gp_hit got, wanted;
            CHECK_OK(gp_pick(picker, &camera, (gp_vec2){x, y}, NULL, &got, NULL));
            CHECK_OK(gp_pick(oracle, &camera, (gp_vec2){x, y}, NULL, &wanted, NULL));
            CHECK(got.kind == wanted.kind && got.element == wanted.element);
            CHECK(got.back_face == wanted.back_face && got.has_uv == wanted.has_uv);
            gp_vec3 p = wanted.position, n = wanted.smooth_normal;
            CHECK_VEC3(got.position, p.x, p.y, p.z, tolerance);
            CHECK_VEC3(got.smooth_normal, n.x, n.y, n.z, 10 * tolerance);
            hits += wanted.kind != GP_HIT_NONE;
        }
    }
    return hits;
}

TEST(every_mode_picks_as_it_does_in_a_file)
{
    uint64_t seed = 3;
    float positions[60][3];
    uint32_t indices[47];
    for (size_t i = 0; i < 180; i++) positions[i / 3][i % 3] = (float)test_random(&seed, -1, 1);
    for (uint32_t i = 0; i < COUNT_OF(indices); i++) indices[i] = 7 * i % 60;
    for (int i = 0; i < 2 * (GP_MODE_TRIANGLE_FAN + 1); i++) {
        test_case("mode %d, indexed %d", i / 2, i % 2);
        test_gltf gltf = {0};
        test_gltf_floats(&gltf, "VEC3", 60, positions[0]);
        test_gltf_indices(&gltf, COUNT_OF(indices), indices);
        test_gltf_json(&gltf,
                       "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},"
                       "%s'mode':%d}]}]",
                       i % 2 ? "'indices':1," : "", i / 2);
        gp_picker *oracle = test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
        gp_picker *picker = show(
            &(gp_geometry_streams){.vertex_count = 60,
                                   .index_count = i % 2 ? COUNT_OF(indices) : 0,
                                   .positions.data = positions,
                                   .indices.data = i % 2 ? indices : NULL},
            &(gp_geometry_options){.has_mode = true, .mode = (gp_mode)(i / 2), .borrow = true});
        CHECK(compare_picks(picker, oracle, 0) > 0);
        test_picker_end(picker);
        test_picker_end(oracle);
    }
}

/* The mesh with its positions for normals, as a file whose nodes 1 to 4 are its joints. */
static gp_model *file_of(const test_mesh *mesh)
{
    enum { MOST = 200 };
    float positions[MOST][3], deltas[MOST][3], weights[MOST][4];
    uint8_t joints[MOST][4];
    uint32_t count = mesh->vertex_count;
    REQUIRE(count <= MOST);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(positions[i], mesh->vertices[i].position, sizeof *positions);
        memcpy(deltas[i], mesh->vertices[i].deltas[0], sizeof *deltas);
        for (int k = 0; k < 4; k++) {
            weights[i][k] = mesh->vertices[i].weights[k] / 3.25F;
            joints[i][k] = mesh->vertices[i].joints[k] % TEST_JOINTS;
        }
    }
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", count, positions[0]);
    test_gltf_floats(&gltf, "VEC3", count, deltas[0]);
    test_gltf_floats(&gltf, "VEC4", count, weights[0]);
    test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "VEC4", count, joints);
    test_gltf_indices(&gltf, (size_t)3 * mesh->triangle_count, mesh->triangles[0]);
    test_gltf_json(&gltf, "'nodes':[{'mesh':0,'skin':0},{},{},{},{}],'skins':[{'joints':[1,2,3,4]}]"
                          ",'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':0,"
                          "'WEIGHTS_0':2,'JOINTS_0':3},'indices':4,'targets':[{'POSITION':1,"
                          "'NORMAL':1},{'POSITION':1}]}]}]");
    return test_gltf_load(&gltf);
}

TEST(a_skinned_and_morphed_mesh_picks_as_it_does_in_a_file)
{
    uint64_t seed = 8;
    test_mesh mesh = {0};
    test_mesh_shape(&mesh, 10, true, &seed);
    gp_stream rest = {.data = mesh.vertices->position, .stride = sizeof(test_vertex)},
              deltas = {.data = mesh.vertices->deltas[0], .stride = sizeof(test_vertex)};
    gp_morph_streams targets[] = {{.positions = deltas, .normals = deltas}, {.positions = deltas}};
    CHECK_OK(gp_geometry_update(
        mesh.geometry,
        &(gp_geometry_streams){.normals = rest, .targets = targets, .target_count = 2}, NULL));
    gp_scene *scene = gp_scene_create(NULL, NULL);
    CHECK_OK(gp_scene_add_geometry(scene, mesh.geometry, NULL, NULL, NULL));
    gp_picker *picker = gp_picker_create(scene, NULL, NULL);
    gp_picker *oracle = test_picker_over(file_of(&mesh), (gp_allocator){0});
    for (int frame = 0; frame < 4; frame++) {
        test_case("frame %d", frame);
        gp_mat4 joints[TEST_JOINTS], place = test_random_matrix(&seed, (gp_vec3){0, 0, 0}, 3);
        for (int i = 0; i < TEST_JOINTS; i++)
            joints[i] =
                gp_mat4_from_trs(&(gp_trs){{0.1 * i, 0, 0},
                                           gp_quat_from_axis_angle((gp_vec3){1, i, 0}, 0.2 * frame),
                                           {1, 1, 1}});
        gp_matrices palette = doubles(joints, TEST_JOINTS);
        CHECK_OK(gp_scene_set_joints(scene, 0, &palette, NULL));
        CHECK_OK(gp_scene_set_transforms(gp_picker_scene(oracle), 0, (int32_t[]){1, 2, 3, 4},
                                         GP_SPACE_LOCAL, joints, TEST_JOINTS, NULL));
        for (int i = 0; i < 2; i++) {
            gp_scene *own = i ? scene : gp_picker_scene(oracle);
            CHECK_OK(gp_scene_set_weights(own, 0, 0, (double[]){0.3 * frame, frame % 2}, 2, NULL));
            CHECK_OK(gp_scene_set_transform(own, 0, GP_NONE, GP_SPACE_WORLD, &place, NULL));
        }
        CHECK(compare_picks(picker, oracle, 1e-4) > 20);
    }
    test_picker_end(picker);
    test_picker_end(oracle);
    test_mesh_free(&mesh);
}

static void count_call(void *user)
{
    ++*(int *)user;
}

TEST(copied_arrays_may_go_and_borrowed_ones_are_read_in_place)
{
    float positions[4][3];
    uint32_t indices[6];
    gp_geometry_streams streams = square_streams;
    streams.positions.data = memcpy(positions, square, sizeof square);
    streams.indices.data = memcpy(indices, square_indices, sizeof indices);
    int releases = 0;
    gp_picker *copy = show(&streams, NULL);
    gp_picker *view = show(
        &streams, &(gp_geometry_options){.borrow = true, .release = count_call, .user = &releases});
    CHECK_OK(gp_picker_prepare(view, GP_TIER_DEFAULT, NULL));
    for (int i = 0; i < 4; i++) positions[i][0] += 5;
    memcpy(indices, (uint32_t[]){0, 2, 3, 0, 1, 2}, sizeof indices);
    CHECK_OK(gp_geometry_update(geometry_of(view), &streams, NULL));
    CHECK_EQUAL(element_at(copy, 0.7, 0.2), 0);
    CHECK_EQUAL(element_at(view, 0.7, 0.2), GP_NONE);
    CHECK_EQUAL(element_at(view, 5.7, 0.2), 1);

    gp_geometry *kept = gp_geometry_retain(geometry_of(view));
    test_picker_end(copy);
    test_picker_end(view);
    CHECK_EQUAL(releases, 0);
    gp_geometry_release(kept);
    CHECK_EQUAL(releases, 1);
    streams.vertex_count = 2;
    CHECK(!gp_geometry_create(
        &streams, &(gp_geometry_options){.release = count_call, .user = &releases}, NULL));
    CHECK_EQUAL(releases, 2);
}

TEST(doubles_keep_their_millimetres_at_map_coordinates)
{
    const gp_vec3 site = {512345.678, 6712345.678, -4321987.654};
    gp_vec3 positions[4];
    for (int i = 0; i < 4; i++)
        positions[i] = (gp_vec3){site.x + 200 * square[i][0], site.y + 200 * square[i][1], site.z};
    gp_geometry_streams streams = square_streams;
    streams.positions = (gp_stream){.data = positions, .format = GP_FORMAT_FLOAT64};
    streams.joints = (gp_stream){.data = &(uint32_t){0}, .width = 1, .repeat = true};
    streams.weights = (gp_stream){.data = &(float){1}, .width = 1, .repeat = true};
    gp_picker *picker = show(&streams, &borrowed);
    gp_scene *scene = gp_picker_scene(picker);
    gp_mat4 lift = test_placed(0, 0, 0.001, 1);
    gp_matrices one = doubles(&lift, 1);
    for (int step = 0; step < 4; step++) {
        test_case("step %d", step);
        if (step == 1) CHECK_OK(gp_scene_set_joints(scene, 0, &one, NULL));
        if (step == 2) CHECK_OK(gp_scene_set_instances(scene, 0, &one, NULL));
        for (int i = 0; step == 3 && i < 4; i++) positions[i].z += 0.001;
        if (step == 3) CHECK_OK(gp_geometry_update(geometry_of(picker), &streams, NULL));
        double z = site.z + 0.001 * step;
        CHECK_VEC3(from_above(picker, site.x + 1e-4, site.y + 7).position, site.x + 1e-4,
                   site.y + 7, z, 2e-5);
        CHECK_EQUAL(element_at(picker, site.x - 1e-4, site.y + 7), GP_NONE);
        CHECK_VEC3(bounds_of(picker).min, site.x, site.y, z, 1e-4);
    }
    test_picker_end(picker);
}

TEST(what_is_not_finite_is_left_out)
{
    for (int i = 0; i < 4; i++) {
        test_case("case %d", i);
        double wide[4][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, i % 2 ? NAN : INFINITY, 0}};
        float narrow[4][3];
        for (int k = 0; k < 12; k++) narrow[k / 3][k % 3] = (float)wide[k / 3][k % 3];
        gp_geometry_streams streams = square_streams;
        streams.positions = i < 2 ? (gp_stream){.data = wide, .format = GP_FORMAT_FLOAT64}
                                  : (gp_stream){.data = narrow};
        gp_picker *picker = show(&streams, NULL);
        gp_scene *scene = gp_picker_scene(picker);
        gp_mat4 matrices[] = {test_placed(0, 0, 0, 1), test_placed(0, 0, 1, 1),
                              test_placed(2, 0, 0, 1), test_placed(4, 0, 0, 1)};
        matrices[1].m[i < 2 ? 5 : 12] = wide[3][1];
        gp_matrices list = doubles(matrices, 4), bad = doubles(matrices + 1, 1);
        CHECK_OK(gp_scene_set_instances(scene, 0, &list, NULL));
        CHECK_OK(gp_scene_add_geometry(scene, geometry_of(picker), NULL, NULL, NULL));
        CHECK_OK(gp_scene_move_placements(scene, &(gp_placement){1}, &bad, NULL));
        for (int prepared = 0; prepared < 2; prepared++) {
            CHECK_EQUAL(from_above(picker, 0.7, 0.2).instance, 0);
            CHECK_EQUAL(element_at(picker, 0.2, 0.7), GP_NONE);
            CHECK_VEC3(bounds_of(picker).max, 5, 1, 0, 1e-6);
            CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
        }
        test_picker_end(picker);
    }
}

TEST(joints_come_in_any_width_and_matrices_in_either_layout)
{
    /* Joint 8 has a quarter of the weight, and lifts by 4. Joints without weight may be anything.
     */
    static const uint16_t joints[9] = {0, 999, 1, 2, 3, 4, 5, 6, 8};
    static const uint8_t weights[9] = {30, 0, 30, 30, 0, 0, 0, 0, 30};
    gp_geometry_streams streams = square_streams;
    streams.joints =
        (gp_stream){.data = joints, .format = GP_FORMAT_UINT16, .width = 9, .repeat = true};
    streams.weights =
        (gp_stream){.data = weights, .format = GP_FORMAT_UNORM8, .width = 9, .repeat = true};
    gp_picker *picker = show(&streams, NULL);
    gp_scene *scene = gp_picker_scene(picker);
    float rows[9][13] = {{0}}, columns[9][16] = {{0}};
    for (size_t i = 0; i < 27; i++) rows[i / 3][i % 3 * 5] = columns[i / 3][i % 3 * 5] = 1;
    rows[8][11] = 4;
    columns[8][14] = 8;
    columns[8][3] = columns[8][15] = NAN; /* the last row is not read */

    gp_matrices palette = {.stream = {.data = rows, .stride = sizeof *rows, .width = 12},
                           .count = 9};
    CHECK_OK(gp_scene_set_joints(scene, 0, &palette, NULL));
    rows[8][11] = 100;
    CHECK_NEAR(from_above(picker, 0.5, 0.2).position.z, 1, 1e-6);
    palette = (gp_matrices){.stream.data = columns, .count = 9, .borrow = true};
    CHECK_OK(gp_scene_set_joints(scene, 0, &palette, NULL));
    CHECK_NEAR(from_above(picker, 0.5, 0.2).position.z, 2, 1e-6);
    columns[8][14] = 12;
    CHECK_OK(gp_scene_set_joints(scene, 0, &palette, NULL));
    CHECK_NEAR(from_above(picker, 0.5, 0.2).position.z, 3, 1e-6);

    palette.count = 8;
    CHECK_REFUSED(gp_scene_set_joints(scene, 0, &palette, &error), "uses 9 joints");
    streams.joints.data = (uint16_t[9]){9};
    CHECK_REFUSED(gp_geometry_update(geometry_of(picker), &streams, &error), "joint");
    CHECK_NEAR(from_above(picker, 0.5, 0.2).position.z, 3, 1e-6);
    columns[8][14] = NAN;
    palette.count = 9;
    CHECK_OK(gp_scene_set_joints(scene, 0, &palette, NULL));
    CHECK_EQUAL(element_at(picker, 0.5, 0.2), GP_NONE);
    CHECK_OK(gp_scene_set_joints(scene, 0, NULL, NULL));
    CHECK_EQUAL(from_above(picker, 0.5, 0.2).distance, 10);
    test_picker_end(picker);
}

TEST(each_placement_has_its_own_weights)
{
    static const int8_t up[3] = {0, 0, 2};
    float right[3] = {4, 0, 0};
    gp_morph_streams targets[] = {
        {.positions = {.data = up, .format = GP_FORMAT_INT8, .repeat = true}},
        {.positions = {.data = right, .repeat = true}},
        {.normals = {.data = right, .repeat = true}}};
    gp_geometry_streams streams = square_streams;
    streams.targets = targets;
    streams.target_count = 3;
    gp_picker *picker = show(&streams, &borrowed);
    gp_scene *scene = gp_picker_scene(picker);
    CHECK_OK(gp_scene_add_geometry(scene, geometry_of(picker), NULL, NULL, NULL));
    CHECK_OK(gp_scene_set_weights(scene, 1, 0, (double[]){-0.5, 0.5, 1}, 3, NULL));
    CHECK_VEC3(from_above(picker, 2.5, 0.2).position, 2.5, 0.2, -1, 1e-6);
    CHECK_EQUAL(from_above(picker, 0.5, 0.2).placement, 0);
    double weights[3];
    CHECK_OK(gp_scene_get_weights(scene, 1, 0, weights, 3, NULL));
    CHECK_EQUAL(weights[0], -0.5);

    right[0] = 20;
    CHECK_OK(gp_geometry_update(
        geometry_of(picker), &(gp_geometry_streams){.targets = targets, .target_count = 3}, NULL));
    CHECK_EQUAL(from_above(picker, 10.5, 0.2).placement, 1);
    CHECK_REFUSED(gp_scene_set_weights(scene, 1, 0, weights, 2, &error), "3 morph weights");
    CHECK_OK(gp_scene_reset(scene, 1, GP_NONE, GP_RESET_ALL, NULL));
    CHECK_EQUAL(from_above(picker, 0.5, 0.2).placement, 1);
    streams.target_count = 2;
    CHECK_REFUSED(gp_geometry_update(geometry_of(picker), &streams, &error), "3 morph targets");
    test_picker_end(picker);
}

TEST(instances_come_and_go_and_keep_their_overrides)
{
    gp_picker *picker = show(&square_streams, NULL);
    gp_scene *scene = gp_picker_scene(picker);
    gp_mat4 matrices[40], twice = test_placed(0, 0, 0, 2);
    for (int i = 0; i < 40; i++) matrices[i] = test_placed(2 * i, 0, 0, 1);
    CHECK_OK(gp_scene_set_transform(scene, 0, GP_NONE, GP_SPACE_WORLD, &twice, NULL));
    static const uint32_t counts[] = {3, 40, 1, 0, 9};
    gp_target second = {.has_node = true, .has_instance = true, .instance = 1};
    for (size_t step = 0; step < COUNT_OF(counts); step++) {
        test_case("%u instances", counts[step]);
        gp_matrices list = doubles(matrices, counts[step]);
        CHECK_OK(gp_scene_set_instances(scene, 0, &list, NULL));
        if (!step)
            CHECK_OK(gp_scene_set_override(scene, &second,
                                           &(gp_override){.presence = GP_PRESENCE_HIDDEN}, NULL));
        CHECK_EQUAL(gp_scene_objects(scene, NULL, 0), counts[step]);
        for (int32_t i = 0; i < 41; i++)
            CHECK_EQUAL(from_above(picker, 4 * i + 1.5, 0.2).instance,
                        i < (int32_t)counts[step] && i != 1 ? i : GP_NONE);
        CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
    }
    CHECK_OK(gp_scene_set_instances(scene, 0, NULL, NULL));
    CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
    gp_hit hit = from_above(picker, 1.5, 0.2);
    CHECK(hit.kind == GP_HIT_TRIANGLE && hit.instance == GP_NONE);
    CHECK(hit.node == 0 && hit.mesh == 0 && hit.primitive == 0);
    test_picker_end(picker);
}

/* Squares in a row, each a unit to the right of the last. Element i covers (i / 2 + 0.5, y), with y
 * at 0.2 when i is even and at 0.8 when it is odd. */
static void make_row(float (*positions)[3], uint32_t squares)
{
    for (uint32_t i = 0; i < 6 * squares; i++) {
        uint32_t place = i / 6;
        memcpy(positions[i], square[square_indices[i % 6]], sizeof *positions);
        positions[i][0] += (float)place;
    }
}

static gp_hit over_element(gp_picker *picker, uint32_t element)
{
    return from_above(picker, floor(element / 2.0) + 0.5, element % 2 ? 0.8 : 0.2);
}

TEST(a_range_shows_some_elements_under_their_own_numbers)
{
    static float positions[300][3];
    make_row(positions, 50);
    gp_geometry_streams streams = {.vertex_count = 300, .positions.data = positions};
    gp_picker *picker = show(&streams, &borrowed);
    static const uint32_t ranges[][2] = {
        {0, 4}, {10, 50}, {98, UINT32_MAX}, {20, 0}, {100, 5}, {UINT32_MAX, UINT32_MAX}, {40, 80}};
    for (size_t i = 0; i < 2 * COUNT_OF(ranges); i++) {
        test_case("case %d", (int)i);
        uint32_t first = ranges[i / 2][0], count = ranges[i / 2][1], shown = 0;
        CHECK_OK(gp_geometry_set_range(geometry_of(picker), first, count, NULL));
        if (i % 2) CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
        for (uint32_t k = 0; k < 100; k++) {
            bool is_in = k >= first && k - first < count;
            CHECK_EQUAL(over_element(picker, k).element, is_in ? k : UINT32_MAX);
            shown += is_in;
        }
        gp_box box = bounds_of(picker);
        if (!shown) CHECK(box.min.x > box.max.x);
        else CHECK(2 * box.min.x == first && 2 * box.max.x == first + shown);
    }
    /* The range outlasts an update that leaves nothing of it. */
    for (streams.vertex_count = 60; streams.vertex_count <= 300; streams.vertex_count += 240)
        CHECK_OK(gp_geometry_update(geometry_of(picker), &streams, NULL));
    CHECK(over_element(picker, 39).kind == GP_HIT_NONE && over_element(picker, 99).element == 99);
    test_picker_end(picker);
}

TEST(ids_name_features_and_faces)
{
    float positions[18][3];
    make_row(positions, 3);
    static const uint8_t by_element[] = {9, 9, 4, 4, 9, 0};
    uint32_t by_vertex[18];
    for (int i = 0; i < 18; i++) by_vertex[i] = i < 6 ? UINT32_MAX : 7;
    gp_geometry_streams streams = {.vertex_count = 18, .positions.data = positions};
    gp_picker *picker = show(&streams, NULL);
    CHECK(!over_element(picker, 0).has_feature_id);
    const gp_geometry_streams updates[] = {
        {.element_ids = {.data = by_element, .format = GP_FORMAT_UINT8}},
        {.vertex_ids.data = by_vertex}};
    gp_face face = {0};
    for (size_t step = 0; step < 2; step++) {
        CHECK_OK(gp_geometry_update(geometry_of(picker), &updates[step], NULL));
        for (size_t i = 0; i < 6; i++) {
            gp_hit hit = over_element(picker, (uint32_t)i);
            CHECK(hit.has_feature_id);
            CHECK_EQUAL(hit.feature_id, step ? by_vertex[3 * i] : by_element[i]);
        }
        gp_hit hit = over_element(picker, 4);
        CHECK_OK(gp_face_find(picker, &hit, NULL, &face, NULL));
        CHECK_EQUAL(face.element_count, step ? 4 : 3);
        CHECK_NEAR(face.area, step ? 2 : 1.5, 1e-9);
    }
    CHECK_OK(gp_geometry_set_range(geometry_of(picker), 3, 2, NULL));
    gp_hit hit = over_element(picker, 4);
    CHECK_OK(gp_face_find(picker, &hit, NULL, &face, NULL));
    CHECK(face.element_count == 2 && face.id == 3);
    CHECK_OK(gp_face_find(picker, &hit, &(gp_face_options){.ignore_ids = true}, &face, NULL));
    CHECK(face.id >= 3);
    CHECK_OK(gp_piece_find(picker, &hit, &face, NULL));
    CHECK(face.id >= 3);
    gp_face_free(&face);
    test_picker_end(picker);
}

static void count_release(void *user, const void *data)
{
    (void)data;
    count_call(user);
}

/* Masked by a texture whose top left and bottom right texels are clear. */
static gp_appearance *chequered(int *releases, gp_allocator allocator, gp_error *error)
{
    static const uint8_t rgba[16] = {9, 9, 9, 0, 9, 9, 9, 255, 9, 9, 9, 255, 9, 9, 9, 0};
    gp_texture_pixels texture = {
        .pixels = {.width = 2, .height = 2, .rgba = {rgba, sizeof rgba, count_release, releases}}};
    gp_material material;
    gp_material_init(&material);
    material.name = "fence";
    material.alpha_mode = GP_ALPHA_MASK;
    material.textures[GP_TEXTURE_BASE_COLOR].has_texture = true;
    material.textures[GP_TEXTURE_BASE_COLOR].texture = 0;
    return gp_appearance_create(&material, &texture, 1, &(gp_load_options){.allocator = allocator},
                                error);
}

TEST(alpha_cuts_holes)
{
    static const uint8_t uvs[4][2] = {{0, 255}, {255, 255}, {255, 0}, {0, 0}};
    gp_geometry_streams streams = square_streams;
    streams.uvs = (gp_stream){.data = uvs, .format = GP_FORMAT_UNORM8};
    gp_picker *picker = show(&streams, NULL);
    gp_scene *scene = gp_picker_scene(picker);
    CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
    int releases = 0;
    gp_appearance *fence = chequered(&releases, (gp_allocator){0}, NULL);
    CHECK_OK(gp_scene_set_appearance(scene, 0, fence, NULL));
    gp_appearance_release(fence);
    CHECK_EQUAL(element_at(picker, 0.25, 0.75), GP_NONE);
    CHECK_EQUAL(element_at(picker, 0.75, 0.25), GP_NONE);
    gp_hit hit = from_above(picker, 0.75, 0.7);
    CHECK(hit.has_uv && fabs(hit.uv.x - 0.75) < 1e-9 && fabs(hit.uv.y - 0.3) < 1e-9);
    CHECK_TEXT(hit.material_name, "fence");

    static const float faint[] = {1, 1, 1, 0.4F};
    for (uint16_t width = 3; width <= 4; width++) {
        gp_geometry_streams colors = {.colors = {.data = faint, .width = width, .repeat = true}};
        CHECK_OK(gp_geometry_update(geometry_of(picker), &colors, NULL));
        CHECK_EQUAL(element_at(picker, 0.75, 0.7), width == 3 ? 0 : GP_NONE);
    }
    CHECK_OK(gp_scene_set_appearance(scene, 0, NULL, NULL));
    CHECK_EQUAL(element_at(picker, 0.25, 0.75), 1);
    test_picker_end(picker);
    CHECK_EQUAL(releases, 1);
}

TEST(winding_mirroring_and_sides_decide_what_faces_a_ray)
{
    for (int i = 0; i < 64; i++) {
        test_case("case %d", i);
        bool clockwise = i & 1, mirrored = i & 2, double_sided = i & 4;
        gp_sides sides = (gp_sides)(i >> 4);
        gp_picker *picker = show(&square_streams, &(gp_geometry_options){.clockwise = clockwise});
        gp_scene *scene = gp_picker_scene(picker);
        gp_material material;
        gp_material_init(&material);
        material.double_sided = double_sided;
        gp_mat4 transform = test_placed(5, 0, 0, 1);
        transform.m[10] = mirrored ? -1 : 1;
        gp_part_options options = {.transform = &transform, .sides = sides};
        options.appearance = gp_appearance_create(&material, NULL, 0, NULL, NULL);
        CHECK_OK(gp_scene_add_geometry(scene, geometry_of(picker), &options, NULL, NULL));
        gp_appearance_release(options.appearance);
        if (i & 8) CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
        for (int z = -1; z <= 1; z += 2) {
            gp_hit hit = test_hit_along(picker, (gp_vec3){5.5, 0.2, z}, (gp_vec3){0, 0, -z});
            bool back = (z < 0) != (clockwise != mirrored);
            bool both = sides == GP_SIDES_BOTH || (sides == GP_SIDES_OF_MATERIAL && double_sided);
            bool seen = both || back == (sides == GP_SIDES_BACK);
            CHECK_EQUAL(hit.kind != GP_HIT_NONE, seen);
            if (seen) CHECK(hit.back_face == back && hit.normal.z == z);
        }
        test_picker_end(picker);
    }
}

TEST(a_query_can_keep_to_layers_or_to_one_placement)
{
    for (int prepared = 0; prepared < 2; prepared++) {
        gp_picker *picker = show(&square_streams, NULL);
        gp_scene *scene = gp_picker_scene(picker);
        for (int i = 1; i < 4; i++) {
            gp_mat4 transform = test_placed(0, 0, -i, 1);
            gp_part_options options = {.transform = &transform, .user_id = UINT64_MAX - (size_t)i};
            CHECK_OK(gp_scene_add_geometry(scene, geometry_of(picker), &options, NULL, NULL));
        }
        if (prepared) CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
        CHECK(gp_scene_get_layers(scene, 1) == 1 && gp_scene_get_user_id(scene, 0) == 0);
        CHECK_OK(gp_scene_set_layers(scene, 0, 0, NULL));
        CHECK_OK(gp_scene_set_layers(scene, 2, 0x80000002, NULL));
        static const struct {
            gp_pick_options options;
            gp_placement wanted;
        } cases[] = {{{.layers = 0}, 0},
                     {{.layers = UINT32_MAX}, 1},
                     {{.layers = 0x80000004, .identity_only = true}, 2},
                     {{.layers = 4}, GP_NONE},
                     {{.has_placement = true, .placement = 3}, 3},
                     {{.has_placement = true, .placement = 3, .layers = 2}, GP_NONE}};
        gp_camera camera = test_camera_at(0, 0, 5, 4);
        gp_vec2 pixel = test_pixel_of(&camera, (gp_vec3){0.5, 0.2, 0}, 0, 0);
        for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
            test_case("prepared %d, case %d", prepared, (int)i);
            gp_hit hit;
            const gp_pick_options *options = &cases[i / 2].options;
            CHECK_OK(i % 2
                         ? gp_pick(picker, &camera, pixel, options, &hit, NULL)
                         : gp_pick_ray(picker, gp_camera_ray(&camera, pixel), options, &hit, NULL));
            CHECK(hit.placement == cases[i / 2].wanted);
            CHECK(hit.user_id == (hit.placement > 0 ? UINT64_MAX - (size_t)hit.placement : 0));
        }
        test_picker_end(picker);
    }
}

TEST(an_update_keeps_ids_overrides_and_anchors_in_every_scene)
{
    float positions[18][3];
    make_row(positions, 3);
    gp_geometry_streams streams = {.vertex_count = 6, .positions.data = positions};
    gp_picker *picker = show(&streams, NULL);
    gp_scene *scene = gp_picker_scene(picker), *other = gp_scene_create(NULL, NULL);
    gp_geometry *geometry = geometry_of(picker);
    CHECK_OK(gp_scene_add_geometry(other, geometry, NULL, NULL, NULL));
    gp_picker *second = gp_picker_create(other, NULL, NULL);
    gp_hit hit = over_element(picker, 1);
    gp_target target = gp_hit_target(&hit);
    gp_anchor anchor;
    gp_anchor_state state;
    CHECK_OK(gp_anchor_from_hit(picker, &hit, &anchor, NULL));
    CHECK_OK(gp_scene_set_user_id(scene, 0, 42, NULL));
    CHECK_OK(gp_scene_set_override(scene, &target, &(gp_override){.presence = GP_PRESENCE_PASSIVE},
                                   NULL));

    uint64_t revision = gp_scene_revision(other);
    for (int i = 0; i < 18; i++) positions[i][2] = 3;
    for (streams.vertex_count = 0; streams.vertex_count <= 18; streams.vertex_count += 18) {
        CHECK_OK(gp_geometry_update(geometry, &streams, NULL));
        CHECK_EQUAL(gp_anchor_locate(picker, 0, &anchor, NULL, NULL, &state, NULL),
                    streams.vertex_count ? GP_OK : GP_ERROR_ARGUMENT);
    }
    CHECK_VEC3(state.position, 0.5, 0.8, 3, 1e-9);
    CHECK(gp_scene_revision(other) > revision);
    CHECK_EQUAL(over_element(second, 5).distance, 7);
    CHECK_EQUAL(over_element(picker, 5).kind, GP_HIT_NONE);
    CHECK_OK(gp_scene_set_override(scene, &target, NULL, NULL));
    CHECK_EQUAL(over_element(picker, 5).user_id, 42);

    static const uint32_t firsts[] = {0, 2, 1};
    for (size_t i = 0; i < COUNT_OF(firsts); i++) {
        CHECK_OK(gp_geometry_set_range(geometry, firsts[i], 4, NULL));
        CHECK_EQUAL(gp_anchor_locate(picker, 0, &anchor, NULL, NULL, &state, NULL),
                    firsts[i] > 1 ? GP_ERROR_ARGUMENT : GP_OK);
    }
    test_picker_end(picker);
    CHECK_OK(gp_geometry_update(geometry, &square_streams, NULL));
    test_picker_end(second);
}

TEST(a_geometry_may_start_empty)
{
    gp_picker *picker = show(&(gp_geometry_streams){0}, NULL);
    CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
    CHECK_EQUAL(element_at(picker, 0.2, 0.7), GP_NONE);
    CHECK_OK(gp_geometry_update(geometry_of(picker), &square_streams, NULL));
    CHECK_EQUAL(element_at(picker, 0.2, 0.7), 1);
    test_picker_end(picker);
}

TEST(bad_streams_are_refused_by_name_and_change_nothing)
{
    static const int32_t numbers[16] = {0, 1, -2}, past[] = {0, 1, 2, 0, 2, 4};
    static const float ones[16] = {1, 1, 1, 1};
    const gp_stream signed_numbers = {.data = numbers, .format = GP_FORMAT_INT32};
    const struct {
        gp_geometry_streams streams;
        const char *words;
    } cases[] = {
        {{.positions = {.data = square, .stride = 8}}, "positions have a stride of 8"},
        {{.positions = {.data = square, .width = 2}}, "positions cannot have a width of 2"},
        {{.positions = {.data = square, .format = (gp_format)99}}, "positions need"},
        {{.indices = {.data = ones, .format = GP_FORMAT_FLOAT32}}, "indices need an integer"},
        {{.indices = signed_numbers}, "index at 2 is negative"},
        {{.indices.data = past}, "index 4 is past the 4 vertices"},
        {{.colors = {.data = ones, .width = 2}}, "colors"},
        {{.vertex_ids = signed_numbers}, "id at 2"},
        {{.vertex_ids.data = past, .element_ids.data = past}, "not both"},
        {{.joints.data = numbers}, "joints and weights"},
        {{.weights.data = ones}, "joints and weights"},
        {{.joints = {.data = numbers, .width = 2}, .weights.data = ones}, "joints and weights"},
        {{.joints = signed_numbers, .weights.data = ones}, "vertex 0"},
        {{.target_count = 1}, "targets are NULL"},
        {{.reserved = {1}}, "reserved"},
    };
    gp_picker *picker = show(&square_streams, NULL);
    uint64_t revision = gp_scene_revision(gp_picker_scene(picker));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("%s", cases[i].words);
        gp_geometry_streams streams = cases[i].streams;
        streams.vertex_count = 4;
        streams.index_count = 6;
        if (!streams.positions.data) streams.positions.data = square;
        if (!streams.indices.data) streams.indices.data = square_indices;
        CHECK_REFUSED(CHECK(!gp_geometry_create(&streams, NULL, &error)), cases[i].words);
        CHECK_REFUSED(gp_geometry_update(geometry_of(picker), &streams, &error), cases[i].words);
    }
    CHECK_EQUAL(gp_scene_revision(gp_picker_scene(picker)), revision);

    gp_geometry_streams next = {.vertex_count = 3, .positions.data = square};
    CHECK_REFUSED(gp_geometry_update(geometry_of(picker), &next, &error), "past the 3 vertices");
    CHECK_OK(
        gp_geometry_update(geometry_of(picker), &(gp_geometry_streams){.uvs.data = ones}, NULL));
    next = (gp_geometry_streams){.vertex_count = 5, .positions.data = ones};
    CHECK_REFUSED(gp_geometry_update(geometry_of(picker), &next, &error), "uvs");
    CHECK_EQUAL(element_at(picker, 0.2, 0.7), 1);
    test_picker_end(picker);
}

TEST(bad_calls_are_refused)
{
    gp_picker *picker = test_picker_of(&(test_solid){.count = 3}, NULL, 0);
    gp_scene *scene = gp_picker_scene(picker);
    gp_geometry *geometry = gp_geometry_create(&square_streams, NULL, NULL);
    CHECK_OK(gp_scene_add_geometry(scene, geometry, NULL, NULL, NULL));
    gp_mat4 matrices[] = {test_placed(9, 0, 0, 1), test_placed(NAN, 0, 0, 1)};
    gp_matrices two = doubles(matrices, 2), odd = two, none = {.count = 1};
    odd.stream.width = 9;
    uint64_t revision = gp_scene_revision(scene);
    CHECK_REFUSED(gp_geometry_create(NULL, NULL, &error), "streams");
    CHECK_REFUSED(gp_geometry_create(&(gp_geometry_streams){.vertex_count = 3}, NULL, &error),
                  "positions");
    gp_geometry_options options = {.has_mode = true, .mode = (gp_mode)7};
    CHECK_REFUSED(gp_geometry_create(&square_streams, &options, &error), "mode 7");
    CHECK_REFUSED(gp_geometry_update(NULL, &square_streams, &error), "NULL");
    CHECK_REFUSED(gp_geometry_set_range(NULL, 0, 1, &error), "geometry");
    CHECK_REFUSED(gp_scene_add_geometry(scene, NULL, NULL, NULL, &error), "NULL");
    gp_part_options part = {.transform = &matrices[1]};
    CHECK_REFUSED(gp_scene_add_geometry(scene, geometry, &part, NULL, &error), "transform");
    CHECK_REFUSED(gp_scene_set_sides(scene, 1, (gp_sides)4, &error), "gp_sides");
    CHECK_REFUSED(gp_scene_set_sides(scene, 0, GP_SIDES_BOTH, &error), "holds a model");
    CHECK_REFUSED(gp_scene_set_appearance(scene, 0, NULL, &error), "holds a model");
    CHECK_REFUSED(gp_scene_set_instances(scene, 2, &two, &error), "placement 2");
    CHECK_REFUSED(gp_scene_set_instances(scene, 1, &odd, &error), "width of 9");
    CHECK_REFUSED(gp_scene_set_instances(scene, 1, &none, &error), "NULL");
    CHECK_REFUSED(gp_scene_set_joints(scene, 1, &two, &error), "no joints");
    CHECK_REFUSED(gp_scene_move_placements(scene, (gp_placement[]){1, 2}, &two, &error),
                  "placement 2");
    CHECK_REFUSED(gp_scene_set_animation(scene, 1, 0, 0, &error), "animation");
    CHECK_EQUAL(gp_scene_revision(scene), revision);
    CHECK(!gp_scene_get_geometry(scene, 0) && !gp_scene_get_geometry(scene, 2));

    gp_material material;
    gp_material_init(&material);
    material.textures[GP_TEXTURE_BASE_COLOR].has_texture = true;
    material.textures[GP_TEXTURE_BASE_COLOR].texture = 0;
    CHECK_REFUSED(gp_appearance_create(&material, NULL, 0, NULL, &error), "no texture 0");
    gp_texture_pixels texture = {
        .pixels = {.width = 2, .height = 2, .rgba = {.data = "short", .size = 5}}};
    CHECK(!gp_appearance_create(&material, &texture, 1, NULL, NULL));
    gp_geometry_release(geometry);
    test_picker_end(picker);
}

TEST(arrays_that_went_bad_in_place_are_not_read)
{
    float positions[4][3];
    uint32_t indices[6];
    gp_geometry_streams streams = square_streams;
    streams.positions.data = memcpy(positions, square, sizeof square);
    streams.indices.data = memcpy(indices, square_indices, sizeof indices);
    gp_picker *picker = show(&streams, &borrowed);
    gp_geometry *geometry = geometry_of(picker);
    gp_geometry_streams moved = {.vertex_count = 4, .positions.data = positions}, bad = moved;
    indices[5] = 1000000;
    CHECK_REFUSED(gp_geometry_update(geometry, &streams, &error), "index 1000000");
    CHECK_OK(gp_geometry_set_range(geometry, 0, 2, NULL));
    CHECK_REFUSED(gp_geometry_update(geometry, &moved, &error), "index 1000000");
    CHECK_EQUAL(element_at(picker, 0.7, 0.2), GP_NONE);
    indices[5] = 3;
    CHECK_OK(gp_geometry_update(geometry, &streams, NULL));
    CHECK_EQUAL(element_at(picker, 0.7, 0.2), 0);

    positions[1][0] = 2;
    bad.uvs = (gp_stream){.data = positions, .width = 3};
    CHECK_REFUSED(gp_geometry_update(geometry, &bad, &error), "uvs");
    CHECK_EQUAL(element_at(picker, 0.7, 0.2), GP_NONE);
    CHECK_OK(gp_geometry_update(geometry, &moved, NULL));
    CHECK_EQUAL(element_at(picker, 1.5, 0.2), 0);
    test_picker_end(picker);
}

/* Whether a call is to be made again, after it ran out of memory and changed nothing. */
static bool retries(gp_status status, gp_scene *scene, uint64_t *revision)
{
    if (status != GP_OK) {
        REQUIRE(status == GP_ERROR_MEMORY);
        CHECK_EQUAL(gp_scene_revision(scene), *revision);
    }
    *revision = gp_scene_revision(scene);
    return status != GP_OK;
}

static void use_everything(gp_allocator allocator, const gp_geometry_streams *streams)
{
    gp_error error = {0};
    gp_scene *scene = NULL;
    gp_picker *picker = NULL;
    gp_geometry *geometry = NULL;
    gp_appearance *fence = NULL;
    int made = 0, releases = 0;
    gp_geometry_options options = {
        .release = count_call, .user = &releases, .allocator = allocator};
    for (int attempt = 0; attempt < 2; attempt++) {
        made += !geometry + !fence;
        if (!geometry) geometry = gp_geometry_create(streams, &options, &error);
        if (!fence) fence = chequered(&releases, allocator, &error);
        if (!scene) scene = gp_scene_create(&(gp_scene_options){.allocator = allocator}, &error);
        if (scene && !picker)
            picker = gp_picker_create(scene, &(gp_picker_options){.threads.count = 1}, &error);
    }
    REQUIRE(geometry && fence && picker);
    CHECK(error.status == GP_OK || error.status == GP_ERROR_MEMORY);

    gp_mat4 matrices[20];
    for (int i = 0; i < 20; i++) matrices[i] = test_placed(0, 0, i ? -i : 1, 1);
    gp_matrices list = doubles(matrices, 20);
    gp_geometry_streams longer = *streams;
    longer.vertex_count *= 2;
    longer.index_count *= 2;
    uint64_t revision = gp_scene_revision(scene);
    while (retries(gp_scene_add_geometry(scene, geometry, NULL, NULL, NULL), scene, &revision)) {
    }
    while (retries(gp_scene_set_appearance(scene, 0, fence, NULL), scene, &revision)) {
    }
    while (retries(gp_scene_set_joints(scene, 0, &list, NULL), scene, &revision)) {
    }
    while (retries(gp_scene_set_instances(scene, 0, &list, NULL), scene, &revision)) {
    }
    while (retries(gp_scene_set_weights(scene, 0, 0, &(double){1}, 1, NULL), scene, &revision)) {
    }
    for (uint32_t step = 0; step < 2; step++) {
        while (retries(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL), scene, &revision)) {
        }
        gp_hit hit;
        gp_ray ray = {{5.5 + 10 * step, 0.2, 10}, {0, 0, -1}};
        while (retries(gp_pick_ray(picker, ray, NULL, &hit, NULL), scene, &revision)) {
        }
        CHECK(hit.element == 10 + 20 * step && hit.instance == 0 && hit.feature_id == 5);
        CHECK_NEAR(hit.distance, 7, 1e-6);
        while (retries(gp_geometry_update(geometry, &longer, NULL), scene, &revision)) {
        }
    }
    gp_geometry_release(geometry);
    gp_appearance_release(fence);
    test_picker_end(picker);
    CHECK_EQUAL(releases, made);
}

TEST(each_allocation_may_fail)
{
    float positions[120][3];
    uint8_t indices[120];
    make_row(positions, 20);
    for (uint8_t i = 0; i < 120; i++) indices[i] = i;
    const gp_stream up = {.data = (float[]){0, 0, 1}, .repeat = true};
    gp_geometry_streams streams = {.vertex_count = 60,
                                   .index_count = 60,
                                   .positions.data = positions,
                                   .indices = {.data = indices, .format = GP_FORMAT_UINT8},
                                   .normals = up,
                                   .colors = {.data = (float[]){1, 1, 1, 1}, .repeat = true},
                                   .uvs = {.data = (float[]){0.75F, 0.25F}, .repeat = true},
                                   .element_ids = {.data = &(uint32_t){5}, .repeat = true},
                                   .joints = {.data = (uint32_t[4]){0}, .repeat = true},
                                   .weights = {.data = (float[4]){1}, .repeat = true},
                                   .targets = &(gp_morph_streams){.positions = up},
                                   .target_count = 1};
    for (size_t failing = 1;; failing++) {
        test_case("allocation %d", (int)failing);
        test_heap heap = {.fail_at = failing};
        use_everything(test_allocator(&heap), &streams);
        CHECK_EQUAL(heap.live, 0);
        if (heap.allocations < failing) break;
    }
}

static void *measure_allocation(void *user, size_t size)
{
    *(size_t *)user += size;
    return malloc(size);
}

static void release_allocation(void *user, void *memory)
{
    (void)user;
    free(memory);
}

TEST(a_part_of_one_triangle_takes_about_a_kilobyte)
{
    size_t bytes = 0;
    gp_allocator allocator = {measure_allocation, release_allocation, &bytes};
    gp_scene *scene = gp_scene_create(&(gp_scene_options){.allocator = allocator}, NULL);
    size_t least = SIZE_MAX; /* now and then the scene's tables grow too */
    for (int i = 0; i < 8; i++) {
        bytes = 0;
        gp_geometry *geometry =
            gp_geometry_create(&(gp_geometry_streams){.vertex_count = 3, .positions.data = square},
                               &(gp_geometry_options){.allocator = allocator}, NULL);
        CHECK_OK(gp_scene_add_geometry(scene, geometry, NULL, NULL, NULL));
        gp_geometry_release(geometry);
        if (bytes < least) least = bytes;
    }
    CHECK(least > 0 && least < 1280);
    gp_scene_destroy(scene);
}
