/* What a model costs to draw follows its data, and what is drawn is still right. */
#include "device.h"
#include "loading.h"

#include <stdlib.h>

#define UNLIT "'extensions':{'KHR_materials_unlit':{}}"

static rig *rig_of(gp_model *model)
{
    return rig_create(scene_with(model, (gp_allocator){0}), (gp_device_limits){0});
}

static uint64_t memory_of(rig *with)
{
    rig_draw(with);
    return gp_renderer_get_stats(with->renderer).gpu_memory;
}

static uint64_t empty_memory(void)
{
    rig *with = rig_create(gp_scene_create(NULL, NULL), (gp_device_limits){0});
    uint64_t size = memory_of(with);
    rig_destroy(with);
    return size;
}

static void add_square(test_gltf *gltf)
{
    test_gltf_floats(gltf, "VEC3", 4, test_square.positions);
    test_gltf_indices(gltf, 6, test_square.indices);
    test_gltf_floats(gltf, "VEC2", 4, test_square.uvs);
}

/* Over the views of two earlier accessors, which have one view each. */
static int add_sparse(test_gltf *gltf, const char *type, int count, int moved, int indices,
                      int values)
{
    test_print(&gltf->accessors,
               ",{'componentType':5126,'type':'%s','count':%d,'sparse':{'count':%d,'indices':{"
               "'bufferView':%d,'componentType':5125},'values':{'bufferView':%d}}}",
               type, count, moved, indices, values);
    return gltf->accessor_count++;
}

TEST(morphed_uvs_and_colours_move_the_holes_and_tint_the_picture)
{
    for (int sparse = 0; sparse < 2; sparse++) {
        test_case("sparse %d", sparse);
        test_gltf gltf = {0};
        add_square(&gltf);
        test_gltf_floats(&gltf, "VEC4", 4,
                         (float[]){1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1});
        int uv = test_gltf_floats(&gltf, "VEC2", 4, (float[]){0.5F, 0, 0.5F, 0, 0.5F, 0, 0.5F, 0});
        int color = test_gltf_floats(&gltf, "VEC4", 4,
                                     (float[]){-2, 1, 0, 0, -2, 1, 0, 0, -2, 1, 0, 0, -2, 1, 0, 0});
        int every = test_gltf_indices(&gltf, 4, (uint32_t[]){0, 1, 2, 3});
        test_gltf_image(&gltf, 2, 1, (uint8_t[]){255, 255, 255, 255, 255, 255, 255, 0});
        if (sparse) uv = add_sparse(&gltf, "VEC2", 4, 4, every, uv);
        test_gltf_json(
            &gltf,
            "'samplers':[{'magFilter':9728}],'textures':[{'source':0,'sampler':0}],'materials':[{"
            "'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':0}}," UNLIT
            "}],'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
            "'TEXCOORD_0':2,'COLOR_0':3},'indices':1,'material':0,'targets':[{'COLOR_0':%d},{'"
            "TEXCOORD_0':%d}]}]}]",
            color, uv);
        rig *with = rig_of(test_gltf_load(&gltf));
        for (int on = 0; on < 2; on++) {
            double solid = on ? 0.5 : -0.5;
            CHECK_OK(gp_scene_set_weights(with->scene, 0, 0, (double[]){on, on}, 2, NULL));
            rig_draw(with);
            CHECK_COLOR(rig_at(with, solid, 0), 255 * !on, 255 * on, 0, 255);
            CHECK_COLOR(rig_at(with, -solid, 0), 0, 0, 0, 0);
            CHECK_EQUAL(rig_pick(with, solid, 0.1).node, 0);
            CHECK_EQUAL(rig_pick(with, -solid, 0.1).node, GP_NONE);
        }
        rig_destroy(with);
    }
}

TEST(sparse_targets_stay_sparse)
{
    enum { VERTICES = 3000, TARGETS = 200 };
    static float positions[VERTICES][3] = {[VERTICES - 2] = {1, 0, 0}, {0, 1, 0}};
    static double weights[TARGETS] = {[3] = 0.25, [TARGETS - 1] = 0.75};
    test_gltf gltf = {0};
    test_text targets = {0};
    test_gltf_floats(&gltf, "VEC3", VERTICES, *positions);
    test_gltf_indices(&gltf, 1, (uint32_t[]){VERTICES - 3});
    test_gltf_floats(&gltf, "VEC3", 1, (float[]){-1, -1, 0});
    for (int i = 0; i < TARGETS; i++)
        test_print(&targets, "%s{'POSITION':%d}", i ? "," : "",
                   add_sparse(&gltf, "VEC3", VERTICES, 1, 1, 2));
    test_gltf_json(&gltf,
                   "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'"
                   "targets':[%.*s]}]}]",
                   (int)targets.size, targets.data);
    free(targets.data);
    rig *with = rig_of(test_gltf_load(&gltf));
    CHECK_OK(gp_scene_set_weights(with->scene, 0, 0, weights, TARGETS, NULL));
    CHECK(memory_of(with) < empty_memory() + 100 * VERTICES);
    CHECK_EQUAL(rig_at(with, -0.7, -0.7)[3], 255);
    CHECK_EQUAL(rig_at(with, -1.1, -1.1)[3], 0);
    CHECK_EQUAL(3 * rig_pick(with, -0.7, -0.7).element, VERTICES - 3);
    rig_destroy(with);
}

