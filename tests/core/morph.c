/* Morph targets: sparse ones, and those that move texture coordinates and colours. */
#include "loading.h"

#include <stdlib.h>

enum { SIDE = 48, VERTICES = SIDE * SIDE, TARGETS = 60, MOVED = 40 };

/* A grid whose targets each lift a few vertices. Some list them out of order, and one twice. */
static test_text rig(bool sparse)
{
    static float positions[VERTICES][3], dense[VERTICES][3];
    static uint32_t indices[6 * (SIDE - 1) * (SIDE - 1)];
    uint32_t *next = indices;
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t x = i % SIDE, y = i / SIDE;
        memcpy(positions[i], (float[]){(float)x, (float)y, 0}, sizeof positions[i]);
        if (x + 1 == SIDE || y + 1 == SIDE) continue;
        memcpy(next, (uint32_t[]){i, i + 1, i + SIDE, i + 1, i + SIDE + 1, i + SIDE}, 24);
        next += 6;
    }
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", VERTICES, *positions);
    test_gltf_indices(&gltf, COUNT_OF(indices), indices);
    test_text targets = {0}, weights = {0};
    uint64_t seed = 7;
    for (int t = 0; t < TARGETS; t++) {
        uint32_t moved[MOVED], at = test_random_below(&seed, VERTICES / 2);
        float deltas[MOVED][3];
        memset(dense, 0, sizeof dense);
        for (int i = 0; i < MOVED; i++) {
            at += 1 + test_random_below(&seed, i % 8 ? 2 : 150);
            moved[i] = t % 3 ? at : i == 5 ? moved[0] : test_random_below(&seed, VERTICES);
            for (int k = 0; k < 3; k++) deltas[i][k] = (float)test_random(&seed, -1, 1);
            memcpy(dense[moved[i]], deltas[i], sizeof deltas[i]);
        }
        if (sparse) {
            test_gltf_indices(&gltf, MOVED, moved);
            test_gltf_floats(&gltf, "VEC3", MOVED, *deltas);
            test_print(
                &gltf.accessors,
                ",{'componentType':5126,'type':'VEC3','count':%d,'sparse':{'count':%d,"
                "'indices':{'bufferView':%d,'componentType':5125},'values':{'bufferView':%d}}}",
                VERTICES, MOVED, gltf.view_count - 2, gltf.view_count - 1);
            gltf.accessor_count++;
        } else {
            test_gltf_floats(&gltf, "VEC3", VERTICES, *dense);
        }
        test_print(&targets, "%s{'POSITION':%d}", t ? "," : "", gltf.accessor_count - 1);
        test_print(&weights, "%s%g", t ? "," : "", (t % 5 - 1) * 0.25);
    }
    test_gltf_json(&gltf,
                   "'nodes':[{'mesh':0}],'meshes':[{'weights':[%s],'primitives':[{'indices':1,"
                   "'attributes':{'POSITION':0},'targets':[%s]}]}]",
                   weights.data, targets.data);
    free(targets.data);
    free(weights.data);
    return test_gltf_finish(&gltf);
}

TEST(sparse_targets_give_the_hits_of_dense_ones)
{
    gp_scene *scenes[2];
    gp_picker *pickers[2];
    for (int i = 0; i < 2; i++) {
        gp_model *model = test_accept(rig(i));
        scenes[i] = gp_scene_create(NULL, NULL);
        CHECK_OK(gp_scene_add(scenes[i], model, NULL, NULL, NULL));
        pickers[i] = gp_picker_create(scenes[i], NULL, NULL);
        gp_model_release(model);
    }
    uint64_t seed = 3;
    int lifted = 0;
    for (int round = 0; round < 1500; round++) {
        gp_ray ray = {{test_random(&seed, 0, SIDE), test_random(&seed, 0, SIDE), 9}, {0.3, 0, -1}};
        double weights[TARGETS] = {0};
        for (int t = 0; t < TARGETS; t += 1 + round % 2) weights[t] = test_random(&seed, -0.5, 1);
        gp_hit hits[2];
        for (int i = 0; i < 2; i++) {
            if (round > 100)
                CHECK_OK(gp_scene_set_weights(scenes[i], 0, 0, weights, TARGETS, NULL));
            CHECK_OK(gp_pick_ray(pickers[i], ray, NULL, &hits[i], NULL));
        }
        CHECK_EQUAL(hits[1].kind, hits[0].kind);
        CHECK_EQUAL(hits[1].element, hits[0].element);
        CHECK_EQUAL(hits[1].position.z, hits[0].position.z);
        lifted += hits[0].position.z != 0;
    }
    CHECK(lifted > 300);
    for (int i = 0; i < 2; i++) {
        gp_picker_destroy(pickers[i]);
        gp_scene_destroy(scenes[i]);
    }
}

