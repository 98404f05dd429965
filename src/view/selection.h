/* What is selected. */
#ifndef GPI_VIEW_SELECTION_H
#define GPI_VIEW_SELECTION_H

#include "view/state.h"

void gpi_view_prune_selection(gp_view *view);

#endif
