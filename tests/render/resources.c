/* Memory, draw calls, and what happens where a device falls short. */
#include "device.h"

#include <stdlib.h>

static const gp_device_limits uncapped;

static gp_renderer_stats stats_of(const rig *with)
{
    return gp_renderer_get_stats(with->renderer);
}

/* A square of one material, whose textures are all one image: red on the left, green on the right.
 */
static gp_model *textured_square(uint32_t width, const char *material)
{
    uint8_t *texels = calloc(width, 4);
    REQUIRE(texels);
    for (uint32_t x = 0; x < width; x++) texels[4 * x + (x >= width / 2)] = texels[4 * x + 3] = 255;
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, test_square.positions);
    test_gltf_indices(&gltf, 6, test_square.indices);
    test_gltf_floats(&gltf, "VEC2", 4, test_square.uvs);
    test_gltf_image(&gltf, width, 1, texels);
    free(texels);
    test_gltf_json(
        &gltf,
        "'textures':[{'source':0}],'materials':[%s],'nodes':[{'mesh':0}],'meshes':[{"
        "'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},'indices':1,'material':0}]}]",
        material);
    return test_gltf_load(&gltf);
}

#define UNLIT_TEXTURE                                                                              \
    "{'name':'flag','pbrMetallicRoughness':{'baseColorTexture':{'index':0}},'extensions':{"        \
    "'KHR_materials_unlit':{}}}"

static gp_scene *flag_scene(gp_allocator allocator)
{
    return scene_with(textured_square(256, UNLIT_TEXTURE), allocator);
}

static void check_flag(const rig *with)
{
    CHECK_COLOR(rig_at(with, -0.5, 0), 255, 0, 0, 255);
    CHECK_COLOR(rig_at(with, 0.5, 0), 0, 255, 0, 255);
}

TEST(a_warm_frame_allocates_nothing)
{
    test_heap heap = {0};
    test_jumble jumble = test_jumble_create(4, SIDE, SIDE, test_allocator(&heap));
    rig *with = rig_create(jumble.scene, uncapped);
    with->camera = jumble.camera;
    with->draw.overlays = &(gp_overlay){.to = {9, 9, 0}, .color = {1, 1, 1, 1}, .in_pixels = true};
    with->draw.overlay_count = 1;
    CHECK_OK(gp_renderer_set_highlights(with->renderer, GP_HIGHLIGHT_HOVER,
                                        &(gp_highlight){.target.placement = 2}, 1, NULL));
    size_t allocations = 0;
    uint64_t held = 0;
    for (int frame = 0; frame < 12; frame++) {
        if (frame == 6) allocations = heap.allocations, held = stats_of(with).gpu_memory;
        CHECK_OK(gp_scene_set_animation(with->scene, 1, 0, frame % 3 * 0.3, NULL));
        rig_draw(with);
    }
    CHECK(allocations > 0);
    CHECK_EQUAL(heap.allocations, allocations);
    CHECK_EQUAL(stats_of(with).gpu_memory, held);
    rig_destroy(with);
    CHECK_EQUAL(heap.live, 0);
}

TEST(removing_a_models_last_placement_frees_its_gpu_memory)
{
    rig *with = rig_create(gp_scene_create(NULL, NULL), uncapped);
    rig_draw(with);
    uint64_t empty = stats_of(with).gpu_memory;
    gp_model *model = textured_square(256, UNLIT_TEXTURE);
    CHECK_OK(gp_scene_add(with->scene, model, NULL, NULL, NULL));
    rig_draw(with);
    uint64_t one = stats_of(with).gpu_memory;
    CHECK(one > empty);
    gp_mat4 behind = test_placed(0, 0, -1, 1);
    CHECK_OK(gp_scene_add(with->scene, model, &(gp_placement_options){.transform = &behind}, NULL,
                          NULL));
    gp_model_release(model);
    rig_draw(with);
    CHECK_EQUAL(stats_of(with).gpu_memory, one);
    CHECK_OK(gp_scene_remove(with->scene, 0, NULL));
    rig_draw(with);
    check_flag(with);
    CHECK_OK(gp_scene_remove(with->scene, 1, NULL));
    rig_draw(with);
    CHECK_EQUAL(stats_of(with).gpu_memory, empty);
    rig_destroy(with);
}

