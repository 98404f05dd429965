#include "rig.h"

static const gp_vec2 centre = {410, 305}, nowhere = {20, 20};

TEST(clicks_select_step_behind_toggle_and_clear)
{
    rig with = rig_create(NULL, NULL);
    gp_vec2 side = rig_pixel(&with, 2, 0, 0.5);
    const struct {
        gp_vec2 pixel;
        uint32_t modifiers;
        const char *selected;
        uint32_t depth;
    } steps[] = {{centre, 0, "0", 0},
                 {{411, 306}, 0, "1", 1},
                 {centre, 0, "0", 0},
                 {centre, 0, "1", 1},
                 {side, GP_MODIFIER_SHIFT, "12", 0},
                 {centre, GP_MODIFIER_SHIFT, "012", 0},
                 {centre, GP_MODIFIER_SHIFT, "12", 0},
                 {centre, 0, "0", 0},
                 {nowhere, 0, "", 0}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        test_case("step %zu", i);
        rig_click(&with, steps[i].pixel, steps[i].modifiers);
        CHECK_TEXT(rig_selected(&with), steps[i].selected);
        CHECK_EQUAL(with.state->depth, steps[i].depth);
        CHECK_EQUAL(rig_events(&with), BIT(CLICK) | BIT(SELECT));
    }
    rig_click(&with, nowhere, 0);
    CHECK_EQUAL(rig_events(&with), BIT(CLICK));
    rig_destroy(&with);
}

TEST(stepping_counts_an_object_once_and_each_of_its_faces)
{
    rig with = rig_create(NULL, NULL);
    CHANGE(&with, pick.back_faces, true);
    for (int i = 0; i < 3; i++) {
        rig_click(&with, centre, 0);
        CHECK_EQUAL(with.state->click.node, i % 2);
    }
    CHANGE(&with, grain, GP_GRAIN_FACE);
    for (int i = 0; i < 5; i++) {
        rig_click(&with, centre, 0);
        CHECK_NEAR(with.state->click.position.z, 0.5 - i % 4, 1e-9);
    }
    rig_destroy(&with);
}

TEST(each_grain_takes_its_share_of_a_cube)
{
    static const size_t counts[] = {0, 2, 12, 1};
    rig with = rig_create(NULL, NULL);
    for (uint32_t grain = 0; grain < 4; grain++) {
        test_case("grain %u", grain);
        CHECK(gp_view_key(with.view, '1' + grain, 0));
        rig_click(&with, centre, 0);
        REQUIRE(with.state->selection_count == 1);
        CHECK_EQUAL(with.state->selection->element_count, counts[grain]);
    }
    rig_destroy(&with);
}

TEST(boxes_and_lassos_select_add_and_can_be_cancelled)
{
    rig with = rig_create(NULL, NULL);
    const gp_vec2 middle[] = {{380, 280}, {300, 200}, {430, 330}};
    rig_drag(&with, GP_BUTTON_LEFT, middle, 3, GP_MODIFIER_CONTROL);
    CHECK_TEXT(rig_selected(&with), "0");
    CHANGE(&with, tool, GP_TOOL_BOX);
    CHANGE(&with, select_through, true);
    rig_drag(&with, GP_BUTTON_TOUCH, middle, 3, 0);
    CHECK_TEXT(rig_selected(&with), "01");

    /* Its bounds hold every cube, and it only the one at the side. */
    const gp_vec2 hook[] = {{100, 50}, {780, 50}, {780, 500}, {560, 500}, {560, 100}, {100, 100}};
    CHANGE(&with, tool, GP_TOOL_LASSO);
    rig_drag(&with, GP_BUTTON_LEFT, hook, COUNT_OF(hook), GP_MODIFIER_SHIFT);
    CHECK_TEXT(rig_selected(&with), "012");
    rig_drag(&with, GP_BUTTON_LEFT, hook, COUNT_OF(hook), 0);
    CHECK_TEXT(rig_selected(&with), "2");
    CHECK_EQUAL(rig_events(&with), BIT(SELECT));

    CHANGE(&with, tool, GP_TOOL_BOX);
    for (int by_key = 0; by_key < 2; by_key++) {
        gp_view_pointer(with.view, GP_POINTER_DOWN, 1, GP_BUTTON_LEFT, 0, 0, 0);
        rig_move(&with, centre);
        if (by_key) CHECK(gp_view_key(with.view, GP_KEY_ESCAPE, 0));
        gp_view_pointer(with.view, by_key ? GP_POINTER_UP : GP_POINTER_CANCEL, 1, GP_BUTTON_LEFT,
                        500, 500, 0);
        CHECK_EQUAL(rig_events(&with), 0);
        CHECK(!with.state->dragging);
    }
    CHANGE(&with, grain, GP_GRAIN_ELEMENT);
    CHANGE(&with, select_through, false);
    rig_drag(&with, GP_BUTTON_LEFT, middle, 3, 0);
    CHECK_EQUAL(with.state->selection->element_count, 2);
    rig_destroy(&with);
}

