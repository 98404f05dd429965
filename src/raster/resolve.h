/* Resolves several samples of a triangle at once. */
#ifndef GPI_RASTER_RESOLVE_H
#define GPI_RASTER_RESOLVE_H

#include "raster/rasterize.h"

/* For a part with no holes, when no intersections are kept and the filter has no max_distance. */
GPI_DECLARE_KERNEL(gpi_resolve, gpi_resolve_opaque);

#endif
