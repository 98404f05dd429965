#include "feature_strip.h"
#include "solids.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct bytes {
    const void *data;
    size_t size;
} bytes;

#define OF(type, ...)                                                                              \
    {                                                                                              \
        (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})                           \
    }
#define NUMBER(type, component) "'type':'" #type "','componentType':'" #component "'"

/* A table of two rows with a property p, and a sound one after it. */
typedef struct column {
    const char *property, *stored;
    bytes views[3]; /* values, then 1 and 2 */
    const char *rows[2];
} column;

static gp_model *load_column(const column *given)
{
    test_gltf gltf = {0};
    for (int i = 0; i < 4; i++) {
        bytes view = i < 3 && given->views[i].size ? given->views[i] : (bytes){"\1", 1};
        test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "SCALAR", view.size, view.data);
    }
    test_gltf_json(&gltf,
                   "'extensionsRequired':['EXT_structural_metadata'],"
                   "'extensions':{'EXT_structural_metadata':{'schema':{'enums':{'e':{'valueType':"
                   "'INT8','values':[{'name':'oak','value':-1},{'name':'none','value':4}]}},"
                   "'classes':{'c':{'properties':{'p':{%s},'q':{'type':'BOOLEAN'}}}}},"
                   "'propertyTables':[{'name':'t','class':'c','count':2,'properties':{%s%s%s"
                   "'q':{'values':3}}}]}}",
                   given->property, given->stored ? "'p':{'values':0" : "",
                   given->stored ? given->stored : "", given->stored ? "}," : "");
    return test_gltf_load(&gltf);
}

static void check_rows(const gp_model *model, const char *const rows[2])
{
    for (uint32_t row = 0; row < 2; row++) {
        char got[200];
        test_text wanted = {0};
        test_print(&wanted, "{%s%s%s\"q\":%s}", rows[row] ? "\"p\":" : "",
                   rows[row] ? rows[row] : "", rows[row] ? "," : "", row ? "false" : "true");
        CHECK_EQUAL(gp_model_properties(model, 0, row, got, sizeof got), strlen(wanted.data));
        CHECK_TEXT(got, wanted.data);
        free(wanted.data);
    }
}

