/* The parts of the hit rule that the ray kernels seldom need. */
#ifndef GPI_QUERY_RAY_RULES_H
#define GPI_QUERY_RAY_RULES_H

#include "hit/intersection.h"
#include "query/ray_job.h"

enum { GPI_MOST_CONTENDERS = 6 };

/* What the filter, with the part's alpha there, says of a crossing. */
gp_verdict gpi_ray_filter(const gpi_ray_job *job, const gpi_ray_crossing *crossing);

/* The winner among all the crossings that may tie up to `last_depth`. NULL when a deeper one still
 * could. */
const gpi_ray_crossing *gpi_ray_break_tie(const gpi_ray_job *job, gp_vec3 origin,
                                          const gpi_ray_crossing *crossings, uint32_t count,
                                          double last_depth);

/* All but its interval. */
void gpi_ray_intersection(const gpi_ray_job *job, const gpi_ray_crossing *crossing,
                          gpi_intersection *intersection);

#endif
