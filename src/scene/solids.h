/* Which parts a section caps, where some of their elements are hidden, ghosted or faded. */
#ifndef GPI_SCENE_SOLIDS_H
#define GPI_SCENE_SOLIDS_H

#include "scene/visibility.h"

/* A gap is an element that no cap counts: one that is not drawn solid, or the rest of a piece that
 * those leave open. Both calls fill a cache, as those of material_state.h do. */
gpi_solid gpi_part_solid(const gpi_part *part);

/* For a part that is solid. NULL where it has no gaps. */
const gpi_cap_gaps *gpi_part_gaps(const gpi_part *part);

/* Whether some of a solid part's elements close by themselves. */
bool gpi_elements_close(const gpi_part *part, const uint32_t *elements, size_t count);

static inline bool gpi_is_gap(const gpi_cap_gaps *gaps, uint32_t element)
{
    return gaps && element < gaps->count && gaps->flags[element];
}

static inline bool gpi_solid_is_by_parity(const gpi_part *part)
{
    return gpi_geometry_is_by_parity(part->geometry, gpi_part_mesh(part));
}

#endif
