#include "feature_strip.h"

#include <math.h>
#include <stdio.h>

static const char properties[] =
    "{\"storey\":{\"Name\":\"Level 1\",\"Pset\":{\"Fire\":60},\"Floor\":\"Level 10\"},"
    "\"wall\":{\"Name\":\"Außenwand Süd\",\"Id\":9007199254740993,\"Floor\":\"level 2\"},"
    "\"door\":{\"name\":\"ДВЕРЬ\",\"Pset\":{\"Fire\":30.0},\"Id\":9007199254740992}}";

/* A storey (0) holds a wall (1), which holds a door (2) with a handle (3). Node 4 stands alone. */
static gp_scene *house(test_heap *heap)
{
    test_gltf gltf = {0};
    test_add_triangle(&gltf);
    test_gltf_json(&gltf, "'materials':[{'name':'Oak'},{'name':'Unused'}],"
                          "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
                          "'nodes':[{'name':'storey','children':[1]},"
                          "{'name':'wall','mesh':0,'children':[2]},"
                          "{'name':'door','mesh':0,'children':[3],'extras':{'Pset':{'Fire':1}}},"
                          "{'mesh':0},{'mesh':0,'extras':{'Pset':{'Fire':'600 '},'note':'a=b'}}]");
    gp_model *model = test_gltf_load(&gltf);
    gp_scene_options options = {0};
    if (heap) options.allocator = test_allocator(heap);
    gp_scene *scene = gp_scene_create(&options, NULL);
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    gp_model_release(model);
    CHECK_OK(gp_scene_set_properties(scene, 0, properties, strlen(properties), NULL, NULL));
    return scene;
}

/* A digit for a node, a for row 0 and so on, and M for a material. */
static const char *spelled(const gp_catalog *catalog, const uint32_t *holders, size_t count)
{
    static char text[16];
    for (size_t i = 0; i < count; i++) {
        const gp_holder *holder = gp_catalog_holder(catalog, holders[i]);
        text[i] = (char)(holder->node != GP_NONE    ? '0' + holder->node
                         : holder->table != GP_NONE ? 'a' + (int)holder->row
                                                    : 'M');
    }
    text[count] = '\0';
    return text;
}

static const char *grouped(gp_catalog *catalog, const char *key)
{
    static char text[256];
    gp_property_group groups[8];
    size_t count = gp_catalog_group(catalog, key, groups, COUNT_OF(groups)), at = 0;
    CHECK_EQUAL(gp_catalog_group(catalog, key, NULL, 0), count);
    *text = '\0';
    for (const gp_property_group *group = groups; group < groups + count; group++)
        at += (size_t)snprintf(text + at, sizeof text - at, "%s:%s ", group->value,
                               spelled(catalog, group->holders, group->holder_count));
    return text;
}

TEST(a_search_finds_values_keys_and_numbers)
{
    static const char *const cases[][2] = {
        {"SÜD", "123"},        {"дверь", "23"},       {"fire=60", "01"},
        {" Fire = 30 ", "23"}, {"60", "01"},          {"fire>30", "014"},
        {"fire<=60", "0123"},  {"fire>x", ""},        {"9007199254740993", "1"},
        {"oak", ""},           {"material=oak", "M"}, {"material=unused", ""},
        {"note=", "4"},        {"a=b", "4"},          {"nothing", ""},
        {"floor=2", "123"},    {"floor=1", ""},       {"10", "0"}};
    gp_scene *scene = house(NULL);
    gp_catalog *catalog = gp_catalog_create(scene, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t found[8];
        test_case("%s", cases[i][0]);
        CHECK_TEXT(spelled(catalog, found, gp_catalog_search(catalog, cases[i][0], found, 8)),
                   cases[i][1]);
    }
    gp_catalog_destroy(catalog);
    gp_scene_destroy(scene);
}

