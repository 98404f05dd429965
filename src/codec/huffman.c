#include "codec/huffman.h"

static uint32_t reverse_bits(uint32_t code, uint32_t length)
{
    uint32_t reversed = 0;
    for (; length; length--, code >>= 1) reversed = reversed << 1 | (code & 1);
    return reversed;
}

/* Assigns codes as Deflate does. False where the lengths ask for more codes than there are. */
static bool build(gpi_huffman *table, const uint8_t *lengths, uint32_t count)
{
    memset(table->quick, 0, sizeof table->quick);
    memset(table->counts, 0, sizeof table->counts);
    for (uint32_t symbol = 0; symbol < count; symbol++) table->counts[lengths[symbol]]++;
    uint32_t next_code[GPI_HUFFMAN_MAX_LENGTH + 1], next_place[GPI_HUFFMAN_MAX_LENGTH + 1];
    bool fits = true;
    for (uint32_t length = 1, code = 0, place = 0; length <= GPI_HUFFMAN_MAX_LENGTH; length++) {
        next_code[length] = code;
        next_place[length] = place;
        place += table->counts[length];
        code += table->counts[length];
        fits = fits && code <= 1U << length;
        code <<= 1;
    }
    for (uint32_t symbol = 0; symbol < count; symbol++) {
        uint32_t length = lengths[symbol];
        if (!length) continue;
        table->symbols[next_place[length]++] = (uint16_t)symbol;
        if (!fits || length > GPI_HUFFMAN_QUICK_BITS) continue;
        for (uint32_t bits = reverse_bits(next_code[length]++, length);
             bits < 1 << GPI_HUFFMAN_QUICK_BITS; bits += 1U << length)
            table->quick[bits] = symbol << 8 | length;
    }
    return fits;
}

uint32_t gpi_read_long_symbol(gpi_bit_reader *reader, const gpi_huffman *table)
{
    uint32_t bits = gpi_peek_bits(reader), rank = 0, place = 0;
    for (uint32_t length = 1; length <= GPI_HUFFMAN_MAX_LENGTH; length++, bits >>= 1) {
        rank = rank << 1 | (bits & 1); /* among the codes of this length or longer */
        if (rank < table->counts[length]) {
            reader->position += length;
            return table->symbols[place + rank];
        }
        rank -= table->counts[length];
        place += table->counts[length];
    }
    reader->invalid = true;
    return 0;
}

/* The lengths are themselves coded, with runs. `table` is used for their code. */
static bool read_lengths(gpi_bit_reader *reader, gpi_huffman *table, uint8_t *lengths,
                         uint32_t count)
{
    static const uint8_t order[] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                    11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    static const struct {
        uint8_t bits, least;
        bool repeats; /* the last length, else zeros */
    } runs[] = {{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}};
    uint8_t code_lengths[sizeof order] = {0};
    uint32_t listed = gpi_read_bits(reader, 5);
    if (listed > sizeof order) return false;
    for (uint32_t i = 0; i < listed; i++)
        code_lengths[order[i]] = (uint8_t)gpi_read_bits(reader, 3);
    if (!build(table, code_lengths, sizeof order)) return false;
    for (uint32_t i = 0; i < count;) {
        uint32_t symbol = gpi_read_symbol(reader, table);
        if (symbol <= GPI_HUFFMAN_MAX_LENGTH) {
            lengths[i++] = (uint8_t)symbol;
            continue;
        }
        uint32_t kind = symbol - GPI_HUFFMAN_MAX_LENGTH - 1;
        uint32_t run = runs[kind].least + gpi_read_bits(reader, runs[kind].bits);
        if (run > count - i || (runs[kind].repeats && i == 0)) return false;
        memset(lengths + i, runs[kind].repeats ? lengths[i - 1] : 0, run);
        i += run;
    }
    return true;
}

void gpi_read_huffman(gpi_bit_reader *reader, gpi_huffman *table)
{
    uint8_t lengths[GPI_HUFFMAN_SYMBOLS];
    /* Encoders end a table that they never use right after a count of zero. */
    uint32_t count = gpi_read_bits(reader, 14);
    bool sound = !count || read_lengths(reader, table, lengths, count);
    if (!build(table, lengths, sound ? count : 0) || !sound) reader->invalid = true;
}
