/* ETC1S under BasisLZ, as the KTX 2.0 specification's annexes define it. */
#ifndef GPI_CODEC_ETC1S_H
#define GPI_CODEC_ETC1S_H

#include "codec/texel_block.h"

/* Decodes the first of a file's `image_count` images, from the file's global data and the bytes of
 * its first level. A second slice, where there is one, goes to alpha. Fails with
 * GP_ERROR_FORMAT or GP_ERROR_MEMORY. */
gp_status gpi_etc1s_decode(gpi_byte_range global, uint32_t image_count, gpi_byte_range level,
                           bool two_slices, gp_allocator allocator, const gpi_rgba_image *image);

#endif
