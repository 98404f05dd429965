/* The colours of some of a part's elements, or of some features in its texture. */
#ifndef GPI_SCENE_PAINT_H
#define GPI_SCENE_PAINT_H

#include "scene/scene.h"

typedef struct gpi_paint_entry {
    uint32_t key; /* an element or an id */
    float color[3];
} gpi_paint_entry;

typedef struct gpi_paint {
    const gpi_features *set; /* NULL where the keys are elements */
    size_t count;
    gpi_paint_entry entries[]; /* by ascending key */
} gpi_paint;

/* NULL for a part that has none. */
static inline const gpi_paint *gpi_paint_of(const gpi_part *part)
{
    const gpi_placement *placement = part->placement;
    if (!placement->paints.count) return NULL;
    return gpi_table_get(&placement->paints, (uint64_t)(part - placement->parts));
}

static inline void gpi_paints_free(gpi_placement *placement)
{
    for (size_t i = 0; i < placement->paints.capacity; i++)
        gpi_free(placement->paints.slots[i].value);
    gpi_table_free(&placement->paints);
}

#endif
