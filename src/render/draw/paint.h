/* What the table holds for a part whose elements, or whose features by their ids, look different.
 */
#ifndef GPI_RENDER_DRAW_PAINT_H
#define GPI_RENDER_DRAW_PAINT_H

#include "render/resources/texel.h"
#include "scene/paint.h"
#include "scene/visibility.h"

/* The picture draws such a part as several items, since all but the first are blended. */
typedef enum gpi_share {
    GPI_SHARE_MAIN,
    GPI_SHARE_GHOSTS,
    GPI_SHARE_FADED_ELEMENTS,
    GPI_SHARE_FADED_IDS
} gpi_share;

/* What an item draws of its part. */
typedef struct gpi_item_styles {
    const gpi_part *part;
    const gp_highlight *only;                 /* ids to narrow it to, or NULL */
    const gpi_element_visibility *visibility; /* or NULL */
    uint8_t presences, overridden;            /* as in a gpi_draw_item */
    bool shades;
    gpi_share share;     /* where it shades */
    float least_opacity; /* where it does not */
} gpi_item_styles;

/* Whether the item has the elements, or the ids, that are painted with this opacity. */
bool gpi_item_takes(const gpi_item_styles *styles, bool by_ids, float opacity);

/* The paint that bears on the item, or NULL. */
static inline const gpi_paint *gpi_item_paint(const gpi_item_styles *styles, bool by_ids)
{
    return styles->shades ? gpi_paint_of(styles->part, by_ids)
                          : gpi_fading_of(styles->part, by_ids);
}

/* The sets whose ids a fragment's look depends on. Those that are left over are NULL. */
void gpi_item_id_sets(const gpi_item_styles *styles, const gpi_features *sets[2]);

/* Their lists, as features.glsl reads them. With NULL `texels` it only counts those. It takes the
 * ids of `only` to ascend. */
uint32_t gpi_item_id_lists(const gpi_item_styles *styles, gpi_texel *texels);

#endif
