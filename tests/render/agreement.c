/* The picture, the id buffer and the CPU's ray must tell the same story. */
#include "deformed_model.h"
#include "device.h"

/* Few, because each renderer compiles its programs anew. Three have caps. In 10 a point ties with
 * a line at another distance, and in 89 and 134 a sliver lies beside a pixel's centre. */
static const uint64_t seeds[] = {6, 10, 15, 24, 51, 89, 134};

static gp_id ids[SIDE][SIDE];

static bool same_part(const gp_hit *a, const gp_hit *b)
{
    return a->kind == b->kind && a->placement == b->placement && a->node == b->node &&
           a->instance == b->instance && a->primitive == b->primitive;
}

/* What hits are ordered by: a point or a line counts as nearer by the radius. */
static double rank_of(const gp_hit *hit, const gp_camera *camera, double radius)
{
    if (hit->kind != GP_HIT_POINT && hit->kind != GP_HIT_LINE) return hit->distance;
    gp_vec3 at = hit->position, eye = camera->eye, axis = camera->forward;
    double depth = (at.x - eye.x) * axis.x + (at.y - eye.y) * axis.y + (at.z - eye.z) * axis.z;
    return hit->distance -
           (radius > 0 ? radius : 4) / camera->fy * (camera->orthographic ? 1 : depth);
}

/* The CPU's answer. False for the misses that docs/gpu-picking.md explains: it changes within
 * `reach` pixels, or all but ties with the next hit. */
static bool is_clear(gp_picker *picker, const gp_camera *camera, gp_vec2 at, double reach,
                     const gp_pick_options *options, gp_hit *hit)
{
    static gp_hits hits;
    CHECK_OK(gp_pick(picker, camera, at, options, hit, NULL));
    for (int i = 0; i < 8; i++) {
        gp_hit beside;
        gp_vec2 pixel = {at.x + reach * cos(i * M_PI / 4), at.y + reach * sin(i * M_PI / 4)};
        CHECK_OK(gp_pick(picker, camera, pixel, options, &beside, NULL));
        if (!same_part(hit, &beside) || hit->element != beside.element) return false;
    }
    CHECK_OK(gp_drill(picker, camera, at, options, &hits, NULL));
    bool ties = hits.count > 1 && fabs(rank_of(&hits.items[1], camera, options->radius) -
                                       rank_of(&hits.items[0], camera, options->radius)) <
                                      1e-4 * (1 + fabs(hit->distance));
    gp_hits_free(&hits);
    return !ties;
}

/* Whether the id buffer names a triangle that passes just beside a pixel's centre. The rays of
 * is_clear can all miss a sliver. */
static bool is_beside_named(rig *with, gp_vec2 at, const gp_pick_options *options)
{
    gp_hit hit;
    gp_vec2 spot;
    gp_gpu_pick_options view = {.pass = GP_ID_PASS_VIEW, .pick = *options};
    CHECK_OK(gp_renderer_pick(with->renderer, &with->camera, at, &view, &hit, NULL));
    if (hit.kind != GP_HIT_TRIANGLE || !gp_camera_project(&with->camera, hit.position, &spot))
        return false;
    double away = hypot(spot.x - at.x, spot.y - at.y);
    return away > 1e-6 && away < 1.0 / 16;
}

typedef struct tally {
    int hits, misses, caps, marks, wrong;
} tally;

static void count(tally *sum, const gp_hit *hit, bool agrees)
{
    sum->hits += hit->kind != GP_HIT_NONE;
    sum->misses += hit->kind == GP_HIT_NONE;
    sum->caps += hit->kind == GP_HIT_CAP;
    sum->marks += hit->kind == GP_HIT_POINT || hit->kind == GP_HIT_LINE;
    sum->wrong += !agrees;
}

/* Over the whole view. Points and lines have one size in all three. */
static void compare_views(rig *with, tally *sum)
{
    gp_picker *picker = gp_picker_create(with->scene, NULL, NULL);
    gp_pick_options options = {.purpose = GP_PURPOSE_SEE, .radius = 1.5};
    with->draw.samples = 1;
    with->draw.point_size = with->draw.line_width = 3;
    rig_draw(with);
    CHECK_OK(gp_renderer_read_ids(with->renderer, &with->camera, 0, 0, SIDE, SIDE, &options, *ids,
                                  NULL));
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        gp_hit hit;
        gp_vec2 at = {x + 0.5, y + 0.5};
        if (!is_clear(picker, &with->camera, at, 0.1, &options, &hit)) continue;
        const gp_id *id = &ids[y][x];
        bool is_hit = hit.kind != GP_HIT_NONE;
        bool agrees = id->placement == hit.placement && id->node == hit.node &&
                      id->instance == hit.instance && id->primitive == hit.primitive &&
                      (!is_hit || id->element == (int32_t)hit.element) &&
                      with->pixels[y][x][3] == (is_hit ? 255 : 0);
        if (agrees || !is_beside_named(with, at, &options)) count(sum, &hit, agrees);
    }
    gp_picker_destroy(picker);
}

