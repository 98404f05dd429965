#include "brute_force.h"
#include "deformed_model.h"
#include "solids.h"

#include <stdlib.h>

enum { RAYS = 2304 }; /* enough for several threads, and to earn a static BVH */

typedef struct segment {
    gp_ray ray;
    double near_limit, far_limit;
} segment;

typedef enum ray_order { SCATTERED, LIMITED, CAMERA, PARALLEL, LIDAR, ORDER_COUNT } ray_order;

typedef struct answers {
    gp_surface_point nearest[RAYS];
    bool any[RAYS];
    uint32_t counts[RAYS];
    gp_ray_hits all;
} answers;

static segment segments[RAYS];
static answers got, wanted;

static gp_stream doubles(const void *first)
{
    return (gp_stream){.data = first, .stride = sizeof(segment), .format = GP_FORMAT_FLOAT64};
}

static gp_rays rays_of(const segment *list, size_t count, bool limited)
{
    return (gp_rays){.count = count,
                     .origins = doubles(&list->ray.origin),
                     .directions = doubles(&list->ray.direction),
                     .near_limits = doubles(limited ? &list->near_limit : NULL),
                     .far_limits = doubles(limited ? &list->far_limit : NULL)};
}

static gp_vec3 around(uint64_t *seed, gp_vec3 center, double spread)
{
    center.x += test_random(seed, -spread, spread);
    center.y += test_random(seed, -spread, spread);
    center.z += test_random(seed, -spread, spread);
    return center;
}

static gp_vec3 toward(gp_vec3 from, gp_vec3 to)
{
    return (gp_vec3){to.x - from.x, to.y - from.y, to.z - from.z};
}

static gp_rays make_rays(ray_order order, uint64_t *seed, gp_vec3 center, size_t count)
{
    gp_camera camera;
    gp_vec3 eye = around(seed, center, order == LIDAR ? 2 : 9);
    gp_camera_options lens = {.width = 48, .height = 48, .orthographic = order == PARALLEL};
    REQUIRE(gp_camera_look_at(eye, center, &lens, &camera, NULL) == GP_OK);
    for (size_t i = 0; i < count; i++) {
        segment *made = &segments[i];
        size_t column = i % 48, row = i / 48;
        double x = (double)column, y = (double)row;
        *made = (segment){gp_camera_ray(&camera, (gp_vec2){x + 0.5, y + 0.5}), 0, INFINITY};
        if (order == LIDAR)
            made->ray = (gp_ray){eye, {cos(y * 0.131), sin(y * 0.131), (x - 24) * 0.02}};
        if (order > LIMITED) continue;
        made->ray.origin = around(seed, center, 7);
        made->ray.direction = toward(made->ray.origin, around(seed, center, 4));
        if (i % 16 == 0) made->ray.direction = (gp_vec3){0, i % 32 ? 1e-3 : -1e3, 0};
        if (order == SCATTERED) continue;
        made->near_limit = fmax(test_random(seed, -3, 6), 0);
        made->far_limit = made->near_limit + test_random(seed, 0.1, 9);
    }
    return rays_of(segments, count, order == LIMITED);
}

static void ask(gp_picker *picker, const gp_rays *rays, const gp_query_options *options,
                answers *found)
{
    CHECK_OK(gp_raycast(picker, rays, options, found->nearest, NULL));
    CHECK_OK(gp_raycast_any(picker, rays, options, found->any, NULL));
    CHECK_OK(gp_raycast_count(picker, rays, options, found->counts, NULL));
    REQUIRE(gp_raycast_all(picker, rays, options, &found->all, NULL) == GP_OK);
}

static void forget_answers(void)
{
    gp_ray_hits_free(&got.all);
    gp_ray_hits_free(&wanted.all);
}

static bool check_identity(const gp_surface_point *a, const gp_surface_point *b)
{
    return CHECK_EQUAL(a->kind, b->kind) && CHECK_EQUAL(a->placement, b->placement) &&
           CHECK_EQUAL(a->node, b->node) && CHECK_EQUAL(a->instance, b->instance) &&
           CHECK_EQUAL(a->primitive, b->primitive) && CHECK_EQUAL(a->element, b->element) &&
           CHECK_EQUAL(a->back_face, b->back_face) && CHECK(a->user_id == b->user_id);
}

static void check_same(const gp_surface_point *a, const gp_surface_point *b)
{
    if (check_identity(a, b) && CHECK_EQUAL(a->distance, b->distance))
        CHECK(a->u == b->u && a->v == b->v);
}

static void check_miss(const gp_surface_point *point)
{
    check_same(point, &(gp_surface_point){.distance = INFINITY,
                                          .placement = GP_NONE,
                                          .node = GP_NONE,
                                          .instance = GP_NONE,
                                          .primitive = GP_NONE,
                                          .element = GP_NONE});
}

static void check_same_answers(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        check_same(&got.nearest[i], &wanted.nearest[i]);
        CHECK_EQUAL(got.any[i], wanted.any[i]);
        CHECK_EQUAL(got.counts[i], wanted.counts[i]);
        if (!CHECK_EQUAL(got.all.offsets[i + 1], wanted.all.offsets[i + 1])) return;
    }
    for (size_t i = 0; i < got.all.count; i++) check_same(&got.all.items[i], &wanted.all.items[i]);
}

