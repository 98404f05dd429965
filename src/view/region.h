/* Selecting with a box or a lasso. */
#ifndef GPI_VIEW_REGION_H
#define GPI_VIEW_REGION_H

#include "view/state.h"

/* By the path of the drag that has just ended. */
void gpi_view_select_path(gp_view *view);

#endif
