/* The rays of a batch, and what they may hit. */
#ifndef GPI_QUERY_WORLD_RAY_H
#define GPI_QUERY_WORLD_RAY_H

#include "geometry/reader.h"

#include <glpick/raycast.h>

typedef struct gpi_world_ray {
    gp_ray ray;
    double near_limit, far_limit; /* distances */
    const gp_surface_point *from; /* or NULL */
} gpi_world_ray;

typedef struct gpi_ray_readers {
    gpi_reader origins, directions, near_limits, far_limits;
    const gp_surface_point *from;
} gpi_ray_readers;

/* False for an empty segment. */
GPI_INLINE bool gpi_read_ray(const gpi_ray_readers *rays, size_t i, gpi_world_ray *ray)
{
    ray->ray = (gp_ray){gpi_read_vec3(&rays->origins, i), gpi_read_vec3(&rays->directions, i)};
    ray->near_limit = rays->near_limits.data ? gpi_read_real(&rays->near_limits, i, 0) : 0;
    ray->far_limit = rays->far_limits.data ? gpi_read_real(&rays->far_limits, i, 0) : INFINITY;
    ray->from = rays->from && rays->from[i].kind != GP_HIT_NONE ? &rays->from[i] : NULL;
    return ray->far_limit > gpi_max(0, ray->near_limit);
}

/* How far from a surface the origin of a ray that leaves it may have been rounded. */
static inline double gpi_origin_rounding(const gpi_world_ray *ray, gp_format format)
{
    double way = ray->from->distance < INFINITY ? fabs(ray->from->distance) : 0;
    return (gpi_largest(ray->ray.origin) + way) * (format == GP_FORMAT_FLOAT32 ? 0x1p-22 : 0x1p-48);
}

#endif
