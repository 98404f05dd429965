/* Environments and punctual lights. */
#include "swatch.h"

#include <stdlib.h>

/* Run-length coded: red above the horizon, and blue below. */
static test_text two_skies(void)
{
    test_text file = {0};
    test_print(&file, "#?RADIANCE\n# a remark\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 16\n");
    for (int y = 0; y < 8; y++) {
        uint8_t red = y < 4 ? 128 : 0, blue = 128 - red;
        uint8_t row[] = {2, 2, 0, 16, 144, red, 2, 0, 0, 142, 0, 144, blue, 144, 129};
        test_append(&file, row, sizeof row);
    }
    return file;
}

static rig *rig_of_ball(const gp_material *material)
{
    gp_primitive_arrays ball = test_ball(24);
    ball.normals = ball.positions;
    return rig_create(scene_of_materials(ball, material, NULL, 1), (gp_device_limits){0});
}

static rig *rig_of_mirror_ball(void)
{
    gp_material mirror;
    gp_material_init(&mirror);
    mirror.roughness = 0;
    return rig_of_ball(&mirror);
}

TEST(a_mirror_shows_the_environment_the_right_way_up)
{
    rig *with = rig_of_mirror_ball();
    test_text file = two_skies();
    CHECK_OK(gp_renderer_set_environment(with->renderer, file.data, file.size, NULL));
    free(file.data);
    rig_draw(with);
    const uint8_t *above = rig_at(with, 0, 0.7), *below = rig_at(with, 0, -0.7);
    CHECK(above[0] > 250 && above[1] == 0 && above[2] < 30);
    CHECK(below[0] < 30 && below[1] == 0 && below[2] > 250);
    CHECK_OK(gp_renderer_set_environment(with->renderer, NULL, 0, NULL));
    rig_draw(with);
    CHECK(above[1] > 100 && above[0] == above[2]);
    rig_destroy(with);
}

TEST(a_matt_surface_takes_a_small_lamp_by_the_cosine)
{
    enum { WIDTH = 256, HEIGHT = 128, LEFT = 170, TOP = 36, LAMP = 12, RADIANCE = 32 };
    static uint8_t texels[HEIGHT][WIDTH][4];
    double step = acos(-1) / HEIGHT;
    gp_vec3 flux = {0};
    for (int y = TOP; y < TOP + LAMP; y++)
        for (int x = LEFT; x < LEFT + LAMP; x++) {
            double turn = (x + 0.5) * step, fall = (y + 0.5) * step;
            double share = RADIANCE * sin(fall) * step / HEIGHT;
            memcpy(texels[y][x], (uint8_t[]){128, 128, 128, 134}, 4);
            flux.x -= share * cos(turn) * sin(fall);
            flux.y += share * cos(fall);
            flux.z -= share * sin(turn) * sin(fall);
        }
    test_text file = {0};
    test_print(&file, "#?RADIANCE\n\n-Y %d +X %d\n", HEIGHT, WIDTH);
    test_append(&file, texels, sizeof texels);
    gp_material matt;
    gp_material_init(&matt);
    matt.metallic = matt.specular = 0;
    rig *with = rig_of_ball(&matt);
    CHECK_OK(gp_renderer_set_environment(with->renderer, file.data, file.size, NULL));
    free(file.data);
    rig_draw(with);
    for (int i = 0; i < 36; i++) {
        int column = i % 6, row = i / 6;
        double x = (column * 3 - 10 + 0.5) / 16, y = (row * 3 - 5 + 0.5) / 16;
        double wanted = flux.x * x + flux.y * y + flux.z * sqrt(1 - x * x - y * y);
        test_case("%g, %g", x, y);
        check_light(rig_at(with, x, y), (double[]){wanted, wanted, wanted}, 3);
    }
    rig_destroy(with);
}

TEST(a_matt_wall_takes_half_of_each_sky)
{
    rig *with = rig_of_swatch((swatch){.material = "'pbrMetallicRoughness':{'roughnessFactor':1}"});
    test_text file = two_skies();
    CHECK_OK(gp_renderer_set_environment(with->renderer, file.data, file.size, NULL));
    free(file.data);
    rig_draw(with);
    CHECK_LIGHT(rig_at(with, 0, 0), 0.5, 0, 0.5);
    rig_destroy(with);
}