static rig *rig_of_jumble(uint64_t seed)
{
    test_jumble jumble = test_jumble_create(seed, SIDE, SIDE, (gp_allocator){0});
    rig *with = rig_create(jumble.scene, (gp_device_limits){0});
    with->camera = jumble.camera;
    gp_section section = gp_scene_get_section(with->scene);
    section.cap = seed % 3 == 0;
    CHECK_OK(gp_scene_set_section(with->scene, &section, NULL));
    return with;
}

TEST(coverage_ids_and_rays_agree_on_animated_and_cut_out_scenes)
{
    tally sum = {0};
    for (size_t number = 0; number < COUNT_OF(seeds); number++) {
        uint64_t seed = seeds[number];
        rig *with = rig_of_jumble(seed);
        CHECK_OK(gp_scene_clear_overrides(with->scene, GP_NONE, NULL));
        compare_views(with, &sum);
        CHECK_OK(gp_scene_set_animation(with->scene, 1, 0, 0.37, NULL));
        compare_views(with, &sum);
        rig_destroy(with);
    }
    CHECK(sum.hits > 5000 && sum.misses > 1000 && sum.caps > 20 && sum.marks > 200);
    CHECK_EQUAL(sum.wrong, 0);
}

TEST(they_agree_on_deformed_meshes_even_when_split_over_small_textures)
{
    for (uint32_t texture_size = 0; texture_size <= 64; texture_size += 64) {
        test_case("textures of %u", texture_size);
        tally sum = {0};
        rig *with = rig_create(scene_with(test_deformed_model(5, 40), (gp_allocator){0}),
                               (gp_device_limits){.texture_size = texture_size});
        with->camera.fx = with->camera.fy = SIDE;
        CHECK_OK(gp_scene_set_animation(with->scene, 0, 0, 0.6, NULL));
        compare_views(with, &sum);
        CHECK(sum.hits > 200);
        CHECK_EQUAL(sum.wrong, 0);
        rig_destroy(with);
    }
}

static gp_hit await(gp_renderer *renderer, uint32_t ticket)
{
    gp_hit hit = {0};
    bool ready = false;
    CALL(Finish)();
    CHECK_OK(gp_renderer_pick_poll(renderer, ticket, &ready, &hit, NULL));
    CHECK(ready);
    return hit;
}

static bool same_hit(const gp_hit *a, const gp_hit *b)
{
    return same_part(a, b) && a->element == b->element && a->distance == b->distance &&
           memcmp(&a->position, &b->position, sizeof a->position) == 0 &&
           memcmp(&a->normal, &b->normal, sizeof a->normal) == 0 && a->uv.x == b->uv.x;
}

TEST(every_pass_gives_the_rays_own_hit_with_or_without_waiting)
{
    tally sum = {0};
    for (size_t number = 0; number < COUNT_OF(seeds); number++) {
        uint64_t seed = seeds[number];
        rig *with = rig_of_jumble(seed);
        gp_picker *picker = gp_picker_create(with->scene, NULL, NULL);
        for (uint64_t random = seed, i = 0; i < 60; i++) {
            gp_gpu_pick_options options = {
                .pass = i % 10 < 3 ? (gp_id_pass)(i % 10) : GP_ID_PASS_PIXEL,
                .pick = {.back_faces = i % 4 == 0, .max_distance = i % 7 ? 0 : 4}};
            gp_vec2 at = {test_random(&random, 1, SIDE - 1), test_random(&random, 1, SIDE - 1)};
            gp_vec2 meant = at;
            if (options.pass == GP_ID_PASS_VIEW)
                meant = (gp_vec2){floor(at.x) + 0.5, floor(at.y) + 0.5};
            gp_hit wanted, got;
            if (!is_clear(picker, &with->camera, meant, 0.05, &options.pick, &wanted)) continue;
            uint32_t ticket = 0;
            CHECK_OK(
                gp_renderer_pick_begin(with->renderer, &with->camera, at, &options, &ticket, NULL));
            CHECK_OK(gp_renderer_pick(with->renderer, &with->camera, at, &options, &got, NULL));
            gp_hit later = await(with->renderer, ticket);
            CHECK(same_hit(&later, &got));
            bool agrees = same_hit(&got, &wanted);
            if (agrees || options.pass != GP_ID_PASS_VIEW ||
                !is_beside_named(with, meant, &options.pick))
                count(&sum, &wanted, agrees);
        }
        gp_picker_destroy(picker);
        rig_destroy(with);
    }
    CHECK(sum.hits > 100 && sum.misses > 20 && sum.marks > 10);
    CHECK_EQUAL(sum.wrong, 0);
}

