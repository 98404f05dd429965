/* Section caps. For each solid that is cut, the stencil counts its faces beyond the plane, and
 * where it is left more often than entered its back faces are drawn as the cap. They have their own
 * depths, so the innermost solid wins. A last pass moves the depth of every cap to the plane. */
#ifndef GPI_RENDER_PASSES_CAPS_H
#define GPI_RENDER_PASSES_CAPS_H

#include "render/renderer.h"

gp_status gpi_draw_solid_caps(gp_renderer *renderer, gpi_draw_list *list);

/* Clears depth and stencil, and draws the section's caps into them and the colour. */
GPI_INLINE gp_status gpi_draw_caps(gp_renderer *renderer, gpi_draw_list *list)
{
    gpi_gl *gl = &renderer->device.gl;
    GL(ClearBufferfi)(GL_DEPTH_STENCIL, 0, 1, 0);
    GL(Enable)(GL_DEPTH_TEST);
    return list->has_solids ? gpi_draw_solid_caps(renderer, list) : GP_OK;
}

/* The caps of some items into the highlight mask, whose colour mask this is. */
gp_status gpi_mask_caps(gp_renderer *renderer, gpi_draw_list *list, gpi_range items,
                        const GLboolean colors[4]);

#endif
