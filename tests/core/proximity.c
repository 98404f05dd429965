/* Closest points, winding numbers and overlaps, against a brute force with methods of its own. */
#include "deformed_model.h"
#include "solids.h"

#include "accel/state.h"
#include "query/picker.h"

#include <stdlib.h>

/* The reference takes only the posed vertices from the library. */
typedef struct facet {
    const gpi_part *part;
    uint32_t element, corner_count;
    gp_vec3 corners[3]; /* from the soup's centre; a mirrored triangle's are not swapped */
    bool mirrored;
} facet;

typedef struct soup {
    facet *facets;
    size_t count;
    gp_vec3 center;
} soup;

static void add_facets(soup *all, const gpi_part *part)
{
    gpi_pose pose;
    gpi_part_pose(part->placement, part, &pose);
    const gpi_geometry *geometry = part->geometry;
    gpi_affine map = gpi_affine_relative(&pose.to_world, all->center);
    facet *grown = realloc(all->facets, (all->count + geometry->element_count) * sizeof *grown);
    REQUIRE(grown);
    all->facets = grown;
    for (uint32_t element = geometry->first_element; element < geometry->element_count; element++) {
        uint32_t ids[3];
        gpi_geometry_element(geometry, element, ids);
        facet next = {part, element, geometry->corners, .mirrored = pose.mirrored};
        bool counts = true;
        for (int i = 0; i < 3; i++) {
            gp_vec3 own = gpi_pose_vertex(&pose, ids[i]);
            next.corners[i] = gpi_affine_point(&map, own);
            counts &= gpi_is_finite(next.corners[i]) &&
                      (geometry->corners < 3 ||
                       gpi_length(gpi_sub(own, gpi_pose_vertex(&pose, ids[(i + 1) % 3]))) > 0);
        }
        if (counts) all->facets[all->count++] = next;
    }
}

static soup soup_of(gp_scene *scene, gp_vec3 center)
{
    soup all = {.center = center};
    for (const gpi_part *part = scene->parts; part < scene->parts + scene->part_end; part++) {
        bool visible = false;
        if (part->placement)
            CHECK_OK(gp_scene_get_flag(scene, part->placement->id, part->node, GP_SPACE_WORLD,
                                       GP_NODE_VISIBLE, &visible, NULL));
        if (visible) add_facets(&all, part);
    }
    return all;
}

static double segment_distance(gp_vec3 point, gp_vec3 a, gp_vec3 b)
{
    gp_vec3 along = gpi_sub(b, a), to = gpi_sub(point, a);
    double share = gpi_clamp(gpi_dot(to, along) / gpi_dot(along, along), 0, 1);
    return gpi_length(gpi_add_scaled(to, along, -share));
}

/* The least of the edges' distances, and of the plane's where its foot is inside. */
static double facet_distance(const facet *own, gp_vec3 point)
{
    const gp_vec3 *at = own->corners;
    double least = INFINITY;
    for (int i = 0; i < 3; i++)
        least = fmin(least, segment_distance(point, at[i], at[(i + 1) % 3]));
    gp_vec3 x = gpi_normalize(gpi_sub(at[1], at[0])), far = gpi_sub(at[2], at[0]);
    gp_vec3 y = gpi_normalize(gpi_add_scaled(far, x, -gpi_dot(far, x))), to = gpi_sub(point, at[0]);
    double v = gpi_dot(to, y) / gpi_dot(far, y);
    double u = (gpi_dot(to, x) - v * gpi_dot(far, x)) / gpi_length(gpi_sub(at[1], at[0]));
    if (!(u >= 0 && v >= 0 && u + v <= 1)) return least;
    return fmin(least, gpi_length(gpi_sub(
                           to, gpi_add_scaled(gpi_scale(far, v), gpi_sub(at[1], at[0]), u))));
}

static double soup_distance(const soup *all, gp_vec3 point, uint32_t least_corners)
{
    double least = INFINITY;
    for (const facet *own = all->facets; own < all->facets + all->count; own++)
        if (own->corner_count >= least_corners) least = fmin(least, facet_distance(own, point));
    return least;
}

/* The sum of every triangle's solid angle. */
static double soup_winding(const soup *all, gp_vec3 point)
{
    double sum = 0;
    for (const facet *own = all->facets; own < all->facets + all->count; own++) {
        if (own->corner_count < 3) continue;
        gp_vec3 a = gpi_normalize(gpi_sub(own->corners[0], point)),
                b = gpi_normalize(gpi_sub(own->corners[1], point)),
                c = gpi_normalize(gpi_sub(own->corners[2], point));
        sum += (own->mirrored ? -1 : 1) * atan2(gpi_dot(a, gpi_cross(b, c)),
                                                1 + gpi_dot(a, b) + gpi_dot(b, c) + gpi_dot(c, a));
    }
    return sum / (2 * M_PI);
}

