/* The nearest hit. */
#ifndef GPI_QUERY_PICK_H
#define GPI_QUERY_PICK_H

#include "hit/tie.h"
#include "query/cast.h"

/* The winning intersection under a pixel, points and lines included. */
void gpi_picker_nearest(gp_picker *picker, const gpi_hit_filter *filter, gp_vec2 pixel,
                        gpi_intersection *intersection);

typedef struct gpi_nearest_cast {
    gpi_cast cast;
    gpi_nearest nearest;
} gpi_nearest_cast;

/* For a cast that is aimed. Its winner has no placement where nothing is hit. */
void gpi_find_nearest(gp_picker *picker, gpi_nearest_cast *work);

#endif
