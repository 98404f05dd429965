#include "gltf.h"
#include "jumble.h"

#include "scene/material_state.h"
#include "scene/pose.h"
#include "scene/settle.h"

#include <stdlib.h>

/* Scene 0: 0 > (1 > 2, 3), where 3 has two instances. Scene 1: node 4. */
static gp_model *load_tree(void)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, (float[]){0, 0, 0, 1, 0, 0, 90, 90, 90, 0, 1, 0});
    test_gltf_indices(&gltf, 3, (uint32_t[]){0, 1, 3});
    test_gltf_floats(&gltf, "VEC3", 2, (float[]){0, 0, -1, 0, 0, -2});
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){0, 1});
    test_gltf_json(
        &gltf,
        "'scenes':[{'nodes':[0]},{'nodes':[4]}],'nodes':[{'children':[1,3],'translation':[10,0,0]},"
        "{'children':[2],'mesh':0,'scale':[2,2,2]},{'mesh':0,'translation':[0,1,0]},{'mesh':0,"
        "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':2}}}},{'mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],'animations':[{"
        "'samplers':[{'input':3,'output':2}],'channels':[{'sampler':0,'target':{'node':1,'path':"
        "'translation'}}]}]");
    return test_gltf_load(&gltf);
}

static gp_scene *scene_of(gp_model *model)
{
    gp_scene *scene = gp_scene_create(NULL, NULL);
    REQUIRE(scene && gp_scene_add(scene, model, NULL, NULL, NULL) == GP_OK);
    gp_model_release(model);
    return scene;
}

static gp_vec3 origin_of(gp_scene *scene, int32_t node, gp_space space)
{
    gp_mat4 matrix = {{0}};
    CHECK_OK(gp_scene_get_transform(scene, 0, node, space, &matrix, NULL));
    return (gp_vec3){matrix.m[12], matrix.m[13], matrix.m[14]};
}

static void move(gp_scene *scene, int32_t node, gp_space space, gp_mat4 matrix)
{
    CHECK_OK(gp_scene_set_transform(scene, 0, node, space, &matrix, NULL));
}

TEST(numbers_stay_valid_or_stale_through_random_adds_and_removals)
{
    enum { COUNT = 600 };
    gp_model *model = load_tree();
    gp_scene *scene = gp_scene_create(NULL, NULL);
    bool live[COUNT] = {0};
    uint64_t seed = 1;
    for (int32_t next = 0; next < COUNT; next++) {
        gp_placement added = GP_NONE, listed[COUNT];
        CHECK_OK(gp_scene_add(scene, model, NULL, &added, NULL));
        CHECK_EQUAL(added, next);
        live[next] = true;
        for (int i = 0; i < 6; i++) {
            int32_t id = (int32_t)test_random_below(&seed, (uint32_t)next + 1);
            CHECK_EQUAL(gp_scene_remove(scene, id, NULL), live[id] ? GP_OK : GP_ERROR_ARGUMENT);
            live[id] = false;
        }
        size_t count = gp_scene_placements(scene, listed, COUNT), seen = 0;
        for (int32_t id = 0; id < COUNT; id++) {
            CHECK(gp_scene_model(scene, id) == (live[id] ? model : NULL));
            if (live[id]) CHECK_EQUAL(listed[seen++], id);
        }
        CHECK_EQUAL(count, seen);
        CHECK(scene->slot_count <= 2 * count + 1);
    }
    gp_model_release(model);
    gp_scene_destroy(scene);
}

TEST(a_placement_holds_one_of_the_files_scenes)
{
    gp_scene *scene = scene_of(load_tree());
    gp_placement_options options = {.has_scene = true, .scene = 1};
    CHECK_OK(gp_scene_add(scene, gp_scene_model(scene, 0), &options, NULL, NULL));
    CHECK(gp_scene_has_node(scene, 0, 2) && !gp_scene_has_node(scene, 0, 4));
    CHECK(gp_scene_has_node(scene, 1, 4) && !gp_scene_has_node(scene, 1, 9));
    static const gp_object wanted[] = {
        {0, 1, -1, {0}}, {0, 2, -1, {0}}, {0, 3, 0, {0}}, {0, 3, 1, {0}}, {1, 4, -1, {0}}};
    gp_object objects[5] = {0};
    CHECK_EQUAL(gp_scene_objects(scene, objects, 3), 5);
    CHECK_EQUAL(objects[3].node, 0);
    gp_scene_objects(scene, objects, 5);
    CHECK(memcmp(objects, wanted, sizeof wanted) == 0);
    gp_scene_destroy(scene);
}

