/* Searches a morphed or skinned part without posing it. */
#ifndef GPI_ACCEL_DEFORMED_H
#define GPI_ACCEL_DEFORMED_H

#include "accel/query.h"

/* Hands the visitor what may be hit of query->part, and returns how many elements it deformed. */
uint32_t GPI_KERNEL(gpi_search_deformed)(gpi_query *query, gpi_blas *blas);

#endif
