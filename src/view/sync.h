/* Keeps a view in step with its scene, which the caller edits directly. */
#ifndef GPI_VIEW_SYNC_H
#define GPI_VIEW_SYNC_H

#include "view/state.h"

void gpi_view_sync(gp_view *view);

#endif
