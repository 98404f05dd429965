/* Section caps. For each solid that is cut, the stencil counts its faces beyond the plane, and
 * where it is left more often than entered its back faces are drawn as the cap. They have their own
 * depths, so the innermost solid wins. A last pass moves the depth of every cap to the plane. */
#ifndef GPI_RENDER_PASSES_CAPS_H
#define GPI_RENDER_PASSES_CAPS_H

#include "render/renderer.h"

/* Clears depth and stencil, and draws the section's caps into them and the colour. */
gp_status gpi_draw_caps(gp_renderer *renderer, gpi_draw_list *list);

/* The caps of some items into the highlight mask, whose colour mask this is. */
gp_status gpi_mask_caps(gp_renderer *renderer, gpi_draw_list *list, gpi_range items,
                        const GLboolean colors[4]);

#endif
