#include "render/gl.h"

#include <stdio.h>
#include <string.h>

enum { LEAST_TEXTURE_SIZE = 64, WIDEST_ROW = 4096, MOST_STALE_ERRORS = 8 };

static gp_status load_functions(gpi_gl *gl, const gp_renderer_options *options)
{
#ifdef __EMSCRIPTEN__
    (void)gl;
    (void)options;
#else
    if (!options->get_proc_address)
        return GPI_FAIL_ARGUMENT(gl->error, "a renderer needs get_proc_address");
#define ENTRY(name) {"gl" #name, offsetof(gpi_gl, name)},
    static const struct {
        const char *name;
        size_t member;
    } functions[] = {GPI_GL_FUNCTIONS(ENTRY)};
    for (size_t i = 0; i < GPI_COUNT_OF(functions); i++) {
        gp_gl_function *function = options->get_proc_address(functions[i].name);
        if (!function)
            return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL,
                            "the context has no %s: OpenGL ES 3.0 or OpenGL 3.3 is needed",
                            functions[i].name);
        memcpy((char *)gl + functions[i].member, (const void *)&function, sizeof function);
    }
    gl->PolygonMode = (void (*)(GLenum, GLenum))options->get_proc_address("glPolygonMode");
#endif
    return GP_OK;
}

static uint32_t get_limit(gpi_gl *gl, GLenum name, uint32_t cap)
{
    GLint value = 0;
    GL(GetIntegerv)(name, &value);
    return cap && cap < (uint32_t)value ? cap : (uint32_t)value;
}

gp_status gpi_gl_open(gpi_gl *gl, const gp_renderer_options *options)
{
    const gp_device_limits *limits = &options->limits;
    GPI_TRY(load_functions(gl, options));
    const char *version = (const char *)GL(GetString)(GL_VERSION);
    if (!version) return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL, "no GL context is current");
#ifndef __EMSCRIPTEN__
    gl->desktop = !strstr(version, "OpenGL ES");
    if (get_limit(gl, GL_MAJOR_VERSION, 0) * 10 + get_limit(gl, GL_MINOR_VERSION, 0) <
        (gl->desktop ? 33U : 30U))
        return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL,
                        "the context is %s: OpenGL ES 3.0 or OpenGL 3.3 is needed", version);
#endif
    (void)snprintf(gl->device, sizeof gl->device, "%s, %s", GL(GetString)(GL_RENDERER), version);
    gl->texture_size = get_limit(gl, GL_MAX_TEXTURE_SIZE, limits->texture_size);
    gl->target_size =
        get_limit(gl, GL_MAX_RENDERBUFFER_SIZE, get_limit(gl, GL_MAX_TEXTURE_SIZE, 0));
    gl->texture_units = get_limit(gl, GL_MAX_TEXTURE_IMAGE_UNITS, limits->texture_units);
    gl->samples = get_limit(gl, GL_MAX_SAMPLES, 0);
    gl->budget = limits->memory ? limits->memory : UINT64_MAX;
    /* One vertex attribute and one small uniform block fit any cap but an absurd one. */
    if (gl->texture_size < LEAST_TEXTURE_SIZE || gl->texture_units <= GPI_UNIT_MATERIAL ||
        (limits->uniform_block_size && limits->uniform_block_size < 512))
        return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL,
                        "the device needs textures of %d texels a side, %d texture units and "
                        "uniform blocks of 512 bytes",
                        LEAST_TEXTURE_SIZE, GPI_UNIT_MATERIAL + 1);
    if (gl->texture_units > GPI_UNIT_COUNT) gl->texture_units = GPI_UNIT_COUNT;
    for (gl->row = WIDEST_ROW; gl->row > gl->texture_size;) gl->row /= 2;
    return GP_OK;
}

void gpi_gl_close(gpi_gl *gl)
{
    for (size_t i = 0; i < gl->samplers.capacity; i++) {
        gpi_object *sampler = gl->samplers.slots[i].value;
        if (sampler) gpi_object_delete(gl, sampler);
        gpi_free(sampler);
    }
    gpi_table_free(&gl->samplers);
}

