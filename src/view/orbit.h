/* Moving the camera: a turntable about a pivot, which is a point on the model when there is one. */
#ifndef GPI_VIEW_ORBIT_H
#define GPI_VIEW_ORBIT_H

#include "view/state.h"

gp_vec3 gpi_view_up(const gp_view *view);
double gpi_view_depth(const gp_view *view, gp_vec3 point);
double gpi_view_pixel_size(const gp_view *view, gp_vec3 point); /* in metres */

/* Takes note of a new camera, and puts the target at the depth of a point. */
void gpi_view_aim(gp_view *view, gp_vec3 point);
/* It is no longer at home, or the file's. */
void gpi_view_release_camera(gp_view *view);
/* Both, for a camera that the view has moved itself. */
void gpi_view_camera_moved(gp_view *view, gp_vec3 point);

void gpi_view_grab(gp_view *view, gp_vec2 pixel, bool to_orbit); /* chooses the pivot */
void gpi_view_orbit(gp_view *view, double yaw, double pitch);
void gpi_view_pan(gp_view *view, double x, double y);
void gpi_view_zoom(gp_view *view, double factor);

void gpi_view_limit_camera(gp_view *view);

/* Call the first before a move that is eased, and the second in each update: true while it lasts.
 */
void gpi_view_begin_glide(gp_view *view);
bool gpi_view_glide(gp_view *view, double now);

#endif
