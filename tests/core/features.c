#include "feature_strip.h"
#include "solids.h"

#include "scene/paint.h"

#include <stdio.h>

static gp_hit hit_at(gp_picker *picker, double x, double y)
{
    return test_hit_along(picker, (gp_vec3){x, y, 10}, (gp_vec3){0, 0, -1});
}

/* Which of the strip's columns are hit, such as "#.##". */
static const char *columns(gp_picker *picker, double y)
{
    static char found[5];
    for (int i = 0; i < 4; i++) {
        gp_hit hit;
        CHECK_OK(gp_pick_ray(picker, (gp_ray){{i - 1.4, y, 10}, {0, 0, -1}}, NULL, &hit, NULL));
        found[i] = hit.kind ? '#' : '.';
    }
    return found;
}

TEST(a_hit_has_an_id_in_every_set_but_where_it_is_null)
{
    gp_picker *picker = test_picker_over(test_feature_strip(), (gp_allocator){0});
    gp_scene *scene = gp_picker_scene(picker);
    gp_feature found[4];
    gp_hit hit = hit_at(picker, -0.1, -0.95);
    REQUIRE(gp_hit_features(scene, &hit, found, 4) == 3);
    CHECK(found[0].set == 0 && found[0].id == 1 && found[0].table == 0);
    CHECK_TEXT(found[0].label, "rooms");
    CHECK(found[1].set == 1 && found[1].id == 6 && found[1].table == GP_NONE);
    CHECK(found[2].set == 2 && found[2].id == 7);
    hit = hit_at(picker, 1.6, 0);
    CHECK(gp_hit_features(scene, &hit, found, 1) == 2 && found[0].set == 1 && found[0].id == 261);
    CHECK(!hit.has_feature_id);
    CHECK_EQUAL(gp_hit_features(scene, &(gp_hit){0}, found, 4), 0);
    test_picker_end(picker);
}

TEST(instances_have_features_and_a_faulty_set_keeps_its_number)
{
    test_gltf gltf;
    test_add_triangle(&gltf);
    test_gltf_floats(&gltf, "VEC3", 3, (float[]){0, 0, 0, 3, 0, 0, 6, 0, 0});
    test_gltf_floats(&gltf, "SCALAR", 3, (float[]){7, 9, 7});
    test_gltf_json(&gltf,
                   "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
                   "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':"
                   "{'TRANSLATION':1,'_FEATURE_ID_0':2}},'EXT_instance_features':{"
                   "'featureIds':[{'attribute':0},{'attribute':5},{'propertyTable':3}]}}}]");
    gp_model *model = test_gltf_load(&gltf);
    CHECK(test_warns(model, "/nodes/0/extensions/EXT_instance_features/featureIds/1/attribute",
                     "_FEATURE_ID_5"));
    gp_picker *picker = test_picker_over(model, (gp_allocator){0});
    gp_scene *scene = gp_picker_scene(picker);
    CHECK_EQUAL(hit_at(picker, 3.2, 0.2).feature_id, 9);
    gp_hit hit = hit_at(picker, 6.2, 0.2);
    gp_feature found[3];
    REQUIRE(gp_hit_features(scene, &hit, found, 3) == 2);
    CHECK(found[0].id == 7 && found[1].set == 2 && found[1].id == 2 && found[1].table == GP_NONE);
    gp_highlights parts = {0};
    CHECK_OK(gp_feature_find(scene, &hit, 0, &parts, NULL));
    CHECK(parts.count == 2 && parts.items[0].target.instance == 0 &&
          parts.items[1].target.instance == 2 && !parts.items[1].target.has_primitive);
    gp_highlights_free(&parts);
    test_picker_end(picker);
}

