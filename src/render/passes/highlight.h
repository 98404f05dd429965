/* The selection and the hover: which parts they are, their mask, and its fills and outlines. */
#ifndef GPI_RENDER_PASSES_HIGHLIGHT_H
#define GPI_RENDER_PASSES_HIGHLIGHT_H

#include "render/renderer.h"

/* The defaults, by gp_highlight_layer. */
extern const gp_highlight_style gpi_usual_styles[2];

/* Marks the highlights in the mask's target, against the scene's depth. `any` is false when there
 * are none, and nothing is then drawn. */
gp_status gpi_mask_highlights(gp_renderer *renderer, const gpi_pass_view *view, bool *any);

/* Lays their fills and outlines over the bound framebuffer, from the resolved mask. */
gp_status gpi_draw_highlights(gp_renderer *renderer, uint32_t features);

#endif
