#include "rig.h"

#include "headless.h"

#include <stdlib.h>
#include <unistd.h>

enum { WIDTH = 160, HEIGHT = 120 };

static rig drawn_rig(void)
{
    static headless *context;
    if (!context) context = headless_create(HEADLESS_ANY, NULL);
    REQUIRE(context != NULL);
    rig with =
        rig_create(NULL, &(gp_renderer_options){.get_proc_address = headless_get_proc_address});
    CHECK_OK(gp_view_resize(with.view, WIDTH, HEIGHT, 1, NULL));
    return with;
}

/* There is no window to draw into, so these tests update by themselves. */
static uint32_t update(rig *with)
{
    uint32_t needs;
    CHECK_OK(gp_view_update(with->view, 0, &needs, NULL));
    return needs;
}

static void settle(rig *with)
{
    for (int tries = 0; update(with) & GP_VIEW_NEEDS_UPDATE; tries++) {
        REQUIRE(tries < 30000);
        usleep(1000);
    }
}

/* How much redder than blue a pixel is. */
static int warmth(rig *with, gp_vec2 pixel)
{
    static uint8_t rgba[HEIGHT][WIDTH][4];
    update(with);
    CHECK_OK(gp_view_draw_pixels(with->view, **rgba, NULL));
    const uint8_t *at = rgba[(int)pixel.y][(int)pixel.x];
    return at[0] - at[2];
}

TEST(highlights_and_measurements_are_drawn)
{
    rig with = drawn_rig();
    gp_vec2 front = rig_pixel(&with, 0, 0, 0.5), side = rig_pixel(&with, 2, 0, 0.5);
    CHECK(abs(warmth(&with, front)) < 8);
    rig_click(&with, front, 0);
    rig_move(&with, side);
    CHECK(warmth(&with, front) > 15);
    CHECK(warmth(&with, side) < -10);
    CHANGE(&with, no_hover_highlight, true);
    CHECK(abs(warmth(&with, side)) < 8);
    CHECK_OK(gp_view_point_out(with.view, &(gp_target){.has_node = true, .node = SIDE}, NULL));
    CHECK(warmth(&with, side) < -10);

    gp_vec2 between = rig_pixel(&with, 1, 0.5, 0.5);
    CHECK_EQUAL(warmth(&with, between), 0);
    CHANGE(&with, tool, GP_TOOL_DISTANCE);
    rig_click(&with, rig_pixel(&with, -0.5, 0.5, 0.5), 0);
    rig_click(&with, rig_pixel(&with, 2.5, 0.5, 0.5), 0);
    CHECK(warmth(&with, between) > 80);
    rig_destroy(&with);
}

TEST(a_selection_shows_through_and_the_hover_does_not_dull_it)
{
    rig with = drawn_rig();
    gp_vec2 middle = rig_pixel(&with, 0, 0, 0.5);
    rig_click(&with, middle, 0);
    int hovered = warmth(&with, middle);
    rig_move(&with, (gp_vec2){2, 2});
    CHECK_EQUAL(warmth(&with, middle), hovered);
    rig_click(&with, middle, 0);
    CHECK_EQUAL(with.state->depth, 1);
    rig_move(&with, (gp_vec2){2, 2});
    CHECK(warmth(&with, middle) > 8 && warmth(&with, middle) < hovered);
    rig_destroy(&with);
}

TEST(a_new_hover_shades_nothing_again_and_any_other_change_does)
{
    rig with = drawn_rig();
    gp_vec2 front = rig_pixel(&with, 0, 0, 0.5), side = rig_pixel(&with, 2, 0, 0.5);
    int plain = warmth(&with, front);
    uint64_t whole = gp_renderer_get_stats(with.renderer).elements;
    rig_move(&with, side);
    CHECK_EQUAL(warmth(&with, front), plain);
    CHECK(gp_renderer_get_stats(with.renderer).elements < whole);

    gp_override red = {.has_color = true, .color = {1, 0, 0}};
    CHECK_OK(gp_scene_set_override(with.scene, &(gp_target){.has_node = true, .node = FRONT}, &red,
                                   NULL));
    CHECK(warmth(&with, front) > 80);
    CHECK_OK(gp_view_look_at(with.view, (gp_vec3){0, 9, 6}, (gp_vec3){0, 9, 0}, NULL));
    CHECK_EQUAL(warmth(&with, front), 0);
    rig_destroy(&with);
}

