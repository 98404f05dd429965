/* Reading a model: its lists, accessors and JSON. */
#include "loading.h"

#include <stdlib.h>

TEST(lists_and_names)
{
    gp_model *model = test_accept(test_sample());
    static const uint32_t counts[] = {2, 7, 3, 3, 1, 1, 1, 1, 2, 1, 1, 1, 16, 16, 1, 0};
    for (size_t kind = 0; kind < COUNT_OF(counts); kind++)
        CHECK_EQUAL(gp_model_count(model, (gp_kind)kind), counts[kind]);
    CHECK(!gp_model_node(model, GP_NONE) && !gp_model_node(model, 7));
    CHECK_EQUAL(gp_model_default_scene(model), 0);
    CHECK_TEXT(gp_model_name(model, GP_KIND_SCENE, 0), "all");
    CHECK_TEXT(gp_model_name(model, GP_KIND_VARIANT, 0), "glass");
    CHECK(!gp_model_name(model, GP_KIND_NODE, 1));
    gp_model_release(model);

    model = test_accept(test_json("'nodes':[{'name':'a','children':[2]},{'name':'','children':[0]},"
                                  "{'name':'a'},{'name':'A'}]"));
    int32_t found[3] = {9, 9, 9};
    CHECK_EQUAL(gp_model_find(model, GP_KIND_NODE, "a", found, 1), 2);
    CHECK(found[0] == 0 && found[1] == 9 && !gp_model_node(model, 1)->name);
    CHECK_EQUAL(gp_model_node_path(model, 2, found, 2), 3);
    CHECK(found[0] == 1 && found[1] == 0 && found[2] == 9);
    CHECK_EQUAL(gp_model_default_scene(model), GP_NONE);
    gp_model_release(model);
}

TEST(nodes_skins_cameras_and_lights)
{
    gp_model *model = test_accept(test_sample());
    CHECK_EQUAL(gp_model_node(model, 0)->weights[0], 0.5);
    CHECK(gp_model_node(model, 2)->parent == 1 && gp_model_node(model, 1)->children[0] == 2);
    const gp_node *mirrored = gp_model_node(model, 3), *instanced = gp_model_node(model, 4);
    CHECK(mirrored->matrix && !instanced->matrix);
    CHECK_VEC3(mirrored->trs.scale, -1, 1, 1, 0);
    CHECK_VEC3(mirrored->trs.translation, 0, 0, -1, 0);
    CHECK(instanced->instance_count == 2 && instanced->instance_rotation == 10 &&
          instanced->instance_scale == GP_NONE);
    const gp_skin *skin = gp_model_skin(model, 0);
    CHECK(skin->joint_count == 2 && skin->joints[1] == 2 && skin->inverse_bind_matrices == 8);
    const gp_file_camera *lens = gp_model_camera(model, 0), *flat = gp_model_camera(model, 1);
    CHECK(!lens->orthographic && lens->yfov == 0.8 && lens->znear == 0.1 && lens->zfar == 0);
    CHECK(flat->orthographic && flat->ymag == 2 && flat->zfar == 9);
    const gp_light *light = gp_model_light(model, gp_model_node(model, 5)->light);
    CHECK(light->type == GP_LIGHT_SPOT && light->outer_cone_angle == 0.5 && light->intensity == 1);
    gp_model_release(model);
}

TEST(materials_and_channels)
{
    gp_model *model = test_accept(test_sample());
    const gp_material *masked = gp_model_material(model, 0), *glossy = gp_model_material(model, 2);
    const gp_texture_use *use = &masked->textures[GP_TEXTURE_BASE_COLOR];
    CHECK(masked->alpha_mode == GP_ALPHA_MASK && masked->metallic == 1 && masked->ior == 1.5);
    CHECK(use->has_texture && use->offset[0] == 0.1 && use->rotation == 0.2 && use->scale[1] == 2);
    CHECK(glossy->specular_glossiness && glossy->roughness == 0.75 && glossy->base_color[1] == 0);
    CHECK_EQUAL(gp_model_sampler(model, gp_model_texture(model, 0)->sampler)->wrap_s, 33648);
    CHECK_EQUAL(gp_model_mesh(model, 1)->primitives[0].variant_materials[0], 1);
    static const gp_path paths[] = {GP_PATH_ROTATION, GP_PATH_TRANSLATION, GP_PATH_WEIGHTS,
                                    GP_PATH_VISIBLE,  GP_PATH_MATERIAL,    GP_PATH_MATERIAL,
                                    GP_PATH_CAMERA,   GP_PATH_LIGHT};
    static const int32_t targets[] = {2, 1, 0, 3, 0, 2, 0, 0};
    const gp_animation *clip = gp_model_animation(model, 0);
    REQUIRE(clip->channel_count == COUNT_OF(paths));
    CHECK(clip->start == 0 && clip->end == 1);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        CHECK(clip->channels[i].path == paths[i] && clip->channels[i].target == targets[i]);
    gp_model_release(model);
}