TEST(every_type_of_property_reads_as_json)
{
    const column cases[] = {
        {NUMBER(SCALAR, INT8), "", {OF(int8_t, -128, 127)}, {"-128", "127"}},
        {NUMBER(SCALAR, UINT32), "", {OF(uint32_t, 0, UINT32_MAX)}, {"0", "4294967295"}},
        {NUMBER(SCALAR, INT64),
         "",
         {OF(int64_t, INT64_MIN, 9007199254740993)},
         {"-9223372036854775808", "9007199254740993"}},
        {NUMBER(SCALAR, UINT64) ",'noData':18446744073709551615",
         "",
         {OF(uint64_t, UINT64_MAX - 1, UINT64_MAX)},
         {"18446744073709551614", NULL}},
        {NUMBER(SCALAR, FLOAT64), "", {OF(double, 0.1, NAN)}, {"0.1", "null"}},
        {NUMBER(VEC2, FLOAT32),
         "",
         {OF(float, 3.2F, 123456792.0F, -1e-7F, 16.000002F)},
         {"[3.2,123456792.0]", "[-1e-7,16.000002]"}},
        {NUMBER(SCALAR, FLOAT32) ",'noData':0.1,'default':7,'scale':2",
         "",
         {OF(float, 0.1F, 1.25F)},
         {"7", "2.5"}},
        {NUMBER(VEC2, INT16) ",'normalized':true",
         "",
         {OF(int16_t, -32768, 32767, 0, -32767)},
         {"[-1.0,1.0]", "[0.0,-1.0]"}},
        {NUMBER(VEC2, UINT8) ",'normalized':true,'offset':[1,2],'scale':[9,9]",
         ",'scale':[10,20]",
         {OF(uint8_t, 0, 255, 255, 0)},
         {"[1.0,22.0]", "[11.0,2.0]"}},
        {NUMBER(MAT2, UINT8) ",'noData':[5,6,7,8]",
         "",
         {OF(uint8_t, 5, 6, 7, 4, 5, 6, 7, 8)},
         {"[5,6,7,4]", NULL}},
        {NUMBER(VEC2, FLOAT32) ",'array':true,'count':2,'offset':[[1,2],[3,4]]",
         "",
         {OF(float, 0, 0, 0, 0, 1, 1, 1, 1)},
         {"[[1.0,2.0],[3.0,4.0]]", "[[2.0,3.0],[4.0,5.0]]"}},
        {NUMBER(VEC2, UINT16) ",'array':true",
         ",'arrayOffsets':1,'arrayOffsetType':'UINT64'",
         {OF(uint16_t, 1, 2, 3, 4), OF(uint64_t, 0, 0, 2)},
         {"[]", "[[1,2],[3,4]]"}},
        {"'type':'BOOLEAN','array':true,'count':5",
         "",
         {OF(uint8_t, 0x21, 0x02)},
         {"[true,false,false,false,false]", "[true,false,false,false,true]"}},
        {"'type':'STRING'",
         ",'stringOffsets':1",
         {{"\"\033\0\xc3\xa9<\xe2\x82", 8}, OF(uint32_t, 0, 5, 8)},
         {"\"\\\"\\u001b\\u0000\xc3\xa9\"", "\"<\\ufffd\\ufffd\""}},
        {"'type':'STRING','noData':'','default':'?'",
         ",'stringOffsets':1,'stringOffsetType':'UINT8'",
         {{"a", 1}, OF(uint8_t, 0, 0, 1)},
         {"\"?\"", "\"a\""}},
        {"'type':'STRING','array':true",
         ",'arrayOffsets':1,'stringOffsets':2",
         {{"abcd", 4}, OF(uint32_t, 0, 2, 3), OF(uint32_t, 0, 1, 3, 4)},
         {"[\"a\",\"bc\"]", "[\"d\"]"}},
        {"'type':'ENUM','enumType':'e','noData':'none'",
         "",
         {OF(int8_t, -1, 4)},
         {"\"oak\"", NULL}},
        {"'type':'ENUM','enumType':'e','array':true,'count':2",
         "",
         {OF(int8_t, -1, 4, 3, -1)},
         {"[\"oak\",\"none\"]", "[3,\"oak\"]"}},
        {NUMBER(VEC2, UINT8) ",'default':[1,2]", NULL, {{0}}, {"[1,2]", "[1,2]"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("%s", cases[i].property);
        gp_model *model = load_column(&cases[i]);
        CHECK(!gp_model_warning(model, 0));
        check_rows(model, cases[i].rows);
        char got[200], wanted[200];
        const char *const *rows = cases[i].rows;
        gp_model_property_column(model, 0, "p", got, sizeof got);
        (void)snprintf(wanted, sizeof wanted, "[%s,%s]", rows[0], rows[1] ? rows[1] : "null");
        CHECK_TEXT(got, wanted);
        CHECK_EQUAL(gp_model_property_column(model, 0, "P", NULL, 0), 0);
        CHECK_EQUAL(gp_model_properties(model, 0, 2, NULL, 0), 2);
        CHECK_TEXT(gp_model_property_table(model, 0)->name, "t");
        CHECK(!gp_model_property_table(model, 1));
        gp_model_release(model);
    }
}

TEST(a_faulty_property_is_left_out_with_a_warning)
{
    const column cases[] = {
        {NUMBER(SCALAR, FLOAT64), "", {OF(double, 1)}, {"holds 1 of 2"}},
        {NUMBER(VEC9, UINT8), "", {OF(uint8_t, 1, 2)}, {"VEC9"}},
        {"'type':'SCALAR'", "", {OF(uint8_t, 1, 2)}, {"componentType"}},
        {"'type':'ENUM','enumType':'f'", "", {OF(uint8_t, 1, 2)}, {"enums"}},
        {"'type':'STRING'", "", {{"ab", 2}}, {"stringOffsets"}},
        {"'type':'STRING'",
         ",'stringOffsets':1",
         {{"ab", 2}, OF(uint32_t, 0, 2, 1)},
         {"goes back"}},
        {"'type':'STRING'", ",'stringOffsets':1", {{"ab", 2}, OF(uint32_t, 0, 1, 99)}, {"of 99"}},
        {"'type':'STRING','array':true",
         ",'arrayOffsets':1,'stringOffsets':2,'arrayOffsetType':'UINT64'",
         {{"ab", 2}, OF(uint64_t, 0, 1, UINT64_MAX), OF(uint32_t, 0, 1)},
         {"too short"}},
        {NUMBER(MAT4, FLOAT64) ",'array':true,'count':4294967295",
         "",
         {OF(double, 1)},
         {"holds 0"}},
        {NUMBER(VEC2, FLOAT32) ",'scale':2", "", {OF(float, 1, 2, 3, 4)}, {"shape"}},
        {NUMBER(SCALAR, UINT8), ",'arrayOffsets':44", {OF(uint8_t, 1, 2)}, {"no buffer view 44"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("%s", cases[i].rows[0]);
        gp_model *model = load_column(&cases[i]);
        const gp_warning *warning = gp_model_warning(model, 0);
        CHECK(warning && strstr(warning->message, cases[i].rows[0]) &&
              strstr(warning->where, "/EXT_structural_metadata/"));
        check_rows(model, (const char *[]){NULL, NULL});
        gp_model_release(model);
    }
}

/* NULL `text` declines it. */
static gp_model *load_with_schema(const char *uri, const char *text)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "SCALAR", 1, (float[]){2});
    test_gltf_json(&gltf,
                   "'extensions':{'EXT_structural_metadata':{'schemaUri':'%s','propertyTables':"
                   "[{'class':'c','count':1,'properties':{'p':{'values':0,'scale':10}}}]}}",
                   uri);
    test_text file = test_gltf_finish(&gltf);
    gp_loader *loader =
        gp_loader_create((gp_bytes){.data = file.data, .size = file.size}, NULL, NULL);
    const gp_need *need = NULL;
    for (size_t count = 0; gp_loader_needs(loader, &need, &count, NULL) == GP_OK && count;) {
        CHECK(count == 1 && need->kind == GP_NEED_BUFFER && need->index == GP_NONE);
        CHECK_TEXT(need->uri, uri);
        CHECK_OK(text ? gp_loader_supply(loader, need,
                                         (gp_bytes){.data = text, .size = strlen(text)}, NULL)
                      : gp_loader_decline(loader, need, GP_ERROR_FILE, "s.json is missing", NULL));
    }
    gp_model *model = gp_loader_finish(loader, NULL);
    gp_loader_destroy(loader);
    free(file.data);
    REQUIRE(model != NULL);
    return model;
}

#define SCHEMA(type)                                                                               \
    "{\"classes\":{\"c\":{\"properties\":{\"p\":{\"type\":\"" type                                 \
    "\",\"componentType\":\"FLOAT32\","                                                            \
    "\"offset\":1},\"q\":{\"type\":\"STRING\",\"default\":\"none\"}}}}}"
#define METADATA "/extensions/EXT_structural_metadata"

TEST(a_schema_may_be_a_file_of_its_own_and_a_faulty_one_is_a_warning)
{
    static const struct {
        const char *uri, *text, *row, *where, *words;
    } cases[] = {
        {"s.json", SCHEMA("SCALAR"), "{\"p\":21.0,\"q\":\"none\"}", NULL, NULL},
        {"data:application/json,{%22classes%22:{%22c%22:{}}}", NULL, "{}",
         METADATA "/propertyTables/0/properties/p", "no such property"},
        {"s.json", SCHEMA("VEC9"), "{\"q\":\"none\"}",
         METADATA "/schema/classes/c/properties/p/type", "VEC9"},
        {"s.json", "{}", "{}", METADATA "/propertyTables/0", "classes"},
        {"s.json", NULL, "{}", METADATA "/schemaUri", "s.json is missing"},
        {"s.json", "{\"classes\":", "{}", METADATA "/schemaUri", "\"s.json\""},
        {"s.json", "<!DOCTYPE html>", "{}", METADATA "/schemaUri", "not a schema"},
        {"s.json", "", "{}", METADATA "/schemaUri", "empty"},
        {"data:;base64,*", NULL, "{}", METADATA "/schemaUri", "base64"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("case %zu", i);
        gp_model *model = load_with_schema(cases[i].uri, cases[i].text);
        char row[64];
        gp_model_properties(model, 0, 0, row, sizeof row);
        CHECK_TEXT(row, cases[i].row);
        CHECK(cases[i].where ? test_warns(model, cases[i].where, cases[i].words)
                             : !gp_model_warning(model, 0));
        if (i == 0)
            CHECK_TEXT(
                gp_model_json_string(model, METADATA "/schema/classes/c/properties/q/default"),
                "none");
        gp_model_release(model);
    }
}

TEST(a_hit_has_the_values_of_property_attributes_and_textures)
{
    test_gltf gltf;
    test_add_triangle(&gltf);
    test_gltf_floats(&gltf, "VEC2", 3, (float[]){0, 0, 1, 0, 0, 1});
    test_gltf_floats(&gltf, "SCALAR", 3, (float[]){-1, 0, 3});
    test_gltf_image(&gltf, 2, 1, (uint8_t[]){1, 2, 255, 0, 3, 4, 0, 9});
    test_gltf_json(
        &gltf,
        "'textures':[{'source':0}],'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{"
        "'POSITION':0,'TEXCOORD_0':1,'_KIND':2},'extensions':{'EXT_structural_metadata':{"
        "'propertyAttributes':[0,5],'propertyTextures':[0]}}}]}],"
        "'extensions':{'EXT_structural_metadata':{'schema':{'enums':{'e':{'valueType':'INT8',"
        "'values':[{'name':'oak','value':-1},{'name':'none','value':0}]}},'classes':{"
        "'a':{'properties':{'at':{" NUMBER(VEC3, FLOAT32) "},'lost':{" NUMBER(
            SCALAR, INT8) "},"
                          "'kind':{'type':'ENUM','enumType':'e','noData':'none'}}},"
                          "'t':{'properties':{'code':{" NUMBER(SCALAR, UINT16) "},'wide':{" NUMBER(
                              VEC4,
                              FLOAT64) "},"
                                       "'share':{" NUMBER(
                                           SCALAR,
                                           UINT8) ",'normalized':true}}}}},"
                                                  "'propertyAttributes':[{'class':'a','properties':"
                                                  "{'at':{'attribute':'POSITION','scale':[2,2,2]},"
                                                  "'lost':{'attribute':'_LOST'},'kind':{'attribute'"
                                                  ":'_KIND'}}}],"
                                                  "'propertyTextures':[{'class':'t','properties':{'"
                                                  "code':{'index':0,'channels':[1,0]},"
                                                  "'wide':{'index':0},'share':{'index':0,'channels'"
                                                  ":[2],'offset':1}}}]}}");
    gp_model *model = test_gltf_load(&gltf);
    CHECK(test_warns(model, METADATA "/propertyTextures/0/properties/wide", "cannot hold"));
    gp_picker *picker = test_picker_over(model, (gp_allocator){0});
    static const char *const wanted[] = {
        "{\"at\":[0.0,0.0,0.0],\"kind\":\"oak\",\"code\":258,\"share\":2.0}",
        "{\"at\":[2.0,0.0,0.0],\"code\":772,\"share\":1.0}", ""};
    for (int i = 0; i < 3; i++) {
        char got[100];
        gp_hit hit = test_hit_along(picker, (gp_vec3){0.1 + 0.7 * i, 0.1, 1}, (gp_vec3){0, 0, -1});
        CHECK_EQUAL(gp_hit_surface_properties(gp_picker_scene(picker), &hit, got, sizeof got),
                    strlen(wanted[i]));
        CHECK_TEXT(got, wanted[i]);
    }
    test_picker_end(picker);
}

TEST(nodes_take_properties_by_name_and_hand_them_down)
{
    static const char json[] = "\xef\xbb\xbf{\"other\":{},\"near\":{\"id\":12345678901234567890}}";
    gp_model *model = test_feature_strip();
    gp_scene *scene = gp_scene_create(NULL, NULL);
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    uint32_t matched = 0;
    CHECK_OK(gp_scene_set_properties(scene, 0, json, strlen(json), &matched, NULL));
    CHECK_EQUAL(matched, 1);
    static const char *const faulty[][2] = {{" \n", "empty"},
                                            {"[]", "names of nodes"},
                                            {"{\"near\":3}", "\"near\" must be"},
                                            {"{\"near\":{", "truncated"},
                                            {"{\"near\":{},\n}", "line 2: a comma follows"},
                                            {"// walls\n{}", "no comments"},
                                            {"{'near':{}}", "double quotes"},
                                            {"GlobalId;Name", "start with {"},
                                            {"{\n\"S\xfc\":{}}", "line 2: the text is not UTF-8"},
                                            {"\xff\xfe{", "not UTF-8"}};
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        gp_error error = {0};
        gp_scene_set_properties(scene, 0, faulty[i][0], strlen(faulty[i][0]), NULL, &error);
        test_check_error(&error, GP_ERROR_FORMAT, "", faulty[i][1]);
    }
    char text[64];
    gp_scene_properties(scene, 0, 1, text, sizeof text);
    CHECK_TEXT(text, "{\"id\":12345678901234567890}");
    CHECK_OK(gp_scene_set_properties(scene, 0, NULL, 0, NULL, NULL));
    CHECK_EQUAL(gp_scene_properties(scene, 0, 0, text, sizeof text), 0);
    gp_scene_destroy(scene);
    gp_model_release(model);
}

TEST(a_node_may_name_a_row)
{
    test_gltf gltf = {0};
    test_add_triangle(&gltf);
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){1.5F, 20.5F});
    test_gltf_json(
        &gltf, "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[{'name':'a','"
               "children':[1],"
               "'extensions':{'EXT_structural_metadata':{'propertyTable':0,'index':1}}},{'mesh':0},"
               "{'extensions':{'EXT_structural_metadata':{'propertyTable':0,'index':2}}}],"
               "'extensions':{'EXT_structural_metadata':{'schema':{'classes':{'c':{'properties':"
               "{'area':{" NUMBER(SCALAR, FLOAT32) "}}}}},"
                                                   "'propertyTables':[{'class':'c','count':2,'"
                                                   "properties':{'area':{'values':1}}}]}}");
    gp_picker *picker = test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
    gp_scene *scene = gp_picker_scene(picker);
    char text[64];
    gp_scene_properties(scene, 0, 1, text, sizeof text);
    CHECK_TEXT(text, "{\"area\":20.5}");
    CHECK_EQUAL(gp_scene_properties(scene, 0, 2, text, sizeof text), 0);

    gp_catalog *catalog = gp_catalog_create(scene, NULL);
    uint32_t holders[4];
    gp_highlights found = {0};
    CHECK_OK(gp_catalog_find(catalog, holders, gp_catalog_search(catalog, "area>9", holders, 4),
                             &found, NULL));
    CHECK(found.count == 1 && found.items->target.node == 1);
    gp_highlights_free(&found);
    gp_catalog_destroy(catalog);

    CHECK_OK(gp_scene_set_properties(scene, 0, "{\"a\":{}}", 8, NULL, NULL));
    gp_scene_properties(scene, 0, 1, text, sizeof text);
    CHECK_TEXT(text, "{}");
    test_picker_end(picker);
}
