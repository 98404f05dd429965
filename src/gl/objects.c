#include "gl/objects.h"

#include <string.h>

enum { MOST_STALE_ERRORS = 8 };

void gpi_samplers_delete(gpi_gl *gl)
{
    for (size_t i = 0; i < gl->samplers.capacity; i++) {
        gpi_gl_object *sampler = gl->samplers.slots[i].value;
        if (sampler) gpi_gl_object_delete(gl, sampler);
        gpi_free(sampler);
    }
    gpi_table_free(&gl->samplers);
}

void gpi_gl_object_create(gpi_gl *gl, gpi_gl_object *object, gpi_gl_object_kind kind)
{
    void (*const generate[])(GLsizei, GLuint *) = {GL(GenTextures),      GL(GenBuffers),
                                                   GL(GenRenderbuffers), GL(GenFramebuffers),
                                                   GL(GenVertexArrays),  GL(GenSamplers)};
    gpi_gl_object_delete(gl, object);
    object->kind = kind;
    generate[kind](1, &object->name);
    if (kind == GPI_TEXTURE) gpi_edit_texture(gl, object->name);
}

void gpi_gl_object_delete(gpi_gl *gl, gpi_gl_object *object)
{
    if (!object->name) return;
    void (*const discard[])(GLsizei, const GLuint *) = {
        GL(DeleteTextures),     GL(DeleteBuffers),      GL(DeleteRenderbuffers),
        GL(DeleteFramebuffers), GL(DeleteVertexArrays), GL(DeleteSamplers)};
    if (!gl->lost) discard[object->kind](1, &object->name);
    /* GL hands a deleted name out again. */
    memset(gl->bound_textures, 0xff, sizeof gl->bound_textures);
    gl->used -= object->size;
    *object = (gpi_gl_object){0};
}

static gp_status fail_gpu_memory(gpi_gl *gl, uint64_t size)
{
    return gpi_fail(gl->error, GP_ERROR_MEMORY, NULL,
                    "out of GPU memory: %lu KiB more are needed, with %lu KiB in use",
                    (unsigned long)((size + 1023) >> 10), (unsigned long)(gl->used >> 10));
}

gp_status gpi_gl_object_charge(gpi_gl *gl, gpi_gl_object *object, uint64_t size)
{
    bool failed = size > gl->budget - gl->used;
    for (int i = 0; i < MOST_STALE_ERRORS; i++) {
        GLenum code = GL(GetError)();
        if (code == GL_NO_ERROR) break;
        failed |= code == GL_OUT_OF_MEMORY;
    }
    if (failed) {
        gpi_gl_object_delete(gl, object);
        return fail_gpu_memory(gl, size);
    }
    object->size += size;
    gl->used += size;
    return GP_OK;
}

static const struct {
    uint16_t name, layout, type, bytes;
} formats[] = {
    [GPI_FORMAT_WORDS] = {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16},
    [GPI_FORMAT_HALF] = {GL_RGBA16F, GL_RGBA, GL_FLOAT, 8},
    [GPI_FORMAT_SRGB] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    [GPI_FORMAT_BYTES] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    [GPI_FORMAT_BYTE] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1},
    [GPI_FORMAT_DEPTH] = {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 4},
    [GPI_FORMAT_FLOAT_DEPTH] = {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL,
                                GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8},
};

GLenum gpi_gl_format_name(gpi_gl_format format)
{
    return formats[format].name;
}

uint32_t gpi_gl_format_size(gpi_gl_format format)
{
    return formats[format].bytes;
}

uint64_t gpi_texture_level(gpi_gl *gl, gpi_gl_format format, int level, uint32_t width,
                           uint32_t height, const void *texels)
{
    uint64_t size = (uint64_t)width * height * formats[format].bytes;
    if (size <= gl->budget - gl->used) GL(TexImage2D)
    (GL_TEXTURE_2D, level, formats[format].name, (GLsizei)width, (GLsizei)height, 0,
     formats[format].layout, formats[format].type, texels);
    return size;
}