TEST(a_box_takes_whole_faces_and_pieces)
{
    static const struct {
        gp_grain grain;
        bool inside;
        gp_vec2 from, to;
        size_t elements;
    } cases[] = {{GP_GRAIN_ELEMENT, false, {440, 300}, {450, 305}, 1},
                 {GP_GRAIN_FACE, false, {440, 300}, {450, 305}, 2},
                 {GP_GRAIN_PIECE, false, {440, 300}, {450, 305}, 12},
                 {GP_GRAIN_FACE, true, {440, 300}, {450, 305}, 0},
                 {GP_GRAIN_FACE, true, {300, 200}, {500, 400}, 2},
                 {GP_GRAIN_PIECE, true, {300, 200}, {500, 400}, 12},
                 {GP_GRAIN_PIECE, true, {300, 200}, {460, 400}, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("row %zu", i);
        rig with = rig_create(NULL, NULL);
        CHANGE(&with, grain, cases[i].grain);
        CHANGE(&with, select_inside, cases[i].inside);
        gp_vec2 path[] = {cases[i].from, cases[i].to};
        rig_drag(&with, GP_BUTTON_LEFT, path, 2, GP_MODIFIER_CONTROL);
        CHECK_EQUAL(with.state->selection_count, cases[i].elements > 0);
        if (with.state->selection_count)
            CHECK_EQUAL(with.state->selection->element_count, cases[i].elements);
        rig_destroy(&with);
    }
}

static void choose(rig *with, gp_target target, gp_select_mode mode)
{
    CHECK_OK(gp_view_select(with->view, &(gp_highlight){.target = target}, 1, mode, NULL));
}

TEST(a_part_is_one_thing_however_it_is_named)
{
    const gp_target names[] = {{.has_node = true, .node = FRONT},
                               {.has_node = true, .node = FRONT, .has_primitive = true},
                               node_target(FRONT)};
    rig with = rig_create(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        test_case("name %zu", i);
        rig_click(&with, centre, 0);
        choose(&with, names[i], GP_SELECT_TOGGLE);
        CHECK_TEXT(rig_selected(&with), "");
        rig_click(&with, centre, 0);
        choose(&with, names[i], GP_SELECT_ADD);
        CHECK_TEXT(rig_selected(&with), "0");
        rig_click(&with, centre, GP_MODIFIER_CONTROL);
        CHECK_TEXT(rig_selected(&with), i ? "" : "1");
    }
    choose(&with, (gp_target){0}, GP_SELECT_REPLACE);
    choose(&with, node_target(BEHIND), GP_SELECT_TOGGLE);
    CHECK_TEXT(rig_selected(&with), "02");
    CHANGE(&with, grain, GP_GRAIN_FACE);
    CHANGE(&with, select_adds, true);
    rig_click(&with, centre, 0);
    CHECK_TEXT(rig_selected(&with), "02");
    CHECK_EQUAL(with.state->selection->element_count, 10);
    rig_destroy(&with);
}

TEST(a_click_has_its_own_size_and_follows_the_pose)
{
    rig with = rig_create(NULL, NULL);
    rig_click(&with, centre, 0);
    CHECK_VEC3(gp_view_selection_bounds(with.view).min, -0.5, -0.5, -0.5, 0);
    rig_click(&with, rig_pixel(&with, 2, 0.25, 0.5), 0);
    CHECK_OK(gp_scene_set_animation(with.scene, 0, 0, 1, NULL));
    const gp_hit *hit = &gp_view_get_state(with.view)->click;
    CHECK_VEC3(hit->position, 2, 1.25, 0.5, 1e-9);
    CHECK_NEAR(hit->distance, sqrt(4 + 1.25 * 1.25 + 5.5 * 5.5), 1e-9);
    rig_destroy(&with);
}

TEST(the_selection_agrees_with_bit_sets_under_random_changes)
{
    rig with = rig_create(NULL, NULL);
    uint32_t wanted[3] = {0};
    uint64_t seed = 5;
    for (int step = 0; step < 2000; step++) {
        test_case("step %d", step);
        gp_highlight items[4];
        uint32_t elements[4][3], given[3] = {0}, got[3] = {0};
        size_t count = test_random_below(&seed, 5);
        for (size_t i = 0; i < count; i++) {
            int32_t node = (int32_t)test_random_below(&seed, 3);
            items[i] =
                (gp_highlight){.target = {.has_node = true, .node = node, .has_primitive = true},
                               .elements = elements[i],
                               .element_count = 1 + test_random_below(&seed, 3)};
            for (size_t n = 0; n < items[i].element_count; n++)
                given[node] |= 1U << (elements[i][n] = test_random_below(&seed, 6));
        }
        gp_select_mode mode = (gp_select_mode)test_random_below(&seed, 3);
        uint64_t revision = with.state->selection_revision;
        CHECK_OK(gp_view_select(with.view, items, count, mode, NULL));
        for (size_t i = 0; i < with.state->selection_count; i++) {
            const gp_highlight *item = &with.state->selection[i];
            CHECK(i == 0 || item[-1].target.node < item->target.node);
            for (size_t n = 0; n < item->element_count; n++) {
                CHECK(n == 0 || item->elements[n - 1] < item->elements[n]);
                got[item->target.node] |= 1U << item->elements[n];
            }
        }
        bool changed = false;
        for (int node = 0; node < 3; node++) {
            uint32_t old = wanted[node];
            bool removes = mode == GP_SELECT_TOGGLE && !(given[node] & ~old);
            wanted[node] = mode == GP_SELECT_REPLACE ? given[node]
                           : removes                 ? old & ~given[node]
                                                     : old | given[node];
            changed |= wanted[node] != old;
            CHECK_EQUAL(got[node], wanted[node]);
        }
        CHECK_EQUAL(with.state->selection_revision - revision, changed);
    }
    CHECK_EQUAL(rig_events(&with), 0);
    rig_destroy(&with);
}

TEST(a_bad_item_changes_nothing)
{
    static const uint32_t past_the_end = 12;
    const gp_highlight bad[] = {
        {.target = node_target(9)},
        {.target = {.placement = 3}},
        {.target = node_target(FRONT), .elements = &past_the_end, .element_count = 1},
        {.target = {.has_node = true, .has_primitive = true},
         .elements = &past_the_end,
         .element_count = 1},
        {.target = {.has_node = true, .node = EYE, .has_primitive = true},
         .elements = &past_the_end,
         .element_count = 1},
    };
    rig with = rig_create(NULL, NULL);
    rig_click(&with, centre, 0);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        test_case("row %zu", i);
        CHECK_EQUAL(gp_view_select(with.view, &bad[i], 1, GP_SELECT_REPLACE, NULL),
                    GP_ERROR_ARGUMENT);
        CHECK_TEXT(rig_selected(&with), "0");
    }
    rig_destroy(&with);
}

