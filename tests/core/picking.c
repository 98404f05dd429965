/* Picks whose answers are worked out by hand. Each is asked at every tier. */
#include "gltf.h"

#include "base/maths.h"

static const float square[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
static const float square_uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
static const uint32_t square_indices[] = {0, 1, 2, 0, 2, 3};

#define SQUARE "'attributes':{'POSITION':0,'TEXCOORD_0':1},'indices':2"

/* Accessors 0 to 2 are a square of side 2 that faces +Z. */
static test_gltf with_square(void)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, square);
    test_gltf_floats(&gltf, "VEC2", 4, square_uvs);
    test_gltf_indices(&gltf, 6, square_indices);
    return gltf;
}

typedef struct stage {
    gp_scene *scene;
    gp_picker *pickers[3];
    gp_camera camera; /* 200 pixels square at (0, 0, 5): a unit at z = 0 is 20 pixels */
    gp_pick_options options;
} stage;

static stage open_stage(test_gltf *gltf)
{
    static const gp_tier tiers[] = {GP_TIER_SCAN, GP_TIER_CLUSTERS, GP_TIER_FLAT};
    stage made = {.scene = gp_scene_create(NULL, NULL)};
    gp_model *model = test_gltf_load(gltf);
    CHECK_OK(gp_scene_add(made.scene, model, NULL, NULL, NULL));
    gp_model_release(model);
    for (int i = 0; i < 3; i++)
        made.pickers[i] =
            gp_picker_create(made.scene, &(gp_picker_options){.max_tier = tiers[i]}, NULL);
    CHECK_OK(gp_camera_look_at((gp_vec3){0, 0, 5}, (gp_vec3){0, 0, 0},
                               &(gp_camera_options){.width = 200, .height = 200, .fov = GPI_PI / 2},
                               &made.camera, NULL));
    return made;
}

static stage squares(const char *members)
{
    test_gltf gltf = with_square();
    test_gltf_json(&gltf, "%s", members);
    return open_stage(&gltf);
}

static void close_stage(stage *used)
{
    for (int i = 0; i < 3; i++) gp_picker_destroy(used->pickers[i]);
    gp_scene_destroy(used->scene);
}

static gp_hit pick_pixel(stage *used, double x, double y)
{
    gp_hit hits[3];
    CHECK_OK(gp_picker_prepare(used->pickers[2], GP_TIER_FLAT, NULL));
    for (int i = 0; i < 3; i++) {
        CHECK_OK(gp_pick(used->pickers[i], &used->camera, (gp_vec2){x, y}, &used->options, &hits[i],
                         NULL));
        CHECK(hits[i].node == hits[0].node && hits[i].element == hits[0].element &&
              hits[i].distance == hits[0].distance);
    }
    return hits[0];
}

static gp_hit pick_toward(stage *used, double x, double y, double z)
{
    gp_vec2 pixel;
    REQUIRE(gp_camera_project(&used->camera, (gp_vec3){x, y, z}, &pixel));
    return pick_pixel(used, pixel.x, pixel.y);
}

static size_t drill_count(stage *used, double x, double y, int32_t *nodes)
{
    gp_hits hits = {0};
    CHECK_OK(
        gp_drill(used->pickers[1], &used->camera, (gp_vec2){x, y}, &used->options, &hits, NULL));
    size_t count = hits.count;
    for (size_t i = 0; nodes && i < count; i++) nodes[i] = hits.items[i].node;
    gp_hits_free(&hits);
    return count;
}

