/* The generalised winding number (Jacobson, Kavan and Sorkine-Hornung 2013), from one ray and the
 * mesh's boundary. It is exact, and needs no structure of its own for a closed mesh. */
#ifndef GPI_PROXIMITY_WINDING_H
#define GPI_PROXIMITY_WINDING_H

#include "proximity/loops.h"
#include "proximity/search.h"

/* What all the points of a call share. */
typedef struct gpi_winding {
    gp_box bounds;   /* of the parts that count */
    gpi_loops loops; /* their boundary, less the edges where they meet */
    bool is_patchy;  /* some part has holes or hidden elements, which only distances heed */
} gpi_winding;

/* False when out of memory. Free `loops` either way. */
bool gpi_winding_init(gpi_winding *winding, gpi_accel *accel, const gpi_hit_filter *filter);

/* It serves any number of points in turn. Free `crossings` at the end. */
typedef struct gpi_winding_search {
    gpi_near_search search;
    const gpi_winding *winding;
    gpi_axis_ray ray;
    uint64_t *crossings; /* each a slot, an element, and 1 where the ray leaves by it */
    size_t count;
    bool out_of_memory;
} gpi_winding_search;

void gpi_winding_search_init(gpi_winding_search *work, gpi_accel *accel,
                             const gpi_hit_filter *filter, const gpi_winding *winding);

double gpi_winding_number(gpi_winding_search *work, gp_vec3 point);
bool gpi_winding_contains(gpi_winding_search *work, gp_vec3 point);

#endif
