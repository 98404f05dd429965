/* meshopt's mode 0, in versions 0 and 1. */
#ifndef GPI_CODEC_MESHOPT_ATTRIBUTES_H
#define GPI_CODEC_MESHOPT_ATTRIBUTES_H

#include "base/simd.h"

/* The input's header byte is sound, and the stride is a multiple of 4 up to 256. */
typedef bool gpi_meshopt_attribute_decoder(const uint8_t *input, size_t size, uint32_t count,
                                           uint32_t stride, uint8_t *output);
GPI_DECLARE_KERNEL(gpi_meshopt_attribute_decoder, gpi_meshopt_decode_attributes);

#endif
