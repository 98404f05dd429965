/* Measuring between snapped points. */
#ifndef GPI_VIEW_MEASUREMENT_H
#define GPI_VIEW_MEASUREMENT_H

#include "view/state.h"

void gpi_view_snap(gp_view *view, gp_vec2 pixel);
void gpi_view_add_measure_point(gp_view *view, gp_vec2 pixel);

/* Brings every measurement up to date with the pose, the camera and the pointer. */
void gpi_view_measure(gp_view *view);

/* Removes the one that lacks points, if there is one. */
void gpi_view_cancel_measurement(gp_view *view);

/* Removes those that have a point on a placement that is gone. */
void gpi_view_prune_measurements(gp_view *view);

#endif
