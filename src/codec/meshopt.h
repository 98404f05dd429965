/* The bitstreams of EXT_meshopt_compression and KHR_meshopt_compression. */
#ifndef GPI_CODEC_MESHOPT_H
#define GPI_CODEC_MESHOPT_H

#include "base/simd.h"

#include <glpick/load.h>

/* Writes `count` times `stride` bytes. The stream's mode, filter, count and stride must go
 * together, which the loader has checked. The input may be anything. */
gp_status gpi_meshopt_decode(const gp_meshopt_stream *stream, const uint8_t *input, size_t size,
                             gpi_isa isa, uint8_t *output, gp_error *error);

#endif
