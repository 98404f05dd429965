/* Every tier and every set of kernels against a test of each element of the scene. */
#include "deformed_model.h"
#include "solids.h"

#include "accel/state.h"
#include "base/parallel.h"
#include "hit/hit.h"
#include "hit/intersect.h"
#include "hit/tie.h"
#include "query/picker.h"

enum { MOST_CONTACTS = 4096 };

typedef struct truth {
    gp_hit hit;
    size_t surfaces;
} truth;

static size_t touch_part(const gpi_hit_filter *filter, gp_vec2 pixel, gpi_posed_part *posed,
                         gpi_intersection *intersections, size_t count)
{
    gpi_sheared_ray ray = gpi_pixel_ray(filter->view.camera, pixel);
    gpi_surface surface;
    gpi_part_pose(posed->placement, posed->part, &posed->pose);
    if (!gpi_surface_init(&surface, filter, posed)) return count;
    for (uint32_t element = 0; element < posed->pose.geometry->element_count; element++) {
        REQUIRE(count < MOST_CONTACTS);
        gp_vec3 corners[3];
        gpi_intersection *intersection = &intersections[count];
        gpi_surface_corners(&surface, element, corners);
        bool is_hit =
            posed->pose.geometry->corners == 3
                ? gpi_intersect_triangle(&surface, &ray, element, corners, intersection) &&
                      gpi_surface_accepts(&surface, intersection)
                : gpi_intersect_point_or_line(&surface, pixel, filter->radius, element, corners,
                                              intersection);
        if (is_hit) gpi_surface_widen(&surface, NULL, &intersections[count++]);
    }
    return count;
}

static truth brute_force(gp_scene *scene, const gp_camera *camera, gp_vec2 pixel)
{
    static gpi_intersection intersections[MOST_CONTACTS];
    gpi_hit_filter filter;
    REQUIRE(gpi_view_space_from_camera(camera, &filter.view, NULL) == GP_OK &&
            gpi_hit_filter_init(&filter, scene, NULL, NULL) == GP_OK);
    size_t count = 0;
    for (uint32_t slot = 0; slot < scene->slot_count; slot++) {
        gpi_placement *placement = scene->placements[slot];
        for (uint32_t part = 0; placement && part < placement->part_count; part++)
            count = touch_part(
                &filter, pixel,
                &(gpi_posed_part){.placement = placement, .part = &placement->parts[part]},
                intersections, count);
    }
    double nearest = INFINITY;
    gpi_intersection winner = {0};
    for (size_t i = 0; i < count; i++) nearest = fmin(nearest, intersections[i].interval.back);
    for (size_t i = 0; i < count; i++)
        if (intersections[i].interval.front <= nearest) winner = intersections[i];
    truth found = {.surfaces = count};
    gpi_hit_fill(&filter, &winner, &found.hit);
    return found;
}

static bool is_same_hit(const gp_hit *a, const gp_hit *b)
{
    return a->kind == b->kind && a->placement == b->placement && a->node == b->node &&
           a->instance == b->instance && a->element == b->element && a->distance == b->distance &&
           a->position.x == b->position.x && a->normal.z == b->normal.z;
}

enum { PICKERS = 10, PREPARED = 5 };

typedef struct trial {
    uint64_t seed;
    gp_scene *scene;
    gp_model *model;
    gp_picker *pickers[PICKERS]; /* the last PREPARED are prepared before each comparison */
    gp_mat4 stage;               /* where in the world it all happens */
    int hits;
} trial;

static void place(trial *run, const gp_mat4 *within_stage)
{
    gp_mat4 transform = gp_mat4_multiply(&run->stage, within_stage);
    CHECK_OK(gp_scene_add(run->scene, run->model, &(gp_placement_options){.transform = &transform},
                          NULL, NULL));
}