TEST(a_sparse_target_takes_its_size_only_when_it_is_asked_for)
{
    gp_load_options options = {.limits.memory = sizeof(float[TARGETS][VERTICES][3]) / 2};
    gp_model *sparse = test_load(rig(true), &options, NULL), *dense = test_accept(rig(false));
    REQUIRE(sparse);
    const gp_morph_target *targets = gp_model_mesh(sparse, 0)->primitives->targets;
    int expanded = 0;
    for (int t = 0; t < TARGETS; t++) {
        int32_t index = targets[t].attributes->accessor;
        CHECK_EQUAL(gp_model_accessor_layout(sparse, index)->count, VERTICES);
        const gp_accessor *accessor = gp_model_accessor(sparse, index);
        if (!accessor) continue;
        expanded++;
        CHECK(accessor == gp_model_accessor(sparse, index) && accessor->stride == 12);
        CHECK(
            !memcmp(accessor->data, gp_model_accessor(dense, 2 + t)->data, (size_t)12 * VERTICES));
    }
    CHECK(expanded > 5 && expanded < TARGETS / 2);
    gp_model_release(sparse);
    gp_model_release(dense);
}

/* A triangle that is cut away where its texture or its colour says so. */
static gp_model *cut_out(const char *target, double weight)
{
    test_gltf gltf;
    test_add_triangle(&gltf);
    test_gltf_floats(&gltf, "VEC2", 3, (float[]){0.25F, 0, 0.25F, 0, 0.25F, 0});
    test_gltf_floats(&gltf, "VEC2", 3, (float[]){0.5F, 0, 0.5F, 0, 0.5F, 0});
    test_gltf_floats(&gltf, "VEC4", 3, (float[]){1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1});
    test_gltf_image(&gltf, 2, 1, (uint8_t[]){0, 0, 0, 255, 0, 0, 0, 0});
    test_gltf_json(
        &gltf,
        "'textures':[{'source':0}],'materials':[{'alphaMode':'MASK','pbrMetallicRoughness':"
        "{'baseColorTexture':{'index':0}}}],'nodes':[{'mesh':0,'weights':[%g]}],"
        "'meshes':[{'primitives':[{'material':0,'targets':[{%s}],"
        "'attributes':{'POSITION':0,'TEXCOORD_0':1,'COLOR_0':3}}]}]",
        weight, target);
    return test_gltf_load(&gltf);
}

TEST(targets_move_texture_coordinates_and_colours)
{
    static const struct {
        const char *target;
        double weight, u; /* 0 for a miss */
    } rows[] = {{"'TEXCOORD_0':2", 0, 0.25}, {"'TEXCOORD_0':2", 0.25, 0.375},
                {"'TEXCOORD_0':2", 1, 0},    {"'COLOR_0':3", -0.25, 0.25},
                {"'COLOR_0':3", -0.75, 0},   {"'COLOR_0':0", -9, 0.25}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("%s by %g", rows[i].target, rows[i].weight);
        gp_model *model = cut_out(rows[i].target, rows[i].weight);
        gp_hit hit = test_drop(model, 0.25, 0.25);
        CHECK_EQUAL(hit.kind, rows[i].u != 0 ? GP_HIT_TRIANGLE : GP_HIT_NONE);
        CHECK_NEAR(hit.uv.x, rows[i].u, 1e-9);
        gp_model_release(model);
    }
}
