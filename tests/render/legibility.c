/* What makes a picture easier to read: open volumes, smooth cuts, edges and the ground shadow. */
#include "device.h"

static const gp_device_limits uncapped;

/* Cubes of side 2, each of its own material. */
static rig *rig_of_cubes(const gp_material *materials, const gp_mat4 *places, uint32_t count)
{
    static test_solid box;
    if (!box.count) test_add_box(&box, (gp_vec3){-1, -1, -1}, (gp_vec3){1, 1, 1});
    rig *with = rig_create(
        scene_of_materials(test_solid_arrays(&box, 0, 0), materials, places, count), uncapped);
    rig_furnace(with);
    with->draw.tone_mapping = GP_TONE_NONE;
    for (int i = 0; i < 4; i++) with->draw.background[i] = 1;
    return with;
}

static void cut(rig *with, gp_plane plane, bool cap)
{
    gp_section section = {.planes = {plane}, .plane_count = 1, .cap = cap};
    CHECK_OK(gp_scene_set_section(with->scene, &section, NULL));
}

static void look_from(rig *with, gp_vec3 eye, bool orthographic, gp_vec3 up)
{
    gp_camera_options lens = {
        .width = SIDE, .height = SIDE, .up = up, .orthographic = orthographic, .ortho_height = 4};
    CHECK_OK(gp_camera_look_at(eye, (gp_vec3){0, 0, 0}, &lens, &with->camera, NULL));
}

/* How much black there is, in pixels, along a row from three pixels before a point to three after.
 */
static double ink_at(const rig *with, gp_vec3 point)
{
    gp_vec2 pixel = test_pixel_of(&with->camera, point, 0, 0);
    double ink = 0;
    for (int x = (int)pixel.x - 3; x <= (int)pixel.x + 3; x++)
        ink += 1 - with->pixels[(int)pixel.y][x][0] / 255.0;
    return ink;
}

TEST(a_see_through_solid_has_no_cap_in_the_picture_the_picks_and_the_map)
{
    for (int kind = 0; kind < 4; kind++) {
        test_case("kind %d", kind);
        bool is_open = kind < 3;
        gp_material materials[] = {unlit(0, 0, 1, kind == 0 ? 0.3 : 1), unlit(1, 0, 0, 1)};
        materials[0].alpha_mode = kind == 0 || kind == 3 ? GP_ALPHA_BLEND : GP_ALPHA_OPAQUE;
        materials[0].transmission = kind == 1;
        /* A room that is cut, and a table in it that is not. */
        gp_mat4 places[] = {test_placed(0, 0, 0, 1.5), test_placed(0, 0, -0.5, 0.5)};
        rig *with = rig_of_cubes(materials, places, 2);
        if (kind == 2)
            CHECK_OK(gp_scene_set_override(with->scene, &(gp_target){.has_node = true},
                                           &(gp_override){.has_opacity = true, .opacity = 0.5},
                                           NULL));
        cut(with, (gp_plane){{0, 0, -1}, 1}, true);
        rig_draw(with);
        CHECK_COLOR(rig_at(with, 0.1, 0.2), is_open ? 255 : 0, 0, is_open ? 0 : 203, 255);

        gp_vec2 pixel = rig_pixel(0.1, 0.2);
        gp_picker *picker = gp_picker_create(with->scene, NULL, NULL);
        gp_hit hits[2] = {rig_pick(with, 0.1, 0.2)};
        CHECK_OK(gp_pick(picker, &with->camera, pixel, NULL, &hits[1], NULL));
        for (int i = 0; i < 2; i++) {
            CHECK_EQUAL(hits[i].node, is_open);
            CHECK_EQUAL(hits[i].kind, is_open ? GP_HIT_TRIANGLE : GP_HIT_CAP);
        }
        static int32_t nodes[SIDE][SIDE];
        CHECK_OK(gp_map(picker, &with->camera, NULL, &(gp_map_layers){.node = nodes[0]}, NULL));
        CHECK_EQUAL(nodes[(int)pixel.y][(int)pixel.x], is_open);
        gp_picker_destroy(picker);
        rig_destroy(with);
    }
}

TEST(a_cut_without_caps_is_antialiased)
{
    gp_material black = unlit(0, 0, 0, 1);
    gp_mat4 place = test_placed(0, 0, 0, 3);
    rig *with = rig_of_cubes(&black, &place, 1);
    cut(with, (gp_plane){{1, 0.3, 0}, 0}, false);
    rig_draw(with);
    int soft = 0;
    for (int i = 0; i < SIDE * SIDE; i++) soft += with->pixels[i / SIDE][i % SIDE][0] % 255 != 0;
    CHECK(soft > SIDE / 2);
    rig_destroy(with);
}

TEST(edges_are_on_creases_and_silhouettes_and_not_on_diagonals)
{
    gp_material white = unlit(1, 1, 1, 1);
    rig *with = rig_of_cubes(&white, NULL, 1);
    with->draw.reuse_shading = true;
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        look_from(with, (gp_vec3){3, 1, 5}, orthographic, (gp_vec3){0, 1, 0});
        for (int width = 0; width < 4; width++) {
            test_case("orthographic %d, width %d", orthographic, width);
            with->draw.edges = width;
            with->draw.line_width = width;
            rig_draw(with);
            for (int x = -1; x <= 1; x += 2)
                CHECK(fabs(ink_at(with, (gp_vec3){x, 0, 1}) - 0.7 * width) <= 0.25 * width);
            CHECK(ink_at(with, (gp_vec3){0, 0, 1}) == 0);
        }
    }
    rig_destroy(with);
}