static trial start(uint64_t seed, uint32_t cells, double size, double offset)
{
    static const gp_picker_options kinds[PICKERS] = {
        {.max_tier = GP_TIER_SCAN},
        {.max_tier = GP_TIER_SCAN, .simd = GP_SIMD_SCALAR},
        {.simd = GP_SIMD_BEST},
        {.simd = GP_SIMD_BASELINE},
        {.max_tier = GP_TIER_CLUSTERS, .simd = GP_SIMD_SCALAR},
        {.simd = GP_SIMD_BEST},
        {.simd = GP_SIMD_BASELINE},
        {.simd = GP_SIMD_SCALAR},
        {.max_tier = GP_TIER_TREE},
        {.max_tier = GP_TIER_TREE, .simd = GP_SIMD_BASELINE}};
    trial run = {.seed = seed,
                 .scene = gp_scene_create(NULL, NULL),
                 .model = test_deformed_model(seed, cells)};
    run.stage = gp_mat4_from_trs(
        &(gp_trs){{offset, -offset / 3, offset / 7}, {0, 0, 0, 1}, {size, size, size}});
    gp_mat4 identity = gp_mat4_identity();
    place(&run, &identity);
    for (int i = 0; i < PICKERS; i++)
        REQUIRE((run.pickers[i] = gp_picker_create(run.scene, &kinds[i], NULL)));
    return run;
}

static void finish(trial *run, int least_hits)
{
    CHECK(run->hits >= least_hits);
    for (int i = 0; i < PICKERS; i++) gp_picker_destroy(run->pickers[i]);
    gp_scene_destroy(run->scene);
    gp_model_release(run->model);
}

/* From outside, from within, and now and then straight along an axis. */
static gp_camera random_camera(trial *run)
{
    uint32_t kind = test_random_below(&run->seed, 6);
    gp_vec3 target = test_random_vec3(&run->seed, 0.3),
            eye = test_random_vec3(&run->seed, kind == 0 ? 0.6 : 3);
    if (kind == 1) eye = (gp_vec3){target.x, target.y, 4};
    gp_camera camera;
    gp_camera_options options = {
        .width = 200, .height = 150, .orthographic = kind == 1 || kind == 2};
    CHECK_OK(gp_camera_look_at(gp_mat4_transform_point(&run->stage, eye),
                               gp_mat4_transform_point(&run->stage, target), &options, &camera,
                               NULL));
    return camera;
}

static void compare_view(trial *run, gp_camera camera, int pixels)
{
    gp_hits all = {0};
    for (int i = PICKERS - PREPARED; i < PICKERS; i++)
        CHECK_OK(gp_picker_prepare(run->pickers[i], GP_TIER_DEFAULT, NULL));
    for (int count = 0; count < pixels; count++) {
        gp_vec2 pixel = {test_random(&run->seed, 50, 150), 0};
        pixel.y = test_random(&run->seed, 30, 120);
        truth wanted = brute_force(run->scene, &camera, pixel);
        run->hits += wanted.hit.kind != GP_HIT_NONE;
        for (int i = 0; i < PICKERS; i++) {
            gp_hit hit;
            CHECK_OK(gp_pick(run->pickers[i], &camera, pixel, NULL, &hit, NULL));
            CHECK(is_same_hit(&hit, &wanted.hit));
            if (count % 2 == 0) continue;
            CHECK_OK(gp_drill(run->pickers[i], &camera, pixel, NULL, &all, NULL));
            /* Lines that meet at a vertex count once. */
            size_t lines = 0;
            for (size_t k = 0; k < all.count; k++) lines += all.items[k].kind == GP_HIT_LINE;
            CHECK(lines ? all.count <= wanted.surfaces : all.count == wanted.surfaces);
            CHECK(!all.count || is_same_hit(all.items, &hit));
        }
    }
    gp_hits_free(&all);
}

static void compare(trial *run, int pixels)
{
    compare_view(run, random_camera(run), pixels);
}

