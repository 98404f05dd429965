#include "gltf.h"
#include "jumble.h"

#include "scene/motion_bounds.h"
#include "scene/pose.h"

#define HALF_ROOT 0.70710678F

static gp_scene *load_scene(test_gltf *gltf)
{
    gp_model *model = test_gltf_load(gltf);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    REQUIRE(scene && gp_scene_add(scene, model, NULL, NULL, NULL) == GP_OK);
    gp_model_release(model);
    return scene;
}

static void add_clip(test_gltf *gltf, const char *interpolation, const char *path, int output)
{
    test_gltf_json(gltf,
                   "{'samplers':[{'input':0,'output':%d,'interpolation':'%s'}],'channels':[{"
                   "'sampler':0,'target':{'node':0,'path':'%s'}}]}",
                   output, interpolation, path);
}

TEST(each_interpolation_gives_the_specified_value)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){1, 3});
    test_gltf_floats(&gltf, "VEC3", 2, (float[]){2, 0, 0, 6, 0, 0});
    test_gltf_floats(&gltf, "VEC3", 6,
                     (float[18]){99, [3] = 2, [6] = 4, [9] = -8, [12] = 6, [15] = 99});
    test_gltf_floats(&gltf, "VEC4", 2, (float[]){0, 0, 0, 2, 0, 0, -HALF_ROOT, -HALF_ROOT});
    test_gltf_json(&gltf, "'nodes':[{'translation':[0,0,7]}],'animations':[");
    static const struct {
        const char *interpolation, *path;
        int output;
    } clips[] = {{"STEP", "translation", 1},
                 {"LINEAR", "translation", 1},
                 {"CUBICSPLINE", "translation", 2},
                 {"LINEAR", "rotation", 3},
                 {"LINEAR", "scale", 1}};
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        add_clip(&gltf, clips[i].interpolation, clips[i].path, clips[i].output);
        test_gltf_json(&gltf, i + 1 < COUNT_OF(clips) ? "," : "]");
    }
    gp_scene *scene = load_scene(&gltf);
    /* Where the point (1, 0, 0) goes. A quarter of the shorter arc is 22.5 degrees. */
    static const struct {
        int32_t clip;
        double time;
        gp_vec3 point;
    } cases[] = {{0, 2.999, {3, 0, 0}}, {0, 3, {7, 0, 0}},
                 {1, -5, {3, 0, 0}},    {1, 1.5, {4, 0, 0}},
                 {1, 50, {7, 0, 0}},    {1, 60, {7, 0, 0}},
                 {2, 0, {3, 0, 0}},     {2, 2, {8, 0, 0}},
                 {2, 4, {7, 0, 0}},     {3, 1.5, {0.9238795325, 0.3826834324, 7}},
                 {4, 2, {4, 0, 7}},     {GP_NONE, 2, {1, 0, 7}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("clip %d at %g", cases[i].clip, cases[i].time);
        gp_mat4 world;
        gp_vec3 wanted = cases[i].point;
        CHECK_OK(gp_scene_set_animation(scene, 0, cases[i].clip, cases[i].time, NULL));
        CHECK_OK(gp_scene_get_transform(scene, 0, 0, GP_SPACE_WORLD, &world, NULL));
        CHECK_VEC3(gp_mat4_transform_point(&world, (gp_vec3){1, 0, 0}), wanted.x, wanted.y,
                   wanted.z, 1e-9);
    }
    gp_scene_destroy(scene);
}

TEST(a_rotation_turns_evenly_between_keys_that_are_near_or_far)
{
    const double half_angles[] = {0, 1e-5, 0.02, 0.141, 0.142, 1.5};
    for (size_t i = 0; i < COUNT_OF(half_angles); i++) {
        test_case("half angle %g", half_angles[i]);
        float z = (float)sin(half_angles[i]), w = (float)cos(half_angles[i]);
        test_gltf gltf = {0};
        test_gltf_floats(&gltf, "SCALAR", 2, (float[]){0, 1});
        test_gltf_floats(&gltf, "VEC4", 2, (float[]){0, 0, 0, 1, 0, 0, z, w});
        test_gltf_json(&gltf, "'nodes':[{}],'animations':[");
        add_clip(&gltf, "LINEAR", "rotation", 1);
        test_gltf_json(&gltf, "]");
        gp_scene *scene = load_scene(&gltf);
        gp_mat4 world;
        CHECK_OK(gp_scene_set_animation(scene, 0, 0, 0.2, NULL));
        CHECK_OK(gp_scene_get_transform(scene, 0, 0, GP_SPACE_WORLD, &world, NULL));
        CHECK_NEAR(atan2(world.m[1], world.m[0]), 0.2 * 2 * atan2((double)z, (double)w), 1e-14);
        gp_scene_destroy(scene);
    }
}

static gp_vec3 world_vertex(gp_scene *scene, uint32_t vertex, gpi_pose *pose)
{
    gpi_placement *placement = gpi_scene_find(scene, 0);
    gpi_part_pose(placement, &placement->parts[0], pose);
    return gpi_affine_point(&pose->to_world, gpi_pose_vertex(pose, vertex));
}

