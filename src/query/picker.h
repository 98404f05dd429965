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

/* Starts a query by pixels: checks the camera and the options, and syncs the index. */
gp_status gpi_picker_begin(gp_picker *picker, const gp_camera *camera,
                           const gp_pick_options *options, gpi_hit_filter *rule, gp_error *error);

/* The winning intersection under a pixel, points and lines included. */
void gpi_picker_nearest(gp_picker *picker, const gpi_hit_filter *rule, gp_vec2 pixel,
                        gpi_intersection *intersection);

#endif
