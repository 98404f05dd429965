/* What the table holds for a part whose elements, or whose features in a texture, look different.
 */
#ifndef GPI_RENDER_DRAW_PAINT_H
#define GPI_RENDER_DRAW_PAINT_H

#include "render/resources/texel.h"
#include "scene/paint.h"
#include "scene/visibility.h"

/* For each run of elements with one colour: the first, the one after the last, and its first entry.
 * Returns how many there are. `runs` may be NULL. */
uint32_t gpi_paint_runs(const gpi_paint *paint, gpi_texel *runs);

/* The set in a texture that a part's look depends on, or NULL. Both others may be NULL. */
const gpi_features *gpi_texture_of_ids(const gpi_part *part,
                                       const gpi_element_visibility *visibility,
                                       const gp_highlight *only);

typedef struct gpi_feature_styles {
    const gpi_part *part;
    const gpi_features *set;
    const gpi_element_visibility *visibility; /* or NULL */
    const gp_highlight *only;                 /* or NULL */
    uint8_t presences, overridden;            /* as in a gpi_draw_item */
} gpi_feature_styles;

/* The most texels that they take. */
uint32_t gpi_feature_styles_size(const gpi_feature_styles *styles);

/* As features.glsl reads them. False when out of memory. */
bool gpi_feature_styles_write(gpi_memory *memory, const gpi_feature_styles *styles,
                              gpi_texel *texels);

#endif
