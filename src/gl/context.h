/* The part of GL that GLES 3.0, WebGL2 and OpenGL 3.3 core share. */
#ifndef GPI_GL_CONTEXT_H
#define GPI_GL_CONTEXT_H

#include "base/error.h"
#include "base/memory.h"
#include "base/table.h"

#include <glpick/render.h>

#include <GLES3/gl3.h>

/* clang-format off */
#define GPI_GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindBufferBase) X(BindBufferRange) \
    X(BindFramebuffer) X(BindRenderbuffer) X(BindSampler) X(BindTexture) X(BindVertexArray) \
    X(BlendEquationSeparate) X(BlendFuncSeparate) X(BlitFramebuffer) X(BufferData) \
    X(BufferSubData) X(CheckFramebufferStatus) X(ClearBufferfi) X(ClearBufferfv) \
    X(ClearBufferuiv) X(ColorMask) X(CompileShader) X(CreateProgram) \
    X(CreateShader) X(CullFace) X(DeleteBuffers) X(DeleteFramebuffers) X(DeleteProgram) \
    X(DeleteRenderbuffers) X(DeleteSamplers) X(DeleteShader) X(DeleteSync) X(DeleteTextures) \
    X(DeleteVertexArrays) X(DepthFunc) X(DepthMask) X(Disable) X(DrawArrays) \
    X(DrawArraysInstanced) X(DrawElementsInstanced) X(Enable) X(EnableVertexAttribArray) \
    X(FenceSync) X(Flush) X(FramebufferRenderbuffer) X(FramebufferTexture2D) X(FrontFace) \
    X(GenBuffers) X(GenerateMipmap) X(GenFramebuffers) X(GenRenderbuffers) X(GenSamplers) \
    X(GenTextures) X(GenVertexArrays) X(GetError) X(GetFramebufferAttachmentParameteriv) \
    X(GetIntegeri_v) X(GetIntegerv) X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) \
    X(GetShaderiv) X(GetString) X(GetSynciv) X(GetUniformLocation) X(LinkProgram) X(MapBufferRange) \
    X(PixelStorei) X(ReadPixels) X(RenderbufferStorageMultisample) X(SamplerParameteri) \
    X(Scissor) X(ShaderSource) X(StencilFuncSeparate) X(StencilMaskSeparate) \
    X(StencilOpSeparate) X(TexImage2D) X(TexSubImage2D) X(Uniform1i) X(UnmapBuffer) \
    X(UseProgram) X(VertexAttribDivisor) X(VertexAttribIPointer) X(Viewport)
/* clang-format on */

/* GL(Viewport)(0, 0, 1, 1), where `gl` is in scope. Only the header's types are used natively. */
#ifdef __EMSCRIPTEN__
#define GL(name) ((void)gl, gl##name)
#define GPI_NATIVELY(call) ((void)0)
#else
#define GL(name) gl->name
#define GPI_NATIVELY(call) call
#endif

enum { GPI_GL_FRAMEBUFFER_SRGB = 0x8DB9 }; /* OpenGL only */

enum {
    GPI_UNIT_POOL,
    GPI_UNIT_TABLE,
    GPI_UNIT_ENVIRONMENT,
    GPI_UNIT_RESPONSE,
    GPI_UNIT_SCENE,
    GPI_UNIT_WINNERS,
    GPI_UNIT_MATERIAL, /* and those after it */
    GPI_UNIT_COUNT = GPI_UNIT_MATERIAL + GP_TEXTURE_SLOT_COUNT + 2
};

typedef struct gpi_gl {
#ifndef __EMSCRIPTEN__
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define GPI_GL_MEMBER(name) __typeof__(gl##name) *name;
    GPI_GL_FUNCTIONS(GPI_GL_MEMBER)
    GPI_GL_MEMBER(GetStringi)
    GPI_GL_MEMBER(IsEnabled)
    GPI_GL_MEMBER(GetInternalformativ) /* NULL where OpenGL lacks it */
    gp_gl_function *(*get_proc_address)(const char *name);
    uint32_t version; /* such as 33 */
#endif
    bool desktop;
    bool lost;             /* objects are forgotten instead of deleted */
    bool is_taken_over;    /* what gpi_gl_take_over set still holds */
    bool starved;          /* a sampler could not be made in this call */
    uint32_t texture_size; /* for images and geometry, under the caller's cap */
    uint32_t target_size;  /* for targets and tables */
    uint32_t row;          /* the width of data textures: a power of two */
    uint32_t texture_units, subpixel_bits, point_size;
    uint64_t sample_counts[8]; /* by gpi_gl_format, once asked for: bit n - 1 for n samples */
    uint64_t used, budget;
    uint64_t draw_calls, elements;
    char device[128];
    gpi_memory *memory;
    gp_error *error;    /* that of the call in progress */
    gpi_table samplers; /* by their parameters */
    /* What has been bound since gpi_gl_take_over, to spare the browser repeats. */
    GLuint target; /* the last of the renderer's own framebuffers to be used */
    GLuint program, unit, bound_textures[GPI_UNIT_COUNT], bound_samplers[GPI_UNIT_COUNT];
} gpi_gl;

/* Finds the functions and the limits of the current context. */
gp_status gpi_gl_open(gpi_gl *gl, const gp_renderer_options *options);

/* Whether the context has one of these versions, where 0 is none, or an extension, which is named
 * without its "GL_" and may be NULL. Not under Emscripten. */
bool gpi_gl_has(gpi_gl *gl, uint32_t opengl, uint32_t gles, const char *extension);

void gpi_gl_switch(gpi_gl *gl, GLenum capability, bool on);

#endif
