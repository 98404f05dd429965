/* What is selected. */
#ifndef GPI_VIEW_SELECTION_H
#define GPI_VIEW_SELECTION_H

#include "view/state.h"

void gpi_view_prune_selection(gp_view *view);

/* Checks that an item names something. */
gp_status gpi_view_check_item(const gp_view *view, const gp_highlight *item, gp_error *error);

#endif
