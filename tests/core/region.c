#include "jumble.h"
#include "scene/material_state.h"
#include "scene/pose.h"

enum { WIDTH = 150, HEIGHT = 90, MOST_POINTS = 12, MOST_CORNERS = 20 };

typedef struct shape {
    gp_vec2 points[MOST_POINTS];
    size_t count;
    bool is_rectangle;
} shape;

static gp_selection selection;

static gp_picker *picker_of(gp_scene *scene, gp_simd simd)
{
    gp_picker *picker =
        gp_picker_create(scene, &(gp_picker_options){.simd = simd, .threads.count = 1}, NULL);
    REQUIRE(picker);
    return picker;
}

static void finish(gp_picker *picker)
{
    gp_scene *scene = gp_picker_scene(picker);
    gp_selection_free(&selection);
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
}

static shape rectangle(double left, double top, double right, double bottom)
{
    return (shape){{{left, top}, {right, top}, {right, bottom}, {left, bottom}}, 4, true};
}

/* Lassos are mostly concave and cross themselves, and some shapes leave the viewport. */
static shape random_shape(uint64_t *seed)
{
    shape made = {.count = 3 + test_random_below(seed, MOST_POINTS - 2)};
    for (size_t i = 0; i < made.count; i++) {
        made.points[i].x = test_random(seed, -15, WIDTH + 15);
        made.points[i].y = test_random(seed, -15, HEIGHT + 15);
    }
    if (test_random_below(seed, 3)) return made;
    return rectangle(made.points[0].x, made.points[0].y, made.points[1].x, made.points[1].y);
}

static gp_status try_select(gp_picker *picker, const gp_camera *camera, const shape *outline,
                            gp_region_options options)
{
    const gp_vec2 *at = outline->points;
    return outline->is_rectangle
               ? gp_select_rect(picker, camera, at[0], at[2], &options, &selection, NULL)
               : gp_select_lasso(picker, camera, at, outline->count, &options, &selection, NULL);
}

static size_t count_selected(gp_picker *picker, const gp_camera *camera, shape outline,
                             gp_region_options options)
{
    CHECK_OK(try_select(picker, camera, &outline, options));
    size_t count = 0;
    for (size_t i = 0; i < selection.count; i++)
        count += options.elements ? selection.items[i].element_count : 1;
    return count;
}

static bool is_selected(const gp_hit *hit)
{
    for (size_t i = 0; i < selection.count; i++) {
        const gp_selected *item = &selection.items[i];
        if (item->placement != hit->placement || item->node != hit->node ||
            item->instance != hit->instance)
            continue;
        if (!item->elements) return true;
        for (size_t j = 0; item->primitive == hit->primitive && j < item->element_count; j++)
            if (item->elements[j] == hit->element) return true;
    }
    return false;
}

