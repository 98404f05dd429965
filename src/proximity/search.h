/* Finds the elements that may lie within a distance of a point or a box, in whatever structure has
 * been built. It never leaves out one that does; deciding is the visitor's job. */
#ifndef GPI_PROXIMITY_SEARCH_H
#define GPI_PROXIMITY_SEARCH_H

#include "proximity/visitor.h"

typedef struct gpi_near_kernel_calls {
    void (*run)(gpi_near_search *search);
    void (*run_each)(gpi_near_search *search, gpi_near_points *points);
} gpi_near_kernel_calls;

GPI_DECLARE_KERNEL(const gpi_near_kernel_calls, gpi_near_kernels);

static inline void gpi_near_run(gpi_near_search *search)
{
    GPI_CHOOSE_KERNEL(search->accel->isa, gpi_near_kernels)->run(search);
}

static inline void gpi_near_run_each(gpi_near_search *search, gpi_near_points *points)
{
    GPI_CHOOSE_KERNEL(search->accel->isa, gpi_near_kernels)->run_each(search, points);
}

#endif