TEST(tiers_agree_at_any_size_and_place)
{
    static const struct {
        double size, offset;
    } worlds[] = {{1, 0}, {1, 6.4e6}, {1e-7, 0}, {1e9, 1.5e11}, {1e-20, 0}, {1e20, 0}};
    for (uint64_t seed = 0; seed < 2 * COUNT_OF(worlds); seed++) {
        test_case("seed %d", (int)seed);
        trial run = start(seed, 12, worlds[seed / 2].size, worlds[seed / 2].offset);
        for (int pose = 0; pose < 3; pose++) {
            compare(&run, 8);
            CHECK_OK(gp_scene_set_animation(run.scene, 0, 0, test_random(&run.seed, 0, 1), NULL));
        }
        finish(&run, 4);
    }
}

/* Its rays start beside the eye, at points that world space is too coarse to hold. */
TEST(tiers_agree_in_an_orthographic_view_far_from_the_origin)
{
    trial run = start(15, 12, 1, 1e14);
    for (int view = 0; view < 6; view++) {
        gp_camera camera = random_camera(&run);
        while (!camera.orthographic) camera = random_camera(&run);
        compare_view(&run, camera, 25);
    }
    finish(&run, 40);
}

/* From some distances the rounding is as wide as the scene, and would open even an empty box. */
TEST(tiers_agree_from_any_distance)
{
    trial run = start(16, 4, 1, 0);
    gp_picker *flat = run.pickers[PICKERS - PREPARED];
    CHECK_OK(gp_picker_prepare(flat, GP_TIER_FLAT, NULL));
    for (int doublings = 0; doublings < 70; doublings++) {
        gp_ray ray = {{0.1, 0.2, ldexp(4, doublings)}, {0, 0, -1}};
        gp_hit wanted, hit;
        CHECK_OK(gp_pick_ray(run.pickers[0], ray, NULL, &wanted, NULL));
        CHECK_OK(gp_pick_ray(flat, ray, NULL, &hit, NULL));
        CHECK(is_same_hit(&hit, &wanted));
        run.hits += hit.kind != GP_HIT_NONE;
    }
    finish(&run, 40);
}

TEST(tiers_agree_while_a_large_mesh_is_sorted_and_patched)
{
    for (uint64_t seed = 20; seed < 23; seed++) {
        test_case("seed %d", (int)seed);
        trial run = start(seed, 100, 1, 0);
        compare(&run, 12);
        compare(&run, 12);
        finish(&run, 8);
    }
}

TEST(tiers_agree_while_a_clip_plays)
{
    for (uint64_t seed = 30; seed < 34; seed++) {
        test_case("seed %d", (int)seed);
        trial run = start(seed, 8, 1, 0);
        for (int frame = 0; frame < 25; frame++) {
            CHECK_OK(gp_scene_set_animation(run.scene, 0, 0, frame / 22.0, NULL));
            compare(&run, frame == 15 ? 30 : 1);
        }
        finish(&run, 10);
    }
}

static void edit_at_random(trial *run)
{
    gp_placement placements[64];
    size_t count = gp_scene_placements(run->scene, placements, COUNT_OF(placements));
    gp_placement placement = placements[test_random_below(&run->seed, (uint32_t)count)];
    int32_t node = (int32_t)test_random_below(&run->seed, gp_model_count(run->model, GP_KIND_NODE));
    gp_trs trs = test_random_trs(&run->seed, 1);
    gp_mat4 matrix = gp_mat4_from_trs(&trs);
    switch (test_random_below(&run->seed, 8)) {
    case 0: place(run, &matrix); break;
    case 1: CHECK_OK(count > 1 ? gp_scene_remove(run->scene, placement, NULL) : GP_OK); break;
    case 2:
        CHECK_OK(
            gp_scene_set_transform(run->scene, placement, GP_NONE, GP_SPACE_WORLD, &matrix, NULL));
        break;
    case 3:
        CHECK_OK(
            gp_scene_set_transform(run->scene, placement, node, GP_SPACE_WORLD, &matrix, NULL));
        break;
    case 4:
        CHECK_OK(gp_scene_set_flag(run->scene, placement, node, GP_NODE_VISIBLE, false, NULL));
        break;
    case 5: CHECK_OK(gp_scene_reset(run->scene, placement, node, GP_RESET_ALL, NULL)); break;
    default:
        CHECK_OK(
            gp_scene_set_transform(run->scene, placement, node, GP_SPACE_LOCAL, &matrix, NULL));
    }
}

