#ifndef GPI_RENDER_HIGHLIGHT_H
#define GPI_RENDER_HIGHLIGHT_H

#include <glpick/render.h>

/* The defaults, by gp_highlight_layer. */
extern const gp_highlight_style gpi_usual_styles[2];

#endif