TEST(elements_of_every_mode)
{
    static const struct {
        uint32_t count, corners, last[3];
    } rows[] = {{6, 1, {15}},         {3, 2, {14, 15}},     {6, 2, {15, 10}},    {5, 2, {14, 15}},
                {2, 3, {13, 14, 15}}, {4, 3, {13, 15, 14}}, {4, 3, {14, 15, 10}}};
    for (int mode = 0; mode < (int)COUNT_OF(rows); mode++) {
        test_case("mode %d", mode);
        test_gltf gltf = {0};
        test_gltf_floats(&gltf, "VEC3", 16, (float[48]){0});
        test_gltf_floats(&gltf, "VEC3", 6, (float[18]){0});
        test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "SCALAR", 6,
                           (uint8_t[]){10, 11, 12, 13, 14, 15});
        test_gltf_json(&gltf,
                       "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':2,"
                       "'mode':%d},{'attributes':{'POSITION':1},'mode':%d}]}]",
                       mode, mode);
        gp_model *model = test_gltf_load(&gltf);
        for (int32_t primitive = 0; primitive < 2; primitive++) {
            uint32_t vertices[3], count = rows[mode].count;
            CHECK_EQUAL(gp_model_element_vertices(model, 0, primitive, count, vertices), 0);
            CHECK_EQUAL(gp_model_element_vertices(model, 0, primitive, count - 1, vertices),
                        rows[mode].corners);
            for (uint32_t i = 0; i < rows[mode].corners; i++)
                CHECK_EQUAL(vertices[i] + (primitive ? 10 : 0), rows[mode].last[i]);
        }
        gp_model_release(model);
    }
}

TEST(accessors_are_decoded)
{
    static const struct {
        const char *accessor;
        uint32_t count;
        float values[8];
    } rows[] = {
        {"5120,'type':'VEC2','normalized':true", 4, {-1, 1, -1 / 127.0F, 0}},
        {"5121,'type':'VEC2','normalized':true", 4, {128 / 255.0F, 127 / 255.0F, 1, 0}},
        {"5122,'type':'SCALAR','byteOffset':1", 2, {-129, 256}},
        {"5123,'type':'SCALAR','normalized':true", 2, {32640 / 65535.0F, 255 / 65535.0F}},
        {"5121,'type':'VEC2','bufferView':1", 4, {128, 127, 5, 6}},
        {"5121,'type':'MAT2'", 8, {128, 127, 1, 2, 5, 6, 9, 10}}, /* columns are padded */
        {"5121,'type':'SCALAR','bufferView':null", 2, {0, 0}},
        {"5121,'type':'SCALAR','sparse':{'count':1,'values':{'bufferView':0,'byteOffset':8},"
         "'indices':{'bufferView':0,'byteOffset':4,'componentType':5121}}",
         2,
         {128, 5}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("%s", rows[i].accessor);
        test_text file = test_json(
            "'buffers':[{'byteLength':16,'uri':'data:,%80%7f%ff%00%01%02%03%04%05%06%07%08%09%0a"
            "%0b%0c'}],'bufferViews':[{'buffer':0,'byteLength':16},{'buffer':0,'byteLength':10,"
            "'byteStride':8}],'accessors':[{'bufferView':0,'count':2,'componentType':?}]");
        gp_model *model = test_accept(test_edit(file, "?", rows[i].accessor));
        const gp_accessor *accessor = gp_model_accessor(model, 0);
        float floats[8] = {0};
        uint32_t whole[4] = {0};
        CHECK_EQUAL(accessor->width * accessor->count, rows[i].count);
        CHECK_OK(gp_accessor_read_floats(accessor, 0, 2, floats, NULL));
        for (size_t j = 0; j < COUNT_OF(floats); j++) CHECK_EQUAL(floats[j], rows[i].values[j]);
        CHECK_OK(gp_accessor_read_uints(accessor, 1, 1, whole, NULL));
        if (!accessor->normalized) CHECK_EQUAL(whole[0], floats[accessor->width]);
        CHECK_EQUAL(gp_accessor_read_floats(accessor, 1, 2, floats, NULL), GP_ERROR_ARGUMENT);
        CHECK_EQUAL(gp_accessor_read_uints(accessor, UINT32_MAX, 2, whole, NULL),
                    GP_ERROR_ARGUMENT);
        gp_model_release(model);
    }
}

TEST(lent_bytes_serve_as_they_are_until_the_last_release)
{
    test_text file = test_sample();
    int releases = 0;
    gp_model *model = gp_model_load(test_lend(file.data, file.size, &releases), NULL, NULL);
    REQUIRE(model);
    CHECK((uintptr_t)gp_model_accessor(model, 0)->data - (uintptr_t)file.data < file.size);
    gp_model_release(gp_model_retain(model));
    CHECK_EQUAL(releases, 0);
    gp_model_release(model);
    CHECK_EQUAL(releases, 1);
    free(file.data);
}

TEST(json_pointers)
{
    gp_model *model = test_accept(test_json(
        "'nodes':[{'extras':{'guid':'3cUkl32yn9qRSPvBJVyWYp','a/b':{'~':[ true , null ]},'':1,"
        "'big':12345678901234567890,'odd':[NaN,-Infinity,NInf,Inf.5],'tenth':0.1},"
        "'extensions':{'X_notes':{'text':'\\'\\\\\\n\\u0000\\u009b\\u00e9\\udc00'}}}]"));
    static const char *const rows[][2] = {
        {"/nodes/0/extras/a~1b", "{\"~\":[true,null]}"},
        {"/nodes/0/extras/a~1b/~0/1", "null"},
        {"/nodes/0/extras/", "1"},
        {"/nodes/0/extras/big", "12345678901234567890"},
        {"/nodes/0/extras/odd", "[null,null,null,null]"},
        {"/nodes/0/extensions/X_notes/text", "\"\\\"\\\\\\u000a\\u0000\\u009b\xc3\xa9?\""},
        {"/nodes/1", ""},
        {"/nodes/00", ""},
        {"/nodes/-", ""},
        {"/nodes/4294967296", ""},
        {"/nodes/0/extras/guid/0", ""},
        {"/nodes/0/extras/a~", ""},
        {"nodes", ""}};
    char text[64];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("%s", rows[i][0]);
        CHECK_EQUAL(gp_model_json(model, rows[i][0], text, sizeof text), strlen(rows[i][1]));
        CHECK_TEXT(text, rows[i][1]);
    }
    CHECK_EQUAL(gp_model_json(model, "/asset", NULL, 0), 17);
    CHECK_EQUAL(gp_model_json(model, "/asset", text, 4), 17);
    CHECK_TEXT(text, "{\"v");
    CHECK_TEXT(gp_model_json_string(model, "/nodes/0/extras/guid"), "3cUkl32yn9qRSPvBJVyWYp");
    CHECK(!gp_model_json_string(model, "/nodes/0/extras/big"));
    double number = 0;
    CHECK(gp_model_json_number(model, "/nodes/0/extras/tenth", &number) && number == 0.1);
    CHECK(!gp_model_json_number(model, "/nodes/0/extras/guid", &number));
    gp_model_release(model);
}

