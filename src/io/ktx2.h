#ifndef GPI_IO_KTX2_H
#define GPI_IO_KTX2_H

#include <glpick/model.h>

/* Fills pixels of the image's width and height, neither of which is 0. Zstandard needs
 * GPI_HAVE_ZSTD. */
gp_status gpi_decode_ktx2(const gp_image *image, gp_allocator allocator, uint8_t *rgba,
                          gp_error *error);

#endif
