#include "codec/uastc.h"

#include "base/maths.h"

enum { MODE_COUNT = 19, SOLID_MODE = 8, MODE_BITS = 7, MAX_ENDPOINT_VALUES = 18 };

/* For each texel of a block, in rows, the subset whose endpoints it takes. */
typedef char partition[17];

static const partition one_subset[] = {"0000000000000000"};
static const partition two_subsets[] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111",
    "1111111011101100", "0011011101111111", "1110110010000000", "1111111011001000",
    "0000000000010011", "1100100000000000", "0000000101111111", "1111111111101000",
    "1110100000000000", "1111111100000000", "0000111111111111", "1111111111110000",
    "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000",
    "1111011101110011", "0110011001100110", "1111000000001111", "1010101010101010",
    "1111000011110000", "1001001101101100",
};
static const partition two_subsets_of_mode_7[] = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011",
    "1111111100001111", "0100010001000100", "0001001111111111", "0111001100110011",
    "1100000000111100", "0111011100000000", "0000000011101110", "1100000000001100",
    "0111001100000000", "0000000111111111", "1111111111110110", "1100110011001000",
    "1111111110001000", "0011011011001000", "1111011100000000",
};
static const partition three_subsets[] = {
    "0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
    "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
    "2012201220122012", "1111000022221111", "0022001100110022",
};

typedef struct block_mode {
    uint8_t code, code_bits;
    uint8_t hint_bits; /* for transcoders, and skipped here */
    uint8_t channels;  /* 2 is luminance and alpha */
    uint8_t subsets, planes;
    uint8_t radix, endpoint_bits; /* an endpoint value is a trit or a quint, or neither, and bits */
    uint8_t weight_bits;
    uint8_t partition_bits, partition_count;
    const partition *partitions;
} block_mode;

#define PARTITIONS(bits, table) bits, sizeof(table) / sizeof(partition), table

static const block_mode modes[MODE_COUNT] = {
    {0x01, 4, 15, 3, 1, 1, 3, 6, 4, PARTITIONS(0, one_subset)},
    {0x35, 6, 15, 3, 1, 1, 1, 8, 2, PARTITIONS(0, one_subset)},
    {0x1d, 5, 15, 3, 2, 1, 1, 4, 3, PARTITIONS(5, two_subsets)},
    {0x03, 5, 15, 3, 3, 1, 3, 2, 2, PARTITIONS(4, three_subsets)},
    {0x13, 5, 15, 3, 2, 1, 5, 3, 2, PARTITIONS(5, two_subsets)},
    {0x0b, 5, 15, 3, 1, 1, 1, 8, 3, PARTITIONS(0, one_subset)},
    {0x1b, 5, 15, 3, 1, 2, 5, 5, 2, PARTITIONS(0, one_subset)},
    {0x07, 5, 15, 3, 2, 1, 5, 3, 2, PARTITIONS(5, two_subsets_of_mode_7)},
    {0x17, 5, 0, 4, 1, 1, 1, 8, 0, PARTITIONS(0, one_subset)},
    {0x0f, 5, 23, 4, 2, 1, 1, 4, 2, PARTITIONS(5, two_subsets)},
    {0x02, 3, 17, 4, 1, 1, 3, 4, 4, PARTITIONS(0, one_subset)},
    {0x00, 2, 17, 4, 1, 2, 3, 4, 2, PARTITIONS(0, one_subset)},
    {0x06, 3, 17, 4, 1, 1, 3, 6, 3, PARTITIONS(0, one_subset)},
    {0x1f, 5, 23, 4, 1, 2, 1, 8, 1, PARTITIONS(0, one_subset)},
    {0x0d, 5, 23, 4, 1, 1, 1, 8, 2, PARTITIONS(0, one_subset)},
    {0x05, 7, 23, 2, 1, 1, 1, 8, 4, PARTITIONS(0, one_subset)},
    {0x15, 6, 23, 2, 2, 1, 1, 8, 2, PARTITIONS(5, two_subsets)},
    {0x25, 6, 23, 2, 1, 2, 1, 8, 2, PARTITIONS(0, one_subset)},
    {0x09, 4, 15, 3, 1, 1, 1, 5, 5, PARTITIONS(0, one_subset)},
};