TEST(the_gpu_answers_a_later_update_and_agrees_with_the_ray)
{
    rig with = drawn_rig();
    for (gp_method method = GP_METHOD_ID_PIXEL; method <= GP_METHOD_ID_VIEW; method++) {
        test_case("method %d", method);
        CHANGE(&with, method, method);
        rig_move(&with, rig_pixel(&with, 2, 0.2, 0.5));
        CHECK(update(&with) & GP_VIEW_NEEDS_UPDATE);
        CHECK_EQUAL(with.state->hover.node, GP_NONE);
        settle(&with);
        CHECK_EQUAL(with.state->hover.node, SIDE);

        /* A move while an answer is owed is asked about afterwards. */
        rig_move(&with, (gp_vec2){2, 2});
        update(&with);
        rig_move(&with, rig_pixel(&with, 0.3, 0.1, 0.5));
        settle(&with);
        CHECK_EQUAL(with.state->hover.node, FRONT);

        rig_move(&with, rig_pixel(&with, 2, 0.2, 0.5));
        update(&with);
        gp_view_pointer(with.view, GP_POINTER_LEAVE, 1, GP_BUTTON_LEFT, 0, 0, 0);
        CHECK(!(update(&with) & GP_VIEW_NEEDS_UPDATE));
        CHECK_EQUAL(with.state->hover.node, GP_NONE);
    }
    rig_move(&with, rig_pixel(&with, 2, 0.2, 0.5));
    update(&with);
    CHECK_OK(gp_scene_remove(with.scene, 0, NULL));
    settle(&with);
    CHECK_EQUAL(with.state->hover.node, GP_NONE);
    rig_destroy(&with);
}

static int alpha_at(rig *with, gp_vec2 pixel)
{
    static uint8_t rgba[HEIGHT][WIDTH][4];
    CHECK_OK(gp_view_draw_pixels(with->view, **rgba, NULL));
    return rgba[(int)pixel.y][(int)pixel.x][3];
}

TEST(a_hidden_or_ghosted_face_leaves_the_picture_and_the_id_buffer_and_its_neighbour_stays)
{
    rig with = drawn_rig();
    gp_vec2 front = rig_pixel(&with, 2.3, 0.1, 0.5), left = rig_pixel(&with, 1.5, 0.1, 0);
    gp_highlight face = {{.has_node = true, .node = SIDE, .has_primitive = true},
                         (uint32_t[]){0, 1},
                         .element_count = 2};
    for (gp_presence presence = GP_PRESENCE_HIDDEN; presence <= GP_PRESENCE_GHOST; presence++) {
        CHECK_OK(gp_view_set_visibility(with.view, &face, 1, presence, false, NULL));
        CHECK_NEAR(alpha_at(&with, front), presence == GP_PRESENCE_GHOST ? 38 : 0, 2);
        CHECK_EQUAL(alpha_at(&with, left), 255);
        for (gp_id_pass pass = 0; pass <= GP_ID_PASS_VIEW; pass++) {
            gp_hit hit;
            gp_gpu_pick_options options = {.pass = pass};
            CHECK_OK(
                gp_renderer_pick(with.renderer, &with.state->camera, front, &options, &hit, NULL));
            CHECK_EQUAL(hit.node, GP_NONE);
            CHECK_OK(
                gp_renderer_pick(with.renderer, &with.state->camera, left, &options, &hit, NULL));
            CHECK_EQUAL(hit.node, SIDE);
        }
    }
    rig_destroy(&with);
}
