/* Vectors of sixteen bytes, beside simd.h's floats. */
#ifndef GPI_BASE_SIMD_BYTES_H
#define GPI_BASE_SIMD_BYTES_H

#include "base/simd.h"

typedef uint8_t u8x16 __attribute__((vector_size(16)));
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));

GPI_INLINE u8x16 u8x16_load(const void *from)
{
    u8x16 value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* Interleave the low or the high halves of two vectors. */
GPI_INLINE u8x16 u8x16_zip_low(u8x16 a, u8x16 b)
{
    return __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}
GPI_INLINE u8x16 u8x16_zip_high(u8x16 a, u8x16 b)
{
    return __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15,
                                   31);
}
GPI_INLINE u16x8 u16x8_zip_low(u16x8 a, u16x8 b)
{
    return __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}
GPI_INLINE u16x8 u16x8_zip_high(u16x8 a, u16x8 b)
{
    return __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

/* Moves each byte up by a constant number of lanes, and fills in zeros. */
#define U8X16_SHIFT_UP(value, n)                                                                   \
    __builtin_shufflevector((u8x16){0}, (u8x16)(value), 16 - (n), 17 - (n), 18 - (n), 19 - (n),    \
                            20 - (n), 21 - (n), 22 - (n), 23 - (n), 24 - (n), 25 - (n), 26 - (n),  \
                            27 - (n), 28 - (n), 29 - (n), 30 - (n), 31 - (n))

/* Replaces the lanes where `mask` is set by consecutive bytes of `from`, which has at least 16.
 * Returns how many it took. */
GPI_INLINE uint32_t u8x16_expand(u8x16 *values, u8x16 mask, const uint8_t *from)
{
#if defined(GPI_AVX2) || defined(GPI_NEON) || defined(GPI_WASM)
    u8x16 sums = mask & 1;
    sums += U8X16_SHIFT_UP(sums, 1);
    sums += U8X16_SHIFT_UP(sums, 2);
    sums += U8X16_SHIFT_UP(sums, 4);
    sums += U8X16_SHIFT_UP(sums, 8);
    u8x16 places = (sums - 1) | ~mask; /* one that is out of range gives zero */
#if defined(GPI_AVX2)
    u8x16 taken = (u8x16)_mm_shuffle_epi8((__m128i)u8x16_load(from), (__m128i)places);
    uint32_t count = (uint32_t)__builtin_popcount((uint32_t)_mm_movemask_epi8((__m128i)mask));
#elif defined(GPI_NEON)
    u8x16 taken = vqtbl1q_u8(u8x16_load(from), places);
    uint32_t count = sums[15];
#else
    u8x16 taken = (u8x16)wasm_i8x16_swizzle((v128_t)u8x16_load(from), (v128_t)places);
    uint32_t count = (uint32_t)__builtin_popcount(wasm_i8x16_bitmask((v128_t)mask));
#endif
    *values = (*values & ~mask) | taken;
#else
    uint32_t count = 0;
    for (int i = 0; i < 16; i++)
        if (mask[i]) (*values)[i] = from[count++];
#endif
    return count;
}

#endif