TEST(a_damaged_environment_is_refused)
{
    rig *with = rig_of_mirror_ball();
    test_text file = two_skies();
    for (size_t size = 0; size < file.size; size++) {
        char *cut = malloc(size + !size);
        REQUIRE(cut);
        CHECK_EQUAL(
            gp_renderer_set_environment(with->renderer, memcpy(cut, file.data, size), size, NULL),
            GP_ERROR_FORMAT);
        free(cut);
    }
    file.data[file.size - 2] = (char)200; /* a run past the row's end */
    gp_error error;
    gp_renderer_set_environment(with->renderer, file.data, file.size, &error);
    CHECK_TEXT(error.message, "the environment is damaged or cut short in row 7 of 8");
    free(file.data);
    static const char *const headers[] = {"#?RADIANCE\n\n-Y 99999999999 +X 8\n",
                                          "#?RADIANCE\n\n-Y 0 +X 8\n",
                                          "#?RADIANCE\n\n-Y 32767 +X 32767\n",
                                          "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nabcd"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        CHECK_EQUAL(
            gp_renderer_set_environment(with->renderer, headers[i], strlen(headers[i]), NULL),
            GP_ERROR_FORMAT);
    rig_destroy(with);
}

/* A white square with no specular reflection, in the dark, and a light one unit above it. */
static rig *rig_under(const char *light)
{
    static const char black[] = "#?RADIANCE\n\n-Y 1 +X 1\n\0\0\0";
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, test_square.positions);
    test_gltf_indices(&gltf, 6, test_square.indices);
    test_gltf_json(
        &gltf,
        "'extensions':{'KHR_lights_punctual':{'lights':[%s]}},'materials':[{"
        "'pbrMetallicRoughness':{'metallicFactor':0},'extensions':{'KHR_materials_specular':{"
        "'specularFactor':0}}}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},"
        "'indices':1,'material':0}]}],'nodes':[{'mesh':0,'scale':[2,2,2]},{'translation':"
        "[0.03125,-0.03125,1],'extensions':{'KHR_lights_punctual':{'light':0}}}]",
        light);
    rig *with =
        rig_create(scene_with(test_gltf_load(&gltf), (gp_allocator){0}), (gp_device_limits){0});
    CHECK_OK(gp_renderer_set_environment(with->renderer, black, sizeof black, NULL));
    return with;
}

TEST(lights_follow_the_cosine_and_the_inverse_square)
{
    static const struct {
        const char *light;
        int below, aside; /* one unit away */
    } cases[] = {
        {"{'type':'directional','intensity':1.5708}", 188, 188},
        {"{'type':'point','intensity':1.5708}", 188, 117},
        {"{'type':'point','intensity':1.5708,'range':1.4}", 164, 0},
        {"{'type':'spot','intensity':1.5708,'spot':{'outerConeAngle':0.5}}", 188, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("%s", cases[i].light);
        rig *with = rig_under(cases[i].light);
        rig_draw(with);
        CHECK_NEAR(rig_at(with, 0, 0)[0], cases[i].below, 2);
        CHECK_NEAR(rig_at(with, 1, 0)[0], cases[i].aside, 2);
        CHECK_OK(gp_scene_set_flag(with->scene, 0, 1, GP_NODE_VISIBLE, false, NULL));
        rig_draw(with);
        CHECK_COLOR(rig_at(with, 0, 0), 0, 0, 0, 255);
        rig_destroy(with);
    }
}

TEST(blenders_lights_leave_a_surface_its_colour_unless_units_are_asked_for)
{
    static const char *const lights[] = {"{'type':'directional','intensity':2049}",
                                         "{'type':'point','intensity':54351}"};
    for (int i = 0; i < 2; i++) {
        test_case("%s", lights[i]);
        rig *with = rig_under(lights[i]);
        rig_draw(with);
        CHECK_NEAR(rig_at(with, 0, 0)[0], 189, 2);
        CHECK_NEAR(rig_at(with, 1, 0)[0], i ? 118 : 189, 2);
        with->draw.physical_lights = true;
        with->draw.exposure = log2(acos(-1) / (i ? 54351 : 2049) / 4);
        rig_draw(with);
        CHECK_NEAR(rig_at(with, 0, 0)[0], 137, 2);
        CHECK_OK(gp_scene_set_override(with->scene, &(gp_target){.has_node = true, .node = 1},
                                       &(gp_override){.presence = GP_PRESENCE_HIDDEN}, NULL));
        rig_draw(with);
        CHECK_COLOR(rig_at(with, 0, 0), 0, 0, 0, 255);
        rig_destroy(with);
    }
}

TEST(with_z_up_the_sky_is_toward_z)
{
    rig *with = rig_of_mirror_ball();
    test_text file = two_skies();
    CHECK_OK(gp_renderer_set_environment(with->renderer, file.data, file.size, NULL));
    free(file.data);
    with->draw.z_up = true;
    rig_draw(with);
    CHECK(rig_at(with, 0, -0.3)[0] > 250 && rig_at(with, 0, 0.9)[2] > 200);
    rig_destroy(with);
}

TEST(a_line_without_normals_shows_its_colour_and_its_emission)
{
    gp_material material = unlit(0, 0, 1, 1);
    material.unlit = false;
    material.emissive[0] = 1;
    gp_primitive_arrays line = {.positions = (const float[]){-1, 0, 0, 1, 0, 0},
                                .vertex_count = 2,
                                .has_mode = true,
                                .mode = GP_MODE_LINES};
    rig *with = rig_create(scene_of_materials(line, &material, NULL, 1), (gp_device_limits){0});
    with->draw.line_width = 5;
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0, 0), 255, 0, 255, 255);
    rig_destroy(with);
}
