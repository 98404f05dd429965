#include "gltf.h"
#include "solids.h"

/* A skinned square whose joint turns half round about y as it moves from x = 0 to 2, and a wall
 * (node 2) that stands before x = -3. */
static gp_picker *load_hand(void)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, test_square.positions);
    test_gltf_indices(&gltf, 6, test_square.indices);
    test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "VEC4", 4, (uint8_t[16]){0});
    test_gltf_floats(&gltf, "VEC4", 4, (float[16]){1, [4] = 1, [8] = 1, [12] = 1});
    test_gltf_floats(&gltf, "SCALAR", 3, (float[]){0, 1, 2});
    test_gltf_floats(&gltf, "VEC3", 3, (float[]){0, 0, 0, -3, 0, 0, 2, 0, 0});
    test_gltf_floats(&gltf, "VEC4", 3, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0});
    test_gltf_json(&gltf,
                   "'nodes':[{'mesh':0,'skin':0},{},{'mesh':1,'translation':[-3,0,1]}],'skins':[{"
                   "'joints':[1]}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':"
                   "2,'WEIGHTS_0':3},'indices':1}]},{'primitives':[{'attributes':{'POSITION':0},"
                   "'indices':1}]}],'animations':[{'samplers':[{'input':4,'output':5},{'input':4,"
                   "'output':6}],'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}"
                   ",{'sampler':1,'target':{'node':1,'path':'rotation'}}]}]");
    return test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
}

static gp_anchor anchor_on(gp_picker *picker)
{
    gp_hit hit = test_hit_along(picker, (gp_vec3){0.5, 0.25, 9}, (gp_vec3){0, 0, -1});
    gp_anchor anchor = {0};
    CHECK_OK(gp_anchor_from_hit(picker, &hit, &anchor, NULL));
    return anchor;
}

static gp_anchor_state locate(gp_picker *picker, const gp_anchor *anchor, const gp_camera *camera)
{
    gp_anchor_state state = {0};
    CHECK_OK(gp_anchor_locate(picker, 0, anchor, camera, NULL, &state, NULL));
    return state;
}

TEST(an_anchor_on_a_skinned_surface_follows_it_through_three_times)
{
    static const struct {
        double x, normal_z;
        bool hidden;
    } times[] = {{0.5, 1, false}, {-2.5, 1, true}, {1.5, -1, true}};
    gp_picker *picker = load_hand();
    gp_anchor anchor = anchor_on(picker);
    gp_camera camera = test_camera_at(0, 0, 9, 10);
    for (int time = 0; time < 3; time++) {
        test_case("time %d", time);
        CHECK_OK(gp_scene_set_animation(gp_picker_scene(picker), 0, 0, time, NULL));
        gp_anchor_state state = locate(picker, &anchor, &camera);
        CHECK_VEC3(state.position, times[time].x, 0.25, 0, 1e-7);
        CHECK_VEC3(state.normal, 0, 0, times[time].normal_z, 1e-7);
        CHECK_NEAR(state.pixel.x, 400 + 60 * times[time].x, 1e-5);
        CHECK(state.in_view && state.hidden == times[time].hidden);
        CHECK_VEC3(locate(picker, &anchor, NULL).position, times[time].x, 0.25, 0, 1e-7);
    }
    test_picker_end(picker);
}

TEST(an_anchor_is_hidden_when_its_spot_is_not_in_the_picture)
{
    gp_picker *picker = load_hand();
    gp_scene *scene = gp_picker_scene(picker);
    gp_anchor anchor = anchor_on(picker);
    gp_camera camera = test_camera_at(0, 0, 9, 0), close = test_camera_at(0, 0, 0.1, 0);
    CHECK(!locate(picker, &anchor, &close).in_view && locate(picker, &anchor, &close).hidden);
    for (gp_presence presence = GP_PRESENCE_BLOCKING; presence; presence--) {
        CHECK_OK(gp_scene_set_override(scene, &(gp_target){0}, &(gp_override){.presence = presence},
                                       NULL));
        CHECK_EQUAL(locate(picker, &anchor, &camera).hidden, presence == GP_PRESENCE_HIDDEN);
    }
    CHECK_OK(gp_scene_set_flag(scene, 0, 0, GP_NODE_SELECTABLE, false, NULL));
    CHECK(!locate(picker, &anchor, &camera).hidden);
    test_cut(picker, (gp_plane){{-1, 0, 0}, 0}, false);
    CHECK(locate(picker, &anchor, &camera).hidden);
    test_picker_end(picker);
}

