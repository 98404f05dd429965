#ifndef TEST_NATIVE_DRACO_H
#define TEST_NATIVE_DRACO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Compresses triangles to 16 bits a coordinate, with the positions as attribute 0. A speed of 10
 * keeps their order. Returns the stream's size, or 0 where it does not fit. */
size_t test_encode_draco(const float *positions, const uint32_t *indices, uint32_t triangle_count,
                         int speed, uint8_t *stream, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
