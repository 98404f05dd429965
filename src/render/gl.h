/* The part of GL that GLES 3.0, WebGL2 and OpenGL 3.3 core share, and the objects made with it. */
#ifndef GPI_RENDER_GL_H
#define GPI_RENDER_GL_H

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
#else
#define GL(name) gl->name
#endif

enum {
    GPI_UNIT_HEAP,
    GPI_UNIT_TABLE,
    GPI_UNIT_ENVIRONMENT,
    GPI_UNIT_RESPONSE,
    GPI_UNIT_SCENE,
    GPI_UNIT_MATERIAL, /* and those after it */
    GPI_UNIT_COUNT = GPI_UNIT_MATERIAL + GP_TEXTURE_SLOT_COUNT + 1
};

typedef struct gpi_gl {
#ifndef __EMSCRIPTEN__
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define GPI_GL_MEMBER(name) __typeof__(gl##name) *name;
    GPI_GL_FUNCTIONS(GPI_GL_MEMBER)
    void (*PolygonMode)(GLenum face, GLenum mode); /* OpenGL only */
#endif
    bool desktop;
    bool lost;             /* objects are forgotten instead of deleted */
    bool is_taken_over;    /* what gpi_gl_take_over set still holds */
    bool starved;          /* a sampler could not be made in this call */
    uint32_t texture_size; /* for images and geometry, under the caller's cap */
    uint32_t target_size;  /* for targets and tables */
    uint32_t row;          /* the width of data textures: a power of two */
    uint32_t texture_units, samples;
    uint64_t used, budget;
    uint64_t draw_calls, elements;
    char device[128];
    gpi_memory *memory;
    gp_error *error;    /* that of the call in progress */
    gpi_table samplers; /* by their parameters */
    /* What has been bound since gpi_gl_take_over, to spare the browser repeats. */
    GLuint program, unit, bound_textures[GPI_UNIT_COUNT], bound_samplers[GPI_UNIT_COUNT];
} gpi_gl;

/* Finds the functions and the limits of the current context. */
gp_status gpi_gl_open(gpi_gl *gl, const gp_renderer_options *options);
void gpi_gl_close(gpi_gl *gl);

typedef enum gpi_object_kind {
    GPI_TEXTURE,
    GPI_BUFFER,
    GPI_RENDERBUFFER,
    GPI_FRAMEBUFFER,
    GPI_VERTEX_ARRAY,
    GPI_SAMPLER
} gpi_object_kind;

/* Zeroed means none. */
typedef struct gpi_object {
    GLuint name;
    gpi_object_kind kind;
    uint64_t size;
} gpi_object;

/* Replaces an object by a new one with no storage. A texture is left bound, to be filled. */
void gpi_object_create(gpi_gl *gl, gpi_object *object, gpi_object_kind kind);
void gpi_object_delete(gpi_gl *gl, gpi_object *object);

/* Follows the calls that gave an object `size` bytes. Deletes it if they were not to be had. */
gp_status gpi_object_charge(gpi_gl *gl, gpi_object *object, uint64_t size);

typedef enum gpi_format {
    GPI_FORMAT_WORDS, /* four 32-bit integers */
    GPI_FORMAT_HALF,  /* four half floats, uploaded as floats */
    GPI_FORMAT_SRGB,
    GPI_FORMAT_BYTES,
    GPI_FORMAT_BYTE,
    GPI_FORMAT_DEPTH,
    GPI_FORMAT_FLOAT_DEPTH,
    GPI_NO_DEPTH = GPI_FORMAT_WORDS
} gpi_format;

GLenum gpi_format_name(gpi_format format);

/* Fills a level of the bound texture, and returns its bytes. `texels` may be NULL. */
uint64_t gpi_texture_level(gpi_gl *gl, gpi_format format, int level, uint32_t width,
                           uint32_t height, const void *texels);
gp_status gpi_texture_create(gpi_gl *gl, gpi_object *texture, gpi_format format, uint32_t width,
                             uint32_t height, const void *texels);

/* Leaves it bound. `data` may be NULL. */
gp_status gpi_buffer_create(gpi_gl *gl, gpi_object *buffer, GLenum target, size_t size,
                            const void *data, GLenum usage);

/* Copies a whole pixel pack buffer. It may be called outside gpi_gl_save and gpi_gl_restore. */
void gpi_buffer_read(gpi_gl *gl, const gpi_object *buffer, void *data);

/* A framebuffer with one colour attachment and perhaps depth and stencil. Zeroed means none. */
typedef struct gpi_target {
    gpi_object framebuffer, color, depth;
    struct gpi_target_shape {
        uint32_t width, height;
        gpi_format color, depth;
        uint32_t samples; /* 0 for textures; from 1 on, renderbuffers */
    } shape;
    bool has_mipmaps;
} gpi_target;

/* Binds a target and sets the viewport, first making it anew if its shape differs. Fails with
 * GP_ERROR_DEVICE when the device cannot draw into that shape. */
gp_status gpi_target_use(gpi_gl *gl, gpi_target *target, struct gpi_target_shape shape);
void gpi_target_delete(gpi_gl *gl, gpi_target *target);

/* A sampler with GL's constants. Sets `starved` when out of memory. */
GLuint gpi_sampler(gpi_gl *gl, GLenum min_filter, GLenum mag_filter, GLenum wrap_s, GLenum wrap_t);

void gpi_bind_texture(gpi_gl *gl, uint32_t unit, GLuint texture, GLuint sampler);

/* Binds one of the renderer's own textures, clamped, with this minification filter. */
void gpi_bind_clamped(gpi_gl *gl, uint32_t unit, GLuint texture, GLenum filter);

/* Makes a texture the one that texture calls change. */
void gpi_edit_texture(gpi_gl *gl, GLuint texture);

void gpi_gl_switch(gpi_gl *gl, GLenum capability, bool on);

/* Checks the bound framebuffer, and finds whether it will encode what it is given as sRGB. */
gp_status gpi_gl_check_destination(gpi_gl *gl, GLuint framebuffer, bool *encodes);

/* The host's state. */
typedef struct gpi_gl_state {
    GLint values[80], switches[32], textures[GPI_UNIT_COUNT], samplers[GPI_UNIT_COUNT];
    GLint block[3];
} gpi_gl_state;

void gpi_gl_save(gpi_gl *gl, gpi_gl_state *state);
void gpi_gl_restore(gpi_gl *gl, const gpi_gl_state *state);

/* Sets what the renderer relies on, and a call that succeeds leaves as it is. */
void gpi_gl_take_over(gpi_gl *gl);

/* Sets the rest: every test off, and depth written. */
void gpi_gl_reset(gpi_gl *gl);

#endif
