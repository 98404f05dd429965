/* Every structure gives the same answers, so only the counts of work show that one is in use. */
#include "engine.h"
#include "gltf.h"
#include "solids.h"

#include <stdlib.h>

static gp_picker_stats work_since(gp_picker *picker, gp_picker_stats before)
{
    gp_picker_stats now = gp_picker_get_stats(picker);
    now.parts_screened -= before.parts_screened;
    now.parts_posed -= before.parts_posed;
    now.nodes_visited -= before.nodes_visited;
    now.elements_scanned -= before.elements_scanned;
    now.builds -= before.builds;
    return now;
}

#define CHECK_AT_MOST(count, most) CHECK_NEAR((double)(count), 0, most)

/* Squares lie 3 apart, in rows of 100. */
static gp_mat4 cell(uint32_t i)
{
    uint32_t row = i / 100;
    return test_placed(3.0 * (i % 100), 3.0 * row, 0, 1);
}

static gp_hit pick_cell(gp_picker *picker, uint32_t i)
{
    gp_mat4 place = cell(i);
    return test_hit_along(picker, (gp_vec3){place.m[12] + 0.3, place.m[13] + 0.1, 9},
                          (gp_vec3){0, 0, -1});
}

static gp_picker_stats pick_cells(gp_picker *picker, uint32_t cells, uint32_t picks)
{
    gp_picker_stats before = gp_picker_get_stats(picker);
    for (uint32_t i = 0; i < picks; i++)
        CHECK_EQUAL(pick_cell(picker, i * 617 % cells).kind, GP_HIT_TRIANGLE);
    return work_since(picker, before);
}

static gp_geometry *new_square(void)
{
    static const float corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    return gp_geometry_create(
        &(gp_geometry_streams){.vertex_count = 4, .positions.data = corners},
        &(gp_geometry_options){.has_mode = true, .mode = GP_MODE_TRIANGLE_FAN}, NULL);
}

static gp_placement place(gp_scene *scene, gp_geometry *geometry, gp_mat4 transform)
{
    gp_placement placement = GP_NONE;
    CHECK_OK(gp_scene_add_geometry(scene, geometry, &(gp_part_options){.transform = &transform},
                                   &placement, NULL));
    return placement;
}

static gp_picker *picker_up_to(gp_scene *scene, gp_tier tier)
{
    return gp_picker_create(scene, &(gp_picker_options){.max_tier = tier, .threads.count = 1},
                            NULL);
}

static gp_picker *field_of(uint32_t placements, gp_tier tier)
{
    gp_scene *scene = gp_scene_create(NULL, NULL);
    gp_geometry *square = new_square();
    for (uint32_t i = 0; i < placements; i++) place(scene, square, cell(i));
    gp_geometry_release(square);
    return picker_up_to(scene, tier);
}

/* Ends the picker. */
static void check_tree_over_parts(gp_picker *picker, uint32_t cells)
{
    gp_picker_stats first = pick_cells(picker, cells, 1);
    CHECK(first.builds == 0 && first.parts_screened == cells);
    pick_cells(picker, cells, 10);
    gp_picker_stats work = pick_cells(picker, cells, 100);
    CHECK_EQUAL(work.parts_screened, 0);
    CHECK_EQUAL(work.builds, 0);
    CHECK_AT_MOST(work.parts_posed, 200);
    CHECK(work.nodes_visited >= 100);
    CHECK_AT_MOST(work.nodes_visited, 1000);
    test_picker_end(picker);
}

TEST(a_few_picks_earn_a_tree_over_placements)
{
    check_tree_over_parts(field_of(2000, GP_TIER_DEFAULT), 2000);
}

TEST(a_few_picks_earn_a_tree_over_the_parts_of_a_model)
{
    static gp_mat4 matrices[2000];
    for (uint32_t i = 0; i < COUNT_OF(matrices); i++) matrices[i] = cell(i);
    gp_scene *scene = test_scene_of(&test_square, matrices, COUNT_OF(matrices));
    check_tree_over_parts(picker_up_to(scene, GP_TIER_DEFAULT), COUNT_OF(matrices));
}

