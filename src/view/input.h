/* Mouse, pen and fingers: from presses and moves to clicks and drags. */
#ifndef GPI_VIEW_INPUT_H
#define GPI_VIEW_INPUT_H

#include "view/state.h"

void gpi_view_set_drag(gp_view *view, gpi_drag drag);
void gpi_view_tap(gp_view *view, gp_vec2 pixel, uint32_t modifiers);

#endif
