/* A fault costs only what it is in, unless the shown geometry rests on that. */
#include "loading.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_under(const char *pointer, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(pointer, prefix, length) == 0 && (!pointer[length] || pointer[length] == '/');
}

/* What the sample's default scene is not made from. */
static bool is_dispensable(const char *pointer)
{
    static const char *const tops[] = {
        "/materials",          "/textures",   "/images", "/samplers", "/cameras",
        "/animations",         "/extensions", "/scene",  "/scenes/1", "/nodes/5/camera",
        "/nodes/6/translation"};
    static const char *const members[] = {"/name",
                                          "/material",
                                          "/targets",
                                          "/NORMAL",
                                          "/TEXCOORD_0",
                                          "/COLOR_0",
                                          "/JOINTS_0",
                                          "/WEIGHTS_0",
                                          "/weights",
                                          "/extras",
                                          "/EXT_mesh_features",
                                          "/KHR_materials_variants",
                                          "/inverseBindMatrices",
                                          "/skeleton",
                                          "/KHR_node_"};
    for (size_t i = 0; i < COUNT_OF(tops); i++)
        if (is_under(pointer, tops[i])) return true;
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (strstr(pointer, members[i])) return true;
    static const int data[] = {3, 4, 5, 6, 7, 8, 9, 12, 13, 15};
    for (size_t i = 0; i < 2 * COUNT_OF(data); i++) {
        char prefix[32];
        snprintf(prefix, sizeof prefix, "/%s/%d", i % 2 ? "accessors" : "bufferViews", data[i / 2]);
        if (is_under(pointer, prefix)) return true;
    }
    return false;
}

static bool warns_near(const gp_model *model, const char *pointer)
{
    const gp_warning *warning = NULL;
    for (int32_t i = 0; (warning = gp_model_warning(model, i)); i++)
        if (*warning->where &&
            (is_under(pointer, warning->where) || is_under(warning->where, pointer)))
            return true;
    return false;
}

typedef struct mutation {
    test_text file;
    int loaded, refused;
} mutation;

static test_text splice(test_text file, size_t start, size_t end, const char *value)
{
    test_text made = {0};
    test_append(&made, file.data, start);
    test_print(&made, "%s%*s", value, (int)((end - start - strlen(value)) & 3), "");
    uint32_t lengths[2], growth = (uint32_t)(made.size - end);
    test_append(&made, file.data + end, file.size - end);
    memcpy(lengths, made.data + 8, sizeof lengths);
    memcpy(made.data + 8, (uint32_t[]){lengths[0] + growth, lengths[1] + growth}, sizeof lengths);
    return made;
}

static void mutate(mutation *state, const char *pointer, size_t start, size_t end)
{
    static const char *const values[] = {"[[\"x\"]]", "\"x\"", "-7",   "99",
                                         "0",         "1e30",  "null", "{}"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        test_case("%s = %s", pointer, values[i]);
        test_text file = splice(state->file, start, end, values[i]);
        gp_error error = {0};
        gp_model *model =
            gp_model_load((gp_bytes){.data = file.data, .size = file.size}, NULL, &error);
        if (is_dispensable(pointer)) CHECK_TEXT(error.message, "");
        if (!model) CHECK(error.where[0] == '/');
        /* The first value suits no member, so whatever reads it has to say so. */
        if (model && i == 0 && !strstr(pointer, "/extras") && !strstr(pointer, "/featureIds"))
            CHECK(warns_near(model, pointer));
        int hits = 0;
        if (model && i % 2 == 0)
            CHECK_OK(test_exercise(file.data, file.size, (gp_allocator){0}, &hits));
        ++*(model ? &state->loaded : &state->refused);
        gp_model_release(model);
        free(file.data);
    }
}

/* Mutates all that is inside a value of compact JSON with no escapes. Returns the value's end. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the sample. */
static size_t walk(mutation *state, const char *pointer, size_t at)
{
    const char *text = state->file.data;
    if (text[at] == '"') return at + 2 + strcspn(text + at + 1, "\"");
    if (text[at] != '{' && text[at] != '[') return at + strcspn(text + at, ",]}");
    bool object = text[at] == '{';
    for (int index = 0; text[at] != '}' && text[at] != ']'; index++) {
        char inner[256];
        int length = (int)strcspn(text + ++at + 1, "\"");
        if (object) snprintf(inner, sizeof inner, "%s/%.*s", pointer, length, text + at + 1);
        else snprintf(inner, sizeof inner, "%s/%d", pointer, index);
        size_t start = object ? at + (size_t)length + 3 : at;
        at = walk(state, inner, start);
        mutate(state, inner, start, at);
    }
    return at + 1;
}