static void check_crossing(gp_picker *picker, gp_ray ray, const gp_surface_point *point,
                           const test_crossing *crossing)
{
    if (!check_identity(point, &crossing->point)) return;
    CHECK_NEAR(point->distance, crossing->point.distance, crossing->tolerance);
    CHECK_NEAR(point->u, crossing->point.u, 300 * crossing->tolerance);
    CHECK_NEAR(point->v, crossing->point.v, 300 * crossing->tolerance);
    gp_vec3 position, normal, o = ray.origin, d = ray.direction, n = crossing->normal;
    gp_surface_attributes attributes = {.positions = &position, .normals = &normal};
    CHECK_OK(gp_surface_describe(picker, point, 1, &attributes, NULL));
    double t = crossing->point.distance / hypot(hypot(d.x, d.y), d.z);
    CHECK_VEC3(position, o.x + t * d.x, o.y + t * d.y, o.z + t * d.z, crossing->tolerance);
    CHECK_VEC3(normal, n.x, n.y, n.z, 2e-3);
}

/* Checks every `step`th ray of `got`, and returns how many of those surely hit. */
static size_t check_by_brute_force(test_engine *engine, gp_picker *picker, size_t count,
                                   size_t step, const gp_query_options *options)
{
    size_t hits = 0;
    for (size_t i = 0; i < count; i += step) {
        test_crossings all;
        const segment *own = &segments[i];
        test_engine_cast(engine, own->ray, own->near_limit, own->far_limit, options, &all);
        if (all.is_doubtful) continue;
        hits += all.count > 0;
        if (all.count) check_crossing(picker, own->ray, &got.nearest[i], all.items);
        else check_miss(&got.nearest[i]);
        CHECK_EQUAL(got.any[i], all.count > 0);
        CHECK_EQUAL(got.counts[i], all.count);
        if (!CHECK_EQUAL(got.all.offsets[i + 1] - got.all.offsets[i], all.count)) continue;
        for (uint32_t k = 0; k < all.count; k++)
            check_crossing(picker, own->ray, &got.all.items[got.all.offsets[i] + k], &all.items[k]);
    }
    return hits;
}

static gp_query_options random_options(test_engine *engine)
{
    uint32_t choice = test_random_below(&engine->seed, 10);
    const test_body *body = &engine->bodies[test_random_below(&engine->seed, TEST_BODIES)];
    return (gp_query_options){.pick = {.layers = choice == 0 ? 2 : 0,
                                       .has_placement = choice == 1 && body->mesh,
                                       .placement = body->placement},
                              .as_picked = choice == 2,
                              .heed_sides = choice == 3};
}

static gp_picker *picker_at(gp_scene *scene, gp_tier tier)
{
    gp_picker *picker = gp_picker_create(scene, &(gp_picker_options){.max_tier = tier}, NULL);
    REQUIRE(picker);
    return picker;
}

TEST(rays_agree_with_brute_force)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        test_engine *engine = test_engine_create(seed, seed < 2 ? 3 : 24);
        gp_picker *picker = picker_at(engine->scene, GP_TIER_DEFAULT);
        if (seed >= 4) CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
        size_t hits = 0;
        for (ray_order order = 0; order < ORDER_COUNT; order++) {
            test_case("seed %d, order %d", (int)seed, (int)order);
            gp_rays rays = make_rays(order, &engine->seed, engine->center, RAYS);
            gp_query_options options = random_options(engine);
            ask(picker, &rays, &options, &got);
            hits += check_by_brute_force(engine, picker, RAYS, 5, &options);
        }
        CHECK(hits > (seed < 2 ? 10 : 300));
        gp_picker_destroy(picker);
        test_engine_destroy(engine);
    }
    forget_answers();
}

static void run_backwards(void *user, gp_task *task, void *context, uint32_t count)
{
    ++*(int *)user;
    while (count--) task(context, count);
}

static void check_every_way(gp_scene *scene, const gp_rays *rays, const gp_query_options *options,
                            int seed)
{
    int calls = 0;
    const gp_threads threads[] = {
        {.count = 1}, {.count = 3}, {.parallel_for = run_backwards, .user = &calls, .count = 4}};
    for (int way = 0; way < 12; way++) {
        test_case("seed %d, way %d", seed, way);
        static const gp_tier tiers[] = {GP_TIER_SCAN, GP_TIER_CLUSTERS, GP_TIER_TREE};
        gp_picker_options chosen = {.max_tier = way < 6 ? tiers[way / 2] : GP_TIER_FLAT,
                                    .simd = (gp_simd)((way + way / 3 * seed) % 3),
                                    .threads = threads[(way + seed) % 3]};
        gp_picker *picker = gp_picker_create(scene, &chosen, NULL);
        if (way % 2) CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
        ask(picker, rays, options, way ? &got : &wanted);
        if (way) check_same_answers(rays->count);
        gp_picker_destroy(picker);
    }
    CHECK(calls > 0);
    forget_answers();
}

TEST(every_way_gives_the_same_bits)
{
    for (int seed = 0; seed < ORDER_COUNT; seed++) {
        test_engine *engine = test_engine_create(20 + (uint64_t)seed, 10);
        gp_rays rays = make_rays((ray_order)seed, &engine->seed, engine->center, 1300);
        check_every_way(engine->scene, &rays, &(gp_query_options){.heed_sides = seed == 1}, seed);
        test_engine_destroy(engine);
    }
}

