/* The staged load, with the test as the host that fetches and decodes. */
#include "loading.h"

#include <stdlib.h>

/* A triangle, with texture coordinates that are its x and y. */
static const struct {
    uint32_t indices[3];
    float positions[9], uvs[6];
} mesh = {{0, 1, 2}, {0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 0, 1, 0, 0, 1}};

static const uint8_t ktx2[28] = {0xab, 'K', 'T', 'X', ' ', '2', '0', 0xbb, [20] = 2, [24] = 1};
static const uint8_t left_half[] = {0, 0, 0, 255, 0, 0, 0, 0};

/* Its positions are in a Draco stream, its UVs in a meshopt one, and its cut-out in KTX2. */
static test_text packed_file(void)
{
    return test_json(
        "'buffers':[{'byteLength':8,'uri':'a%20b.bin'},{'byteLength':24}],"
        "'bufferViews':[{'buffer':0,'byteLength':4},{'buffer':1,'byteLength':24,'extensions':{"
        "'EXT_meshopt_compression':{'buffer':0,'byteOffset':4,'byteLength':4,'byteStride':8,"
        "'count':3,'mode':'ATTRIBUTES'}}}],"
        "'accessors':[{'componentType':5126,'type':'VEC3','count':3},{'componentType':5123,"
        "'type':'SCALAR','count':3},{'bufferView':1,'componentType':5126,'type':'VEC2','count':3}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1,"
        "'material':0,'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':"
        "{'POSITION':5}}}}]}],'nodes':[{'mesh':0}],'images':[{'uri':'leaf.ktx2'}],"
        "'textures':[{'extensions':{'KHR_texture_basisu':{'source':0}}}],"
        "'materials':[{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}"
        "]");
}

static bool accepts_ktx2(void *user, const char *media_type)
{
    (void)user;
    return strcmp(media_type, "image/ktx2") == 0;
}

static gp_pixels leaf(void)
{
    return (gp_pixels){.width = 2, .height = 1, .rgba = {.data = left_half, .size = 8}};
}

static gp_status answer(gp_loader *loader, const gp_need *need, gp_error *error)
{
    switch (need->kind) {
    case GP_NEED_BUFFER:
        CHECK_TEXT(need->uri, "a%20b.bin");
        return gp_loader_supply(loader, need, (gp_bytes){.data = "dracmesh", .size = 8}, error);
    case GP_NEED_IMAGE:
        return gp_loader_supply(loader, need, (gp_bytes){.data = ktx2, .size = sizeof ktx2}, error);
    case GP_NEED_IMAGE_ALPHA:
        CHECK_TEXT(need->media_type, "image/ktx2");
        return gp_loader_supply_pixels(loader, need, leaf(), error);
    case GP_NEED_MESHOPT:
        CHECK(need->input_size == 4 && memcmp(need->input, "mesh", 4) == 0);
        CHECK(need->meshopt.count == 3 && need->meshopt.stride == 8);
        CHECK_TEXT(need->meshopt.filter, "NONE");
        return gp_loader_supply(loader, need, (gp_bytes){.data = mesh.uvs, .size = 24}, error);
    default:
        CHECK(need->input_size == 4 && memcmp(need->input, "drac", 4) == 0);
        CHECK(need->draco.attribute_count == 1 && need->draco.attributes[0].id == 5);
        return gp_loader_supply_draco(loader, need, 3, 3, (gp_bytes){.data = &mesh, .size = 48},
                                      error);
    }
}

static gp_loader *start(const gp_load_options *options, gp_error *error)
{
    test_text file = packed_file();
    gp_loader *loader =
        gp_loader_create((gp_bytes){.data = file.data, .size = file.size}, options, error);
    free(file.data);
    return loader;
}

/* Answers each stage from its last need to its first, and declines those of one kind. */
static gp_model *run(const gp_load_options *options, int declined, gp_error *error)
{
    gp_loader *loader = start(options, error);
    if (!loader) return NULL;
    const gp_need *needs = NULL;
    for (size_t count = 0; gp_loader_needs(loader, &needs, &count, error) == GP_OK && count;) {
        while (count--) {
            if ((int)needs[count].kind != declined) answer(loader, &needs[count], error);
            else gp_loader_decline(loader, &needs[count], GP_ERROR_UNSUPPORTED, "no luck", error);
        }
    }
    gp_model *model = gp_loader_finish(loader, error);
    gp_loader_destroy(loader);
    return model;
}

