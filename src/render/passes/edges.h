/* Feature edges and cut outlines. They are found in an id buffer, so they follow skins, holes, caps
 * and ties as a pick does, and need nothing of a mesh's topology. */
#ifndef GPI_RENDER_PASSES_EDGES_H
#define GPI_RENDER_PASSES_EDGES_H

#include "render/renderer.h"

/* Fills the mask, unless it is that of the picture just drawn. */
gp_status gpi_find_edges(gp_renderer *renderer, const gpi_pass_view *view,
                         const gp_draw_options *options);

/* Blends the lines over the bound framebuffer. */
gp_status gpi_draw_edges(gp_renderer *renderer, const gpi_pass_view *view, uint32_t features);

#endif
