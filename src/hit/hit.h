/* Turns an intersection into all that a caller is told about it. */
#ifndef GPI_HIT_HIT_H
#define GPI_HIT_HIT_H

#include "hit/filter.h"
#include "hit/intersection.h"

/* An intersection's element, read once for any number of its points. */
typedef struct gpi_element {
    gpi_pose pose;
    uint32_t vertices[3];
    gp_vec3 corners[3]; /* before `pose.to_world` */
} gpi_element;

void gpi_element_init(gpi_element *element, const gpi_intersection *intersection);

/* These are in world space, and not for caps. Only a triangle has a normal. */
gp_vec3 gpi_element_position(const gpi_element *element, const double weights[3]);
gp_vec3 gpi_element_normal(const gpi_element *element, bool back_face);

/* From NORMAL, on the side of `normal`, which is the triangle's own. */
gp_vec3 gpi_element_smooth_normal(const gpi_element *element, const double weights[3],
                                  gp_vec3 normal);

/* False, with `uv` left alone, where there is none. */
bool gpi_element_uv(const gpi_element *element, const double weights[3], gp_vec2 *uv);

/* A miss where the intersection has no placement or blocks. */
void gpi_hit_fill(const gpi_hit_filter *filter, const gpi_intersection *intersection, gp_hit *hit);

/* What follows the distance, but for a cap's place. */
void gpi_hit_fill_surface(const gpi_intersection *intersection, gp_hit *hit);

/* In pieces: compilers clear a struct this large with an instruction that is slow to start. */
GPI_INLINE void gpi_hit_clear(gp_hit *hit)
{
#pragma GCC unroll 32
    for (size_t at = 0; at < sizeof *hit; at += 8) memset((char *)hit + at, 0, 8);
    hit->placement = hit->node = hit->instance = GP_NONE;
    hit->mesh = hit->primitive = hit->material = GP_NONE;
    hit->element = (uint32_t)GP_NONE;
}

#endif
