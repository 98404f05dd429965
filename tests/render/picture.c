/* What a picture shows. */
#include "device.h"

#define RED 255, 0, 0, 255
#define GREEN 0, 255, 0, 255
#define BLUE 0, 0, 255, 255
#define NOTHING 0, 0, 0, 0

static const gp_device_limits uncapped;

static rig *rig_of_squares(const gp_material *materials, const gp_mat4 *places, uint32_t count)
{
    return rig_create(scene_of_materials(test_square, materials, places, count), uncapped);
}

static double linear(uint8_t value)
{
    return value <= 10 ? value / 255.0 / 12.92 : pow((value / 255.0 + 0.055) / 1.055, 2.4);
}

/* The least and the most light that a ball sends back, in an even surround of 1. */
static gp_vec2 furnace_range(rig *with, const gp_material *material)
{
    CHECK_OK(gp_scene_set_override(with->scene, &(gp_target){0},
                                   &(gp_override){.material = material}, NULL));
    rig_draw(with);
    gp_vec2 range = {INFINITY, 0};
    for (int i = 0; i < SIDE * SIDE * 3; i++) {
        const uint8_t *pixel = with->pixels[i / 3 / SIDE][i / 3 % SIDE];
        double light = 2 * linear(pixel[i % 3]);
        if (pixel[3] == 255) range = (gp_vec2){fmin(range.x, light), fmax(range.y, light)};
    }
    return range;
}

TEST(a_white_furnace_shows_no_gain_of_energy)
{
    gp_primitive_arrays ball = test_ball(24);
    ball.normals = ball.positions;
    gp_mat4 place = test_placed(0, 0, 0, 1.9);
    rig *with = rig_create(test_scene_of(&ball, &place, 1), uncapped);
    rig_furnace(with);
    with->draw.exposure = -1; /* so that a gain would show */
    for (int i = 0; i < 5 * 3 * 2; i++) {
        gp_material material;
        gp_material_init(&material);
        material.roughness = i % 5 / 4.0;
        material.metallic = i / 5 % 3 * 0.5;
        bool layered = i >= 15;
        if (layered) {
            material.clearcoat = 1;
            material.clearcoat_roughness = material.sheen_roughness = material.roughness;
            material.sheen_color[0] = material.sheen_color[1] = material.sheen_color[2] = 1;
        }
        test_case("roughness %g, metallic %g, layered %d", material.roughness, material.metallic,
                  layered);
        gp_vec2 range = furnace_range(with, &material);
        CHECK_NEAR(range.y, 0.98, 0.035);
        if (!layered) CHECK_NEAR(range.x, 1, 0.015);
    }
    rig_destroy(with);
}

TEST(blends_are_sorted_and_laid_over_the_background_in_linear_light)
{
    gp_material materials[] = {unlit(1, 0, 0, 0.5), unlit(0, 1, 0, 0.5), unlit(0, 0, 1, 1)};
    gp_mat4 places[] = {test_placed(-0.5, 0, 2, 1), test_placed(0.5, 0, 1, 1),
                        test_placed(0, 1.5, 0, 1)};
    rig *with = rig_of_squares(materials, places, 3);
    rig_draw(with);
    CHECK_COLOR(rig_at(with, -1.2, -0.5), 255, 0, 0, 128);
    CHECK_COLOR(rig_at(with, 0, -0.5), 213, 156, 0, 191);
    CHECK_COLOR(rig_at(with, 0, 0.8), 188, 137, 137, 255);
    CHECK_COLOR(rig_at(with, 0, -1.5), NOTHING);
    with->draw.background[1] = with->draw.background[3] = 1;
    rig_draw(with);
    CHECK_COLOR(rig_at(with, -1.2, -0.5), 188, 188, 0, 255);
    CHECK_COLOR(rig_at(with, 0, -1.5), GREEN);
    rig_destroy(with);
}

TEST(exposure_tone_mapping_and_antialiasing_apply)
{
    gp_material grey = unlit(0.5, 0.5, 0.5, 1);
    gp_mat4 place = test_placed(2.0 / SIDE, 0, 0, 1);
    rig *with = rig_of_squares(&grey, &place, 1);
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0, 0), 188, 188, 188, 255);
    CHECK_COLOR(rig_at(with, 1.01, 0), 188, 188, 188, 128);
    with->draw = (gp_draw_options){.samples = 1};
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0, 0), 181, 181, 181, 255); /* less 0.04 */
    CHECK_EQUAL(rig_at(with, 1.01, 0)[3] % 255, 0);
    with->draw.exposure = 2;
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0, 0), 250, 250, 250, 255); /* 1 - 0.24^2 / (1.96 - 0.52) */
    rig_destroy(with);
}

