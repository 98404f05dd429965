/* The colours and opacities of some of a part's elements, and of some of its features by their ids.
 */
#ifndef GPI_SCENE_PAINT_H
#define GPI_SCENE_PAINT_H

#include "scene/features.h"

/* In place of a colour's red. */
#define GPI_OWN_COLOR (-1.0F)

typedef struct gpi_paint_run {
    uint32_t first, last; /* elements or ids */
    float color[3], opacity;
} gpi_paint_run;

typedef struct gpi_paint {
    const gpi_features *set; /* NULL where the runs are of elements */
    size_t count;
    bool fades;          /* some opacity is below 1 */
    gpi_paint_run *runs; /* ascending */
} gpi_paint;

/* Those of elements come first, and then sets by their numbers. A later colour lies on top. */
typedef struct gpi_paints {
    uint32_t count;
    bool fades;
    gpi_paint items[1 + GPI_MOST_SETS];
} gpi_paints;

/* NULL for a part that has none. */
static inline gpi_paints *gpi_paints_of(const gpi_part *part)
{
    const gpi_table *paints = &part->placement->paints;
    return paints->count ? gpi_table_get(paints, (uint64_t)(part - part->placement->parts)) : NULL;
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
    for (size_t i = 0; i < placement->paints.capacity; i++) {
        gpi_paints *paints = placement->paints.slots[i].value;
        for (uint32_t n = 0; paints && n < paints->count; n++) gpi_free(paints->items[n].runs);
        gpi_free(paints);
    }
    gpi_table_free(&placement->paints);
}

#endif
