/* A soft shadow on a level ground under the scene: how much of the sky the scene hides from it, as
 * estimated from the heights in an id buffer that is drawn from below. */
#ifndef GPI_RENDER_PASSES_GROUND_SHADOW_H
#define GPI_RENDER_PASSES_GROUND_SHADOW_H

#include "render/renderer.h"

/* Makes the shadow anew if the scene has changed. It comes before the picture's passes. */
gp_status gpi_find_ground_shadow(gp_renderer *renderer, const gpi_pass_view *view, bool z_up);

/* Into the scene's target, before all else: nothing is under the ground. */
gp_status gpi_draw_ground_shadow(gp_renderer *renderer, const gpi_pass_view *view);

#endif
