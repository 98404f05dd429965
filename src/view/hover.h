/* What is under the pointer. */
#ifndef GPI_VIEW_HOVER_H
#define GPI_VIEW_HOVER_H

#include "view/state.h"

void gpi_view_hover(gp_view *view);
void gpi_view_forget_hover(gp_view *view);

#endif
