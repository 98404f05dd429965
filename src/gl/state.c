#include "gl/state.h"

#include "gl/objects.h"

#include <string.h>

/* clang-format off */
static const uint16_t switches[] = {
    GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_DITHER, GL_POLYGON_OFFSET_FILL,
    GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_SCISSOR_TEST};
enum { OWN_SWITCHES = 4 };

/* Where each group starts in gpi_gl_state's `values`. */
enum {
    PIXEL_STORE = 0, PIXEL_STORE_END = 8, BUFFERS = 8, PROGRAM = 12, VERTEX_ARRAY, DRAW_FRAMEBUFFER,
    READ_FRAMEBUFFER, RENDERBUFFER, ACTIVE_TEXTURE, BLEND, EQUATION = BLEND + 4,
    DEPTH_FUNC = EQUATION + 2, DEPTH_MASK, CULL_FACE, FRONT_FACE, STENCIL, VIEWPORT = STENCIL + 14,
    SCISSOR = VIEWPORT + 4, COLOR_MASK = SCISSOR + 4
};

/* A name with several values is followed by room for the others. */
static const uint16_t names[] = {
    GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS,
    GL_PACK_SKIP_ROWS, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
    GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_ARRAY_BUFFER_BINDING,
    GL_UNIFORM_BUFFER_BINDING,
    GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING, GL_DRAW_FRAMEBUFFER_BINDING,
    GL_READ_FRAMEBUFFER_BINDING, GL_RENDERBUFFER_BINDING, GL_ACTIVE_TEXTURE,
    GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA,
    GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA,
    GL_DEPTH_FUNC, GL_DEPTH_WRITEMASK, GL_CULL_FACE_MODE, GL_FRONT_FACE,
    GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK, GL_STENCIL_FAIL,
    GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_WRITEMASK,
    GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK, GL_STENCIL_BACK_FAIL,
    GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS, GL_STENCIL_BACK_WRITEMASK,
    GL_VIEWPORT, 0, 0, 0, GL_SCISSOR_BOX, 0, 0, 0, GL_COLOR_WRITEMASK};
/* clang-format on */

void gpi_gl_save(gpi_gl *gl, gpi_gl_state *state)
{
    static const GLenum block[] = {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
                                   GL_UNIFORM_BUFFER_SIZE};
    GPI_NATIVELY(gpi_optional_state_save(gl, &state->optional));
    for (size_t i = 0; i < GPI_COUNT_OF(names); i++)
        if (names[i]) GL(GetIntegerv)(names[i], &state->values[i]);

    for (size_t i = 0; i < GPI_COUNT_OF(switches); i++)
        GL(GetIntegerv)(switches[i], &state->switches[i]);
    for (size_t i = 0; i < 3; i++) GL(GetIntegeri_v)(block[i], 0, &state->block[i]);
    for (uint32_t unit = 0; unit < gl->texture_units; unit++) {
        GL(ActiveTexture)(GL_TEXTURE0 + unit);
        GL(GetIntegerv)(GL_TEXTURE_BINDING_2D, &state->textures[unit]);
        GL(GetIntegerv)(GL_SAMPLER_BINDING, &state->samplers[unit]);
    }
}

static void restore_bindings(gpi_gl *gl, const gpi_gl_state *state)
{
    static const GLenum buffers[] = {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_ARRAY_BUFFER,
                                     GL_UNIFORM_BUFFER};
    const GLuint *value = (const GLuint *)state->values;
    const GLint *block = state->block;
    for (uint32_t unit = 0; unit < gl->texture_units; unit++)
        gpi_bind_texture(gl, unit, (GLuint)state->textures[unit], (GLuint)state->samplers[unit]);
    GL(ActiveTexture)(value[ACTIVE_TEXTURE]);
    if (block[0] && block[2])
        GL(BindBufferRange)(GL_UNIFORM_BUFFER, 0, (GLuint)block[0], block[1], block[2]);
    else GL(BindBufferBase)(GL_UNIFORM_BUFFER, 0, (GLuint)block[0]);
    GL(BindVertexArray)(value[VERTEX_ARRAY]);
    for (size_t i = 0; i < GPI_COUNT_OF(buffers); i++)
        GL(BindBuffer)(buffers[i], value[BUFFERS + i]);
    GL(UseProgram)(value[PROGRAM]);
    GL(BindFramebuffer)(GL_DRAW_FRAMEBUFFER, value[DRAW_FRAMEBUFFER]);
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, value[READ_FRAMEBUFFER]);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, value[RENDERBUFFER]);
}

