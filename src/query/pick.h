/* The nearest hit. */
#ifndef GPI_QUERY_PICK_H
#define GPI_QUERY_PICK_H

#include "hit/intersection.h"
#include "query/picker.h"

/* The winning intersection under a pixel, points and lines included. */
void gpi_picker_nearest(gp_picker *picker, const gpi_hit_filter *filter, gp_vec2 pixel,
                        gpi_intersection *intersection);

#endif