TEST(what_the_caller_sets_outlasts_the_clip_until_it_is_reset)
{
    gp_scene *scene = scene_of(load_tree());
    CHECK_OK(gp_scene_set_animation(scene, 0, 0, 1, NULL));
    CHECK_VEC3(origin_of(scene, 2, GP_SPACE_WORLD), 10, 2, -2, 0);
    move(scene, 1, GP_SPACE_LOCAL, test_placed(0, 0, 5, 3));
    CHECK_OK(gp_scene_set_animation(scene, 0, 0, 0, NULL));
    CHECK_VEC3(origin_of(scene, 2, GP_SPACE_WORLD), 10, 3, 5, 0);
    CHECK_VEC3(origin_of(scene, 1, GP_SPACE_LOCAL), 0, 0, 5, 0);

    move(scene, 2, GP_SPACE_WORLD, test_placed(1, 1, 1, 1));
    move(scene, GP_NONE, GP_SPACE_WORLD, test_placed(0, 4, 0, 1));
    CHECK_VEC3(origin_of(scene, 2, GP_SPACE_WORLD), 1, 1, 1, 0);
    CHECK_VEC3(origin_of(scene, 2, GP_SPACE_LOCAL), -3, -1, -4.0 / 3, 1e-15);
    CHECK_OK(gp_scene_reset(scene, 0, GP_NONE, GP_RESET_ALL, NULL));
    CHECK_VEC3(origin_of(scene, 2, GP_SPACE_WORLD), 10, 6, -1, 0);
    gp_scene_destroy(scene);
}

static gp_scene *scene_of_hierarchy(uint32_t count, const int32_t *parents)
{
    gp_node_arrays *nodes = calloc(count, sizeof *nodes);
    REQUIRE(nodes);
    gp_mat4 step = test_placed(1, 0, 0, 1);
    for (uint32_t i = 0; i < count; i++) {
        int32_t parent = parents ? parents[i] : (int32_t)i - 1;
        nodes[i] = (gp_node_arrays){.has_parent = parent >= 0, .parent = parent, .matrix = &step};
    }
    gp_model *model =
        gp_model_create(&(gp_model_arrays){.nodes = nodes, .node_count = count}, NULL, NULL);
    free(nodes);
    REQUIRE(model);
    return scene_of(model);
}

TEST(a_chain_of_any_depth_needs_no_stack)
{
    enum { DEPTH = 200000 };
    gp_scene *scene = scene_of_hierarchy(DEPTH, NULL);
    CHECK_VEC3(origin_of(scene, DEPTH - 1, GP_SPACE_WORLD), DEPTH, 0, 0, 0);
    bool visible = true;
    CHECK_OK(gp_scene_set_flag(scene, 0, 0, GP_NODE_VISIBLE, false, NULL));
    CHECK_OK(
        gp_scene_get_flag(scene, 0, DEPTH - 1, GP_SPACE_WORLD, GP_NODE_VISIBLE, &visible, NULL));
    CHECK(!visible);
    gp_scene_destroy(scene);
}

enum { NODES = 150 };

/* Entry NODES is the placement. */
typedef struct plain_pose {
    int32_t parents[NODES];
    gp_mat4 matrices[NODES + 1];
    bool in_world[NODES];
} plain_pose;

static gp_mat4 plain_world(const plain_pose *pose, int32_t node)
{
    gp_mat4 world = pose->matrices[node];
    while (node != NODES && !pose->in_world[node]) {
        node = pose->parents[node] < 0 ? NODES : pose->parents[node];
        world = gp_mat4_multiply(&pose->matrices[node], &world);
    }
    return world;
}

static void edit_at_random(gp_scene *scene, plain_pose *pose, uint64_t *seed)
{
    int32_t nodes[2 * NODES];
    gp_mat4 matrices[2 * NODES];
    uint32_t choice = test_random_below(seed, 40), count = choice == 0 ? 2 * NODES : 1 + choice % 3;
    for (uint32_t i = 0; i < count; i++) {
        nodes[i] = (int32_t)test_random_below(seed, NODES);
        matrices[i] = test_random_below(seed, 2) ? gp_mat4_identity()
                                                 : test_placed(0, test_random(seed, 0, 1), 0, -1);
    }
    if (choice > 35) {
        move(scene, GP_NONE, GP_SPACE_LOCAL, pose->matrices[NODES] = matrices[0]);
    } else if (choice > 20) {
        CHECK_OK(gp_scene_reset(scene, 0, nodes[0], GP_RESET_TRANSFORM, NULL));
        pose->matrices[nodes[0]] = test_placed(1, 0, 0, 1);
        pose->in_world[nodes[0]] = false;
    } else {
        gp_space space = choice > 17 ? GP_SPACE_WORLD : GP_SPACE_LOCAL;
        CHECK_OK(gp_scene_set_transforms(scene, 0, nodes, space, matrices, count, NULL));
        for (uint32_t i = 0; i < count; i++) {
            pose->matrices[nodes[i]] = matrices[i];
            pose->in_world[nodes[i]] = space == GP_SPACE_WORLD;
        }
    }
}