void gpi_gl_restore(gpi_gl *gl, const gpi_gl_state *state)
{
    const GLint *number = state->values;
    const GLuint *value = (const GLuint *)number;
    restore_bindings(gl, state);
    for (size_t i = 0; i < GPI_COUNT_OF(switches); i++)
        gpi_gl_switch(gl, switches[i], state->switches[i]);
    for (size_t i = PIXEL_STORE; i < PIXEL_STORE_END; i++) GL(PixelStorei)(names[i], number[i]);
    GL(BlendFuncSeparate)(value[BLEND], value[BLEND + 1], value[BLEND + 2], value[BLEND + 3]);
    GL(BlendEquationSeparate)(value[EQUATION], value[EQUATION + 1]);
    GL(DepthFunc)(value[DEPTH_FUNC]);
    GL(DepthMask)(value[DEPTH_MASK] != 0);
    GL(CullFace)(value[CULL_FACE]);
    GL(FrontFace)(value[FRONT_FACE]);
    for (size_t back = 0; back < 2; back++) {
        const GLuint *stencil = value + STENCIL + 7 * back;
        GLenum face = back ? GL_BACK : GL_FRONT;
        GL(StencilFuncSeparate)(face, stencil[0], (GLint)stencil[1], stencil[2]);
        GL(StencilOpSeparate)(face, stencil[3], stencil[4], stencil[5]);
        GL(StencilMaskSeparate)(face, stencil[6]);
    }
    const GLint *box = number + VIEWPORT;
    GL(Viewport)(box[0], box[1], box[2], box[3]);
    box = number + SCISSOR;
    GL(Scissor)(box[0], box[1], box[2], box[3]);
    const GLint *mask = number + COLOR_MASK;
    GL(ColorMask)(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    GPI_NATIVELY(gpi_optional_state_restore(gl, &state->optional));
}

void gpi_gl_take_over(gpi_gl *gl, gpi_gl_state *state)
{
    gl->program = gl->unit = UINT32_MAX;
    memset(gl->bound_textures, 0xff, sizeof gl->bound_textures);
    memset(gl->bound_samplers, 0xff, sizeof gl->bound_samplers);
    for (size_t i = OWN_SWITCHES; i < GPI_COUNT_OF(switches); i++) GL(Disable)(switches[i]);
    for (size_t i = PIXEL_STORE; i < PIXEL_STORE_END; i++) GL(PixelStorei)(names[i], i < 2);
    GL(BindBuffer)(GL_PIXEL_UNPACK_BUFFER, 0);
    GL(BlendFuncSeparate)(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    GL(BlendEquationSeparate)(GL_FUNC_ADD, GL_FUNC_ADD);
    GL(BindBuffer)(GL_PIXEL_PACK_BUFFER, 0);
    GL(DepthFunc)(GL_LEQUAL);
    GL(ColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    GL(StencilMaskSeparate)(GL_FRONT_AND_BACK, UINT8_MAX);
    (void)state;
    GPI_NATIVELY(gpi_optional_state_take_over(gl, &state->optional));
}

void gpi_gl_reset(gpi_gl *gl)
{
    for (size_t i = 0; i < OWN_SWITCHES; i++) GL(Disable)(switches[i]);
    if (gl->desktop) GL(Enable)(GPI_GL_FRAMEBUFFER_SRGB);
    GL(DepthMask)(GL_TRUE);
}
