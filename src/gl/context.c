#include "gl/context.h"

#include <stdio.h>
#include <string.h>

enum { LEAST_TEXTURE_SIZE = 64, WIDEST_ROW = 4096, POINT_SIZE_RANGE = 0x0B12 };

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
    } functions[] = {GPI_GL_FUNCTIONS(ENTRY) ENTRY(GetStringi) ENTRY(IsEnabled)};
    for (size_t i = 0; i < GPI_COUNT_OF(functions); i++) {
        gp_gl_function *function = options->get_proc_address(functions[i].name);
        if (!function)
            return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL,
                            "the context has no %s: OpenGL ES 3.0 or OpenGL 3.3 is needed",
                            functions[i].name);
        memcpy((char *)gl + functions[i].member, (const void *)&function, sizeof function);
    }
    gl->get_proc_address = options->get_proc_address;
#endif
    return GP_OK;
}

static uint32_t get_limit(gpi_gl *gl, GLenum name, uint32_t cap)
{
    GLint value = 0;
    GL(GetIntegerv)(name, &value);
    return cap && cap < (uint32_t)value ? cap : (uint32_t)value;
}

#ifndef __EMSCRIPTEN__
bool gpi_gl_has(gpi_gl *gl, uint32_t opengl, uint32_t gles, const char *extension)
{
    uint32_t since = gl->desktop ? opengl : gles;
    if (since && gl->version >= since) return true;
    for (uint32_t i = extension ? get_limit(gl, GL_NUM_EXTENSIONS, 0) : 0; i--;) {
        const char *name = (const char *)GL(GetStringi)(GL_EXTENSIONS, i);
        if (name && strncmp(name, "GL_", 3) == 0 && strcmp(name + 3, extension) == 0) return true;
    }
    return false;
}
#endif

gp_status gpi_gl_open(gpi_gl *gl, const gp_renderer_options *options)
{
    const gp_device_limits *limits = &options->limits;
    GPI_TRY(load_functions(gl, options));
    const char *version = (const char *)GL(GetString)(GL_VERSION);
    if (!version) return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL, "no GL context is current");
#ifndef __EMSCRIPTEN__
    gl->desktop = !strstr(version, "OpenGL ES");
    gl->version = get_limit(gl, GL_MAJOR_VERSION, 0) * 10 + get_limit(gl, GL_MINOR_VERSION, 0);
    if (!gpi_gl_has(gl, 33, 30, NULL))
        return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL,
                        "the context is %s: OpenGL ES 3.0 or OpenGL 3.3 is needed", version);
    gl->GetInternalformativ = NULL;
    if (gpi_gl_has(gl, 42, 30, "ARB_internalformat_query"))
        gl->GetInternalformativ =
            (__typeof__(gl->GetInternalformativ))gl->get_proc_address("glGetInternalformativ");
#endif
    (void)snprintf(gl->device, sizeof gl->device, "%s, %s", GL(GetString)(GL_RENDERER), version);
    gl->texture_size = get_limit(gl, GL_MAX_TEXTURE_SIZE, limits->texture_size);
    gl->target_size =
        get_limit(gl, GL_MAX_RENDERBUFFER_SIZE, get_limit(gl, GL_MAX_TEXTURE_SIZE, 0));
    /* The limit is for each stage, and no fragment shader of parts reads the pool. */
    gl->texture_units = get_limit(gl, GL_MAX_TEXTURE_IMAGE_UNITS, limits->texture_units) + 1;
    gl->subpixel_bits = get_limit(gl, GL_SUBPIXEL_BITS, 8);
    GLint pair[2] = {0, 0};
    GL(GetIntegerv)(GL_MAX_VIEWPORT_DIMS, pair);
    for (int i = 0; i < 2; i++)
        if (pair[i] > 0 && (uint32_t)pair[i] < gl->target_size) gl->target_size = (uint32_t)pair[i];
    GL(GetIntegerv)(gl->desktop ? POINT_SIZE_RANGE : GL_ALIASED_POINT_SIZE_RANGE, pair);
    gl->point_size = (uint32_t)pair[1];
    memset(gl->sample_counts, 0, sizeof gl->sample_counts);
    gl->budget = limits->memory ? limits->memory : UINT64_MAX;
    /* One vertex attribute and one small uniform block fit any cap but an absurd one. */
    if (gl->texture_size < LEAST_TEXTURE_SIZE || gl->texture_units <= GPI_UNIT_MATERIAL ||
        (limits->uniform_block_size && limits->uniform_block_size < 512))
        return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL,
                        "the device needs textures of %d texels a side, %d texture units and "
                        "uniform blocks of 512 bytes",
                        LEAST_TEXTURE_SIZE, GPI_UNIT_MATERIAL);
    if (gl->texture_units > GPI_UNIT_COUNT) gl->texture_units = GPI_UNIT_COUNT;
    for (gl->row = WIDEST_ROW; gl->row > gl->texture_size;) gl->row /= 2;
    return GP_OK;
}

void gpi_gl_switch(gpi_gl *gl, GLenum capability, bool on)
{
    if (on) GL(Enable)(capability);
    else GL(Disable)(capability);
}
