/* Maps through a lens, and optical flow. */
#include "jumble.h"

enum { WIDTH = 47, HEIGHT = 31, PIXELS = WIDTH * HEIGHT };

typedef struct picture {
    int32_t object[PIXELS], placement[PIXELS], node[PIXELS], instance[PIXELS], primitive[PIXELS];
    int32_t element[PIXELS];
    float depth[PIXELS], smooth_normal[PIXELS][3];
    double position[PIXELS][3], barycentric[PIXELS][3];
} picture;

static picture map, other;
static float flow[PIXELS][2];
static uint8_t visible[PIXELS];

static const gp_distortion lenses[] = {
    {.k1 = -0.28, .k2 = 0.07, .p1 = 0.002, .p2 = -0.003},
    {.k1 = 0.5, .k2 = -2.7, .k3 = 1.6, .k4 = 0.4, .k5 = -2.5, .k6 = 1.5},
    {.k1 = -0.01, .k2 = 0.04, .k3 = -0.03, .k4 = 0.005, .fisheye = true}};

static gp_map_layers layers_of(picture *to)
{
    return (gp_map_layers){.object = to->object,
                           .placement = to->placement,
                           .node = to->node,
                           .instance = to->instance,
                           .primitive = to->primitive,
                           .element = to->element,
                           .depth = to->depth,
                           .smooth_normal = *to->smooth_normal,
                           .position = *to->position,
                           .barycentric = *to->barycentric};
}

static gp_vec2 centre_of(int pixel)
{
    int row = pixel / WIDTH;
    return (gp_vec2){pixel % WIDTH + 0.5, row + 0.5};
}

static gp_camera facing_the_origin(void)
{
    gp_camera camera;
    gp_camera_options lens = {.width = WIDTH, .height = HEIGHT};
    CHECK_OK(gp_camera_look_at((gp_vec3){0, 0, 4}, (gp_vec3){0, 0, 0}, &lens, &camera, NULL));
    camera.fx = camera.fy = 40;
    return camera;
}

TEST(undistorting_undoes_distorting)
{
    gp_camera camera = facing_the_origin();
    for (size_t i = 0; i < COUNT_OF(lenses); i++) {
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            gp_vec2 ideal = centre_of(pixel), back = {0, 0};
            CHECK(gp_undistort(&camera, &lenses[i], gp_distort(&camera, &lenses[i], ideal), &back));
            CHECK_NEAR(hypot(back.x - ideal.x, back.y - ideal.y), 0, 1e-9);
        }
    }
    /* At r = 0.5 along x: 0.5 (1 - 0.28 / 4 + 0.07 / 16) - 0.003 * 0.75, and 0.002 / 4. */
    gp_vec2 seen = gp_distort(&camera, &lenses[0], (gp_vec2){camera.cx + 20, camera.cy});
    CHECK_NEAR(seen.x, camera.cx + 40 * 0.4649375, 1e-12);
    CHECK_NEAR(seen.y, camera.cy + 40 * 0.0005, 1e-12);
}

TEST(no_ray_arrives_beyond_a_fold_or_the_widest_angle)
{
    gp_camera camera = facing_the_origin();
    gp_vec2 ideal;
    /* r - r^3 / 3 is at most 2 / 3. */
    gp_distortion barrel = {.k1 = -1.0 / 3}, fisheye = {.fisheye = true};
    CHECK(gp_undistort(&camera, &barrel, (gp_vec2){camera.cx + 26.6, camera.cy}, &ideal));
    CHECK(ideal.x < camera.cx + 40);
    CHECK(!gp_undistort(&camera, &barrel, (gp_vec2){camera.cx + 26.7, camera.cy}, &ideal));
    CHECK(!gp_undistort(&camera, &barrel, (gp_vec2){camera.cx + 200, camera.cy}, &ideal));
    CHECK(gp_undistort(&camera, &fisheye, (gp_vec2){camera.cx + 40 * 1.48, camera.cy}, &ideal));
    CHECK(!gp_undistort(&camera, &fisheye, (gp_vec2){camera.cx + 40 * 1.49, camera.cy}, &ideal));
}

/* The rasterizer and the rays share no code for the layers. */
TEST(a_lens_with_no_distortion_gives_the_plain_map)
{
    size_t hits = 0, differing = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        test_case("seed %d", (int)seed);
        test_jumble jumble = test_jumble_create(seed, WIDTH, HEIGHT, (gp_allocator){0});
        gp_picker *picker = gp_picker_create(jumble.scene, NULL, NULL);
        gp_map_layers plain = layers_of(&map), cast = layers_of(&other);
        gp_map_options options = {.point_size = 3, .line_width = 3};
        CHECK_OK(gp_map(picker, &jumble.camera, &options, &plain, NULL));
        gp_status status =
            gp_map_distorted(picker, &jumble.camera, &(gp_distortion){0}, &options, &cast, NULL);
        CHECK_EQUAL(status, jumble.camera.orthographic ? GP_ERROR_ARGUMENT : GP_OK);
        for (int i = 0; status == GP_OK && i < PIXELS; i++) {
            hits += map.object[i] != GP_NONE;
            if (map.object[i] != other.object[i] || map.element[i] != other.element[i]) {
                differing++;
                continue;
            }
            CHECK_NEAR(other.depth[i], map.depth[i], 1e-6 * map.depth[i]);
            for (int k = 0; k < 3; k++) {
                CHECK_NEAR(other.barycentric[i][k], map.barycentric[i][k], 1e-6);
                CHECK_NEAR(other.smooth_normal[i][k], map.smooth_normal[i][k], 1e-5);
            }
        }
        gp_picker_destroy(picker);
        gp_scene_destroy(jumble.scene);
    }
    CHECK(hits > 3 * PIXELS && differing <= hits / 1000);
}