typedef struct lookup_tables {
    uint8_t mode_of_code[1 << MODE_BITS]; /* MODE_COUNT where there is none */
    uint8_t endpoints[MODE_COUNT][256];   /* by digit and bits */
    uint8_t weights[MODE_COUNT][32];      /* out of 64 */
} lookup_tables;

static uint32_t replicate(uint32_t value, uint32_t bits, uint32_t wanted)
{
    uint32_t filled = 0, wide = 0;
    for (; filled < wanted; filled += bits) wide = wide << bits | value;
    return wide >> (filled - wanted);
}

/* ASTC's endpoint unquantization, for the five ranges with trits or quints that UASTC has. */
static uint32_t unquantize(uint32_t digit, uint32_t low, uint32_t bits)
{
    uint32_t upper = low >> 1, mirror = low & 1 ? 0x1ff : 0, sum = 0;
    switch (bits) {
    case 2: sum = digit * 93 + upper * 0x116; break;
    case 3: sum = digit * 26 + (upper << 7 | upper << 1 | upper >> 1); break;
    case 4: sum = digit * 22 + (upper << 6 | upper); break;
    case 5: sum = digit * 6 + (upper << 5 | upper >> 3); break;
    default: sum = digit * 5 + (upper << 4 | upper >> 4); break;
    }
    return (mirror & 0x80) | (sum ^ mirror) >> 2;
}

static void fill_tables(lookup_tables *tables)
{
    memset(tables->mode_of_code, MODE_COUNT, sizeof tables->mode_of_code);
    for (uint32_t i = 0; i < MODE_COUNT; i++) {
        const block_mode *mode = &modes[i];
        for (uint32_t code = mode->code; code < 1 << MODE_BITS; code += 1U << mode->code_bits)
            tables->mode_of_code[code] = (uint8_t)i;
        if (i == SOLID_MODE) continue;
        uint32_t bits = mode->endpoint_bits;
        for (uint32_t value = 0; value < (uint32_t)mode->radix << bits; value++)
            tables->endpoints[i][value] =
                (uint8_t)(mode->radix == 1
                              ? replicate(value, bits, 8)
                              : unquantize(value >> bits, value & ((1U << bits) - 1), bits));
        for (uint32_t value = 0; value < 1U << mode->weight_bits; value++) {
            uint32_t weight = replicate(value, mode->weight_bits, 6);
            tables->weights[i][value] = (uint8_t)(weight + (weight > 32));
        }
    }
}

typedef struct block_bits {
    uint64_t low, high;
} block_bits;

/* `count` is at most 32, and may be 0. */
GPI_INLINE uint32_t take(block_bits *bits, uint32_t count)
{
    uint32_t value = (uint32_t)(bits->low & (((uint64_t)1 << count) - 1));
    bits->low = bits->low >> count | bits->high << 1 << (63 - count);
    bits->high >>= count;
    return value;
}

/* Colours have 16 bits a channel here, so that one multiplication weighs all four. */
#define EACH_CHANNEL UINT64_C(0x0001000100010001)

