#include "device.h"

#include <stdio.h>
#include <stdlib.h>

static headless *context;

static bool device_is(const char *name)
{
    const char *chosen = getenv("GLPICK_TEST_DEVICE");
    return chosen && strcmp(chosen, name) == 0;
}

static void close_context(void)
{
    headless_destroy(context);
}

static void open_context(void)
{
    if (context) return;
    /* Mesa would otherwise give its newest version. */
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 1);
    context = headless_create(device_is("opengl") ? HEADLESS_OPENGL : HEADLESS_GLES, NULL);
    REQUIRE(context != NULL && atexit(close_context) == 0);
}

static void note_warning(void *user, const gp_warning *warning)
{
    rig *with = user;
    with->warning_count++;
    snprintf(with->warning, sizeof with->warning, "%s: %s", warning->where, warning->message);
}

rig *rig_create(gp_scene *scene, gp_device_limits limits)
{
    open_context();
    rig *with = calloc(1, sizeof *with);
    REQUIRE(with);
    if (device_is("capped")) {
        if (!limits.texture_size) limits.texture_size = 2048;
        if (!limits.texture_units) limits.texture_units = 16;
        limits.vertex_attributes = 16;
        limits.uniform_block_size = 16384;
    }
    gp_renderer_options options = {.get_proc_address = headless_get_proc_address,
                                   .warn = note_warning,
                                   .user = with,
                                   .limits = limits};
    with->scene = scene;
    with->renderer = gp_renderer_create(scene, &options, NULL);
    REQUIRE(with->renderer);
    with->draw.tone_mapping = GP_TONE_NONE;
    gp_camera_options lens = {
        .width = SIDE, .height = SIDE, .orthographic = true, .ortho_height = 4};
    CHECK_OK(
        gp_camera_look_at((gp_vec3){0, 0, 10}, (gp_vec3){0, 0, 0}, &lens, &with->camera, NULL));
    return with;
}

void rig_destroy(rig *with)
{
    gp_renderer_destroy(with->renderer);
    gp_scene_destroy(with->scene);
    free(with);
    CHECK_EQUAL(CALL(GetError)(), GL_NO_ERROR);
}

gp_scene *scene_with(gp_model *model, gp_allocator allocator)
{
    gp_scene *scene = gp_scene_create(&(gp_scene_options){.allocator = allocator}, NULL);
    REQUIRE(model && scene && gp_scene_add(scene, model, NULL, NULL, NULL) == GP_OK);
    gp_model_release(model);
    return scene;
}

gp_scene *scene_of_materials(gp_primitive_arrays mesh, const gp_material *materials,
                             const gp_mat4 *matrices, uint32_t count)
{
    enum { MOST = 16 };
    gp_primitive_arrays primitives[MOST];
    gp_mesh_arrays meshes[MOST];
    gp_node_arrays nodes[MOST];
    REQUIRE(count <= MOST);
    mesh.has_material = true;
    for (int32_t i = 0; i < (int32_t)count; i++) {
        mesh.material = i;
        primitives[i] = mesh;
        meshes[i] = (gp_mesh_arrays){.primitives = &primitives[i], .primitive_count = 1};
        nodes[i] =
            (gp_node_arrays){.has_mesh = true, .mesh = i, .matrix = matrices ? &matrices[i] : NULL};
    }
    gp_model_arrays arrays = {.meshes = meshes,
                              .materials = materials,
                              .nodes = nodes,
                              .mesh_count = count,
                              .material_count = count,
                              .node_count = count};
    return scene_with(gp_model_create(&arrays, NULL, NULL), (gp_allocator){0});
}

gp_material unlit(double red, double green, double blue, double alpha)
{
    gp_material material;
    gp_material_init(&material);
    material.unlit = true;
    material.alpha_mode = alpha < 1 ? GP_ALPHA_BLEND : GP_ALPHA_OPAQUE;
    memcpy(material.base_color, (double[]){red, green, blue, alpha}, sizeof material.base_color);
    return material;
}

void rig_draw(rig *with)
{
    gp_error error = {0};
    gp_renderer_draw_pixels(with->renderer, &with->camera, &with->draw, (uint8_t *)with->pixels,
                            &error);
    CHECK_TEXT(error.message, "");
}

gp_vec2 rig_pixel(double x, double y)
{
    return (gp_vec2){(2 + x) * SIDE / 4, (2 - y) * SIDE / 4};
}

const uint8_t *rig_at(const rig *with, double x, double y)
{
    gp_vec2 pixel = rig_pixel(x, y);
    return with->pixels[(int)pixel.y][(int)pixel.x];
}

gp_hit rig_pick(rig *with, double x, double y)
{
    gp_hit hit = {0};
    CHECK_OK(gp_renderer_pick(with->renderer, &with->camera, rig_pixel(x, y), NULL, &hit, NULL));
    return hit;
}

void rig_furnace(rig *with)
{
    static const char white[] = "#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x81";
    CHECK_OK(gp_renderer_set_environment(with->renderer, white, sizeof white - 1, NULL));
}

bool check_color(const uint8_t *got, const int wanted[4], const char *file, int line)
{
    static const char *const channels[] = {"red", "green", "blue", "alpha"};
    bool holds = true;
    for (int i = 0; i < 4; i++)
        holds &= test_check_near(got[i], wanted[i], 2, file, line, channels[i]);
    return holds;
}
