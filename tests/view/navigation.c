#include "rig.h"

static void check_pixel(gp_vec2 got, double x, double y)
{
    CHECK_NEAR(got.x, x, 1e-6);
    CHECK_NEAR(got.y, y, 1e-6);
}

static double width_of_side(const rig *with)
{
    return rig_pixel(with, 2.5, 0, 0.5).x - rig_pixel(with, 1.5, 0, 0.5).x;
}

TEST(the_grabbed_point_stays_under_the_pointer)
{
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        test_case("orthographic %d", orthographic);
        rig with = rig_create(NULL, NULL);
        CHECK_OK(gp_view_set_lens(with.view, 0, orthographic, NULL));
        gp_vec2 at = rig_pixel(&with, 2.2, 0.3, 0.5);

        double width = width_of_side(&with);
        gp_view_wheel(with.view, at.x, at.y, 4);
        check_pixel(rig_pixel(&with, 2.2, 0.3, 0.5), at.x, at.y);
        CHECK_NEAR(width_of_side(&with), 2 * width, 1e-6);

        rig_drag(&with, GP_BUTTON_RIGHT, (gp_vec2[]){at, {500, 200}, {420, 310}}, 3, 0);
        check_pixel(rig_pixel(&with, 2.2, 0.3, 0.5), 420, 310);

        /* Dragging right and down shows the left side and the top. */
        rig_drag(&with, GP_BUTTON_LEFT, (gp_vec2[]){{420, 310}, {460, 330}, {520, 360}}, 3, 0);
        check_pixel(rig_pixel(&with, 2.2, 0.3, 0.5), 420, 310);
        CHECK(with.state->camera.forward.x > 0.5 && with.state->camera.forward.y < -0.3);
        CHECK_NEAR(with.state->camera.right.y, 0, 1e-12);
        CHECK_EQUAL(rig_events(&with), BIT(CAMERA));
        CHECK_TEXT(rig_selected(&with), "");
        rig_destroy(&with);
    }
}

TEST(orbiting_stops_at_the_poles_and_can_frame_there)
{
    rig with = rig_create(NULL, NULL);
    rig_drag(&with, GP_BUTTON_LEFT, (gp_vec2[]){{10, 10}, {10, 590}, {10, 2000}}, 3, 0);
    CHECK_VEC3(with.state->camera.forward, 0, -1, 0, 1e-9);
    gp_view_frame(with.view, true);
    CHECK_VEC3(with.state->camera.up, 0, 0, -1, 1e-9);
    CHECK(gp_view_key(with.view, GP_KEY_UP, 0));
    CHECK(with.state->camera.forward.z < -0.1);
    rig_frame(&with, 0);
    rig_destroy(&with);
}

TEST(zooming_for_ever_either_way_leaves_a_camera_that_works)
{
    for (int i = 0; i < 4; i++) {
        test_case("row %d", i);
        rig with = rig_create(NULL, NULL);
        CHECK_OK(gp_view_set_lens(with.view, 0, i & 2, NULL));
        for (int step = 0; step < 400; step++) gp_view_wheel(with.view, 400, 300, i & 1 ? 20 : -20);
        CHECK_EQUAL(rig_node_at(&with, (gp_vec2){400, 300}), FRONT);
        rig_destroy(&with);
    }
}

TEST(two_fingers_pinch_and_pan_and_never_click)
{
    rig with = rig_create(NULL, NULL);
    gp_vec2 a = rig_pixel(&with, 1.7, 0, 0.5), b = rig_pixel(&with, 2.3, 0, 0.5);
    gp_view_pointer(with.view, GP_POINTER_DOWN, 7, GP_BUTTON_TOUCH, a.x, a.y, 0);
    gp_view_pointer(with.view, GP_POINTER_DOWN, 8, GP_BUTTON_TOUCH, b.x, b.y, 0);
    gp_view_pointer(with.view, GP_POINTER_DOWN, 9, GP_BUTTON_TOUCH, 5, 5, 0);
    gp_view_pointer(with.view, GP_POINTER_MOVE, 9, GP_BUTTON_TOUCH, 90, 90, 0);
    gp_view_pointer(with.view, GP_POINTER_MOVE, 7, GP_BUTTON_TOUCH, 300, 200, 0);
    gp_view_pointer(with.view, GP_POINTER_MOVE, 8, GP_BUTTON_TOUCH, 500, 200, 0);
    gp_view_pointer(with.view, GP_POINTER_UP, 7, GP_BUTTON_TOUCH, 300, 200, 0);
    gp_view_pointer(with.view, GP_POINTER_UP, 8, GP_BUTTON_TOUCH, 550, 260, 0);
    check_pixel(rig_pixel(&with, 1.7, 0, 0.5), 300, 200);
    check_pixel(rig_pixel(&with, 2.3, 0, 0.5), 500, 200);
    rig_frame(&with, 0);
    CHECK_EQUAL(rig_events(&with), BIT(CAMERA));

    rig_drag(&with, GP_BUTTON_TOUCH, (gp_vec2[]){{400, 200}, {406, 205}}, 2, 0);
    CHECK_TEXT(rig_selected(&with), "2");
    rig_destroy(&with);
}

