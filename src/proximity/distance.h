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
