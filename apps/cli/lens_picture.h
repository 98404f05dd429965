/* The picture through a lens with distortion. */
#ifndef CLI_LENS_PICTURE_H
#define CLI_LENS_PICTURE_H

#include "invocation.h"

/* For each pixel, where the pinhole camera has its ray, or NaN. The caller frees it. */
gp_vec2 *undistort_every_pixel(invocation *run);

/* The stage as the frame on show sees it: RGBA rows from the top, for the caller to free. */
uint8_t *draw_through_lens(invocation *run);

#endif
