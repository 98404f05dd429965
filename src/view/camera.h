/* Setting the camera: the standard view, framing, lenses and the file's cameras. */
#ifndef GPI_VIEW_CAMERA_H
#define GPI_VIEW_CAMERA_H

#include "view/state.h"

void gpi_view_sync_camera(gp_view *view);
void gpi_view_settle_camera(gp_view *view); /* for a camera that is at home or follows the file's */

#endif