static const facet *find_facet(const soup *all, const gp_surface_point *point)
{
    for (const facet *own = all->facets; own < all->facets + all->count; own++)
        if ((int32_t)own->element == point->element && own->part->node == point->node &&
            own->part->placement->id == point->placement &&
            own->part->instance == point->instance && own->part->primitive == point->primitive)
            return own;
    return NULL;
}

static gp_points points_of(const gp_vec3 *positions, size_t count)
{
    return (gp_points){.count = count, .positions = {positions, .format = GP_FORMAT_FLOAT64}};
}

/* Spread about, close to elements, and right on their vertices. */
static gp_vec3 random_point(const soup *all, uint64_t *seed, double size)
{
    uint32_t kind = test_random_below(seed, 8);
    const gp_vec3 *at = all->facets[test_random_below(seed, (uint32_t)all->count)].corners;
    if (kind < 3) return gpi_add(all->center, test_random_vec3(seed, (kind ? 3 : 40) * size));
    if (kind == 3) return gpi_add(all->center, at[0]);
    double u = test_random(seed, 0, 1), v = test_random(seed, 0, 1 - u);
    gp_vec3 on = gpi_add_scaled(gpi_add_scaled(gpi_scale(at[0], 1 - u - v), at[1], u), at[2], v);
    double off = size * pow(10, test_random(seed, -6, -0.5));
    return gpi_add(all->center, gpi_add(on, test_random_vec3(seed, off)));
}

enum { MOST_POINTS = 2100, CHECKED_POINTS = 48, LEVELS = 7 };

typedef struct answers {
    gp_surface_point closest[MOST_POINTS];
    gp_vec3 positions[MOST_POINTS];
    double numbers[CHECKED_POINTS], distances[MOST_POINTS];
    bool inside[CHECKED_POINTS];
} answers;

/* Some levels are prepared, and the others earn their structure. */
static gp_picker *picker_at(gp_scene *scene, int level)
{
    static const gp_picker_options kinds[LEVELS] = {
        {.max_tier = GP_TIER_SCAN},
        {.max_tier = GP_TIER_CLUSTERS, .simd = GP_SIMD_SCALAR},
        {.max_tier = GP_TIER_TREE},
        {.simd = GP_SIMD_BEST},
        {.max_tier = GP_TIER_TREE, .simd = GP_SIMD_BASELINE},
        {.simd = GP_SIMD_BASELINE},
        {.simd = GP_SIMD_BEST}};
    gp_picker *picker = gp_picker_create(scene, &kinds[level], NULL);
    REQUIRE(picker);
    return picker;
}

static void ask(gp_picker *picker, const gp_vec3 *positions, size_t count,
                const gp_query_options *options, answers *found)
{
    gp_points all = points_of(positions, count), few = points_of(positions, CHECKED_POINTS);
    CHECK_OK(gp_closest_point(picker, &all, options, found->closest, found->positions, NULL));
    CHECK_OK(gp_signed_distance(picker, &all, options, found->distances, NULL));
    CHECK_OK(gp_winding_number(picker, &few, options, found->numbers, NULL));
    CHECK_OK(gp_contains(picker, &few, options, found->inside, NULL));
}

static bool are_same(const answers *a, const answers *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const gp_surface_point *x = &a->closest[i], *y = &b->closest[i];
        if (!CHECK_EQUAL(x->element, y->element) ||
            !CHECK(x->distance == y->distance && x->placement == y->placement &&
                   x->node == y->node && x->instance == y->instance &&
                   x->primitive == y->primitive && x->u == y->u && x->v == y->v &&
                   x->back_face == y->back_face && a->positions[i].x == b->positions[i].x) ||
            !CHECK(a->distances[i] == b->distances[i]) ||
            (i < CHECKED_POINTS &&
             !CHECK(a->numbers[i] == b->numbers[i] && a->inside[i] == b->inside[i])))
            return false;
    }
    return true;
}

static void check_answers(const soup *all, const gp_vec3 *positions, const answers *found,
                          double size)
{
    double rounding = 1e-9 * size + 1e-15 * gpi_largest(all->center);
    for (size_t i = 0; i < CHECKED_POINTS; i++) {
        gp_vec3 point = gpi_sub(positions[i], all->center);
        const gp_surface_point *closest = &found->closest[i];
        CHECK_NEAR(closest->distance, soup_distance(all, point, 1), rounding);
        const facet *own = find_facet(all, closest);
        REQUIRE(own);
        CHECK_EQUAL(closest->kind, own->corner_count);
        gp_vec3 ab = gpi_sub(own->corners[1], own->corners[0]),
                ac = gpi_sub(own->corners[2], own->corners[0]);
        gp_vec3 on =
            gpi_add_scaled(gpi_add_scaled(own->corners[0], ab, closest->u), ac, closest->v);
        CHECK_NEAR(gpi_length(gpi_sub(gpi_sub(found->positions[i], all->center), on)), 0,
                   rounding + 1e-6 * (gpi_length(ab) + gpi_length(ac)));
        CHECK_NEAR(gpi_length(gpi_sub(found->positions[i], positions[i])), closest->distance,
                   rounding);

        double distance = soup_distance(all, point, 3);
        CHECK_NEAR(fabs(found->distances[i]), distance, rounding);
        CHECK_EQUAL(found->inside[i], fabs(found->numbers[i]) > 0.5);
        CHECK_EQUAL(found->distances[i] < 0, found->inside[i] && found->distances[i] != 0);
        if (distance > 1e3 * rounding)
            CHECK_NEAR(found->numbers[i], soup_winding(all, point), 1e-6 + rounding / distance);
    }
}