TEST(the_slack_of_a_click_follows_the_pixel_ratio)
{
    rig with = rig_create(NULL, NULL);
    const gp_vec2 wobble[] = {{400, 300}, {406, 300}};
    CHECK_OK(gp_view_resize(with.view, 800, 600, 2, NULL));
    rig_drag(&with, GP_BUTTON_LEFT, wobble, 2, 0);
    CHECK_EQUAL(rig_events(&with), BIT(CLICK) | BIT(SELECT));
    CHECK_OK(gp_view_resize(with.view, 800, 600, 1, NULL));
    rig_drag(&with, GP_BUTTON_LEFT, wobble, 2, 0);
    CHECK_EQUAL(rig_events(&with), BIT(CAMERA));
    CHECK_EQUAL(gp_view_resize(with.view, 0, 600, 1, NULL), GP_ERROR_ARGUMENT);
    rig_destroy(&with);
}

static void check_standard_view(rig *with, double width, double height)
{
    gp_camera wanted;
    CHECK_OK(gp_scene_frame(with->scene, &(gp_camera_options){.width = width, .height = height},
                            &wanted, NULL));
    CHECK_VEC3(gp_view_get_state(with->view)->camera.eye, wanted.eye.x, wanted.eye.y, wanted.eye.z,
               1e-9);
}

TEST(at_home_it_follows_placements_and_size_until_it_is_moved)
{
    rig with = rig_create(NULL, NULL);
    gp_view_home(with.view);
    check_standard_view(&with, 800, 600);
    gp_mat4 aside = gp_mat4_identity();
    aside.m[12] = 30;
    gp_placement added;
    CHECK_OK(gp_scene_add(with.scene, with.model, &(gp_placement_options){.transform = &aside},
                          &added, NULL));
    check_standard_view(&with, 800, 600);
    CHECK_OK(gp_view_resize(with.view, 300, 900, 1, NULL));
    check_standard_view(&with, 300, 900);

    gp_view_wheel(with.view, 100, 100, 1);
    gp_vec3 eye = with.state->camera.eye;
    CHECK_OK(gp_scene_remove(with.scene, added, NULL));
    CHECK_VEC3(gp_view_get_state(with.view)->camera.eye, eye.x, eye.y, eye.z, 0);
    rig_destroy(&with);
}