TEST(an_anchor_that_does_not_fit_is_an_error)
{
    static test_solid box;
    test_add_box(&box, (gp_vec3){-1, -1, -1}, (gp_vec3){1, 1, 1});
    gp_picker *picker = load_hand(), *other = test_picker_of(&box, NULL, 0);
    gp_anchor good = anchor_on(picker), bad[] = {good, good, good, good, good};
    bad[0].node = 1;
    bad[1].instance = 0;
    bad[2].primitive = 1;
    bad[3].element = 2;
    bad[4].weights[1] = NAN;
    gp_anchor_state state;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK_EQUAL(gp_anchor_locate(picker, 0, &bad[i], NULL, NULL, &state, NULL),
                    GP_ERROR_ARGUMENT);
    gp_error error = {0};
    CHECK_EQUAL(gp_anchor_locate(other, 0, &good, NULL, NULL, &state, &error), GP_ERROR_ARGUMENT);
    CHECK(strstr(error.message, "does not fit"));
    test_picker_end(picker);
    test_picker_end(other);
}

#define WEIGHTS ":3fd0000000000000:3fc0000000000000:3fe4000000000000"

TEST(the_text_of_version_one_never_changes)
{
    gp_picker *picker = load_hand();
    gp_anchor anchor = anchor_on(picker), read = {0};
    char text[GP_ANCHOR_TEXT_SIZE];
    gp_anchor_to_text(&anchor, text);
    CHECK_TEXT(text, "glpick-anchor:1:819fb24b1eeeb532:0:-:0:0:0" WEIGHTS);
    CHECK_OK(gp_anchor_from_text(text, &read, NULL));
    CHECK_VEC3(locate(picker, &read, NULL).position, 0.5, 0.25, 0, 0);
    test_picker_end(picker);
}

TEST(the_text_reads_back_exactly_and_damage_is_refused)
{
    gp_anchor anchor = {UINT64_MAX, INT32_MAX,       INT32_MAX, 7,
                        UINT32_MAX, {0.1, 0.2, 0.7}, true,      {0}};
    gp_anchor read = {0};
    char text[GP_ANCHOR_TEXT_SIZE];
    gp_anchor_to_text(&anchor, text);
    CHECK_OK(gp_anchor_from_text(text, &read, NULL));
    CHECK(read.model == UINT64_MAX && read.node == INT32_MAX && read.instance == INT32_MAX);
    CHECK(read.primitive == 7 && read.element == UINT32_MAX && read.back_face);
    CHECK(read.weights[0] == 0.1 && read.weights[1] == 0.2 && read.weights[2] == 0.7);
    for (size_t length = strlen(text); length-- > 0;) {
        text[length] = 0;
        CHECK(gp_anchor_from_text(text, &read, NULL) != GP_OK);
    }
    static const struct {
        const char *text;
        gp_status status;
    } cases[] = {
        {" glpick-anchor:1:0123456789abcdef:1:-:2:3:0" WEIGHTS "\r\n", GP_OK},
        {"glpick-anchor:2:0123456789abcdef:1:-:2:3:0" WEIGHTS, GP_ERROR_UNSUPPORTED},
        {"glpick-anchor:1:0123456789abcdef:1:-:2:3:0" WEIGHTS ":0", GP_ERROR_FORMAT},
        {"glpick-anchor:1:0123456789abcdef:2147483648:-:2:3:0" WEIGHTS, GP_ERROR_FORMAT},
        {"glpick-anchor:1:0123456789abcdef:-:-:2:3:0" WEIGHTS, GP_ERROR_FORMAT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_EQUAL(gp_anchor_from_text(cases[i].text, &read, NULL), cases[i].status);
}
