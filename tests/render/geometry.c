/* The caller's geometry, as it changes, in the picture and the id buffer. */
#include "device.h"

#include <glpick/geometry.h>

enum { CELLS = 6, VERTICES = (CELLS + 1) * (CELLS + 1), INDICES = 6 * CELLS * CELLS };

/* A square that bends by two joints. */
typedef struct cloth {
    float positions[VERTICES][3], uvs[VERTICES][2], weights[VERTICES][4], lift[VERTICES][3];
    uint32_t joints[VERTICES][4], indices[INDICES];
} cloth;

static void weave(cloth *made, double wave)
{
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t column = i % (CELLS + 1), row = i / (CELLS + 1);
        float u = (float)column / CELLS, v = (float)row / CELLS;
        memcpy(made->positions[i], (float[]){u - 0.5F, v - 0.5F + (float)(wave * sin(5.0 * u)), 0},
               12);
        memcpy(made->uvs[i], (float[]){u, v}, 8);
        memcpy(made->weights[i], (float[]){1 - u, u, 0, 0}, 16);
        made->lift[i][0] = 0.3F * v;
        made->joints[i][1] = 1;
        if (column < CELLS && row < CELLS)
            memcpy(&made->indices[6 * (row * CELLS + column)],
                   (uint32_t[]){i, i + 1, i + CELLS + 2, i, i + CELLS + 2, i + CELLS + 1}, 24);
    }
}

/* Returns how many pixels are hit. */
static int check_agreement(rig *with, const char *step)
{
    static gp_id ids[SIDE][SIDE];
    gp_picker *picker = gp_picker_create(with->scene, NULL, NULL);
    int hits = 0, wrong = 0;
    test_case("%s", step);
    rig_draw(with);
    CHECK_OK(
        gp_renderer_read_ids(with->renderer, &with->camera, 0, 0, SIDE, SIDE, NULL, *ids, NULL));
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        gp_vec2 at = {x + 0.5, y + 0.5};
        gp_hit hit, other;
        CHECK_OK(gp_pick(picker, &with->camera, at, NULL, &hit, NULL));
        bool is_hit = hit.kind != GP_HIT_NONE;
        hits += is_hit;
        wrong += ids[y][x].placement != hit.placement || ids[y][x].instance != hit.instance ||
                 (is_hit && ids[y][x].element != (int32_t)hit.element) ||
                 memcmp(with->pixels[y][x], (uint8_t[]){0, 255 * is_hit, 0, 255 * is_hit}, 4) != 0;
        if (!is_hit || hits % 40) continue;
        CHECK_OK(gp_renderer_pick(with->renderer, &with->camera, at, NULL, &other, NULL));
        CHECK(other.instance == hit.instance && other.element == hit.element &&
              other.distance == hit.distance);
    }
    CHECK(wrong <= hits / 100); /* centres that lie on an edge */
    gp_picker_destroy(picker);
    return hits;
}

static gp_appearance *green_with_a_hole(void)
{
    static const uint8_t texels[] = {0, 255, 0, 255, 0, 255, 0, 255, 0, 255, 0, 255, 0, 255, 0, 0};
    gp_material material = unlit(1, 1, 1, 1);
    material.alpha_mode = GP_ALPHA_MASK;
    material.textures[GP_TEXTURE_BASE_COLOR].has_texture = true;
    material.textures[GP_TEXTURE_BASE_COLOR].texture = 0;
    gp_texture_pixels texture = {
        .pixels = {.width = 2, .height = 2, .rgba = {.data = texels, .size = sizeof texels}}};
    return gp_appearance_create(&material, &texture, 1, NULL, NULL);
}

static gp_matrices matrices(const gp_mat4 *items, uint32_t count)
{
    return (gp_matrices){.stream = {.data = items, .format = GP_FORMAT_FLOAT64}, .count = count};
}

