#include "gl/optional_state.h"

#ifndef __EMSCRIPTEN__

#include <stdio.h>

enum {
    POLYGON_MODE = 0x0B40,
    FILL = 0x1B02,
    MAX_VIEWPORTS = 0x825B,
    LOWER_LEFT = 0x8CA1,
    CLIP_ORIGIN = 0x935C,
    CLIP_DEPTH_MODE = 0x935D,
    NEGATIVE_ONE_TO_ONE = 0x935E
};

typedef enum wanted { OFF, ON, STORE_ZERO } wanted;

/* Each has the versions of OpenGL and of OpenGL ES that brought it, and its extensions. */
static const struct {
    GLenum name;
    wanted wanted;
    uint8_t opengl, gles;
    const char *extensions[2];
} settings[] = {
    {0x0B41, OFF, 33, 0, {0}},                               /* POLYGON_SMOOTH */
    {0x0BF2, OFF, 33, 0, {0}},                               /* COLOR_LOGIC_OP */
    {0x8F9D, OFF, 33, 0, {0}},                               /* PRIMITIVE_RESTART */
    {0x8642, ON, 33, 0, {0}},                                /* PROGRAM_POINT_SIZE */
    {0x864F, OFF, 33, 0, {"EXT_depth_clamp"}},               /* DEPTH_CLAMP */
    {0x809D, ON, 33, 0, {"EXT_multisample_compatibility"}},  /* MULTISAMPLE */
    {0x809F, OFF, 33, 0, {"EXT_multisample_compatibility"}}, /* SAMPLE_ALPHA_TO_ONE */
    {0x8E51, OFF, 33, 31, {0}},                              /* SAMPLE_MASK */
    {0x8C36, OFF, 40, 32, {"ARB_sample_shading", "OES_sample_shading"}},
    {GPI_GL_FRAMEBUFFER_SRGB, ON, 33, 0, {"EXT_sRGB_write_control"}},
    {0x3000, OFF, 33, 0, {"EXT_clip_cull_distance"}}, /* CLIP_DISTANCE0, and those after it */
    {0x3001, OFF, 33, 0, {"EXT_clip_cull_distance"}},
    {0x3002, OFF, 33, 0, {"EXT_clip_cull_distance"}},
    {0x3003, OFF, 33, 0, {"EXT_clip_cull_distance"}},
    {0x3004, OFF, 33, 0, {"EXT_clip_cull_distance"}},
    {0x3005, OFF, 33, 0, {"EXT_clip_cull_distance"}},
    {0x3006, OFF, 33, 0, {"EXT_clip_cull_distance"}},
    {0x3007, OFF, 33, 0, {"EXT_clip_cull_distance"}},
    {0x8890, OFF, 0, 0, {"EXT_depth_bounds_test"}},
    {0x9346, OFF, 0, 0, {"NV_conservative_raster"}},
    {0x83FE, OFF, 0, 0, {"INTEL_conservative_rasterization"}},
    {0x0B10, OFF, 0, 0, {"ARB_compatibility"}}, /* POINT_SMOOTH */
    {0x0B42, OFF, 0, 0, {"ARB_compatibility"}}, /* POLYGON_STIPPLE */
    {0x0BC0, OFF, 0, 0, {"ARB_compatibility"}}, /* ALPHA_TEST */
    {0x8861, ON, 0, 0, {"ARB_compatibility"}},  /* POINT_SPRITE */
    {0x0CF0, STORE_ZERO, 33, 0, {0}},           /* UNPACK_SWAP_BYTES */
    {0x0D00, STORE_ZERO, 33, 0, {0}},           /* PACK_SWAP_BYTES */
    {0x8758, STORE_ZERO, 0, 0, {"MESA_pack_invert"}},
    {0x93A4, STORE_ZERO, 0, 0, {"ANGLE_pack_reverse_row_order"}},
};

/* Where each is in `functions`. Those of one feature follow each other. */
enum {
    GetFloatv,
    DepthRangef,
    DepthRange,
    PolygonMode,
    ClipControl,
    PauseTransformFeedback,
    ResumeTransformFeedback,
    Enablei,
    Disablei,
    IsEnabledi,
    ColorMaski,
    BlendFuncSeparatei,
    BlendEquationSeparatei,
    GetFloati_v,
    ViewportIndexedfv,
    ScissorIndexedv,
    DepthRangeIndexed,
    DepthRangeIndexedf,
    FUNCTION_COUNT
};
static const char *const names[FUNCTION_COUNT] = {"GetFloatv",
                                                  "DepthRangef",
                                                  "DepthRange",
                                                  "PolygonMode",
                                                  "ClipControl",
                                                  "PauseTransformFeedback",
                                                  "ResumeTransformFeedback",
                                                  "Enablei",
                                                  "Disablei",
                                                  "IsEnabledi",
                                                  "ColorMaski",
                                                  "BlendFuncSeparatei",
                                                  "BlendEquationSeparatei",
                                                  "GetFloati_v",
                                                  "ViewportIndexedfv",
                                                  "ScissorIndexedv",
                                                  "DepthRangeIndexed",
                                                  "DepthRangeIndexedf"};

