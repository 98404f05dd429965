/* Draws the surfaces that lie too close for a depth buffer, so that the pick's winner shows.
 *
 * Their depths are worked out from their planes, each as an interval (see ties.glsl). One draw
 * keeps the nearest far end, and a second, in order, leaves the last surface that reaches before
 * it. */
#ifndef GPI_RENDER_PASSES_TIES_H
#define GPI_RENDER_PASSES_TIES_H

#include "render/renderer.h"

/* As in frame.glsl. */
typedef enum gpi_tie_step {
    GPI_TIE_NONE,
    GPI_TIE_FAR_ENDS,
    GPI_TIE_IDS,
    GPI_TIE_WINNERS,
    GPI_TIE_UNDERLAY,
    GPI_TIE_TEST
} gpi_tie_step;

void gpi_set_tie_step(gpi_device *device, gpi_tie_step step);

/* The close ranges of a list of ids, into the bound target. */
gp_status gpi_draw_tied_ids(gp_renderer *renderer, gpi_draw_list *list);

/* The picture's close, opaque ranges. The winners stay bound, for what is drawn after. */
gp_status gpi_draw_ties(gp_renderer *renderer);

#endif