/* Every level against the scan, and that against the brute force unless there are options. */
static void compare_levels(gp_picker *const pickers[LEVELS], gp_vec3 center, double size,
                           uint64_t seed, const gp_query_options *options)
{
    static gp_vec3 positions[CHECKED_POINTS];
    static answers first, other;
    soup all = soup_of(gp_picker_scene(pickers[0]), center);
    for (size_t i = 0; i < CHECKED_POINTS; i++) positions[i] = random_point(&all, &seed, size);
    ask(pickers[0], positions, CHECKED_POINTS, options, &first);
    if (!options) check_answers(&all, positions, &first, size);
    for (int level = 1; level < LEVELS; level++) {
        if (level >= 4) CHECK_OK(gp_picker_prepare(pickers[level], GP_TIER_DEFAULT, NULL));
        ask(pickers[level], positions, CHECKED_POINTS, options, &other);
        are_same(&first, &other, CHECKED_POINTS);
    }
    free(all.facets);
}

static void create_pickers(gp_scene *scene, gp_picker *pickers[LEVELS])
{
    for (int level = 0; level < LEVELS; level++) pickers[level] = picker_at(scene, level);
}

static void end_pickers(gp_picker *const pickers[LEVELS])
{
    for (int level = 1; level < LEVELS; level++) gp_picker_destroy(pickers[level]);
    test_picker_end(pickers[0]);
}

static gp_vec3 jumble_center(gp_scene *scene)
{
    gp_mat4 transform;
    CHECK_OK(gp_scene_get_transform(scene, 1, GP_NONE, GP_SPACE_WORLD, &transform, NULL));
    return (gp_vec3){transform.m[12], 0, 0};
}

TEST(every_level_agrees_with_brute_force_in_a_jumble)
{
    for (uint64_t seed = 1; seed <= 8; seed++) {
        test_case("seed %d", (int)seed);
        gp_scene *scene = test_jumble_create(seed, 64, 64, (gp_allocator){0}).scene;
        gp_picker *pickers[LEVELS];
        create_pickers(scene, pickers);
        const gp_query_options rules[] = {{.as_picked = true},
                                          {.heed_sides = true},
                                          {.pick = {.has_placement = true, .placement = 3}}};
        compare_levels(pickers, jumble_center(scene), 1, seed, NULL);
        compare_levels(pickers, jumble_center(scene), 1, seed, &rules[seed % COUNT_OF(rules)]);
        end_pickers(pickers);
    }
}

TEST(queries_follow_the_pose_at_any_size_and_place)
{
    static const double stages[][2] = {{1, 0}, {1, 6.4e6}, {1e-7, 0}, {1e9, 3e10}, {1e-20, 0}};
    for (uint64_t seed = 0; seed < COUNT_OF(stages); seed++) {
        double size = stages[seed][0], offset = stages[seed][1];
        gp_scene *scene = gp_scene_create(NULL, NULL);
        gp_model *model = test_deformed_model(seed + 20, 14);
        gp_mat4 stage = test_placed(offset, -offset / 3, 0, size);
        CHECK_OK(
            gp_scene_add(scene, model, &(gp_placement_options){.transform = &stage}, NULL, NULL));
        gp_model_release(model);
        gp_picker *pickers[LEVELS];
        create_pickers(scene, pickers);
        for (uint64_t frame = 0; frame < 3; frame++) {
            test_case("stage %d, frame %d", (int)seed, (int)frame);
            CHECK_OK(gp_scene_set_animation(scene, 0, 0, 0.1 + 0.3 * (double)frame, NULL));
            compare_levels(pickers, (gp_vec3){offset, -offset / 3, 0}, size, 7 * seed + frame,
                           NULL);
        }
        end_pickers(pickers);
    }
}

/* So many that the static BVH holds instances: turned, stretched, mirrored and sheared. */
static gp_scene *ball_pit(uint64_t seed)
{
    gp_mat4 matrices[40];
    for (size_t i = 0; i < COUNT_OF(matrices); i++) {
        gp_trs inner = test_random_trs(&seed, 3), outer = test_random_trs(&seed, 0.5);
        gp_mat4 second = gp_mat4_from_trs(&outer);
        matrices[i] = gp_mat4_from_trs(&inner);
        if (i % 3 == 0) matrices[i] = gp_mat4_multiply(&second, &matrices[i]);
    }
    gp_primitive_arrays ball = test_ball(24);
    return test_scene_of(&ball, matrices, COUNT_OF(matrices));
}