TEST(a_set_that_would_be_misread_is_left_out_with_a_warning)
{
    static const char *const cases[][3] = {
        {"'texture':{'index':0,'channels':1}", "/texture/channels", "an array"},
        {"'texture':{'index':0,'channels':[0.5]}", "/texture/channels", "from 0 to 3"},
        {"'texture':{}", "/texture", "index"},
        {"'index':0,'channel':0", "", "draft"},
        {"'offset':2,'repeat':3", "", "draft"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("%s", cases[i][0]);
        test_gltf gltf;
        test_add_triangle(&gltf);
        test_gltf_floats(&gltf, "VEC2", 3, (float[6]){0});
        test_gltf_image(&gltf, 1, 1, (uint8_t[]){3, 0, 0, 0});
        test_gltf_json(&gltf,
                       "'textures':[{'source':0}],'nodes':[{'mesh':0}],'meshes':[{'primitives':[{"
                       "'attributes':{'POSITION':0,'TEXCOORD_0':1},'extensions':{"
                       "'EXT_mesh_features':{'featureIds':[{%s}]}}}]}]",
                       cases[i][0]);
        gp_model *model = test_gltf_load(&gltf);
        char where[128];
        snprintf(where, sizeof where,
                 "/meshes/0/primitives/0/extensions/EXT_mesh_features/featureIds/0%s", cases[i][1]);
        CHECK(test_warns(model, where, cases[i][2]));
        gp_picker *picker = test_picker_over(model, (gp_allocator){0});
        gp_hit hit = hit_at(picker, 0.2, 0.2);
        CHECK(hit.kind && !hit.has_feature_id);
        test_picker_end(picker);
    }
}

TEST(a_surface_along_the_border_of_two_texels_has_one_id)
{
    test_gltf gltf;
    test_add_triangle(&gltf);
    test_gltf_floats(&gltf, "VEC2", 3, (float[]){0.5F, 0, 0.5F, 0, 0.5F, 0});
    test_gltf_image(&gltf, 2, 1, (uint8_t[]){3, 0, 0, 0, 4, 0, 0, 0});
    test_gltf_json(&gltf,
                   "'textures':[{'source':0}],'nodes':[{'mesh':0}],'meshes':[{'primitives':[{"
                   "'attributes':{'POSITION':0,'TEXCOORD_0':1},'extensions':{"
                   "'EXT_mesh_features':{'featureIds':[{'texture':{'index':0}}]}}}]}]");
    gp_picker *picker = test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
    for (int i = 1; i < 200; i++)
        CHECK_EQUAL(
            test_hit_along(picker, (gp_vec3){0.1, 0.1, 1}, (gp_vec3){i / 700.0, i / 900.0, -1})
                .feature_id,
            4);
    test_picker_end(picker);
}

TEST(a_hidden_feature_is_not_picked_and_a_table_reaches_every_node)
{
    gp_picker *picker = test_picker_over(test_feature_strip(), (gp_allocator){0});
    gp_scene *scene = gp_picker_scene(picker);
    gp_hit hit = hit_at(picker, -1.4, 0);
    gp_highlights room = {0}, texels = {0};
    CHECK_OK(gp_feature_find(scene, &hit, 0, &room, NULL));
    CHECK_OK(gp_feature_find(scene, &hit, 1, &texels, NULL));
    CHECK_OK(gp_scene_set_visibility(scene, room.items, room.count, GP_PRESENCE_HIDDEN, NULL));
    CHECK_TEXT(columns(picker, 0), ".#.#");
    CHECK_TEXT(columns(picker, 10), ".#.#");
    CHECK_OK(gp_scene_set_visibility(scene, texels.items, texels.count, GP_PRESENCE_HIDDEN, NULL));
    CHECK_TEXT(columns(picker, 10), ".#.#");
    CHECK_OK(gp_scene_set_visibility(scene, &room.items[1], 1, GP_PRESENCE_INHERIT, NULL));
    CHECK_TEXT(columns(picker, 0), ".#.#");
    CHECK_TEXT(columns(picker, 10), "####");
    gp_feature_options more = {.set = 1, .ids = (uint32_t[]){261, 7, 261}, .id_count = 3};
    CHECK_OK(gp_features_find(scene, &more, &texels, NULL));
    CHECK_OK(gp_scene_set_visibility(scene, texels.items, texels.count, GP_PRESENCE_GHOST, NULL));
    CHECK_TEXT(columns(picker, 0), ".#..");
    CHECK_TEXT(columns(picker, 10), "##..");
    gp_highlights_free(&room);
    gp_highlights_free(&texels);
    test_picker_end(picker);
}

TEST(a_map_has_the_features_faces_and_pieces_that_picks_give)
{
    enum { SIDE = 12, PIXELS = SIDE * SIDE };
    gp_picker *picker = test_picker_over(test_feature_strip(), (gp_allocator){0});
    gp_camera camera = test_camera_at(0, 0, 6, 5);
    CHECK_OK(gp_camera_resize(&camera, SIDE, SIDE, NULL));
    int32_t indices[5][PIXELS], faces[PIXELS], pieces[PIXELS];
    int64_t ids[PIXELS];
    double weights[3 * PIXELS];
    gp_map_layers map = {.placement = indices[0],
                         .node = indices[1],
                         .instance = indices[2],
                         .primitive = indices[3],
                         .element = indices[4],
                         .barycentric = weights};
    CHECK_OK(gp_map(picker, &camera, NULL, &map, NULL));
    CHECK_OK(gp_map_features(picker, &map, SIDE, SIDE, &(gp_feature_map_options){.set = 1},
                             &(gp_feature_layers){ids, faces, .piece = pieces}, NULL));
    static const int64_t by_column[4] = {5, 6, 7, 261};
    gp_face face = {0};
    int hits = 0;
    for (int i = 0; i < PIXELS; i++) {
        gp_hit hit;
        int row = i / SIDE;
        CHECK_OK(gp_pick(picker, &camera, (gp_vec2){i % SIDE + 0.5, row + 0.5}, NULL, &hit, NULL));
        CHECK_EQUAL(ids[i], hit.kind ? by_column[hit.element / 2] : -1);
        CHECK_EQUAL(pieces[i], hit.kind ? 0 : -1);
        if (!hit.kind || !hit.has_feature_id) continue;
        CHECK_OK(gp_face_find(picker, &hit, NULL, &face, NULL));
        CHECK_EQUAL(faces[i], face.id);
        hits++;
    }
    CHECK(hits > 20);
    gp_face_free(&face);
    test_picker_end(picker);
}

static gp_highlight strip_item(int32_t set, const uint32_t *keys, size_t count)
{
    return (gp_highlight){{.has_node = true, .has_primitive = true},
                          keys,
                          count,
                          .has_feature_set = set != GP_NONE,
                          .feature_set = set};
}

TEST(elements_and_ids_stay_hidden_together_though_any_allocation_may_fail)
{
    const gp_highlight items[] = {strip_item(1, (uint32_t[]){5}, 1),
                                  strip_item(GP_NONE, (uint32_t[]){6, 7}, 2),
                                  strip_item(1, (uint32_t[]){6}, 1)};
    for (size_t nth = 1, more = true; more; nth++) {
        test_heap heap = {0};
        gp_picker *picker = test_picker_over(test_feature_strip(), test_allocator(&heap));
        gp_scene *scene = gp_picker_scene(picker);
        CHECK_OK(gp_scene_set_visibility(scene, items, 1, GP_PRESENCE_HIDDEN, NULL));
        heap.fail_at = heap.allocations + nth;
        bool hid = !gp_scene_set_visibility(scene, items + 1, 2, GP_PRESENCE_HIDDEN, NULL);
        gp_scene_set_opacity(scene, items, 3, 0.5, NULL);
        more = heap.allocations >= heap.fail_at;
        heap.fail_at = 0;
        CHECK(hid || more);
        CHECK_TEXT(columns(picker, 0), hid ? "..#." : ".###");
        gp_box box;
        CHECK_OK(gp_scene_set_visibility(scene,
                                         &(gp_highlight){.target = {.has_node = true, .node = 1}},
                                         1, GP_PRESENCE_HIDDEN, NULL));
        CHECK_OK(gp_scene_bounds(scene, GP_NONE, GP_NONE, &box, NULL));
        CHECK_VEC3(box.min, hid ? 0 : -1, -1, 0, 1e-9);
        CHECK_VEC3(box.max, hid ? 1 : 2, 1, 0, 1e-9);
        test_picker_end(picker);
        CHECK_EQUAL(heap.live, 0);
    }
}

TEST(paint_is_what_the_last_strokes_left)
{
    enum { KEYS = 24 };
    gp_picker *picker = test_picker_over(test_feature_strip(), (gp_allocator){0});
    gp_scene *scene = gp_picker_scene(picker);
    float reds[KEYS], opacities[KEYS];
    for (int i = 0; i < KEYS; i++) reds[i] = GPI_OWN_COLOR, opacities[i] = 1;
    uint64_t seed = 5;
    for (int step = 0; step < 400; step++) {
        uint32_t keys[8], count = 1 + test_random_below(&seed, 8),
                          what = test_random_below(&seed, 5);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t key =
                i && step % 2 ? (keys[i - 1] + 1) % KEYS : test_random_below(&seed, KEYS);
            keys[i] = key;
            if (what < 3) reds[key] = (float)what - 1;
            else opacities[key] = 0.5F * (float)(what - 2);
        }
        /* They end at the greatest id. */
        for (uint32_t i = 0; i < count; i++) keys[i] -= KEYS;
        gp_highlight item = strip_item(1, keys, count);
        CHECK_OK(what < 3 ? gp_scene_set_color(scene, &item, 1,
                                               what ? &(gp_vec3){what - 1.0, 0, 0} : NULL, NULL)
                          : gp_scene_set_opacity(scene, &item, 1, 0.5 * (what - 2), NULL));
        const gpi_paints *paints = gpi_paints_of(gpi_scene_find(scene, 0)->parts);
        const gpi_paint *paint = paints ? paints->items : NULL;
        for (uint32_t i = 0; i < KEYS; i++) {
            float red = GPI_OWN_COLOR;
            for (size_t k = 0; paint && k < paint->count; k++)
                if (paint->runs[k].first <= i - KEYS && i - KEYS <= paint->runs[k].last)
                    red = paint->runs[k].color[0];
            CHECK(red == reds[i] &&
                  (paint ? gpi_paint_opacity(paint, i - KEYS) : 1) == opacities[i]);
        }
    }
    test_picker_end(picker);
}