gp_status gpi_texture_create(gpi_gl *gl, gpi_gl_object *texture, gpi_gl_format format,
                             uint32_t width, uint32_t height, const void *texels)
{
    gpi_gl_object_create(gl, texture, GPI_TEXTURE);
    return gpi_gl_object_charge(gl, texture,
                                gpi_texture_level(gl, format, 0, width, height, texels));
}

gp_status gpi_buffer_create(gpi_gl *gl, gpi_gl_object *buffer, GLenum target, size_t size,
                            const void *data, GLenum usage)
{
    gpi_gl_object_create(gl, buffer, GPI_BUFFER);
    GL(BindBuffer)(target, buffer->name);
    GL(BufferData)(target, (GLsizeiptr)size, data, usage);
    return gpi_gl_object_charge(gl, buffer, size);
}

#ifdef __EMSCRIPTEN__
void glGetBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, void *data);
#endif

void gpi_buffer_read(gpi_gl *gl, const gpi_gl_object *buffer, void *data)
{
    GLint before = 0;
    GL(GetIntegerv)(GL_PIXEL_PACK_BUFFER_BINDING, &before);
    GL(BindBuffer)(GL_PIXEL_PACK_BUFFER, buffer->name);
#ifdef __EMSCRIPTEN__
    glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)buffer->size, data);
#else
    const void *mapped =
        GL(MapBufferRange)(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)buffer->size, GL_MAP_READ_BIT);
    if (mapped) {
        memcpy(data, mapped, (size_t)buffer->size);
        GL(UnmapBuffer)(GL_PIXEL_PACK_BUFFER);
    }
#endif
    GL(BindBuffer)(GL_PIXEL_PACK_BUFFER, (GLuint)before);
}

GLuint gpi_sampler(gpi_gl *gl, GLenum min_filter, GLenum mag_filter, GLenum wrap_s, GLenum wrap_t)
{
    static const GLenum names[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S,
                                   GL_TEXTURE_WRAP_T};
    const GLenum values[] = {min_filter, mag_filter, wrap_s, wrap_t};
    uint64_t key = 0;
    for (int i = 0; i < 4; i++) key = key << 16 | values[i];
    gpi_gl_object *sampler = gpi_table_get(&gl->samplers, key);
    if (sampler) return sampler->name;
    sampler = GPI_NEW_ZEROED(gl->memory, gpi_gl_object, 1);
    if (!sampler || !gpi_table_set(gl->memory, &gl->samplers, key, sampler)) {
        gpi_free(sampler);
        gl->starved = true;
        return 0;
    }
    gpi_gl_object_create(gl, sampler, GPI_SAMPLER);
    for (int i = 0; i < 4; i++) GL(SamplerParameteri)(sampler->name, names[i], (GLint)values[i]);
    return sampler->name;
}

static void activate(gpi_gl *gl, uint32_t unit)
{
    if (gl->unit != unit) GL(ActiveTexture)(GL_TEXTURE0 + unit);
    gl->unit = unit;
}

void gpi_bind_texture(gpi_gl *gl, uint32_t unit, GLuint texture, GLuint sampler)
{
    if (gl->bound_textures[unit] != texture) {
        activate(gl, unit);
        GL(BindTexture)(GL_TEXTURE_2D, texture);
    }
    if (gl->bound_samplers[unit] != sampler) GL(BindSampler)(unit, sampler);
    gl->bound_textures[unit] = texture;
    gl->bound_samplers[unit] = sampler;
}

void gpi_bind_clamped(gpi_gl *gl, uint32_t unit, GLuint texture, GLenum filter)
{
    gpi_bind_texture(gl, unit, texture,
                     gpi_sampler(gl, filter, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR,
                                 GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE));
}

/* Every draw binds its own pool, so that unit is free to use. */
void gpi_edit_texture(gpi_gl *gl, GLuint texture)
{
    activate(gl, GPI_UNIT_POOL);
    gpi_bind_texture(gl, GPI_UNIT_POOL, texture, gl->bound_samplers[GPI_UNIT_POOL]);
}
