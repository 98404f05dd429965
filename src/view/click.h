/* Selecting with the pointer: clicks, and stepping behind. */
#ifndef GPI_VIEW_CLICK_H
#define GPI_VIEW_CLICK_H

#include "view/state.h"

void gpi_view_user_select(gp_view *view, const gp_highlight *items, size_t count,
                          gp_select_mode mode);
void gpi_view_click(gp_view *view, gp_vec2 pixel, uint32_t modifiers);

/* Gives the last click the position and the material that its spot has now. */
void gpi_view_refresh_click(gp_view *view);

#endif
