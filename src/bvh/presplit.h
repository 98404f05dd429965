/* Splits long and slanted triangles into several smaller boxes before a BVH is built over them
 * (Karras and Aila 2013). */
#ifndef GPI_BVH_PRESPLIT_H
#define GPI_BVH_PRESPLIT_H

#include "bvh/bvh.h"

/* In proportion to how many splits a triangle deserves. */
float gpi_split_priority(const f4 corners[3], gpi_fbox box);

/* Writes at most `splits` + 1 boxes that together hold the triangle, to within rounding, and
 * returns their number. All coordinates lie within `reach` of zero. */
uint32_t gpi_split_triangle(const f4 corners[3], gpi_fbox box, uint32_t splits, float reach,
                            gpi_prim_ref model, gpi_prim_ref *pieces);

#endif
