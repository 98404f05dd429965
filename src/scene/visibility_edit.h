/* Changing the bytes of visibility.h: prepare every item, edit them, and then settle their parts.
 */
#ifndef GPI_SCENE_VISIBILITY_EDIT_H
#define GPI_SCENE_VISIBILITY_EDIT_H

#include "scene/visibility.h"

/* Makes `placement->visibility` hold every part. False when out of memory. */
bool gpi_visibility_reserve(gpi_memory *memory, gpi_placement *placement);

/* Makes room for all that a checked item names, and changes no presence. */
gp_status gpi_visibility_prepare(gp_scene *scene, const gp_highlight *item, gp_error *error);

/* Keeps some of the bits of a prepared item's bytes in one of its parts, and adds others. */
void gpi_visibility_edit(gpi_placement *placement, const gpi_part *part, const gp_highlight *item,
                         uint8_t kept, uint8_t added);

/* The same for every id of the item's set but its own, which ascend. */
void gpi_visibility_edit_others(gpi_placement *placement, const gpi_part *part,
                                const gp_highlight *item, uint8_t kept, uint8_t added);

/* Drops what holds nowhere. Where a part's bytes are all the same it has one again. */
void gpi_visibility_settle(gpi_placement *placement, const gpi_part *part);

#endif
