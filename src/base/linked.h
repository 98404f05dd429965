/* What a program uses of the library. One that never builds the static BVH, or never plays a clip,
 * may define these itself in place of linked.c. Link-time optimisation then leaves that code out.
 */
#ifndef GPI_BASE_LINKED_H
#define GPI_BASE_LINKED_H

#include <stdbool.h>

extern const bool gpi_static_is_linked, gpi_clips_are_linked;

#endif