TEST(every_way_gives_the_same_bits_on_files)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        test_jumble jumble = test_jumble_create(seed, 36, 32, (gp_allocator){0});
        for (int i = 0; i < 36 * 32; i++) {
            int row = i / 36;
            segments[i].ray = gp_camera_ray(&jumble.camera, (gp_vec2){i % 36 + 0.5, row + 0.5});
        }
        gp_rays rays = rays_of(segments, (size_t)36 * 32, false);
        gp_query_options options = {.as_picked = seed % 2, .radius = seed == 2 ? 0.05 : 0};
        check_every_way(jumble.scene, &rays, &options, (int)seed);
        gp_scene_destroy(jumble.scene);
    }
}

TEST(many_instances_of_a_large_mesh_give_the_same_bits)
{
    uint64_t seed = 5;
    test_mesh mesh = {0};
    test_mesh_shape(&mesh, 48, true, &seed);
    gp_mat4 matrices[80];
    gp_scene *scene = gp_scene_create(NULL, NULL);
    gp_picker *plain = picker_at(scene, GP_TIER_CLUSTERS), *best = picker_at(scene, GP_TIER_FLAT);
    CHECK_OK(gp_scene_add_geometry(scene, mesh.geometry, NULL, NULL, NULL));
    for (ray_order order = 0; order < ORDER_COUNT; order++) {
        test_case("order %d", (int)order);
        gp_vec3 center = {order > CAMERA ? 3e6 : 0, 0, 0};
        for (size_t i = 0; i < COUNT_OF(matrices); i++)
            matrices[i] = test_random_matrix(&seed, center, 6);
        gp_matrices list = {.stream = {.data = matrices, .format = GP_FORMAT_FLOAT64},
                            .count = COUNT_OF(matrices)};
        CHECK_OK(gp_scene_set_instances(scene, 0, &list, NULL));
        CHECK_OK(gp_picker_prepare(best, GP_TIER_FLAT, NULL));
        gp_rays rays = make_rays(order, &seed, center, 600);
        ask(plain, &rays, NULL, &wanted);
        ask(best, &rays, NULL, &got);
        check_same_answers(rays.count);
        CHECK(got.all.count > 50);
    }
    gp_picker_destroy(plain);
    test_picker_end(best);
    test_mesh_free(&mesh);
    forget_answers();
}

/* Along the ray, or at a pixel that looks along it, which reaches lines and points too. */
static gp_hit pick(gp_picker *picker, gp_ray ray, bool by_pixel)
{
    gp_hit hit;
    gp_camera camera;
    gp_vec3 o = ray.origin, d = ray.direction;
    gp_camera_options lens = {.up = {0.3, 0.5, 0.8}, .orthographic = d.x > 0};
    CHECK_OK(
        gp_camera_look_at(o, (gp_vec3){o.x + d.x, o.y + d.y, o.z + d.z}, &lens, &camera, NULL));
    CHECK_OK(by_pixel ? gp_pick(picker, &camera, (gp_vec2){400, 300}, NULL, &hit, NULL)
                      : gp_pick_ray(picker, ray, NULL, &hit, NULL));
    return hit;
}

static void check_pick(gp_picker *picker, gp_picker *fresh, gp_ray ray, bool by_pixel)
{
    gp_hit hit = pick(picker, ray, by_pixel);
    if (!fresh) return;
    gp_hit plain = pick(fresh, ray, by_pixel);
    CHECK(hit.placement == plain.placement && hit.node == plain.node &&
          hit.instance == plain.instance && hit.element == plain.element &&
          hit.user_id == plain.user_id && hit.distance == plain.distance);
}

/* A few queries or many, so that the next edit may meet any stage of a build or a refit. */
static void query_after_edits(test_engine *engine, gp_picker *picker, gp_picker *fresh)
{
    static const size_t counts[] = {1, 5, 70, 300, 1001, 1040, RAYS};
    uint32_t choice = test_random_below(&engine->seed, 8);
    size_t count = counts[test_random_below(&engine->seed, COUNT_OF(counts))];
    size_t step = 1 + count / 40;
    ray_order order = (ray_order)test_random_below(&engine->seed, ORDER_COUNT);
    gp_rays rays = make_rays(order, &engine->seed, engine->center, count);
    if (choice == 0) CHECK_OK(gp_picker_prepare(picker, (gp_tier)(count % 5), NULL));
    for (size_t i = 0; choice < 3 && i < count; i++)
        check_pick(picker, i % step ? NULL : fresh, segments[i].ray, choice == 1);
    if (choice && choice < 3) return;

    gp_query_options options = random_options(engine);
    options.threads = choice % 2 + 1;
    CHECK_OK(gp_raycast(picker, &rays, &options, got.nearest, NULL));
    for (size_t i = 0; i < count; i += step) {
        gp_rays one = rays_of(&segments[i], 1, true);
        CHECK_OK(gp_raycast(fresh, &one, &options, wanted.nearest, NULL));
        check_same(&got.nearest[i], wanted.nearest);
    }
    if (choice != 3) return;
    /* Both pickers read the scene's poses, so those need an answer from outside. */
    if (!options.pick.layers) options.pick.layers = 3;
    options.as_picked = false;
    rays.count = count < 40 ? count : 40;
    ask(picker, &rays, &options, &got);
    check_by_brute_force(engine, picker, rays.count, 1, &options);
}