TEST(a_hit_names_the_files_own_things_and_the_exact_spot)
{
    stage used =
        squares("'materials':[{'name':'paint'}],'meshes':[{'name':'tile','primitives':[{" SQUARE
                "},{" SQUARE "},{" SQUARE ",'material':0}]}],"
                "'nodes':[{'name':'twin','mesh':0,'translation':[-2,0,0]},{'name':'twin','mesh':0,'"
                "translation':[2,0,0]}]");
    CHECK_EQUAL(pick_pixel(&used, 60, 95).node, 0);
    gp_hit hit = pick_pixel(&used, 150, 110);
    CHECK(hit.kind == GP_HIT_TRIANGLE && hit.placement == 0 && hit.node == 1 && hit.mesh == 0 &&
          hit.primitive == 2);
    CHECK(hit.instance == GP_NONE && hit.material == 0 && hit.element == 0 && hit.has_uv &&
          !hit.back_face);
    CHECK_TEXT(hit.name, "twin");
    CHECK_TEXT(hit.mesh_name, "tile");
    CHECK_TEXT(hit.material_name, "paint");
    CHECK_VEC3(hit.position, 2.5, -0.5, 0, 1e-14);
    CHECK_VEC3(hit.normal, 0, 0, 1, 0);
    CHECK_NEAR(hit.distance, sqrt(31.5), 1e-14);
    CHECK_VEC3(((gp_vec3){hit.barycentric[0], hit.barycentric[1], hit.barycentric[2]}), 0.25, 0.5,
               0.25, 1e-14);
    CHECK_VEC3(((gp_vec3){hit.uv.x, hit.uv.y, 0}), 0.75, 0.75, 0, 1e-14);

    used.options.identity_only = true;
    gp_hit brief = pick_pixel(&used, 150, 110);
    CHECK(brief.node == 1 && brief.distance == hit.distance && !brief.name);
    hit = pick_pixel(&used, 100, 100);
    CHECK(hit.kind == GP_HIT_NONE && hit.node == GP_NONE && hit.placement == GP_NONE);
    CHECK_EQUAL((int32_t)hit.element, GP_NONE);
    close_stage(&used);
}

TEST(a_pixel_outside_the_viewport_misses)
{
    stage used =
        squares("'meshes':[{'primitives':[{" SQUARE "}]}],'nodes':[{'mesh':0,'scale':[99,99,1]}]");
    CHECK_EQUAL(pick_pixel(&used, 0, 200).node, 0);
    CHECK_EQUAL(pick_pixel(&used, -1, 50).node, GP_NONE);
    CHECK_EQUAL(drill_count(&used, 50, 201, NULL), 0);
    close_stage(&used);
}

TEST(a_bent_bar_is_hit_where_it_is_and_not_where_it_was)
{
    test_gltf gltf = {0};
    test_gltf_floats(
        &gltf, "VEC3", 6,
        (const float[]){-.2F, -2, 0, .2F, -2, 0, -.2F, 1, 0, .2F, 1, 0, -.2F, 3, 0, .2F, 3, 0});
    test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "VEC4", 6,
                       (const uint8_t[24]){[8] = 1, [12] = 1, [16] = 1, [20] = 1});
    test_gltf_floats(&gltf, "VEC4", 6,
                     (const float[24]){[0] = 1, [4] = 1, [8] = 1, [12] = 1, [16] = 1, [20] = 1});
    test_gltf_floats(&gltf, "VEC3", 6,
                     (const float[18]){[0] = 1, [3] = 1, [6] = 1, [9] = 1, [12] = 1, [15] = 1});
    test_gltf_json(&gltf, "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'"
                          "WEIGHTS_0':2},'mode':5,'targets':[{'POSITION':3}]}]}],"
                          "'skins':[{'joints':[1,2]}],'nodes':[{'mesh':0,'skin':0,'translation':[9,"
                          "9,9]},{'children':[2]},{}]");
    stage used = open_stage(&gltf);
    for (int i = 0; i < 5; i++) CHECK_VEC3(pick_toward(&used, 0, 2.5, 0).position, 0, 2.5, 0, 1e-6);

    gp_trs bend = {{0, 0, 0}, gp_quat_from_axis_angle((gp_vec3){0, 0, 1}, GPI_PI / 2), {1, 1, 1}};
    gp_mat4 matrix = gp_mat4_from_trs(&bend);
    CHECK_OK(gp_scene_set_transform(used.scene, 0, 2, GP_SPACE_LOCAL, &matrix, NULL));
    CHECK_VEC3(pick_toward(&used, -2.5, 0, 0).position, -2.5, 0, 0, 1e-6);
    CHECK_EQUAL(pick_toward(&used, 0, 2.5, 0).kind, GP_HIT_NONE);

    /* The morph moves it along x before the joint turns that to y. */
    CHECK_OK(gp_scene_set_weights(used.scene, 0, 0, (const double[]){1}, 1, NULL));
    CHECK_VEC3(pick_toward(&used, -2.5, 1, 0).position, -2.5, 1, 0, 1e-6);
    CHECK_EQUAL(pick_toward(&used, -2.5, 0, 0).kind, GP_HIT_NONE);

    matrix.m[14] = -40;
    CHECK_OK(gp_scene_set_transform(used.scene, 0, 2, GP_SPACE_LOCAL, &matrix, NULL));
    CHECK_VEC3(pick_toward(&used, -2.5, 1, -40).position, -2.5, 1, -40, 1e-4);
    close_stage(&used);
}