TEST(lazy_worlds_agree_with_plain_products_under_random_edits)
{
    static plain_pose pose;
    uint64_t seed = 2;
    for (int32_t i = 0; i < NODES; i++) {
        pose.parents[i] = i < 5 ? -1 : (int32_t)test_random_below(&seed, (uint32_t)i - 4) * (i % 2);
        pose.matrices[i] = test_placed(1, 0, 0, 1);
    }
    pose.matrices[NODES] = gp_mat4_identity();
    gp_scene *scene = scene_of_hierarchy(NODES, pose.parents);
    for (int step = 0; step < 3000; step++) {
        test_case("step %d", step);
        edit_at_random(scene, &pose, &seed);
        for (int i = 0; i < 10; i++) {
            int32_t node = (int32_t)test_random_below(&seed, NODES);
            gp_mat4 wanted = plain_world(&pose, node);
            CHECK_VEC3(origin_of(scene, node, GP_SPACE_WORLD), wanted.m[12], wanted.m[13], 0,
                       1e-12);
        }
    }
    gp_scene_destroy(scene);
}

static void note(void *context, const gpi_change *change)
{
    CHECK_EQUAL(change->kind, GPI_CHANGE_MOVED);
    for (uint32_t slot = change->first; slot < change->end; slot++) ((int *)context)[slot]++;
}

TEST(watchers_learn_what_was_edited_or_that_it_was_too_much)
{
    gp_scene *scene = scene_of(load_tree());
    const gpi_placement *placement = gpi_scene_find(scene, 0);
    uint64_t since = gp_scene_revision(scene);
    for (int i = 0; i < 1000; i++) move(scene, 3, GP_SPACE_LOCAL, test_placed(i, 0, 0, 1));
    int changes[16] = {0};
    REQUIRE(placement->part_count <= COUNT_OF(changes));
    CHECK(gpi_log_replay(&scene->log, since, note, changes));
    for (uint32_t i = 0; i < placement->part_count; i++)
        CHECK_EQUAL(changes[i], placement->parts[i].node == 3);
    for (int i = 0; i < 2 * GPI_CHANGE_LOG_SIZE; i++)
        move(scene, 2 + i % 2, GP_SPACE_LOCAL, gp_mat4_identity());
    CHECK(!gpi_log_replay(&scene->log, since, note, changes));
    gp_scene_destroy(scene);
}

TEST(bounds_cover_what_is_drawn_and_no_unused_vertex)
{
    gp_scene *scene = scene_of(load_tree());
    gp_box box;
    CHECK_OK(gp_scene_bounds(scene, GP_NONE, GP_NONE, &box, NULL));
    CHECK_VEC3(box.min, 10, 0, -2, 0);
    CHECK_VEC3(box.max, 12, 4, 0, 0);
    CHECK_OK(gp_scene_set_flag(scene, 0, 2, GP_NODE_VISIBLE, false, NULL));
    CHECK_OK(gp_scene_bounds(scene, 0, 1, &box, NULL));
    CHECK_VEC3(box.min, 10, 0, 0, 0);
    CHECK_VEC3(box.max, 12, 2, 0, 0);
    gp_override hidden = {.presence = GP_PRESENCE_HIDDEN};
    CHECK_OK(gp_scene_set_override(scene, &(gp_target){0}, &hidden, NULL));
    CHECK_OK(gp_scene_bounds(scene, 0, GP_NONE, &box, NULL));
    CHECK(box.min.x > box.max.x);
    gp_scene_destroy(scene);
}