static gp_placement add_clip(test_engine *engine)
{
    gp_model *model = test_deformed_model(engine->seed, 6);
    gp_placement placement = GP_NONE;
    gp_mat4 transform = test_random_matrix(&engine->seed, engine->center, 1);
    CHECK_OK(gp_scene_add(engine->scene, model, &(gp_placement_options){.transform = &transform},
                          &placement, NULL));
    CHECK_OK(gp_scene_set_layers(engine->scene, placement, 4, NULL));
    gp_model_release(model);
    return placement;
}

TEST(edits_between_queries_leave_nothing_stale)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        test_engine *engine = test_engine_create(100 + seed, 24);
        gp_placement clip = seed < 2 ? GP_NONE : add_clip(engine);
        gp_picker *picker =
            gp_picker_create(engine->scene, &(gp_picker_options){.threads.count = 2}, NULL);
        for (int step = 0; step < 120; step++) {
            test_case("seed %d, step %d", (int)seed, step);
            /* The last outruns the scene's log. */
            static const int edits[] = {0, 1, 1, 1, 1, 1, 2, 2, 3, 3, 10, 10, 30, 400};
            for (int i = edits[test_random_below(&engine->seed, COUNT_OF(edits))]; i > 0; i--)
                test_engine_edit(engine);
            if (clip != GP_NONE && step % 20 < 12)
                CHECK_OK(gp_scene_set_animation(engine->scene, clip, 0, step % 20 / 12.0, NULL));
            gp_picker *fresh = picker_at(engine->scene, GP_TIER_SCAN);
            query_after_edits(engine, picker, fresh);
            gp_picker_destroy(fresh);
        }
        gp_picker_destroy(picker);
        test_engine_destroy(engine);
    }
    forget_answers();
}

static gp_vec3 world_vertex(const test_mesh *mesh, const gp_mat4 *transform, uint32_t vertex)
{
    const float *p = mesh->vertices[vertex].position;
    return gp_mat4_transform_point(transform, (gp_vec3){p[0], p[1], p[2]});
}

TEST(no_ray_slips_through_an_edge_or_a_vertex)
{
    for (uint64_t round = 0; round < 6; round++) {
        test_case("round %d", (int)round);
        uint64_t seed = round;
        test_mesh mesh = {0};
        test_mesh_shape(&mesh, 14, false, &seed);
        gp_vec3 center = {round % 3 == 2 ? 6e6 : 0, 0, 0};
        gp_mat4 transform = round % 3 ? test_random_matrix(&seed, center, 0) : gp_mat4_identity();
        gp_scene *scene = gp_scene_create(NULL, NULL);
        CHECK_OK(gp_scene_add_geometry(scene, mesh.geometry,
                                       &(gp_part_options){.transform = &transform}, NULL, NULL));
        gp_picker *picker = picker_at(scene, round < 3 ? GP_TIER_FLAT : GP_TIER_TREE);
        CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
        for (uint32_t i = 0; i < RAYS; i++) {
            const uint32_t *corners = mesh.triangles[i % mesh.triangle_count];
            gp_vec3 a = world_vertex(&mesh, &transform, corners[i % 3]);
            gp_vec3 edge = toward(a, world_vertex(&mesh, &transform, corners[(i + 1) % 3]));
            uint32_t lap = i / mesh.triangle_count;
            double t = lap < 2 ? lap / 2.0 : test_random(&seed, 0, 1);
            gp_vec3 origin = around(&seed, center, i % 2 ? 0.05 : 0);
            gp_vec3 target = {a.x + t * edge.x, a.y + t * edge.y, a.z + t * edge.z};
            segments[i].ray = (gp_ray){origin, toward(origin, target)};
        }
        gp_rays rays = rays_of(segments, RAYS, false);
        ask(picker, &rays, NULL, &got);
        for (uint32_t i = 0; i < RAYS; i++) {
            gp_vec3 d = segments[i].ray.direction;
            CHECK_NEAR(got.nearest[i].distance, hypot(hypot(d.x, d.y), d.z), 1e-7);
            CHECK(got.any[i] && got.nearest[i].back_face);
            CHECK_EQUAL(got.counts[i], 1);
        }
        test_picker_end(picker);
        test_mesh_free(&mesh);
    }
    forget_answers();
}