TEST(overrides_change_the_picture_and_the_pick_alike_and_keep_instancing)
{
    gp_material materials[] = {unlit(1, 0, 0, 1), unlit(0, 0, 1, 1)}, green = unlit(0, 1, 0, 1);
    gp_mat4 places[] = {test_placed(0, 0, 1, 1), test_placed(1, 0, 0, 1)};
    rig *with = rig_of_squares(materials, places, 2);
    rig_draw(with);
    uint64_t calls = gp_renderer_get_stats(with->renderer).draw_calls;
    const struct {
        gp_override value;
        int color[4], node;
    } cases[] = {
        {{.has_color = true, .color = {1, 1, 0}}, {255, 255, 0, 255}, 0},
        {{.material = &green}, {GREEN}, 0},
        {{.has_opacity = true, .opacity = 0.5}, {188, 0, 188, 255}, 0},
        {{.presence = GP_PRESENCE_GHOST}, {108, 0, 237, 255}, 1},
        {{.presence = GP_PRESENCE_HIDDEN}, {BLUE}, 1},
        {{.presence = GP_PRESENCE_PASSIVE}, {RED}, 1},
        {{.presence = GP_PRESENCE_BLOCKING}, {RED}, GP_NONE},
        {{0}, {RED}, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("case %zu", i);
        CHECK_OK(gp_scene_set_override(with->scene, &(gp_target){.has_node = true}, &cases[i].value,
                                       NULL));
        rig_draw(with);
        if (i < 2) CHECK_EQUAL(gp_renderer_get_stats(with->renderer).draw_calls, calls);
        check_color(rig_at(with, 0.5, 0), cases[i].color, __FILE__, __LINE__);
        CHECK_EQUAL(rig_pick(with, 0.5, 0.1).node, cases[i].node);
    }
    rig_destroy(with);
}

TEST(highlights_fill_and_outline_only_what_is_seen_of_their_targets)
{
    gp_material materials[] = {unlit(0, 0, 0, 1), unlit(0, 0, 1, 1)};
    gp_mat4 places[] = {test_placed(0, 0, 0, 1), test_placed(1, 1, 1, 0.5)};
    rig *with = rig_of_squares(materials, places, 2);
    gp_renderer *renderer = with->renderer;
    gp_highlight_style solid = {.fill = {1, 0, 0, 1}, .outline = {0, 1, 0, 1}, .outline_width = 3};
    CHECK_OK(gp_renderer_set_highlight_style(renderer, GP_HIGHLIGHT_SELECTION, &solid, NULL));
    CHECK_OK(gp_renderer_set_highlight_style(renderer, GP_HIGHLIGHT_HOVER,
                                             &(gp_highlight_style){.fill = {1, 1, 1, 0.5}}, NULL));
    gp_highlight back = {.target.has_node = true},
                 front = {.target = {.has_material = true, .material = 1}};
    CHECK_OK(gp_renderer_set_highlights(renderer, GP_HIGHLIGHT_SELECTION, &back, 1, NULL));
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0, 0), RED);
    CHECK_COLOR(rig_at(with, -1.1, 0), GREEN);
    CHECK_COLOR(rig_at(with, -1.3, 0), NOTHING);
    CHECK_COLOR(rig_at(with, 0.9, 0.9), BLUE);

    /* The lower right triangle alone, which follows its node. */
    back.target.has_primitive = true;
    back.elements = (uint32_t[]){0};
    back.element_count = 1;
    gp_mat4 moved = test_placed(-0.5, -0.5, 0, 1);
    CHECK_OK(gp_renderer_set_highlights(renderer, GP_HIGHLIGHT_SELECTION, &back, 1, NULL));
    CHECK_OK(gp_renderer_set_highlights(renderer, GP_HIGHLIGHT_HOVER, &front, 1, NULL));
    CHECK_OK(gp_scene_set_transform(with->scene, 0, 0, GP_SPACE_LOCAL, &moved, NULL));
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0, -1.3), RED);
    CHECK_COLOR(rig_at(with, -1, 0), 0, 0, 0, 255);
    CHECK_COLOR(rig_at(with, 1, 1), 128, 128, 255, 255);

    back.elements = (uint32_t[]){2};
    CHECK_EQUAL(gp_renderer_set_highlights(renderer, GP_HIGHLIGHT_HOVER, &back, 1, NULL),
                GP_ERROR_ARGUMENT);
    CHECK_OK(gp_scene_remove(with->scene, 0, NULL));
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0, -1.3), NOTHING);
    rig_destroy(with);
}

