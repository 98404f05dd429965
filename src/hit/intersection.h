/* What the hit tests find, and its order. */
#ifndef GPI_HIT_INTERSECTION_H
#define GPI_HIT_INTERSECTION_H

#include "accel/accel.h"

typedef struct gpi_interval {
    double front, back;
} gpi_interval;

/* Where a ray meets an element. */
typedef struct gpi_intersection {
    gpi_placement *placement; /* NULL for none */
    const gpi_part *part;
    gp_hit_kind kind;
    uint32_t element;
    double sort_depth;     /* orders intersections: a triangle's depth, or what stands for it */
    gpi_interval interval; /* around the sort depth, once widened: see tie.h */
    double factor;         /* the magnitude of gpi_crossing_depth's; else 0 */
    gp_vec3 point;         /* in view space */
    double weights[3];
    bool back_face, blocks;
    gp_vec3 normal; /* a cap's, in world space */
} gpi_intersection;

/* Whether `a` comes after `b` in placement, node, instance, primitive and element. */
static inline bool gpi_intersection_is_later(const gpi_intersection *a, const gpi_intersection *b)
{
    if (a->placement != b->placement) return a->placement->id > b->placement->id;
    return a->part != b->part ? a->part > b->part : a->element > b->element;
}

#endif
