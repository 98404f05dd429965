/* Elements come in blocks. A block has a plane of deltas for each byte of the element, packed in
 * groups of 16, and four planes make a channel. */
#include "codec/meshopt_attributes.h"

#include "base/simd_bytes.h"

enum { GROUP = 16, BLOCK_ELEMENTS = 256, BLOCK_BYTES = 8192, MAX_STRIDE = 256 };

/* How a plane is stored: version 1's four control modes, and version 0's only way. */
enum { NARROW_GROUPS, WIDE_GROUPS, ALL_ZERO, LITERAL, VERSION_0_GROUPS };
enum { BYTE_DELTAS, SHORT_DELTAS, XOR_DELTAS };

/* Reads at most 24 bytes, which is also the least size of the tail. */
GPI_INLINE const uint8_t *unpack_group(const uint8_t *at, uint32_t bits, u8x16 *group)
{
    static const u8x16 bit_of_lane = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    u8x16 values = u8x16_load(at), escaped = {0};
    switch (bits) {
    case 0: *group = (u8x16){0}; return at;
    case 1:
        for (int i = 0; i < 3; i++) values = u8x16_zip_low(values, values);
        escaped = (u8x16)((values & bit_of_lane) == bit_of_lane);
        values = escaped;
        at += 2;
        break;
    case 2:
        values = u8x16_zip_low((u8x16)((u16x8)values >> 4), values);
        values = u8x16_zip_low((u8x16)((u16x8)values >> 2), values) & 3;
        escaped = (u8x16)(values == 3);
        at += 4;
        break;
    case 4:
        values = u8x16_zip_low((u8x16)((u16x8)values >> 4), values) & 15;
        escaped = (u8x16)(values == 15);
        at += 8;
        break;
    default: *group = values; return at + GROUP;
    }
    at += u8x16_expand(&values, escaped, at);
    *group = values;
    return at;
}

/* Returns where the plane ends, or NULL where that is past the `tail`. */
static const uint8_t *unpack_plane(const uint8_t *at, const uint8_t *tail, uint32_t control,
                                   uint32_t count, u8x16 *plane)
{
    uint32_t groups = (count + GROUP - 1) / GROUP;
    if (control == ALL_ZERO) {
        memset(plane, 0, groups * sizeof *plane);
        return at;
    }
    size_t room = (size_t)(tail - at);
    if (control == LITERAL) {
        if (room < count) return NULL;
        memcpy(plane, at, groups * sizeof *plane);
        return at + count;
    }
    /* A hexadecimal digit for each value of a group's two header bits. */
    uint32_t widths = control == NARROW_GROUPS ? 0x4210 : control == WIDE_GROUPS ? 0x8421 : 0x8420;
    uint32_t header = 0, header_size = (groups + 3) / 4;
    if (room < header_size) return NULL;
    memcpy(&header, at, sizeof header);
    at += header_size;
    for (uint32_t i = 0; i < groups; i++, header >>= 2) {
        at = unpack_group(at, widths >> 4 * (header & 3) & 15, &plane[i]);
        if (at > tail) return NULL;
    }
    return at;
}

/* Four elements' values of a channel, from their deltas and the value before them. */
GPI_INLINE u32x4 accumulate(u16x8 deltas, u32x4 before, int mode, uint32_t rotation)
{
    if (mode == BYTE_DELTAS) {
        u8x16 sums = ((u8x16)(deltas >> 1) & 127) ^ -((u8x16)deltas & 1);
        sums += U8X16_SHIFT_UP(sums, 4);
        return (u32x4)(sums + U8X16_SHIFT_UP(sums, 8) + (u8x16)before);
    }
    if (mode == SHORT_DELTAS) {
        u16x8 sums = deltas >> 1 ^ -(deltas & 1);
        sums += (u16x8)U8X16_SHIFT_UP(sums, 4);
        return (u32x4)(sums + (u16x8)U8X16_SHIFT_UP(sums, 8) + (u16x8)before);
    }
    u32x4 sums = (u32x4)deltas >> rotation | (u32x4)deltas << ((32 - rotation) & 31);
    sums ^= (u32x4)U8X16_SHIFT_UP(sums, 4);
    return sums ^ (u32x4)U8X16_SHIFT_UP(sums, 8) ^ before;
}

typedef struct channel {
    u8x16 planes[4][BLOCK_ELEMENTS / GROUP];
} channel;