TEST(tiers_agree_after_any_edit)
{
    for (uint64_t seed = 40; seed < 44; seed++) {
        test_case("seed %d", (int)seed);
        trial run = start(seed, 3, 1, 0);
        for (uint64_t i = 0; i < seed % 2 * 7; i++) {
            gp_trs trs = test_random_trs(&run.seed, 2);
            gp_mat4 matrix = gp_mat4_from_trs(&trs);
            place(&run, &matrix);
        }
        for (int step = 0; step < 30; step++) {
            compare(&run, step % 5 ? 2 : 10);
            edit_at_random(&run);
        }
        finish(&run, 20);
    }
}

TEST(what_is_asked_often_earns_packs_and_keeps_its_answers)
{
    trial run = start(50, 12, 1, 0);
    gp_picker *picker = run.pickers[2];
    compare(&run, 10);
    uint64_t clustered = gp_picker_get_stats(picker).memory;
    for (int i = 0; i < 3000; i++) {
        gp_hit hit;
        gp_vec3 origin = test_random_vec3(&run.seed, 1);
        CHECK_OK(gp_pick_ray(picker, (gp_ray){origin, test_random_vec3(&run.seed, 1)}, NULL, &hit,
                             NULL));
    }
    CHECK(gp_picker_get_stats(picker).memory > 2 * clustered);
    for (int view = 0; view < 4; view++) compare(&run, 10);
    finish(&run, 15);
}

TEST(tiers_agree_in_a_scene_with_a_far_outlier)
{
    trial run = start(56, 12, 1, 0);
    gp_mat4 far = gp_mat4_from_trs(&(gp_trs){{1e7, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}});
    place(&run, &far);
    compare(&run, 20);

    finish(&run, 4);
}

typedef struct shared_picks {
    gp_picker *picker;
    gp_camera camera;
    gp_hit hits[200];
} shared_picks;

static gp_vec2 pixel_of(uint32_t index)
{
    return (gp_vec2){index, 75};
}

static void pick_one(void *context, uint32_t index)
{
    shared_picks *picks = context;
    gp_pick(picks->picker, &picks->camera, pixel_of(index), NULL, &picks->hits[index], NULL);
}

TEST(a_prepared_picker_serves_several_threads)
{
    trial run = start(60, 12, 1, 0);
    static shared_picks picks;
    picks = (shared_picks){.picker = run.pickers[2], .camera = random_camera(&run)};
    CHECK_OK(gp_scene_set_animation(run.scene, 0, 0, 0.3, NULL));
    CHECK_OK(gp_picker_prepare(picks.picker, GP_TIER_CLUSTERS, NULL));
    gpi_pool pool = {.threads.count = 4};
    gpi_parallel_for(&pool, pick_one, &picks, COUNT_OF(picks.hits));
    gpi_pool_destroy(&pool);
    for (uint32_t i = 0; i < COUNT_OF(picks.hits); i += 5) {
        truth wanted = brute_force(run.scene, &picks.camera, pixel_of(i));
        run.hits += wanted.hit.kind != GP_HIT_NONE;
        CHECK(is_same_hit(&picks.hits[i], &wanted.hit));
    }
    finish(&run, 5);
}

/* A selection prepares clusters for itself, which must find nothing left to write. */
TEST(preparing_the_lowest_tier_prepares_clusters)
{
    trial run = start(61, 3, 1, 0);
    CHECK_OK(gp_picker_prepare(run.pickers[2], GP_TIER_SCAN, NULL));
    CHECK_EQUAL(run.pickers[2]->accel->prepared_tier, GP_TIER_CLUSTERS);
    finish(&run, 0);
}

