#include "jumble.h"

#include <stdlib.h>

/* More than one tile each way, and no multiple of a vector. */
enum { WIDTH = 139, HEIGHT = 70, PIXELS = WIDTH * HEIGHT };

typedef struct picture {
    int32_t object[PIXELS], placement[PIXELS], node[PIXELS], instance[PIXELS], primitive[PIXELS];
    int32_t element[PIXELS], material[PIXELS];
    float depth[PIXELS], normal[PIXELS][3], uv[PIXELS][2];
    double position[PIXELS][3];
} picture;

static picture map, other;

static gp_status draw(gp_picker *picker, const gp_camera *camera, const gp_map_options *options,
                      picture *to)
{
    memset(to, 0x55, sizeof *to);
    gp_map_layers layers = {.object = to->object,
                            .placement = to->placement,
                            .node = to->node,
                            .instance = to->instance,
                            .primitive = to->primitive,
                            .element = to->element,
                            .material = to->material,
                            .depth = to->depth,
                            .position = *to->position,
                            .normal = *to->normal,
                            .uv = *to->uv};
    return gp_map(picker, camera, options, &layers, NULL);
}

static gp_picker *picker_of(gp_scene *scene, gp_picker_options options)
{
    gp_picker *picker = gp_picker_create(scene, &options, NULL);
    REQUIRE(picker);
    return picker;
}

static gp_camera camera_at(gp_vec3 eye, gp_vec3 target, bool orthographic)
{
    gp_camera camera;
    gp_camera_options lens = {.width = WIDTH, .height = HEIGHT, .orthographic = orthographic};
    CHECK_OK(gp_camera_look_at(eye, target, &lens, &camera, NULL));
    return camera;
}

static bool holds_hit(size_t i, const gp_hit *hit, const gp_camera *camera,
                      const gp_object *objects)
{
    gp_object object = map.object[i] < 0 ? (gp_object){-1, -1, -1, {0}} : objects[map.object[i]];
    gp_vec3 at = hit->position, eye = camera->eye, axis = camera->forward;
    double depth = (at.x - eye.x) * axis.x + (at.y - eye.y) * axis.y + (at.z - eye.z) * axis.z;
    return object.placement == hit->placement && object.node == hit->node &&
           object.instance == hit->instance && map.placement[i] == hit->placement &&
           map.node[i] == hit->node && map.instance[i] == hit->instance &&
           map.primitive[i] == hit->primitive && map.material[i] == hit->material &&
           map.element[i] == (hit->kind ? (int32_t)hit->element : -1) &&
           (hit->kind ? fabs(map.depth[i] - depth) < 1e-7 * (1 + fabs(depth))
                      : map.depth[i] == 0) &&
           map.position[i][0] == at.x && map.position[i][1] == at.y && map.position[i][2] == at.z &&
           map.normal[i][0] == (float)hit->normal.x && map.normal[i][1] == (float)hit->normal.y &&
           map.normal[i][2] == (float)hit->normal.z && map.uv[i][0] == (float)hit->uv.x &&
           map.uv[i][1] == (float)hit->uv.y;
}

/* Draws `map`, compares every pixel with its pick, and returns how many hit. */
static size_t check_against_picks(gp_scene *scene, const gp_camera *camera, gp_pick_options pick)
{
    gp_picker *picker = picker_of(scene, (gp_picker_options){0});
    CHECK_OK(draw(picker, camera, &(gp_map_options){2.5, 2.5, pick, {0}}, &map));
    static gp_object objects[1000];
    REQUIRE(gp_scene_objects(scene, objects, COUNT_OF(objects)) <= COUNT_OF(objects));
    pick.purpose = GP_PURPOSE_SEE;
    if (pick.radius >= 0) pick.radius = 1.25;
    size_t wrong = 0, hits = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        size_t x = i % WIDTH, y = i / WIDTH;
        gp_hit hit;
        gp_pick(picker, camera, (gp_vec2){x + 0.5, y + 0.5}, &pick, &hit, NULL);
        wrong += !holds_hit(i, &hit, camera, objects);
        hits += hit.kind != GP_HIT_NONE;
    }
    CHECK_EQUAL(wrong, 0);
    gp_picker_destroy(picker);

    for (gp_simd simd = GP_SIMD_BASELINE; simd <= GP_SIMD_SCALAR; simd++) {
        picker = picker_of(scene, (gp_picker_options){.simd = simd, .threads.count = 2 * simd - 1});
        if (simd == GP_SIMD_SCALAR) CHECK_OK(gp_picker_prepare(picker, GP_TIER_TREE, NULL));
        CHECK_OK(draw(picker, camera, &(gp_map_options){2.5, 2.5, pick, {0}}, &other));
        CHECK(memcmp(&map, &other, sizeof map) == 0);
        gp_picker_destroy(picker);
    }
    /* With no position, normal or uv, samples are decided in vectors. */
    for (gp_simd simd = 0; simd <= GP_SIMD_SCALAR; simd++) {
        picker = picker_of(scene, (gp_picker_options){.simd = simd});
        memset(other.object, 0x55, sizeof other.object);
        memset(other.depth, 0x55, sizeof other.depth);
        gp_map_layers few = {
            .object = other.object, .element = other.element, .depth = other.depth};
        CHECK_OK(gp_map(picker, camera, &(gp_map_options){2.5, 2.5, pick, {0}}, &few, NULL));
        CHECK(memcmp(&map, &other, sizeof map) == 0);
        gp_picker_destroy(picker);
    }
    return hits;
}

