/* Files as exporters save them give the clean file's answers. */
#include "loading.h"

#include <stdlib.h>

#define ONE_MESH(primitive) "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{" primitive "}]}]"
#define TRIANGLE_BASE64 "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"

static const char triangle_members[] =
    "'buffers':[{'byteLength':36}],'bufferViews':[{'buffer':0,'byteLength':36}],"
    "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3}]," ONE_MESH(
        "'attributes':{'POSITION':0}");

static test_text embedded_triangle(void)
{
    return test_edit(test_json(triangle_members), "36}",
                     "36,'uri':'data:application/octet-stream;base64," TRIANGLE_BASE64 "'}");
}

/* NULL for `words` means that there is nothing to warn of. Releases the model. */
static void check_triangle(gp_model *model, const char *where, const char *words)
{
    gp_hit hit = test_drop(model, 0.25, 0.5);
    CHECK_EQUAL(hit.kind, GP_HIT_TRIANGLE);
    CHECK_VEC3(hit.position, 0.25, 0.5, 0, 1e-6);
    CHECK_EQUAL(test_drop(model, 0.75, 0.5).kind, GP_HIT_NONE);
    CHECK(words ? test_warns(model, where, words) : !gp_model_warning(model, 0));
    gp_model_release(model);
}

TEST(odd_json)
{
    static const struct {
        const char *old, *replacement, *where, *words;
    } rows[] = {
        {"{", "\xef\xbb\xbf{", "", "byte order mark"},
        {"{", " \r\n{\r\n\t", NULL, NULL},
        {"'count':3", "'count':3.0e0", NULL, NULL},
        {"'count':3", "'count':9,'count':3", NULL, NULL},
        {"'count':3", "'count':3,'min':[5,5,5],'max':[6,6,6]", NULL, NULL},
        {"'count':3", "'count':3,'min':[NaN,-Infinity,null]", NULL, NULL},
        {"'buffer':0", "'buffer':0,'byteStride':0", NULL, NULL},
        {"'mesh':0", "'m\\u0065sh':0,'skin':null,'children':[],'extensions':[]", NULL, NULL},
        {"application/octet-stream", "text\\/plain", NULL, NULL},
        {"AACAPwAA", "AACA\\r\\n%50wAA", NULL, NULL},
        {"'byteLength':36", "'byteLength':38", "/buffers/0/byteLength", "only 36 of its 38"},
        {"'mesh':0", "'mesh':0,'rotation':[0,0,0,2]", "/nodes/0/rotation", "normalised"},
        {"'mesh':0", "'mesh':0,'rotation':[0,0,0,0]", "/nodes/0/rotation", "normalised"},
        {"'mesh':0", "'mesh':0,'scale':[1,NaN,1]", "/nodes/0/scale/1", "not finite"},
        {"'mesh':0", "'mesh':0,'translation':[null,0,0]", "/nodes/0/translation/0", "not finite"},
        {"'attributes'", "'material':-1,'attributes'", "/meshes/0/primitives/0/material",
         "no material -1"},
        {"'POSITION':0", "'POSITION':0,'TEXCOORD_0':0", "/meshes/0/primitives/0", "left out"},
        {"'nodes':[{'mesh':0}]", "'nodes':[{'mesh':0},{'children':[0]}],'scenes':[{'nodes':[0,1]}]",
         "/scenes/0/nodes", "shown once"},
        {"'nodes'", "'samplers':[{'wrapS':1}],'nodes'", "/samplers/0", "default"},
        {"'nodes'", "'cameras':[{'perspective':{'yfov':45}}],'nodes'", "/cameras/0", "impossible"},
        {"'nodes'", "'images':[{'uri':'data:;base64,*'}],'nodes'", "/images/0/uri", "base64"},
        {"'nodes'", "'extensionsRequired':['X_materials_fur'],'nodes'", "/extensionsRequired/0",
         "may look wrong"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("%s", rows[i].replacement);
        check_triangle(
            test_accept(test_edit(embedded_triangle(), rows[i].old, rows[i].replacement)),
            rows[i].where, rows[i].words);
    }
}

typedef struct framing {
    uint32_t counted, written; /* bytes after JSON whose length is 2 more than a multiple of 4 */
    char filler;
    uint32_t unknown_chunk, longer_chunk, trailing;
    const char *words;
} framing;

static test_text frame(framing how)
{
    test_text json = test_json(triangle_members), glb = {0};
    while (json.size % 4 != 2) test_print(&json, " ");
    uint32_t header[] = {0x46546c67, 2, 0, (uint32_t)json.size + how.counted, 0x4e4f534a};
    test_append(&glb, header, sizeof header);
    test_append(&glb, json.data, json.size);
    test_append(&glb, (char[]){how.filler, how.filler}, how.written);
    test_append(&glb, (uint32_t[]){4, 0x41545845, 7}, how.unknown_chunk);
    test_append(&glb, (uint32_t[]){36 + how.longer_chunk, 0x004e4942}, 8);
    test_append(&glb, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 9}, 36 + how.longer_chunk);
    memcpy(glb.data + 8, &(uint32_t){(uint32_t)glb.size}, 4);
    test_append(&glb, "\r\n", how.trailing);
    free(json.data);
    return glb;
}