TEST(hover_wakes_the_host_only_when_the_thing_changes)
{
    rig with = rig_create(NULL, NULL);
    CHECK_EQUAL(rig_frame(&with, 1), 0);
    rig_move(&with, centre);
    CHECK_EQUAL(rig_frame(&with, 0), GP_VIEW_NEEDS_DRAW);
    CHECK_EQUAL(rig_events(&with), BIT(HOVER));

    /* The other triangle of the same face. */
    gp_vec2 across = rig_pixel(&with, -0.3, 0.2, 0.5);
    for (uint32_t grain = 0; grain < 4; grain++) {
        test_case("grain %u", grain);
        CHANGE(&with, grain, (gp_grain)grain);
        rig_move(&with, centre);
        rig_frame(&with, 0);
        rig_move(&with, across);
        CHECK_EQUAL(rig_frame(&with, 0), grain == GP_GRAIN_ELEMENT ? GP_VIEW_NEEDS_DRAW : 0);
        CHECK_EQUAL(rig_events(&with), grain == GP_GRAIN_ELEMENT ? BIT(HOVER) : 0);
        CHECK_VEC3(with.state->hover.position, -0.3, 0.2, 0.5, 1e-9);
    }
    gp_view_pointer(with.view, GP_POINTER_LEAVE, 1, GP_BUTTON_LEFT, 0, 0, 0);
    rig_frame(&with, 0);
    CHECK_EQUAL(with.state->hover.node, GP_NONE);
    CHECK_EQUAL(rig_events(&with), BIT(HOVER));
    rig_destroy(&with);
}

