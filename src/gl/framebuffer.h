/* The renderer's own framebuffers, and the host's. */
#ifndef GPI_GL_FRAMEBUFFER_H
#define GPI_GL_FRAMEBUFFER_H

#include "gl/objects.h"

/* A framebuffer with one colour attachment and perhaps depth and stencil. Zeroed means none. */
typedef struct gpi_framebuffer {
    gpi_gl_object framebuffer, color, depth;
    struct gpi_framebuffer_shape {
        uint32_t width, height;
        gpi_gl_format color, depth;
        uint32_t samples; /* 0 for textures; from 1 on, renderbuffers */
    } shape;
    bool has_mipmaps;
} gpi_framebuffer;

/* Binds a target and sets the viewport, first making it anew if its shape differs. Fails with
 * GP_ERROR_DEVICE when the device cannot draw into that shape. */
gp_status gpi_framebuffer_use(gpi_gl *gl, gpi_framebuffer *target,
                              struct gpi_framebuffer_shape shape);
/* The same for one with colour of its own, over the depth and stencil of a multisampled other.
 * Delete it whenever that one is made anew. */
gp_status gpi_framebuffer_use_over(gpi_gl *gl, gpi_framebuffer *target, gpi_gl_format color,
                                   const gpi_framebuffer *other);
void gpi_framebuffer_delete(gpi_gl *gl, gpi_framebuffer *target);

/* The samples that renderbuffers of a format can have: bit n - 1 for n. One always works. */
uint64_t gpi_gl_sample_counts(gpi_gl *gl, gpi_gl_format format);

/* Checks the bound framebuffer, and finds whether it will encode what it is given as sRGB. */
gp_status gpi_gl_check_destination(gpi_gl *gl, GLuint framebuffer, bool *encodes);

#endif
