/* A small file that asks for too much is refused before it gets it. */
#include "loading.h"
#include "model/model.h"

#include <stdlib.h>

static void *allocate_counted(void *user, size_t size)
{
    *(size_t *)user += size;
    return size < 64 << 20 ? malloc(size) : NULL;
}

static void release_counted(void *user, void *memory)
{
    (void)user;
    free(memory);
}

/* All that the load allocates must be in proportion to the file. */
static void check_refused(test_text file, gp_limits limits, const char *where, const char *words)
{
    size_t allocated = 0, most = 100000 + 50 * file.size;
    gp_load_options options = {.limits = limits,
                               .allocator = {allocate_counted, release_counted, &allocated}};
    gp_error error = {0};
    CHECK(!test_load(file, &options, &error));
    CHECK(strncmp(error.where, where, strlen(where)) == 0);
    test_check_error(&error, GP_ERROR_LIMIT, error.where, words);
    CHECK(allocated < most);
}

static void check_allowed(test_text file, gp_limits limits)
{
    gp_error error = {0};
    gp_model_release(test_load(file, &(gp_load_options){.limits = limits}, &error));
    CHECK_TEXT(error.message, "");
}

/* A .gltf where each @ of `members` stands for `count` copies of an item. */
static test_text repeat(const char *members, const char *item, int count)
{
    test_text file = test_json(members), items = {0};
    for (int i = 0; i < count; i++) test_print(&items, "%s%s", i ? "," : "", item);
    while (strchr(file.data, '@')) file = test_edit(file, "@", items.data);
    free(items.data);
    return file;
}

static test_text nested(int depth)
{
    test_text members = {0};
    test_print(&members, "'extras':");
    for (int i = 0; i < 2 * (depth - 1); i++) test_print(&members, i < depth - 1 ? "[" : "]");
    test_text file = test_json(members.data);
    free(members.data);
    return file;
}

TEST(json_depth)
{
    check_allowed(nested(256), (gp_limits){0});
    check_refused(nested(257), (gp_limits){0}, "", "limit of 256");
    check_allowed(nested(300), (gp_limits){.json_depth = 300});
    check_refused(nested(50000), (gp_limits){.json_depth = UINT32_MAX}, "", "limit of 4096");
}

static test_text instanced(const char *count)
{
    return test_edit(
        test_json("'accessors':[{'componentType':5126,'type':'VEC3','count':N}],"
                  "'meshes':[{'primitives':[{},{}]}],'nodes':[{'mesh':0},{'mesh':0,'extensions':"
                  "{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':0}}}}]"),
        "N}", count);
}

TEST(drawn_objects)
{
    check_allowed(instanced("4}"), (gp_limits){.objects = 10});
    check_refused(instanced("5}"), (gp_limits){.objects = 10}, "/nodes/1", "12 objects");
    check_refused(instanced("8000000}"), (gp_limits){0}, "/nodes/1", "limit of 16000000");
}

/* 64 KiB of PNG that claims a size, as the alpha of `count` materials. */
static test_text with_image(uint32_t width, uint32_t height, int count)
{
    test_gltf gltf = {0};
    static const uint8_t rgba[4 * 128 * 128];
    test_gltf_image(&gltf, 128, 128, rgba);
    uint32_t size[] = {__builtin_bswap32(width), __builtin_bswap32(height)};
    memcpy(gltf.binary.data + 16, size, sizeof size);
    test_text materials = {0};
    test_gltf_json(&gltf, "'textures':[");
    for (int i = 0; i < count; i++) {
        if (i) {
            /* Views of other lengths, so that no two images are the same. */
            test_print(&gltf.views, ",{'buffer':0,'byteLength':%d}", 60000 + i);
            test_print(&gltf.images, ",{'bufferView':%d}", i);
        }
        test_gltf_json(&gltf, "%s{'source':%d}", i ? "," : "", i);
        test_print(&materials,
                   ",{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':%d}}}",
                   i);
    }
    test_gltf_json(&gltf, "],'materials':[{}%s]", count ? materials.data : "");
    free(materials.data);
    return test_gltf_finish(&gltf);
}

TEST(image_size)
{
    check_allowed(with_image(16384, 16384, 0), (gp_limits){0});
    check_refused(with_image(1, 16385, 0), (gp_limits){0}, "/images/0", "1 by 16385");
    check_allowed(with_image(1, 16385, 0), (gp_limits){.image_size = 20000});
    check_refused(with_image(UINT32_MAX, UINT32_MAX, 1), (gp_limits){0}, "/images/0", "a side");
}

/* A staged load asks for pixels whichever codecs the build has. */
static void check_pixels_refused(test_text file, gp_limits limits, const char *words)
{
    gp_error error = {0};
    gp_loader *loader = gp_loader_create((gp_bytes){.data = file.data, .size = file.size},
                                         &(gp_load_options){.limits = limits}, NULL);
    const gp_need *needs = NULL;
    size_t count = 0;
    REQUIRE(loader);
    CHECK_EQUAL(gp_loader_needs(loader, &needs, &count, &error), GP_ERROR_LIMIT);
    CHECK(strstr(error.where, "/images/") && strstr(error.message, words));
    gp_loader_destroy(loader);
    free(file.data);
}