TEST(odd_framing)
{
    static const framing rows[] = {
        {2, 2, ' ', 0, 0, 0, NULL},          {0, 2, ' ', 0, 0, 0, "not padded"},
        {0, 0, ' ', 0, 0, 0, "not padded"},  {0, 2, '\0', 0, 0, 0, "not padded"},
        {2, 2, '\0', 0, 0, 0, "not padded"}, {2, 2, ' ', 12, 0, 0, NULL},
        {2, 2, ' ', 0, 4, 0, NULL},          {2, 2, ' ', 0, 0, 2, "gives a length"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("row %zu", i);
        check_triangle(test_accept(frame(rows[i])), "", rows[i].words);
    }
}

TEST(quantised_positions_with_integer_bounds)
{
    test_gltf gltf = {0};
    test_gltf_accessor(&gltf, GP_COMPONENT_INT16, true, "VEC3", 3,
                       (int16_t[]){0, 0, 0, 32767, 0, 0, 0, 32767, 0});
    test_gltf_json(&gltf, ONE_MESH("'attributes':{'POSITION':0}"));
    test_text file = test_edit(test_gltf_finish(&gltf), "'count':3",
                               "'count':3,'min':[0,0,0],'max':[32767,32767,0]");
    gp_model *model = test_accept(file);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    gp_box bounds;
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    CHECK_OK(gp_scene_bounds(scene, GP_NONE, GP_NONE, &bounds, NULL));
    CHECK_VEC3(bounds.max, 1, 1, 0, 1e-6);
    gp_scene_destroy(scene);
    check_triangle(model, NULL, NULL);
}

TEST(a_morph_target_without_bounds)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 3, (float[]){8, 0, 0, 9, 0, 0, 8, 1, 0});
    test_gltf_floats(&gltf, "VEC3", 3, (float[]){-8, 0, 0, -8, 0, 0, -8, 0, 0});
    test_gltf_json(&gltf, ONE_MESH("'attributes':{'POSITION':0},'targets':[{'POSITION':1}]"));
    test_text file = test_edit(test_gltf_finish(&gltf), "'mesh':0", "'mesh':0,'weights':[1]");
    check_triangle(test_accept(file), NULL, NULL);
}

