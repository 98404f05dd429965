/* Devices that offer more state than WebGL2, or less of something than this one does. */
#include "device.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FUNCTION(name, ...) ((void (*)(__VA_ARGS__))headless_get_proc_address(name))

static bool has(const char *extension)
{
    GLint count = 0;
    CALL(GetIntegerv)(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++)
        if (strcmp((const char *)CALL(GetStringi)(GL_EXTENSIONS, i), extension) == 0) return true;
    return false;
}

static GLint integer(GLenum name, int index)
{
    GLint values[4] = {0};
    if (index < 0) CALL(GetIntegerv)(name, values);
    else CALL(GetIntegeri_v)(name, (GLuint)index, values);
    return values[0];
}

static rig *rig_of_red_before_blue(void)
{
    gp_material materials[] = {unlit(1, 0, 0, 1), unlit(0, 0, 1, 1)};
    gp_mat4 places[] = {test_placed(0, 0.5, 1, 1), test_placed(0, 0, 0, 2)};
    return rig_create(scene_of_materials(test_square, materials, places, 2), (gp_device_limits){0});
}

enum { LOWER_LEFT = 0x8CA1, UPPER_LEFT, NEGATIVE_ONE_TO_ONE = 0x935E, ZERO_TO_ONE };

/* Sets all that the context has, or else puts it back. */
static void set_state(bool awkward)
{
    bool desktop = !strstr((const char *)CALL(GetString)(GL_VERSION), "OpenGL ES");
    if (desktop) FUNCTION("glDepthRange", double, double)(awkward, !awkward);
    else CALL(DepthRangef)(awkward, !awkward);
    if (has("GL_ARB_clip_control") || has("GL_EXT_clip_control"))
        FUNCTION(desktop ? "glClipControl" : "glClipControlEXT", GLenum, GLenum)
    (awkward ? UPPER_LEFT : LOWER_LEFT, awkward ? ZERO_TO_ONE : NEGATIVE_ONE_TO_ONE);
    if (!desktop) return;
    FUNCTION(awkward ? "glEnable" : "glDisable", GLenum)(0x8E51); /* SAMPLE_MASK */
    FUNCTION("glSampleMaski", GLuint, GLbitfield)(0, 1);
    CALL(PixelStorei)(0x0CF0, awkward); /* UNPACK_SWAP_BYTES */
    CALL(PixelStorei)(0x0D00, awkward); /* PACK_SWAP_BYTES */
    FUNCTION(awkward ? "glEnablei" : "glDisablei", GLenum, GLuint)(GL_BLEND, 1);
    FUNCTION("glColorMaski", GLuint, GLboolean, GLboolean, GLboolean, GLboolean)
    (1, !awkward, 1, 1, 1);
    if (has("GL_ARB_draw_buffers_blend")) FUNCTION("glBlendFunciARB", GLuint, GLenum, GLenum)
    (1, awkward ? GL_DST_COLOR : GL_ONE, GL_ZERO);
    if (has("GL_ARB_viewport_array"))
        FUNCTION("glViewportIndexedfv", GLuint, const float *)(1, (const float[]){7, 1, 2, 3});
}

static void read_state(GLint values[10])
{
    bool desktop = !strstr((const char *)CALL(GetString)(GL_VERSION), "OpenGL ES");
    float depths[2];
    CALL(GetFloatv)(GL_DEPTH_RANGE, depths);
    memset(values, 0, 10 * sizeof *values);
    values[0] = (GLint)depths[0];
    if (has("GL_ARB_clip_control") || has("GL_EXT_clip_control"))
        for (GLenum i = 0; i < 2; i++) values[1 + i] = integer(0x935C + i, -1);
    if (!desktop) return;
    values[3] = integer(0x8E51, -1);
    values[4] = integer(0x0CF0, -1);
    values[5] = integer(0x0D00, -1);
    values[6] = integer(GL_BLEND, 1);
    values[7] = integer(GL_COLOR_WRITEMASK, 1);
    if (has("GL_ARB_draw_buffers_blend")) values[8] = integer(GL_BLEND_SRC_RGB, 1);
    if (has("GL_ARB_viewport_array")) values[9] = integer(GL_VIEWPORT, 1);
}

TEST(state_beyond_webgl_neither_leaks_in_nor_is_lost)
{
    rig *with = rig_of_red_before_blue();
    GLint before[10], after[10];
    set_state(true);
    read_state(before);
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0, 1), 255, 0, 0, 255);
    CHECK_COLOR(rig_at(with, 0, -1), 0, 0, 255, 255);
    CHECK_EQUAL(rig_pick(with, 0.1, 1).node, 0);
    read_state(after);
    for (int i = 0; i < 10; i++) CHECK_EQUAL(after[i], before[i]);
    set_state(false);
    rig_destroy(with);
}

