/* Builds the static BVH in short steps. The scene's static parts must not change meanwhile. */
#ifndef GPI_ACCEL_STATIC_BUILD_H
#define GPI_ACCEL_STATIC_BUILD_H

#include "accel/state.h"

/* Chooses among the parts of the set GPI_STATIC. Those that get no gpi_static_part are not in the
 * tree, and with none at all there is no `build`. False when memory is short. */
bool gpi_static_begin(gpi_accel *accel);

/* The last step sets the BVH's `nodes`. False when memory is short. */
bool gpi_static_advance(gpi_accel *accel);

/* Frees the BVH, and its build if that is under way. */
void gpi_static_discard(gpi_accel *accel);

#endif
