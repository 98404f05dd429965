/* Names what a view has given a presence, for lists and viewpoints alike. */
#ifndef GPI_VIEW_VISIBILITY_WALK_H
#define GPI_VIEW_VISIBILITY_WALK_H

#include "scene/visibility.h"

#include <glpick/render.h>

typedef struct gpi_visibility_walk {
    const gpi_placement *placement;
    uint8_t mask, value; /* of the bytes that are wanted */
    uint32_t next_whole, next_split;
    /* Where the last item is a divided primitive: its bytes, and how many name an element or id. */
    const gpi_element_visibility *split;
    uint32_t count;
} gpi_visibility_walk;

/* GP_PRESENCE_INHERIT stands for what an isolation kept. */
gpi_visibility_walk gpi_visibility_walk_of(const gpi_placement *placement, gp_presence presence);

/* First what has the presence as a whole. Then every divided primitive, with no elements yet. */
bool gpi_visibility_walk_next(gpi_visibility_walk *walk, gp_highlight *item);

static inline bool gpi_visibility_walk_takes(const gpi_visibility_walk *walk, uint32_t index)
{
    return (walk->split->bytes[index] & walk->mask) == walk->value;
}

static inline uint32_t gpi_visibility_walk_id(const gpi_visibility_walk *walk, uint32_t index)
{
    return walk->split->set ? walk->split->ids[index] : index;
}

#endif