/* A square in each cell, which its clip lifts by 1. */
static gp_model *rising_squares(uint32_t count)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, (float[]){-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0});
    test_gltf_floats(&gltf, "SCALAR", 2, (float[]){0, 1});
    test_gltf_floats(&gltf, "VEC3", 2, (float[]){0, 0, 0, 0, 0, 1});
    test_gltf_json(&gltf, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':6}]}],"
                          "'nodes':[");
    for (uint32_t i = 0; i < count; i++)
        test_gltf_json(&gltf, "%s{'mesh':0},{'translation':[%g,%g,0],'children':[%u]}",
                       i ? "," : "", cell(i).m[12], cell(i).m[13], 2 * i);
    test_gltf_json(&gltf, "],'animations':[{'samplers':[{'input':1,'output':2}],'channels':[");
    for (uint32_t i = 0; i < count; i++)
        test_gltf_json(&gltf, "%s{'sampler':0,'target':{'node':%u,'path':'translation'}}",
                       i ? "," : "", 2 * i);
    test_gltf_json(&gltf, "]}]");
    return test_gltf_load(&gltf);
}

TEST(a_playing_clip_poses_only_the_parts_near_the_ray)
{
    gp_picker *picker = test_picker_over(rising_squares(600), (gp_allocator){0});
    gp_picker_stats before = {0};
    for (uint32_t frame = 0; frame < 60; frame++) {
        if (frame == 10) before = gp_picker_get_stats(picker);
        CHECK_OK(gp_scene_set_animation(gp_picker_scene(picker), 0, 0, frame / 64.0, NULL));
        CHECK_NEAR(pick_cell(picker, frame * 7).distance, 9 - frame / 64.0, 1e-6);
    }
    gp_picker_stats work = work_since(picker, before);
    CHECK_EQUAL(work.parts_screened, 0);
    CHECK_EQUAL(work.builds, 0);
    CHECK_AT_MOST(work.parts_posed, 100);
    test_picker_end(picker);
}

static gp_picker_stats cast_at_cells(gp_picker *picker, uint32_t cells, uint32_t count)
{
    float(*origins)[3] = malloc(count * sizeof *origins);
    gp_surface_point *hits = malloc(count * sizeof *hits);
    REQUIRE(origins && hits);
    for (uint32_t i = 0; i < count; i++) {
        gp_mat4 place = cell(i % cells);
        memcpy(origins[i], (float[]){(float)place.m[12] + 0.3F, (float)place.m[13] + 0.1F, 9},
               sizeof *origins);
    }
    gp_rays rays = {.count = count,
                    .origins.data = origins,
                    .directions = {.data = (float[]){0, 0, -1}, .repeat = true}};
    gp_picker_stats before = gp_picker_get_stats(picker);
    CHECK_OK(gp_raycast(picker, &rays, NULL, hits, NULL));
    for (uint32_t i = 0; i < count; i++) CHECK_EQUAL(hits[i].placement, i % cells);
    free(origins);
    free(hits);
    return work_since(picker, before);
}

/* Only the static BVH, which holds triangles in world space, finds a hit without posing a part. */
TEST(many_rays_earn_the_static_bvh)
{
    gp_picker *picker = field_of(500, GP_TIER_TREE);
    CHECK(cast_at_cells(picker, 500, 5000).parts_posed >= 5000);
    test_picker_end(picker);

    picker = field_of(500, GP_TIER_DEFAULT);
    CHECK_EQUAL(cast_at_cells(picker, 500, 5000).parts_posed, 0);
    CHECK_EQUAL(cast_at_cells(picker, 500, 5000).builds, 0);
    /* A colour moves nothing. */
    CHECK_OK(gp_scene_set_override(gp_picker_scene(picker), &(gp_target){.placement = 7},
                                   &(gp_override){.has_color = true}, NULL));
    gp_picker_stats work = cast_at_cells(picker, 500, 5000);
    CHECK(work.builds == 0 && work.parts_posed == 0);
    test_picker_end(picker);

    picker = field_of(500, GP_TIER_DEFAULT);
    pick_cells(picker, 500, 4000);
    CHECK_EQUAL(pick_cells(picker, 500, 100).parts_posed, 0);
    test_picker_end(picker);
}