void gpi_object_create(gpi_gl *gl, gpi_object *object, gpi_object_kind kind)
{
    void (*const generate[])(GLsizei, GLuint *) = {GL(GenTextures),      GL(GenBuffers),
                                                   GL(GenRenderbuffers), GL(GenFramebuffers),
                                                   GL(GenVertexArrays),  GL(GenSamplers)};
    gpi_object_delete(gl, object);
    object->kind = kind;
    generate[kind](1, &object->name);
    if (kind == GPI_TEXTURE) gpi_edit_texture(gl, object->name);
}

void gpi_object_delete(gpi_gl *gl, gpi_object *object)
{
    if (!object->name) return;
    void (*const discard[])(GLsizei, const GLuint *) = {
        GL(DeleteTextures),     GL(DeleteBuffers),      GL(DeleteRenderbuffers),
        GL(DeleteFramebuffers), GL(DeleteVertexArrays), GL(DeleteSamplers)};
    if (!gl->lost) discard[object->kind](1, &object->name);
    /* GL hands a deleted name out again. */
    memset(gl->bound_textures, 0xff, sizeof gl->bound_textures);
    gl->used -= object->size;
    *object = (gpi_object){0};
}

static gp_status fail_gpu_memory(gpi_gl *gl, uint64_t size)
{
    return gpi_fail(gl->error, GP_ERROR_MEMORY, NULL,
                    "out of GPU memory: %lu KiB more are needed, with %lu KiB in use",
                    (unsigned long)((size + 1023) >> 10), (unsigned long)(gl->used >> 10));
}

gp_status gpi_object_charge(gpi_gl *gl, gpi_object *object, uint64_t size)
{
    bool failed = size > gl->budget - gl->used;
    for (int i = 0; i < MOST_STALE_ERRORS; i++) {
        GLenum code = GL(GetError)();
        if (code == GL_NO_ERROR) break;
        failed |= code == GL_OUT_OF_MEMORY;
    }
    if (failed) {
        gpi_object_delete(gl, object);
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

GLenum gpi_format_name(gpi_format format)
{
    return formats[format].name;
}

uint64_t gpi_texture_level(gpi_gl *gl, gpi_format format, int level, uint32_t width,
                           uint32_t height, const void *texels)
{
    uint64_t size = (uint64_t)width * height * formats[format].bytes;
    if (size <= gl->budget - gl->used) GL(TexImage2D)
    (GL_TEXTURE_2D, level, formats[format].name, (GLsizei)width, (GLsizei)height, 0,
     formats[format].layout, formats[format].type, texels);
    return size;
}

gp_status gpi_texture_create(gpi_gl *gl, gpi_object *texture, gpi_format format, uint32_t width,
                             uint32_t height, const void *texels)
{
    gpi_object_create(gl, texture, GPI_TEXTURE);
    return gpi_object_charge(gl, texture, gpi_texture_level(gl, format, 0, width, height, texels));
}

gp_status gpi_buffer_create(gpi_gl *gl, gpi_object *buffer, GLenum target, size_t size,
                            const void *data, GLenum usage)
{
    gpi_object_create(gl, buffer, GPI_BUFFER);
    GL(BindBuffer)(target, buffer->name);
    GL(BufferData)(target, (GLsizeiptr)size, data, usage);
    return gpi_object_charge(gl, buffer, size);
}

#ifdef __EMSCRIPTEN__
void glGetBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, void *data);
#endif

void gpi_buffer_read(gpi_gl *gl, const gpi_object *buffer, void *data)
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

static gp_status attach(gpi_gl *gl, gpi_object *image, GLenum point, gpi_format format,
                        const struct gpi_target_shape *shape)
{
    if (!shape->samples) {
        GPI_TRY(gpi_texture_create(gl, image, format, shape->width, shape->height, NULL));
        GL(FramebufferTexture2D)(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, image->name, 0);
        return GP_OK;
    }
    gpi_object_create(gl, image, GPI_RENDERBUFFER);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, image->name);
    GL(RenderbufferStorageMultisample)
    (GL_RENDERBUFFER, shape->samples > 1 ? (GLsizei)shape->samples : 0, formats[format].name,
     (GLsizei)shape->width, (GLsizei)shape->height);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, image->name);
    return gpi_object_charge(
        gl, image, (uint64_t)shape->width * shape->height * shape->samples * formats[format].bytes);
}

