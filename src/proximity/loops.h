/* Closed loops of edges in world space, and the solid angle of the strips that they sweep on their
 * way to infinity. Those close an open mesh, so its winding number is this angle plus the signed
 * count of a ray's crossings in the opposite direction. */
#ifndef GPI_PROXIMITY_LOOPS_H
#define GPI_PROXIMITY_LOOPS_H

#include "geometry/boundary.h"

/* A ray along an axis of the world. */
typedef struct gpi_axis_ray {
    gp_vec3 origin;
    int axis;
    double sign;
} gpi_axis_ray;

/* A vector in right-handed axes whose z runs along the ray. */
GPI_INLINE gp_vec3 gpi_axis_ray_turn(const gpi_axis_ray *ray, gp_vec3 vector)
{
    const double values[] = {vector.x, vector.y, vector.z, vector.x, vector.y};
    return (gp_vec3){values[ray->axis + 1], values[ray->axis + 2] * ray->sign,
                     values[ray->axis] * ray->sign};
}

GPI_INLINE gp_vec3 gpi_axis_ray_place(const gpi_axis_ray *ray, gp_vec3 point)
{
    return gpi_axis_ray_turn(ray, gpi_sub(point, ray->origin));
}

/* Twice the area that an edge spans with the z axis, with the exact sign. */
GPI_INLINE double gpi_edge_area(gp_vec3 a, gp_vec3 b)
{
    double left = a.x * b.y, right = a.y * b.x, area = left - right;
    if (fabs(area) >= 0x1p-10 * fabs(left)) return area;
    return area + (fma(a.x, b.y, -left) - fma(a.y, b.x, -right));
}

/* On which side of an edge the z axis passes. Where it meets the edge it is taken to have moved a
 * little in x, and far less in y (Edelsbrunner and Mücke 1990). 0 only for an edge along z. */
GPI_INLINE int gpi_edge_side(gp_vec3 a, gp_vec3 b, double area)
{
    double sign = area != 0 ? area : a.y != b.y ? a.y - b.y : b.x - a.x;
    return (sign > 0) - (sign < 0);
}

/* Zeroed means that there are none. */
typedef struct gpi_loops {
    gp_vec3 *points; /* loop after loop, each with its first point again at its end */
    struct gpi_loop *loops;
    struct gpi_loop_node *nodes; /* NULL without a tree */
    uint32_t loop_count, point_count, node_count;
} gpi_loops;

/* From a boundary whose vertices are among `points`. False when out of memory. */
bool gpi_loops_init(gpi_memory *memory, gpi_loops *loops, const gp_vec3 *points,
                    uint32_t point_count, const gpi_boundary *boundary);
/* Makes estimates quick. It does without when memory is short. */
void gpi_loops_build_tree(gpi_memory *memory, gpi_loops *loops);
void gpi_loops_free(gpi_loops *loops);

/* The solid angle, in whole spheres. */
double gpi_loops_angle(const gpi_loops *loops, const gpi_axis_ray *ray);

/* Whether that plus `crossings` is further than a half from zero. Estimates decide only where their
 * error cannot matter. */
bool gpi_loops_enclose(const gpi_loops *loops, const gpi_axis_ray *ray, double crossings);

#endif