static GLsizei most_samples, most_vertices;

static void get_format(GLenum target, GLenum format, GLenum name, GLsizei room, GLint *values)
{
    if (format != GL_RGBA16F) CALL(GetInternalformativ)(target, format, name, room, values);
}

static void get_integer(GLenum name, GLint *values)
{
    CALL(GetIntegerv)(name, values);
    if (name == GL_ALIASED_POINT_SIZE_RANGE || name == 0x0B12) values[1] = 1;
}

static void store(GLenum target, GLsizei samples, GLenum format, GLsizei width, GLsizei height)
{
    if (samples > most_samples) most_samples = samples;
    CALL(RenderbufferStorageMultisample)(target, samples, format, width, height);
}

/* Only counts, since so many would take long to draw. */
static void count_elements(GLenum mode, GLsizei count, GLenum type, const void *at,
                           GLsizei instances)
{
    (void)mode, (void)type, (void)at;
    if (count * instances > most_vertices) most_vertices = count * instances;
}

static void draw_no_points(GLenum mode, GLint first, GLsizei count, GLsizei instances)
{
    if (mode != GL_POINTS) CALL(DrawArraysInstanced)(mode, first, count, instances);
}

static gp_gl_function *weak_function(const char *name)
{
    if (strcmp(name, "glGetInternalformativ") == 0) return (gp_gl_function *)get_format;
    if (strcmp(name, "glGetIntegerv") == 0) return (gp_gl_function *)get_integer;
    if (strcmp(name, "glRenderbufferStorageMultisample") == 0) return (gp_gl_function *)store;
    if (strcmp(name, "glDrawArraysInstanced") == 0) return (gp_gl_function *)draw_no_points;
    return headless_get_proc_address(name);
}

static gp_gl_function *counting_function(const char *name)
{
    return strcmp(name, "glDrawElementsInstanced") == 0 ? (gp_gl_function *)count_elements
                                                        : headless_get_proc_address(name);
}

static rig *drawn_through(rig *with, gp_gl_function *(*functions)(const char *))
{
    gp_renderer_destroy(with->renderer);
    with->renderer = gp_renderer_create(
        with->scene, &(gp_renderer_options){.get_proc_address = functions}, NULL);
    REQUIRE(with->renderer);
    return with;
}

TEST(a_device_that_cannot_multisample_half_floats_still_antialiases)
{
    rig *with = drawn_through(rig_of_red_before_blue(), weak_function);
    with->camera.cx += 0.5;
    rig_draw(with);
    CHECK_EQUAL(most_samples, 0);
    CHECK_COLOR(rig_at(with, 0, 1), 255, 0, 0, 255);
    CHECK_COLOR(rig_at(with, 1, 1), 188, 0, 188, 255);
    rig_destroy(with);
}

TEST(points_are_as_large_as_asked_whatever_the_devices_limit)
{
    gp_material red = unlit(1, 0, 0, 1);
    gp_primitive_arrays point = {.positions = (const float[]){0, 0, 0},
                                 .vertex_count = 1,
                                 .has_mode = true,
                                 .mode = GP_MODE_POINTS};
    rig *with = drawn_through(
        rig_create(scene_of_materials(point, &red, NULL, 1), (gp_device_limits){0}), weak_function);
    with->draw.point_size = 32;
    rig_draw(with);
    CHECK_COLOR(rig_at(with, 0.85, 0), 255, 0, 0, 255);
    CHECK_COLOR(rig_at(with, 0.85, 0.85), 0, 0, 0, 0);
    rig_destroy(with);
}

TEST(no_call_has_more_vertices_than_firefox_allows)
{
    static gp_mat4 places[12000];
    for (size_t i = 0; i < COUNT_OF(places); i++)
        places[i] = test_placed(0, 0, -3.0 * (double)i, 1);
    gp_primitive_arrays ball = test_ball(24);
    rig *with = drawn_through(
        rig_create(test_scene_of(&ball, places, COUNT_OF(places)), (gp_device_limits){0}),
        counting_function);
    rig_draw(with);
    CHECK(3 * gp_renderer_get_stats(with->renderer).elements > 30000000);
    CHECK(most_vertices > 1000000 && most_vertices <= 30000000);
    rig_destroy(with);
}