/* Writes whole groups, and returns the last value. */
GPI_INLINE uint32_t write_channel(const channel *deltas, uint32_t count, uint32_t last, int mode,
                                  uint32_t rotation, uint32_t stride, uint8_t *to)
{
    u32x4 before = {last, last, last, last};
    for (uint32_t i = 0; i * GROUP < count; i++) {
        u8x16 a = deltas->planes[0][i], b = deltas->planes[1][i];
        u8x16 c = deltas->planes[2][i], d = deltas->planes[3][i];
        u16x8 ab_low = (u16x8)u8x16_zip_low(a, b), ab_high = (u16x8)u8x16_zip_high(a, b);
        u16x8 cd_low = (u16x8)u8x16_zip_low(c, d), cd_high = (u16x8)u8x16_zip_high(c, d);
        u16x8 quads[4] = {u16x8_zip_low(ab_low, cd_low), u16x8_zip_high(ab_low, cd_low),
                          u16x8_zip_low(ab_high, cd_high), u16x8_zip_high(ab_high, cd_high)};
#pragma GCC unroll 4
        for (int quad = 0; quad < 4; quad++) {
            u32x4 values = accumulate(quads[quad], before, mode, rotation);
#pragma GCC unroll 4
            for (int lane = 0; lane < 4; lane++, to += stride)
                memcpy(to, &(uint32_t){values[lane]}, sizeof(uint32_t));
            before = __builtin_shufflevector(values, values, 3, 3, 3, 3);
        }
    }
    return before[0];
}

typedef struct decoder {
    const uint8_t *at, *tail;
    const uint8_t *modes; /* of each channel; NULL in version 0 */
    uint32_t stride;
    uint32_t last[MAX_STRIDE / 4];
} decoder;

static bool decode_block(decoder *stream, uint32_t count, uint8_t *to)
{
    uint32_t stride = stream->stride;
    const uint8_t *controls = stream->at;
    if (stream->modes && (size_t)(stream->tail - stream->at) < stride / 4) return false;
    if (stream->modes) stream->at += stride / 4;
    for (uint32_t i = 0; i < stride / 4; i++, to += 4) {
        channel deltas;
        for (int byte = 0; byte < 4; byte++) {
            uint32_t control = stream->modes ? controls[i] >> 2 * byte & 3 : VERSION_0_GROUPS;
            stream->at =
                unpack_plane(stream->at, stream->tail, control, count, deltas.planes[byte]);
            if (!stream->at) return false;
        }
        uint32_t mode = stream->modes ? stream->modes[i] : BYTE_DELTAS, *last = &stream->last[i];
        if (mode == BYTE_DELTAS)
            *last = write_channel(&deltas, count, *last, BYTE_DELTAS, 0, stride, to);
        else if (mode == SHORT_DELTAS)
            *last = write_channel(&deltas, count, *last, SHORT_DELTAS, 0, stride, to);
        else if ((mode & 15) == XOR_DELTAS)
            *last = write_channel(&deltas, count, *last, XOR_DELTAS, mode >> 4, stride, to);
        else return false;
    }
    return true;
}

bool GPI_KERNEL(gpi_meshopt_decode_attributes)(const uint8_t *input, size_t size, uint32_t count,
                                               uint32_t stride, uint8_t *output)
{
    bool version_1 = input[0] & 1;
    size_t tail = stride + (version_1 ? stride / 4 : 0), least_tail = version_1 ? 24 : 32;
    size_t padded_tail = tail < least_tail ? least_tail : tail;
    if (size <= padded_tail) return false;
    const uint8_t *first_element = input + size - tail;
    decoder stream = {.at = input + 1,
                      .tail = input + size - padded_tail,
                      .modes = version_1 ? first_element + stride : NULL,
                      .stride = stride};
    memcpy(stream.last, first_element, stride);

    uint32_t block = BLOCK_BYTES / stride / GROUP * GROUP;
    if (block > BLOCK_ELEMENTS) block = BLOCK_ELEMENTS;
    for (; count >= block; count -= block, output += (size_t)block * stride)
        if (!decode_block(&stream, block, output)) return false;
    if (count) {
        uint8_t whole_groups[BLOCK_BYTES];
        if (!decode_block(&stream, count, whole_groups)) return false;
        memcpy(output, whole_groups, (size_t)count * stride);
    }
    return stream.at == stream.tail;
}