TEST(a_part_has_one_value_of_a_key_and_its_own_label)
{
    static const char *const keys[] = {"Floor", "glTF material", "Id",        "Name",
                                       "name",  "note",          "Pset.Fire", NULL};
    gp_scene *scene = house(NULL);
    gp_catalog *catalog = gp_catalog_create(scene, NULL);
    for (uint32_t i = 0; keys[i]; i++) CHECK_TEXT(gp_catalog_key(catalog, i), keys[i]);
    CHECK(!gp_catalog_key(catalog, COUNT_OF(keys) - 1));
    CHECK_TEXT(grouped(catalog, "Pset.Fire"), "30:23 60:1 600 :4 ");
    CHECK_TEXT(grouped(catalog, "Id"), "9007199254740992:23 9007199254740993:1 ");
    CHECK_TEXT(grouped(catalog, "Floor"), "level 2:123 ");
    CHECK_TEXT(grouped(catalog, "glTF material"), "Oak:M ");
    CHECK_TEXT(grouped(catalog, "missing"), "");
    CHECK_TEXT(gp_scene_node_label(scene, 0, 0), "Level 1");
    CHECK_TEXT(gp_scene_node_label(scene, 0, 2), "ДВЕРЬ");
    CHECK(!gp_scene_node_label(scene, 0, 3) && !gp_scene_node_label(scene, 0, 5));

    gp_highlights found = {0};
    CHECK_OK(gp_catalog_find(catalog, (uint32_t[]){5, 0, 1}, 3, &found, NULL));
    REQUIRE(found.count == 2);
    CHECK(found.items[0].target.node == 1 && found.items[0].target.without_subtree);
    CHECK(found.items[1].target.has_material && found.items[1].target.material == 0);
    CHECK_EQUAL(gp_catalog_find(catalog, (uint32_t[]){6}, 1, &found, NULL), GP_ERROR_ARGUMENT);
    gp_highlights_free(&found);
    gp_catalog_destroy(catalog);
    gp_scene_destroy(scene);
}

static double distance_between(gp_vec3 a, gp_vec3 b)
{
    return gp_measure_distance((gp_vec3){sqrt(a.x), sqrt(a.y), sqrt(a.z)},
                               (gp_vec3){sqrt(b.x), sqrt(b.y), sqrt(b.z)});
}

TEST(many_names_get_distinct_colours_and_many_numbers_a_ramp)
{
    enum { COUNT = 30 };
    test_gltf gltf = {0};
    test_add_triangle(&gltf);
    test_gltf_json(&gltf, "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[");
    for (int i = 0; i < COUNT; i++)
        test_gltf_json(&gltf, "{'mesh':0,'extras':{'type':'t%d','area':%d}}%c", i, i,
                       i + 1 < COUNT ? ',' : ']');
    gp_model *model = test_gltf_load(&gltf);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    gp_model_release(model);
    gp_catalog *catalog = gp_catalog_create(scene, NULL);
    gp_property_group groups[COUNT];
    REQUIRE(gp_catalog_group(catalog, "type", groups, COUNT) == COUNT);
    for (int i = 0; i < COUNT; i++)
        for (int n = 0; n < i; n++)
            CHECK(distance_between(groups[i].color, groups[n].color) > 0.08);
    REQUIRE(gp_catalog_group(catalog, "area", groups, COUNT) == COUNT);
    for (int i = 1; i < COUNT; i++) CHECK(groups[i].color.z < groups[i - 1].color.z);
    gp_catalog_destroy(catalog);
    gp_scene_destroy(scene);
}

TEST(rows_are_grouped_and_found_as_their_features)
{
    gp_model *model = test_feature_strip();
    CHECK_EQUAL(gp_model_feature_set_count(model), 3);
    CHECK_TEXT(gp_model_feature_set_label(model, 0), "rooms");
    CHECK(!gp_model_feature_set_label(model, 1) && !gp_model_feature_set_label(model, -1));
    gp_scene *scene = gp_scene_create(NULL, NULL);
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    gp_model_release(model);
    gp_catalog *catalog = gp_catalog_create(scene, NULL);
    CHECK_TEXT(grouped(catalog, "area"), "1.5:a 20:b ");
    uint32_t holder = 0;
    gp_highlights found = {0};
    CHECK_EQUAL(gp_catalog_search(catalog, "area>2", &holder, 1), 1);
    CHECK_OK(gp_catalog_find(catalog, &holder, 1, &found, NULL));
    REQUIRE(found.count == 2 && found.items[1].element_count == 2);
    CHECK(found.items[1].target.node == 1 && found.items[1].elements[0] == 2);
    gp_highlights_free(&found);
    gp_catalog_destroy(catalog);
    gp_scene_destroy(scene);
}

