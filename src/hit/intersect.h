/* The exact tests of triangles, lines and points, in double. */
#ifndef GPI_HIT_INTERSECT_H
#define GPI_HIT_INTERSECT_H

#include "hit/filter.h"
#include "hit/tie.h"

/* A part, ready to be tested. */
typedef struct gpi_surface {
    const gpi_hit_filter *filter;
    const gpi_posed_part *posed;
    gpi_part_filter part_filter;
    gpi_affine to_view; /* for the results of gpi_pose_vertex */
    bool reversed;      /* its front faces have a negative gpi_edge_weights sum */
} gpi_surface;

/* False when the part lets every ray through. */
bool gpi_surface_init(gpi_surface *surface, const gpi_hit_filter *filter,
                      const gpi_posed_part *posed);

/* An element's three vertices, before `to_world`. */
void gpi_surface_vertices(const gpi_surface *surface, uint32_t element, gp_vec3 local[3]);

/* The same in view space. */
void gpi_surface_corners(const gpi_surface *surface, uint32_t element, gp_vec3 corners[3]);

/* The weights of a triangle's corners on a ray, not yet divided by their sum. Two triangles get
 * exactly opposite values for an edge that they share, so no ray slips between them (Woop, Benthin
 * and Wald 2013). False when the ray passes outside. */
GPI_INLINE bool gpi_edge_weights(const gpi_sheared_ray *ray, const gp_vec3 corners[3],
                                 double weights[3])
{
    double x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = corners[i].x - (ray->x0 + ray->dx * corners[i].z);
        y[i] = corners[i].y - (ray->y0 + ray->dy * corners[i].z);
    }
    double a = weights[0] = x[1] * y[2] - y[1] * x[2];
    double b = weights[1] = x[2] * y[0] - y[2] * x[0];
    double c = weights[2] = x[0] * y[1] - y[0] * x[1];
    if (((a > 0) & (b > 0) & (c > 0)) | ((a < 0) & (b < 0) & (c < 0))) return true;
    if (!(((a >= 0) & (b >= 0) & (c >= 0)) | ((a <= 0) & (b <= 0) & (c <= 0)))) return false;
    /* Seen edge on, a weight can round to zero far from the triangle. */
    return a + b + c != 0 && gpi_min(gpi_min(x[0], x[1]), x[2]) <= 0 &&
           gpi_max(gpi_max(x[0], x[1]), x[2]) >= 0 && gpi_min(gpi_min(y[0], y[1]), y[2]) <= 0 &&
           gpi_max(gpi_max(y[0], y[1]), y[2]) >= 0;
}

/* A triangle with no area that passes through the eye meets every ray there, with weights that are
 * all rounding, and would give any depth. */
GPI_INLINE bool gpi_is_needle_past_eye(const gp_vec3 corners[3])
{
    if (gpi_min(gpi_min(corners[0].z, corners[1].z), corners[2].z) > 0) return false;
    gp_vec3 u = gpi_sub(corners[1], corners[0]), v = gpi_sub(corners[2], corners[0]);
    return gpi_largest(gpi_cross(u, v)) < 0x1p-50 * gpi_largest(u) * gpi_largest(v);
}

/* The depth at which a ray crosses a triangle's plane, and the `factor` that makes the weights sum
 * to 1: its sign tells the side. False when the ray passes outside. */
GPI_INLINE bool gpi_crossing_depth(const gpi_sheared_ray *ray, const gp_vec3 corners[3],
                                   double weights[3], double *factor, double *depth)
{
    if (!gpi_edge_weights(ray, corners, weights) || gpi_is_needle_past_eye(corners)) return false;
    *factor = 1 / (weights[0] + weights[1] + weights[2]);
    *depth = (weights[0] * corners[0].z + weights[1] * corners[1].z + weights[2] * corners[2].z) *
             *factor;
    return isfinite(*depth);
}

/* No less than how far the depth of a crossing moves as its triangle moves by one along each axis.
 */
GPI_INLINE double gpi_crossing_slant(const gp_vec3 corners[3], double factor)
{
    gp_vec3 normal =
        gpi_abs(gpi_cross(gpi_sub(corners[1], corners[0]), gpi_sub(corners[2], corners[0])));
    return (normal.x + normal.y + normal.z) * fabs(factor);
}

/* How far off a triangle a ray may start that is meant to leave it. A point on it may have come
 * from weights in floats. */