static gp_verdict by_node_number(void *user, const gp_part *part)
{
    (void)user;
    return part->node % 5 == 1 ? GP_VERDICT_PASS
           : part->node == 12  ? GP_VERDICT_BLOCK
                               : GP_VERDICT_PICK;
}

TEST(each_pixel_holds_the_pick_at_its_centre)
{
    const gp_pick_options choices[] = {{0},
                                       {.filter = by_node_number},
                                       {.back_faces = true, .include_hidden = true},
                                       {.radius = -1, .max_distance = 4},
                                       {0}};
    size_t hits = 0, seeds = 20;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        test_case("seed %d", (int)seed);
        test_jumble jumble = test_jumble_create(seed, WIDTH, HEIGHT, (gp_allocator){0});
        gp_section section = gp_scene_get_section(jumble.scene);
        section.cap = seed % 2;
        CHECK_OK(gp_scene_set_section(jumble.scene, &section, NULL));
        hits +=
            check_against_picks(jumble.scene, &jumble.camera, choices[seed % COUNT_OF(choices)]);
        gp_scene_destroy(jumble.scene);
    }
    CHECK(hits > seeds * PIXELS / 5);
}

TEST(a_map_follows_the_pose)
{
    test_jumble jumble = test_jumble_create(3, WIDTH, HEIGHT, (gp_allocator){0});
    gp_picker *picker = picker_of(jumble.scene, (gp_picker_options){0});
    for (int frame = 0; frame < 3; frame++) {
        CHECK_OK(gp_scene_set_animation(jumble.scene, 1, 0, frame / 2.0, NULL));
        gp_picker *fresh = picker_of(jumble.scene, (gp_picker_options){0});
        CHECK_OK(draw(picker, &jumble.camera, NULL, &map));
        CHECK(frame == 0 || memcmp(&map, &other, sizeof map) != 0);
        CHECK_OK(draw(fresh, &jumble.camera, NULL, &other));
        CHECK(memcmp(&map, &other, sizeof map) == 0);
        gp_picker_destroy(fresh);
    }
    gp_picker_destroy(picker);
    gp_scene_destroy(jumble.scene);
}

TEST(scale_and_grazing_views_lose_no_pixel)
{
    static const struct {
        const char *name;
        double size;
        gp_vec3 eye, target;
        bool fills;
    } views[] = {
        {"70 km of ground from 1 cm", 35e3, {3, 2, 0.01}, {3, 2.001, 0}, true},
        {"to the horizon", 35e3, {3, 2, 1.7}, {90, 2, 0}, false},
        {"the eye in its plane", 10, {3, 2, 0}, {0, 0, 0}, false},
        {"the eye on its diagonal", 10, {0, 0, 1}, {0, 0, 0}, true},
        {"a nanometre", 1e-9, {0, 0, 1e-9}, {0, 0, 0}, true},
        {"smaller than floats", 1e-50, {0, 0, 1e-50}, {0, 0, 0}, true},
        {"larger than floats", 1e50, {0, 0, 1e50}, {0, 0, 0}, true},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(views); i++) {
        test_case("%s, projection %d", views[i / 2].name, (int)(i % 2));
        gp_mat4 matrix = test_placed(0, 0, 0, views[i / 2].size);
        gp_scene *scene = test_scene_of(&test_square, &matrix, 1);
        gp_camera camera = camera_at(views[i / 2].eye, views[i / 2].target, i % 2);
        if (views[i / 2].size < 1e38) {
            size_t hits =
                check_against_picks(scene, &camera, (gp_pick_options){.back_faces = true});
            CHECK(!views[i / 2].fills || hits == PIXELS);
        } else {
            gp_picker *picker = picker_of(scene, (gp_picker_options){0});
            CHECK_OK(draw(picker, &camera, NULL, &map));
            for (size_t pixel = 0; pixel < PIXELS; pixel++) REQUIRE(map.node[pixel] == 0);
            gp_picker_destroy(picker);
        }
        gp_scene_destroy(scene);
    }
}

TEST(no_pixel_slips_between_triangles)
{
    gp_primitive_arrays ball = test_ball(24);
    gp_mat4 matrix = test_placed(0, 0, 0, 1);
    gp_scene *scene = test_scene_of(&ball, &matrix, 1);
    gp_camera camera = camera_at((gp_vec3){0, 0, 0}, (gp_vec3){0, 0, 1}, false);
    camera.cy += 0.5; /* a row and a column of centres lie along edges */
    CHECK_EQUAL(check_against_picks(scene, &camera, (gp_pick_options){.back_faces = true}), PIXELS);
    CHECK_EQUAL(check_against_picks(scene, &camera, (gp_pick_options){0}), 0);
    gp_scene_destroy(scene);
}

