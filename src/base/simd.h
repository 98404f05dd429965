/* The vector wrapper. Arithmetic and comparisons are the compiler's vector operators; the few
 * operations that it lowers badly are intrinsics here.
 *
 * `f4` always has four lanes. `fw` has GPI_WIDTH: eight under AVX2, else four. A file named
 * *.simd.c is compiled once for each instruction set, and names its exports with GPI_KERNEL. */
#ifndef GPI_BASE_SIMD_H
#define GPI_BASE_SIMD_H

#include "base/maths.h"

#include <string.h>

#if defined(GPI_SIMD_SCALAR)
#define GPI_SIMD_NAME "scalar"
#elif defined(__SSE2__)
#include <emmintrin.h>
#define GPI_SSE2
#if defined(__AVX2__) && defined(__FMA__)
#include <immintrin.h> /* only here: it is most of the time that a file takes to compile */
#define GPI_AVX2
#define GPI_SIMD_NAME "avx2"
#else
#define GPI_SIMD_NAME "sse2"
#endif
#elif defined(__aarch64__)
#include <arm_neon.h>
#define GPI_NEON
#define GPI_SIMD_NAME "neon"
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define GPI_WASM
#define GPI_SIMD_NAME "wasm"
#else
#define GPI_SIMD_NAME "scalar"
#endif

#if defined(GPI_SIMD_SCALAR)
#define GPI_KERNEL(name) name##_scalar
#elif defined(GPI_SIMD_AVX2)
#define GPI_KERNEL(name) name##_avx2
#else
#define GPI_KERNEL(name) name##_baseline
#endif

