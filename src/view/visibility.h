/* Hiding, ghosting and isolating. The scene keeps the result: see scene/visibility.h. */
#ifndef GPI_VIEW_VISIBILITY_H
#define GPI_VIEW_VISIBILITY_H

#include "view/state.h"

/* Takes note of placements that have gone. */
void gpi_view_prune_visibility(gp_view *view);

/* Call it after editing the placements' bytes. */
void gpi_view_visibility_changed(gp_view *view);

#endif
