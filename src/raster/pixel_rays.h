/* For queries over many pixels that no grid holds, and that so cast a ray for each. */
#ifndef GPI_RASTER_PIXEL_RAYS_H
#define GPI_RASTER_PIXEL_RAYS_H

#include "hit/intersection.h"
#include "raster/sampling.h"

/* Builds the trees, and calls `task` for each row on the picker's threads. */
gp_status gpi_for_each_ray_row(gp_picker *picker, gp_task *task, void *context, uint32_t rows,
                               gp_error *error);

/* What a map would hold at any pixel, in or outside the viewport. */
void gpi_sampling_nearest(const gpi_sampling *sampling, gp_vec2 pixel, gpi_intersection *found);

#endif
