/* Saves the host's GL state, resets what the renderer relies on, and puts it all back. */
#ifndef GPI_GL_STATE_H
#define GPI_GL_STATE_H

#include "gl/optional_state.h"

/* The host's state. */
typedef struct gpi_gl_state {
    GLint values[80], switches[16], textures[GPI_UNIT_COUNT], samplers[GPI_UNIT_COUNT];
    GLint block[3];
    gpi_optional_state optional;
} gpi_gl_state;

void gpi_gl_save(gpi_gl *gl, gpi_gl_state *state);
void gpi_gl_restore(gpi_gl *gl, const gpi_gl_state *state);

/* Sets what the renderer relies on, and a call that succeeds leaves as it is. */
void gpi_gl_take_over(gpi_gl *gl, gpi_gl_state *state);

/* Sets the rest: every test off, and depth written. */
void gpi_gl_reset(gpi_gl *gl);

#endif
