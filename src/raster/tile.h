/* The picks at a grid of samples one pixel apart, found together: what maps and regions share. */
#ifndef GPI_RASTER_TILE_H
#define GPI_RASTER_TILE_H

#include "raster/tile_buffer.h"

/*  NULL when out of memory. */
gpi_tile *gpi_tile_create(const gpi_sampling *sampling, bool has_intersections);
void gpi_tile_destroy(gpi_tile *tile);

/* Moves the tile, and empties it. It takes as many of the columns and rows as it can hold. */
void gpi_tile_begin(gpi_tile *tile, gp_vec2 first, uint32_t columns, uint32_t rows);

/* Leaves a sample empty. */
static inline void gpi_tile_close(gpi_tile *tile, int32_t x, int32_t y)
{
    tile->raster.depth_buffer[y][x] = INFINITY;
    tile->open_count--;
}

/* Only reads the accel, once that is prepared. */
void gpi_tile_draw(gpi_tile *tile);

#endif
