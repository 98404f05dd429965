#ifndef GPI_ACCEL_STATIC_LINKED_H
#define GPI_ACCEL_STATIC_LINKED_H

#include <stdbool.h>

/* A program that never builds the static BVH may define this as false, in place of static_linked.c.
 * Link-time optimisation then leaves out the code that searches it. */
extern const bool gpi_static_is_linked;

#endif