GPI_INLINE double gpi_leaving_rounding(const gp_vec3 corners[3], double origin_rounding)
{
    double size =
        gpi_max(gpi_max(gpi_largest(corners[0]), gpi_largest(corners[1])), gpi_largest(corners[2]));
    return 0x1p-22 * size + origin_rounding;
}

/* Geometry alone: where a ray crosses a triangle, from either side and at any depth. */
bool gpi_intersect_triangle(const gpi_surface *surface, const gpi_sheared_ray *ray,
                            uint32_t element, const gp_vec3 corners[3],
                            gpi_intersection *intersection);

/* Sets the interval by which an intersection ties with others. `local` is its vertices, or NULL. */
void gpi_surface_widen(const gpi_surface *surface, const gp_vec3 *local,
                       gpi_intersection *intersection);

/* A triangle that is ready for any number of rays. */
typedef struct gpi_view_triangle {
    uint32_t element;
    gp_vec3 corners[3];
    double rounding; /* from gpi_triangle_rounding */
} gpi_view_triangle;

GPI_INLINE void gpi_view_triangle_init(gpi_view_triangle *triangle, const gpi_surface *surface,
                                       const gpi_rounding *rounding, uint32_t element,
                                       const gp_vec3 local[3])
{
    triangle->element = element;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        triangle->corners[i] = gpi_affine_point(&surface->to_view, local[i]);
    triangle->rounding = gpi_triangle_rounding(rounding, local);
}

/* Whether a widened intersection is on the surface that the filter's ray leaves. */
bool gpi_is_left_behind(const gpi_surface *surface, const gp_vec3 corners[3],
                        const gpi_intersection *intersection);

/* Alpha alone. */
bool gpi_surface_is_solid_at(const gpi_surface *surface, const gpi_intersection *intersection);

/* Sides, clipping and alpha. */
bool gpi_surface_accepts(const gpi_surface *surface, const gpi_intersection *intersection);

/* A stretch of a segment, as shares of the way along it. */
typedef struct gpi_span {
    double from, to;
} gpi_span;

/* Keeps where a function that goes from `start` to `end` is not negative. */
static inline void gpi_span_cut(gpi_span *kept, double start, double end)
{
    if (start >= 0 && end >= 0) return;
    if (start >= 0) kept->to = gpi_min(kept->to, start / (start - end));
    else if (end >= 0) kept->from = gpi_max(kept->from, start / (start - end));
    else kept->to = -1;
}

/* Finds the point of a segment, within what clipping leaves of it, that is nearest to a pixel on
 * screen. Returns how far that is in pixels, or infinity when nothing is left. */
double gpi_nearest_on_screen(const gpi_hit_filter *filter, gp_vec2 pixel, gp_vec3 start,
                             gp_vec3 end, double *share);

/* The whole test of a point or a line, within `radius` pixels. */
bool gpi_intersect_point_or_line(const gpi_surface *surface, gp_vec2 pixel, double radius,
                                 uint32_t element, const gp_vec3 corners[3],
                                 gpi_intersection *intersection);

/* The whole test of a point or a line, within the filter's `world_radius` of a world-space ray. */
bool gpi_intersect_near_ray(const gpi_surface *surface, const gpi_sheared_ray *ray,
                            uint32_t element, const gp_vec3 corners[3],
                            gpi_intersection *intersection);

/* Along a world-space ray, to where it passes closest. */
static inline double gpi_intersection_distance(const gpi_hit_filter *filter,
                                               const gpi_intersection *intersection)
{
    return gpi_view_space_distance(&filter->view, intersection->point);
}

/* How deep a point or a line can lie and still have this sort depth. */
double gpi_deepest_point_or_line(const gp_camera *camera, double radius, double sort_depth);

/* For an element that the id buffer named: its point nearest to a pixel, with no test at all. */
void gpi_nearest_on_element(const gpi_surface *surface, gp_vec2 pixel, uint32_t element,
                            gpi_intersection *intersection);

static inline gp_vec3 gpi_blend(const gp_vec3 corners[3], gp_vec3 weights)
{
    gp_vec3 sum = gpi_add_scaled(gpi_scale(corners[0], weights.x), corners[1], weights.y);
    return gpi_add_scaled(sum, corners[2], weights.z);
}

/* The point of an element that has these weights, as a camera sees it, with no test at all. */
void gpi_point_on_element(const gpi_surface *surface, uint32_t element, const gp_vec3 *corners,
                          gp_vec3 weights, gpi_intersection *intersection);

#endif