TEST(odd_weights)
{
    /* Joints 0 and 7 bring the triangle home from x = 64, where the others leave it. */
    static const struct {
        float start, weights[8];
        const char *words;
    } rows[] = {{64, {0.9F}, "do not sum to 1"},
                {64, {100}, "do not sum to 1"},
                {64, {1e-30F}, "do not sum to 1"},
                {64, {0}, "first joint"},
                {64, {0, NAN, -1, 0, 0, INFINITY, 0, 0.5F}, "not finite"},
                {16, {0.125F, 0.125F, 0.125F, 0.125F, 0.125F, 0.125F, 0.125F, 0.125F}, NULL}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("row %zu", i);
        test_gltf gltf = {0};
        float x = rows[i].start;
        test_gltf_floats(&gltf, "VEC3", 3, (float[]){x, 0, 0, x + 1, 0, 0, x, 1, 0});
        for (size_t set = 0; set < 2; set++) {
            uint8_t joints[12];
            float weights[12];
            for (size_t j = 0; j < 12; j++) {
                joints[j] = (uint8_t)(4 * set + j % 4);
                weights[j] = rows[i].weights[joints[j]];
            }
            test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "VEC4", 3, joints);
            test_gltf_floats(&gltf, "VEC4", 3, weights);
        }
        test_gltf_json(&gltf, "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,"
                              "'WEIGHTS_0':2,'JOINTS_1':3,'WEIGHTS_1':4}}]}],"
                              "'skins':[{'joints':[0,1,2,3,4,5,6,7]}],"
                              "'nodes':[{'translation':[-64,0,0]},{},{},{},{},{},{},"
                              "{'translation':[-64,0,0]},{'mesh':0,'skin':0}]");
        check_triangle(test_gltf_load(&gltf), "/meshes/0/primitives/0", rows[i].words);
    }
}

TEST(a_triangle_with_a_vertex_that_is_not_finite_is_skipped)
{
    static const float odd[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        test_gltf gltf = {0};
        test_gltf_floats(&gltf, "VEC3", 4, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, odd[i], 1, 0});
        test_gltf_indices(&gltf, 6, (uint32_t[]){1, 3, 2, 0, 1, 2});
        test_gltf_json(&gltf, ONE_MESH("'attributes':{'POSITION':0},'indices':1"));
        gp_model *model = test_gltf_load(&gltf);
        CHECK_EQUAL(test_drop(model, 0.25, 0.5).element, 1);
        check_triangle(model, "/meshes/0/primitives/0", "not finite");
    }
}

TEST(keys_that_are_not_finite_or_go_back)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "SCALAR", 4, (float[]){0, 2, 1, NAN});
    test_gltf_floats(&gltf, "VEC3", 4, (float[]){NAN, 0, 0, 4, 2, 0, 4, 2, 0, 4, 2, 0});
    test_gltf_json(&gltf, "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1}],"
                          "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]");
    gp_model *model = test_gltf_load(&gltf);
    CHECK(test_warns(model, "/animations/0/channels/0", "goes back"));
    CHECK(test_warns(model, "/animations/0/channels/0", "its neighbour"));
    CHECK_EQUAL(gp_model_animation(model, 0)->end, 2);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    gp_mat4 pose;
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    CHECK_OK(gp_scene_set_animation(scene, 0, 0, 1, NULL));
    CHECK_OK(gp_scene_get_transform(scene, 0, 0, GP_SPACE_WORLD, &pose, NULL));
    CHECK_VEC3(gp_mat4_transform_point(&pose, (gp_vec3){0}), 4, 1, 0, 1e-6);
    gp_scene_destroy(scene);
    gp_model_release(model);
}

TEST(shared_vertices_without_normals_give_flat_faces)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, -1});
    test_gltf_indices(&gltf, 12, (uint32_t[]){0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2});
    test_gltf_json(&gltf, ONE_MESH("'attributes':{'POSITION':0},'indices':1"));
    gp_model *model = test_gltf_load(&gltf);
    CHECK_VEC3(test_drop(model, 0.01, 0.01).smooth_normal, 0, 0, 1, 1e-12);
    gp_model_release(model);
}