/* Squares that face +z, as placements 0 to 2 at z = 0, -1 and -2. */
static gp_picker *three_squares(gp_tier tier, gp_allocator allocator)
{
    static const float corners[] = {-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0};
    static const float uvs[] = {0, 1, 1, 1, 0, 0, 1, 0}, normal[] = {0, 0.6F, 0.8F};
    static const uint32_t ids[] = {70, 71};
    gp_geometry_streams streams = {.vertex_count = 4,
                                   .positions.data = corners,
                                   .normals = {.data = normal, .repeat = true},
                                   .uvs.data = uvs,
                                   .element_ids.data = ids};
    gp_geometry *square = gp_geometry_create(
        &streams, &(gp_geometry_options){.has_mode = true, .mode = GP_MODE_TRIANGLE_STRIP}, NULL);
    gp_scene *scene = gp_scene_create(&(gp_scene_options){.allocator = allocator}, NULL);
    for (int i = 0; i < 3; i++) {
        gp_mat4 transform = test_placed(0, 0, -i, 1);
        CHECK_OK(gp_scene_add_geometry(scene, square, &(gp_part_options){.transform = &transform},
                                       NULL, NULL));
    }
    gp_geometry_release(square);
    gp_picker *picker =
        gp_picker_create(scene, &(gp_picker_options){.max_tier = tier, .threads.count = 1}, NULL);
    CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
    return picker;
}

static const gp_tier both_ends[] = {GP_TIER_SCAN, GP_TIER_FLAT};
static const gp_ray down = {{0.25, 0.5, 1}, {0, 0, -7}};

/* Casts many copies of a ray, which takes them through the kernels for batches. */
static void check_segment(gp_picker *picker, segment one, const gp_query_options *options,
                          gp_placement first, uint32_t count)
{
    gp_rays rays = rays_of(&one, 100, true);
    rays.origins.repeat = rays.directions.repeat = true;
    rays.near_limits.repeat = rays.far_limits.repeat = true;
    ask(picker, &rays, options, &got);
    if (first == GP_NONE) check_miss(&got.nearest[99]);
    CHECK_EQUAL(got.nearest[99].placement, first);
    CHECK_EQUAL(got.counts[99], count);
    CHECK_EQUAL(got.all.count, 100 * count);
    if (!options) CHECK_EQUAL(got.any[99], count > 0);
    forget_answers();
}

TEST(limits_are_distances_and_include_their_ends)
{
    static const struct {
        double near_limit, far_limit;
        gp_placement first;
        uint32_t count;
    } cases[] = {
        {0, INFINITY, 0, 3},
        {1, 3, 0, 3},
        {0, 1, 0, 1},
        {1.0001, 2.9999, 1, 1},
        {3, 1e300, 2, 1},
        {0, 0.9999, GP_NONE, 0},
        {-5, 1.5, 0, 1},
        {-INFINITY, 1.5, 0, 1},
        {1, 1, GP_NONE, 0},
        {0, 0, GP_NONE, 0},
        {3, 1, GP_NONE, 0},
        {-3, -1, GP_NONE, 0},
        {NAN, 9, GP_NONE, 0},
        {0, NAN, GP_NONE, 0},
        {1e300, INFINITY, GP_NONE, 0},
        {INFINITY, INFINITY, GP_NONE, 0},
    };
    for (size_t tier = 0; tier < 2; tier++) {
        gp_picker *picker = three_squares(both_ends[tier], (gp_allocator){0});
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            test_case("tier %d, case %d", (int)tier, (int)i);
            check_segment(picker, (segment){down, cases[i].near_limit, cases[i].far_limit}, NULL,
                          cases[i].first, cases[i].count);
        }
        check_segment(picker, (segment){{{0.25, 0.5, -0.5}, {0, 0, -1}}, -9, 9}, NULL, 1, 2);
        test_picker_end(picker);
    }
}

TEST(a_bad_ray_is_a_miss_and_the_batch_goes_on)
{
    static const gp_ray bad[] = {{{0, 0, 1}, {0, 0, 0}},         {{NAN, 0, 1}, {0, 0, -1}},
                                 {{0, 0, INFINITY}, {0, 0, -1}}, {{0, 0, 1}, {NAN, 0, -1}},
                                 {{0, 0, 1}, {0, 0, -INFINITY}}, {{0, 0, 1}, {0, 0, NAN}},
                                 {{1e300, 0, 1}, {0, 0, -1}}};
    static const double lengths[] = {1, 1e-30, 1e30, 1e-200, 1e200};
    for (size_t i = 0; i < 280; i++) {
        segments[i].ray = i % 2 ? bad[i % COUNT_OF(bad)] : down;
        if (i % 2 == 0) segments[i].ray.direction.z *= lengths[i % COUNT_OF(lengths)];
    }
    gp_rays rays = rays_of(segments, 280, false);
    for (size_t tier = 0; tier < 2; tier++) {
        gp_picker *picker = three_squares(both_ends[tier], (gp_allocator){0});
        ask(picker, &rays, NULL, &got);
        for (size_t i = 0; i < rays.count; i++) {
            test_case("tier %d, ray %d", (int)tier, (int)i);
            if (i % 2) check_miss(&got.nearest[i]);
            else CHECK_NEAR(got.nearest[i].distance, 1, 1e-14);
            CHECK_EQUAL(got.any[i], i % 2 == 0);
            CHECK_EQUAL(got.counts[i], i % 2 ? 0 : 3);
        }
        test_picker_end(picker);
    }
    forget_answers();
}