static double side_of(gp_vec2 a, gp_vec2 b, gp_vec2 point)
{
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

static bool cross(gp_vec2 a, gp_vec2 b, gp_vec2 c, gp_vec2 d)
{
    return (side_of(a, b, c) > 0) != (side_of(a, b, d) > 0) &&
           (side_of(c, d, a) > 0) != (side_of(c, d, b) > 0);
}

static bool encloses(const gp_vec2 *points, size_t count, gp_vec2 point)
{
    bool inside = false;
    for (size_t i = 0; i < count; i++)
        inside ^= cross(points[i], points[(i + 1) % count], point, (gp_vec2){-7777, -3331});
    return inside;
}

static size_t clip(gp_vec3 *corners, size_t count, gp_plane plane)
{
    gp_vec3 kept[MOST_CORNERS];
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        gp_vec3 a = corners[i], b = corners[(i + 1) % count];
        double from = gpi_plane_at(plane, a), to = gpi_plane_at(plane, b);
        if (from >= 0) kept[kept_count++] = a;
        if ((from >= 0) != (to >= 0))
            kept[kept_count++] = gpi_add_scaled(a, gpi_sub(b, a), from / (from - to));
    }
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

typedef struct verdict {
    bool touches, sticks_out;
} verdict;

/* Brute force, in world space less the eye. */
static verdict judge(const gp_scene *scene, const gp_camera *camera, const shape *outline,
                     const gpi_pose *pose, uint32_t element)
{
    uint32_t vertices[3];
    gpi_geometry_element(pose->geometry, element, vertices);
    gpi_affine to_eye = gpi_affine_relative(&pose->to_world, camera->eye);
    gp_vec3 at[MOST_CORNERS], axis = camera->forward;
    for (int i = 0; i < 3; i++)
        at[i] = gpi_affine_point(&to_eye, gpi_pose_vertex(pose, vertices[i]));
    if (!(gpi_length(gpi_cross(gpi_sub(at[1], at[0]), gpi_sub(at[2], at[0]))) > 0))
        return (verdict){0};
    size_t count = clip(at, 3, (gp_plane){axis, -camera->near_plane - 1e-9});
    if (camera->far_plane > 0)
        count = clip(at, count, (gp_plane){gpi_scale(axis, -1), camera->far_plane});
    for (uint32_t i = 0; i < scene->section.plane_count; i++) {
        gp_plane plane = scene->section.planes[i];
        count = clip(at, count, (gp_plane){plane.normal, gpi_plane_at(plane, camera->eye)});
    }
    verdict result = {0};
    for (size_t i = 0; i < count; i++) {
        double depth = camera->orthographic ? 1 : gpi_dot(at[i], axis);
        at[i] = (gp_vec3){camera->cx + camera->fx * gpi_dot(at[i], camera->right) / depth,
                          camera->cy - camera->fy * gpi_dot(at[i], camera->up) / depth, 0};
        result.sticks_out |= at[i].x < 0 || at[i].x > WIDTH || at[i].y < 0 || at[i].y > HEIGHT;
    }
    const gp_plane viewport[] = {
        {{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{-1, 0, 0}, WIDTH}, {{0, -1, 0}, HEIGHT}};
    for (int i = 0; i < 4; i++) count = clip(at, count, viewport[i]);
    gp_vec2 seen[MOST_CORNERS];
    for (size_t i = 0; i < count; i++) seen[i] = (gp_vec2){at[i].x, at[i].y};
    bool meets = encloses(seen, count, outline->points[0]);
    for (size_t i = 0; i < count; i++) {
        bool inside = encloses(outline->points, outline->count, seen[i]);
        result.touches |= inside;
        result.sticks_out |= !inside;
        for (size_t j = 0; j < outline->count; j++)
            meets |= cross(seen[i], seen[(i + 1) % count], outline->points[j],
                           outline->points[(j + 1) % outline->count]);
    }
    return (verdict){result.touches || meets, result.sticks_out || meets};
}

static gp_verdict without_holes(void *user, const gp_part *part)
{
    (void)user;
    return part->material == 2 ? GP_VERDICT_PASS : GP_VERDICT_PICK;
}

/* Checks the selection element by element or object by object, and returns its size. */
static size_t check_through(gp_scene *scene, const gp_camera *camera, const shape *outline,
                            gp_region_options options)
{
    size_t wanted_count = 0, wrong = 0;
    for (gp_placement id = 1; id <= 3; id++) {
        gpi_placement *placement = gpi_scene_find(scene, id);
        verdict whole = {0};
        for (uint32_t i = 0; i < placement->part_count; i++) {
            const gpi_part *part = &placement->parts[i];
            gpi_pose pose;
            gpi_resolved_material look;
            gpi_part_pose(placement, part, &pose);
            gpi_resolve_material(placement, part, &look);
            gp_hit name = {.placement = id, .node = part->node, .instance = part->instance};
            name.primitive = part->primitive;
            bool counts = pose.geometry->corners == 3 && look.material_index != 2 &&
                          (look.flags & GP_NODE_VISIBLE || placement->model->uses_selectability) &&
                          (look.flags & GP_NODE_SELECTABLE);
            for (; counts && name.element < pose.geometry->element_count; name.element++) {
                verdict one = judge(scene, camera, outline, &pose, name.element);
                whole = (verdict){whole.touches || one.touches, whole.sticks_out || one.sticks_out};
                if (!options.elements) continue;
                bool wanted = one.touches && !(options.inside && one.sticks_out);
                wanted_count += wanted;
                wrong += wanted && !is_selected(&name);
            }
            if (options.elements ||
                (i + 1 < placement->part_count && part[1].object == part->object))
                continue;
            bool wanted = whole.touches && !(options.inside && whole.sticks_out);
            wanted_count += wanted;
            wrong += wanted && !is_selected(&name);
            whole = (verdict){0};
        }
    }
    CHECK_EQUAL(wrong, 0);
    return wanted_count;
}

TEST(through_matches_brute_force)
{
    size_t totals[4] = {0};
    for (uint64_t number = 0; number < 30; number++) {
        test_jumble jumble = test_jumble_create(number, WIDTH, HEIGHT, (gp_allocator){0});
        CHECK_OK(gp_scene_clear_overrides(jumble.scene, GP_NONE, NULL));
        gp_picker *picker = picker_of(jumble.scene, number % 3);
        uint64_t seed = number;
        shape outline = random_shape(&seed);
        for (int mode = 0; mode < 4; mode++) {
            test_case("seed %d, mode %d", (int)number, mode);
            gp_region_options options = {.through = true,
                                         .inside = mode & 1,
                                         .elements = mode & 2,
                                         .pick = {.radius = -1, .filter = without_holes}};
            size_t count = count_selected(picker, &jumble.camera, outline, options);
            CHECK_EQUAL(count, check_through(jumble.scene, &jumble.camera, &outline, options));
            totals[mode] += count;
        }
        finish(picker);
    }
    for (int mode = 0; mode < 4; mode++) CHECK(totals[mode] > 30);
}

static bool is_same(const gp_hit *a, const gp_hit *b, bool elements)
{
    return a->placement == b->placement && a->node == b->node && a->instance == b->instance &&
           (!elements || (a->primitive == b->primitive && a->element == b->element));
}

/* The different things that are picked at the pixel centres inside a shape. */
static size_t pick_inside(gp_picker *picker, const gp_camera *camera, const shape *outline,
                          bool elements, gp_hit *hits)
{
    size_t count = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            gp_vec2 pixel = {x + 0.5, y + 0.5};
            if (!encloses(outline->points, outline->count, pixel)) continue;
            gp_pick(picker, camera, pixel, &(gp_pick_options){.radius = 1}, &hits[count], NULL);
            size_t same = 0;
            while (!is_same(&hits[same], &hits[count], elements)) same++;
            count += same == count && hits[count].kind != GP_HIT_NONE;
        }
    }
    return count;
}