TEST(hover_and_clicks_heed_their_own_flags)
{
    rig with = rig_create(NULL, NULL);
    gp_vec2 side = rig_pixel(&with, 2, 0, 0.5);
    CHECK_OK(gp_scene_set_flag(with.scene, 0, SIDE, GP_NODE_HOVERABLE, false, NULL));
    CHANGE(&with, no_selection, true);
    rig_click(&with, side, 0);
    rig_frame(&with, 0);
    CHECK_EQUAL(with.state->hover.node, GP_NONE);
    CHECK_EQUAL(with.state->click.node, SIDE);
    CHECK_EQUAL(rig_events(&with), BIT(CLICK));
    rig_destroy(&with);
}

TEST(hover_follows_a_playing_model_under_a_still_pointer)
{
    rig with = rig_create(NULL, NULL);
    rig_move(&with, rig_pixel(&with, 2, 1, 0.5));
    CHECK(gp_view_key(with.view, ' ', 0));
    /* The time asleep before the key does not count; then it rises, passes, and comes round. */
    const struct {
        double seconds;
        int32_t node;
    } steps[] = {{51, GP_NONE}, {1, SIDE}, {0.9, GP_NONE}, {1.1, SIDE}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        test_case("step %zu", i);
        CHECK_EQUAL(rig_frame(&with, steps[i].seconds), GP_VIEW_NEEDS_DRAW | GP_VIEW_NEEDS_UPDATE);
        CHECK_EQUAL(with.state->hover.node, steps[i].node);
        CHECK_EQUAL(rig_events(&with), i ? BIT(HOVER) : BIT(SETTINGS));
    }
    CHANGE(&with, play_once, true);
    CHANGE(&with, speed, -2);
    CHECK_EQUAL(rig_frame(&with, 0.6), GP_VIEW_NEEDS_DRAW);
    CHECK(!with.state->settings.playing && rig_events(&with) & BIT(SETTINGS));
    int32_t clip;
    double time;
    CHECK_OK(gp_scene_get_animation(with.scene, 0, &clip, &time, NULL));
    CHECK_EQUAL(time, 0);
    CHECK_EQUAL(rig_frame(&with, 1), 0);
    rig_destroy(&with);
}
