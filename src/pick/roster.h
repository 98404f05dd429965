/* Numbers the parts and the objects of a whole scene, in the order of their placements. */
#ifndef GPI_PICK_ROSTER_H
#define GPI_PICK_ROSTER_H

#include "scene/scene.h"

typedef struct gpi_roster_entry {
    gpi_placement *placement;
    uint32_t first_part, first_object;
} gpi_roster_entry;

typedef struct gpi_roster {
    gpi_roster_entry *entries; /* pass it to gpi_free */
    uint32_t count;
} gpi_roster;

/* False when out of memory. */
bool gpi_roster_init(gpi_roster *roster, gpi_memory *memory, const gp_scene *scene);

const gpi_roster_entry *gpi_roster_find(const gpi_roster *roster, const gpi_placement *placement);

/* A key names an element: its part's number is above the element's own. */
static inline uint64_t gpi_roster_key(const gpi_roster *roster, const gpi_placement *placement,
                                      const gpi_part *part)
{
    return (gpi_roster_find(roster, placement)->first_part + (uint64_t)(part - placement->parts))
           << 32;
}

/* The part that a key names, and its placement's entry. */
const gpi_part *gpi_roster_part(const gpi_roster *roster, uint64_t key,
                                const gpi_roster_entry **entry);

#endif