TEST(indices_past_16_bits)
{
    static float positions[65538][3] = {[65536] = {1, 0, 0}, [65537] = {0, 1, 0}};
    for (int mode = GP_MODE_TRIANGLES; mode <= GP_MODE_TRIANGLE_FAN; mode++) {
        test_gltf gltf = {0};
        test_gltf_floats(&gltf, "VEC3", COUNT_OF(positions), (const float *)positions);
        test_gltf_indices(&gltf, 3, (uint32_t[]){0, 65536, 65537});
        test_gltf_json(&gltf, ONE_MESH("'attributes':{'POSITION':0},'indices':1,'mode':%d"), mode);
        check_triangle(test_gltf_load(&gltf), NULL, NULL);
    }
}

TEST(an_image_has_the_type_of_its_bytes)
{
    static const char *const claims[] = {"'image/png'", "'image/jpg'", "'image/'"};
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        test_text file = test_json("'images':[{'mimeType':?,'uri':'data:image/png,"
                                   "%ff%d8%ff%e0%00%02%ff%c0%00%11%08%00%02%00%03'}]");
        gp_model *model = test_accept(test_edit(file, "?", claims[i]));
        const gp_image *image = gp_model_image(model, 0);
        CHECK_TEXT(image->media_type, "image/jpeg");
        CHECK(image->width == 3 && image->height == 2);
        CHECK(test_warns(model, "/images/0/mimeType", "is image/jpeg"));
        gp_model_release(model);
    }
}

TEST(warnings_of_one_kind_stop)
{
    gp_model *model = test_accept(test_json("'images':[{},{},{},{},{},{},{},{}]"));
    CHECK(test_warns(model, "/images/4", "not listed") && !gp_model_warning(model, 5));
    gp_model_release(model);
}

TEST(text_that_is_no_character_is_replaced)
{
    static const char *const rows[][2] = {
        {"caf\xe9s", "caf?s"},
        {"\x80\xbf \xc0\xaf \xe0\x9f\xbf \xed\xa0\x80 \xe2\x82", "?? ?? ??? ??? ??"},
        {"\xf4\x90\x80\x80 \xf8\x90\x80\x80", "???? ????"},
        {"\\ud83d\\uD83D\\uDE00\\ude00\\ud83d", "?\xf0\x9f\x98\x80??"},
        {"\\\\ud83d", "\\ud83d"},
        {"\xc2\xa0\xe0\xa0\x80\xf4\x8f\xbf\xbf", "\xc2\xa0\xe0\xa0\x80\xf4\x8f\xbf\xbf"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_text file = test_json("'nodes':[{'name':'@'}]");
        gp_model *model = test_accept(test_edit(file, "@", rows[i][0]));
        CHECK_TEXT(gp_model_node(model, 0)->name, rows[i][1]);
        CHECK_EQUAL(test_warns(model, "", "not UTF-8"), strchr(rows[i][1], '?') != NULL);
        gp_model_release(model);
    }
}

TEST(a_triangle_with_no_area_is_not_hit_where_it_passes_through_the_eye)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 3, (float[]){0, 0, 0.1F, 0, 0, 32.1F, 0, 0, 8.1F});
    test_gltf_json(&gltf, "'materials':[{'doubleSided':true}]," ONE_MESH(
                              "'attributes':{'POSITION':0},'material':0"));
    gp_model *model = test_gltf_load(&gltf);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    gp_picker *picker =
        gp_picker_create(scene, &(gp_picker_options){.max_tier = GP_TIER_SCAN}, NULL);
    gp_camera camera;
    CHECK_OK(gp_camera_look_at((gp_vec3){0, 0, 4}, (gp_vec3){0}, NULL, &camera, NULL));
    for (int i = 0; i < 200; i++) {
        gp_hit hit;
        CHECK_OK(gp_pick(picker, &camera, (gp_vec2){3.7 * i, 2.3 * i}, NULL, &hit, NULL));
        CHECK_EQUAL(hit.kind, GP_HIT_NONE);
    }
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    gp_model_release(model);
}
