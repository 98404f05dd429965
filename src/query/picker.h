#ifndef GPI_QUERY_PICKER_H
#define GPI_QUERY_PICKER_H

#include "base/parallel.h"
#include "hit/filter.h"

struct gp_picker {
    gpi_memory memory;
    gp_scene *scene;
    gpi_accel *accel;
    gpi_isa isa;
    gpi_pool pool;
};

/* Starts a query by pixels: checks the camera and the options, and syncs the accel. */
gp_status gpi_picker_begin(gp_picker *picker, const gp_camera *camera,
                           const gp_pick_options *options, gpi_hit_filter *filter, gp_error *error);

#endif
