#ifndef GPI_PICK_PICKER_H
#define GPI_PICK_PICKER_H

#include "pick/rule.h"

struct gp_picker {
    gpi_memory memory;
    gp_scene *scene;
    gpi_index *index;
    gpi_isa isa;
    gp_threads threads;
};

/* Starts a query by pixels: checks the camera and the options, and syncs the index. */
gp_status gpi_picker_begin(gp_picker *picker, const gp_camera *camera,
                           const gp_pick_options *options, gpi_rule *rule, gp_error *error);

/* The winning contact under a pixel, points and lines included. */
void gpi_picker_nearest(gp_picker *picker, const gpi_rule *rule, gp_vec2 pixel,
                        gpi_contact *contact);

#endif