/* The first row that the context has gives each function. */
static const struct {
    uint8_t first, last, opengl, gles;
    const char *extension, *suffix;
} features[] = {
    {GetFloatv, GetFloatv, 33, 30, NULL, ""},
    {DepthRangef, DepthRangef, 0, 30, NULL, ""},
    {DepthRange, PolygonMode, 33, 0, NULL, ""},
    {PolygonMode, PolygonMode, 0, 0, "NV_polygon_mode", "NV"},
    {ClipControl, ClipControl, 45, 0, "ARB_clip_control", ""},
    {ClipControl, ClipControl, 0, 0, "EXT_clip_control", "EXT"},
    {PauseTransformFeedback, ResumeTransformFeedback, 40, 30, "ARB_transform_feedback2", ""},
    {Enablei, ColorMaski, 33, 0, NULL, ""},
    {Enablei, BlendEquationSeparatei, 40, 32, NULL, ""},
    {BlendFuncSeparatei, BlendEquationSeparatei, 0, 0, "ARB_draw_buffers_blend", "ARB"},
    {Enablei, BlendEquationSeparatei, 0, 0, "OES_draw_buffers_indexed", "OES"},
    {Enablei, BlendEquationSeparatei, 0, 0, "EXT_draw_buffers_indexed", "EXT"},
    {GetFloati_v, DepthRangeIndexed, 41, 0, "ARB_viewport_array", ""},
    {GetFloati_v, ScissorIndexedv, 0, 0, "OES_viewport_array", "OES"},
    {DepthRangeIndexedf, DepthRangeIndexedf, 0, 0, "OES_viewport_array", "OES"},
    {Enablei, IsEnabledi, 0, 0, "OES_viewport_array", "OES"},
};

