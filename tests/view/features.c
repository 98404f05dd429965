#include "feature_strip.h"
#include "rig.h"

#include "headless.h"

enum { WIDTH = 96, HEIGHT = 64 };

/* The strip in place of the cubes, as placement 1. */
static rig strip_rig(int32_t set)
{
    static headless *context;
    if (!context) context = headless_create(HEADLESS_ANY, NULL);
    REQUIRE(context != NULL);
    rig with =
        rig_create(NULL, &(gp_renderer_options){.get_proc_address = headless_get_proc_address});
    gp_model *strip = test_feature_strip();
    CHECK_OK(gp_scene_add(with.scene, strip, NULL, NULL, NULL));
    gp_model_release(strip);
    CHECK_OK(gp_scene_remove(with.scene, 0, NULL));
    CHECK_OK(gp_view_resize(with.view, WIDTH, HEIGHT, 1, NULL));
    CHECK_OK(gp_view_look_at(with.view, (gp_vec3){0, 0, 6}, (gp_vec3){0, 0, 0}, NULL));
    CHANGE(&with, draw, ((gp_draw_options){.background = {0, 0, 0, 1}}));
    CHANGE(&with, grain, GP_GRAIN_FEATURE);
    CHANGE(&with, feature_set, set);
    return with;
}

static gp_vec2 column(const rig *with, int i)
{
    return rig_pixel(with, i - 1.5, 0.3, 0);
}

/* Each column as white, green, orange, blue, a ghost (:) or gone (.). Both picks must agree. */
static const char *picture(rig *with)
{
    static uint8_t rgba[HEIGHT][WIDTH][4];
    static gp_id ids[HEIGHT][WIDTH];
    static char seen[5];
    uint32_t needs;
    CHECK_OK(gp_view_update(with->view, 0, &needs, NULL));
    CHECK_OK(gp_view_draw_pixels(with->view, **rgba, NULL));
    CHECK_OK(gp_renderer_read_ids(with->renderer, &with->state->camera, 0, 0, WIDTH, HEIGHT, NULL,
                                  *ids, NULL));
    for (int i = 0; i < 4; i++) {
        gp_vec2 pixel = column(with, i);
        const uint8_t *at = rgba[(int)pixel.y][(int)pixel.x];
        seen[i] = (char)(at[1] < 20           ? '.'
                         : at[1] - at[0] > 90 ? 'g'
                         : at[0] - at[2] > 10 ? 'o'
                         : at[2] - at[0] > 10 ? 'b'
                         : at[1] < 180        ? ':'
                                              : 'w');
        bool is_solid = seen[i] != '.' && seen[i] != ':';
        CHECK_EQUAL(rig_node_at(with, pixel) == 0, is_solid);
        CHECK_EQUAL(ids[(int)pixel.y][(int)pixel.x].node == 0, is_solid);
    }
    return seen;
}

static void set_selected(rig *with, gp_presence presence, bool others)
{
    CHECK_OK(gp_view_set_visibility(with->view, NULL, 0, presence, others, NULL));
    CHECK_OK(gp_view_select(with->view, NULL, 0, GP_SELECT_REPLACE, NULL));
    gp_view_pointer(with->view, GP_POINTER_LEAVE, 0, GP_BUTTON_LEFT, 0, 0, 0);
}

