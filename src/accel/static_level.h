/* Decides when the parts that keep still get the static BVH, and when it is refitted or rebuilt. */
#ifndef GPI_ACCEL_STATIC_LEVEL_H
#define GPI_ACCEL_STATIC_LEVEL_H

#include "accel/state.h"

/* Counts some rays that are about to be cast, and builds if that has been earned: a step for a few
 * rays, and all of it for many. */
void gpi_static_ask(gpi_accel *accel, uint64_t rays);

/* Brings every part that it can into the BVH now. False when out of memory. */
bool gpi_static_finish(gpi_accel *accel);

/* Follows a change of flags, ids or materials. */
void gpi_static_restyle(gpi_accel *accel, uint32_t first, uint32_t end);
void gpi_static_refresh_styles(gpi_accel *accel);

#endif