TEST(an_object_is_flattened_in_its_order)
{
    static const char *const wanted[][2] = {
        {"z", "a \"b\""}, {"p.q.r", "150"}, {"p.list", "[1,{\"x\":2}]"}, {"on", "true"}};
    gp_property_list list = {0};
    CHECK_OK(gp_properties_flatten("{\"z\":\"a \\\"b\\\"\",\"p\":{\"q\":{\"r\":1.5e2},\"no\":null,"
                                   "\"empty\":NaN,\"far\":-Infinity,"
                                   "\"list\":[1, {\"x\":2}]},\"on\":true}",
                                   &list, NULL));
    REQUIRE(list.count == COUNT_OF(wanted));
    for (size_t i = 0; i < list.count; i++) {
        CHECK_TEXT(list.items[i].key, wanted[i][0]);
        CHECK_TEXT(list.items[i].value, wanted[i][1]);
    }
    CHECK_EQUAL(gp_properties_flatten("{", &list, NULL), GP_ERROR_FORMAT);
    CHECK(list.count == COUNT_OF(wanted));
    CHECK_OK(gp_properties_flatten("[1]", &list, NULL));
    CHECK_EQUAL(list.count, 0);
    gp_property_list_free(&list);
}

TEST(any_allocation_may_fail)
{
    for (size_t nth = 1, more = true; more; nth++) {
        test_heap heap = {0};
        gp_scene *scene = house(&heap);
        heap.fail_at = heap.allocations + nth;
        gp_error error = {0};
        gp_highlights found = {0};
        gp_catalog *catalog = gp_catalog_create(scene, &error);
        if (catalog) gp_catalog_find(catalog, (uint32_t[]){1, 2}, 2, &found, &error);
        more = heap.allocations >= heap.fail_at;
        CHECK_EQUAL(error.status, more ? GP_ERROR_MEMORY : GP_OK);
        gp_highlights_free(&found);
        gp_catalog_destroy(catalog);
        gp_scene_destroy(scene);
        CHECK_EQUAL(heap.live, 0);
    }
}

TEST(a_number_is_found_whole_in_text_and_case_is_ignored)
{
    static const char given[] = "{\"wall\":{\"a\":\"EI60, at -1.25 m\",\"b\":[7,160]}}";
    static const char *const found[] = {"60", "1.25", "-1.25", "b=7"};
    static const char *const missed[] = {"6", "25", "1", "-60", "b=60"};
    gp_scene *scene = house(NULL);
    CHECK_OK(gp_scene_set_properties(scene, 0, given, strlen(given), NULL, NULL));
    gp_catalog *catalog = gp_catalog_create(scene, NULL);
    uint32_t holders[8];
    for (size_t i = 0; i < COUNT_OF(found); i++)
        CHECK_TEXT(spelled(catalog, holders, gp_catalog_search(catalog, found[i], holders, 8)),
                   "123");
    for (size_t i = 0; i < COUNT_OF(missed); i++)
        CHECK(!strchr(spelled(catalog, holders, gp_catalog_search(catalog, missed[i], holders, 8)),
                      '1'));
    CHECK(gp_text_holds("Этаж 2", "этаж") && !gp_text_holds("Этаж 2", "этаж 3"));
    gp_catalog_destroy(catalog);
    gp_scene_destroy(scene);
}

TEST(the_holders_of_a_removed_placement_are_left_out)
{
    gp_scene *scene = house(NULL);
    gp_model *model = test_feature_strip();
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    gp_model_release(model);
    gp_catalog *catalog = gp_catalog_create(scene, NULL);
    CHECK_OK(gp_scene_remove(scene, 0, NULL));
    CHECK_OK(gp_scene_remove(scene, 1, NULL));
    uint32_t holders[64];
    size_t count = gp_catalog_search(catalog, "", holders, COUNT_OF(holders));
    REQUIRE(count <= COUNT_OF(holders));
    gp_highlights found = {0};
    CHECK_OK(gp_catalog_find(catalog, holders, count, &found, NULL));
    CHECK(found.count > 0);
    for (size_t i = 0; i < found.count; i++) CHECK_EQUAL(found.items[i].target.placement, 2);
    gp_highlights_free(&found);
    gp_catalog_destroy(catalog);
    gp_scene_destroy(scene);
}

TEST(a_table_of_too_many_empty_cells_is_refused_unread)
{
    char columns[500 * 32] = "";
    for (size_t i = 0, at = 0; i < 500; i++)
        at += (size_t)snprintf(columns + at, sizeof columns - at, "%s'p%zu':{'type':'BOOLEAN'}",
                               i ? "," : "", i);
    test_gltf gltf = {0};
    test_gltf_json(&gltf,
                   "'extensions':{'EXT_structural_metadata':{'schema':{'classes':{'c':"
                   "{'properties':{%s}}}},'propertyTables':[{'class':'c','count':1000000}]}}",
                   columns);
    gp_model *model = test_gltf_load(&gltf);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
    gp_model_release(model);
    gp_error error = {0};
    CHECK(!gp_catalog_create(scene, &error));
    CHECK_EQUAL(error.status, GP_ERROR_LIMIT);
    gp_scene_destroy(scene);
}