TEST(bad_arguments_are_refused_and_no_rays_are_fine)
{
    gp_picker *picker = three_squares(GP_TIER_FLAT, (gp_allocator){0});
    gp_rays good = rays_of(&(segment){down, 0, 9}, 1, true), rays[] = {good, good, good, good};
    rays[0].origins.data = NULL;
    rays[1].directions.format = GP_FORMAT_INT16;
    rays[2].far_limits.width = 2;
    rays[3].origins.stride = 8;
    static const char *const named[] = {"origins", "directions", "limits", "stride"};
    gp_error error;
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        CHECK_EQUAL(gp_raycast(picker, &rays[i], NULL, got.nearest, &error), GP_ERROR_ARGUMENT);
        CHECK(strstr(error.message, named[i]));
    }
    const gp_query_options options[] = {
        {.radius = -1}, {.radius = NAN}, {.pick = {.has_placement = true, .placement = 9}}};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        CHECK_EQUAL(gp_raycast_any(picker, &good, &options[i], got.any, NULL), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_raycast(NULL, &good, NULL, got.nearest, NULL), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_raycast(picker, NULL, NULL, got.nearest, NULL), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_raycast_count(picker, &good, NULL, NULL, NULL), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_raycast_all(picker, &good, NULL, NULL, NULL), GP_ERROR_ARGUMENT);
    ask(picker, &good, NULL, &got);
    ask(picker, &(gp_rays){0}, NULL, &got);
    CHECK(got.all.count == 0 && got.all.offsets[0] == 0);
    test_picker_end(picker);
    forget_answers();
}

static gp_verdict pass_first_block_last(void *user, const gp_part *part)
{
    (void)user;
    return part->placement == 0   ? GP_VERDICT_PASS
           : part->placement == 2 ? GP_VERDICT_BLOCK
                                  : GP_VERDICT_PICK;
}

static void set_presence(gp_picker *picker, gp_placement placement, gp_presence presence)
{
    CHECK_OK(gp_scene_set_override(gp_picker_scene(picker), &(gp_target){.placement = placement},
                                   &(gp_override){.presence = presence}, NULL));
}

TEST(only_as_picked_follows_the_rules_of_a_pick)
{
    const segment front = {down, 0, 9}, back = {{{0.25, 0.5, -3}, {0, 0, 1}}, 0, 9};
    const gp_query_options picked = {.as_picked = true}, sided = {.heed_sides = true};
    for (size_t tier = 0; tier < 2; tier++) {
        test_case("tier %d", (int)tier);
        gp_picker *picker = three_squares(both_ends[tier], (gp_allocator){0});
        gp_scene *scene = gp_picker_scene(picker);
        check_segment(picker, back, NULL, 2, 3);
        check_segment(picker, back, &picked, GP_NONE, 0);
        check_segment(picker, back, &sided, GP_NONE, 0);
        check_segment(picker, front, &(gp_query_options){.pick.filter = pass_first_block_last}, 1,
                      1);

        gp_material clear;
        gp_material_init(&clear);
        clear.alpha_mode = GP_ALPHA_MASK;
        clear.base_color[3] = 0;
        gp_appearance *appearance = gp_appearance_create(&clear, NULL, 0, NULL, NULL);
        CHECK_OK(gp_scene_set_appearance(scene, 0, appearance, NULL));
        gp_appearance_release(appearance);
        check_segment(picker, front, &sided, 0, 3);
        check_segment(picker, front, &picked, 1, 2);

        set_presence(picker, 1, GP_PRESENCE_BLOCKING);
        check_segment(picker, front, NULL, 0, 3);
        check_segment(picker, front, &picked, GP_NONE, 0);
        CHECK(got.any[99]);
        set_presence(picker, 1, GP_PRESENCE_GHOST);
        check_segment(picker, front, NULL, 0, 3);
        check_segment(picker, front, &picked, 2, 1);

        test_cut(picker, (gp_plane){{0, 0, 1}, 1.5}, false);
        check_segment(picker, front, NULL, 0, 3);
        check_segment(picker, front, &picked, GP_NONE, 0);

        set_presence(picker, 0, GP_PRESENCE_HIDDEN);
        CHECK_OK(gp_scene_set_flag(scene, 1, GP_NONE, GP_NODE_SELECTABLE, false, NULL));
        check_segment(picker, front, NULL, 1, 2);
        CHECK_OK(gp_scene_set_flag(scene, 1, GP_NONE, GP_NODE_VISIBLE, false, NULL));
        check_segment(picker, front, NULL, 2, 1);
        test_picker_end(picker);
    }
}

TEST(as_picked_is_the_pick)
{
    for (uint64_t seed = 10; seed < 16; seed++) {
        test_case("seed %d", (int)seed);
        test_jumble jumble = test_jumble_create(seed, 20, 20, (gp_allocator){0});
        gp_picker *plain = picker_at(jumble.scene, GP_TIER_CLUSTERS);
        gp_picker *best = picker_at(jumble.scene, GP_TIER_FLAT);
        CHECK_OK(gp_picker_prepare(best, GP_TIER_FLAT, NULL));
        for (int i = 0; i < 400; i++) {
            int row = i / 20;
            segments[i].ray = gp_camera_ray(&jumble.camera, (gp_vec2){i % 20 + 0.5, row + 0.5});
        }
        gp_rays rays = rays_of(segments, 400, false);
        CHECK_OK(
            gp_raycast(best, &rays, &(gp_query_options){.as_picked = true}, got.nearest, NULL));
        for (int i = 0; i < 400; i++) {
            gp_hit hit;
            const gp_surface_point *point = &got.nearest[i];
            CHECK_OK(gp_pick_ray(plain, segments[i].ray, NULL, &hit, NULL));
            CHECK(point->kind == hit.kind && point->placement == hit.placement &&
                  point->node == hit.node && point->element == (int32_t)hit.element);
            if (hit.kind != GP_HIT_NONE) CHECK_EQUAL(point->distance, hit.distance);
        }
        gp_picker_destroy(plain);
        test_picker_end(best);
    }
}

