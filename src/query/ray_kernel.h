/* Casts world-space rays through the static BVH with nothing else in their way. The arithmetic that
 * decides is that of hit/intersect.h, so the answers are a pick's to the last bit. A ray that needs
 * more of the hit rule than is here is handed back. */
#ifndef GPI_QUERY_RAY_KERNEL_H
#define GPI_QUERY_RAY_KERNEL_H

#include "query/ray_job.h"

typedef struct gpi_ray_kernel_calls {
    /* As gp_pick_ray does. False, with the hit left alone, for a ray that is handed back. */
    bool (*pick)(const gpi_ray_job *job, const gp_ray *ray, gp_hit *hit);
    void (*cast_range)(const gpi_ray_job *job, const gpi_ray_range *range);
} gpi_ray_kernel_calls;

GPI_DECLARE_KERNEL(const gpi_ray_kernel_calls, gpi_ray_kernels);

#endif