/* Fills each subset's low and high endpoint. */
GPI_INLINE void read_endpoints(block_bits *bits, const block_mode *mode, const uint8_t *unquantized,
                               uint64_t endpoints[3][2])
{
    uint32_t count = 2U * mode->channels * mode->subsets;
    uint8_t digits[MAX_ENDPOINT_VALUES + 2] = {0};
    static const uint8_t bits_of_trits[] = {0, 2, 4, 5, 7, 8};
    for (uint32_t i = 0; mode->radix == 3 && i < count;) {
        uint32_t packed = take(bits, bits_of_trits[count - i < 5 ? count - i : 5]);
        for (int j = 0; j < 5; j++, packed /= 3) digits[i++] = (uint8_t)(packed % 3);
    }
    for (uint32_t i = 0; mode->radix == 5 && i < count;) {
        uint32_t packed = take(bits, 7);
        for (int j = 0; j < 3; j++, packed /= 5) digits[i++] = (uint8_t)(packed % 5);
    }
    const uint8_t *digit = digits;
    for (uint32_t subset = 0; subset < mode->subsets; subset++) {
        uint64_t *pair = endpoints[subset];
        pair[0] = pair[1] = mode->channels == 3 ? (uint64_t)UINT8_MAX << 48 : 0;
        for (uint32_t channel = 0; channel < mode->channels; channel++) {
            uint64_t lanes = mode->channels > 2 ? (uint64_t)1 << 16 * channel
                             : channel == 0     ? EACH_CHANNEL >> 16
                                                : (uint64_t)1 << 48;
            for (int end = 0; end < 2; end++)
                pair[end] |=
                    lanes *
                    unquantized[*digit++ << mode->endpoint_bits | take(bits, mode->endpoint_bits)];
        }
    }
}

/* Endpoints widen to 16 bits by replication whatever the transfer function, as in Basis
 * Universal's own decoder. The specification's rule for sRGB differs by at most one level. */
GPI_INLINE uint32_t interpolate(const uint64_t pair[2], uint32_t weight)
{
    uint64_t sum = pair[0] * (64 - weight) + pair[1] * weight;
    sum += (sum + 32 * EACH_CHANNEL) >> 8 & 0xff * EACH_CHANNEL;
    sum = sum >> 6 & 0xff * EACH_CHANNEL;
    sum |= sum >> 8;
    return (uint32_t)((sum & 0xffff) | (sum >> 16 & 0xffff0000));
}

static void fill_block(uint32_t texels[16], uint32_t color)
{
    for (int i = 0; i < 16; i++) texels[i] = color;
}

/* False for an invalid block. */
static bool decode_block(const lookup_tables *tables, const uint8_t *block, uint32_t texels[16])
{
    uint32_t number = tables->mode_of_code[block[0] % (1 << MODE_BITS)];
    if (number == MODE_COUNT) return false;
    const block_mode *mode = &modes[number];
    block_bits bits;
    memcpy(&bits, block, sizeof bits);
    take(&bits, mode->code_bits + mode->hint_bits);
    if (number == SOLID_MODE) {
        fill_block(texels, take(&bits, 32));
        return true;
    }
    uint32_t pattern = take(&bits, mode->partition_bits);
    if (pattern >= mode->partition_count) return false;
    uint32_t second_plane = 0; /* a mask of the channel that has weights of its own */
    if (mode->planes == 2) second_plane = 0xffU << 8 * (mode->channels == 2 ? 3 : take(&bits, 2));
    uint64_t endpoints[3][2];
    read_endpoints(&bits, mode, tables->endpoints[number], endpoints);

    const uint8_t *weights = tables->weights[number];
    const char *subsets = mode->partitions[pattern];
    uint32_t unseen = 7, weight_bits = mode->weight_bits;
    for (int i = 0; i < 16; i++) {
        /* The highest bit of a subset's first weight is zero, and is left out. */
        uint32_t subset = (uint32_t)(subsets[i] - '0');
        uint32_t width = weight_bits - (unseen >> subset & 1);
        unseen &= ~(1U << subset);
        uint32_t texel = interpolate(endpoints[subset], weights[take(&bits, width)]);
        if (second_plane)
            texel = (texel & ~second_plane) |
                    (interpolate(endpoints[0], weights[take(&bits, width)]) & second_plane);
        texels[i] = texel;
    }
    return true;
}

void gpi_uastc_decode(const uint8_t *blocks, const gpi_rgba_image *image)
{
    const uint32_t magenta = 0xffff00ff;
    lookup_tables tables;
    fill_tables(&tables);
    for (uint32_t y = 0; y < image->height; y += 4) {
        for (uint32_t x = 0; x < image->width; x += 4, blocks += GPI_UASTC_BLOCK_SIZE) {
            uint32_t texels[16];
            if (!decode_block(&tables, blocks, texels)) fill_block(texels, magenta);
            gpi_write_block(image, x, y, texels);
        }
    }
}