TEST(instances_agree_with_brute_force)
{
    gp_picker *pickers[LEVELS];
    create_pickers(ball_pit(3), pickers);
    compare_levels(pickers, (gp_vec3){0}, 1, 5, NULL);
    const gpi_static_bvh *bvh = &pickers[LEVELS - 1]->accel->static_bvh;
    CHECK(bvh->nodes && bvh->parts[0].root != GPI_NOTHING);
    end_pickers(pickers);
}

TEST(neither_threads_nor_the_size_of_a_batch_change_a_bit)
{
    static gp_vec3 positions[MOST_POINTS];
    static answers first, other;
    uint64_t seed = 11;
    gp_scene *scene = test_jumble_create(seed, 64, 64, (gp_allocator){0}).scene;
    soup all = soup_of(scene, jumble_center(scene));
    for (size_t i = 0; i < MOST_POINTS; i++) positions[i] = random_point(&all, &seed, 1);
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        gp_picker *picker =
            gp_picker_create(scene, &(gp_picker_options){.threads.count = threads}, NULL);
        ask(picker, positions, MOST_POINTS, NULL, threads == 1 ? &first : &other);
        gp_picker_destroy(picker);
    }
    are_same(&first, &other, MOST_POINTS);
    /* A point on its own gets no estimate of its winding number, and no radius from another. */
    gp_picker *picker = picker_at(scene, 2);
    for (size_t i = 0; i < MOST_POINTS; i += 7) {
        gp_points one = points_of(&positions[i], 1);
        CHECK_OK(gp_signed_distance(picker, &one, NULL, &other.distances[i], NULL));
        CHECK_OK(gp_closest_point(picker, &one, NULL, &other.closest[i], NULL, NULL));
    }
    are_same(&first, &other, MOST_POINTS);
    free(all.facets);
    test_picker_end(picker);
}

/* Points of a grid, so that rays run through vertices, along edges and within faces. */
TEST(winding_numbers_hold_where_rays_meet_edges_and_vertices)
{
    static test_solid solid;
    static gp_vec3 grid[13 * 13 * 13];
    static double numbers[COUNT_OF(grid)];
    static bool inside[COUNT_OF(grid)];
    for (int i = 0; i < (int)COUNT_OF(grid); i++) {
        int row = i / 13 % 13, layer = i / 169;
        grid[i] = gpi_scale((gp_vec3){i % 13 - 6, row - 6, layer - 6}, 0.5);
    }
    for (uint64_t seed = 0; seed < 6; seed++) {
        test_case("seed %d", (int)seed);
        uint64_t random = seed;
        solid.count = 0;
        for (int box = 0; box < 8; box++) {
            gp_vec3 low = test_random_vec3(&random, 2.9);
            low = (gp_vec3){floor(low.x), floor(low.y), floor(low.z)};
            test_add_box(&solid, low, gpi_add(low, (gp_vec3){1 + box % 2, 1 + box % 3, 2}));
            if (seed % 2) solid.count -= 3 * test_random_below(&random, 6);
        }
        gp_picker *picker = test_picker_of(&solid, NULL, 1);
        soup all = soup_of(gp_picker_scene(picker), (gp_vec3){0});
        gp_points points = points_of(grid, COUNT_OF(grid));
        CHECK_OK(gp_winding_number(picker, &points, NULL, numbers, NULL));
        CHECK_OK(gp_contains(picker, &points, NULL, inside, NULL));
        for (size_t i = 0; i < COUNT_OF(grid); i++) {
            CHECK_EQUAL(inside[i], fabs(numbers[i]) > 0.5);
            if (seed % 2 == 0) CHECK_EQUAL(numbers[i], round(numbers[i]));
            if (soup_distance(&all, grid[i], 3) > 1e-6)
                CHECK_NEAR(numbers[i], soup_winding(&all, grid[i]), 1e-10);
        }
        free(all.facets);
        test_picker_end(picker);
    }
}

static gp_surface_point closest_to(gp_picker *picker, gp_vec3 point, double radius,
                                   gp_query_options options)
{
    gp_points points = points_of(&point, 1);
    points.radii = (gp_stream){&radius, .format = GP_FORMAT_FLOAT64};
    gp_surface_point closest;
    CHECK_OK(gp_closest_point(picker, &points, &options, &closest, NULL, NULL));
    return closest;
}

static double signed_distance(gp_picker *picker, gp_vec3 point, double radius)
{
    gp_points points = points_of(&point, 1);
    points.radii = (gp_stream){&radius, .format = GP_FORMAT_FLOAT64};
    double distance = NAN;
    CHECK_OK(gp_signed_distance(picker, &points, NULL, &distance, NULL));
    return distance;
}

static gp_picker *cube_picker(const gp_mat4 *matrices, uint32_t count)
{
    static test_solid cube;
    cube.count = 0;
    test_add_box(&cube, (gp_vec3){-1, -1, -1}, (gp_vec3){1, 1, 1});
    return test_picker_of(&cube, matrices, count);
}

