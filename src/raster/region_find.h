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

    /* Where not NULL, these add the keys: see region_features.h. */
    void (*add_sample)(struct gpi_region *region, uint64_t key, gp_vec2 pixel);
    void (*add_element)(struct gpi_region *region, uint32_t element);
    int32_t feature_set;
    const gpi_part *walked; /* the last whose cells were, and how many texels that took */
    uint64_t texels;

    gpi_surface surface;  /* the part at hand */
    gpi_posed_part posed; /* its own, after gpi_region_take_part */
    gp_plane planes[GPI_CLIP_PLANES];
    uint32_t plane_count;
    bool met_blocker;
    double *blockers; /* the least back at each pixel of the bounds; NULL for none */
} gpi_region;

void gpi_region_add_key(gpi_region *region, uint64_t key);

/* Makes a part the region's surface. False when it cannot be selected. */
bool gpi_region_take_part(gpi_region *region, gpi_placement *placement, const gpi_part *part);

/* Each adds what touches the outline, perhaps repeatedly: what is seen at its samples, or all. */
void gpi_region_find_visible(gpi_region *region);
void gpi_region_find_through(gpi_region *region);

/* Whether nothing that clipping leaves of an element of `surface`, or of all of it, is outside. */
bool gpi_region_holds_element(const gpi_region *region, uint32_t element);
bool gpi_region_holds_surface(const gpi_region *region);

/* For some of `surface`, in view space. Both clip it. */
bool gpi_region_touches_polygon(const gpi_region *region, gpi_polygon *polygon);
bool gpi_region_holds_polygon(const gpi_region *region, gpi_polygon *polygon);

#endif