TEST(a_cap_has_a_smooth_edge_and_hides_the_faces_under_it)
{
    gp_primitive_arrays ball = test_ball(24);
    gp_material materials[] = {unlit(1, 0, 0, 1), unlit(0, 1, 0, 1)};
    /* A tall, flat ball inside a round one, leaning so that its faces are seen nearly edge on. */
    gp_mat4 places[] = {
        test_placed(0, 0, 0, 2),
        gp_mat4_from_trs(&(gp_trs){{0, 0, -1}, {0.01, 0.04, 0.2, 1}, {0.01, 1, 1}})};
    rig *with = rig_create(scene_of_materials(ball, materials, places, 2), uncapped);
    rig_furnace(with);
    gp_section section = {.planes = {{{0, 0, -1}, -1}}, .plane_count = 1, .cap = true};
    CHECK_OK(gp_scene_set_section(with->scene, &section, NULL));
    CHECK_OK(gp_scene_set_override(with->scene, &(gp_target){.has_node = true, .node = 1},
                                   &(gp_override){.presence = GP_PRESENCE_GHOST}, NULL));
    rig_draw(with);
    int soft = 0, specks = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const uint8_t *pixel = with->pixels[i / SIDE][i % SIDE];
        soft += pixel[3] % 255 != 0;
        specks += pixel[1] > 0;
    }
    CHECK(soft > 80); /* of a rim of 174 pixels */
    CHECK_EQUAL(specks, 0);
    rig_destroy(with);
}

TEST(a_point_keeps_its_size_beside_caps)
{
    gp_primitive_arrays dot = {.has_mode = true,
                               .mode = GP_MODE_POINTS,
                               .vertex_count = 1,
                               .positions = (float[]){0, 0, 0}};
    gp_material red = unlit(1, 0, 0, 1);
    rig *with = rig_create(scene_of_materials(dot, &red, NULL, 1), uncapped);
    gp_section section = {.planes = {{{0, 0, -1}, 1}}, .plane_count = 1, .cap = true};
    CHECK_OK(gp_scene_set_section(with->scene, &section, NULL));
    with->draw.point_size = SIDE / 4.0;
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0.4, 0), 255, 0, 0, 255);
    CHECK_COLOR(rig_at(with, 0.6, 0), NOTHING);
    rig_destroy(with);
}

TEST(a_cap_shows_and_picks_the_innermost_solid)
{
    static test_solid box;
    test_add_box(&box, (gp_vec3){-1, -1, -1}, (gp_vec3){1, 1, 1});
    gp_material materials[] = {unlit(0, 1, 0, 1), unlit(1, 0, 0, 1)};
    gp_mat4 places[] = {test_placed(0, 0, 0, -0.5), test_placed(0, 0, 0, 1.5)};
    rig *with = rig_create(scene_of_materials(test_solid_arrays(&box, 0, 0), materials, places, 2),
                           uncapped);
    rig_furnace(with);
    gp_section section = {.planes = {{{0, 0, -1}, 0.25}}, .plane_count = 1};
    CHECK_OK(gp_scene_set_section(with->scene, &section, NULL));
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0.1, 0.2), NOTHING);
    CHECK_EQUAL(rig_pick(with, 0.1, 0.2).kind, GP_HIT_NONE);

    section.cap = true;
    CHECK_OK(gp_scene_set_section(with->scene, &section, NULL));
    with->camera.far_plane = 9.9; /* before either solid ends */
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0.1, 0.2), 0, 203, 0, 255);
    CHECK_COLOR(rig_at(with, 1, 0.2), 203, 0, 0, 255);
    gp_hit inner = rig_pick(with, 0.1, 0.2), outer = rig_pick(with, 1, 0.2);
    CHECK(inner.kind == GP_HIT_CAP && inner.node == 0 && outer.kind == GP_HIT_CAP &&
          outer.node == 1);
    CHECK_VEC3(inner.position, 0.1, 0.2, 0.25, 1e-12);

    CHECK_OK(gp_renderer_set_highlight_style(with->renderer, GP_HIGHLIGHT_HOVER,
                                             &(gp_highlight_style){.fill = {0, 0, 1, 1}}, NULL));
    CHECK_OK(gp_renderer_set_highlights(with->renderer, GP_HIGHLIGHT_HOVER,
                                        &(gp_highlight){.target.has_node = true}, 1, NULL));
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0.1, 0.2), BLUE);
    CHECK_COLOR(rig_at(with, 1, 0.2), 203, 0, 0, 255);
    rig_destroy(with);
}