TEST(picks_earn_a_tree_over_a_mesh)
{
    uint64_t seed = 1;
    test_mesh mesh = {0};
    test_mesh_shape(&mesh, 70, true, &seed);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    place(scene, mesh.geometry, cell(0));
    gp_picker *picker = picker_up_to(scene, GP_TIER_TREE);
    CHECK(pick_cells(picker, 1, 1).elements_scanned > mesh.triangle_count / 2);
    pick_cells(picker, 1, 100);
    CHECK_AT_MOST(pick_cells(picker, 1, 1).elements_scanned, 200);
    test_picker_end(picker);
    test_mesh_free(&mesh);
}

/* A field that has had a few picks, or that is prepared. */
static gp_picker *warm_field(uint32_t placements, bool prepared)
{
    gp_picker *picker = field_of(placements, GP_TIER_DEFAULT);
    if (prepared) CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
    else pick_cells(picker, placements, 10);
    return picker;
}

static gp_picker_stats add_pick_and_remove(uint32_t placements, bool prepared)
{
    gp_picker *picker = warm_field(placements, prepared);
    gp_scene *scene = gp_picker_scene(picker);
    gp_picker_stats before = gp_picker_get_stats(picker);
    for (uint32_t i = 0; i < 300; i++) {
        gp_geometry *square = new_square();
        gp_mat4 above = cell(3 * i);
        above.m[14] = 1;
        gp_placement added = place(scene, square, above);
        gp_geometry_release(square);
        CHECK_EQUAL(pick_cell(picker, 3 * i).placement, added);
        CHECK_OK(gp_scene_remove(scene, added, NULL));
        if (i % 2) CHECK_EQUAL(pick_cell(picker, 3 * i).placement, 3 * i);
    }
    gp_picker_stats work = work_since(picker, before);
    test_picker_end(picker);
    return work;
}

TEST(a_passing_part_costs_the_same_in_a_scene_of_any_size)
{
    for (int prepared = 0; prepared < 2; prepared++) {
        test_case("prepared %d", prepared);
        gp_picker_stats small = add_pick_and_remove(1000, prepared);
        gp_picker_stats large = add_pick_and_remove(20000, prepared);
        CHECK_EQUAL(small.builds + large.builds, 0);
        CHECK_AT_MOST(small.parts_screened, 300);
        CHECK_EQUAL(large.parts_screened, small.parts_screened);
        CHECK_EQUAL(large.parts_posed, small.parts_posed);
        CHECK_EQUAL(large.elements_scanned, small.elements_scanned);
        CHECK_AT_MOST(large.nodes_visited, 2.0 * (double)small.nodes_visited);
    }
}

TEST(one_moving_part_rebuilds_nothing)
{
    for (int way = 0; way < 4; way++) {
        test_case("way %d", way);
        gp_picker *picker = warm_field(2000, way % 2);
        uint32_t picks = way < 2 ? 1 : 6, frames = way % 2 ? 1500 : 120;
        gp_picker_stats before = gp_picker_get_stats(picker);
        for (uint32_t frame = 0; frame < frames; frame++) {
            gp_mat4 above = cell(frame);
            above.m[14] = 1;
            CHECK_OK(gp_scene_set_transform(gp_picker_scene(picker), 1999, GP_NONE, GP_SPACE_WORLD,
                                            &above, NULL));
            for (uint32_t i = 0; i < picks; i++)
                CHECK_EQUAL(pick_cell(picker, frame + i).placement, i ? frame + i : 1999);
        }
        gp_picker_stats work = work_since(picker, before);
        CHECK_EQUAL(work.builds, 0);
        CHECK_AT_MOST(work.parts_screened, frames * picks);
        CHECK_AT_MOST(work.parts_posed, 3 * frames * picks);
        test_picker_end(picker);
    }
}