TEST(framing_goes_by_exactly_what_is_selected)
{
    static const uint32_t top[] = {8, 9};
    const struct {
        gp_highlight item;
        gp_vec3 centre;
    } rows[] = {
        {{.target = node_target(FRONT)}, {0, 0, 0}},
        {{.target = {.has_node = true, .node = FRONT}}, {0, 0, -1}},
        {{.target = {.has_node = true, .node = SIDE, .has_primitive = true},
          top,
          .element_count = 2},
         {2, 0.5, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("row %zu", i);
        rig with = rig_create(NULL, NULL);
        CHECK_OK(gp_view_select(with.view, &rows[i].item, 1, GP_SELECT_REPLACE, NULL));
        CHECK(gp_view_key(with.view, 'F', 0));
        CHECK_VEC3(with.state->target, rows[i].centre.x, rows[i].centre.y, rows[i].centre.z, 1e-6);
        CHECK_VEC3(with.state->camera.forward, 0, 0, -1, 1e-12);
        rig_destroy(&with);
    }
}

TEST(the_projection_changes_and_the_size_at_the_target_does_not)
{
    rig with = rig_create(NULL, NULL);
    gp_vec2 before = rig_pixel(&with, 1, 1, 0);
    for (int i = 0; i < 2; i++) {
        CHECK(gp_view_key(with.view, 'o', 0));
        CHECK_EQUAL(with.state->camera.orthographic, i == 0);
        check_pixel(rig_pixel(&with, 1, 1, 0), before.x, before.y);
    }
    rig_destroy(&with);
}

TEST(a_files_camera_is_followed_until_the_user_moves_or_it_goes)
{
    rig with = rig_create(NULL, NULL);
    CHECK(gp_view_key(with.view, 'k', 0));
    CHECK_OK(gp_scene_set_animation(with.scene, 0, 0, 1, NULL));
    CHECK_VEC3(gp_view_get_state(with.view)->camera.eye, 0, 1, 8, 1e-9);
    CHECK_NEAR(with.state->fov, 0.5, 1e-12);
    CHECK(gp_view_key(with.view, GP_KEY_LEFT, GP_MODIFIER_SHIFT));
    CHECK_OK(gp_scene_set_animation(with.scene, 0, 0, 2, NULL));
    CHECK_NEAR(gp_view_get_state(with.view)->camera.eye.y, 1, 1e-9);

    CHECK_EQUAL(gp_view_follow_camera(with.view, 0, 1, NULL), GP_ERROR_ARGUMENT);
    CHECK_OK(gp_view_follow_camera(with.view, 0, 0, NULL));
    CHECK_OK(gp_scene_remove(with.scene, 0, NULL));
    CHECK_EQUAL(gp_view_get_state(with.view)->file_camera, GP_NONE);
    rig_destroy(&with);
}

TEST(home_has_the_standard_lens_after_a_files_camera)
{
    rig with = rig_create(NULL, NULL);
    CHECK_OK(gp_view_follow_camera(with.view, 0, 0, NULL));
    CHECK(gp_view_key(with.view, GP_KEY_LEFT, 0));
    gp_view_home(with.view);
    CHECK_NEAR(with.state->fov, M_PI / 4, 0);
    check_standard_view(&with, 800, 600);
    rig_destroy(&with);
}

TEST(an_eased_move_turns_about_the_target_and_input_ends_it)
{
    rig with = rig_create(NULL, NULL);
    CHANGE(&with, ease, 2);
    CHECK_OK(gp_view_look_at(with.view, (gp_vec3){24, 0, 0}, (gp_vec3){0, 0, 0}, NULL));
    CHECK(rig_frame(&with, 5) & GP_VIEW_NEEDS_UPDATE);
    CHECK_VEC3(with.state->camera.eye, 0, 0, 6, 1e-9);
    rig_frame(&with, 1);
    CHECK_VEC3(with.state->camera.eye, sqrt(72), 0, sqrt(72), 1e-9);
    CHECK_EQUAL(rig_frame(&with, 1), GP_VIEW_NEEDS_DRAW);
    CHECK_VEC3(with.state->camera.eye, 24, 0, 0, 0);

    gp_view_home(with.view);
    rig_frame(&with, 0);
    gp_view_wheel(with.view, 400, 300, 1e-9);
    rig_frame(&with, 3);
    CHECK_VEC3(with.state->camera.eye, 24, 0, 0, 1e-6);
    rig_destroy(&with);
}

TEST(input_keeps_to_the_limits)
{
    rig with = rig_create(NULL, NULL);
    gp_orbit_options limits = {true, true, true, true, {-M_PI / 2, 0.5}, {0, 1}, {4, 5}, {0}};
    CHECK_OK(gp_view_set_limits(with.view, &limits, NULL));
    CHECK_VEC3(with.state->camera.eye, 0, 0, 5, 1e-9);
    rig_drag(&with, GP_BUTTON_LEFT, (gp_vec2[]){{420, 300}, {1020, 100}}, 2, 0);
    gp_view_wheel(with.view, 10, 10, 20);
    rig_drag(&with, GP_BUTTON_RIGHT, (gp_vec2[]){{400, 300}, {500, 100}}, 2, 0);
    CHECK_VEC3(with.state->camera.eye, -4, 0, 0, 1e-9);
    CHECK_VEC3(with.state->target, 0, 0, 0, 1e-9);
    limits.distance[0] = 6;
    CHECK_EQUAL(gp_view_set_limits(with.view, &limits, NULL), GP_ERROR_ARGUMENT);
    rig_destroy(&with);
}

TEST(input_that_is_off_or_not_ours_does_nothing)
{
    rig with = rig_create(NULL, NULL);
    gp_view_wheel(with.view, NAN, 0, 1);
    rig_drag(&with, GP_BUTTON_LEFT, (gp_vec2[]){{INFINITY, 0}, {NAN, 5}}, 2, 0);
    CHECK(!gp_view_key(with.view, 'f', GP_MODIFIER_CONTROL));
    CHECK(!gp_view_key(with.view, '\t', 0));
    CHECK(!gp_view_key(with.view, GP_KEY_ESCAPE, 0));
    CHANGE(&with, no_navigation, true);
    gp_view_wheel(with.view, 400, 300, 1);
    rig_drag(&with, GP_BUTTON_LEFT, (gp_vec2[]){{400, 300}, {500, 300}}, 2, 0);
    CHECK(!gp_view_key(with.view, GP_KEY_LEFT, 0));
    CHECK_VEC3(with.state->camera.eye, 0, 0, 6, 0);
    CHECK_EQUAL(rig_events(&with), 0);
    rig_destroy(&with);
}
