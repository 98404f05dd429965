/* The closest point of a scene. */
#ifndef GPI_PROXIMITY_CLOSEST_H
#define GPI_PROXIMITY_CLOSEST_H

#include "proximity/distance.h"
#include "proximity/search.h"

/* It serves any number of points in turn, and is quickest when each is near the last. */
typedef struct gpi_closest_search {
    gpi_near_search search;
    double distance;
    uint32_t slot; /* GPI_NOTHING where nothing was found */
    uint32_t element;
    bool back_face;
    gpi_closest closest; /* from the point */
} gpi_closest_search;

void gpi_closest_search_init(gpi_closest_search *work, gpi_accel *accel,
                             const gpi_hit_filter *filter, bool only_triangles);

/* False where nothing is within the radius, or the closest part blocks. */
bool gpi_find_closest(gpi_closest_search *work, gp_vec3 point, double radius);

/* What was just found. */
void gpi_closest_result(const gpi_closest_search *work, gp_surface_point *result);

#endif
