/* The section caps of a tile's samples, found one solid at a time. */
#ifndef GPI_RASTER_TILE_CAPS_H
#define GPI_RASTER_TILE_CAPS_H

#include "raster/tile_buffer.h"

/* NULL when out of memory. */
gpi_tile_caps *gpi_tile_caps_create(gpi_tile *tile);
void gpi_tile_caps_destroy(gpi_tile_caps *caps);

/* Finds what gpi_cap_find does, at each open sample of a tile that is still empty. */
void gpi_tile_caps_find(gpi_tile_caps *caps);

/* Hands the tile what was found, at the samples that are open now. */
void gpi_tile_caps_offer(gpi_tile_caps *caps);

#endif