TEST(bounds_leave_out_what_is_hidden_of_a_primitive)
{
    const struct {
        gp_highlight kept;
        double left, right, top;
    } cases[] = {{strip_item(GP_NONE, (uint32_t[]){2, 3}, 2), -1, 0, 1},
                 {strip_item(1, (uint32_t[]){5}, 1), -2, -1, 1},
                 {strip_item(1, (uint32_t[]){7, 261}, 2), 0, 2, 1},
                 {strip_item(2, (uint32_t[]){1}, 1), -1.5, -1, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("case %zu", i);
        gp_picker *picker = test_picker_over(test_feature_strip(), (gp_allocator){0});
        gp_scene *scene = gp_picker_scene(picker);
        CHECK_OK(gp_scene_set_visibility(scene, &(gp_highlight){0}, 1, GP_PRESENCE_HIDDEN, NULL));
        CHECK_OK(gp_scene_set_visibility(scene, &cases[i].kept, 1, GP_PRESENCE_INHERIT, NULL));
        gp_box box;
        CHECK_OK(gp_scene_bounds(scene, GP_NONE, GP_NONE, &box, NULL));
        CHECK_VEC3(box.min, cases[i].left, -1, 0, 1e-9);
        CHECK_VEC3(box.max, cases[i].right, cases[i].top, 0, 1e-9);
        test_picker_end(picker);
    }
}

TEST(the_features_of_a_geometry_follow_its_updates)
{
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 0, 0, 3, 0, 0, 2, 1, 0};
    gp_geometry_streams streams = {.vertex_count = 6,
                                   .positions.data = positions,
                                   .vertex_ids.data = (uint32_t[]){4, 4, 4, 5, 5, 5}};
    gp_geometry *geometry = gp_geometry_create(&streams, NULL, NULL);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    gp_picker *picker = gp_picker_create(scene, NULL, NULL);
    CHECK_OK(gp_scene_add_geometry(scene, geometry, NULL, NULL, NULL));
    gp_highlights found = {0};
    gp_feature_options options = {.ids = (uint32_t[]){5}, .id_count = 1};
    CHECK_OK(gp_features_find(scene, &options, &found, NULL));
    CHECK(found.count == 1 && !found.items->has_feature_set && found.items->elements[0] == 1);
    streams.vertex_ids.data = (uint32_t[]){4, 5, 4, 4, 4, 4};
    CHECK_OK(gp_geometry_update(geometry, &streams, NULL));
    CHECK_OK(gp_features_find(scene, &options, &found, NULL));
    CHECK_OK(gp_scene_set_visibility(scene, found.items, found.count, GP_PRESENCE_HIDDEN, NULL));
    CHECK(hit_at(picker, 0.1, 0.1).kind && !hit_at(picker, 0.8, 0.1).kind);
    streams.vertex_ids.data = (uint32_t[]){5, 4, 4, 4, 4, 4};
    CHECK_OK(gp_geometry_update(geometry, &streams, NULL));
    CHECK(!hit_at(picker, 0.1, 0.1).kind && hit_at(picker, 0.8, 0.1).kind);
    gp_highlights_free(&found);
    gp_geometry_release(geometry);
    test_picker_end(picker);
}

TEST(ids_in_floats_are_rounded_and_a_negative_one_is_none)
{
    for (int i = 0; i < 2; i++) {
        float id = i ? -1 : 2.9999F;
        test_gltf gltf;
        test_add_triangle(&gltf);
        test_gltf_floats(&gltf, "SCALAR", 3, (float[]){id, id, id});
        test_gltf_json(&gltf, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{"
                              "'POSITION':0,'_FEATURE_ID_0':1},'extensions':{'EXT_mesh_features':"
                              "{'featureIds':[{'attribute':0}]}}}]}]");
        gp_picker *picker = test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
        gp_hit hit = hit_at(picker, 0.2, 0.2);
        CHECK(i ? !hit.has_feature_id : hit.feature_id == 3);
        test_picker_end(picker);
    }
}