TEST(a_radius_is_included_and_a_bad_point_finds_nothing)
{
    const gp_query_options usual = {0};
    gp_mat4 mirror = test_placed(0, 0, 0, -1);
    gp_picker *picker = cube_picker(&mirror, 1);
    CHECK_EQUAL(closest_to(picker, (gp_vec3){0.1, 0.7, 3}, 2, usual).distance, 2);
    CHECK(!closest_to(picker, (gp_vec3){0.1, 0.7, 3}, 2, usual).back_face);
    CHECK(closest_to(picker, (gp_vec3){0.1, 0.2, 0.5}, 2, usual).back_face);
    CHECK_EQUAL(closest_to(picker, (gp_vec3){0.1, 0.7, 1}, 0, usual).kind, GP_HIT_TRIANGLE);
    CHECK_EQUAL(closest_to(picker, (gp_vec3){0.1, 0.7, 3}, nextafter(2, 0), usual).node, GP_NONE);
    CHECK_EQUAL(closest_to(picker, (gp_vec3){0, 0, 1}, -1, usual).kind, GP_HIT_NONE);
    CHECK_EQUAL(closest_to(picker, (gp_vec3){0, 0, 1}, NAN, usual).kind, GP_HIT_NONE);
    CHECK_EQUAL(closest_to(picker, (gp_vec3){NAN, 0, 0}, INFINITY, usual).kind, GP_HIT_NONE);
    CHECK_NEAR(closest_to(picker, (gp_vec3){1e30, 0, 0}, INFINITY, usual).distance, 1e30, 1e15);
    CHECK_EQUAL(signed_distance(picker, (gp_vec3){0.25, 0, 0}, INFINITY), -0.75);
    CHECK(signed_distance(picker, (gp_vec3){0.25, 0, 0}, 0.5) == -INFINITY);
    CHECK(signed_distance(picker, (gp_vec3){0, INFINITY, 0}, 1) == INFINITY);

    gp_points points = points_of(NULL, 1);
    bool inside = false;
    CHECK_EQUAL(gp_contains(picker, &points, NULL, &inside, NULL), GP_ERROR_ARGUMENT);
    points = points_of(&(gp_vec3){0}, 1);
    CHECK_EQUAL(gp_contains(picker, &points, NULL, NULL, NULL), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_contains(NULL, &points, NULL, &inside, NULL), GP_ERROR_ARGUMENT);
    CHECK_OK(gp_contains(picker, &(gp_points){0}, NULL, NULL, NULL));
    CHECK_OK(gp_scene_remove(gp_picker_scene(picker), 0, NULL));
    CHECK(signed_distance(picker, (gp_vec3){0}, INFINITY) == INFINITY);
    test_picker_end(picker);
}

TEST(equal_distances_go_to_the_last)
{
    const gp_mat4 twins[] = {gp_mat4_identity(), gp_mat4_identity()};
    gp_picker *picker = gp_picker_create(test_scene_of(&test_square, twins, 2), NULL, NULL);
    const gp_vec3 points[] = {{0.3, 0.3, 0.7}, {2.1, 3.7, -0.3}, {-1.9, -1.3, 0}};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        gp_surface_point closest = closest_to(picker, points[i], INFINITY, (gp_query_options){0});
        CHECK_EQUAL(closest.node, 1);
        CHECK_EQUAL(closest.element, 1);
    }
    test_picker_end(picker);
}

static gp_verdict pass_node_one(void *user, const gp_part *part)
{
    return part->node == 1 ? *(const gp_verdict *)user : GP_VERDICT_PICK;
}

TEST(the_rules_of_a_pick_apply_when_asked_for)
{
    const gp_mat4 matrices[] = {test_placed(10, 0, 0, 1), gp_mat4_identity()};
    gp_picker *picker = cube_picker(matrices, 2);
    gp_vec3 middle = {0.5, 0, 0}, above = {0.5, 0.2, 3};
    CHECK_EQUAL(closest_to(picker, middle, INFINITY, (gp_query_options){0}).distance, 0.5);
    CHECK_EQUAL(
        closest_to(picker, middle, INFINITY, (gp_query_options){.heed_sides = true}).distance, 8.5);
    gp_verdict verdict = GP_VERDICT_PASS;
    gp_query_options filtered = {.pick = {.filter = pass_node_one, .filter_user = &verdict}};
    CHECK_EQUAL(closest_to(picker, middle, INFINITY, filtered).node, 0);
    gp_points points = points_of(&middle, 1);
    bool inside = true;
    CHECK_OK(gp_contains(picker, &points, &filtered, &inside, NULL));
    CHECK(!inside);
    verdict = GP_VERDICT_BLOCK;
    CHECK_EQUAL(closest_to(picker, middle, INFINITY, filtered).kind, GP_HIT_NONE);

    test_cut(picker, (gp_plane){{-1, 0, 0}, -0.5}, false);
    CHECK_EQUAL(closest_to(picker, above, INFINITY, (gp_query_options){0}).distance, 2);
    gp_surface_point cut =
        closest_to(picker, above, INFINITY, (gp_query_options){.as_picked = true});
    CHECK_NEAR(cut.distance, sqrt(5), 1e-12);
    gp_vec3 position;
    CHECK_OK(gp_surface_describe(picker, &cut, 1, &(gp_surface_attributes){.positions = &position},
                                 NULL));
    CHECK_VEC3(position, -0.5, 0.2, 1, 1e-6);
    test_picker_end(picker);
}