TEST(many_nodes_take_few_calls_and_only_those_in_view_are_drawn)
{
    enum { ACROSS = 40, COUNT = ACROSS * ACROSS };
    static gp_mat4 places[COUNT];
    for (int y = 0; y < ACROSS; y++)
        for (int x = 0; x < ACROSS; x++)
            places[y * ACROSS + x] =
                test_placed(0.2 * x - 3.9, 0.2 * y - 3.9, 0, x % 2 ? 0.03 : -0.03);
    gp_primitive_arrays ball = test_ball(8);
    rig *with = rig_create(test_scene_of(&ball, places, COUNT), uncapped);
    for (int ghosts = 0; ghosts < 2; ghosts++) {
        rig_draw(with);
        CHECK(stats_of(with).draw_calls <= 3);
        CHECK_NEAR(stats_of(with).elements, 128 * 22 * 22, 128 * 90);
        CHECK_OK(gp_scene_set_override(with->scene, &(gp_target){0},
                                       &(gp_override){.presence = GP_PRESENCE_GHOST}, NULL));
    }
    CHECK_OK(gp_scene_clear_overrides(with->scene, 0, NULL));
    CHECK_EQUAL(rig_pick(with, 0.101, 0.11).node, 20 * ACROSS + 20);
    CHECK(stats_of(with).elements <= 2 * 128);
    rig_destroy(with);
}

TEST(an_image_beyond_the_devices_size_is_scaled_with_one_warning)
{
    rig *with = rig_create(flag_scene((gp_allocator){0}), (gp_device_limits){.texture_size = 64});
    rig_draw(with);
    rig_draw(with);
    check_flag(with);
    CHECK_EQUAL(with->warning_count, 1);
    CHECK_TEXT(with->warning,
               "/images/0: the image of 256 x 1 is scaled down to this device's 64 texels a side");
    rig_destroy(with);
}

TEST(the_least_visible_textures_are_dropped_where_units_run_out)
{
    gp_model *model = textured_square(
        256,
        "{'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0},'occlusionTexture':{'index':0},"
        "'normalTexture':{'index':0},'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]}}");
    rig *with =
        rig_create(scene_with(model, (gp_allocator){0}), (gp_device_limits){.texture_units = 6});
    rig_draw(with);
    CHECK(rig_at(with, -0.5, 0)[0] == 255 && rig_at(with, -0.5, 0)[1] < 30);
    CHECK_EQUAL(with->warning_count, 1);
    CHECK(strstr(with->warning, "/materials/0: its 2 least visible textures are left out"));
    rig_destroy(with);
}

TEST(running_out_of_gpu_memory_is_an_error_that_is_survived)
{
    rig *with = rig_create(flag_scene((gp_allocator){0}), (gp_device_limits){.memory = 4 << 20});
    gp_camera large = with->camera;
    CHECK_OK(gp_camera_resize(&large, 400, 400, NULL));
    uint8_t *pixels = malloc(400 * 400 * 4);
    gp_error error = {0};
    CHECK_EQUAL(gp_renderer_draw_pixels(with->renderer, &large, NULL, pixels, &error),
                GP_ERROR_MEMORY);
    CHECK(strstr(error.message, "out of GPU memory"));
    CHECK_OK(gp_camera_resize(&large, 400.5, 400, NULL));
    CHECK_EQUAL(gp_renderer_draw_pixels(with->renderer, &large, NULL, pixels, NULL),
                GP_ERROR_ARGUMENT);
    CHECK_OK(gp_camera_resize(&large, 1e6, 1, NULL));
    CHECK_EQUAL(gp_renderer_draw(with->renderer, &large, NULL, NULL), GP_ERROR_LIMIT);
    free(pixels);
    rig_draw(with);
    check_flag(with);
    CHECK(stats_of(with).gpu_memory <= 4 << 20);
    rig_destroy(with);
}