static const gp_load_options with_ktx2 = {.image_decoder.accepts = accepts_ktx2};

/* Releases the model. */
static void check_leaf(gp_model *model, bool cut_out)
{
    REQUIRE(model);
    CHECK_NEAR(test_drop(model, 0.25, 0.125).uv.y, 0.125, 1e-9);
    CHECK_EQUAL(test_drop(model, 0.75, 0.125).kind, cut_out ? GP_HIT_NONE : GP_HIT_TRIANGLE);
    CHECK_EQUAL(!gp_model_warning(model, 0), cut_out);
    CHECK(!gp_model_warning(model, 1));
    gp_model_release(model);
}

TEST(the_host_answers_every_kind_of_need)
{
    check_leaf(run(&with_ktx2, GP_NONE, NULL), true);
}

TEST(an_image_that_cannot_be_had_is_one_warning)
{
    gp_model *model = run(NULL, GP_NONE, NULL);
    CHECK(model && test_warns(model, "/images/0", "image/ktx2"));
    check_leaf(model, false);
    check_leaf(run(&with_ktx2, GP_NEED_IMAGE, NULL), false);
    check_leaf(run(&with_ktx2, GP_NEED_IMAGE_ALPHA, NULL), false);
}

TEST(geometry_that_cannot_be_had_is_an_error)
{
    static const char *const places[] = {
        [GP_NEED_BUFFER] = "/buffers/0/uri",
        [GP_NEED_MESHOPT] = "/bufferViews/1/extensions/EXT_meshopt_compression",
        [GP_NEED_DRACO] = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression"};
    for (int kind = 0; kind <= GP_NEED_DRACO; kind++) {
        if (!places[kind]) continue;
        gp_error error = {0};
        CHECK(!run(&with_ktx2, kind, &error));
        test_check_error(&error, GP_ERROR_UNSUPPORTED, places[kind], "no luck");
    }
}

TEST(each_allocation_may_fail)
{
    gp_load_options options = with_ktx2;
    for (size_t fail_at = 1, made = 1; fail_at <= made + 1; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        gp_error error = {0};
        options.allocator = test_allocator(&heap);
        gp_model *model = run(&options, GP_NONE, &error);
        made = heap.allocations;
        if (made < fail_at) check_leaf(model, true);
        else CHECK(!model && error.status == GP_ERROR_MEMORY);
        CHECK_EQUAL(heap.live, 0);
    }
}

TEST(calls_out_of_turn_are_refused_and_change_nothing)
{
    gp_loader *loader = start(NULL, NULL);
    const gp_need *needs = NULL;
    size_t count = 0;
    int releases = 0;
    CHECK(!gp_loader_finish(loader, NULL));
    REQUIRE(gp_loader_needs(loader, &needs, &count, NULL) == GP_OK && count == 2);
    CHECK_EQUAL(gp_loader_needs(loader, &needs, &count, NULL), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_loader_supply_pixels(loader, needs, leaf(), NULL), GP_ERROR_ARGUMENT);
    gp_need copy = *needs;
    CHECK_EQUAL(gp_loader_supply(loader, &copy, test_lend("", 0, &releases), NULL),
                GP_ERROR_ARGUMENT);
    CHECK_EQUAL(releases, 1);
    CHECK_OK(answer(loader, needs, NULL));
    CHECK_EQUAL(answer(loader, needs, NULL), GP_ERROR_ARGUMENT);
    CHECK_OK(answer(loader, needs + 1, NULL));
    REQUIRE(gp_loader_needs(loader, &needs, &count, NULL) == GP_OK && count == 1);
    gp_error error = {0};
    gp_loader_supply(loader, needs, test_lend(mesh.uvs, 23, &releases), &error);
    CHECK(error.status == GP_ERROR_ARGUMENT && strstr(error.message, "do not fill"));
    gp_loader_destroy(loader);
    CHECK_EQUAL(releases, 1);
}

static gp_status decode_leaf(void *user, const gp_image *image, gp_pixels *pixels, gp_error *error)
{
    (void)error;
    CHECK(image->width == 2 && image->height == 1);
    *pixels = leaf();
    pixels->rgba.size = *(const size_t *)user;
    return GP_OK;
}

TEST(a_one_call_load_uses_the_callers_decoder)
{
    for (size_t size = 7; size <= 8; size++) {
        test_gltf gltf;
        test_add_triangle(&gltf);
        test_gltf_floats(&gltf, "VEC2", 3, mesh.uvs);
        test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "SCALAR", sizeof ktx2, ktx2);
        test_gltf_json(&gltf, "'images':[{'bufferView':2}],'textures':[{'source':0}],"
                              "'materials':[{'alphaMode':'MASK','pbrMetallicRoughness':"
                              "{'baseColorTexture':{'index':0}}}],'nodes':[{'mesh':0}],'meshes':"
                              "[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},"
                              "'material':0}]}]");
        gp_load_options options = {.image_decoder = {accepts_ktx2, decode_leaf, &size, {0}}};
        /* Too few pixels are as good as none. */
        check_leaf(test_load(test_gltf_finish(&gltf), &options, NULL), size == 8);
    }
}