TEST(alpha_decides_as_the_material_says)
{
    static const struct {
        const char *material;
        double x, threshold;
        bool hit;
    } cases[] = {
#define TEXTURED(mode, more)                                                                       \
    "'alphaMode':'" mode "','pbrMetallicRoughness':{'baseColorTexture':{'index':" more "}}"
#define TINTED(mode, alpha)                                                                        \
    "'alphaMode':'" mode "','pbrMetallicRoughness':{'baseColorFactor':[1,1,1," alpha "]}"
        {TEXTURED("MASK", "0"), -0.5, 0, false},
        {TEXTURED("MASK", "0"), 0.5, 0, true},
        {TEXTURED("OPAQUE", "0"), -0.5, 0, true},
        {TEXTURED("BLEND", "0"), -0.4, 0, true},  /* bilinear: 0.1 */
        {TEXTURED("BLEND", "1"), -0.4, 0, false}, /* nearest: 0 */
        {TEXTURED("BLEND", "0"), -0.9, 0, true},  /* repeats: 0.4 */
        {TEXTURED("BLEND", "2"), -0.9, 0, false}, /* clamps */
        {TEXTURED("MASK", "0,'extensions':{'KHR_texture_transform':{'offset':[0.5,0]}}"), -0.5, 0,
         true},
        {TEXTURED("MASK", "3,'extensions':{'KHR_texture_transform':{'offset':[1,0]}}"), -0.5, 0,
         true},
        {TINTED("MASK", "0.5"), 0, 0, true},
        {TINTED("MASK", "0.49"), 0, 0, false},
        {TINTED("BLEND", "0.5"), 0, 0, true},
        {TINTED("BLEND", "0.04"), 0, 0, false},
        {TINTED("BLEND", "0.5"), 0, 0.6, false},
        {TINTED("BLEND", "0"), 0, -1, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("%s at %g", cases[i].material, cases[i].x);
        test_gltf gltf = with_square();
        test_gltf_image(&gltf, 2, 1, (const uint8_t[8]){[7] = 255});
        test_gltf_json(
            &gltf,
            "'materials':[{%s}],'samplers':[{'magFilter':9728},{'wrapS':33071},{'wrapS':33648}],"
            "'textures':[{'source':0},{'source':0,'sampler':0},{'source':0,'sampler':1},{'source':"
            "0,'sampler':2}],"
            "'meshes':[{'primitives':[{" SQUARE ",'material':0}]},{'primitives':[{" SQUARE "}]}],"
            "'nodes':[{'mesh':0},{'mesh':1,'translation':[0,0,-1],'scale':[3,3,3]}]",
            cases[i].material);
        stage used = open_stage(&gltf);
        used.options.blend_threshold = cases[i].threshold;
        gp_hit hit = pick_toward(&used, cases[i].x, 0.3, 0);
        CHECK_EQUAL(hit.node, cases[i].hit ? 0 : 1);
        CHECK_NEAR(hit.position.z, cases[i].hit ? 0 : -1, 0);
        close_stage(&used);
    }
}

TEST(instances_under_a_turned_parent_are_told_apart)
{
    test_gltf gltf = with_square();
    test_gltf_floats(&gltf, "VEC3", 3, (const float[]){-3, 0, 0, 0, 0, 0, 3, 0, 0});
    test_gltf_floats(&gltf, "VEC3", 3, (const float[]){1, 1, 1, 1, 1, 1, -1, 1, 1});
    test_gltf_json(&gltf, "'meshes':[{'primitives':[{" SQUARE
                          "}]}],'nodes':[{'children':[1],'rotation':[0,0,1,1]},"
                          "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'"
                          "TRANSLATION':3,'SCALE':4}}}}]");
    stage used = open_stage(&gltf);
    for (int32_t i = 0; i < 3; i++) {
        gp_hit hit = pick_toward(&used, 0.2, 3.0 * (i - 1), 0);
        CHECK(hit.node == 1 && hit.instance == i && !hit.back_face);
        CHECK_VEC3(hit.normal, 0, 0, 1, 1e-15);
    }
    /* A hit's target is that one instance, and a miss's is nothing. */
    for (int round = 0; round < 2; round++) {
        gp_hit hit = pick_toward(&used, 0.2, 3, 0);
        gp_target target = gp_hit_target(&hit);
        CHECK_EQUAL(gp_scene_set_override(used.scene, &target,
                                          &(gp_override){.presence = GP_PRESENCE_HIDDEN}, NULL),
                    round ? GP_ERROR_ARGUMENT : GP_OK);
        CHECK_EQUAL(pick_toward(&used, 0.2, 0, 0).instance, 1);
    }
    close_stage(&used);
}

TEST(sides_follow_mirroring_and_the_material)
{
    static const struct {
        const char *node;
        int material;
        bool hit, back_face;
    } cases[] = {{"'scale':[-1,1,1]", 0, true, false},    {"'scale':[1,1,-1]", 0, false, false},
                 {"'scale':[1,1,0]", 0, true, false},     {"'rotation':[0,1,0,0]", 0, false, false},
                 {"'rotation':[0,1,0,0]", 1, true, true}, {"'scale':[1,1,-1]", 1, true, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("%s, material %d", cases[i].node, cases[i].material);
        test_gltf gltf = with_square();
        test_gltf_json(&gltf,
                       "'materials':[{},{'doubleSided':true}],'meshes':[{'primitives':[{" SQUARE
                       ",'material':%d}]}],'nodes':[{'mesh':0,%s}]",
                       cases[i].material, cases[i].node);
        stage used = open_stage(&gltf);
        gp_hit hit = pick_toward(&used, 0.5, 0.25, 0), along;
        CHECK((hit.kind == GP_HIT_TRIANGLE) == cases[i].hit && hit.back_face == cases[i].back_face);
        CHECK_OK(
            gp_pick_ray(used.pickers[0], (gp_ray){{0.5, 0.25, 2}, {0, 0, -7}}, NULL, &along, NULL));
        CHECK(along.kind == hit.kind && along.back_face == hit.back_face &&
              along.distance == (cases[i].hit ? 2 : 0));
        used.options.back_faces = true;
        hit = pick_toward(&used, 0.5, 0.25, 0);
        CHECK_VEC3(hit.position, 0.5, 0.25, 0, 1e-14);
        CHECK_VEC3(hit.normal, 0, 0, 1, 1e-15);
        close_stage(&used);
    }
}

TEST(at_the_edge_of_glass_the_point_lies_on_the_surface_that_is_named)
{
    stage used = squares("'materials':[{'alphaMode':'BLEND','pbrMetallicRoughness':{'"
                         "baseColorFactor':[1,1,1,0.3]}}],"
                         "'meshes':[{'primitives':[{" SQUARE
                         ",'material':0}]},{'primitives':[{" SQUARE "}]}],"
                         "'nodes':[{'mesh':0},{'mesh':1,'translation':[0,0,-1],'scale':[3,3,3]}]");
    for (int power = -9; power <= 0; power++) {
        for (int beyond = 0; beyond < 2; beyond++) {
            gp_hit hit = pick_pixel(&used, 120 + (beyond ? 1 : -1) * pow(10, power), 105);
            CHECK(hit.node == beyond && hit.position.z == -beyond);
            CHECK(beyond || hit.position.x <= 1);
        }
    }
    close_stage(&used);
}

TEST(the_near_wall_of_a_room_lets_a_click_through_to_what_is_inside)
{
    stage used = squares(
        "'meshes':[{'primitives':[{" SQUARE "}]}],'nodes':["
        "{'mesh':0,'translation':[0,0,1],'rotation':[0,1,0,0]},{'mesh':0,'scale':[0.3,0.3,1]},"
        "{'mesh':0,'translation':[0,0,-1]}]");
    CHECK_EQUAL(pick_toward(&used, 0.1, 0, 0).node, 1);
    CHECK_EQUAL(pick_toward(&used, 0.6, 0, 0).node, 2);
    close_stage(&used);
}

TEST(a_centimetre_marker_on_a_vast_plain_is_exact_far_from_the_origin)
{
    for (int far = 0; far < 2; far++) {
        stage used = squares("'meshes':[{'primitives':[{" SQUARE
                             "}]}],'nodes':[{'mesh':0,'translation':[30000,30000,0.01],"
                             "'scale':[0.005,0.005,1]},{'mesh':0,'scale':[35000,35000,1]}]");
        gp_mat4 shift = gp_mat4_identity();
        double x = 30000 + (shift.m[12] = far * 6.4e6);
        CHECK_OK(gp_scene_set_transform(used.scene, 0, GP_NONE, GP_SPACE_WORLD, &shift, NULL));
        CHECK_OK(gp_camera_look_at((gp_vec3){x - 9, 29991, 30}, (gp_vec3){x - 9, 29991, 0}, NULL,
                                   &used.camera, NULL));
        gp_hit hit = pick_toward(&used, x + 0.004, 30000, 0.01);
        CHECK_EQUAL(hit.node, 0);
        CHECK_VEC3(hit.position, x + 0.004, 30000, 0.01, 1e-8);
        CHECK_EQUAL(pick_toward(&used, x + 0.006, 30000, 0.01).node, 1);
        close_stage(&used);
    }
}

static gp_verdict judge_the_front(void *user, const gp_part *part)
{
    return part->node == 1 ? *(gp_verdict *)user : GP_VERDICT_PICK;
}

#define FRONT_AND_BACK(parent, front)                                                              \
    "'materials':[{'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}],"        \
    "'meshes':[{'primitives':[{" SQUARE "}]},{'primitives':[{" SQUARE ",'material':0}]}],"         \
    "'nodes':[{'children':[1]" parent "},{'mesh':" front "},{'mesh':0,'translation':[0,0,-1]}]"

TEST(flags_and_options_choose_between_the_front_and_what_is_behind)
{
    static gp_verdict pass = GP_VERDICT_PASS, block = GP_VERDICT_BLOCK;
    const char *plain = FRONT_AND_BACK("", "0"), *glass = FRONT_AND_BACK("", "1");
    const char *hidden =
        FRONT_AND_BACK(",'extensions':{'KHR_node_visibility':{'visible':false}}", "0");
    const char *unselectable =
        FRONT_AND_BACK(",'extensions':{'KHR_node_selectability':{'selectable':false}}", "0");
    const char *unhoverable =
        FRONT_AND_BACK(",'extensions':{'KHR_node_hoverability':{'hoverable':false}}", "0");
    const struct {
        const char *members;
        gp_pick_options options;
        gp_override front;
        int32_t node;
    } cases[] = {
        {hidden, {0}, {0}, 2},
        {hidden, {.include_hidden = true}, {0}, 1},
        {unselectable, {0}, {0}, 2},
        {unselectable, {.purpose = GP_PURPOSE_HOVER}, {0}, 1},
        {unselectable, {0}, {.presence = GP_PRESENCE_BLOCKING}, GP_NONE},
        {unhoverable, {.purpose = GP_PURPOSE_HOVER}, {0}, 2},
        {unhoverable, {.purpose = GP_PURPOSE_SEE}, {0}, 1},
        {glass, {0}, {0}, 1},
        {glass, {.through_glass = true}, {0}, 2},
        {plain, {.include_hidden = true}, {.presence = GP_PRESENCE_HIDDEN}, 2},
        {plain, {0}, {.presence = GP_PRESENCE_GHOST}, 2},
        {plain, {0}, {.presence = GP_PRESENCE_PASSIVE}, 2},
        {plain, {0}, {.has_opacity = true, .opacity = 0.5}, 1},
        {plain, {0}, {.has_opacity = true, .opacity = 0.01}, 2},
        {plain, {.filter = judge_the_front, .filter_user = &pass}, {0}, 2},
        {plain, {.filter = judge_the_front, .filter_user = &block}, {0}, GP_NONE},
        {plain, {.max_distance = 4.9}, {0}, GP_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("row %zu", i);
        stage used = squares(cases[i].members);
        used.options = cases[i].options;
        CHECK_OK(gp_scene_set_override(used.scene, &(gp_target){.has_node = true, .node = 1},
                                       &cases[i].front, NULL));
        CHECK_EQUAL(pick_pixel(&used, 103, 101).node, cases[i].node);
        CHECK_EQUAL(drill_count(&used, 103, 101, NULL),
                    cases[i].node == GP_NONE ? 0 : 3 - cases[i].node);
        close_stage(&used);
    }
}

TEST(an_invisible_node_is_hit_where_its_file_uses_the_extension_unless_the_caller_hid_it)
{
#define INVISIBLE(more) ",'extensions':{'KHR_node_visibility':{'visible':false}" more "}"
    static const struct {
        const char *members;
        int32_t nodes[3]; /* by gp_purpose */
    } cases[] = {
        {FRONT_AND_BACK(INVISIBLE(""), "0"), {2, 2, 2}},
        {FRONT_AND_BACK(INVISIBLE(""), "0") ",'extensionsUsed':['KHR_node_selectability']",
         {1, 2, 2}},
        {FRONT_AND_BACK(INVISIBLE(",'KHR_node_hoverability':{}"), "0"), {2, 1, 2}},
        {FRONT_AND_BACK(INVISIBLE(",'KHR_node_selectability':{'selectable':false}"), "0"),
         {2, 2, 2}},
    };
    for (size_t i = 0; i < 3 * COUNT_OF(cases); i++) {
        test_case("row %zu, purpose %zu", i / 3, i % 3);
        stage used = squares(cases[i / 3].members);
        used.options.purpose = (gp_purpose)(i % 3);
        int32_t wanted = cases[i / 3].nodes[i % 3];
        CHECK_EQUAL(pick_pixel(&used, 103, 101).node, wanted);
        for (int32_t node = GP_NONE; node <= 1; node++) {
            CHECK_OK(gp_scene_set_flag(used.scene, 0, node, GP_NODE_VISIBLE, false, NULL));
            for (int hidden_too = 0; hidden_too < 2; hidden_too++) {
                used.options.include_hidden = hidden_too;
                CHECK_EQUAL(pick_pixel(&used, 103, 101).node, node == GP_NONE ? GP_NONE : 2);
            }
            CHECK_OK(gp_scene_reset(used.scene, 0, node, GP_RESET_FLAGS, NULL));
        }
        close_stage(&used);
    }
}

TEST(near_far_and_section_planes_cut_the_pick)
{
    stage used = squares(FRONT_AND_BACK("", "0"));
    used.camera.near_plane = 5.5;
    CHECK_EQUAL(pick_pixel(&used, 103, 101).node, 2);
    used.camera.far_plane = 5.9;
    CHECK_EQUAL(pick_pixel(&used, 103, 101).node, GP_NONE);
    used.camera.near_plane = used.camera.far_plane = 0;
    CHECK_OK(gp_scene_set_section(
        used.scene, &(gp_section){.planes = {{{1, 0, -1}, 0}}, .plane_count = 1}, NULL));
    CHECK_EQUAL(pick_pixel(&used, 103, 101).node, 1);
    CHECK_EQUAL(pick_pixel(&used, 97, 101).node, 2);
    close_stage(&used);
}

TEST(a_drill_lists_a_stack_nearest_first_and_a_shared_edge_once)
{
    enum { LAYERS = 300 };
    test_gltf gltf = with_square();
    test_gltf_json(&gltf, "'meshes':[{'primitives':[{" SQUARE "}]}],'nodes':[");
    /* Pairs lie in one plane, where the later comes first, as a decal does. */
    for (int i = 0; i < LAYERS; i++)
        test_gltf_json(&gltf, "%s{'mesh':0,'translation':[0,0,%de-3]}", i ? "," : "", i / 2);
    test_gltf_json(&gltf, "]");
    stage used = open_stage(&gltf);
    int32_t nodes[2 * LAYERS];
    CHECK_EQUAL(pick_pixel(&used, 100, 100).node, LAYERS - 1);
    REQUIRE(drill_count(&used, 100, 100, nodes) == LAYERS);
    for (int i = 0; i < LAYERS; i++) CHECK_EQUAL(nodes[i], LAYERS - 1 - i);
    close_stage(&used);
}

TEST(points_and_lines_are_hit_within_pixels_at_any_depth)
{
    for (int row = 0; row < 4; row++) {
        double depth = row % 2 ? 1000 : 1;
        test_case("%s at %g m", row / 2 ? "line" : "point", depth);
        test_gltf gltf = with_square();
        test_gltf_floats(&gltf, "VEC3", 2, (const float[]){0, 0, 0, 0, 0.5F, 0});
        test_gltf_json(&gltf,
                       "'meshes':[{'primitives':[{'attributes':{'POSITION':3},'mode':%d},{" SQUARE
                       "}]}],"
                       "'nodes':[{'mesh':0,'translation':[0,0,%g],'scale':[%g,%g,1]}]",
                       row / 2, 5 - depth, depth, depth);
        stage used = open_stage(&gltf);
        gp_hit hit = pick_pixel(&used, 103, 99);
        CHECK(hit.kind == (row / 2 ? GP_HIT_LINE : GP_HIT_POINT) && hit.element == 0);
        CHECK_VEC3(hit.position, 0, row / 2 ? depth / 100 : 0, 5 - depth, 1e-9);
        used.options.radius = 2;
        CHECK_EQUAL(pick_pixel(&used, 103, 99).kind, GP_HIT_TRIANGLE);
        used.options.radius = -1;
        CHECK_EQUAL(pick_pixel(&used, 100, 100).kind, GP_HIT_TRIANGLE);
        close_stage(&used);
    }
}

TEST(a_line_that_passes_behind_the_eye_is_hit_where_it_is_seen)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 2, (const float[]){1, 0, -20, 1, 0, 20});
    test_gltf_json(
        &gltf,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':1}]}],'nodes':[{'mesh':0}]");
    stage used = open_stage(&gltf);
    CHECK_VEC3(pick_pixel(&used, 150, 102).position, 1, 0, 3, 1e-6);
    CHECK_EQUAL(pick_pixel(&used, 50, 100).kind, GP_HIT_NONE);
    close_stage(&used);
}

enum {
    RINGS = 14,
    SEGMENTS = 17,
    GLOBE_VERTICES = (RINGS + 1) * SEGMENTS,
    GLOBE_CORNERS = 6 * RINGS * SEGMENTS
};

/* Closed, bumpy, and facing inward. */
static stage inside_a_globe(gp_vec3 points[GLOBE_VERTICES], uint32_t indices[GLOBE_CORNERS])
{
    float positions[GLOBE_VERTICES][3];
    uint64_t seed = 3;
    for (uint32_t i = 0; i < GLOBE_VERTICES; i++) {
        uint32_t ring = i / SEGMENTS, next = ring * SEGMENTS + (i + 1) % SEGMENTS;
        double down = GPI_PI * ring / RINGS, around = 2 * GPI_PI * i / SEGMENTS;
        double radius = ring % RINGS ? sin(down) * test_random(&seed, 1, 1.03) : 0;
        float position[] = {(float)(radius * cos(around)), (float)cos(down),
                            (float)(radius * sin(around))};
        memcpy(positions[i], position, sizeof position);
        if (ring < RINGS)
            memcpy(&indices[(size_t)6 * i],
                   (uint32_t[]){i, i + SEGMENTS, next, next, i + SEGMENTS, next + SEGMENTS}, 24);
    }
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", GLOBE_VERTICES, positions[0]);
    for (uint32_t i = 0; i < GLOBE_VERTICES; i++)
        points[i] = (gp_vec3){positions[i][0], positions[i][1], positions[i][2]};
    test_gltf_indices(&gltf, GLOBE_CORNERS, indices);
    test_gltf_json(&gltf, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],'"
                          "nodes':[{'mesh':0}]");
    return open_stage(&gltf);
}

TEST(no_ray_slips_through_an_edge_or_a_vertex)
{
    gp_vec3 points[GLOBE_VERTICES];
    uint32_t indices[GLOBE_CORNERS];
    stage used = inside_a_globe(points, indices);
    CHECK_OK(gp_picker_prepare(used.pickers[2], GP_TIER_FLAT, NULL));
    gp_hits hits = {0};
    for (uint32_t i = 0; i < 4 * GLOBE_CORNERS; i++) {
        uint32_t corner = i / 4, other = i % 2 ? corner / 3 * 3 + (corner + 1) % 3 : corner;
        gp_vec3 origin = i / 2 % 2 ? (gp_vec3){0.1, -0.2, 0.05} : (gp_vec3){0, 0, 0};
        gp_vec3 target = gpi_scale(gpi_add(points[indices[corner]], points[indices[other]]), 0.5);
        CHECK_OK(gp_drill_ray(used.pickers[corner % 3], (gp_ray){origin, gpi_sub(target, origin)},
                              NULL, &hits, NULL));
        if (CHECK_EQUAL(hits.count, 1))
            CHECK_VEC3(hits.items->position, target.x, target.y, target.z, 1e-12);
    }
    gp_hits_free(&hits);
    /* From outside, the room's undrawn near wall does not block. */
    CHECK(pick_pixel(&used, 101, 102).position.z < -0.9);
    close_stage(&used);
}

TEST(bad_arguments_are_errors)
{
    stage used = squares(FRONT_AND_BACK("", "0"));
    gp_picker *picker = used.pickers[0];
    gp_camera zeroed = {0}, flat = used.camera;
    flat.fy = 0;
    gp_vec2 middle = {100, 100};
    gp_hit hit;
    gp_error error;
    CHECK_EQUAL(gp_pick(picker, &zeroed, middle, NULL, &hit, &error), GP_ERROR_ARGUMENT);
    CHECK(strstr(error.message, "camera"));
    CHECK_EQUAL(gp_pick(picker, &flat, middle, NULL, &hit, NULL), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_pick(picker, &used.camera, (gp_vec2){NAN, 0}, NULL, &hit, NULL),
                GP_ERROR_ARGUMENT);
    CHECK_EQUAL(
        gp_pick(picker, &used.camera, middle, &(gp_pick_options){.radius = NAN}, &hit, NULL),
        GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_pick_ray(picker, (gp_ray){{0, 0, 5}, {0, 0, 0}}, NULL, &hit, NULL),
                GP_ERROR_ARGUMENT);
    CHECK(!gp_picker_create(NULL, NULL, &error) && error.status == GP_ERROR_ARGUMENT);
    close_stage(&used);
}
