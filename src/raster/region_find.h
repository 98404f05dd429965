/* Which elements a region touches, and which it holds. */
#ifndef GPI_RASTER_REGION_FIND_H
#define GPI_RASTER_REGION_FIND_H

#include "hit/polygon_clip.h"
#include "raster/outline.h"
#include "raster/sampling.h"

typedef struct gpi_region {
    gpi_visitor visitor;
    gpi_sampling sampling;
    gpi_outline outline;
    bool elements;
    gp_vec2 min, max; /* the outline's bounds, within the viewport */

    /* As gpi_part_ids_key makes them; of each part's element 0 when selecting objects. */
    uint64_t *keys;
    size_t key_count;
    bool out_of_memory;

    gpi_surface surface; /* the part at hand */
    gp_plane planes[GPI_CLIP_PLANES];
    uint32_t plane_count;
    bool met_blocker;
    double *blockers; /* the least back at each pixel of the bounds; NULL for none */
} gpi_region;

/* Each adds what touches the outline, perhaps repeatedly: what is seen at its samples, or all. */
void gpi_region_find_visible(gpi_region *region);
void gpi_region_find_through(gpi_region *region);

/* Whether nothing that clipping leaves of an element of `surface`, or of all of it, is outside. */
bool gpi_region_holds_element(const gpi_region *region, uint32_t element);
bool gpi_region_holds_surface(const gpi_region *region);

#endif
