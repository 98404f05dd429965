/* What the queries over many rays or points share: their options, threads and results. */
#ifndef GPI_QUERY_BATCH_H
#define GPI_QUERY_BATCH_H

#include "hit/intersection.h"
#include "query/picker.h"

#include <glpick/raycast.h>

typedef struct gpi_batch gpi_batch;

/* Answers items `first` up to `end`. `worker` is below the batch's `worker_count`, and no two calls
 * that run at once have the same. */
typedef void gpi_batch_task(gpi_batch *batch, size_t first, size_t end, uint32_t worker);

struct gpi_batch {
    gp_picker *picker;
    gp_query_options options;
    gpi_hit_filter filter; /* in world space, so its section planes are the scene's own */
    size_t count;
    uint32_t worker_count;
    gpi_batch_task *task;
    size_t next; /* changed atomically */
};

/* Checks the options, and catches up with the scene. `batch` must then stay where it is. */
gp_status gpi_batch_begin(gpi_batch *batch, gp_picker *picker, const gp_query_options *options,
                          size_t count, gp_error *error);

/* Builds what so many queries are worth, and shares them out over the threads. */
gp_status gpi_batch_run(gpi_batch *batch, gpi_batch_task *task, gp_error *error);

static inline gp_surface_point gpi_no_surface_point(void)
{
    return (gp_surface_point){.distance = INFINITY,
                              .placement = GP_NONE,
                              .node = GP_NONE,
                              .instance = GP_NONE,
                              .primitive = GP_NONE,
                              .element = GP_NONE};
}

/* None where the intersection has no placement, or blocks. */
gp_surface_point gpi_surface_point_of(const gpi_intersection *intersection, double distance);

#endif