TEST(a_prepared_picker_stays_so_when_a_higher_tier_runs_out_of_memory)
{
    test_heap heap = {0};
    gp_picker *picker = test_picker_over(test_deformed_model(62, 3), test_allocator(&heap));
    picker->pool.threads.count = 1;
    CHECK_OK(gp_picker_prepare(picker, GP_TIER_CLUSTERS, NULL));
    heap.fail_at = heap.allocations + 1;
    CHECK_EQUAL(gp_picker_prepare(picker, GP_TIER_FLAT, NULL), GP_ERROR_MEMORY);
    CHECK(picker->accel->read_only);
    test_picker_end(picker);
}

TEST(a_posed_copy_of_many_triangles_over_few_vertices_counts_toward_the_limit)
{
    enum { TRIANGLES = 3000 };
    static uint32_t indices[3 * TRIANGLES];
    for (uint32_t i = 0; i < COUNT_OF(indices); i++) indices[i] = i % 3;
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 3, (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0});
    test_gltf_indices(&gltf, COUNT_OF(indices), indices);
    test_gltf_json(&gltf, "'nodes':[{'mesh':0}],'meshes':[{'weights':[1],'primitives':[{"
                          "'attributes':{'POSITION':0},'indices':1,'targets':[{'POSITION':0}]}]}]");
    gp_picker *picker = test_picker_over(test_gltf_load(&gltf), (gp_allocator){0});
    CHECK_OK(gp_picker_prepare(picker, GP_TIER_CLUSTERS, NULL));
    CHECK(picker->accel->deformed_bytes > TRIANGLES);
    CHECK_OK(gp_scene_remove(picker->scene, 0, NULL));
    CHECK_OK(gp_picker_prepare(picker, GP_TIER_CLUSTERS, NULL));
    CHECK_EQUAL(picker->accel->deformed_bytes, 0);
    test_picker_end(picker);
}

/* Returns how many allocations it took. */
static size_t pick_with_a_failure(trial *run, const gp_camera *camera, const truth *wanted,
                                  size_t fail_at)
{
    test_heap heap = {0};
    gp_scene *scene =
        gp_scene_create(&(gp_scene_options){.allocator = test_allocator(&heap)}, NULL);
    CHECK_OK(gp_scene_add(scene, run->model, NULL, NULL, NULL));
    size_t before = heap.allocations;
    heap.fail_at = fail_at ? before + fail_at : 0;
    gp_picker *picker = gp_picker_create(scene, &(gp_picker_options){.threads.count = 1}, NULL);
    for (uint32_t i = 0; picker && i < 8; i++) {
        gp_hit hit;
        gp_status status = i == 6 ? gp_picker_prepare(picker, GP_TIER_FLAT, NULL) : GP_OK;
        if (!status) status = gp_pick(picker, camera, pixel_of(80 + 5 * i), NULL, &hit, NULL);
        CHECK(status == GP_ERROR_MEMORY || (status == GP_OK && is_same_hit(&hit, &wanted[i].hit)));
    }
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
    CHECK_EQUAL(heap.live, 0);
    return heap.allocations - before;
}

TEST(a_failed_allocation_costs_speed_or_is_an_error_but_never_changes_an_answer)
{
    trial run = start(70, 5, 1, 0);
    gp_camera camera = random_camera(&run);
    truth wanted[8];
    for (uint32_t i = 0; i < COUNT_OF(wanted); i++) {
        wanted[i] = brute_force(run.scene, &camera, pixel_of(80 + 5 * i));
        run.hits += wanted[i].hit.kind != GP_HIT_NONE;
    }
    for (size_t fail_at = pick_with_a_failure(&run, &camera, wanted, 0); fail_at > 0; fail_at--) {
        test_case("allocation %zu", fail_at);
        pick_with_a_failure(&run, &camera, wanted, fail_at);
    }
    finish(&run, 2);
}