static gp_status create_target(gpi_gl *gl, gpi_target *target, const struct gpi_target_shape *shape)
{
    if (shape->width > gl->target_size || shape->height > gl->target_size)
        return gpi_fail(gl->error, GP_ERROR_LIMIT, NULL,
                        "a view of %u x %u is beyond this device's %u pixels a side", shape->width,
                        shape->height, gl->target_size);
    gpi_object_create(gl, &target->framebuffer, GPI_FRAMEBUFFER);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, target->framebuffer.name);
    GPI_TRY(attach(gl, &target->color, GL_COLOR_ATTACHMENT0, shape->color, shape));
    if (shape->depth != GPI_NO_DEPTH)
        GPI_TRY(attach(gl, &target->depth, GL_DEPTH_STENCIL_ATTACHMENT, shape->depth, shape));
    GLenum state = GL(CheckFramebufferStatus)(GL_FRAMEBUFFER);
    /* Mesa raises no error when a renderbuffer gets no storage. Their formats are known to work. */
    if (state == GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT && shape->samples)
        return gpi_fail(gl->error, GP_ERROR_MEMORY, NULL,
                        "out of GPU memory for a target of %u x %u", shape->width, shape->height);
    if (state != GL_FRAMEBUFFER_COMPLETE)
        return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL,
                        "the device cannot draw into a target of %u x %u", shape->width,
                        shape->height);
    target->shape = *shape;
    return GP_OK;
}

gp_status gpi_target_use(gpi_gl *gl, gpi_target *target, struct gpi_target_shape shape)
{
    if (memcmp(&shape, &target->shape, sizeof shape) != 0) {
        gpi_target_delete(gl, target);
        gp_status status = create_target(gl, target, &shape);
        if (status != GP_OK) {
            gpi_target_delete(gl, target);
            return status;
        }
    }
    GL(BindFramebuffer)(GL_FRAMEBUFFER, target->framebuffer.name);
    GL(Viewport)(0, 0, (GLsizei)shape.width, (GLsizei)shape.height);
    return GP_OK;
}

void gpi_target_delete(gpi_gl *gl, gpi_target *target)
{
    gpi_object_delete(gl, &target->framebuffer);
    gpi_object_delete(gl, &target->color);
    gpi_object_delete(gl, &target->depth);
    *target = (gpi_target){0};
}

GLuint gpi_sampler(gpi_gl *gl, GLenum min_filter, GLenum mag_filter, GLenum wrap_s, GLenum wrap_t)
{
    static const GLenum names[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S,
                                   GL_TEXTURE_WRAP_T};
    const GLenum values[] = {min_filter, mag_filter, wrap_s, wrap_t};
    uint64_t key = 0;
    for (int i = 0; i < 4; i++) key = key << 16 | values[i];
    gpi_object *sampler = gpi_table_get(&gl->samplers, key);
    if (sampler) return sampler->name;
    sampler = GPI_NEW_ZEROED(gl->memory, gpi_object, 1);
    if (!sampler || !gpi_table_set(gl->memory, &gl->samplers, key, sampler)) {
        gpi_free(sampler);
        gl->starved = true;
        return 0;
    }
    gpi_object_create(gl, sampler, GPI_SAMPLER);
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

/* Every draw binds its own heap, so that unit is free to use. */
void gpi_edit_texture(gpi_gl *gl, GLuint texture)
{
    activate(gl, GPI_UNIT_HEAP);
    gpi_bind_texture(gl, GPI_UNIT_HEAP, texture, gl->bound_samplers[GPI_UNIT_HEAP]);
}

void gpi_gl_switch(gpi_gl *gl, GLenum capability, bool on)
{
    if (on) GL(Enable)(capability);
    else GL(Disable)(capability);
}
