/* Textures, buffers and samplers, and the memory that they take. */
#ifndef GPI_GL_OBJECTS_H
#define GPI_GL_OBJECTS_H

#include "gl/context.h"

typedef enum gpi_gl_object_kind {
    GPI_TEXTURE,
    GPI_BUFFER,
    GPI_RENDERBUFFER,
    GPI_FRAMEBUFFER,
    GPI_VERTEX_ARRAY,
    GPI_SAMPLER
} gpi_gl_object_kind;

/* Zeroed means none. */
typedef struct gpi_gl_object {
    GLuint name;
    gpi_gl_object_kind kind;
    uint64_t size;
} gpi_gl_object;

/* Replaces an object by a new one with no storage. A texture is left bound, to be filled. */
void gpi_gl_object_create(gpi_gl *gl, gpi_gl_object *object, gpi_gl_object_kind kind);
void gpi_gl_object_delete(gpi_gl *gl, gpi_gl_object *object);

/* Follows the calls that gave an object `size` bytes. Deletes it if they were not to be had. */
gp_status gpi_gl_object_charge(gpi_gl *gl, gpi_gl_object *object, uint64_t size);

typedef enum gpi_gl_format {
    GPI_FORMAT_WORDS, /* four 32-bit integers */
    GPI_FORMAT_HALF,  /* four half floats, uploaded as floats */
    GPI_FORMAT_SRGB,
    GPI_FORMAT_BYTES,
    GPI_FORMAT_BYTE,
    GPI_FORMAT_DEPTH,
    GPI_FORMAT_FLOAT_DEPTH,
    GPI_NO_DEPTH = GPI_FORMAT_WORDS
} gpi_gl_format;

GLenum gpi_gl_format_name(gpi_gl_format format);
uint32_t gpi_gl_format_size(gpi_gl_format format);

/* Fills a level of the bound texture, and returns its bytes. `texels` may be NULL. */
uint64_t gpi_texture_level(gpi_gl *gl, gpi_gl_format format, int level, uint32_t width,
                           uint32_t height, const void *texels);
gp_status gpi_texture_create(gpi_gl *gl, gpi_gl_object *texture, gpi_gl_format format,
                             uint32_t width, uint32_t height, const void *texels);

/* Leaves it bound. `data` may be NULL. */
gp_status gpi_buffer_create(gpi_gl *gl, gpi_gl_object *buffer, GLenum target, size_t size,
                            const void *data, GLenum usage);

/* Copies a whole pixel pack buffer. It may be called outside gpi_gl_save and gpi_gl_restore. */
void gpi_buffer_read(gpi_gl *gl, const gpi_gl_object *buffer, void *data);

/* A sampler with GL's constants. Sets `starved` when out of memory. */
GLuint gpi_sampler(gpi_gl *gl, GLenum min_filter, GLenum mag_filter, GLenum wrap_s, GLenum wrap_t);

void gpi_bind_texture(gpi_gl *gl, uint32_t unit, GLuint texture, GLuint sampler);

/* Binds one of the renderer's own textures, clamped, with this minification filter. */
void gpi_bind_clamped(gpi_gl *gl, uint32_t unit, GLuint texture, GLenum filter);

/* Makes a texture the one that texture calls change. */
void gpi_edit_texture(gpi_gl *gl, GLuint texture);

void gpi_samplers_delete(gpi_gl *gl);

#endif