TEST(a_hidden_element_is_not_found)
{
    static gp_vec3 above[300];
    static gp_surface_point closest[COUNT_OF(above)];
    for (size_t i = 0; i < COUNT_OF(above); i++) above[i] = (gp_vec3){0.5, -0.5, 1};
    gp_mat4 identity = gp_mat4_identity();
    gp_scene *scene = test_scene_of(&test_square, &identity, 1);
    gp_highlight first = {.target = {.has_node = true, .has_primitive = true},
                          .elements = (const uint32_t[]){0},
                          .element_count = 1};
    CHECK_OK(gp_scene_set_visibility(scene, &first, 1, GP_PRESENCE_HIDDEN, NULL));
    gp_picker *pickers[LEVELS];
    create_pickers(scene, pickers);
    for (int level = 0; level < LEVELS; level++) {
        test_case("level %d", level);
        CHECK_OK(gp_picker_prepare(pickers[level], GP_TIER_DEFAULT, NULL));
        gp_points points = points_of(above, COUNT_OF(above));
        CHECK_OK(gp_closest_point(pickers[level], &points, NULL, closest, NULL, NULL));
        CHECK_NEAR(closest[7].distance, sqrt(1.5), 1e-15);
        gp_selection touched = {0};
        CHECK_OK(gp_overlap(pickers[level], &(gp_shape){.center = *above, .radius = 1.1}, false,
                            NULL, &touched, NULL));
        CHECK_EQUAL(touched.count, 0);
        gp_selection_free(&touched);
        gp_rays ray = {.count = 1,
                       .origins = points.positions,
                       .directions = {.data = (const float[]){0, 0, -1}}};
        bool blocked = true;
        CHECK_OK(gp_raycast_any(pickers[level], &ray, NULL, &blocked, NULL));
        CHECK(!blocked);
    }
    end_pickers(pickers);
}

/* Large batches take other ways through the static BVH, and share signs between neighbours. */
TEST(a_large_batch_among_closed_instances_agrees_with_single_points)
{
    static gp_vec3 positions[1200];
    static double distances[COUNT_OF(positions)];
    uint64_t seed = 4;
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        positions[i] = test_random_vec3(&seed, i % 8 ? 3 : 0.01);
    gp_primitive_arrays ball = test_ball(24);
    gp_mat4 one = test_placed(0, 0, 0, 2); /* from its middle, all triangles are about as near */
    for (int many = 0; many < 2; many++) {
        gp_picker *picker = picker_at(many ? ball_pit(8) : test_scene_of(&ball, &one, 1), 3);
        CHECK_OK(gp_picker_prepare(picker, GP_TIER_DEFAULT, NULL));
        gp_points points = points_of(positions, COUNT_OF(positions));
        CHECK_OK(gp_signed_distance(picker, &points, NULL, distances, NULL));
        int inside = 0;
        for (size_t i = 0; i < COUNT_OF(positions); i++) {
            CHECK_EQUAL(distances[i], signed_distance(picker, positions[i], INFINITY));
            inside += distances[i] < 0;
        }
        CHECK(inside > 50 && inside < 1150);
        test_picker_end(picker);
    }
}

TEST(an_update_of_the_callers_geometry_opens_it)
{
    static test_solid cube;
    test_add_box(&cube, (gp_vec3){-1, -1, -1}, (gp_vec3){1, 1, 1});
    gp_geometry *geometry = gp_geometry_create(
        &(gp_geometry_streams){.vertex_count = cube.count, .positions = {.data = cube.positions}},
        NULL, NULL);
    gp_scene *scene = gp_scene_create(NULL, NULL);
    CHECK_OK(gp_scene_add_geometry(scene, geometry, NULL, NULL, NULL));
    gp_picker *picker = gp_picker_create(scene, NULL, NULL);
    gp_points points = points_of(&(gp_vec3){0}, 1);
    for (uint32_t gone = 0; gone < 6; gone++) {
        double number = NAN;
        CHECK_OK(gp_geometry_set_range(geometry, 2 * gone, UINT32_MAX, NULL));
        CHECK_OK(gp_winding_number(picker, &points, NULL, &number, NULL));
        CHECK_NEAR(number, 1 - gone / 6.0, 1e-14);
    }
    gp_geometry_release(geometry);
    test_picker_end(picker);
}

