/* Each filter takes four elements at a time, with a vector for each of their components. */
#include "codec/meshopt_filters.h"

#include "base/simd_bytes.h"

typedef struct elements {
    i4 x, y, z, w;
} elements;

GPI_INLINE i4 signed_field(u32x4 words, int first, int bits)
{
    return (i4)(words << (32 - first - bits)) >> (32 - bits);
}

/* Components are `bits` wide, which is 8 or 16, and are read as signed. */
GPI_INLINE elements load(const uint8_t *from, int bits)
{
    u32x4 xy = (u32x4)u8x16_load(from), zw = xy >> 16;
    if (bits == 16) {
        u32x4 second = (u32x4)u8x16_load(from + 16);
        zw = __builtin_shufflevector(xy, second, 1, 3, 5, 7);
        xy = __builtin_shufflevector(xy, second, 0, 2, 4, 6);
    }
    return (elements){signed_field(xy, 0, bits), signed_field(xy, bits, bits),
                      signed_field(zw, 0, bits), signed_field(zw, bits, bits)};
}

GPI_INLINE void store(uint8_t *to, int bits, elements values)
{
    uint32_t mask = (1U << bits) - 1;
    u32x4 xy = ((u32x4)values.x & mask) | ((u32x4)values.y & mask) << bits;
    u32x4 zw = ((u32x4)values.z & mask) | (u32x4)values.w << bits;
    if (bits == 8) {
        f4_store(to, (f4)(xy | zw << 16));
    } else {
        f4_store(to, (f4)__builtin_shufflevector(xy, zw, 0, 4, 1, 5));
        f4_store(to + 16, (f4)__builtin_shufflevector(xy, zw, 2, 6, 3, 7));
    }
}

GPI_INLINE f4 to_float(i4 values)
{
    return __builtin_convertvector(values, f4);
}

/* `value`, negated where `sign` is negative. */
GPI_INLINE f4 flip_by(f4 value, f4 sign)
{
    return (f4)((i4)value ^ ((i4)sign & INT32_MIN));
}

/* Halves round away from zero. */
GPI_INLINE i4 to_nearest(f4 values)
{
    return __builtin_convertvector(values + flip_by(f4_splat(0.5F), values), i4);
}

GPI_INLINE void undo_octahedral(uint8_t *data, int bits)
{
    elements in = load(data, bits);
    f4 x = to_float(in.x), y = to_float(in.y), z = to_float(in.z) - f4_abs(x) - f4_abs(y);
    f4 fold = f4_min(z, f4_splat(0));
    x += flip_by(fold, x);
    y += flip_by(fold, y);
    f4 length = f4_sqrt(f4_max(x * x + y * y + z * z, f4_splat(1)));
    f4 scale = (float)((1 << (bits - 1)) - 1) / length;
    store(data, bits,
          (elements){to_nearest(x * scale), to_nearest(y * scale), to_nearest(z * scale), in.w});
}

GPI_INLINE void undo_quaternion(uint8_t *data)
{
    elements in = load(data, 16);
    f4 scale = 0.70710678F / to_float(in.w | 3);
    f4 x = to_float(in.x) * scale, y = to_float(in.y) * scale, z = to_float(in.z) * scale;
    f4 w = f4_sqrt(f4_max(1 - x * x - y * y - z * z, f4_splat(0)));
    store(data, 16,
          (elements){to_nearest(w * INT16_MAX), to_nearest(x * INT16_MAX),
                     to_nearest(y * INT16_MAX), to_nearest(z * INT16_MAX)});
    /* The component that was left out goes back to its place, and the others follow it round. */
    for (int i = 0; i < 4; i++, data += sizeof(uint64_t)) {
        uint64_t all = 0;
        memcpy(&all, data, sizeof all);
        int turn = 16 * (in.w[i] & 3);
        all = all << turn | all >> ((64 - turn) & 63);
        memcpy(data, &all, sizeof all);
    }
}

GPI_INLINE void undo_exponential(uint8_t *data)
{
    u32x4 words = (u32x4)u8x16_load(data);
    f4 power = (f4)((u32x4)(signed_field(words, 24, 8) + 127) << 23);
    f4_store(data, power * to_float(signed_field(words, 0, 24)));
}

GPI_INLINE i4 scale_color(i4 value, f4 scale, int32_t most)
{
    return to_nearest(f4_min(f4_max(to_float(value) * scale, f4_splat(0)), f4_splat((float)most)));
}

GPI_INLINE void undo_color(uint8_t *data, int bits)
{
    elements in = load(data, bits);
    int32_t most = (1 << bits) - 1;
    i4 luma = in.x & most, orange = in.y, green = in.z, alpha = in.w & most;
    /* Alpha's highest set bit gives the precision of all four. */
    i4 one = alpha | 1;
    for (int shift = 1; shift < bits; shift *= 2) one |= one >> shift;
    alpha &= one >> 1;
    f4 scale = (float)most / to_float(one);
    store(data, bits,
          (elements){scale_color(luma + orange - green, scale, most),
                     scale_color(luma + green, scale, most),
                     scale_color(luma - orange - green, scale, most),
                     scale_color(alpha << 1 | (alpha & 1), scale, most)});
}

#define FOR_EACH_STEP(step) for (uint8_t *at = data; at < data + size; at += (step))

static void undo(gpi_meshopt_filter filter, uint8_t *data, size_t size, uint32_t stride)
{
    if (filter == GPI_MESHOPT_EXPONENTIAL) FOR_EACH_STEP(16) undo_exponential(at);
    else if (filter == GPI_MESHOPT_QUATERNION) FOR_EACH_STEP(32) undo_quaternion(at);
    else if (filter == GPI_MESHOPT_COLOR && stride == 4) FOR_EACH_STEP(16) undo_color(at, 8);
    else if (filter == GPI_MESHOPT_COLOR) FOR_EACH_STEP(32) undo_color(at, 16);
    else if (stride == 4) FOR_EACH_STEP(16) undo_octahedral(at, 8);
    else FOR_EACH_STEP(32) undo_octahedral(at, 16);
}

void gpi_meshopt_apply_filter(gpi_meshopt_filter filter, uint8_t *data, uint32_t count,
                              uint32_t stride)
{
    uint8_t padded[32] = {0};
    size_t size = (size_t)count * stride, rest = size % sizeof padded;
    undo(filter, data, size - rest, stride);
    memcpy(padded, data + size - rest, rest);
    undo(filter, padded, sizeof padded, stride);
    memcpy(data + size - rest, padded, rest);
}
