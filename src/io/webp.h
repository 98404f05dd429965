#ifndef GPI_IO_WEBP_H
#define GPI_IO_WEBP_H

#include <glpick/model.h>

/* Fills pixels of the image's width and height, neither of which is 0. It exists only with
 * GPI_HAVE_WEBP. */
gp_status gpi_decode_webp(const gp_image *image, gp_allocator allocator, uint8_t *rgba,
                          gp_error *error);

#endif
