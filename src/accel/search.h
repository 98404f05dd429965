/* Takes a query down from the top-level trees to parts, and on to clusters and blocks. */
#ifndef GPI_ACCEL_SEARCH_H
#define GPI_ACCEL_SEARCH_H

#include "accel/visitor.h"

/* One of `ray` and `frustum` is NULL. */
typedef void gpi_search_kernel(gpi_accel *accel, const gpi_ray_query *ray,
                               const gpi_frustum *frustum, gpi_visitor *visitor);
GPI_DECLARE_KERNEL(gpi_search_kernel, gpi_search);

#endif