/* Declares the builds of a kernel, and takes the address of the one for a gpi_isa. */
#define GPI_DECLARE_KERNEL(type, name) extern type name##_baseline, name##_avx2, name##_scalar
#if defined(GPI_HAVE_AVX2)
#define GPI_CHOOSE_KERNEL(isa, name)                                                               \
    ((isa) == GPI_ISA_AVX2     ? &name##_avx2                                                      \
     : (isa) == GPI_ISA_SCALAR ? &name##_scalar                                                    \
                               : &name##_baseline)
#elif defined(GPI_HAVE_SCALAR)
#define GPI_CHOOSE_KERNEL(isa, name) ((isa) == GPI_ISA_SCALAR ? &name##_scalar : &name##_baseline)
#else
#define GPI_CHOOSE_KERNEL(isa, name) ((void)(isa), &name##_baseline)
#endif

typedef enum gpi_isa { GPI_ISA_BASELINE, GPI_ISA_AVX2, GPI_ISA_SCALAR } gpi_isa;

static inline gpi_isa gpi_best_isa(void)
{
#ifdef GPI_HAVE_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        return GPI_ISA_AVX2;
#endif
    return GPI_ISA_BASELINE;
}

GPI_INLINE void gpi_prefetch(const void *address, size_t size)
{
    for (size_t offset = 0; offset < size; offset += 64)
        __builtin_prefetch((const char *)address + offset);
}

typedef float f4 __attribute__((vector_size(16)));
typedef int32_t i4 __attribute__((vector_size(16)));
typedef double d4 __attribute__((vector_size(32)));

GPI_INLINE f4 f4_splat(float value)
{
    return (f4){value, value, value, value};
}
GPI_INLINE f4 f4_abs(f4 a)
{
    return (f4)((i4)a & INT32_MAX);
}
GPI_INLINE f4 f4_select(i4 mask, f4 yes, f4 no)
{
    return (f4)((mask & (i4)yes) | (~mask & (i4)no));
}
GPI_INLINE void f4_store(void *to, f4 value)
{
    memcpy(to, &value, sizeof value);
}

GPI_INLINE f4 f4_load(const void *from)
{
    f4 value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* Reads twelve bytes; the last lane is zero. */
GPI_INLINE f4 f4_load3(const void *from)
{
    float z;
    memcpy(&z, (const char *)from + 8, sizeof z);
#if defined(GPI_SSE2)
    return _mm_movelh_ps((f4)_mm_loadl_epi64(from), _mm_set_ss(z));
#elif defined(GPI_WASM)
    return (f4)wasm_f32x4_replace_lane(wasm_v128_load64_zero(from), 2, z);
#else
    float xy[2];
    memcpy(xy, from, sizeof xy);
    return (f4){xy[0], xy[1], z, 0};
#endif
}

/* Minimum and maximum give `b` where either is NaN, on every instruction set. */
GPI_INLINE f4 f4_min(f4 a, f4 b)
{
#if defined(GPI_SSE2)
    return _mm_min_ps(a, b);
#elif defined(GPI_WASM)
    return (f4)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return f4_select(a < b, a, b);
#endif
}

GPI_INLINE f4 f4_max(f4 a, f4 b)
{
#if defined(GPI_SSE2)
    return _mm_max_ps(a, b);
#elif defined(GPI_WASM)
    return (f4)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return f4_select(a > b, a, b);
#endif
}

GPI_INLINE f4 f4_sqrt(f4 a)
{
#if defined(GPI_SSE2)
    return _mm_sqrt_ps(a);
#elif defined(GPI_NEON)
    return vsqrtq_f32(a);
#elif defined(GPI_WASM)
    return (f4)wasm_f32x4_sqrt((v128_t)a);
#else
    return (f4){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

/* a * b + c, fused where the instruction set can: only for kernels that find candidates. */
GPI_INLINE f4 f4_madd(f4 a, f4 b, f4 c)
{
#if defined(GPI_AVX2)
    return _mm_fmadd_ps(a, b, c);
#elif defined(GPI_NEON)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

/* The sums of neighbouring lanes: two of `a`, then two of `b`. */
GPI_INLINE f4 f4_add_pairs(f4 a, f4 b)
{
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

/* The least lane of each, in the first three lanes. */
GPI_INLINE f4 f4_min_each(f4 a, f4 b, f4 c)
{
    f4 ab = f4_min(__builtin_shufflevector(a, b, 0, 4, 1, 5),
                   __builtin_shufflevector(a, b, 2, 6, 3, 7));
    f4 cc = f4_min(c, __builtin_shufflevector(c, c, 2, 3, 0, 1));
    return f4_min(__builtin_shufflevector(ab, cc, 0, 1, 4, 4),
                  __builtin_shufflevector(ab, cc, 2, 3, 5, 5));
}

/* One bit for each lane of a comparison's result. */
GPI_INLINE uint32_t i4_bits(i4 mask)
{
#if defined(GPI_SSE2)
    return (uint32_t)_mm_movemask_ps((f4)mask);
#elif defined(GPI_WASM)
    return wasm_i32x4_bitmask((v128_t)mask);
#elif defined(GPI_NEON)
    return (uint32_t)vaddvq_s32(mask & (i4){1, 2, 4, 8});
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

#if defined(GPI_AVX2)
#define GPI_WIDTH 8
typedef float fw __attribute__((vector_size(32)));
typedef int32_t iw __attribute__((vector_size(32)));
GPI_INLINE fw fw_splat(float value)
{
    return _mm256_set1_ps(value);
}
GPI_INLINE fw fw_min(fw a, fw b)
{
    return _mm256_min_ps(a, b);
}
GPI_INLINE fw fw_max(fw a, fw b)
{
    return _mm256_max_ps(a, b);
}
GPI_INLINE fw fw_madd(fw a, fw b, fw c)
{
    return _mm256_fmadd_ps(a, b, c);
}
GPI_INLINE uint32_t iw_bits(iw mask)
{
    return (uint32_t)_mm256_movemask_ps((fw)mask);
}
#else
#define GPI_WIDTH 4
typedef f4 fw;
typedef i4 iw;
GPI_INLINE fw fw_splat(float value)
{
    return f4_splat(value);
}
GPI_INLINE fw fw_min(fw a, fw b)
{
    return f4_min(a, b);
}
GPI_INLINE fw fw_max(fw a, fw b)
{
    return f4_max(a, b);
}
GPI_INLINE fw fw_madd(fw a, fw b, fw c)
{
    return f4_madd(a, b, c);
}
GPI_INLINE uint32_t iw_bits(iw mask)
{
    return i4_bits(mask);
}
#endif

GPI_INLINE fw fw_select(iw mask, fw yes, fw no)
{
#if defined(GPI_AVX2)
    return _mm256_blendv_ps(no, yes, (fw)mask);
#else
    return f4_select(mask, yes, no);
#endif
}

GPI_INLINE fw fw_abs(fw a)
{
    return (fw)((iw)a & INT32_MAX);
}
GPI_INLINE void fw_store(void *to, fw value)
{
    memcpy(to, &value, sizeof value);
}

GPI_INLINE fw fw_load(const void *from)
{
    fw value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* The group of four lanes with this number, which is a constant, in an array of vectors. */
GPI_INLINE f4 fw_quad(const fw *vectors, int quad)
{
#if defined(GPI_AVX2)
    return quad % 2 ? _mm256_extractf128_ps(vectors[quad / 2], 1)
                    : _mm256_castps256_ps128(vectors[quad / 2]);
#else
    return vectors[quad];
#endif
}

/* Writes a byte for each lane. Lanes must be below 128. */
GPI_INLINE void iw_store_u8(uint8_t *to, iw values)
{
#if defined(GPI_AVX2)
    __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)values),
                                     _mm256_extracti128_si256((__m256i)values, 1));
    _mm_storel_epi64((void *)to, _mm_packs_epi16(shorts, shorts));
#else
    typedef uint8_t bytes __attribute__((vector_size(4)));
    bytes narrow = __builtin_convertvector(values, bytes);
    memcpy(to, &narrow, sizeof narrow);
#endif
}

/* Reads three floats from each of GPI_WIDTH places, into a vector for each coordinate. */
GPI_INLINE void fw_load_points(const uint8_t *const *from, fw xyz[3])
{
#if defined(GPI_AVX2)
    /* Broadcasts and blends are cheaper than shuffles. */
    __m256 pairs[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        double halves[4];
        const uint8_t *const *two = from + (i & 1) * 2;
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++) memcpy(&halves[j], two[(j & 1) + (j & 2) * 2] + (i & 2) * 2, 8);
        __m256d low = _mm256_blend_pd(_mm256_set1_pd(halves[0]), _mm256_set1_pd(halves[1]), 2);
        __m256d high = _mm256_blend_pd(_mm256_set1_pd(halves[2]), _mm256_set1_pd(halves[3]), 8);
        pairs[i] = (__m256)_mm256_blend_pd(low, high, 12);
    }
    xyz[0] = _mm256_shuffle_ps(pairs[0], pairs[1], 0x88);
    xyz[1] = _mm256_shuffle_ps(pairs[0], pairs[1], 0xdd);
    xyz[2] = _mm256_shuffle_ps(pairs[2], pairs[3], 0xdd);
#else
    f4 a = f4_load3(from[0]), b = f4_load3(from[1]), c = f4_load3(from[2]), d = f4_load3(from[3]);
    f4 xy01 = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    f4 xy23 = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    xyz[0] = __builtin_shufflevector(xy01, xy23, 0, 1, 4, 5);
    xyz[1] = __builtin_shufflevector(xy01, xy23, 2, 3, 6, 7);
    xyz[2] = __builtin_shufflevector(__builtin_shufflevector(a, b, 2, 6, 3, 7),
                                     __builtin_shufflevector(c, d, 2, 6, 3, 7), 0, 1, 4, 5);
#endif
}

/* In each lane, the entry of a table of eight that the lowest three bits of `at` name. */
GPI_INLINE fw fw_lookup8(const fw table[8 / GPI_WIDTH], iw at)
{
#if defined(GPI_AVX2)
    return _mm256_permutevar8x32_ps(table[0], (__m256i)at);
#elif defined(GPI_WASM)
    v128_t bytes = (v128_t)((at & 7) * 0x04040404 + 0x03020100);
    return (fw)(wasm_i8x16_swizzle((v128_t)table[0], bytes) |
                wasm_i8x16_swizzle((v128_t)table[1], wasm_i8x16_sub(bytes, wasm_i8x16_splat(16))));
#elif defined(GPI_NEON)
    uint8x16x2_t both = {{(uint8x16_t)table[0], (uint8x16_t)table[1]}};
    return (fw)vqtbl2q_u8(both, (uint8x16_t)((at & 7) * 0x04040404 + 0x03020100));
#else
    float entries[8];
    memcpy(entries, table, sizeof entries);
    at &= 7;
    return (fw){entries[at[0]], entries[at[1]], entries[at[2]], entries[at[3]]};
#endif
}

#endif
