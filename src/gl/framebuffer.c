#include "gl/framebuffer.h"

#include <string.h>

static gp_status attach(gpi_gl *gl, gpi_gl_object *image, GLenum point, gpi_gl_format format,
                        const struct gpi_framebuffer_shape *shape)
{
    if (!shape->samples) {
        GPI_TRY(gpi_texture_create(gl, image, format, shape->width, shape->height, NULL));
        GL(FramebufferTexture2D)(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, image->name, 0);
        return GP_OK;
    }
    gpi_gl_object_create(gl, image, GPI_RENDERBUFFER);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, image->name);
    GL(RenderbufferStorageMultisample)
    (GL_RENDERBUFFER, shape->samples > 1 ? (GLsizei)shape->samples : 0, gpi_gl_format_name(format),
     (GLsizei)shape->width, (GLsizei)shape->height);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, image->name);
    return gpi_gl_object_charge(gl, image,
                                (uint64_t)shape->width * shape->height * shape->samples *
                                    gpi_gl_format_size(format));
}

static gp_status create_target(gpi_gl *gl, gpi_framebuffer *target,
                               const struct gpi_framebuffer_shape *shape)
{
    if (shape->width > gl->target_size || shape->height > gl->target_size)
        return gpi_fail(gl->error, GP_ERROR_LIMIT, NULL,
                        "a view of %u x %u is beyond this device's %u pixels a side", shape->width,
                        shape->height, gl->target_size);
    gpi_gl_object_create(gl, &target->framebuffer, GPI_FRAMEBUFFER);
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

gp_status gpi_framebuffer_use(gpi_gl *gl, gpi_framebuffer *target,
                              struct gpi_framebuffer_shape shape)
{
    if (memcmp(&shape, &target->shape, sizeof shape) != 0) {
        gpi_framebuffer_delete(gl, target);
        gp_status status = create_target(gl, target, &shape);
        if (status != GP_OK) {
            gpi_framebuffer_delete(gl, target);
            return status;
        }
    }
    GL(BindFramebuffer)(GL_FRAMEBUFFER, target->framebuffer.name);
    gl->target = target->framebuffer.name;
    GL(Viewport)(0, 0, (GLsizei)shape.width, (GLsizei)shape.height);
    return GP_OK;
}

gp_status gpi_framebuffer_use_over(gpi_gl *gl, gpi_framebuffer *target, gpi_gl_format color,
                                   const gpi_framebuffer *other)
{
    struct gpi_framebuffer_shape shape = other->shape;
    shape.color = color;
    shape.depth = GPI_NO_DEPTH;
    bool is_new = memcmp(&shape, &target->shape, sizeof shape) != 0;
    GPI_TRY(gpi_framebuffer_use(gl, target, shape));
    if (is_new) GL(FramebufferRenderbuffer)
    (GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, other->depth.name);
    return GP_OK;
}

void gpi_framebuffer_delete(gpi_gl *gl, gpi_framebuffer *target)
{
    gpi_gl_object_delete(gl, &target->framebuffer);
    gpi_gl_object_delete(gl, &target->color);
    gpi_gl_object_delete(gl, &target->depth);
    *target = (gpi_framebuffer){0};
}

uint64_t gpi_gl_sample_counts(gpi_gl *gl, gpi_gl_format format)
{
    uint64_t *known = &gl->sample_counts[format];
    GLint counts[64] = {0};
    if (*known) return *known;
    bool can_ask = true;
    GPI_NATIVELY(can_ask = gl->GetInternalformativ);
    if (can_ask) {
        GL(GetInternalformativ)
        (GL_RENDERBUFFER, gpi_gl_format_name(format), GL_SAMPLES, GPI_COUNT_OF(counts), counts);
    } else {
        /* OpenGL 3.3 rounds any count up to one that it has. */
        GL(GetIntegerv)(GL_MAX_SAMPLES, counts);
        for (size_t i = 1; i < GPI_COUNT_OF(counts); i++) counts[i] = counts[i - 1] / 2;
    }
    *known = 1;
    for (size_t i = 0; i < GPI_COUNT_OF(counts); i++)
        if (counts[i] > 1 && counts[i] <= 64) *known |= (uint64_t)1 << (counts[i] - 1);
    return *known;
}

gp_status gpi_gl_check_destination(gpi_gl *gl, GLuint framebuffer, bool *encodes)
{
    GLint encoding = GL_LINEAR;
#ifdef __EMSCRIPTEN__
    if (!framebuffer) return GP_OK; /* a canvas needs no asking, which is slow */
#endif
    if (GL(CheckFramebufferStatus)(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return gpi_fail(gl->error, GP_ERROR_DEVICE, NULL,
                        "framebuffer %u cannot be drawn into: it is incomplete, or no window",
                        framebuffer);
    if (gl->desktop) GL(Disable)(GPI_GL_FRAMEBUFFER_SRGB);
    else GL(GetFramebufferAttachmentParameteriv)
    (GL_FRAMEBUFFER, framebuffer ? GL_COLOR_ATTACHMENT0 : GL_BACK,
     GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, &encoding);
    *encodes = encoding == GL_SRGB;
    return GP_OK;
}
