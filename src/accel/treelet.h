/* Refines a treelet: a BVH over its single triangles, whose leaves are triangle blocks. */
#ifndef GPI_ACCEL_TREELET_H
#define GPI_ACCEL_TREELET_H

#include "accel/blas.h"

/* False when out of memory. */
bool gpi_treelet_refine(gpi_memory *memory, const gpi_blas *blas, const gpi_vertices *vertices,
                        gpi_treelet *treelet);

#endif
