/* Brings parts that have moved or deformed back into the static BVH, without building it anew. */
#ifndef GPI_ACCEL_STATIC_REFIT_H
#define GPI_ACCEL_STATIC_REFIT_H

#include "accel/state.h"

/* Takes every part that it still can. They are live afterwards, and the caller puts them in the set
 * GPI_STATIC. Returns how many there were. */
uint32_t gpi_static_refit(gpi_accel *accel);

#endif