TEST(visible_matches_picks)
{
    static gp_hit hits[WIDTH * HEIGHT + 1];
    size_t total = 0, total_inside = 0;
    for (uint64_t number = 0; number < 24; number++) {
        test_case("seed %d", (int)number);
        test_jumble jumble = test_jumble_create(100 + number, WIDTH, HEIGHT, (gp_allocator){0});
        gp_picker *picker = picker_of(jumble.scene, number % 3);
        uint64_t seed = number;
        shape outline = random_shape(&seed);
        gp_region_options options = {.elements = number % 2, .point_size = 2, .line_width = 2};
        size_t count = pick_inside(picker, &jumble.camera, &outline, options.elements, hits);
        CHECK_EQUAL(count_selected(picker, &jumble.camera, outline, options), count);
        for (size_t i = 0; i < count; i++) CHECK(is_selected(&hits[i]));
        total += count;

        options.through = true;
        CHECK_OK(try_select(picker, &jumble.camera, &outline, options));
        for (size_t i = 0; i < count; i++) CHECK(is_selected(&hits[i]));

        options.inside = true;
        CHECK_OK(try_select(picker, &jumble.camera, &outline, options));
        size_t inside = 0;
        for (size_t i = 0; i < count; i++) inside += is_selected(&hits[i]);
        options.through = false;
        CHECK_EQUAL(count_selected(picker, &jumble.camera, outline, options), inside);
        total_inside += inside;
        finish(picker);
    }
    CHECK(total > 500 && total_inside > 50);
}

/* Looks down -z, with a pixel to the unit and the origin at pixel (50, 50). */
static const gp_camera plan = {.eye = {0, 0, 500},
                               .right = {1, 0, 0},
                               .up = {0, 1, 0},
                               .forward = {0, 0, -1},
                               .width = 100,
                               .height = 100,
                               .fx = 1,
                               .fy = 1,
                               .cx = 50,
                               .cy = 50,
                               .orthographic = true};

static const gp_region_options visible = {0}, through = {.through = true};

TEST(a_lasso_takes_the_far_side_only_when_it_goes_through)
{
    gp_primitive_arrays ball = test_ball(12);
    gp_mat4 matrix = test_placed(0, 0, 0, 40);
    gp_picker *picker = picker_of(test_scene_of(&ball, &matrix, 1), GP_SIMD_BEST);
    shape lasso = {{{-60, 99}, {50, -60}, {160, 99}}, 3, false};
    size_t drawn = 2 * 12 * 12 - 2 * 12; /* those at the poles have no area */
    CHECK_EQUAL(
        count_selected(picker, &plan, lasso, (gp_region_options){true, true, true, 0, 0, {0}, {0}}),
        drawn);
    size_t count = count_selected(picker, &plan, lasso, (gp_region_options){.elements = true});
    CHECK(count > drawn * 0.4 && count <= drawn / 2);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = ball.indices + 3 * selection.items[0].elements[i];
        for (int j = 0; j < 3; j++) CHECK(ball.positions[3 * corners[j] + 2] > -1e-6);
        CHECK(i == 0 || selection.items[0].elements[i - 1] < selection.items[0].elements[i]);
    }
    /* In the corner of its bounding box, and far from its centre. */
    CHECK_EQUAL(count_selected(picker, &plan, rectangle(11, 11, 18, 18), through), 0);
    CHECK_EQUAL(count_selected(picker, &plan, rectangle(0, 49, 11, 51), through), 1);
    finish(picker);
}

