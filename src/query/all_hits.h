/* Every hit along a ray, in one traversal. */
#ifndef GPI_QUERY_ALL_HITS_H
#define GPI_QUERY_ALL_HITS_H

#include "query/cast.h"

/* Start it zeroed. It can serve any number of rays; then free its `intersections`. */
typedef struct gpi_all_hits {
    gpi_cast cast;
    gpi_memory *memory;
    gpi_intersection *intersections;
    size_t count;
    bool out_of_memory;
} gpi_all_hits;

/* For a cast that is aimed. Leaves the hits first among `intersections`, nearest first, and returns
 * their number. */
size_t gpi_find_all(gp_picker *picker, gpi_all_hits *work);

#endif
