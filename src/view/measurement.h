/* Measuring between snapped points. */
#ifndef GPI_VIEW_MEASUREMENT_H
#define GPI_VIEW_MEASUREMENT_H

#include "view/state.h"

void gpi_view_snap(gp_view *view, gp_vec2 pixel);
void gpi_view_add_measure_point(gp_view *view, gp_vec2 pixel);
void gpi_view_measure(gp_view *view);

#endif