/* Whether anything is left of a facet that is cut by each side of a box in turn. */
static bool meets_box(const facet *own, const gp_shape *shape, gp_vec3 center, double margin)
{
    gp_mat4 turn = gp_mat4_from_trs(&(gp_trs){{0}, shape->rotation, {1, 1, 1}});
    const double halves[] = {shape->half_sizes.x, shape->half_sizes.y, shape->half_sizes.z};
    gp_vec3 polygon[32], next[32];
    size_t count = 3;
    memcpy(polygon, own->corners, sizeof own->corners);
    for (size_t side = 0; side < 6; side++) {
        const double *column = turn.m + 4 * (side / 2);
        gp_vec3 normal = gpi_scale((gp_vec3){column[0], column[1], column[2]}, side % 2 ? 1 : -1);
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            gp_vec3 a = polygon[i], b = polygon[(i + 1) % count];
            double from = gpi_dot(normal, gpi_sub(a, center)) + halves[side / 2] + margin,
                   to = gpi_dot(normal, gpi_sub(b, center)) + halves[side / 2] + margin;
            if (from >= 0) next[kept++] = a;
            if ((from >= 0) != (to >= 0))
                next[kept++] = gpi_add_scaled(a, gpi_sub(b, a), from / (from - to));
        }
        memcpy(polygon, next, (count = kept) * sizeof *next);
    }
    return count;
}

/* The distance from a point of a capsule's axis is convex along it. */
static bool meets(const soup *all, const facet *own, const gp_shape *shape, double margin)
{
    gp_vec3 from = gpi_sub(shape->center, all->center), to = gpi_sub(shape->end, all->center);
    if (shape->kind == GP_SHAPE_BOX) return meets_box(own, shape, from, margin);
    double reach = shape->radius + margin;
    while (shape->kind == GP_SHAPE_CAPSULE && gpi_length(gpi_sub(to, from)) > 1e-8) {
        gp_vec3 third = gpi_scale(gpi_sub(to, from), 1.0 / 3);
        double first = facet_distance(own, gpi_add(from, third)),
               second = facet_distance(own, gpi_sub(to, third));
        if (fmin(first, second) > reach + gpi_length(third)) return false;
        if (first < second) to = gpi_sub(to, third);
        else from = gpi_add(from, third);
    }
    return facet_distance(own, from) <= reach;
}

static bool is_listed(const gp_selection *selection, const facet *own)
{
    for (const gp_selected *item = selection->items; item < selection->items + selection->count;
         item++) {
        if (item->placement != own->part->placement->id || item->node != own->part->node ||
            item->instance != own->part->instance)
            continue;
        if (item->primitive == GP_NONE) return true;
        for (size_t i = 0; item->primitive == own->part->primitive && i < item->element_count; i++)
            if (item->elements[i] == own->element) return true;
    }
    return false;
}

/* A hash of all that it lists, in order. */
static uint64_t digest(const gp_selection *selection, size_t *element_count)
{
    uint64_t sum = 0;
    *element_count = 0;
    for (const gp_selected *item = selection->items; item < selection->items + selection->count;
         item++) {
        sum = gpi_hash(gpi_hash(sum + (uint64_t)item->placement) + (uint64_t)item->node);
        sum = gpi_hash(gpi_hash(sum + (uint64_t)item->instance) + (uint64_t)item->primitive);
        for (size_t i = 0; i < item->element_count; i++) sum = gpi_hash(sum + item->elements[i]);
        *element_count += item->element_count;
    }
    return sum;
}

static size_t check_overlap(gp_picker *const pickers[LEVELS], const soup *all,
                            const gp_shape *shape)
{
    gp_selection elements = {0}, objects = {0}, other = {0};
    CHECK_OK(gp_overlap(pickers[0], shape, true, NULL, &elements, NULL));
    CHECK_OK(gp_overlap(pickers[0], shape, false, NULL, &objects, NULL));
    size_t listed = 0, object_count = 0, count = 0;
    const gpi_part *last = NULL;
    for (const facet *own = all->facets; own < all->facets + all->count; own++) {
        bool is_touched = is_listed(&elements, own);
        CHECK_EQUAL(is_touched, meets(all, own, shape, is_touched ? 1e-7 : -1e-7));
        if (!is_touched) continue;
        listed++;
        CHECK(is_listed(&objects, own));
        object_count +=
            !last || last->placement != own->part->placement || last->object != own->part->object;
        last = own->part;
    }
    uint64_t of_objects = digest(&objects, &count), of_elements = digest(&elements, &count);
    CHECK_EQUAL(count, listed);
    CHECK_EQUAL(objects.count, object_count);
    for (int i = 2; i < 2 * LEVELS; i++) {
        CHECK_OK(gp_overlap(pickers[i / 2], shape, i % 2, NULL, &other, NULL));
        CHECK(digest(&other, &count) == (i % 2 ? of_elements : of_objects));
    }
    gp_selection_free(&elements);
    gp_selection_free(&objects);
    gp_selection_free(&other);
    return listed;
}

