/* Which of several intersections wins. */
#ifndef GPI_HIT_TIE_H
#define GPI_HIT_TIE_H

#include "hit/intersection.h"

#define GPI_TIE_SHARE 1e-6

/* The greatest sort depth that ties with this one. */
static inline double gpi_tie_limit(double sort_depth)
{
    return sort_depth + fabs(sort_depth) * GPI_TIE_SHARE;
}

/* Finds the last of the intersections that tie with the nearest, in whatever order they come. */
typedef struct gpi_nearest {
    gpi_intersection winner;
    double sort_depth; /* of the nearest; start it at INFINITY */
    /* An intersection that was passed over may win after all: clear `winner`, keep `sort_depth`,
     * and offer them all again. */
    bool in_doubt;
} gpi_nearest;

void gpi_nearest_offer(gpi_nearest *nearest, const gpi_intersection *intersection);

#endif