TEST(a_bad_argument_is_refused_and_changes_nothing)
{
    gp_scene *scene = scene_of(load_tree());
    gp_model *model = gp_scene_model(scene, 0);
    gp_mat4 good = test_placed(1, 2, 3, 1), pair[2] = {good, good}, by_rows = gp_mat4_identity();
    pair[1].m[5] = NAN;
    by_rows.m[3] = 2;
    uint64_t revision = gp_scene_revision(scene);
    gp_box box;
    const gp_status refused[] = {
        gp_scene_add(scene, NULL, NULL, NULL, NULL),
        gp_scene_add(scene, model, &(gp_placement_options){.has_scene = true, .scene = 2}, NULL,
                     NULL),
        gp_scene_add(scene, model, &(gp_placement_options){.transform = &by_rows}, NULL, NULL),
        gp_scene_set_animation(scene, 0, 1, 0, NULL),
        gp_scene_set_animation(scene, 0, 0, NAN, NULL),
        gp_scene_set_animation(scene, 1, 0, 0, NULL),
        gp_scene_set_variant(scene, 0, 0, NULL),
        gp_scene_set_transform(scene, 0, 5, GP_SPACE_LOCAL, &good, NULL),
        gp_scene_set_transform(scene, 0, -2, GP_SPACE_LOCAL, &good, NULL),
        gp_scene_set_transform(scene, 0, 0, GP_SPACE_LOCAL, &by_rows, NULL),
        gp_scene_set_transform(scene, 0, GP_NONE, GP_SPACE_LOCAL, NULL, NULL),
        gp_scene_set_transforms(scene, 0, NULL, GP_SPACE_LOCAL, pair, 2, NULL),
        gp_scene_set_weights(scene, 0, 1, (double[]){1}, 1, NULL),
        gp_scene_set_flag(scene, 0, 0, GP_NODE_VISIBLE | GP_NODE_HOVERABLE, false, NULL),
        gp_scene_reset(scene, 0, 0, 8, NULL),
        gp_scene_bounds(scene, GP_NONE, 0, &box, NULL),
        gp_scene_set_section(scene, &(gp_section){.plane_count = 1}, NULL),
        gp_scene_set_section(scene, &(gp_section){.plane_count = 7}, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        test_case("call %zu", i);
        CHECK_EQUAL(refused[i], GP_ERROR_ARGUMENT);
    }
    CHECK_EQUAL(gp_scene_revision(scene), revision);
    CHECK_VEC3(origin_of(scene, 0, GP_SPACE_WORLD), 10, 0, 0, 0);
    gp_scene_destroy(scene);
}

static gp_status use_everything(gp_scene *scene, gp_model *model)
{
    gp_mat4 matrix = gp_mat4_identity();
    gp_target target = {.has_node = true, .node = 1};
    gp_override faint = {.has_opacity = true, .opacity = 0.5};
    gp_status status = gp_scene_add(scene, model, NULL, NULL, NULL);
    if (status == GP_OK) status = gp_scene_set_animation(scene, 0, 0, 0.5, NULL);
    if (status == GP_OK)
        status = gp_scene_set_transform(scene, 0, 1, GP_SPACE_LOCAL, &matrix, NULL);
    return status == GP_OK ? gp_scene_set_override(scene, &target, &faint, NULL) : status;
}

TEST(a_missing_scene_is_named_as_the_fault)
{
    gp_error error;
    CHECK_EQUAL(gp_scene_set_section(NULL, NULL, NULL), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_scene_remove(NULL, 0, &error), GP_ERROR_ARGUMENT);
    CHECK_TEXT(error.message, "no scene was given");
}

TEST(each_allocation_can_fail_without_a_leak)
{
    gp_model *model = load_tree();
    gp_status status = GP_ERROR_MEMORY;
    for (size_t fail_at = 1; status != GP_OK; fail_at++) {
        test_case("allocation %zu", fail_at);
        test_heap heap = {.fail_at = fail_at};
        gp_scene *scene =
            gp_scene_create(&(gp_scene_options){.allocator = test_allocator(&heap)}, NULL);
        status = scene ? use_everything(scene, model) : GP_ERROR_MEMORY;
        REQUIRE(status == (heap.allocations < fail_at ? GP_OK : GP_ERROR_MEMORY));
        gp_scene_destroy(scene);
        CHECK_EQUAL(heap.live, 0);
    }
    gp_model_release(model);
}

TEST(a_further_placement_takes_one_allocation_and_playing_takes_none)
{
    test_heap heap = {0};
    gp_model *model = load_tree();
    gp_scene *scene =
        gp_scene_create(&(gp_scene_options){.allocator = test_allocator(&heap)}, NULL);
    CHECK_OK(use_everything(scene, model));
    size_t before = heap.live;
    for (int32_t i = 1; i <= 1000; i++) {
        CHECK_OK(gp_scene_add(scene, model, NULL, NULL, NULL));
        CHECK_OK(gp_scene_set_animation(scene, i, 0, 0.5, NULL));
    }
    gpi_scene_settle(scene);
    CHECK_EQUAL(heap.live - before, 1000);
    gp_model_release(model);
    gp_scene_destroy(scene);
}