/* Anchors follow a point by other code. */
TEST(flow_ends_where_an_anchor_is_seen)
{
    size_t moved = 0, seen = 0, disputed = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        test_case("seed %d", (int)seed);
        test_jumble jumble = test_jumble_create(seed, WIDTH, HEIGHT, (gp_allocator){0});
        gp_picker *picker = gp_picker_create(jumble.scene, NULL, NULL);
        gp_map_layers earlier = layers_of(&map);
        gp_map_options options = {.pick = {.radius = -1, .purpose = GP_PURPOSE_SEE}};
        CHECK_OK(gp_map(picker, &jumble.camera, &options, &earlier, NULL));
        static gp_anchor anchors[PIXELS];
        static bool anchored[PIXELS];
        for (int i = 0; i < PIXELS; i++) {
            gp_hit hit;
            CHECK_OK(gp_pick(picker, &jumble.camera, centre_of(i), &options.pick, &hit, NULL));
            anchored[i] = gp_anchor_from_hit(picker, &hit, &anchors[i], NULL) == GP_OK;
        }
        CHECK_OK(gp_scene_set_animation(jumble.scene, 1, 0, 0.37, NULL));
        gp_camera later = jumble.camera;
        later.eye.x += 0.1;
        CHECK_OK(gp_map_flow(picker, &earlier, WIDTH, HEIGHT, &later, NULL, &options,
                             &(gp_flow_layers){.flow = *flow, .visible = visible}, NULL));
        for (int i = 0; i < PIXELS; i++) {
            if (!anchored[i]) {
                CHECK(!visible[i] &&
                      (map.placement[i] == GP_NONE ? flow[i][0] == 0 : isnan(flow[i][0])));
                continue;
            }
            gp_anchor_state state;
            CHECK_OK(gp_anchor_locate(picker, map.placement[i], &anchors[i], &later, &options.pick,
                                      &state, NULL));
            seen += visible[i];
            disputed += visible[i] == state.hidden;
            if (!state.in_view) continue;
            CHECK_NEAR(centre_of(i).x + flow[i][0], state.pixel.x, 1e-3);
            CHECK_NEAR(centre_of(i).y + flow[i][1], state.pixel.y, 1e-3);
            moved += map.placement[i] == 1;
        }
        gp_picker_destroy(picker);
        gp_scene_destroy(jumble.scene);
    }
    CHECK(moved > 200 && seen > PIXELS && disputed <= seen / 100);
}

TEST(flow_goes_through_the_lens_and_ends_with_its_part)
{
    gp_mat4 place = test_placed(0, 0, 0, 1), shifted = test_placed(0.5, 0.25, 0, 1);
    gp_scene *scene = test_scene_of(&test_square, &place, 1);
    gp_picker *picker = gp_picker_create(scene, NULL, NULL);
    gp_placement placement;
    gp_scene_placements(scene, &placement, 1);
    gp_camera camera = facing_the_origin();
    gp_map_layers earlier = layers_of(&map);
    gp_flow_layers layers = {.flow = *flow, .visible = visible};
    CHECK_OK(gp_map_distorted(picker, &camera, &lenses[0], NULL, &earlier, NULL));
    CHECK_OK(gp_scene_set_transform(scene, placement, GP_NONE, GP_SPACE_WORLD, &shifted, NULL));
    CHECK_OK(
        gp_map_flow(picker, &earlier, WIDTH, HEIGHT, &camera, &lenses[0], NULL, &layers, NULL));
    size_t count = 0;
    for (int i = 0; i < PIXELS; i++) {
        if (map.placement[i] == GP_NONE) continue;
        gp_vec2 ideal = {camera.cx + 10 * map.position[i][0], camera.cy - 10 * map.position[i][1]};
        gp_vec2 from = gp_distort(&camera, &lenses[0], ideal);
        gp_vec2 to = gp_distort(&camera, &lenses[0], (gp_vec2){ideal.x + 5, ideal.y - 2.5});
        CHECK_NEAR(hypot(from.x - centre_of(i).x, from.y - centre_of(i).y), 0, 1e-9);
        CHECK_NEAR(hypot(flow[i][0] - (to.x - from.x), flow[i][1] - (to.y - from.y)), 0, 1e-5);
        count += visible[i];
    }
    CHECK(count > 350);

    CHECK_OK(gp_scene_remove(scene, placement, NULL));
    CHECK_OK(gp_map_flow(picker, &earlier, WIDTH, HEIGHT, &camera, NULL, NULL, &layers, NULL));
    CHECK(isnan(flow[PIXELS / 2][0]) && !visible[PIXELS / 2]);
    earlier.barycentric = NULL;
    CHECK_EQUAL(gp_map_flow(picker, &earlier, WIDTH, HEIGHT, &camera, NULL, NULL, &layers, NULL),
                GP_ERROR_ARGUMENT);
    gp_picker_destroy(picker);
    gp_scene_destroy(scene);
}
