/* Lines and dots over the picture. */
#ifndef GPI_RENDER_PASSES_OVERLAY_H
#define GPI_RENDER_PASSES_OVERLAY_H

#include "render/renderer.h"

gp_status gpi_draw_overlays(gp_renderer *renderer, const gpi_pass_view *view,
                            const gp_overlay *overlays, size_t count);

#endif
