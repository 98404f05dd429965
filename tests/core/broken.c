/* Files that must be refused, with the cause and the place, and without a crash or a leak. */
#include "loading.h"

#include <stdlib.h>

TEST(a_fault_is_named_with_its_place)
{
    static const struct {
        const char *old, *replacement, *where, *words;
    } rows[] = {
        {"'version':'2.0'", "'v':2", "/asset/version", "not a glTF file"},
        {"'scene':0", "'scene':0 0", "", "a comma or } is expected"},
        {"'mesh':1", "'mesh':3", "/nodes/3/mesh", "there is no mesh 3; the file has 3"},
        {"'mesh':1", "'mesh':-1", "/nodes/3/mesh", "there is no mesh -1"},
        {"'mesh':1", "'mesh':0.5", "/nodes/3/mesh", "there is no mesh 0.5"},
        {"'mesh':1", "'mesh':'1'", "/nodes/3/mesh", "must be an index, not \"1\""},
        {"'children':[2]", "'children':[1]", "/nodes/1/children", "cycle"},
        {"'scale':[1,1,1]", "'children':[1]", "/nodes/1/children", "cycle"},
        {"'scale':[1,1,1]", "'scale':[1,1]", "/nodes/2/scale", "3 numbers"},
        {"'scale':[1,1,1]", "'scale':[1,'a',1]", "/nodes/2/scale/1", "must be a number"},
        {"'ROTATION':10", "'ROTATION':11",
         "/nodes/4/extensions/EXT_mesh_gpu_instancing/attributes/ROTATION", "wrong type"},
        {"'count':25", "'count':26", "/accessors/0", "do not fit"},
        {"'count':25", "'count':25,'byteOffset':4294967292", "/accessors/0", "do not fit"},
        {",'count':25", "", "/accessors/0", "\"count\" is missing"},
        {"'count':25", "'count':24", "/meshes/0/primitives/0/indices", "index 24 is past"},
        {"'componentType':5126", "'componentType':5124", "/accessors/0/componentType", "5124"},
        {"'type':'VEC3'", "'type':'VEC5'", "/accessors/0/type", "VEC5"},
        {"'type':'VEC3'", "'type':'VEC2'", "/meshes/0/primitives/0/attributes/POSITION", "VEC3"},
        {"'byteOffset':0,", "'byteOffset':0,'byteStride':8,", "/accessors/0", "stride is 8"},
        {"'byteOffset':0,", "'byteOffset':9000,", "/bufferViews/0", "ends at byte 9300"},
        {"'indices':1,", "'indices':0,", "/meshes/0/primitives/0/indices", "scalar integers"},
        {"'mode':5", "'mode':7", "/meshes/2/primitives/0/mode", "there is no mode 7"},
        {"'joints':[1,2]", "'joints':[1,9]", "/skins/0/joints/1", "there is no node 9"},
        {"'VEC3'", "'12345678901234567890123456789012345678901234567890123456789012\\u00e9'",
         "/accessors/0/type", "012..."},
        {"'VEC3'", "'1234567890123456789012345678901234567890123456789012345678901\\u00e9'",
         "/accessors/0/type", "901?..."},
        {"'count':25", "'count':1e12", "/accessors/0/count", "limit of 4294967295, not 1e12"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("%s", rows[i].replacement);
        gp_error error = {0};
        CHECK(!test_load(test_edit(test_sample(), rows[i].old, rows[i].replacement), NULL, &error));
        test_check_error(&error, GP_ERROR_FORMAT, rows[i].where, rows[i].words);
    }
}

TEST(what_is_not_supported_is_named)
{
    gp_error error = {0};
    CHECK(!test_load(test_edit(test_sample(), "KHR_mesh_quantization", "X_nurbs"), NULL, &error));
    test_check_error(&error, GP_ERROR_UNSUPPORTED, "/extensionsRequired/0", "X_nurbs");
    CHECK(!test_load(test_edit(test_sample(), "'2.0'", "'1.0'"), NULL, &error));
    test_check_error(&error, GP_ERROR_UNSUPPORTED, "/asset/version", "glTF 1.0");
}

TEST(another_kind_of_file_is_recognised)
{
    static const char *const rows[][2] = {
        {" \r\n", "empty"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
        {"\n<!DOCTYPE html>", "HTML"},
        {"\x1f\x8b\x08", "gzip"},
        {"PK\3\4", "zip"},
        {"\xff\xfe{", "UTF-16"},
        {"solid cube", "neither a GLB nor"},
        {"{\n\"\xc3\xa9\": }", "line 2, column 6"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        gp_error error = {0};
        gp_bytes bytes = {.data = rows[i][0], .size = strlen(rows[i][0])};
        CHECK(!gp_model_load(bytes, NULL, &error));
        test_check_error(&error, GP_ERROR_FORMAT, "", rows[i][1]);
    }
}

static void cut_at_every_length(test_text file, size_t droppable)
{
    for (size_t size = 0; size <= file.size; size++) {
        test_case("%zu of %zu bytes", size, file.size);
        /* A block of just that size lets a sanitizer see a read past the end. */
        void *cut = memcpy(malloc(size ? size : 1), file.data, size);
        test_heap heap = {0};
        gp_error error = {0};
        int releases = 0;
        gp_model *model =
            gp_model_load(test_lend(cut, size, &releases),
                          &(gp_load_options){.allocator = test_allocator(&heap)}, &error);
        CHECK_EQUAL(error.status, size + droppable < file.size ? GP_ERROR_FORMAT : GP_OK);
        if (!model && size >= 4)
            CHECK(strstr(error.message, "truncated") || strstr(error.message, "at line 1") ||
                  strstr(error.message, "ends at byte"));
        gp_model_release(model);
        CHECK_EQUAL(releases, 1);
        CHECK_EQUAL(heap.live, 0);
        free(cut);
    }
    free(file.data);
}

TEST(a_file_cut_at_any_length_is_refused)
{
    /* Three bytes may be padding that was counted and not written, and the image is last. */
    cut_at_every_length(test_sample(), 3);
    cut_at_every_length(
        test_json("'nodes':[{'name':'\\u00e9\\ud83d\\ude00 \xf0\x9f\x98\x80\\n','scale':[-1.5e+1,"
                  "NaN,-Infinity],'extras':[true,false,null]}],"
                  "'buffers':[{'byteLength':3,'uri':'data:;base64,AAAA'}]"),
        0);
}

TEST(each_allocation_may_fail)
{
    /* With a warning, and something to repair. */
    test_text file = test_edit(test_sample(), "'WEIGHTS_0':6", "'WEIGHTS_0':5");
    file =
        test_edit(test_edit(file, "'type':'VEC2'", "'type':2"), "{'camera':1,", "{'children':[3],");
    test_heap whole = {0};
    int hits = 0;
    CHECK_OK(test_exercise(file.data, file.size, test_allocator(&whole), &hits));
    CHECK(hits > 0 && whole.allocations > 20);
    for (size_t i = 1; i <= whole.allocations; i++) {
        test_case("allocation %zu", i);
        test_heap heap = {.fail_at = i};
        int hits_now = 0;
        gp_status status = test_exercise(file.data, file.size, test_allocator(&heap), &hits_now);
        /* A picker does without a structure that it cannot have. */
        CHECK(status == GP_ERROR_MEMORY || (status == GP_OK && hits_now == hits));
        CHECK_EQUAL(heap.live, 0);
    }
    free(file.data);
}
