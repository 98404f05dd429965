/* What the table holds for a part whose elements, or whose features by their ids, look different.
 */
#ifndef GPI_RENDER_DRAW_PAINT_H
#define GPI_RENDER_DRAW_PAINT_H

#include "render/resources/program_key.h"
#include "render/resources/texel.h"
#include "scene/paint.h"
#include "scene/visibility.h"

/* The picture draws such a part as several items, since all but the first are blended. */
typedef enum gpi_share {
    GPI_SHARE_MAIN,
    GPI_SHARE_GHOSTS,
    GPI_SHARE_FADED /* and those after it: what each of the part's paints is the first to fade */
} gpi_share;

/* What an item draws of its part. */
typedef struct gpi_item_styles {
    const gpi_part *part;
    const gp_highlight *only;        /* ids to narrow it to, or NULL */
    const gpi_divisions *visibility; /* or NULL */
    uint8_t presences, overridden;   /* as in a gpi_draw_item */
    bool shades;
    uint32_t share;      /* a gpi_share, where it shades */
    float least_opacity; /* where it does not */
} gpi_item_styles;

/* Whether the item has what one of its part's paints gives this opacity. */
bool gpi_item_takes(const gpi_item_styles *styles, uint32_t paint, float opacity);

/* One of the part's paints, if it bears on the item. */
static inline const gpi_paint *gpi_item_paint(const gpi_item_styles *styles, uint32_t index)
{
    const gpi_paints *paints = gpi_paints_of(styles->part);
    const gpi_paint *paint = paints && index < paints->count ? &paints->items[index] : NULL;
    return paint && (styles->shades || paint->fades) ? paint : NULL;
}

/* Fills in the sets whose ids a fragment's look depends on, and leaves the rest of the array. */
void gpi_item_id_sets(const gpi_item_styles *styles, const gpi_features *sets[GPI_ID_SLOTS]);

/* Their lists, as features.glsl reads them. With NULL `texels` it only counts those. It takes the
 * ids of `only` to ascend. */
uint32_t gpi_item_id_lists(const gpi_item_styles *styles, gpi_texel *texels);

#endif