TEST(many_markers_and_many_layers)
{
    gp_mat4 matrices[520];
    for (int i = 0; i < 220; i++) {
        int column = i % 20, row = i / 20;
        matrices[i] = test_placed(4 * column - 40, 4 * row, 0, 1);
    }
    for (int i = 220; i < 520; i++) matrices[i] = test_placed(0, -30, i - 520, 5);
    gp_picker *picker = picker_of(test_scene_of(&test_square, matrices, 520), GP_SIMD_BEST);
    CHECK_EQUAL(count_selected(picker, &plan, rectangle(100, 60, 0, 0), visible), 220);
    for (int i = 0; i < 220; i++) CHECK_EQUAL(selection.items[i].node, i);
    CHECK_EQUAL(count_selected(picker, &plan, rectangle(48, 78, 49, 79), through), 300);
    REQUIRE(count_selected(picker, &plan, rectangle(48, 78, 49, 79), visible) == 1);
    CHECK_EQUAL(selection.items[0].node, 519);

    /* A blocker hides what is behind it, and an unselectable node does not. */
    gp_scene *scene = gp_picker_scene(picker);
    CHECK_OK(gp_scene_set_override(scene, &(gp_target){.has_node = true, .node = 509},
                                   &(gp_override){.presence = GP_PRESENCE_BLOCKING}, NULL));
    CHECK_OK(gp_scene_set_flag(scene, 0, 519, GP_NODE_SELECTABLE, false, NULL));
    REQUIRE(count_selected(picker, &plan, rectangle(40, 70, 60, 90), through) == 9);
    CHECK_EQUAL(selection.items[0].node, 510);
    REQUIRE(count_selected(picker, &plan, rectangle(40, 70, 60, 90), visible) == 1);
    CHECK_EQUAL(selection.items[0].node, 518);
    finish(picker);
}