TEST(every_depth_lies_on_the_surface_that_its_mask_names)
{
    /* A wall, a sheet 1 m before it, and a smaller one 0.1 mm before that. */
    const double heights[] = {0.0001, 0, -1}, sizes[] = {0.3, 0.6, 9};
    gp_mat4 matrices[3];
    for (int i = 0; i < 3; i++) matrices[i] = test_placed(0, 0, heights[i], sizes[i]);
    gp_scene *scene = test_scene_of(&test_square, matrices, 3);
    gp_camera camera = camera_at((gp_vec3){0, 0, 3}, (gp_vec3){0, 0, 0}, false);
    CHECK_EQUAL(check_against_picks(scene, &camera, (gp_pick_options){0}), PIXELS);
    for (size_t i = 0; i < PIXELS; i++) {
        size_t column = i % WIDTH, row = i / WIDTH;
        double reach = 3 * fmax(fabs(column + 0.5 - camera.cx), fabs(row + 0.5 - camera.cy));
        int node = reach < 0.3 * camera.fy ? 0 : reach < 0.6 * camera.fy ? 1 : 2;
        REQUIRE(map.node[i] == node && map.depth[i] == (float)(3 - heights[node]));
    }
    gp_scene_destroy(scene);
}

TEST(points_and_lines_have_the_size_they_are_drawn_at)
{
    static const struct {
        gp_mode mode;
        double size;
        size_t pixels;
    } rows[] = {{GP_MODE_POINTS, 0, 2 * 9},
                {GP_MODE_POINTS, 5, 2 * 21},
                {GP_MODE_LINES, 0, 21},
                {GP_MODE_LINES, 3, 3 * 23}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("row %zu", i);
        gp_primitive_arrays marks = {.vertex_count = 2,
                                     .positions = (float[]){-10, 0, 0, 10, 0, 0},
                                     .has_mode = true,
                                     .mode = rows[i].mode};
        gp_mat4 matrix = test_placed(0, 0, 0, 1);
        gp_scene *scene = test_scene_of(&marks, &matrix, 1);
        gp_picker *picker = picker_of(scene, (gp_picker_options){0});
        gp_camera camera = camera_at((gp_vec3){0, 0, 3}, (gp_vec3){0, 0, 0}, true);
        camera.fx = camera.fy = 1;
        camera.cx = 117.5; /* the second point straddles four tiles */
        camera.cy = 63.5;
        bool is_point = rows[i].mode == GP_MODE_POINTS;
        gp_map_options options = {.point_size = is_point ? rows[i].size : 9,
                                  .line_width = is_point ? 9 : rows[i].size};
        CHECK_OK(draw(picker, &camera, &options, &map));
        size_t covered = 0;
        for (size_t pixel = 0; pixel < PIXELS; pixel++) covered += map.node[pixel] == 0;
        CHECK_EQUAL(covered, rows[i].pixels);
        gp_picker_destroy(picker);
        gp_scene_destroy(scene);
    }
}

TEST(bad_arguments_are_refused)
{
    test_jumble jumble = test_jumble_create(1, WIDTH, HEIGHT, (gp_allocator){0});
    gp_picker *picker = picker_of(jumble.scene, (gp_picker_options){0});
    gp_camera camera = jumble.camera;
    gp_map_layers none = {0};
    CHECK_OK(gp_map(picker, &camera, NULL, &none, NULL));
    CHECK_EQUAL(gp_map(picker, &camera, NULL, NULL, NULL), GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_map(picker, &camera, &(gp_map_options){.point_size = NAN}, &none, NULL),
                GP_ERROR_ARGUMENT);
    camera.width = 10.5;
    CHECK_EQUAL(gp_map(picker, &camera, NULL, &none, NULL), GP_ERROR_ARGUMENT);
    camera.width = 1e6;
    CHECK_EQUAL(gp_map(picker, &camera, NULL, &none, NULL), GP_ERROR_LIMIT);
    gp_picker_destroy(picker);
    gp_scene_destroy(jumble.scene);
}

TEST(a_failed_allocation_gives_the_whole_map_or_none)
{
    test_heap heap = {0};
    test_jumble jumble = test_jumble_create(2, 24, 16, test_allocator(&heap));
    size_t failures = 0;
    bool reached = true;
    for (size_t step = 0; reached; step++) {
        test_case("allocation %zu", step);
        gp_picker *picker = picker_of(jumble.scene, (gp_picker_options){.threads.count = 1});
        heap.fail_at = step ? heap.allocations + step : 0;
        gp_status status = draw(picker, &jumble.camera, NULL, step ? &map : &other);
        reached = heap.allocations >= heap.fail_at;
        heap.fail_at = 0;
        if (status != GP_OK) {
            failures++;
            CHECK(status == GP_ERROR_MEMORY && map.node[0] == 0x55555555);
            CHECK_OK(draw(picker, &jumble.camera, NULL, &map));
        }
        CHECK(step == 0 || memcmp(&map, &other, sizeof map) == 0);
        gp_picker_destroy(picker);
    }
    CHECK(failures >= 3);
    gp_scene_destroy(jumble.scene);
    CHECK_EQUAL(heap.live, 0);
}