TEST(a_smooth_surface_has_only_its_silhouette)
{
    gp_material white = unlit(1, 1, 1, 1);
    gp_mat4 place = test_placed(0, 0, 0, 1.8);
    rig *with = rig_create(scene_of_materials(test_ball(24), &white, &place, 1), uncapped);
    with->draw =
        (gp_draw_options){.background = {1, 1, 1, 1}, .tone_mapping = GP_TONE_NONE, .edges = true};
    rig_draw(with);
    for (int i = -5; i <= 5; i++) CHECK(ink_at(with, (gp_vec3){0.2 * i, 0.15 * i, 0}) == 0);
    CHECK(ink_at(with, (gp_vec3){1.78, 0, 0}) > 0.5);
    rig_destroy(with);
}

TEST(edges_part_neighbours_in_one_plane_and_are_hidden_as_surfaces_are)
{
    gp_material white = unlit(1, 1, 1, 1), materials[] = {white, white, white};
    /* The first two overlap in the plane z = 1, and the third is behind them. */
    gp_mat4 places[] = {test_placed(-0.5, 0, 0, 1), test_placed(0.5, 0, 0, 1),
                        test_placed(0.5, 0, -3, 0.5)};
    rig *with = rig_of_cubes(materials, places, 3);
    with->draw.edges = with->draw.reuse_shading = true;
    for (gp_presence presence = GP_PRESENCE_SHOWN; presence <= GP_PRESENCE_BLOCKING; presence++) {
        test_case("presence %d", presence);
        CHECK_OK(gp_scene_set_override(with->scene, &(gp_target){.has_node = true, .node = 1},
                                       &(gp_override){.presence = presence}, NULL));
        rig_draw(with);
        bool hides = presence != GP_PRESENCE_HIDDEN && presence != GP_PRESENCE_GHOST;
        CHECK_EQUAL(ink_at(with, (gp_vec3){-0.5, 0.1, 1}) > 0.5, hides);
        CHECK_EQUAL(ink_at(with, (gp_vec3){1, 0.1, 1}) > 0.5, !hides);
        CHECK(ink_at(with, (gp_vec3){0, 0.1, 1}) == 0);
    }
    rig_destroy(with);
}

TEST(a_cut_is_outlined_with_and_without_its_cap)
{
    gp_material white = unlit(1, 1, 1, 1);
    rig *with = rig_of_cubes(&white, NULL, 1);
    look_from(with, (gp_vec3){3, 0, 5}, true, (gp_vec3){0, 1, 0});
    for (int cap = 0; cap < 2; cap++) {
        test_case("cap %d", cap);
        cut(with, (gp_plane){{-1, 0, 0}, 0.2}, cap);
        with->draw.cut_outlines = false;
        rig_draw(with);
        double before = ink_at(with, (gp_vec3){0.2, 0, 1});
        with->draw.cut_outlines = true;
        rig_draw(with);
        CHECK(ink_at(with, (gp_vec3){0.2, 0, 1}) - before > 1.3);
        CHECK(ink_at(with, (gp_vec3){-1, 0, 1}) == 0);
    }
    rig_destroy(with);
}

static int light_at(const rig *with, gp_vec3 point)
{
    gp_vec2 pixel = test_pixel_of(&with->camera, point, 0, 0);
    return with->pixels[(int)pixel.y][(int)pixel.x][0];
}

TEST(the_ground_shadow_fades_with_distance_and_height)
{
    for (int z_up = 0; z_up < 2; z_up++) {
        test_case("z up %d", z_up);
/* clang-format off */
#define AT(across, along, up) (z_up ? (gp_vec3){across, along, up} : (gp_vec3){across, up, along})
        /* clang-format on */
        gp_material white = unlit(1, 1, 1, 1), materials[] = {white, white};
        gp_vec3 low = AT(-0.8, 0.6, 0.4), high = AT(0.8, -0.6, 1.4);
        gp_mat4 places[] = {test_placed(low.x, low.y, low.z, 0.4),
                            test_placed(high.x, high.y, high.z, 0.4)};
        rig *with = rig_of_cubes(materials, places, 2);
        with->draw.z_up = z_up;
        with->draw.reuse_shading = true;
        look_from(with, AT(0, 0, 10), true, AT(0, 1, 0));
        rig_draw(with);
        CHECK_EQUAL(light_at(with, AT(-0.3, 0.6, 0)), 255);

        with->draw.ground_shadow = true;
        rig_draw(with);
        int near = light_at(with, AT(-0.33, 0.6, 0)), far = light_at(with, AT(-0.15, 0.6, 0));
        CHECK(near < 240 && near < far && far < 255);
        CHECK(light_at(with, AT(0.33, -0.6, 0)) > near + 5);
        CHECK_EQUAL(light_at(with, low), 255);
        CHECK_EQUAL(light_at(with, AT(-1.2, -1, 0)), 255);

        look_from(with, AT(0, 0, -10), true, AT(0, 1, 0));
        rig_draw(with);
        CHECK_EQUAL(light_at(with, AT(-0.33, 0.6, 0)), 255);

        look_from(with, AT(0, 0, 10), true, AT(0, 1, 0));
        CHECK_OK(gp_scene_set_override(with->scene, &(gp_target){0},
                                       &(gp_override){.presence = GP_PRESENCE_HIDDEN}, NULL));
        rig_draw(with);
        CHECK_EQUAL(light_at(with, AT(-0.33, 0.6, 0)), 255);
        rig_destroy(with);
    }
}