TEST(changing_skinned_instanced_textured_geometry_draws_and_picks_as_on_the_cpu)
{
    static cloth arrays;
    weave(&arrays, 0.03);
    gp_geometry_streams streams = {.vertex_count = VERTICES,
                                   .index_count = INDICES,
                                   .positions.data = arrays.positions,
                                   .indices.data = arrays.indices,
                                   .uvs.data = arrays.uvs,
                                   .joints.data = arrays.joints,
                                   .weights.data = arrays.weights,
                                   .targets = &(gp_morph_streams){.positions.data = arrays.lift},
                                   .target_count = 1};
    gp_geometry *geometry =
        gp_geometry_create(&streams, &(gp_geometry_options){.borrow = true}, NULL);
    gp_appearance *appearance = green_with_a_hole();
    rig *with = rig_create(gp_scene_create(NULL, NULL), (gp_device_limits){0});
    REQUIRE(geometry && appearance);
    with->draw.samples = 1;
    with->camera.cx += 0.137;
    rig_draw(with);
    uint64_t empty = gp_renderer_get_stats(with->renderer).gpu_memory;
    CHECK_OK(gp_scene_add_geometry(with->scene, geometry,
                                   &(gp_part_options){.appearance = appearance}, NULL, NULL));
    gp_appearance_release(appearance);
    int one = check_agreement(with, "at rest");
    CHECK(one > 150 && one < 240);

    gp_mat4 joints[] = {test_placed(0, 0, 0, 1.3), test_placed(0.2, 0.31, 0.1, 1.1)};
    gp_mat4 instances[] = {test_placed(-1, -1, 0, 1), test_placed(0.9, 0.8, 0, 1),
                           test_placed(-0.7, -0.6, 1, 1)};
    gp_matrices given = matrices(joints, 2);
    CHECK_OK(gp_scene_set_joints(with->scene, 0, &given, NULL));
    CHECK_OK(gp_scene_set_weights(with->scene, 0, 0, (double[]){0.7}, 1, NULL));
    CHECK(check_agreement(with, "deformed") > one);
    for (uint32_t count = 3; count > 1; count--) {
        given = matrices(instances, count);
        CHECK_OK(gp_scene_set_instances(with->scene, 0, &given, NULL));
        CHECK(check_agreement(with, "instanced") > 2 * one);
    }
    weave(&arrays, 0.2);
    CHECK_OK(gp_geometry_update(
        geometry,
        &(gp_geometry_streams){.vertex_count = VERTICES, .positions.data = arrays.positions},
        NULL));
    int all = check_agreement(with, "new vertices");
    CHECK_OK(gp_geometry_set_range(geometry, 13, 30, NULL));
    int some = check_agreement(with, "a range");
    CHECK(some > 100 && 3 * some < 2 * all);
    CHECK_OK(gp_geometry_set_range(geometry, 0, UINT32_MAX, NULL));
    CHECK_OK(gp_scene_set_sides(with->scene, 0, GP_SIDES_BACK, NULL));
    CHECK_EQUAL(check_agreement(with, "back faces"), 0);
    for (int i = 0; i < INDICES; i += 3) {
        uint32_t first = arrays.indices[i];
        arrays.indices[i] = arrays.indices[i + 1];
        arrays.indices[i + 1] = first;
    }
    CHECK_OK(gp_geometry_update(
        geometry, &(gp_geometry_streams){.index_count = INDICES, .indices.data = arrays.indices},
        NULL));
    CHECK_EQUAL(check_agreement(with, "new indices"), all);

    /* A highlight outlives the elements and the instance that it names. */
    gp_highlight marked[] = {{.target = {.has_node = true, .has_primitive = true},
                              .elements = (uint32_t[]){70},
                              .element_count = 1},
                             {.target = {.has_node = true, .has_instance = true, .instance = 1}}};
    CHECK_OK(gp_renderer_set_highlights(with->renderer, GP_HIGHLIGHT_HOVER, marked, 2, NULL));
    given = matrices(instances, 1);
    CHECK_OK(gp_scene_set_instances(with->scene, 0, &given, NULL));
    CHECK_OK(gp_geometry_update(
        geometry, &(gp_geometry_streams){.index_count = 60, .indices.data = arrays.indices}, NULL));
    CHECK(check_agreement(with, "fewer indices") > 20);

    gp_geometry_release(geometry);
    uint64_t held = gp_renderer_get_stats(with->renderer).gpu_memory;
    CHECK_OK(gp_scene_remove(with->scene, 0, NULL));
    CHECK_EQUAL(check_agreement(with, "removed"), 0);
    CHECK(gp_renderer_get_stats(with->renderer).gpu_memory < held && held > empty);
    rig_destroy(with);
}

static size_t uploaded;

static void upload(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                   GLenum format, GLenum type, const void *texels)
{
    uploaded += (size_t)width * (size_t)height;
    CALL(TexSubImage2D)(target, level, x, y, width, height, format, type, texels);
}

static gp_gl_function *counting_function(const char *name)
{
    return strcmp(name, "glTexSubImage2D") == 0 ? (gp_gl_function *)upload
                                                : headless_get_proc_address(name);
}

static size_t texels_of_a_frame(rig *with)
{
    uploaded = 0;
    rig_draw(with);
    return uploaded;
}

TEST(only_what_changed_is_uploaded)
{
    static cloth arrays;
    weave(&arrays, 0);
    gp_geometry_streams streams = {.vertex_count = VERTICES,
                                   .index_count = INDICES,
                                   .positions.data = arrays.positions,
                                   .indices.data = arrays.indices};
    gp_geometry *geometry = gp_geometry_create(&streams, NULL, NULL);
    rig *with = rig_create(gp_scene_create(NULL, NULL), (gp_device_limits){0});
    gp_renderer_destroy(with->renderer);
    with->renderer = gp_renderer_create(
        with->scene, &(gp_renderer_options){.get_proc_address = counting_function}, NULL);
    CHECK_OK(gp_scene_add_geometry(with->scene, geometry, NULL, NULL, NULL));
    size_t first = texels_of_a_frame(with);
    CHECK_EQUAL(texels_of_a_frame(with), 0);
    CHECK_OK(gp_geometry_set_range(geometry, 2, 9, NULL));
    CHECK(texels_of_a_frame(with) < VERTICES / 2);
    streams.indices.data = NULL;
    CHECK_OK(gp_geometry_update(geometry, &streams, NULL));
    CHECK_EQUAL(4 * (first - texels_of_a_frame(with)), INDICES);
    gp_geometry_release(geometry);
    rig_destroy(with);
}