TEST(a_fenced_answer_belongs_to_the_pose_and_camera_that_were_asked_about)
{
    gp_mat4 place = test_placed(0, 0, 1, 1), away = test_placed(50, 0, -3, 2);
    rig *with = rig_create(test_scene_of(&test_square, &place, 1), (gp_device_limits){0});
    uint32_t before = 0, after = 0, outside = 0, dropped = 0;
    gp_vec2 at = rig_pixel(0.5, -0.25);
    CHECK_OK(gp_renderer_pick_begin(with->renderer, &with->camera, at, NULL, &before, NULL));
    CHECK_OK(gp_renderer_pick_begin(with->renderer, &with->camera, (gp_vec2){-1, 9}, NULL, &outside,
                                    NULL));
    CHECK_OK(gp_renderer_pick_begin(with->renderer, &with->camera, at, NULL, &dropped, NULL));
    CHECK_OK(gp_scene_set_transform(with->scene, 0, 0, GP_SPACE_LOCAL, &away, NULL));
    CHECK_OK(gp_renderer_pick_begin(with->renderer, &with->camera, at, NULL, &after, NULL));
    with->camera.eye.x = 7;
    rig_draw(with);
    gp_renderer_pick_cancel(with->renderer, dropped);
    CHECK_EQUAL(await(with->renderer, after).kind, GP_HIT_NONE);
    CHECK_EQUAL(await(with->renderer, outside).kind, GP_HIT_NONE);
    gp_hit hit = await(with->renderer, before);
    CHECK_VEC3(hit.position, 0.5, -0.25, 1, 1e-12);
    bool ready;
    CHECK_EQUAL(gp_renderer_pick_poll(with->renderer, before, &ready, &hit, NULL),
                GP_ERROR_ARGUMENT);
    CHECK_EQUAL(gp_renderer_pick_poll(with->renderer, dropped, &ready, &hit, NULL),
                GP_ERROR_ARGUMENT);
    rig_destroy(with);
}

TEST(the_last_of_surfaces_that_tie_wins_and_a_nearer_one_beats_it)
{
    gp_mat4 places[] = {test_placed(0, 0, 0, 1), test_placed(0.5, 0, 0, 1),
                        test_placed(0, 0, -1e-5, 2)};
    rig *with = rig_create(test_scene_of(&test_square, places, 3), (gp_device_limits){0});
    CHECK_OK(
        gp_camera_look_at((gp_vec3){0, 0, 10}, (gp_vec3){0, 0, 0},
                          &(gp_camera_options){.width = SIDE, .height = SIDE, .fov = 2 * atan(0.2)},
                          &with->camera, NULL));
    CHECK_EQUAL(rig_pick(with, 0.2, 0.1).node, 1);
    CHECK_EQUAL(rig_pick(with, -0.8, 0.1).node, 0);
    rig_destroy(with);
}

TEST(a_tie_goes_to_the_last_placement_however_many_came_before)
{
    gp_mat4 place = test_placed(0, 0, 0, 1);
    rig *with = rig_create(test_scene_of(&test_square, &place, 1), (gp_device_limits){0});
    gp_model *model = gp_scene_model(with->scene, 0);
    for (gp_placement next = 1; next <= 4096; next++) {
        CHECK_OK(gp_scene_add(with->scene, model, NULL, NULL, NULL));
        if (next < 4095) CHECK_OK(gp_scene_remove(with->scene, next, NULL));
    }
    CHECK_EQUAL(rig_pick(with, 0.2, 0.1).placement, 4096);
    rig_destroy(with);
}

TEST(a_centimetre_on_a_vast_plain_is_picked_far_from_the_origin)
{
    gp_mat4 places[] = {test_placed(6.4e6 + 9000, -7000, 0, 35000),
                        test_placed(6.4e6, 0, 0.01, 0.005)};
    rig *with = rig_create(test_scene_of(&test_square, places, 2), (gp_device_limits){0});
    CHECK_OK(gp_camera_look_at((gp_vec3){6.4e6 + 0.2, -0.6, 0.7}, (gp_vec3){6.4e6, 0, 0.01},
                               &(gp_camera_options){.up = {0, 0, 1}}, &with->camera, NULL));
    for (int i = 0; i < 40; i++) {
        gp_hit hit;
        gp_vec2 at = {400 + 9.7 * i, 300 - 7.1 * i};
        CHECK_OK(gp_renderer_pick(with->renderer, &with->camera, at, NULL, &hit, NULL));
        CHECK_EQUAL(hit.node, i == 0);
    }
    rig_destroy(with);
}

TEST(a_rectangle_of_ids_is_that_of_the_whole_view)
{
    rig *with = rig_of_jumble(2);
    gp_id some[20][30];
    CHECK_OK(
        gp_renderer_read_ids(with->renderer, &with->camera, 0, 0, SIDE, SIDE, NULL, *ids, NULL));
    CHECK_OK(
        gp_renderer_read_ids(with->renderer, &with->camera, 25, 17, 30, 20, NULL, *some, NULL));
    int hits = 0;
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 30; x++) {
            CHECK_EQUAL(some[y][x].node, ids[17 + y][25 + x].node);
            hits += some[y][x].node != GP_NONE;
        }
    CHECK(hits > 20);
    CHECK_EQUAL(
        gp_renderer_read_ids(with->renderer, &with->camera, 40, 0, 30, 20, NULL, *some, NULL),
        GP_ERROR_ARGUMENT);
    rig_destroy(with);
}
