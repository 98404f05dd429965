/* Rules out loose parts for a ray, in a fraction of the time that searching them takes. */
#ifndef GPI_ACCEL_SCREEN_H
#define GPI_ACCEL_SCREEN_H

#include "accel/query.h"

/* Two planes that meet in the ray. Their normals have no component above 1. */
typedef struct gpi_screen {
    gp_plane planes[2];
    double noise;
} gpi_screen;

static inline void gpi_screen_init(gpi_screen *screen, gpi_query *query)
{
    const gpi_frustum *frustum = gpi_query_frustum(query);
    for (size_t i = 0; i < 2; i++) {
        gp_vec3 normal = frustum->sides[2 * i].normal;
        normal = gpi_scale(normal, 1 / gpi_largest(normal));
        screen->planes[i] = (gp_plane){normal, -gpi_dot(normal, frustum->origin)};
    }
    screen->noise = 6 * (GPI_DOUBLE_SLACK * gpi_largest(frustum->origin) + query->ray->drift);
}

/* The first slot from `first` on whose part the ray may touch, or else `end`. */
uint32_t GPI_KERNEL(gpi_screen_parts)(const gpi_screen *screen, const gpi_part *parts,
                                      uint32_t first, uint32_t end);

#endif