TEST(a_feature_is_hovered_selected_coloured_and_hidden_in_a_texture_too)
{
    static const char *const wanted[2][7] = {
        {"bwbw", "obow", "gwgw", "g.gw", "g.g.", ":w:w", "wwww"},
        {"bwww", "obww", "gwww", "g.ww", "g...", ":www", "wwww"}};
    for (int32_t set = 0; set < 2; set++) {
        test_case("set %d", set);
        rig with = strip_rig(set);
        const gp_view_state *state = with.state;
        rig_move(&with, column(&with, 0));
        CHECK_TEXT(picture(&with), wanted[set][0]);
        rig_click(&with, column(&with, 0), 0);
        rig_move(&with, column(&with, 1));
        CHECK_TEXT(picture(&with), wanted[set][1]);
        CHECK_OK(gp_scene_set_color(with.scene, state->selection, state->selection_count,
                                    &(gp_vec3){0, 1, 0}, NULL));
        set_selected(&with, GP_PRESENCE_SHOWN, false);
        CHECK_TEXT(picture(&with), wanted[set][2]);
        rig_click(&with, column(&with, 1), 0);
        set_selected(&with, GP_PRESENCE_HIDDEN, false);
        CHECK_TEXT(picture(&with), wanted[set][3]);
        rig_click(&with, column(&with, 0), 0);
        set_selected(&with, GP_PRESENCE_HIDDEN, true);
        CHECK_TEXT(picture(&with), wanted[set][4]);
        CHECK_OK(gp_view_show_all(with.view, NULL));
        CHECK_OK(gp_scene_clear_overrides(with.scene, GP_NONE, NULL));
        rig_click(&with, column(&with, 0), 0);
        set_selected(&with, GP_PRESENCE_GHOST, false);
        CHECK_TEXT(picture(&with), wanted[set][5]);
        CHECK_OK(gp_view_show_all(with.view, NULL));
        CHECK_TEXT(picture(&with), wanted[set][6]);
        rig_destroy(&with);
    }
}

TEST(a_box_takes_whole_features)
{
    rig with = strip_rig(0);
    CHANGE(&with, tool, GP_TOOL_BOX);
    gp_vec2 path[] = {rig_pixel(&with, -2.5, 0.8, 0), rig_pixel(&with, -1.3, -0.5, 0)};
    gp_view_pointer(with.view, GP_POINTER_DOWN, 0, GP_BUTTON_LEFT, path[0].x, path[0].y, 0);
    gp_view_pointer(with.view, GP_POINTER_MOVE, 0, GP_BUTTON_LEFT, path[1].x, path[1].y, 0);
    gp_view_pointer(with.view, GP_POINTER_UP, 0, GP_BUTTON_LEFT, path[1].x, path[1].y, 0);
    gp_view_pointer(with.view, GP_POINTER_LEAVE, 0, GP_BUTTON_LEFT, 0, 0, 0);
    CHECK_TEXT(picture(&with), "owow");
    rig_destroy(&with);
}

TEST(the_key_5_chooses_features_and_then_each_set)
{
    rig with = strip_rig(0);
    CHECK(gp_view_key(with.view, '1', 0));
    for (int32_t press = 0; press < 4; press++) {
        CHECK(gp_view_key(with.view, '5', 0) && rig_events(&with) & BIT(SETTINGS));
        CHECK_EQUAL(with.state->settings.grain, GP_GRAIN_FEATURE);
        CHECK_EQUAL(with.state->settings.feature_set, press % 3);
    }
    rig_destroy(&with);
    with = rig_create(NULL, NULL);
    CHECK(!gp_view_key(with.view, '5', 0) && with.state->settings.grain == GP_GRAIN_OBJECT);
    rig_destroy(&with);
}

TEST(a_feature_has_its_own_presence)
{
    for (int32_t set = 0; set < 2; set++) {
        test_case("set %d", set);
        rig with = strip_rig(set);
        gp_highlights found[2] = {0};
        for (int i = 0; i < 2; i++) {
            rig_click(&with, column(&with, i), 0);
            CHECK_OK(gp_feature_find(with.scene, &with.state->click, set, &found[i], NULL));
        }
        set_selected(&with, GP_PRESENCE_HIDDEN, false);
        for (int i = 0; i < 2; i++)
            CHECK_EQUAL(gp_view_get_item_presences(with.view, found[i].items, found[i].count),
                        1U << (i ? GP_PRESENCE_HIDDEN : GP_PRESENCE_SHOWN));
        CHECK_OK(gp_view_set_visibility(with.view, found[1].items, found[1].count,
                                        GP_PRESENCE_GHOST, true, NULL));
        for (int i = 0; i < 2; i++) {
            CHECK_EQUAL(gp_view_get_item_presences(with.view, found[i].items, found[i].count),
                        1U << (i ? GP_PRESENCE_SHOWN : GP_PRESENCE_GHOST));
            gp_highlights_free(&found[i]);
        }
        rig_destroy(&with);
    }
}