TEST(a_ray_does_not_hit_the_surface_that_it_leaves)
{
    for (uint64_t round = 0; round < 4; round++) {
        test_case("round %d", (int)round);
        test_engine *engine = test_engine_create(40 + round % 2, 24);
        gp_picker *picker = picker_at(engine->scene, round < 2 ? GP_TIER_TREE : GP_TIER_FLAT);
        CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
        gp_rays rays = make_rays(SCATTERED, &engine->seed, engine->center, 600);
        CHECK_OK(gp_raycast(picker, &rays, NULL, wanted.nearest, NULL));
        gp_vec3 positions[600];
        CHECK_OK(gp_surface_describe(picker, wanted.nearest, rays.count,
                                     &(gp_surface_attributes){.positions = positions}, NULL));
        for (size_t i = 0; i < rays.count; i++) {
            if (wanted.nearest[i].kind == GP_HIT_NONE) continue;
            /* The brute force leaves the surface by a near limit instead. */
            segments[i] = (segment){
                {positions[i], around(&engine->seed, (gp_vec3){0, 0, 0}, 1)}, 1e-4, INFINITY};
        }
        rays.from = wanted.nearest;
        ask(picker, &rays, NULL, &got);
        CHECK(check_by_brute_force(engine, picker, rays.count, 1, &(gp_query_options){0}) > 100);
        gp_picker_destroy(picker);
        test_engine_destroy(engine);
    }
    forget_answers();
}

TEST(a_ray_from_a_shared_edge_leaves_both_triangles)
{
    for (size_t tier = 0; tier < 2; tier++) {
        gp_picker *picker = three_squares(both_ends[tier], (gp_allocator){0});
        const float origins[][3] = {{0.1F, -0.1F, 1}, {0.1F, -0.1F, 0}}, direction[] = {0, 0, -1};
        gp_rays rays = {.count = 1, .origins.data = origins[0], .directions.data = direction};
        gp_surface_point hit;
        CHECK_OK(gp_raycast(picker, &rays, NULL, &hit, NULL));
        CHECK(hit.placement == 0 && hit.element == 1); /* ties go to the last */
        rays.origins.data = origins[1];
        ask(picker, &rays, NULL, &got);
        CHECK(got.nearest->distance == 0 && got.counts[0] == 3);
        rays.from = &hit;
        ask(picker, &rays, NULL, &got);
        CHECK(got.nearest->placement == 1 && got.counts[0] == 2);
        /* The element is skipped from afar too, and the hits may replace the points. */
        rays.origins.data = (float[]){0.5F, 0.5F, 1};
        CHECK_OK(gp_raycast(picker, &rays, NULL, &hit, NULL));
        CHECK_EQUAL(hit.placement, 1);
        test_picker_end(picker);
    }
    forget_answers();
}

TEST(a_radius_reaches_lines_and_points)
{
    static const float line[] = {-1, 0.75F, 0, 1, 0.75F, 0}, point[] = {0.75F, 0.5F, 0.5F};
    for (size_t tier = 0; tier < 2; tier++) {
        test_case("tier %d", (int)tier);
        gp_picker *picker = three_squares(both_ends[tier], (gp_allocator){0});
        for (uint32_t i = 0; i < 2; i++) {
            gp_geometry *geometry = gp_geometry_create(
                &(gp_geometry_streams){.vertex_count = 2 - i, .positions.data = i ? point : line},
                &(gp_geometry_options){.has_mode = true,
                                       .mode = i ? GP_MODE_POINTS : GP_MODE_LINES},
                NULL);
            CHECK_OK(gp_scene_add_geometry(gp_picker_scene(picker), geometry, NULL, NULL, NULL));
            gp_geometry_release(geometry);
        }
        CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
        const segment whole = {down, 0, 9};
        check_segment(picker, whole, NULL, 0, 3);
        check_segment(picker, whole, &(gp_query_options){.radius = 0.24}, 0, 3);
        check_segment(picker, whole, &(gp_query_options){.radius = 0.26}, 3, 4);
        CHECK_EQUAL(got.nearest->kind, GP_HIT_LINE);
        CHECK_NEAR(got.nearest->u, 0.625, 1e-6);
        gp_vec3 position;
        CHECK_OK(gp_surface_describe(picker, got.nearest, 1,
                                     &(gp_surface_attributes){.positions = &position}, NULL));
        CHECK_VEC3(position, 0.25, 0.75, 0, 1e-6);
        check_segment(picker, whole, &(gp_query_options){.radius = 0.51}, 4, 5);
        CHECK_EQUAL(got.nearest->kind, GP_HIT_POINT);
        check_segment(picker, (segment){down, 1.8, 9}, &(gp_query_options){.radius = 0.51}, 1, 2);
        /* A slanting ray, whose reach is a cylinder all the same. */
        const segment slanting = {{{-0.25, -0.5, -0.2}, {1, 1, 1}}, 0, 9};
        gp_query_options only = {.pick = {.has_placement = true, .placement = 4}, .radius = 0.25};
        check_segment(picker, slanting, &only, 4, 1); /* it passes at 0.3 * sqrt(2 / 3) */
        only.radius = 0.24;
        check_segment(picker, slanting, &only, GP_NONE, 0);
        test_picker_end(picker);
    }
}