TEST(a_vertex_is_morphed_then_skinned_and_keeps_its_precision_far_away)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){0, 1});
    test_gltf_floats(&gltf, "VEC3", 3, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0});
    test_gltf_floats(&gltf, "VEC3", 3, (float[]){1, 0, 0, 1, 0, 0, 1, 0, 0});
    test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "VEC4", 3,
                       (uint8_t[12]){[4] = 1, [9] = 1});
    test_gltf_floats(&gltf, "VEC4", 3, (float[12]){1, [4] = 0.5F, [8] = 0.25F, 0.25F});
    test_gltf_json(&gltf,
                   "'nodes':[{'mesh':0,'skin':0,'scale':[-5,5,5]},{},{'rotation':[0,0,1,1]}],"
                   "'skins':[{'joints':[1,2]}],'meshes':[{'primitives':[{'attributes':{'POSITION':"
                   "1,'NORMAL':2,'JOINTS_0':3,'WEIGHTS_0':4},'targets':[{'POSITION':2}]}]}],"
                   "'animations':[");
    add_clip(&gltf, "LINEAR", "weights", 0);
    test_gltf_json(&gltf, "]");
    gp_scene *scene = load_scene(&gltf);
    gpi_pose pose;
    CHECK_VEC3(world_vertex(scene, 1, &pose), 0, 1, 0, 1e-7);
    CHECK(pose.mirrored && !pose.weights);
    CHECK_VEC3(gpi_pose_normal(&pose, 1), 0, 1, 0, 1e-12);
    CHECK_OK(gp_scene_set_animation(scene, 0, 0, 1, NULL));
    CHECK_VEC3(world_vertex(scene, 1, &pose), 0, 2, 0, 1e-7);
    CHECK_VEC3(world_vertex(scene, 2, &pose), 0, 1, 0, 1e-7);

    gp_mat4 far_away = test_placed(6.4e6, 0, 0, 1);
    double weight = 0.001;
    CHECK_OK(gp_scene_set_transform(scene, 0, GP_NONE, GP_SPACE_WORLD, &far_away, NULL));
    CHECK_OK(gp_scene_set_weights(scene, 0, 0, &weight, 1, NULL));
    CHECK_VEC3(world_vertex(scene, 0, &pose), 6400000.001, 0, 0, 1e-8);
    CHECK_OK(gp_scene_reset(scene, 0, 0, GP_RESET_WEIGHTS, NULL));
    CHECK_OK(gp_scene_get_weights(scene, 0, 0, &weight, 1, NULL));
    CHECK_EQUAL(weight, 1);
    gp_scene_destroy(scene);
}

static bool holds(gp_box box, gp_vec3 point)
{
    return point.x >= box.min.x && point.y >= box.min.y && point.z >= box.min.z &&
           point.x <= box.max.x && point.y <= box.max.y && point.z <= box.max.z;
}

static gp_box check_part_bounds(gpi_placement *placement, const gpi_part *part)
{
    gpi_pose pose;
    gpi_part_pose(placement, part, &pose);
    gp_box local = gpi_pose_bounds(&pose), world = gpi_box_empty();
    for (uint32_t element = 0; element < pose.geometry->element_count; element++) {
        uint32_t vertices[3];
        gpi_geometry_element(pose.geometry, element, vertices);
        for (int k = 0; k < 3; k++) {
            gp_vec3 point = gpi_pose_vertex(&pose, vertices[k]);
            if (!gpi_is_finite(point)) continue;
            CHECK(holds(local, point));
            world = gpi_box_with(world, gpi_affine_point(&pose.to_world, point));
        }
    }
    return world;
}

TEST(a_parts_box_holds_its_vertices_and_a_scenes_bounds_touch_them)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        test_case("seed %d", (int)seed);
        gp_scene *scene = test_jumble_create(seed, 8, 8, (gp_allocator){0}).scene;
        gpi_placement *placement = gpi_scene_find(scene, 1 + (int32_t)seed % 2);
        gp_box wanted = gpi_box_empty(), box;
        for (uint32_t i = 0; i < placement->part_count; i++) {
            const gpi_part *part = &placement->parts[i];
            box = check_part_bounds(placement, part);
            if (placement->model->nodes[part->node].visible) wanted = gpi_box_union(wanted, box);
        }
        CHECK_OK(gp_scene_bounds(scene, placement->id, GP_NONE, &box, NULL));
        CHECK_VEC3(box.min, wanted.min.x, wanted.min.y, wanted.min.z, 1e-8);
        CHECK_VEC3(box.max, wanted.max.x, wanted.max.y, wanted.max.z, 1e-8);
        gp_scene_destroy(scene);
    }
}

enum { SWEPT = 24, CHANNELS = 16 };

