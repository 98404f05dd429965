/* Models from the caller's arrays. */
#include "loading.h"

static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
static const float normals[] = {0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F, 0.6F, 0, 0.8F};
static const float uvs[] = {0, 0, 2, 0, 0, 2, 2, 2};
static const uint32_t indices[] = {0, 1, 2, 1, 3, 2}, ids[] = {7, 7, 7, 4000000000U};

typedef struct kit {
    gp_primitive_arrays primitive;
    gp_mesh_arrays mesh;
    gp_material material;
    gp_mat4 matrix;
    gp_node_arrays nodes[2];
    gp_model_arrays arrays;
} kit;

/* A square, in a child that comes before its parent, which moves it to x = 5. */
static void fill(kit *parts)
{
    *parts = (kit){.primitive = {.vertex_count = 4,
                                 .index_count = 6,
                                 .positions = positions,
                                 .normals = normals,
                                 .uvs = uvs,
                                 .ids = ids,
                                 .indices = indices,
                                 .has_material = true},
                   .mesh = {"square", &parts->primitive, 1, {0}},
                   .matrix = gp_mat4_identity(),
                   .nodes = {{.name = "child", .has_parent = true, .parent = 1, .has_mesh = true},
                             {.matrix = &parts->matrix}},
                   .arrays = {.meshes = &parts->mesh,
                              .materials = &parts->material,
                              .nodes = parts->nodes,
                              .mesh_count = 1,
                              .material_count = 1,
                              .node_count = 2}};
    gp_material_init(&parts->material);
    parts->material.name = "steel";
    parts->matrix.m[12] = 5;
}

static void count_release(void *user)
{
    ++*(int *)user;
}

TEST(every_array_reaches_the_hit)
{
    kit parts;
    fill(&parts);
    gp_model *model = gp_model_create(&parts.arrays, NULL, NULL);
    REQUIRE(model);
    memset(&parts, 0, sizeof parts);
    CHECK(gp_model_accessor(model, 0)->data != positions);
    gp_hit hit = test_drop(model, 5.875, 0.75);
    CHECK(hit.node == 0 && hit.element == 1 && hit.feature_id == ids[3]);
    CHECK_TEXT(hit.name, "child");
    CHECK_TEXT(hit.mesh_name, "square");
    CHECK_TEXT(hit.material_name, "steel");
    CHECK_VEC3(hit.smooth_normal, 0.6, 0, 0.8, 1e-6);
    CHECK_NEAR(hit.uv.x, 1.75, 1e-9);
    CHECK_EQUAL(gp_model_node(model, 0)->parent, 1);
    CHECK_EQUAL(gp_model_json(model, "", NULL, 0), 0);
    gp_model_release(model);
}

TEST(positions_are_enough)
{
    gp_primitive_arrays strip = {.vertex_count = 4,
                                 .positions = positions,
                                 .has_mode = true,
                                 .mode = GP_MODE_TRIANGLE_STRIP};
    gp_mesh_arrays mesh = {.name = "strip", .primitives = &strip, .primitive_count = 1};
    gp_model *model =
        gp_model_create(&(gp_model_arrays){.meshes = &mesh, .mesh_count = 1}, NULL, NULL);
    REQUIRE(model);
    gp_hit hit = test_drop(model, 0.75, 0.75);
    CHECK_EQUAL(hit.element, 1);
    CHECK_TEXT(hit.name, "strip");
    gp_model_release(model);
}

static void check_refused(kit *parts, const char *where, const char *words)
{
    gp_error error = {0};
    CHECK(!gp_model_create(&parts->arrays, NULL, &error));
    test_check_error(&error, GP_ERROR_ARGUMENT, where, words);
    fill(parts);
}

TEST(bad_arrays_are_refused)
{
    kit parts;
    fill(&parts);
    parts.primitive.vertex_count = 3;
    check_refused(&parts, "/meshes/0/primitives/0/indices", "index 3");
    parts.primitive.positions = NULL;
    check_refused(&parts, "/meshes/0/primitives/0", "NULL");
    parts.primitive.material = 1;
    check_refused(&parts, "/meshes/0/primitives/0/material", "no material 1");
    parts.nodes[0].mesh = GP_NONE;
    check_refused(&parts, "/nodes/0/mesh", "no mesh -1");
    parts.nodes[0].parent = 2;
    check_refused(&parts, "/nodes/0", "node 2");
    parts.nodes[1].has_parent = true;
    check_refused(&parts, "/nodes/0", "cycle");
    parts.matrix.m[5] = NAN;
    check_refused(&parts, "/nodes/1/matrix", "not finite");
    parts.material.textures[0].has_texture = true;
    check_refused(&parts, "/materials/0", "no textures");
    parts.arrays.nodes = NULL;
    check_refused(&parts, "", "NULL");
}

TEST(lent_arrays_are_released_once_whichever_allocation_fails)
{
    kit parts;
    fill(&parts);
    gp_error error = {.status = GP_ERROR_MEMORY};
    for (size_t fail_at = 1; error.status == GP_ERROR_MEMORY; fail_at++) {
        int releases = 0;
        parts.arrays.release = count_release;
        parts.arrays.user = &releases;
        test_heap heap = {.fail_at = fail_at};
        error.status = GP_OK;
        gp_model *model = gp_model_create(
            &parts.arrays, &(gp_load_options){.allocator = test_allocator(&heap)}, &error);
        CHECK_EQUAL(!model, heap.allocations >= fail_at);
        if (model) CHECK(!releases && gp_model_accessor(model, 0)->data == positions);
        gp_model_release(model);
        CHECK(releases == 1 && heap.live == 0);
    }
    CHECK_OK(error.status);
}
