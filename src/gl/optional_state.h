/* The host's state that WebGL2 does not have, and OpenGL, later versions or extensions do. */
#ifndef GPI_GL_OPTIONAL_STATE_H
#define GPI_GL_OPTIONAL_STATE_H

#include "gl/context.h"

/* Twice what any device offers. */
enum { GPI_DRAW_BUFFERS = 16, GPI_VIEWPORTS = 32 };

/* Zeroed means that the context has not been asked what it has. */
typedef struct gpi_optional_state {
    bool is_known;
    uint32_t settings; /* a bit for each row of the table that the context has */
    GLint buffer_count, viewport_count;
    gp_gl_function *functions[20]; /* NULL for those that it lacks */

    GLint values[32], polygon_modes[2], clip_control[2];
    GLfloat depth_range[2];
    bool paused_feedback;
    struct {
        GLboolean blends;
        GLint mask[4], blend[6];
    } buffers[GPI_DRAW_BUFFERS];
    struct {
        GLboolean scissors;
        GLint scissor[4];
        GLfloat box[4], depths[2];
    } viewports[GPI_VIEWPORTS];
} gpi_optional_state;

/* Not under Emscripten. Restoring must follow the calls that set all indices at once. */
void gpi_optional_state_save(gpi_gl *gl, gpi_optional_state *state);
void gpi_optional_state_take_over(gpi_gl *gl, gpi_optional_state *state);
void gpi_optional_state_restore(gpi_gl *gl, const gpi_optional_state *state);

/* Keeps a draw out of all the bound framebuffer's colour attachments but the first. */
void gpi_optional_state_mask_others(const gpi_optional_state *state);

#endif
