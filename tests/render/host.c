/* Drawing in someone else's context. */
#include "device.h"

typedef struct canvas {
    GLuint framebuffer, images[2];
} canvas;

/* Twice as wide as the rig's view, and left bound. */
static canvas canvas_create(GLenum format)
{
    canvas made;
    CALL(GenFramebuffers)(1, &made.framebuffer);
    CALL(BindFramebuffer)(GL_FRAMEBUFFER, made.framebuffer);
    CALL(GenRenderbuffers)(2, made.images);
    for (int i = 0; i < 2; i++) {
        CALL(BindRenderbuffer)(GL_RENDERBUFFER, made.images[i]);
        CALL(RenderbufferStorage)
        (GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT24 : format, 2 * SIDE, SIDE);
        CALL(FramebufferRenderbuffer)
        (GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
         made.images[i]);
    }
    CALL(ClearBufferfv)(GL_COLOR, 0, (float[]){0, 1, 0, 1});
    return made;
}

static void canvas_destroy(canvas *made)
{
    CALL(DeleteFramebuffers)(1, &made->framebuffer);
    CALL(DeleteRenderbuffers)(2, made->images);
}

/* In the canvas's right half. */
static const uint8_t *canvas_at(double x, double y)
{
    static uint8_t rgba[4];
    gp_vec2 pixel = rig_pixel(x, -y);
    CALL(ReadPixels)(SIDE + (int)pixel.x, (int)pixel.y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    return rgba;
}

TEST(it_draws_into_a_viewport_of_any_encoding)
{
    gp_material grey = unlit(0.5, 0.5, 0.5, 1);
    gp_mat4 place = test_placed(0, 1, 0, 1);
    rig *with =
        rig_create(scene_of_materials(test_square, &grey, &place, 1), (gp_device_limits){0});
    for (int srgb = 0; srgb < 2; srgb++) {
        canvas into = canvas_create(srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8);
        with->draw.framebuffer = into.framebuffer;
        with->draw.x = SIDE;
        CHECK_OK(gp_renderer_draw(with->renderer, &with->camera, &with->draw, NULL));
        CHECK_COLOR(canvas_at(0, 1), 188, 188, 188, 255);
        CHECK_COLOR(canvas_at(0, -1), 0, 0, 0, 0);
        CHECK_COLOR(canvas_at(-4, 1), 0, 255, 0, 255);
        canvas_destroy(&into);
    }
    CHECK_EQUAL(gp_renderer_draw(with->renderer, &with->camera, NULL, NULL), GP_ERROR_DEVICE);
    rig_destroy(with);
}

TEST(composing_tests_and_writes_the_hosts_depth)
{
    gp_material materials[] = {unlit(1, 0, 0, 1), unlit(0, 0, 1, 1), unlit(1, 0, 0, 0.5)};
    gp_mat4 places[] = {test_placed(-1, 1, 0.1, 0.5), test_placed(1, 1, -0.1, 0.5),
                        test_placed(0, -1, 0.1, 0.5)};
    for (int number = 0; number < 3; number++) {
        bool orthographic = number == 1;
        test_case("%s", (const char *[]){"perspective", "orthographic", "caps"}[number]);
        rig *with = rig_create(scene_of_materials(test_square, materials, places, 3),
                               (gp_device_limits){0});
        gp_camera_options lens = {.width = SIDE,
                                  .height = SIDE,
                                  .fov = 2 * atan(0.2),
                                  .orthographic = orthographic,
                                  .near_plane = 1,
                                  .far_plane = 30};
        /* Caps change the size of the target, though this plane cuts nothing. */
        gp_section section = {.planes = {{{0, 0, -1}, 5}}, .plane_count = number == 2, .cap = true};
        CHECK_OK(gp_scene_set_section(with->scene, &section, NULL));
        gp_mat4 projection;
        CHECK_OK(
            gp_camera_look_at((gp_vec3){0, 0, 10}, (gp_vec3){0, 0, 0}, &lens, &with->camera, NULL));
        CHECK_OK(gp_camera_to_matrices(&with->camera, NULL, &projection, NULL));
        const double *p = projection.m;
        float wall = (float)(0.5 + 0.5 * (p[14] - 10 * p[10]) / (p[15] - 10 * p[11])); /* z = 0 */
        canvas into = canvas_create(GL_RGBA8);
        CALL(ClearBufferfv)(GL_DEPTH, 0, &wall);
        with->draw.framebuffer = into.framebuffer;
        with->draw.x = SIDE;
        with->draw.compose = true;
        CHECK_OK(gp_renderer_draw(with->renderer, &with->camera, &with->draw, NULL));
        CHECK_COLOR(canvas_at(-1, 1), 255, 0, 0, 255);
        CHECK_COLOR(canvas_at(1, 1), 0, 255, 0, 255);
        CHECK_COLOR(canvas_at(0, -1), 128, 128, 0, 255);
        CHECK_COLOR(canvas_at(1.5, -1), 0, 255, 0, 255);

        /* The blue square, between the wall and where the red one was drawn. */
        gp_mat4 between = test_placed(-1, 1, 0.05, 0.9);
        CHECK_OK(gp_scene_set_flag(with->scene, 0, 0, GP_NODE_VISIBLE, false, NULL));
        CHECK_OK(gp_scene_set_transform(with->scene, 0, 1, GP_SPACE_LOCAL, &between, NULL));
        CHECK_OK(gp_renderer_draw(with->renderer, &with->camera, &with->draw, NULL));
        CHECK_COLOR(canvas_at(-1, 1), 255, 0, 0, 255);
        CHECK_COLOR(canvas_at(-1.7, 1), 0, 0, 255, 255);
        canvas_destroy(&into);
        rig_destroy(with);
    }
}

TEST(composed_edges_are_hidden_by_the_host_and_lie_over_what_is_behind)
{
    gp_material white = unlit(1, 1, 1, 1), materials[] = {white, white};
    gp_mat4 places[] = {test_placed(-1, 1, 1, 0.5), test_placed(1, 1, -1, 0.5)};
    rig *with =
        rig_create(scene_of_materials(test_square, materials, places, 2), (gp_device_limits){0});
    with->camera.near_plane = 5;
    with->camera.far_plane = 15;
    canvas into = canvas_create(GL_RGBA8);
    CALL(ClearBufferfv)(GL_DEPTH, 0, &(float){0.5F}); /* z = 0 */
    with->draw.framebuffer = into.framebuffer;
    with->draw.x = SIDE;
    with->draw.compose = with->draw.edges = true;
    with->draw.line_width = 5;
    CHECK_OK(gp_renderer_draw(with->renderer, &with->camera, &with->draw, NULL));
    CHECK_COLOR(canvas_at(-1, 1), 255, 255, 255, 255);
    CHECK_COLOR(canvas_at(-1.46, 1), 73, 73, 73, 255);
    CHECK_COLOR(canvas_at(-1.6, 1), 10, 73, 10, 255);
    CHECK_COLOR(canvas_at(-1, 1.6), 10, 73, 10, 255);
    CHECK_COLOR(canvas_at(-1, -1.6), 0, 255, 0, 255);
    for (int i = -3; i <= 3; i++) CHECK_COLOR(canvas_at(1.5 + i / 16.0, 1), 0, 255, 0, 255);
    canvas_destroy(&into);
    rig_destroy(with);
}

enum { MOST_STATES = 48 };

static void read_state(GLint values[MOST_STATES][4])
{
    static const GLenum names[] = {GL_BLEND,
                                   GL_CULL_FACE,
                                   GL_DEPTH_TEST,
                                   GL_SCISSOR_TEST,
                                   GL_STENCIL_TEST,
                                   GL_RASTERIZER_DISCARD,
                                   GL_DITHER,
                                   GL_VIEWPORT,
                                   GL_SCISSOR_BOX,
                                   GL_COLOR_WRITEMASK,
                                   GL_DEPTH_WRITEMASK,
                                   GL_DEPTH_FUNC,
                                   GL_FRONT_FACE,
                                   GL_CULL_FACE_MODE,
                                   GL_BLEND_SRC_RGB,
                                   GL_BLEND_DST_ALPHA,
                                   GL_BLEND_EQUATION_RGB,
                                   GL_STENCIL_FUNC,
                                   GL_STENCIL_BACK_REF,
                                   GL_STENCIL_WRITEMASK,
                                   GL_STENCIL_BACK_PASS_DEPTH_PASS,
                                   GL_PACK_ALIGNMENT,
                                   GL_PACK_ROW_LENGTH,
                                   GL_UNPACK_SKIP_ROWS,
                                   GL_ACTIVE_TEXTURE,
                                   GL_TEXTURE_BINDING_2D,
                                   GL_SAMPLER_BINDING,
                                   GL_CURRENT_PROGRAM,
                                   GL_VERTEX_ARRAY_BINDING,
                                   GL_ARRAY_BUFFER_BINDING,
                                   GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                   GL_UNIFORM_BUFFER_BINDING,
                                   GL_PIXEL_PACK_BUFFER_BINDING,
                                   GL_PIXEL_UNPACK_BUFFER_BINDING,
                                   GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_RENDERBUFFER_BINDING};
    memset(values, 0, MOST_STATES * sizeof *values);
    CALL(GetIntegeri_v)(GL_UNIFORM_BUFFER_BINDING, 0, values[0]);
    CALL(GetIntegeri_v)(GL_UNIFORM_BUFFER_SIZE, 0, values[1]);
    for (size_t i = 0; i < COUNT_OF(names); i++) CALL(GetIntegerv)(names[i], values[2 + i]);
}

/* Each of these would spoil a picture that was drawn under it. It is left so, as the last test. */
static void set_awkward_state(void)
{
    static const GLenum switches[] = {GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST, GL_STENCIL_TEST,
                                      GL_RASTERIZER_DISCARD};
    static const GLenum targets[] = {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER,
                                     GL_PIXEL_UNPACK_BUFFER};
    GLuint buffer, array, texture;
    canvas_create(GL_RGBA8);
    CALL(GenVertexArrays)(1, &array);
    CALL(BindVertexArray)(array);
    CALL(GenBuffers)(1, &buffer);
    for (size_t i = 0; i < COUNT_OF(targets); i++) CALL(BindBuffer)(targets[i], buffer);
    CALL(BufferData)(GL_ARRAY_BUFFER, 64, NULL, GL_STATIC_DRAW);
    CALL(BindBufferRange)(GL_UNIFORM_BUFFER, 0, buffer, 0, 32);
    CALL(GenTextures)(1, &texture);
    CALL(ActiveTexture)(GL_TEXTURE2);
    CALL(BindTexture)(GL_TEXTURE_2D, texture);
    for (size_t i = 0; i < COUNT_OF(switches); i++) CALL(Enable)(switches[i]);
    CALL(Viewport)(1, 2, 3, 4);
    CALL(Scissor)(4, 3, 2, 1);
    CALL(ColorMask)(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    CALL(DepthMask)(GL_FALSE);
    CALL(DepthFunc)(GL_NEVER);
    CALL(FrontFace)(GL_CW);
    CALL(CullFace)(GL_FRONT_AND_BACK);
    CALL(BlendFunc)(GL_ZERO, GL_DST_COLOR);
    CALL(BlendEquation)(GL_MIN);
    CALL(StencilFunc)(GL_NEVER, 3, 7);
    CALL(StencilMask)(5);
    CALL(StencilOp)(GL_KEEP, GL_KEEP, GL_INVERT);
    CALL(PixelStorei)(GL_PACK_ALIGNMENT, 8);
    CALL(PixelStorei)(GL_PACK_ROW_LENGTH, 5);
    CALL(PixelStorei)(GL_UNPACK_SKIP_ROWS, 3);
}

TEST(the_hosts_state_neither_matters_nor_changes)
{
    static uint8_t undisturbed[SIDE][SIDE][4];
    for (int awkward = 0; awkward < 2; awkward++) {
        test_jumble jumble = test_jumble_create(3, SIDE, SIDE, (gp_allocator){0});
        rig *with = rig_create(jumble.scene, (gp_device_limits){0});
        with->camera = jumble.camera;
        if (awkward) set_awkward_state();
        GLint before[MOST_STATES][4], after[MOST_STATES][4];
        read_state(before);
        CHECK_OK(gp_renderer_set_highlights(with->renderer, GP_HIGHLIGHT_HOVER,
                                            &(gp_highlight){.target.placement = 1}, 1, NULL));
        rig_draw(with);
        uint32_t ticket;
        bool ready;
        gp_hit hit;
        CHECK_OK(gp_renderer_pick_begin(with->renderer, &with->camera, rig_pixel(0, 0), NULL,
                                        &ticket, NULL));
        CALL(Finish)();
        CHECK_OK(gp_renderer_pick_poll(with->renderer, ticket, &ready, &hit, NULL));
        CHECK(ready && hit.node == rig_pick(with, 0, 0).node);
        read_state(after);
        for (int i = 0; i < MOST_STATES; i++) {
            test_case("state %d", i);
            CHECK(memcmp(before[i], after[i], sizeof *before) == 0);
        }
        if (awkward) CHECK(memcmp(undisturbed, with->pixels, sizeof undisturbed) == 0);
        memcpy(undisturbed, with->pixels, sizeof undisturbed);
        rig_destroy(with);
    }
}