TEST(overlaps_agree_with_brute_force)
{
    size_t touched[3] = {0};
    for (uint64_t seed = 1; seed <= 5; seed++) {
        gp_scene *scene =
            seed == 5 ? ball_pit(seed) : test_jumble_create(seed, 64, 64, (gp_allocator){0}).scene;
        gp_picker *pickers[LEVELS];
        create_pickers(scene, pickers);
        for (int level = 4; level < LEVELS; level++)
            CHECK_OK(gp_picker_prepare(pickers[level], GP_TIER_DEFAULT, NULL));
        soup all = soup_of(scene, seed == 5 ? (gp_vec3){0} : jumble_center(scene));
        uint64_t random = seed;
        for (int i = 0; i < (seed == 5 ? 6 : 18); i++) {
            test_case("seed %d, shape %d", (int)seed, i);
            gp_shape shape = {.kind = i % 3,
                              .center = random_point(&all, &random, 1),
                              .radius = pow(10, test_random(&random, -3, 0)),
                              .half_sizes = gpi_abs(test_random_vec3(&random, 0.6)),
                              .rotation = test_random_trs(&random, 1).rotation};
            shape.end = gpi_add(shape.center, test_random_vec3(&random, i == 2 ? 0 : 2));
            touched[shape.kind] += check_overlap(pickers, &all, &shape);
        }
        free(all.facets);
        end_pickers(pickers);
    }
    CHECK(touched[0] > 100 && touched[1] > 100 && touched[2] > 100);
}

TEST(a_shape_touches_what_it_just_reaches_and_a_bad_one_is_refused)
{
    static const struct {
        gp_shape shape;
        int count; /* -1 for an error */
    } cases[] = {
        {{.center = {0, 0, 3}, .radius = 2}, 1},
        {{.center = {0, 0, 3}, .radius = 1.999999}, 0},
        {{.radius = 0.5}, 0},
        {{.kind = GP_SHAPE_BOX, .center = {2, 2, 2}, .half_sizes = {1, 1, 1}}, 1},
        {{.kind = GP_SHAPE_BOX, .center = {2, 2, 2}, .half_sizes = {1, 1, 0.999999}}, 0},
        {{.kind = GP_SHAPE_CAPSULE, .center = {0.3, 0.1, 3}, .end = {0, 0, 0}}, 1},
        {{.kind = GP_SHAPE_CAPSULE, .center = {-5, 0, 2}, .end = {5, 0, 2}, .radius = 1}, 1},
        {{.radius = -1}, -1},
        {{.center = {NAN, 0, 0}}, -1},
        {{.kind = GP_SHAPE_BOX, .half_sizes = {1, -1, 1}}, -1},
        {{.kind = GP_SHAPE_CAPSULE, .end = {INFINITY, 0, 0}}, -1},
        {{.kind = 3}, -1}};
    gp_picker *picker = cube_picker(NULL, 1);
    gp_selection selection = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("row %zu", i);
        gp_status status = gp_overlap(picker, &cases[i].shape, false, NULL, &selection, NULL);
        CHECK_EQUAL(status == GP_OK ? (int)selection.count : -1, cases[i].count);
    }
    gp_selection_free(&selection);
    test_picker_end(picker);
}

TEST(a_lack_of_memory_is_an_error_or_changes_nothing)
{
    static gp_vec3 positions[CHECKED_POINTS];
    static double wanted[CHECKED_POINTS], found[CHECKED_POINTS];
    uint64_t seed = 2;
    for (size_t i = 0; i < CHECKED_POINTS; i++) positions[i] = test_random_vec3(&seed, 1);
    gp_points points = points_of(positions, CHECKED_POINTS);
    gp_primitive_arrays bowl = test_ball(24);
    bowl.index_count = 3 * 901;
    gp_mesh_arrays mesh = {.primitives = &bowl, .primitive_count = 1};
    const gp_node_arrays node = {.has_mesh = true};
    size_t failures = 0;
    for (size_t fail = 0, needed = 0; fail <= needed; fail++) {
        test_case("allocation %zu", fail);
        test_heap heap = {0};
        gp_model *model = gp_model_create(
            &(gp_model_arrays){.meshes = &mesh, .mesh_count = 1, .nodes = &node, .node_count = 1},
            &(gp_load_options){.allocator = test_allocator(&heap)}, NULL);
        gp_picker *picker = test_picker_over(model, test_allocator(&heap));
        size_t before = heap.allocations;
        heap.fail_at = fail ? before + fail : 0;
        gp_status status = gp_signed_distance(picker, &points, NULL, fail ? found : wanted, NULL);
        gp_selection selection = {0};
        if (status == GP_OK)
            status = gp_overlap(picker, &(gp_shape){.radius = 2}, true, NULL, &selection, NULL);
        if (!fail) needed = heap.allocations - before;
        failures += status == GP_ERROR_MEMORY;
        if (status != GP_ERROR_MEMORY) {
            CHECK_EQUAL(selection.count, 1);
            for (size_t i = 0; fail && i < CHECKED_POINTS; i++) CHECK_EQUAL(found[i], wanted[i]);
        }
        gp_selection_free(&selection);
        test_picker_end(picker);
        CHECK_EQUAL(heap.live, 0);
    }
    CHECK(failures > 5);
}