TEST(overlays_lie_over_everything_and_end_at_the_eye)
{
    gp_material blue = unlit(0, 0, 1, 1);
    rig *with = rig_of_squares(&blue, NULL, 1);
    CHECK_OK(
        gp_camera_look_at((gp_vec3){0, 0, 10}, (gp_vec3){0, 0, 0},
                          &(gp_camera_options){.width = SIDE, .height = SIDE, .fov = 2 * atan(0.2)},
                          &with->camera, NULL));
    gp_overlay overlays[] = {
        {.from = {0.5, 0, -5}, .to = {0.5, 0, 30}, .color = {1, 0, 0, 1}, .width = 4},
        {.from = {0, 1, 20}, .to = {0, 1, 20}, .color = {1, 0, 0, 1}, .width = 4},
        {.from = {8, 8, 0}, .to = {8, 8, 0}, .color = {0, 1, 0, 1}, .width = 8, .in_pixels = true}};
    with->draw.overlays = overlays;
    with->draw.overlay_count = COUNT_OF(overlays);
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0.5, 0), RED);
    CHECK_COLOR(rig_at(with, 1.9, 0), RED);
    CHECK_COLOR(rig_at(with, -0.5, 0), BLUE);
    CHECK_COLOR(rig_at(with, 0, -0.98), BLUE);
    CHECK_COLOR(with->pixels[9][9], GREEN);
    CHECK_COLOR(with->pixels[12][12], NOTHING);
    rig_destroy(with);
}

TEST(a_model_far_from_the_origin_is_drawn_as_it_is_near_it)
{
    static uint8_t near_origin[SIDE][SIDE][4];
    gp_primitive_arrays ball = test_ball(8);
    gp_mat4 place = test_placed(0, 0, 0, 0.01);
    rig *with = rig_create(test_scene_of(&ball, &place, 1), uncapped);
    for (int far = 0; far < 2; far++) {
        gp_mat4 moved = test_placed(6.4e6 * far, 0, 0, 1);
        CHECK_OK(gp_scene_set_transform(with->scene, 0, GP_NONE, GP_SPACE_LOCAL, &moved, NULL));
        /* A first look from afar must leave no trace. */
        rig_draw(with);
        CHECK_OK(gp_camera_look_at(
            (gp_vec3){6.4e6 * far + 0.01, 0, 0.03}, (gp_vec3){6.4e6 * far, 0, 0},
            &(gp_camera_options){.width = SIDE, .height = SIDE}, &with->camera, NULL));
        rig_draw(with);
        if (!far) memcpy(near_origin, with->pixels, sizeof near_origin);
    }
    int differing = 0;
    for (size_t i = 0; i < sizeof near_origin; i++)
        differing += fabs(((uint8_t *)near_origin)[i] - (double)((uint8_t *)with->pixels)[i]) > 2;
    CHECK_EQUAL(rig_at(with, 0, 0)[3], 255);
    CHECK_NEAR(differing, 0, 8);
    rig_destroy(with);
}

TEST(the_id_buffer_can_be_shown)
{
    gp_mat4 places[] = {test_placed(-1, 1, 0, 0.9), test_placed(1, 1, 0, 0.9)};
    rig *with = rig_create(test_scene_of(&test_square, places, 2), uncapped);
    for (with->draw.show = GP_SHOW_OBJECT_IDS; with->draw.show <= GP_SHOW_ELEMENT_IDS;
         with->draw.show++) {
        rig_draw(with);
        CHECK(memcmp(rig_at(with, -0.5, 0.5), rig_at(with, 1.5, 0.5), 3) != 0);
        CHECK_EQUAL(memcmp(rig_at(with, -0.5, 0.5), rig_at(with, -1.5, 1.5), 3) != 0,
                    with->draw.show == GP_SHOW_ELEMENT_IDS);
        CHECK_COLOR(rig_at(with, 1, -1), NOTHING);
    }
    rig_destroy(with);
}

