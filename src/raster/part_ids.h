/* Numbers the parts and the objects of a whole scene, in the order of their placements. */
#ifndef GPI_RASTER_PART_IDS_H
#define GPI_RASTER_PART_IDS_H

#include "scene/scene.h"

typedef struct gpi_part_ids_entry {
    gpi_placement *placement;
    uint32_t first_part, first_object;
} gpi_part_ids_entry;

typedef struct gpi_part_ids {
    gpi_part_ids_entry *entries; /* pass it to gpi_free */
    uint32_t count;
} gpi_part_ids;

/* False when out of memory. */
bool gpi_part_ids_init(gpi_part_ids *part_ids, gpi_memory *memory, const gp_scene *scene);

const gpi_part_ids_entry *gpi_part_ids_find(const gpi_part_ids *part_ids,
                                            const gpi_placement *placement);

/* A key names an element: its part's number is above the element's own. */
static inline uint64_t gpi_part_ids_key(const gpi_part_ids *part_ids,
                                        const gpi_placement *placement, const gpi_part *part)
{
    return (gpi_part_ids_find(part_ids, placement)->first_part +
            (uint64_t)(part - placement->parts))
           << 32;
}

/* The part that a key names, and its placement's entry. */
const gpi_part *gpi_part_ids_part(const gpi_part_ids *part_ids, uint64_t key,
                                  const gpi_part_ids_entry **entry);

#endif