TEST(numbers_are_rounded_correctly)
{
    uint64_t seed = 1;
    test_text members = {0};
    double wanted[600];
    test_print(&members, "'extras':[0");
    for (int i = 0; i < (int)COUNT_OF(wanted); i++) {
        size_t start = members.size + 1;
        double value = test_random(&seed, -1, 1) * pow(10, test_random(&seed, -12, 18));
        test_print(&members, i % 2 ? ",%.*f" : ",%.*g", i % 23, value);
        wanted[i] = strtod(members.data + start, NULL);
    }
    test_print(&members, "]");
    gp_model *model = test_accept(test_json(members.data));
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        members.size = 0;
        test_print(&members, "/extras/%zu", i + 1);
        double number = NAN;
        CHECK(gp_model_json_number(model, members.data, &number) && number == wanted[i]);
    }
    free(members.data);
    gp_model_release(model);
}

TEST(feature_ids_from_a_texture)
{
    test_gltf gltf;
    test_add_triangle(&gltf);
    test_gltf_floats(&gltf, "VEC2", 3, (float[]){0, 0, 2, 0, 0, 2});
    test_gltf_image(&gltf, 2, 1, (uint8_t[]){1, 2, 3, 4, 9, 0, 0, 0});
    test_gltf_json(&gltf,
                   "'samplers':[{'wrapS':33648}],'textures':[{'source':0,'sampler':0}],"
                   "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
                   "'TEXCOORD_0':1},'extensions':{'EXT_mesh_features':{'featureIds':[{"
                   "'nullFeatureId':9,'texture':{'index':0,'channels':[0,2]}}]}}}]}]");
    gp_model *model = test_gltf_load(&gltf);
    for (int quarter = 0; quarter < 4; quarter++) {
        gp_hit hit = test_drop(model, 0.25 * quarter + 0.1, 0.1);
        CHECK_EQUAL(hit.has_feature_id, quarter == 0 || quarter == 3);
        if (hit.has_feature_id) CHECK_EQUAL(hit.feature_id, 0x0301);
    }
    gp_model_release(model);
}