TEST(each_allocation_may_fail_and_the_next_call_is_right)
{
    test_heap heap = {0};
    rig *with = rig_create(flag_scene(test_allocator(&heap)), uncapped);
    rig_furnace(with);
    gp_model *model = gp_model_retain(gp_scene_model(with->scene, 0));
    int failures = 0;
    for (gp_placement placement = 0;; placement++) {
        heap.fail_at = heap.allocations + (size_t)placement + 1;
        uint32_t ticket = 0;
        gp_status status = gp_renderer_draw_pixels(with->renderer, &with->camera, &with->draw,
                                                   (uint8_t *)with->pixels, NULL);
        if (status == GP_OK)
            status = gp_renderer_pick_begin(with->renderer, &with->camera, rig_pixel(0.5, 0), NULL,
                                            &ticket, NULL);
        CHECK(status == GP_OK || status == GP_ERROR_MEMORY);
        failures += status != GP_OK;
        bool reached = heap.allocations >= heap.fail_at;
        heap.fail_at = 0;
        gp_renderer_pick_cancel(with->renderer, ticket);
        rig_draw(with);
        check_flag(with);
        CHECK_EQUAL(rig_pick(with, 0.5, 0).placement, placement);
        if (!reached) break;
        /* All that belongs to the model is made anew. */
        CHECK_OK(gp_scene_remove(with->scene, placement, NULL));
        rig_draw(with);
        CHECK_OK(gp_scene_add(with->scene, model, NULL, NULL, NULL));
    }
    CHECK(failures > 15);
    gp_model_release(model);
    rig_destroy(with);
    CHECK_EQUAL(heap.live, 0);
}

TEST(after_a_lost_context_everything_is_made_anew)
{
    rig *with = rig_create(flag_scene((gp_allocator){0}), uncapped);
    uint32_t ticket;
    rig_draw(with);
    CHECK_OK(gp_renderer_pick_begin(with->renderer, &with->camera, rig_pixel(0, 0), NULL, &ticket,
                                    NULL));
    gp_renderer_context_lost(with->renderer);
    CHECK_EQUAL(stats_of(with).gpu_memory, 0);
    bool ready;
    gp_hit hit;
    CHECK_EQUAL(gp_renderer_pick_poll(with->renderer, ticket, &ready, &hit, NULL),
                GP_ERROR_ARGUMENT);
    memset(with->pixels, 0, sizeof with->pixels);
    rig_draw(with);
    check_flag(with);
    CHECK_EQUAL(rig_pick(with, 0.5, 0).node, 0);
    rig_destroy(with);
}

/* Spoils the shaders that read a base colour texture. */
static void spoil_source(GLuint shader, GLsizei count, const GLchar *const *texts,
                         const GLint *lengths)
{
    const GLchar *const spoilt[] = {texts[0], "nonsense"};
    if (strstr(texts[0], "BASE_COLOR_MAP")) CALL(ShaderSource)(shader, 2, spoilt, NULL);
    else CALL(ShaderSource)(shader, count, texts, lengths);
}

static gp_gl_function *get_spoiling_function(const char *name)
{
    return strcmp(name, "glShaderSource") == 0 ? (gp_gl_function *)spoil_source
                                               : headless_get_proc_address(name);
}

TEST(a_shader_that_does_not_compile_names_its_material)
{
    rig *with = rig_create(flag_scene((gp_allocator){0}), uncapped);
    gp_renderer *spoilt = gp_renderer_create(
        with->scene, &(gp_renderer_options){.get_proc_address = get_spoiling_function}, NULL);
    gp_error error = {0};
    CHECK_EQUAL(
        gp_renderer_draw_pixels(spoilt, &with->camera, NULL, (uint8_t *)with->pixels, &error),
        GP_ERROR_DEVICE);
    CHECK_TEXT(error.where, "/materials/0");
    CHECK(strstr(error.message, "material 0 (flag) did not compile"));
    gp_renderer_destroy(spoilt);
    rig_destroy(with);
}