TEST(points_are_described_in_the_current_pose)
{
    gp_picker *picker = three_squares(GP_TIER_FLAT, (gp_allocator){0});
    const segment list[] = {{down, 0, 9}, {down, 0, 0}, {{{-0.5, 0, -0.5}, {0, 0, 1}}, 0, 9}};
    gp_rays rays = rays_of(list, 3, true);
    CHECK_OK(gp_raycast(picker, &rays, NULL, got.nearest, NULL));
    gp_mat4 moved = test_placed(10, 0, 0, 2);
    CHECK_OK(
        gp_scene_set_transform(gp_picker_scene(picker), 0, GP_NONE, GP_SPACE_WORLD, &moved, NULL));
    gp_vec3 positions[3], normals[3], smooth[3];
    gp_vec2 uvs[3];
    int64_t ids[3];
    gp_surface_attributes attributes = {.positions = positions,
                                        .normals = normals,
                                        .smooth_normals = smooth,
                                        .uvs = uvs,
                                        .feature_ids = ids};
    CHECK_OK(gp_surface_describe(picker, got.nearest, 3, &attributes, NULL));
    CHECK_VEC3(positions[0], 10.5, 1, 0, 1e-6);
    CHECK_VEC3(positions[1], 0, 0, 0, 0);
    CHECK_VEC3(normals[0], 0, 0, 1, 1e-12);
    CHECK_VEC3(normals[2], 0, 0, -1, 1e-12);
    CHECK_VEC3(smooth[2], 0, -0.6, -0.8, 1e-6);
    CHECK(fabs(uvs[0].x - 0.625) < 1e-6 && fabs(uvs[0].y - 0.25) < 1e-6);
    CHECK(ids[0] == 71 && ids[1] == -1 && ids[2] == 70);

    got.nearest[2].element = 2;
    CHECK_EQUAL(gp_surface_describe(picker, got.nearest, 3, &attributes, NULL), GP_ERROR_ARGUMENT);
    CHECK_OK(gp_scene_remove(gp_picker_scene(picker), 0, NULL));
    CHECK_EQUAL(gp_surface_describe(picker, got.nearest, 1, &attributes, NULL), GP_ERROR_ARGUMENT);
    test_picker_end(picker);
}

TEST(nothing_is_allocated_for_each_ray)
{
    for (size_t tier = 0; tier < 2; tier++) {
        test_heap heap = {0};
        gp_picker *picker = three_squares(both_ends[tier], test_allocator(&heap));
        uint64_t seed = 1;
        gp_rays rays = make_rays(CAMERA, &seed, (gp_vec3){0, 0, -1}, RAYS);
        size_t before = heap.allocations;
        ask(picker, &rays, NULL, &got);
        CHECK(got.all.count > 100);
        CHECK(heap.allocations - before < 40);
        forget_answers();
        test_picker_end(picker);
        CHECK_EQUAL(heap.live, 0);
    }
}

TEST(a_batch_survives_each_failed_allocation)
{
    uint64_t seed = 1;
    gp_rays rays = make_rays(CAMERA, &seed, (gp_vec3){0, 0, -1}, 1400);
    test_mesh mesh = {0};
    test_mesh_shape(&mesh, 6, true, &seed);
    for (size_t failing = 0;; failing++) {
        test_case("allocation %d", (int)failing);
        test_heap heap = {0};
        gp_picker *picker = three_squares(GP_TIER_FLAT, test_allocator(&heap));
        CHECK_OK(gp_scene_add_geometry(gp_picker_scene(picker), mesh.geometry, NULL, NULL, NULL));
        heap.fail_at = failing ? heap.allocations + failing : 0;
        answers *found = failing ? &got : &wanted;
        gp_ray_hits all = {0};
        gp_status status = gp_raycast(picker, &rays, NULL, found->nearest, NULL);
        if (status == GP_OK) status = gp_raycast_all(picker, &rays, NULL, &all, NULL);
        bool failed = heap.allocations >= heap.fail_at;
        heap.fail_at = 0;
        if (status != GP_OK) {
            CHECK_EQUAL(status, GP_ERROR_MEMORY);
            CHECK_OK(gp_raycast(picker, &rays, NULL, found->nearest, NULL));
        }
        for (size_t i = 0; i < rays.count; i++) {
            check_same(&found->nearest[i], &wanted.nearest[i]);
            if (status != GP_OK) continue;
            wanted.counts[i] = failing ? wanted.counts[i] : (uint32_t)all.offsets[i + 1];
            CHECK_EQUAL(all.offsets[i + 1], wanted.counts[i]);
        }
        gp_ray_hits_free(&all);
        test_picker_end(picker);
        CHECK_EQUAL(heap.live, 0);
        if (!failed) break;
    }
    test_mesh_free(&mesh);
}