TEST(a_millimetre_before_the_eye_and_a_centimetre_at_a_kilometre_both_show)
{
    gp_material materials[] = {unlit(1, 0, 0, 1), unlit(0, 1, 0, 1), unlit(0, 0, 1, 1)};
    gp_mat4 places[] = {test_placed(-1.5e-4, 0, -1e-3, 2e-5), test_placed(0, 0, -999.99, 50),
                        test_placed(0, 0, -1000, 190)};
    rig *with = rig_of_squares(materials, places, 3);
    gp_camera_options lens = {.width = SIDE, .height = SIDE, .fov = 2 * atan(0.2)};
    CHECK_OK(
        gp_camera_look_at((gp_vec3){0, 0, 0}, (gp_vec3){0, 0, -1}, &lens, &with->camera, NULL));
    CHECK_OK(gp_renderer_set_highlight_style(with->renderer, GP_HIGHLIGHT_HOVER,
                                             &(gp_highlight_style){.fill = {1, 1, 1, 1}}, NULL));
    CHECK_OK(gp_renderer_set_highlights(with->renderer, GP_HIGHLIGHT_HOVER,
                                        &(gp_highlight){.target = {.has_node = true, .node = 2}}, 1,
                                        NULL));
    rig_draw(with);
    CHECK_COLOR(rig_at(with, -1.5, 0), RED);
    CHECK_COLOR(rig_at(with, 0.2, 0.1), GREEN);
    CHECK_COLOR(rig_at(with, 1.5, 0), 255, 255, 255, 255);
    CHECK_EQUAL(rig_pick(with, -1.5, 0).node, 0);
    CHECK_EQUAL(rig_pick(with, 0.2, 0.1).node, 1);
    rig_destroy(with);
}

TEST(a_point_of_one_pixel_covers_a_pixels_area_wherever_it_lies)
{
    gp_material red = unlit(1, 0, 0, 1);
    for (int eighth = 0; eighth < 8; eighth++) {
        float at = ((float)eighth + 0.5F) / (2 * SIDE);
        gp_primitive_arrays dot = {.vertex_count = 1,
                                   .positions = (float[]){at, at, 0},
                                   .has_mode = true,
                                   .mode = GP_MODE_POINTS};
        rig *with = rig_create(scene_of_materials(dot, &red, NULL, 1), uncapped);
        rig_furnace(with);
        with->draw.point_size = 1;
        rig_draw(with);
        int covered = 0;
        for (int i = 0; i < SIDE * SIDE; i++) covered += with->pixels[i / SIDE][i % SIDE][3];
        CHECK_NEAR(covered, 255, 4);
        rig_destroy(with);
    }
}

TEST(in_a_context_of_its_own_no_call_spoils_the_next)
{
    static test_solid box;
    test_add_box(&box, (gp_vec3){-1, -1, -1}, (gp_vec3){1, 1, 1});
    gp_material materials[] = {unlit(0, 1, 0, 1), unlit(1, 0, 0, 0.5)};
    gp_mat4 places[] = {test_placed(0, 0, 0, 1), test_placed(1, 1, -2, 1)};
    rig *with = rig_create(scene_of_materials(test_solid_arrays(&box, 0, 0), materials, places, 2),
                           uncapped);
    gp_section section = {.planes = {{{0, 0, -1}, 0.25}}, .plane_count = 1, .cap = true};
    gp_highlight first = {.target.has_node = true};
    CHECK_OK(gp_scene_set_section(with->scene, &section, NULL));
    CHECK_OK(gp_renderer_set_highlights(with->renderer, GP_HIGHLIGHT_SELECTION, &first, 1, NULL));
    rig_draw(with);
    static uint8_t wanted[sizeof with->pixels];
    memcpy(wanted, with->pixels, sizeof wanted);

    gp_renderer_destroy(with->renderer);
    gp_renderer_options own = {.get_proc_address = headless_get_proc_address, .owns_context = true};
    with->renderer = gp_renderer_create(with->scene, &own, NULL);
    CHECK_OK(gp_renderer_set_highlights(with->renderer, GP_HIGHLIGHT_SELECTION, &first, 1, NULL));
    for (int round = 0; round < 3; round++) {
        rig_draw(with);
        CHECK(memcmp(wanted, with->pixels, sizeof wanted) == 0);
        if (round) CHECK_EQUAL(rig_pick(with, 0.1, 0.2).kind, GP_HIT_CAP);
    }
    rig_destroy(with);
}
