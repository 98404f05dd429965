/* Which features a region touches, and which it holds. */
#ifndef GPI_RASTER_REGION_FEATURES_H
#define GPI_RASTER_REGION_FEATURES_H

#include "raster/region_find.h"

/* Has a region take keys with the ids of its `feature_set` in place of elements. A part that has no
 * such set has the one id 0. */
void gpi_region_take_features(gpi_region *region, int32_t set);

/* Drops the keys of the features that have anything outside the outline. */
void gpi_region_keep_held_features(gpi_region *region);

#endif
