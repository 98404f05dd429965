/* Moving the camera: a turntable about a pivot, which is a point on the model when there is one. */
#ifndef GPI_VIEW_CAMERA_H
#define GPI_VIEW_CAMERA_H

#include "view/state.h"

void gpi_view_sync_camera(gp_view *view);
void gpi_view_settle_camera(gp_view *view); /* for a camera that is at home or follows the file's */
double gpi_view_depth(const gp_view *view, gp_vec3 point);
double gpi_view_pixel_size(const gp_view *view, gp_vec3 point);  /* in metres */
void gpi_view_grab(gp_view *view, gp_vec2 pixel, bool to_orbit); /* chooses the pivot */
void gpi_view_orbit(gp_view *view, double yaw, double pitch);
void gpi_view_pan(gp_view *view, double x, double y);
void gpi_view_zoom(gp_view *view, double factor);

#endif