TEST(a_mesh_that_names_one_joint_of_many_follows_that_one)
{
    enum { JOINTS = 4000 };
    static const uint16_t joints[4][4] = {{JOINTS - 1}, {JOINTS - 1}, {JOINTS - 1}, {JOINTS - 1}};
    static const float weights[4][4] = {{1}, {1}, {1}, {1}};
    test_gltf gltf = {0};
    add_square(&gltf);
    test_gltf_accessor(&gltf, GP_COMPONENT_UINT16, false, "VEC4", 4, joints);
    test_gltf_floats(&gltf, "VEC4", 4, *weights);
    test_gltf_json(&gltf, "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':3,'"
                          "WEIGHTS_0':4},'indices':1}]}],'nodes':[");
    for (int i = 0; i < JOINTS; i++)
        test_gltf_json(&gltf, "{'translation':[%d,0,0]},", i == JOINTS - 1);
    test_gltf_json(&gltf, "{'mesh':0,'skin':0}],'skins':[{'joints':[0");
    for (int i = 1; i < JOINTS; i++) test_gltf_json(&gltf, ",%d", i);
    test_gltf_json(&gltf, "]}]");
    rig *with = rig_of(test_gltf_load(&gltf));
    CHECK(memory_of(with) < empty_memory() + 24 * JOINTS);
    CHECK_EQUAL(rig_at(with, 1.5, 0)[3], 255);
    CHECK_EQUAL(rig_at(with, -0.5, 0)[3], 0);
    rig_destroy(with);
}

enum { IMAGE_SIDE = 256, COPIES = 5 };

static gp_status decode_checks(void *user, const gp_image *image, gp_pixels *pixels,
                               gp_error *error)
{
    static uint8_t texels[IMAGE_SIDE * IMAGE_SIDE][4];
    (void)image, (void)error;
    ++*(int *)user;
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        memcpy(texels[i], (uint8_t[]){255, 0, 0, (i / 8 + i / (8 * IMAGE_SIDE)) % 2 ? 255 : 0}, 4);
    *pixels = (gp_pixels){
        .width = IMAGE_SIDE, .height = IMAGE_SIDE, .rgba = {.data = texels, .size = sizeof texels}};
    return GP_OK;
}

static bool accepts_all(void *user, const char *media_type)
{
    (void)user, (void)media_type;
    return true;
}

/* Squares one behind another, each with an image of its own over the same bytes. */
static rig *rig_of_copies(const char *alpha_mode, uint64_t limit, int *decodes)
{
    static const uint8_t blank[IMAGE_SIDE * IMAGE_SIDE * 4];
    test_gltf gltf = {0};
    add_square(&gltf);
    test_gltf_image(&gltf, IMAGE_SIDE, IMAGE_SIDE, blank);
    for (int i = 1; i < COPIES; i++)
        test_print(&gltf.images, ",{'bufferView':3,'mimeType':'image/png'}");
    for (int list = 0; list < 4; list++) {
        test_gltf_json(&gltf, "%s'%s':[", list ? "," : "",
                       (const char *[]){"textures", "materials", "meshes", "nodes"}[list]);
        for (int i = 0; i < COPIES; i++) {
            if (list == 0) test_gltf_json(&gltf, "{'source':%d}", i);
            if (list == 1)
                test_gltf_json(&gltf,
                               "{'alphaMode':'%s','pbrMetallicRoughness':{'baseColorTexture':{'"
                               "index':%d}}," UNLIT "}",
                               alpha_mode, i);
            if (list == 2)
                test_gltf_json(&gltf,
                               "{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':2},'"
                               "indices':1,'material':%d}]}",
                               i);
            if (list == 3) test_gltf_json(&gltf, "{'mesh':%d,'translation':[0,0,%d]}", i, -i);
            test_gltf_json(&gltf, i + 1 < COPIES ? "," : "]");
        }
    }
    gp_load_options options = {
        .limits.memory = limit,
        .image_decoder = {.accepts = accepts_all, .decode = decode_checks, .user = decodes}};
    return rig_of(test_load(test_gltf_finish(&gltf), &options, NULL));
}

TEST(images_over_the_same_bytes_are_decoded_once_and_count_against_the_limit)
{
    int decodes = 0;
    rig *with = rig_of_copies("OPAQUE", 0, &decodes);
    CHECK(memory_of(with) < empty_memory() + 8 * IMAGE_SIDE * IMAGE_SIDE);
    CHECK_EQUAL(decodes, 1);
    rig_destroy(with);

    gp_error error;
    with = rig_of_copies("OPAQUE", 8 * IMAGE_SIDE * IMAGE_SIDE, &decodes);
    CHECK_EQUAL(
        gp_renderer_draw_pixels(with->renderer, &with->camera, NULL, **with->pixels, &error),
        GP_ERROR_LIMIT);
    CHECK(strstr(error.message, "memory limit"));
    CHECK_EQUAL(decodes, 1);
    rig_destroy(with);
}

TEST(a_minified_blended_cut_out_stays_inside_what_is_picked)
{
    static gp_id ids[SIDE][SIDE];
    int decodes = 0, inside = 0, outside = 0;
    rig *with = rig_of_copies("BLEND", 0, &decodes);
    with->camera.fx = with->camera.fy = 7.3;
    with->draw.samples = 1;
    rig_draw(with);
    CHECK_OK(
        gp_renderer_read_ids(with->renderer, &with->camera, 0, 0, SIDE, SIDE, NULL, *ids, NULL));
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            *(ids[y][x].node == GP_NONE ? &outside : &inside) += with->pixels[y][x][3] != 0;
    CHECK(inside > 50 && inside < 150);
    CHECK_EQUAL(outside, 0);
    rig_destroy(with);
}
