/* What a view has hidden, ghosted or isolated: a byte for each part, apart from the overrides so
 * that neither disturbs the other. */
#ifndef GPI_SCENE_VISIBILITY_H
#define GPI_SCENE_VISIBILITY_H

#include "scene/scene.h"

enum {
    GPI_VISIBILITY_PRESENCE = 7, /* the gp_presence that the part was last given */
    /* By the isolation, which the next one replaces. */
    GPI_VISIBILITY_HIDDEN_OUT = 8,
    GPI_VISIBILITY_GHOSTED_OUT = 16
};

/* Makes `placement->visibility` hold every part. False when out of memory. */
bool gpi_visibility_reserve(gpi_memory *memory, gpi_placement *placement);

/* A part's presence, from the one that its overrides give it. */
gp_presence gpi_visibility_apply(const gpi_placement *placement, const gpi_part *part,
                                 gp_presence overridden);

#endif
