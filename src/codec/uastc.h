/* UASTC, as the Khronos Data Format Specification defines it. */
#ifndef GPI_CODEC_UASTC_H
#define GPI_CODEC_UASTC_H

#include "codec/texel_block.h"

enum { GPI_UASTC_BLOCK_SIZE = 16 };

/* Reads a block for every 4 by 4 texels. Invalid ones come out magenta, as specified. */
void gpi_uastc_decode(const uint8_t *blocks, const gpi_rgba_image *image);

#endif
