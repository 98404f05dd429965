/* BasisLZ's bit streams and their canonical Huffman codes. */
#ifndef GPI_CODEC_HUFFMAN_H
#define GPI_CODEC_HUFFMAN_H

#include "codec/texel_block.h"

/* Bits come lowest first. Past the end they are zeros, so a decoder may check now and then. */
typedef struct gpi_bit_reader {
    gpi_byte_range bytes;
    uint64_t position;
    bool invalid; /* set by whoever finds the stream so */
} gpi_bit_reader;

static inline bool gpi_bits_are_sound(const gpi_bit_reader *reader)
{
    return !reader->invalid && reader->position <= (uint64_t)8 * reader->bytes.size;
}

/* At least the next 25 bits. */
static inline uint32_t gpi_peek_bits(const gpi_bit_reader *reader)
{
    uint64_t at = reader->position / 8;
    uint32_t word = 0;
    if (at + 4 <= reader->bytes.size) memcpy(&word, reader->bytes.data + at, 4);
    else if (at < reader->bytes.size)
        memcpy(&word, reader->bytes.data + at, reader->bytes.size - (size_t)at);
    return word >> reader->position % 8;
}

static inline uint32_t gpi_read_bits(gpi_bit_reader *reader, uint32_t count)
{
    uint32_t value = gpi_peek_bits(reader) & ((1U << count) - 1);
    reader->position += count;
    return value;
}

enum { GPI_HUFFMAN_MAX_LENGTH = 16, GPI_HUFFMAN_QUICK_BITS = 11, GPI_HUFFMAN_SYMBOLS = 1 << 14 };

typedef struct gpi_huffman {
    /* By the next bits: the symbol times 256 plus its length, or 0 where the code is longer. */
    uint32_t quick[1 << GPI_HUFFMAN_QUICK_BITS];
    uint16_t counts[GPI_HUFFMAN_MAX_LENGTH + 1]; /* of the codes of each length */
    uint16_t symbols[GPI_HUFFMAN_SYMBOLS];       /* in the order of their codes */
} gpi_huffman;

/* A table that is not sound makes the reader invalid, and is still safe to use. */
void gpi_read_huffman(gpi_bit_reader *reader, gpi_huffman *table);

/* Gives 0, and makes the reader invalid, where no symbol has the code. */
uint32_t gpi_read_long_symbol(gpi_bit_reader *reader, const gpi_huffman *table);

static inline uint32_t gpi_read_symbol(gpi_bit_reader *reader, const gpi_huffman *table)
{
    uint32_t entry = table->quick[gpi_peek_bits(reader) % (1 << GPI_HUFFMAN_QUICK_BITS)];
    if (!entry) return gpi_read_long_symbol(reader, table);
    reader->position += entry & 0xff;
    return entry >> 8;
}

#endif
