#include "rig.h"

static const gp_vec2 centre = {410, 305};

static void click_near(rig *with, double x, double y, double z)
{
    gp_vec2 at = rig_pixel(with, x, y, z);
    rig_click(with, (gp_vec2){at.x + 4, at.y - 3}, 0);
}

TEST(a_distance_snaps_previews_and_follows_the_pose)
{
    rig with = rig_create(NULL, NULL);
    const gp_measurement *measured = &with.state->measurement;
    CHECK(gp_view_key(with.view, 'm', 0));
    rig_click(&with, (gp_vec2){5, 5}, 0);
    CHECK_EQUAL(rig_events(&with), BIT(SETTINGS));
    click_near(&with, -0.5, 0.5, 0.5);
    CHECK_EQUAL(rig_events(&with), BIT(MEASURE));
    rig_move(&with, rig_pixel(&with, 0.52, 0.48, 0.5));
    rig_frame(&with, 0);
    CHECK(!measured->complete && measured->has_label);
    CHECK_NEAR(measured->distance, 1, 1e-6);

    click_near(&with, 2.5, 0.5, 0.5);
    CHECK(measured->complete);
    CHECK_NEAR(measured->distance, 3, 1e-6);
    CHECK_NEAR(measured->label.x, rig_pixel(&with, 1, 0.5, 0.5).x, 1e-3);
    CHECK_OK(gp_scene_set_animation(with.scene, 0, 0, 2, NULL));
    rig_frame(&with, 0);
    CHECK_NEAR(measured->distance, sqrt(13), 1e-6);

    click_near(&with, 0.5, 0.5, 0.5);
    CHECK_EQUAL(measured->count, 1);
    CHECK(gp_view_key(with.view, GP_KEY_ESCAPE, 0));
    CHECK(measured->count == 0 && with.state->measurement_count == 1);
    CHECK_TEXT(rig_selected(&with), "");
    rig_destroy(&with);
}

TEST(measurements_add_up_lock_to_an_axis_and_can_be_put_back)
{
    rig with = rig_create(NULL, NULL);
    CHANGE(&with, tool, GP_TOOL_DISTANCE);
    CHANGE(&with, measure_axis, GP_AXIS_Y);
    click_near(&with, -0.5, -0.5, 0.5);
    click_near(&with, 2.5, 0.5, 0.5);
    CHANGE(&with, measure_axis, GP_AXIS_NONE);
    click_near(&with, -0.5, -0.5, 0.5);
    rig_click(&with, rig_pixel(&with, 2.48, 0.48, 0.5), GP_MODIFIER_SHIFT);
    CHANGE(&with, tool, GP_TOOL_SELECT);
    CHECK(!gp_view_key(with.view, GP_KEY_ESCAPE, 0));
    REQUIRE(with.state->measurement_count == 2);
    CHECK_NEAR(gp_view_measurement(with.view, 0)->distance, 1, 1e-6);
    CHECK_NEAR(gp_view_measurement(with.view, 1)->distance, 3, 1e-6);
    CHECK_EQUAL(gp_view_measurement(with.view, 1)->axis, GP_AXIS_X);

    gp_measure_point points[3];
    for (uint32_t i = 0; i < 3; i++)
        CHECK_EQUAL(gp_view_get_measure_point(with.view, 0, i, &points[i]), i < 2);
    CHECK(gp_view_key(with.view, GP_KEY_BACKSPACE, 0));
    gp_view_remove_measurement(with.view, 0);
    CHECK(!gp_view_measurement(with.view, 0));
    CHECK_EQUAL(gp_view_add_measurement(with.view, points, 1, 0, NULL), GP_ERROR_ARGUMENT);
    CHECK_OK(gp_view_add_measurement(with.view, points, 2, GP_AXIS_Y, NULL));
    CHECK_OK(gp_scene_set_animation(with.scene, 0, 0, 2, NULL));
    rig_frame(&with, 0);
    CHECK_NEAR(gp_view_measurement(with.view, 0)->distance, 3, 1e-6);
    rig_destroy(&with);
}

TEST(a_cut_stays_where_it_is_as_the_scene_grows)
{
    rig with = rig_create(NULL, NULL);
    gp_target front = node_target(FRONT);
    CHECK_OK(gp_view_set_presence(with.view, &front, 1, GP_PRESENCE_HIDDEN, true, NULL));
    CHECK_OK(gp_view_set_section(with.view, (gp_vec3){1, 0, 0}, 0.7, NULL));
    double offset = gp_scene_get_section(with.scene).planes[0].offset;
    CHECK_NEAR(offset, -0.2, 1e-3);
    CHECK_OK(gp_view_show_all(with.view, NULL));
    CHECK_NEAR(gp_view_get_state(with.view)->section_position, 0.7 / 3, 1e-3);
    gp_mat4 far = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1}};
    CHECK_OK(gp_scene_add(with.scene, with.model, &(gp_placement_options){.transform = &far}, NULL,
                          NULL));
    CHECK_NEAR(gp_view_get_state(with.view)->section_position, 0.07, 1e-3);
    CHECK(gp_scene_get_section(with.scene).planes[0].offset == offset);
    CHECK_OK(gp_view_set_section(with.view, with.state->section_normal,
                                 with.state->section_position, NULL));
    CHANGE(&with, no_caps, true);
    CHECK_NEAR(gp_scene_get_section(with.scene).planes[0].offset, offset, 1e-12);
    CHECK(!gp_scene_get_section(with.scene).cap);
    rig_destroy(&with);
}

