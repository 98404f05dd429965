/* The closest point of an element, in double. Every proximity query is decided by this. */
#ifndef GPI_PROXIMITY_DISTANCE_H
#define GPI_PROXIMITY_DISTANCE_H

#include "hit/polygon_clip.h"
#include "proximity/visitor.h"

typedef struct gpi_closest {
    gp_vec3 point;
    double squared_distance;
    double weights[3];
} gpi_closest;

/* To zero. Corners may coincide. Two triangles get the same bits for an edge or a vertex that they
 * share. */
void gpi_closest_on_triangle(const gp_vec3 corners[3], gpi_closest *closest);

/* Swapping the ends changes no bit of the point. */
GPI_INLINE void gpi_try_edge(const gp_vec3 corners[3], int from, int to, gpi_closest *closest)
{
    gp_vec3 a = corners[from], b = corners[to], along = gpi_sub(b, a);
    double past_a = gpi_max(-gpi_dot(a, along), 0), before_b = gpi_max(gpi_dot(b, along), 0);
    double sum = past_a + before_b;
    double of_a = sum > 0 ? before_b / sum : 1, of_b = sum > 0 ? past_a / sum : 0;
    gp_vec3 point = gpi_add(gpi_scale(a, of_a), gpi_scale(b, of_b));
    /* Where the ends agree on a coordinate, so must the points between them. */
    point = (gp_vec3){a.x == b.x ? a.x : point.x, a.y == b.y ? a.y : point.y,
                      a.z == b.z ? a.z : point.z};
    double squared = gpi_dot(point, point);
    if (!(squared < closest->squared_distance)) return;
    closest->point = point;
    closest->squared_distance = squared;
    closest->weights[from] = of_a;
    closest->weights[to] = of_b;
    closest->weights[3 - from - to] = 0;
}

/* The same as gpi_closest_on_triangle, for the one caller whose time it takes. */
GPI_INLINE void gpi_closest_inline(const gp_vec3 corners[3], gpi_closest *closest)
{
    gp_vec3 a = corners[0], b = corners[1], c = corners[2];
    gp_vec3 ab = gpi_sub(b, a), bc = gpi_sub(c, b), ca = gpi_sub(a, c), normal = gpi_cross(ca, ab);
    double of_a = gpi_dot(normal, gpi_cross(b, bc)), of_b = gpi_dot(normal, gpi_cross(c, ca)),
           of_c = gpi_dot(normal, gpi_cross(a, ab)), area = gpi_dot(normal, normal);
    /* The normal of a thinner triangle is mostly rounding, and its edges do as well. */
    double size = gpi_dot(ab, ab) + gpi_dot(ca, ca);
    bool is_sliver = !(area > 0x1p-54 * size * size);
    if (!is_sliver & (of_a > 0) & (of_b > 0) & (of_c > 0)) {
        double length = sqrt(area), factor = 1 / (of_a + of_b + of_c);
        gp_vec3 unit = {normal.x / length, normal.y / length, normal.z / length};
        double height = gpi_dot(unit, a);
        *closest = (gpi_closest){gpi_scale(unit, height),
                                 height * height,
                                 {of_a * factor, of_b * factor, of_c * factor}};
        return;
    }
    *closest = (gpi_closest){a, INFINITY, {1, 0, 0}};
    if (is_sliver || of_c <= 0) gpi_try_edge(corners, 0, 1, closest);
    if (is_sliver || of_a <= 0) gpi_try_edge(corners, 1, 2, closest);
    if (is_sliver || of_b <= 0) gpi_try_edge(corners, 0, 2, closest);
}

/* An element's corners as seen from a point. */
GPI_INLINE void gpi_near_corners(const gpi_near_element *element, gp_vec3 from, gp_vec3 corners[3])
{
    gp_vec3 offset = gpi_sub(element->origin, from);
    for (int i = 0; i < 3; i++) corners[i] = gpi_add(element->corners[i], offset);
}

/* What the section leaves of some corners, which are measured from the search's origin. */
void gpi_near_polygon(const gpi_near_search *search, const gp_vec3 corners[3], uint32_t count,
                      gpi_polygon *polygon);

/* A polygon is a fan of this many triangles; that of a line or a point repeats a corner. */
static inline uint32_t gpi_fan_count(const gpi_polygon *polygon)
{
    return polygon->count > 2 ? polygon->count - 2 : polygon->count > 0;
}

static inline void gpi_fan_triangle(const gpi_polygon *polygon, uint32_t index, gp_vec3 corners[3])
{
    uint32_t last = polygon->count - 1;
    corners[0] = polygon->corners[0];
    corners[1] = polygon->corners[index + 1 < last ? index + 1 : last];
    corners[2] = polygon->corners[index + 2 < last ? index + 2 : last];
}

/* The same as gpi_closest_on_triangle, for what the section leaves. False when that is nothing. */
bool gpi_closest_in_section(const gpi_near_search *search, const gp_vec3 corners[3], uint32_t count,
                            gpi_closest *closest);

/* Whether an element is neither hidden nor has a hole at a point. */
bool gpi_near_is_solid(gpi_near_search *search, const gpi_near_element *element,
                       const double weights[3]);

#endif