TEST(every_value_of_a_file_is_spoiled_in_turn)
{
    mutation state = {.file = test_sample()};
    walk(&state, "", 20);
    CHECK(state.loaded > 2000 && state.refused > 300);
    free(state.file.data);
}

TEST(a_warning_shows_the_value_as_it_was_written)
{
    static const struct {
        const char *old, *replacement, *where, *words;
    } rows[] = {
        {"'scene':0", "'scene':2", "/scene", "there is no scene 2"},
        {"'STEP'", "1.50", "/animations/0/samplers/3/interpolation",
         "LINEAR, STEP or CUBICSPLINE, not 1.50"},
        {"[1,0,0,1]", "[1,0,0]",
         "/materials/2/extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor",
         "4 numbers, not [1,0,0]"},
        {"'MASK'", "'\\u001b[2J\\u009b'", "/materials/0/alphaMode", "\"\\u001b[2J\\u009b\""},
        {"'doubleSided':true", "'doubleSided':{'a':null}", "/materials/2/doubleSided",
         "not {\"a\":null}"},
        {"'NORMAL':2", "'NORMAL':11", "/meshes/0/primitives/0", "vertex 24 is used"},
        {"'joints':[1,2]", "'joints':[1]", "/meshes/0/primitives/0", "uses joint 1"},
        {"'joints':[1,2]", "'joints':[1,2,3]", "/skins/0/inverseBindMatrices",
         "2 matrices for 3 joints"},
        {"'children':[2]", "'children':[2,2]", "/nodes/1/children/1", "listed twice"},
        {"'count':25,'sparse'", "'count':4,'sparse'", "/accessors/15/sparse/indices", "index 4"},
        {"'sampler':1,", "'sampler':4,", "/animations/0/channels/1/sampler", "no sampler 4"},
        {"'input':9", "'input':11", "/animations/0/channels/0/sampler", "must be scalars"},
        {"'input':9", "'input':12", "/animations/0/channels/0/sampler", "too few values"},
        {"'scene':0", "'extensionsUsed':['X_metadata','X_materials_fur','MSFT_lod']",
         "/extensionsUsed/2", "MSFT_lod"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("%s", rows[i].replacement);
        gp_model *model = test_accept(test_edit(test_sample(), rows[i].old, rows[i].replacement));
        CHECK(test_warns(model, rows[i].where, rows[i].words));
        CHECK(!test_warns(model, "/extensionsUsed/0", "") &&
              !test_warns(model, "/extensionsUsed/1", ""));
        gp_model_release(model);
    }
}

TEST(what_is_left_of_a_faulty_thing_is_used)
{
    test_gltf gltf;
    test_add_triangle(&gltf);
    test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "VEC4", 3,
                       (uint8_t[]){1, 9, 0, 0, 1, 9, 0, 0, 1, 9, 0, 0});
    test_gltf_floats(&gltf, "VEC4", 3,
                     (float[]){0.5F, 0.5F, 0, 0, 0.5F, 0.5F, 0, 0, 0.5F, 0.5F, 0, 0});
    test_gltf_floats(&gltf, "MAT4", 1, (float[16]){0});
    test_gltf_json(
        &gltf,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]},"
        "{'primitives':[{'attributes':{'POSITION':1}}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0.5,0,0]}}],"
        "'skins':[{'joints':[0,1],'inverseBindMatrices':3}],'scenes':[{'nodes':[0,1,2]}],"
        "'nodes':[{},{'translation':[0,0,2]},{'mesh':0,'skin':0},{'children':[3]},{'mesh':1}]");
    gp_model *model = test_accept(test_edit(
        test_gltf_finish(&gltf), "'buffers':[{'byteLength':", "'buffers':[{'byteLength':9"));
    CHECK_VEC3(test_drop(model, 0.25, 0.5).position, 0.25, 0.5, 2, 1e-6);
    const double *color = gp_model_material(model, 0)->base_color;
    CHECK(color[0] == 0.5 && color[1] == 0 && color[3] == 1);
    CHECK(test_warns(model, "/buffers/0/byteLength", "has only") &&
          test_warns(model, "/nodes/3/children", "cycle") &&
          test_warns(model, "/meshes/1/primitives/0/attributes/POSITION", "VEC3"));
    gp_model_release(model);
}

TEST(reserved_options_must_be_zero)
{
    gp_error error = {0};
    CHECK(!test_load(test_sample(), &(gp_load_options){.reserved[7] = 7}, &error));
    test_check_error(&error, GP_ERROR_ARGUMENT, "", "reserved");
    CHECK(!test_load(test_sample(), &(gp_load_options){.limits.reserved[0] = 1}, NULL));
}
