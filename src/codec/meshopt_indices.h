/* meshopt's modes 1 and 2. The input's header byte is sound, and the stride is 2 or 4. */
#ifndef GPI_CODEC_MESHOPT_INDICES_H
#define GPI_CODEC_MESHOPT_INDICES_H

#include <glpick/base.h>

/* `count` is a multiple of 3. */
bool gpi_meshopt_decode_triangles(const uint8_t *input, size_t size, uint32_t count,
                                  uint32_t stride, uint8_t *output);
bool gpi_meshopt_decode_indices(const uint8_t *input, size_t size, uint32_t count, uint32_t stride,
                                uint8_t *output);

#endif
