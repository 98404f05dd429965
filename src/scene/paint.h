/* The colours and opacities of some of a part's elements, and of some of its features by their ids.
 */
#ifndef GPI_SCENE_PAINT_H
#define GPI_SCENE_PAINT_H

#include "scene/scene.h"

/* In place of a colour's red. */
#define GPI_OWN_COLOR (-1.0F)

typedef struct gpi_paint_run {
    uint32_t first, last; /* elements or ids */
    float color[3], opacity;
} gpi_paint_run;

typedef struct gpi_paint {
    const gpi_features *set; /* NULL where the runs are of elements */
    size_t count;
    bool fades;           /* some opacity is below 1 */
    gpi_paint_run runs[]; /* ascending */
} gpi_paint;

static inline uint64_t gpi_paint_key(const gpi_part *part, bool by_ids)
{
    return 2 * (uint64_t)(part - part->placement->parts) + by_ids;
}

/* NULL for a part that has none. */
static inline const gpi_paint *gpi_paint_of(const gpi_part *part, bool by_ids)
{
    const gpi_table *paints = &part->placement->paints;
    return paints->count ? gpi_table_get(paints, gpi_paint_key(part, by_ids)) : NULL;
}

/* The same, only if it fades something. */
static inline const gpi_paint *gpi_fading_of(const gpi_part *part, bool by_ids)
{
    const gpi_paint *paint = gpi_paint_of(part, by_ids);
    return paint && paint->fades ? paint : NULL;
}

static inline float gpi_paint_opacity(const gpi_paint *paint, uint32_t key)
{
    size_t low = 0;
    for (size_t high = paint->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (paint->runs[middle].last < key) low = middle + 1;
        else high = middle;
    }
    return low < paint->count && paint->runs[low].first <= key ? paint->runs[low].opacity : 1;
}

static inline void gpi_paints_free(gpi_placement *placement)
{
    for (size_t i = 0; i < placement->paints.capacity; i++)
        gpi_free(placement->paints.slots[i].value);
    gpi_table_free(&placement->paints);
}

#endif