static const GLenum blend_names[] = {GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                     GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                     GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

#define HAS(name) (state->functions[name] != NULL)
/* CALL(ClipControl, GLenum, GLenum)(origin, depth) */
#define CALL(name, ...) ((void (*)(__VA_ARGS__))state->functions[name])

static void probe(gpi_gl *gl, gpi_optional_state *state)
{
    if (state->is_known) return;
    *state = (gpi_optional_state){.is_known = true};
    for (uint32_t i = 0; i < GPI_COUNT_OF(settings); i++)
        for (int k = 0; k < 2; k++)
            if (gpi_gl_has(gl, settings[i].opengl, settings[i].gles, settings[i].extensions[k]))
                state->settings |= 1U << i;
    for (size_t i = 0; i < GPI_COUNT_OF(features); i++) {
        if (!gpi_gl_has(gl, features[i].opengl, features[i].gles, features[i].extension)) continue;
        for (int k = features[i].first; k <= features[i].last; k++) {
            char name[48];
            (void)snprintf(name, sizeof name, "gl%s%s", names[k], features[i].suffix);
            if (!HAS(k)) state->functions[k] = gl->get_proc_address(name);
        }
    }
    if (HAS(ColorMaski)) GL(GetIntegerv)(GL_MAX_DRAW_BUFFERS, &state->buffer_count);
    if (HAS(GetFloati_v)) GL(GetIntegerv)(MAX_VIEWPORTS, &state->viewport_count);
    if (state->buffer_count > GPI_DRAW_BUFFERS) state->buffer_count = GPI_DRAW_BUFFERS;
    if (state->viewport_count > GPI_VIEWPORTS) state->viewport_count = GPI_VIEWPORTS;
}

static GLboolean is_on_at(const gpi_optional_state *state, GLenum name, GLuint index)
{
    return ((GLboolean(*)(GLenum, GLuint))state->functions[IsEnabledi])(name, index);
}

static void switch_at(const gpi_optional_state *state, GLenum name, GLuint index, bool on)
{
    CALL(on ? Enablei : Disablei, GLenum, GLuint)(name, index);
}

void gpi_optional_state_save(gpi_gl *gl, gpi_optional_state *state)
{
    probe(gl, state);
    for (uint32_t i = 0; i < GPI_COUNT_OF(settings); i++) {
        if (!(state->settings >> i & 1)) continue;
        if (settings[i].wanted == STORE_ZERO) GL(GetIntegerv)(settings[i].name, &state->values[i]);
        else state->values[i] = GL(IsEnabled)(settings[i].name);
    }
    if (HAS(GetFloatv)) CALL(GetFloatv, GLenum, GLfloat *)(GL_DEPTH_RANGE, state->depth_range);
    if (HAS(PolygonMode)) GL(GetIntegerv)(POLYGON_MODE, state->polygon_modes);
    if (HAS(ClipControl)) {
        GL(GetIntegerv)(CLIP_ORIGIN, &state->clip_control[0]);
        GL(GetIntegerv)(CLIP_DEPTH_MODE, &state->clip_control[1]);
    }
    for (GLuint i = 0; i < (GLuint)state->buffer_count; i++) {
        state->buffers[i].blends = is_on_at(state, GL_BLEND, i);
        GL(GetIntegeri_v)(GL_COLOR_WRITEMASK, i, state->buffers[i].mask);
        for (int k = 0; k < 6 && HAS(BlendFuncSeparatei); k++)
            GL(GetIntegeri_v)(blend_names[k], i, &state->buffers[i].blend[k]);
    }
    for (GLuint i = 0; i < (GLuint)state->viewport_count; i++) {
        state->viewports[i].scissors = is_on_at(state, GL_SCISSOR_TEST, i);
        GL(GetIntegeri_v)(GL_SCISSOR_BOX, i, state->viewports[i].scissor);
        CALL(GetFloati_v, GLenum, GLuint, GLfloat *)(GL_VIEWPORT, i, state->viewports[i].box);
        CALL(GetFloati_v, GLenum, GLuint, GLfloat *)(GL_DEPTH_RANGE, i, state->viewports[i].depths);
    }
    GLint active = 0, paused = 0;
    if (HAS(PauseTransformFeedback)) {
        GL(GetIntegerv)(GL_TRANSFORM_FEEDBACK_ACTIVE, &active);
        GL(GetIntegerv)(GL_TRANSFORM_FEEDBACK_PAUSED, &paused);
    }
    state->paused_feedback = active && !paused;
    if (state->paused_feedback) CALL(PauseTransformFeedback, void)();
}

/* `values` are by setting, or NULL for those that the renderer wants. */
static void set(gpi_gl *gl, const gpi_optional_state *state, const GLint *values,
                const GLfloat depths[2], GLint polygon_mode, const GLint clip[2])
{
    for (uint32_t i = 0; i < GPI_COUNT_OF(settings); i++) {
        GLint value = values ? values[i] : settings[i].wanted == ON;
        if (!(state->settings >> i & 1)) continue;
        if (settings[i].wanted == STORE_ZERO) GL(PixelStorei)(settings[i].name, value);
        else gpi_gl_switch(gl, settings[i].name, value);
    }
    if (HAS(DepthRangef)) CALL(DepthRangef, GLfloat, GLfloat)(depths[0], depths[1]);
    if (HAS(DepthRange)) CALL(DepthRange, double, double)(depths[0], depths[1]);
    if (HAS(PolygonMode))
        CALL(PolygonMode, GLenum, GLenum)(GL_FRONT_AND_BACK, (GLenum)polygon_mode);
    if (HAS(ClipControl)) CALL(ClipControl, GLenum, GLenum)((GLenum)clip[0], (GLenum)clip[1]);
}

void gpi_optional_state_take_over(gpi_gl *gl, gpi_optional_state *state)
{
    probe(gl, state);
    set(gl, state, NULL, (const GLfloat[]){0, 1}, FILL,
        (const GLint[]){LOWER_LEFT, NEGATIVE_ONE_TO_ONE});
}

static void mask_at(const gpi_optional_state *state, GLuint index, const GLint mask[4])
{
    CALL(ColorMaski, GLuint, GLboolean, GLboolean, GLboolean, GLboolean)
    (index, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
}

void gpi_optional_state_restore(gpi_gl *gl, const gpi_optional_state *state)
{
    set(gl, state, state->values, state->depth_range, state->polygon_modes[0], state->clip_control);
    for (GLuint i = 0; i < (GLuint)state->buffer_count; i++) {
        const GLenum *blend = (const GLenum *)state->buffers[i].blend;
        switch_at(state, GL_BLEND, i, state->buffers[i].blends);
        mask_at(state, i, state->buffers[i].mask);
        if (!HAS(BlendFuncSeparatei)) continue;
        CALL(BlendFuncSeparatei, GLuint, GLenum, GLenum, GLenum, GLenum)
        (i, blend[0], blend[1], blend[2], blend[3]);
        CALL(BlendEquationSeparatei, GLuint, GLenum, GLenum)(i, blend[4], blend[5]);
    }
    for (GLuint i = 0; i < (GLuint)state->viewport_count; i++) {
        const GLfloat *depths = state->viewports[i].depths;
        switch_at(state, GL_SCISSOR_TEST, i, state->viewports[i].scissors);
        CALL(ScissorIndexedv, GLuint, const GLint *)(i, state->viewports[i].scissor);
        CALL(ViewportIndexedfv, GLuint, const GLfloat *)(i, state->viewports[i].box);
        if (HAS(DepthRangeIndexed))
            CALL(DepthRangeIndexed, GLuint, double, double)(i, depths[0], depths[1]);
        else CALL(DepthRangeIndexedf, GLuint, GLfloat, GLfloat)(i, depths[0], depths[1]);
    }
    if (state->paused_feedback) CALL(ResumeTransformFeedback, void)();
}

void gpi_optional_state_mask_others(const gpi_optional_state *state)
{
    for (GLuint i = 1; i < (GLuint)state->buffer_count; i++) mask_at(state, i, (const GLint[4]){0});
}

#endif