static gp_scene *load_random_clip(uint64_t *seed)
{
    static const char *const paths[] = {"translation", "rotation", "scale"};
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "SCALAR", 3, (float[]){0, 0.25F, 3});
    test_gltf_json(&gltf, "'nodes':[");
    for (int i = 0; i < SWEPT; i++) {
        test_gltf_json(&gltf,
                       "%s{'translation':[1,%g,0],'rotation':[0.6,0,0,0.8],'scale':[1,%g,-1]",
                       i ? "," : "", test_random(seed, -1, 1), test_random(seed, 0.2, 2));
        if (2 * i + 3 < SWEPT) test_gltf_json(&gltf, ",'children':[%d,%d]", 2 * i + 2, 2 * i + 3);
        test_gltf_json(&gltf, "}");
    }
    test_gltf_json(&gltf, "],'animations':[{'samplers':[");
    for (int i = 0; i < CHANNELS; i++) {
        float values[36];
        for (size_t k = 0; k < COUNT_OF(values); k++) values[k] = (float)test_random(seed, -2, 2);
        uint32_t how = test_random_below(seed, 3);
        int output =
            test_gltf_floats(&gltf, i % 3 == 1 ? "VEC4" : "VEC3", how == 2 ? 9 : 3, values);
        test_gltf_json(&gltf, "%s{'input':0,'output':%d,'interpolation':'%s'}", i ? "," : "",
                       output, interpolations[how]);
    }
    test_gltf_json(&gltf, "],'channels':[");
    for (int i = 0; i < CHANNELS; i++)
        test_gltf_json(&gltf, "%s{'sampler':%d,'target':{'node':%u,'path':'%s'}}", i ? "," : "", i,
                       test_random_below(seed, SWEPT), paths[i % 3]);
    test_gltf_json(&gltf, "]}]");
    return load_scene(&gltf);
}

TEST(a_sweep_holds_its_node_at_every_time)
{
    for (uint64_t round = 0; round < 40; round++) {
        test_case("seed %d", (int)round);
        uint64_t seed = round;
        gp_scene *scene = load_random_clip(&seed);
        gpi_placement *placement = gpi_scene_find(scene, 0);
        gp_mat4 sheared = {{1, 0, 0, 0, 2, 1, 0, 0, 0, 0.5, 3, 0, 4, 5, 6, 1}};
        CHECK_OK(gp_scene_set_transform(scene, 0, (int32_t)round % 12 - 1,
                                        (gp_space)(round / 12 % 2), &sheared, NULL));
        CHECK_OK(gp_scene_set_animation(scene, 0, 0, 1, NULL));
        gpi_motion_bounds sweeps[SWEPT];
        gpi_affine first[SWEPT];
        gpi_placement_motion_bounds(placement, sweeps);
        for (int32_t node = 0; node < SWEPT; node++) first[node] = *gpi_node_world(placement, node);
        for (int step = 0; step < 100 * SWEPT; step++) {
            int32_t node = step % SWEPT;
            CHECK_OK(gp_scene_set_animation(scene, 0, 0, test_random(&seed, -0.2, 3.2), NULL));
            const gpi_affine *world = gpi_node_world(placement, node);
            gp_vec3 vector = {test_random(&seed, -1, 1), test_random(&seed, -1, 1), 0.3};
            gp_vec3 image = gpi_affine_vector(world, vector);
            if (!sweeps[node].turns)
                CHECK(gpi_largest(gpi_sub(image, gpi_affine_vector(&first[node], vector))) == 0);
            gp_vec3 origin = gpi_affine_origin(world), still = gpi_affine_origin(&first[node]);
            CHECK(holds(sweeps[node].moves ? sweeps[node].origin : (gp_box){still, still}, origin));
            if (sweeps[node].moves)
                CHECK(gpi_length(image) <= sweeps[node].stretch * gpi_length(vector));
        }
        gp_scene_destroy(scene);
    }
}

TEST(the_sweep_of_a_node_that_only_spins_is_tight)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){0, 1});
    test_gltf_floats(&gltf, "VEC4", 2, (float[]){0, 0, 0, 1, 0, 1, 0, 0});
    test_gltf_json(&gltf, "'nodes':[{'translation':[1,2,3],'scale':[2,-3,1]},{'children':[0],"
                          "'rotation':[0.6,0,0,0.8],'scale':[1,5,2]}],'animations':[");
    add_clip(&gltf, "LINEAR", "rotation", 1);
    test_gltf_json(&gltf, "]");
    gp_scene *scene = load_scene(&gltf);
    CHECK_OK(gp_scene_set_animation(scene, 0, 0, 0, NULL));
    gpi_motion_bounds sweeps[2];
    gpi_placement_motion_bounds(gpi_scene_find(scene, 0), sweeps);
    CHECK(sweeps[0].moves && !sweeps[1].moves);
    CHECK_VEC3(gpi_box_half(sweeps[0].origin), 0, 0, 0, 1e-12);
    CHECK_NEAR(sweeps[0].stretch, 15, 1e-9);
    gp_scene_destroy(scene);
}
