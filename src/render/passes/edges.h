/* Feature edges and cut outlines. The scene is drawn once more, by the id pass's rules, into a
 * buffer of surfaces, normals and depths. Lines are found between its texels, so they follow skins,
 * holes, caps and ties as a pick does, and need nothing of a mesh's topology. */
#ifndef GPI_RENDER_PASSES_EDGES_H
#define GPI_RENDER_PASSES_EDGES_H

#include "render/renderer.h"

/* Finds the lines of the picture just drawn, unless they are known. */
gp_status gpi_find_edges(gp_renderer *renderer, const gpi_pass_view *view,
                         const gp_draw_options *options);

/* Blends them over the bound framebuffer, right after the picture is presented. */
gp_status gpi_draw_edges(gp_renderer *renderer, const gpi_pass_view *view, uint32_t features);

#endif
