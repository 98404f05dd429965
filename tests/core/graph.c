/* Nodes with several parents, CESIUM_RTC, and primitive restart. */
#include "loading.h"

#define MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
#define SLIDE(node)                                                                                \
    ",'animations':[{'samplers':[{'input':1,'output':2}],'channels':[{'sampler':0,'target':{'"     \
    "node':" #node ",'path':'translation'}}]}]"

static gp_model *triangle_with(const char *members)
{
    test_gltf gltf;
    test_add_triangle(&gltf);
    test_gltf_floats(&gltf, "SCALAR", 1, (float[]){0});
    test_gltf_floats(&gltf, "VEC3", 1, (float[]){0, 0, 2});
    test_gltf_json(&gltf, MESH "%s", members);
    return test_gltf_load(&gltf);
}

static gp_box animated_bounds(gp_model *model)
{
    gp_scene *scene = gp_scene_create(NULL, NULL);
    gp_box bounds = {0};
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    CHECK_OK(gp_scene_set_animation(scene, 0, 0, 0, NULL));
    CHECK_OK(gp_scene_bounds(scene, GP_NONE, GP_NONE, &bounds, NULL));
    gp_scene_destroy(scene);
    return bounds;
}

TEST(a_node_is_shown_under_each_parent)
{
    gp_model *model =
        triangle_with("'nodes':[{'name':'bolt','mesh':0,'extras':{'id':'a'}},{'children':[0]},{'"
                      "children':[0],'translation':[3,0,0]},"
                      "{'children':[1,2]},{'children':[1,2],'translation':[0,3,0]}]" SLIDE(0));
    CHECK(test_warns(model, "/nodes/2/children/0", "shown under each"));
    CHECK_EQUAL(gp_model_count(model, GP_KIND_NODE), 10);
    for (int i = 0; i < 4; i++) {
        gp_hit hit = test_drop(model, 0.25 + 3 * (i & 1), 0.25 + 3 * (i >> 1));
        CHECK_TEXT(hit.name, "bolt");
        CHECK(i ? hit.node > 4 : hit.node == 0);
        CHECK_EQUAL(gp_model_node(model, hit.node)->file_node, 0);
    }
    CHECK_TEXT(gp_model_json_string(model, "/nodes/9/extras/id"), "a");
    gp_box bounds = animated_bounds(model);
    CHECK_VEC3(bounds.min, 0, 0, 2, 0);
    CHECK_VEC3(bounds.max, 4, 4, 2, 0);
    gp_model_release(model);
}

TEST(a_centre_moves_the_model_and_keeps_its_millimetres)
{
    gp_model *model =
        triangle_with("'extensionsRequired':['CESIUM_RTC'],'extensions':{'CESIUM_RTC':"
                      "{'center':[6378137.001,-20,3]}},'scenes':[{'nodes':[0]}],"
                      "'nodes':[{'mesh':0,'scale':[2,2,2]}]" SLIDE(0));
    CHECK(!gp_model_warning(model, 0));
    gp_hit hit = test_drop(model, 6378137.002, -19);
    CHECK_EQUAL(hit.node, 0);
    CHECK_VEC3(hit.position, 6378137.002, -19, 3, 1e-6);
    CHECK_EQUAL(test_drop(model, 6378137, -19).kind, GP_HIT_NONE);
    CHECK_VEC3(animated_bounds(model).min, 6378137.001, -20, 5, 1e-6);
    gp_model_release(model);
}

static gp_model *restarting(gp_mode mode, gp_component component, size_t vertex_count,
                            const char *extension)
{
    static const float positions[300][3];
    static const int list[] = {-1, 0, 1, 2, -1, -1, 7, -1, 3, 4, 5, 6, -1};
    size_t size = component == GP_COMPONENT_UINT8 ? 1 : component == GP_COMPONENT_UINT16 ? 2 : 4;
    uint8_t indices[sizeof list];
    for (size_t i = 0; i < COUNT_OF(list); i++) memcpy(indices + i * size, &list[i], size);
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", vertex_count, *positions);
    test_gltf_accessor(&gltf, component, false, "SCALAR", COUNT_OF(list), indices);
    test_gltf_json(&gltf,
                   "'extensionsRequired':[%s],'nodes':[{'mesh':0}],'meshes':[{'primitives':"
                   "[{'attributes':{'POSITION':0},'indices':1,'mode':%d}]}]",
                   extension, mode);
    return test_gltf_load(&gltf);
}

TEST(strips_fans_and_loops_restart)
{
    static const struct {
        gp_mode mode;
        const char *elements;
    } rows[] = {{GP_MODE_LINE_STRIP, "01 12 34 45 56 "},
                {GP_MODE_LINE_LOOP, "01 12 20 34 45 56 63 "},
                {GP_MODE_TRIANGLE_STRIP, "012 345 465 "},
                {GP_MODE_TRIANGLE_FAN, "120 453 563 "}};
    static const gp_component components[] = {GP_COMPONENT_UINT8, GP_COMPONENT_UINT16,
                                              GP_COMPONENT_UINT32};
    for (size_t i = 0; i < 6 * COUNT_OF(rows); i++) {
        test_case("case %zu", i);
        bool declared = i % 2;
        gp_model *model = restarting(rows[i / 6].mode, components[i / 2 % 3], declared ? 300 : 8,
                                     declared ? "'KHR_mesh_primitive_restart'" : "");
        char text[64] = "", *end = text;
        uint32_t vertices[3], count = 0;
        for (uint32_t element = 0;
             (count = gp_model_element_vertices(model, 0, 0, element, vertices)); element++) {
            for (uint32_t corner = 0; corner < count; corner++)
                *end++ = (char)('0' + vertices[corner]);
            *end++ = ' ';
        }
        CHECK_TEXT(text, rows[i / 6].elements);
        CHECK_EQUAL(test_warns(model, "/meshes/0/primitives/0/indices", "restart"), !declared);
        gp_model_release(model);
    }
    /* With no extension, 255 is a vertex where there is one. */
    gp_model *model = restarting(GP_MODE_LINE_STRIP, GP_COMPONENT_UINT8, 300, "");
    CHECK_EQUAL(gp_model_mesh(model, 0)->primitives->element_count, 12);
    gp_model_release(model);
}
