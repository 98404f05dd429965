/* Names what a view has given a presence, for lists and viewpoints alike. */
#ifndef GPI_VIEW_VISIBILITY_WALK_H
#define GPI_VIEW_VISIBILITY_WALK_H

#include "scene/visibility.h"

#include <glpick/render.h>

typedef struct gpi_visibility_walk {
    const gpi_placement *placement;
    uint8_t mask, value; /* of the bytes that are wanted */
    uint32_t order;      /* of those; 0 for any */
    uint32_t next_whole, next_split, next_division;
    /* Where the last item is a division of a primitive: that, and how many of its bytes name an
     * element or an id. */
    const gpi_division *split;
    uint32_t count;
} gpi_visibility_walk;

/* GP_PRESENCE_INHERIT stands for what an isolation kept. */
gpi_visibility_walk gpi_visibility_walk_of(const gpi_placement *placement, gp_presence presence);

/* First what has the presence as a whole. Then every division, with no elements yet. */
bool gpi_visibility_walk_next(gpi_visibility_walk *walk, gp_highlight *item);

/* Comes to one division of a part. */
void gpi_visibility_walk_enter(gpi_visibility_walk *walk, const gpi_part *part,
                               const gpi_division *division, gp_highlight *item);

static inline bool gpi_visibility_walk_takes(const gpi_visibility_walk *walk, uint32_t index)
{
    uint64_t word = gpi_word_at(walk->split, index);
    return word && (word & walk->mask) == walk->value && (!walk->order || word >> 8 == walk->order);
}

static inline uint32_t gpi_visibility_walk_id(const gpi_visibility_walk *walk, uint32_t index)
{
    return walk->split->set ? walk->split->ids[index] : index;
}

#endif