TEST(an_angle_is_at_the_second_point)
{
    rig with = rig_create(NULL, NULL);
    CHANGE(&with, tool, GP_TOOL_ANGLE);
    click_near(&with, -0.5, 0.5, 0.5);
    click_near(&with, 0.5, 0.5, 0.5);
    CHECK(!with.state->measurement.complete);
    click_near(&with, -0.5, -0.5, 0.5);
    CHECK(with.state->measurement.complete);
    CHECK_NEAR(with.state->measurement.angle, M_PI / 4, 1e-6);
    rig_destroy(&with);
}

TEST(a_section_lies_along_a_click_slides_and_is_capped)
{
    rig with = rig_create(NULL, NULL);
    CHANGE(&with, tool, GP_TOOL_SECTION);
    rig_click(&with, centre, 0);
    rig_frame(&with, 0);
    CHECK_VEC3(with.state->section_normal, 0, 0, -1, 1e-12);
    CHECK_EQUAL(with.state->hover.kind, GP_HIT_CAP);
    CHECK_NEAR(with.state->hover.position.z, 0.5, 0.02);
    rig_drag(&with, GP_BUTTON_LEFT, (gp_vec2[]){centre, {410, 105}}, 2, 0);
    CHECK_EQUAL(rig_node_at(&with, centre), BEHIND);
    CHECK_EQUAL(rig_events(&with), BIT(SECTION) | BIT(HOVER));

    CHECK_OK(gp_view_set_section(with.view, (gp_vec3){3, 0, 0}, 0, NULL));
    CHECK_EQUAL(rig_node_at(&with, rig_pixel(&with, -0.499, 0, 0.5)), FRONT);
    CHECK_OK(gp_view_set_section(with.view, (gp_vec3){3, 0, 0}, 0.5, NULL));
    CHECK_NEAR(gp_scene_get_section(with.scene).planes[0].offset, -1, 1e-9);
    CHECK_OK(gp_scene_set_section(with.scene, NULL, NULL));
    CHECK_VEC3(gp_view_get_state(with.view)->section_normal, 0, 0, 0, 0);

    for (uint32_t i = 0; i < 4; i++) {
        CHECK(gp_view_key(with.view, 'c', 0));
        CHECK_VEC3(with.state->section_normal, i == 0, i == 1, -(i == 2), 0);
        CHECK_EQUAL(gp_scene_get_section(with.scene).plane_count, i < 3);
    }
    rig_destroy(&with);
}

static gp_override override_of(const rig *with, gp_target target)
{
    gp_override value;
    CHECK_OK(gp_scene_get_override(with->scene, &target, &value, NULL));
    return value;
}

TEST(hiding_and_showing_keep_the_callers_overrides)
{
    rig with = rig_create(NULL, NULL);
    gp_target front = node_target(FRONT), side = node_target(SIDE);
    gp_material material;
    gp_material_init(&material);
    material.roughness = 0.25;
    CHECK_OK(gp_scene_set_override(
        with.scene, &front,
        &(gp_override){.has_color = true, .color = {1, 0, 0}, .material = &material}, NULL));
    CHECK_OK(gp_scene_set_override(with.scene, &side,
                                   &(gp_override){.presence = GP_PRESENCE_PASSIVE}, NULL));

    rig_click(&with, centre, 0);
    rig_events(&with);
    CHECK(gp_view_key(with.view, 'h', 0));
    CHECK_EQUAL(rig_events(&with), BIT(SELECT) | BIT(PRESENCE));
    CHECK_EQUAL(rig_node_at(&with, centre), BEHIND);
    CHECK_OK(gp_view_set_presence(with.view, &side, 1, GP_PRESENCE_GHOST, false, NULL));
    gp_override recoloured = override_of(&with, front);
    recoloured.color[1] = 0.5;
    CHECK_OK(gp_scene_set_override(with.scene, &front, &recoloured, NULL));

    CHECK(gp_view_key(with.view, 'u', 0));
    CHECK_EQUAL(rig_node_at(&with, centre), FRONT);
    gp_override kept = override_of(&with, front);
    CHECK(kept.has_color && kept.color[1] == 0.5 && kept.material &&
          kept.material->roughness == 0.25);
    CHECK_EQUAL(override_of(&with, side).presence, GP_PRESENCE_PASSIVE);
    rig_destroy(&with);
}

