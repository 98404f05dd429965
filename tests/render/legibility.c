/* What makes a picture easier to read: open volumes, smooth cuts, edges and the ground shadow. */
#include "device.h"
#include "feature_strip.h"

#include <stdlib.h>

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

TEST(a_double_sided_scene_shows_the_backs_to_the_picture_the_picks_and_the_map)
{
    gp_material red = unlit(1, 0, 0, 1);
    gp_mat4 place = test_placed(0, 0, 0, 1.5);
    rig *with = rig_of_cubes(&red, &place, 1);
    cut(with, (gp_plane){{0, 0, -1}, 1}, false);
    gp_picker *picker = gp_picker_create(with->scene, NULL, NULL);
    CHECK_OK(gp_picker_prepare(picker, GP_TIER_FLAT, NULL));
    for (int turn = 0; turn < 3; turn++) {
        test_case("turn %d", turn);
        bool both = turn == 1;
        CHECK_OK(gp_scene_set_double_sided(with->scene, both, NULL));
        CHECK_EQUAL(gp_scene_get_double_sided(with->scene), both);
        rig_draw(with);
        CHECK_COLOR(rig_at(with, 0.1, 0.2), 255, both ? 0 : 255, both ? 0 : 255, 255);

        gp_vec2 pixel = rig_pixel(0.1, 0.2);
        gp_hit hits[3] = {rig_pick(with, 0.1, 0.2)};
        CHECK_OK(gp_pick(picker, &with->camera, pixel, NULL, &hits[1], NULL));
        CHECK_OK(gp_pick_ray(picker, (gp_ray){{0.1, 0.2, 0}, {0, 0, -1}}, NULL, &hits[2], NULL));
        for (int i = 0; i < 3; i++) {
            CHECK_EQUAL(hits[i].node, both ? 0 : GP_NONE);
            CHECK_EQUAL(hits[i].back_face, both);
        }
        static int32_t nodes[SIDE][SIDE];
        CHECK_OK(gp_map(picker, &with->camera, NULL, &(gp_map_layers){.node = nodes[0]}, NULL));
        CHECK_EQUAL(nodes[(int)pixel.y][(int)pixel.x], both ? 0 : GP_NONE);
    }
    gp_picker_destroy(picker);
    rig_destroy(with);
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

TEST(an_open_cut_is_outlined_where_its_sides_are_not_seen_and_hides_no_edge)
{
    gp_material white = unlit(1, 1, 1, 1), materials[] = {white, white};
    /* A room that is cut, from straight above, and a table in it. */
    gp_mat4 places[] = {test_placed(0, 0, 0, 1.5), test_placed(0, 0, -0.5, 0.5)};
    rig *with = rig_of_cubes(materials, places, 2);
    cut(with, (gp_plane){{0, 0, -1}, 1}, false);
    with->draw.edges = with->draw.reuse_shading = true;
    for (int outlines = 0; outlines < 2; outlines++) {
        with->draw.cut_outlines = outlines;
        rig_draw(with);
        CHECK_NEAR(ink_at(with, (gp_vec3){1.5, 0.1, 0}), 2 * outlines, 0.3);
        CHECK_NEAR(ink_at(with, (gp_vec3){0.5, 0.1, 0}), 0.7, 0.15);
    }
    rig_destroy(with);
}

static int light_at(const rig *with, gp_vec3 point)
{
    gp_vec2 pixel = test_pixel_of(&with->camera, point, 0, 0);
    return with->pixels[(int)pixel.y][(int)pixel.x][0];
}

static rig *rig_with_edges(gp_scene *scene)
{
    rig *with = rig_create(scene, uncapped);
    with->draw =
        (gp_draw_options){.background = {1, 1, 1, 1}, .tone_mapping = GP_TONE_NONE, .edges = true};
    return with;
}

TEST(edges_are_light_on_a_black_part_and_dark_against_a_light_background)
{
    gp_material black = unlit(0, 0, 0, 1);
    rig *with = rig_of_cubes(&black, NULL, 1);
    look_from(with, (gp_vec3){3, 0, 5}, true, (gp_vec3){0, 1, 0});
    rig_draw(with);
    double crease = ink_at(with, (gp_vec3){1, 0, 1}), side = ink_at(with, (gp_vec3){-1, 0, 1});
    with->draw.edges = true;
    rig_draw(with);
    CHECK(ink_at(with, (gp_vec3){1, 0, 1}) < crease - 0.25);
    CHECK(ink_at(with, (gp_vec3){-1, 0, 1}) > side - 0.1);
    rig_destroy(with);
}

TEST(a_coarse_ball_has_creases_only_where_it_is_shaded_flat)
{
    gp_material white = unlit(1, 1, 1, 1);
    gp_mat4 place = test_placed(0, 0, 0, 1.9);
    gp_primitive_arrays ball = test_ball(8);
    for (int smooth = 0; smooth < 2; smooth++) {
        ball.normals = smooth ? ball.positions : NULL;
        rig *with = rig_with_edges(scene_of_materials(ball, &white, &place, 1));
        rig_draw(with);
        int inked = 0;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                inked += hypot(x - 31.5, y - 31.5) < 27 && with->pixels[y][x][0] < 255;
        CHECK(smooth ? inked == 0 : inked > SIDE);
        rig_destroy(with);
    }
}

TEST(a_mesh_that_was_split_shows_no_seam_unless_its_material_changes)
{
    static const struct {
        const char *name;
        bool two_nodes, two_materials, has_seam;
        uint32_t vertices;
    } cases[] = {{"primitives", false, false, false, 4},
                 {"materials", false, true, true, 4},
                 {"nodes", true, false, true, 4},
                 {"nodes at the limit of indices", true, false, false, 65533}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_case("%s", cases[i].name);
        static float left[65533][3] = {{-1, -1}, {0, -1}, {0, 1}};
        static const float right[] = {0, -1, 0, 1, -1, 0, 0, 1, 0};
        uint32_t last = cases[i].vertices - 1;
        memcpy(left[last], (float[]){-1, 1, 0}, sizeof *left);
        gp_material white = unlit(1, 1, 1, 1), materials[] = {white, white};
        gp_primitive_arrays halves[] = {{.vertex_count = last + 1,
                                         .index_count = 6,
                                         .positions = *left,
                                         .indices = (uint32_t[]){0, 1, 2, 0, 2, last},
                                         .has_material = true},
                                        {.vertex_count = 3,
                                         .positions = right,
                                         .has_material = true,
                                         .material = cases[i].two_materials}};
        gp_mesh_arrays meshes[] = {
            {.primitives = halves, .primitive_count = 2U - cases[i].two_nodes},
            {.primitives = halves + 1, .primitive_count = 1}};
        gp_node_arrays nodes[] = {{.has_mesh = true}, {.has_mesh = true, .mesh = 1}};
        gp_model_arrays arrays = {.meshes = meshes,
                                  .materials = materials,
                                  .nodes = nodes,
                                  .mesh_count = 2,
                                  .material_count = 2,
                                  .node_count = 1U + cases[i].two_nodes};
        rig *with =
            rig_with_edges(scene_with(gp_model_create(&arrays, NULL, NULL), (gp_allocator){0}));
        rig_draw(with);
        CHECK_NEAR(ink_at(with, (gp_vec3){0, -0.5, 0}), 0.7 * cases[i].has_seam, 0.1);
        rig_destroy(with);
    }
}

TEST(a_slanted_edge_is_antialiased_in_a_picture_of_any_size)
{
    enum { WIDTH = 2000, HEIGHT = 1200 };
    gp_material white = unlit(1, 1, 1, 1);
    const float sliver[] = {0, 0, 0, 0.1F, 0, 0, 0.02F, 0.16F, 0};
    rig *with = rig_with_edges(scene_of_materials(
        (gp_primitive_arrays){.vertex_count = 3, .positions = sliver}, &white, NULL, 1));
    gp_camera_options lens = {
        .width = WIDTH, .height = HEIGHT, .orthographic = true, .ortho_height = 4};
    CHECK_OK(gp_camera_look_at((gp_vec3){0, 0, 9}, (gp_vec3){0, 0, 0}, &lens, &with->camera, NULL));
    uint8_t(*pixels)[WIDTH][4] = malloc(HEIGHT * sizeof *pixels);
    REQUIRE(pixels &&
            !gp_renderer_draw_pixels(with->renderer, &with->camera, &with->draw, **pixels, NULL));
    /* In each row, the middle of the ink is where the edge is. Steps would be off by 0.44. */
    for (int up = 10; up < 34; up++) {
        double ink = 0, moment = 0;
        for (int x = -3; x < 8; x++) {
            uint8_t red = pixels[HEIGHT / 2 - 1 - up][WIDTH / 2 + x][0];
            double share = 1 - red / 255.0;
            ink += share;
            moment += share * (x + 0.5);
        }
        CHECK_NEAR(ink, 0.72, 0.1);
        CHECK_NEAR(moment / ink, (up + 0.5) / 8, 0.15);
    }
    free(pixels);
    rig_destroy(with);
}

TEST(edges_and_the_shadow_leave_out_hidden_elements_and_features)
{
    for (int in_texture = 0; in_texture < 2; in_texture++) {
        test_case("in a texture %d", in_texture);
        rig *with = rig_with_edges(scene_with(test_feature_strip(), (gp_allocator){0}));
        CHECK_OK(gp_scene_set_flag(with->scene, 0, 1, GP_NODE_VISIBLE, false, NULL));
        with->draw.reuse_shading = with->draw.z_up = true;
        /* Either is the second column, from -1 to 0. */
        gp_highlight column = {.target = {.has_node = true, .has_primitive = true},
                               .elements = in_texture ? (uint32_t[]){6} : (uint32_t[]){2, 3},
                               .element_count = 2U - in_texture,
                               .has_feature_set = in_texture,
                               .feature_set = in_texture};
        int beside = 0;
        for (int hidden = 0; hidden < 2; hidden++) {
            if (hidden)
                CHECK_OK(
                    gp_scene_set_visibility(with->scene, &column, 1, GP_PRESENCE_HIDDEN, NULL));
            with->draw.ground_shadow = false;
            rig_draw(with);
            for (int x = -1; x <= 0; x++)
                CHECK_NEAR(ink_at(with, (gp_vec3){x, 0.1, 0}), 0.7 * hidden, 0.1);
            with->draw.ground_shadow = true;
            rig_draw(with);
            if (hidden) CHECK(light_at(with, (gp_vec3){-0.5, 1.15, 0}) > beside + 15);
            beside = light_at(with, (gp_vec3){-0.5, 1.15, 0});
        }
        rig_destroy(with);
    }
}

TEST(a_new_highlight_finds_no_edges_again)
{
    gp_material white = unlit(1, 1, 1, 1), materials[] = {white, white};
    gp_mat4 places[] = {test_placed(-1, 0, 0, 0.5), test_placed(1, 0, 0, 0.5)};
    rig *with = rig_of_cubes(materials, places, 2);
    cut(with, (gp_plane){{0, 0, -1}, 0}, false);
    with->draw.edges = with->draw.cut_outlines = with->draw.ground_shadow = true;
    with->draw.reuse_shading = true;
    rig_draw(with);
    CHECK(gp_renderer_get_stats(with->renderer).elements >= 48);
    gp_highlight second = {.target = {.has_node = true, .node = 1}};
    CHECK_OK(gp_renderer_set_highlights(with->renderer, GP_HIGHLIGHT_HOVER, &second, 1, NULL));
    rig_draw(with);
    /* Its mask, then the picture, the lines and the highlight. */
    CHECK_EQUAL(gp_renderer_get_stats(with->renderer).elements, 12);
    CHECK_EQUAL(gp_renderer_get_stats(with->renderer).draw_calls, 4);
    CHECK(ink_at(with, (gp_vec3){-1.5, 0.1, 0}) > 1.5);
    rig_destroy(with);
}

TEST(a_cap_is_drawn_within_any_number_of_shells)
{
    static const uint32_t counts[] = {64, 65, 128, 300};
    static test_solid box;
    static float positions[300 * 36][3];
    test_add_box(&box, (gp_vec3){-1, -1, -1}, (gp_vec3){1, 1, 1});
    gp_material black = unlit(0, 0, 0, 1);
    for (size_t i = 0; i < 2 * sizeof counts / sizeof *counts; i++) {
        uint32_t count = counts[i / 2], mixed = i % 2;
        test_case("%u shells, mixed and mirrored %u", count, mixed);
        for (uint32_t shell = 0; shell < count; shell++)
            for (uint32_t at = 0; at < 36; at++)
                for (int axis = 0; axis < 3; axis++)
                    positions[mixed ? (at / 3 * count + shell) * 3 + at % 3 : 36 * shell + at]
                             [axis] = box.positions[at][axis] * (1 + (float)shell / 1024);
        gp_mat4 place = test_placed(0, 0, 0, mixed ? -1 : 1);
        rig *with = rig_with_edges(scene_of_materials(
            (gp_primitive_arrays){.vertex_count = 36 * count, .positions = *positions}, &black,
            &place, 1));
        cut(with, (gp_plane){{0, 0, -1}, 0.2}, true);
        rig_draw(with);
        CHECK_COLOR(rig_at(with, 0.1, 0.3), 0, 0, 0, 255);
        CHECK_COLOR(rig_at(with, 1.7, 0.3), 255, 255, 255, 255);
        CHECK_EQUAL(rig_pick(with, 0.1, 0.3).kind, GP_HIT_CAP);
        /* From here the ray passes the cut, and goes in at a side. */
        look_from(with, (gp_vec3){5, 0, 5}, true, (gp_vec3){0, 1, 0});
        CHECK_EQUAL(rig_pick(with, 1.4, 0.3).kind, GP_HIT_TRIANGLE);
        rig_destroy(with);
    }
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