TEST(feature_ids_come_from_their_own_draco_stream_where_accessors_are_shared)
{
#define PRIMITIVE(view)                                                                            \
    "{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"_FEATURE_ID_0\":1},\"indices\":2,"         \
    "\"extensions\":{\"EXT_mesh_features\":{\"featureIds\":[{\"attribute\":0}]},"                  \
    "\"KHR_draco_mesh_compression\":{\"bufferView\":" #view ","                                    \
    "\"attributes\":{\"POSITION\":0,\"_FEATURE_ID_0\":1}}}}]}"
    static const char file[] =
        "{\"asset\":{\"version\":\"2.0\"},"
        "\"buffers\":[{\"byteLength\":6,\"uri\":\"data:;base64,AAAAAAAA\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":3},"
        "{\"buffer\":0,\"byteOffset\":3,\"byteLength\":3}],"
        "\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":3},"
        "{\"componentType\":5126,\"type\":\"SCALAR\",\"count\":3},"
        "{\"componentType\":5125,\"type\":\"SCALAR\",\"count\":3}],"
        "\"nodes\":[{\"mesh\":0},{\"mesh\":1,\"translation\":[10,0,0]}],"
        "\"meshes\":[" PRIMITIVE(0) "," PRIMITIVE(1) "]}";
    gp_loader *loader =
        gp_loader_create((gp_bytes){.data = file, .size = sizeof file - 1}, NULL, NULL);
    REQUIRE(loader);
    const gp_need *needs = NULL;
    for (size_t count = 0; gp_loader_needs(loader, &needs, &count, NULL) == GP_OK && count;) {
        for (size_t i = 0; i < count; i++) {
            float id = 7 + (float)needs[i].index;
            struct {
                uint32_t indices[3];
                float positions[9], ids[3];
            } stream = {{0, 1, 2}, {-1, -1, 0, 1, -1, 0, 0, 1, 0}, {id, id, id}};
            gp_bytes bytes = {.data = &stream, .size = sizeof stream};
            CHECK_OK(gp_loader_supply_draco(loader, &needs[i], 3, 3, bytes, NULL));
        }
    }
    gp_model *model = gp_loader_finish(loader, NULL);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    gp_picker *picker = gp_picker_create(scene, NULL, NULL);
    for (uint32_t node = 0; node < 2; node++) {
        gp_hit hit;
        CHECK_OK(gp_pick_ray(picker, (gp_ray){{10.0 * node, 0, 1}, {0, 0, -1}}, NULL, &hit, NULL));
        CHECK_EQUAL(hit.feature_id, 7 + node);
    }
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    gp_model_release(model);
    gp_loader_destroy(loader);
}