TEST(memory_through_images)
{
    check_pixels_refused(with_image(16384, 16384, 9), (gp_limits){0}, "decoded");
}

TEST(many_images_in_one_large_view)
{
    check_pixels_refused(with_image(1, 1, 100), (gp_limits){.memory = 2 << 20}, "so many times");
}

TEST(memory_through_counts)
{
    static const struct {
        const char *members, *item, *where;
    } rows[] = {
        {"'accessors':[{'componentType':5126,'type':'MAT4','count':4294967295}]", "0",
         "/accessors/0"},
        {"'accessors':[{'componentType':5121,'type':'SCALAR','count':4e8}],'meshes':[{'primitives':"
         "[{'indices':0,'mode':5},{'indices':0,'mode':6}]}]",
         "0", "/meshes/0/primitives/"},
        {"'buffers':[{'byteLength':4}],'bufferViews':[@]",
         "{'buffer':0,'byteLength':4,'extensions':{'EXT_meshopt_compression':{'buffer':0,"
         "'byteLength':4,'mode':'ATTRIBUTES','byteStride':256,'count':1e6}}}",
         "/bufferViews/"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("%s", rows[i].members);
        check_refused(repeat(rows[i].members, rows[i].item, 100), (gp_limits){0}, rows[i].where,
                      "memory limit");
    }
}

TEST(memory_through_products_of_lists)
{
    static const char *const rows[] = {
        "'meshes':[{'primitives':[{'targets':[@]},@]}]",
        "'extensions':{'KHR_materials_variants':{'variants':[@]}},'meshes':[{'primitives':[@]}]",
        "'materials':[@,@,@,@,@]"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("%s", rows[i]);
        gp_error error = {0};
        gp_load_options options = {.limits.memory = 2 << 20};
        CHECK(!test_load(repeat(rows[i], "{}", 1000), &options, &error));
        CHECK_EQUAL(error.status, GP_ERROR_LIMIT);
        check_allowed(repeat(rows[i], "{}", 50), options.limits);
    }
}

TEST(accessors_that_are_alike_count_once)
{
    check_allowed(
        repeat("'accessors':[@]", "{'componentType':5126,'type':'VEC3','count':1e4}", 500),
        (gp_limits){.memory = 1 << 20});
}

TEST(images_with_the_same_bytes_are_decoded_once)
{
    test_gltf gltf = {0};
    for (int i = 0; i < 3; i++) test_gltf_image(&gltf, 1, 1, (uint8_t[]){0, 0, 0, i == 1});
    test_gltf_json(&gltf, "'textures':[{'source':0},{'source':1},{'source':2}],'materials':[{}");
    for (int i = 0; i < 3; i++)
        test_gltf_json(
            &gltf, ",{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':%d}}}",
            i);
    test_gltf_json(&gltf, "]");
    test_text file = test_gltf_finish(&gltf);
    gp_loader *loader =
        gp_loader_create((gp_bytes){.data = file.data, .size = file.size}, NULL, NULL);
    const gp_need *needs = NULL;
    size_t count = 0;
    REQUIRE(loader);
    CHECK_OK(gp_loader_needs(loader, &needs, &count, NULL));
    CHECK(count == 2 && needs[0].index == 0 && needs[1].index == 1);
    gp_loader_destroy(loader);
    free(file.data);
}

TEST(a_skinned_mesh_lists_only_its_own_joints)
{
    test_gltf gltf;
    test_add_triangle(&gltf);
    test_gltf_accessor(&gltf, GP_COMPONENT_UINT16, false, "VEC4", 3,
                       (uint16_t[12]){999, 0, 0, 0, 999, 0, 0, 0, 500});
    test_gltf_floats(&gltf, "VEC4", 3, (float[12]){1, 0, 0, 0, 1, 0, 0, 0, 1});
    test_gltf_json(&gltf, "'nodes':[{'translation':[0,0,2]},{'mesh':0,'skin':0}],'meshes':[{'"
                          "primitives':[{'attributes':"
                          "{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],'skins':[{'joints':[0");
    for (int i = 1; i < 1000; i++) test_gltf_json(&gltf, ",0");
    test_gltf_json(&gltf, "]}]");
    gp_model *model = test_gltf_load(&gltf);
    CHECK_EQUAL(gpi_geometry_joint_count(model->geometries, true), 2);
    CHECK_EQUAL(gpi_geometry_joint_count(model->geometries, false), 3);
    CHECK_VEC3(test_drop(model, 0.25, 0.5).position, 0.25, 0.5, 2, 1e-6);
    gp_model_release(model);
}

TEST(a_small_model_is_small)
{
    test_gltf gltf;
    test_add_triangle(&gltf);
    test_gltf_json(
        &gltf, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]");
    gp_model *model = test_gltf_load(&gltf);
    CHECK(sizeof *model + model->memory.used < 6 << 10);
    gp_model_release(model);
}