TEST(shapes_that_hold_no_pixel_centre)
{
    const gp_mat4 matrices[] = {test_placed(-10, 0, 0, 10.2), test_placed(10, 0, -1, 10)};
    gp_picker *picker = picker_of(test_scene_of(&test_square, matrices, 2), GP_SIMD_BEST);
    const struct {
        shape outline;
        size_t visible, through;
    } rows[] = {
        {rectangle(50.05, 50.1, 50.15, 50.2), 1, 2},
        {rectangle(50.1, 50.1, 50.3, 50.2), 2, 2},
        {rectangle(40, 47, 40, 47), 1, 1},
        {rectangle(0, 45, 100, 45), 2, 2},
        {rectangle(70.1, 45, 70.2, 46), 0, 0},
        {rectangle(-9, -9, -1, 500), 0, 0},
        {{{{55.1, 52}}, 1, false}, 1, 1},
        {{{{20, 35.2}, {70, 85.2}, {70, 85.3}}, 3, false}, 1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("row %zu", i);
        CHECK_EQUAL(count_selected(picker, &plan, rows[i].outline, visible), rows[i].visible);
        CHECK_EQUAL(count_selected(picker, &plan, rows[i].outline, through), rows[i].through);
    }
    gp_region_options inside = {.inside = true};
    CHECK_EQUAL(count_selected(picker, &plan, rectangle(50, 40, 70, 60), inside), 1);
    CHECK_EQUAL(count_selected(picker, &plan, rectangle(50, 40, 69.99, 60), inside), 0);
    finish(picker);
}

TEST(points_and_lines_count_at_the_size_they_are_drawn)
{
    for (gp_mode mode = GP_MODE_POINTS; mode <= GP_MODE_LINES; mode++) {
        gp_primitive_arrays marks = {.vertex_count = 2,
                                     .positions = (float[]){-10, 0, 0, 10, 0, 0},
                                     .has_mode = true,
                                     .mode = mode};
        gp_mat4 matrix = test_placed(0, 0, 0, 1);
        gp_picker *picker = picker_of(test_scene_of(&marks, &matrix, 1), GP_SIMD_BEST);
        for (int i = 0; i < 2; i++) {
            gp_region_options wide = {.through = i, .point_size = 6, .line_width = 6};
            CHECK_EQUAL(count_selected(picker, &plan, rectangle(0, 0, 99, 47.6), wide), 1);
            CHECK_EQUAL(count_selected(picker, &plan, rectangle(0, 0, 99, 46.9), wide), 0);
            CHECK_EQUAL(count_selected(picker, &plan, rectangle(48, 0, 52, 99), wide), mode);
            wide.inside = true;
            CHECK_EQUAL(count_selected(picker, &plan, rectangle(36, 46, 64, 54), wide), 1);
            CHECK_EQUAL(count_selected(picker, &plan, rectangle(38, 46, 64, 54), wide), 0);
        }
        finish(picker);
    }
}

TEST(a_region_in_a_hole_selects_nothing)
{
    gp_material cut_out;
    gp_material_init(&cut_out);
    cut_out.alpha_mode = GP_ALPHA_MASK;
    gp_primitive_arrays fading = test_square;
    fading.colors = (float[]){1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0};
    gp_mat4 matrix = test_placed(0, 0, 0, 40);
    gp_picker *picker = picker_of(test_scene_of(&fading, &matrix, 1), GP_SIMD_BEST);
    CHECK_OK(gp_scene_set_override(gp_picker_scene(picker), &(gp_target){0},
                                   &(gp_override){.material = &cut_out}, NULL));
    for (int i = 0; i < 2; i++) {
        CHECK_EQUAL(count_selected(picker, &plan, rectangle(0, 0, 49, 99), i ? through : visible),
                    0);
        CHECK_EQUAL(count_selected(picker, &plan, rectangle(0, 0, 51, 99), i ? through : visible),
                    1);
    }
    finish(picker);
}

TEST(bad_shapes_are_refused_and_change_nothing)
{
    gp_mat4 matrix = test_placed(0, 0, 0, 40);
    gp_picker *picker = picker_of(test_scene_of(&test_square, &matrix, 1), GP_SIMD_BEST);
    shape all = rectangle(-1e9, -1e9, 1e9, 1e9), broken = rectangle(0, 0, NAN, 9), empty = {0};
    CHECK_EQUAL(count_selected(picker, &plan, all, through), 1);
    CHECK_EQUAL(try_select(picker, &plan, &broken, through), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(try_select(picker, &plan, &empty, through), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(try_select(picker, &plan, &all, (gp_region_options){.line_width = -1}),
                GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_select_lasso(picker, &plan, all.points, 1 << 21, NULL, &selection, NULL),
                GP_ERROR_LIMIT);
    CHECK_EQUAL(selection.count, 1);
    finish(picker);
}

TEST(a_failed_allocation_gives_the_whole_selection_or_none)
{
    test_heap heap = {0};
    test_jumble jumble = test_jumble_create(2, 24, 16, test_allocator(&heap));
    CHECK_OK(gp_scene_set_override(jumble.scene, &(gp_target){2, .has_node = true, .node = 20},
                                   &(gp_override){.presence = GP_PRESENCE_BLOCKING}, NULL));
    shape lasso = {{{0, 0}, {24, 3}, {9, 16}}, 3, false};
    for (int mode = 0; mode < 2; mode++) {
        gp_region_options options = {.through = mode, .elements = !mode};
        size_t failures = 0, wanted = 0;
        bool reached = true;
        for (size_t step = 0; reached; step++) {
            test_case("mode %d, allocation %zu", mode, step);
            gp_picker *picker = picker_of(jumble.scene, GP_SIMD_BEST);
            heap.fail_at = step ? heap.allocations + step : 0;
            gp_status status = try_select(picker, &jumble.camera, &lasso, options);
            reached = heap.allocations >= heap.fail_at;
            heap.fail_at = 0;
            if (step == 0) wanted = selection.count;
            failures += status != GP_OK;
            CHECK(status == GP_OK || status == GP_ERROR_MEMORY);
            CHECK_EQUAL(selection.count, status == GP_OK ? wanted : 0);
            gp_selection_free(&selection);
            gp_picker_destroy(picker);
        }
        CHECK(failures >= 6 && wanted > 0);
    }
    gp_scene_destroy(jumble.scene);
    CHECK_EQUAL(heap.live, 0);
}