TEST(an_isolation_replaces_the_last)
{
    rig with = rig_create(NULL, NULL);
    gp_vec2 side = rig_pixel(&with, 2, 0, 0.5);
    gp_target targets[] = {node_target(BEHIND), node_target(SIDE), node_target(9)};
    CHECK_OK(gp_view_set_presence(with.view, &targets[0], 1, GP_PRESENCE_HIDDEN, true, NULL));
    CHECK_EQUAL(gp_view_set_presence(with.view, &targets[1], 2, GP_PRESENCE_HIDDEN, true, NULL),
                GP_ERROR_ARGUMENT);
    CHECK(rig_node_at(&with, centre) == BEHIND && rig_node_at(&with, side) == GP_NONE);
    CHECK_OK(gp_view_set_presence(with.view, &targets[1], 1, GP_PRESENCE_GHOST, true, NULL));
    CHECK(rig_node_at(&with, centre) == GP_NONE && rig_node_at(&with, side) == SIDE);
    CHECK_OK(gp_view_show_all(with.view, NULL));
    CHECK(rig_node_at(&with, centre) == FRONT && rig_node_at(&with, side) == SIDE);
    CHECK_EQUAL(override_of(&with, targets[0]).presence, GP_PRESENCE_INHERIT);
    CHECK_EQUAL(rig_events(&with), 0);
    rig_destroy(&with);
}

TEST(nothing_outlives_its_placement)
{
    rig with = rig_create(NULL, NULL);
    rig_click(&with, centre, 0);
    CHECK_OK(gp_view_set_presence(with.view, &(gp_target){.has_node = true, .node = SIDE}, 1,
                                  GP_PRESENCE_HIDDEN, false, NULL));
    CHANGE(&with, tool, GP_TOOL_DISTANCE);
    rig_click(&with, centre, 0);
    rig_frame(&with, 0);
    rig_events(&with);
    CHECK_OK(gp_scene_remove(with.scene, 0, NULL));
    const gp_view_state *state = gp_view_get_state(with.view);
    CHECK(!state->hover.kind && !state->click.kind && !state->snapped.kind);
    CHECK_EQUAL(state->selection_count + state->measurement.count + state->presence_count, 0);
    CHECK_EQUAL(rig_events(&with), BIT(HOVER));

    CHECK_OK(gp_scene_add(with.scene, with.model, NULL, NULL, NULL));
    rig_frame(&with, 0);
    CHECK_EQUAL(state->hover.placement, 1);
    rig_destroy(&with);
}

/* Any input in any order, with placements coming and going. False when an update has failed. */
static bool fumble(rig *with, uint64_t seed, int steps)
{
    static const char keys[] = "vblmnx1234t dhgiuc[]faokz+-\b\r\033";
    bool fine = true;
    for (int step = 0; step < steps; step++) {
        double x = test_random(&seed, 250, 750), y = test_random(&seed, 200, 400);
        uint32_t choice = test_random_below(&seed, 40), modifiers = test_random_below(&seed, 3),
                 needs;
        if (choice < 20)
            gp_view_pointer(with->view, (gp_pointer_action)(choice % 5),
                            (int32_t)test_random_below(&seed, 2),
                            (gp_button)test_random_below(&seed, 4), x, y, modifiers);
        else if (choice < 26) rig_click(with, (gp_vec2){x, y}, modifiers);
        else if (choice < 37)
            gp_view_key(with->view, (uint8_t)keys[test_random_below(&seed, sizeof keys - 1)],
                        modifiers & 1);
        else if (choice == 37) gp_view_wheel(with->view, x, y, test_random(&seed, -3, 3));
        else if (choice == 38) gp_scene_add(with->scene, with->model, NULL, NULL, NULL);
        else gp_scene_remove(with->scene, (gp_placement)test_random_below(&seed, 4), NULL);
        gp_status status = gp_view_update(with->view, with->now += 0.05, &needs, NULL);
        CHECK(status == GP_OK || status == GP_ERROR_MEMORY);
        fine &= status == GP_OK;
    }
    return fine;
}

TEST(fumbling_never_fails_or_leaks)
{
    for (uint64_t seed = 1; seed <= 60; seed++) {
        test_case("seed %d", (int)seed);
        test_heap heap = {0};
        rig with = rig_create(&heap, NULL);
        CHECK(fumble(&with, seed, 300));
        rig_destroy(&with);
        CHECK_EQUAL(heap.live, 0);
    }
}

TEST(each_allocation_may_fail)
{
    size_t failures = 0;
    for (size_t nth = 1, more = true; more; nth++) {
        test_case("allocation %zu", nth);
        test_heap heap = {0};
        rig with = rig_create(&heap, NULL);
        heap.fail_at = heap.allocations + nth;
        failures += !fumble(&with, 3, 250);
        more = heap.allocations >= heap.fail_at;
        rig_destroy(&with);
        CHECK_EQUAL(heap.live, 0);
    }
    CHECK(failures > 10);
}
