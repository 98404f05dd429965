/* A block is an endpoint, which gives four colours, and a selector, which chooses one of them for
 * each texel. Both are indices into codebooks that the whole file shares. */
#include "codec/etc1s.h"

#include "base/memory.h"
#include "codec/huffman.h"

typedef struct global_header {
    uint16_t endpoint_count, selector_count;
    uint32_t endpoints_size, selectors_size, tables_size, extended_size;
} global_header;

typedef struct image_header {
    uint32_t flags;
    struct {
        uint32_t offset, size;
    } slices[2];
} image_header;

enum { PREDICTIONS, ENDPOINT_DELTAS, SELECTORS, SELECTOR_RUNS, TABLE_COUNT };
enum { HISTORY_BITS = 13 };

typedef struct codebooks {
    gpi_huffman tables[TABLE_COUNT]; /* each section's in turn, and at last the slices' */
    uint32_t endpoint_count, selector_count, history_size;
    uint32_t (*palettes)[4];
    uint32_t *selectors;
    uint16_t *row;            /* the endpoint of each column's latest block */
    uint8_t *row_predictions; /* for the lower half of each 2 by 2 blocks */
    uint16_t history[1 << HISTORY_BITS];
} codebooks;

static void fill_palette(const uint32_t color[3], uint32_t intensity, uint32_t palette[4])
{
    static const uint8_t modifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                            {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    int small = modifiers[intensity][0], large = modifiers[intensity][1];
    const int offsets[4] = {-large, -small, small, large};
    for (int i = 0; i < 4; i++) {
        palette[i] = 0xff000000;
        for (int channel = 0; channel < 3; channel++) {
            int value = (int)(color[channel] << 3 | color[channel] >> 2) + offsets[i];
            palette[i] |= (uint32_t)(value < 0 ? 0 : value > 255 ? 255 : value) << 8 * channel;
        }
    }
}

static bool read_endpoints(codebooks *books, gpi_bit_reader reader)
{
    enum { INTENSITY_DELTAS = 3 }; /* after three tables for a channel's deltas */
    for (int i = 0; i < TABLE_COUNT; i++) gpi_read_huffman(&reader, &books->tables[i]);
    bool gray = gpi_read_bits(&reader, 1);
    uint32_t intensity = 0, color[3] = {16, 16, 16};
    for (uint32_t i = 0; i < books->endpoint_count; i++) {
        intensity = (intensity + gpi_read_symbol(&reader, &books->tables[INTENSITY_DELTAS])) & 7;
        for (int channel = 0; channel < (gray ? 1 : 3); channel++) {
            uint32_t last = color[channel];
            const gpi_huffman *deltas = &books->tables[(last > 9) + (last > 21)];
            color[channel] = (last + gpi_read_symbol(&reader, deltas)) & 31;
        }
        if (gray) color[1] = color[2] = color[0];
        fill_palette(color, intensity, books->palettes[i]);
    }
    return gpi_bits_are_sound(&reader);
}

static bool read_selectors(codebooks *books, gpi_bit_reader reader)
{
    if (gpi_read_bits(&reader, 2) != 0) return false;
    bool raw = gpi_read_bits(&reader, 1);
    if (!raw) gpi_read_huffman(&reader, &books->tables[0]);
    for (uint32_t i = 0; i < books->selector_count; i++) {
        bool is_delta = !raw && i > 0;
        uint32_t selector = is_delta ? books->selectors[i - 1] : 0;
        for (int row = 0; row < 4; row++)
            selector ^= (is_delta ? gpi_read_symbol(&reader, &books->tables[0]) & 0xff
                                  : gpi_read_bits(&reader, 8))
                        << 8 * row;
        books->selectors[i] = selector;
    }
    return gpi_bits_are_sound(&reader);
}

static bool read_slice_tables(codebooks *books, gpi_bit_reader reader)
{
    for (int i = 0; i < TABLE_COUNT; i++) gpi_read_huffman(&reader, &books->tables[i]);
    books->history_size = gpi_read_bits(&reader, HISTORY_BITS);
    return gpi_bits_are_sound(&reader);
}

typedef struct slice {
    gpi_bit_reader reader;
    uint32_t predictions, prediction_run; /* the last symbol, and how often it still repeats */
    uint32_t endpoint, above_left;
    uint32_t selector_run, history_rover;
} slice;

/* A number in chunks of `bits`, each followed by a bit that says whether more come. */
static uint32_t read_run_length(gpi_bit_reader *reader, uint32_t bits)
{
    uint32_t value = 0;
    for (uint32_t shift = 0; shift < 32; shift += bits) {
        value |= gpi_read_bits(reader, bits) << shift;
        if (!gpi_read_bits(reader, 1)) return value;
    }
    reader->invalid = true;
    return 0;
}

/* Two bits for each of 2 by 2 blocks. */
static uint32_t read_predictions(const codebooks *books, slice *state)
{
    enum { REPEAT = 256, LEAST_RUN = 3 };
    if (state->prediction_run) {
        state->prediction_run--;
        return state->predictions;
    }
    uint32_t symbol = gpi_read_symbol(&state->reader, &books->tables[PREDICTIONS]);
    if (symbol == REPEAT)
        state->prediction_run = read_run_length(&state->reader, 4) + LEAST_RUN - 1;
    else state->predictions = symbol;
    return state->predictions;
}

static uint32_t read_endpoint(codebooks *books, slice *state, uint32_t prediction, uint32_t column)
{
    enum { LEFT, ABOVE, ABOVE_LEFT, DELTA };
    uint32_t endpoint = state->endpoint, above = books->row[column];
    if (prediction == ABOVE) endpoint = above;
    if (prediction == ABOVE_LEFT) endpoint = state->above_left;
    if (prediction == DELTA) {
        endpoint += gpi_read_symbol(&state->reader, &books->tables[ENDPOINT_DELTAS]);
        if (endpoint >= books->endpoint_count) endpoint -= books->endpoint_count;
        if (endpoint >= books->endpoint_count) {
            state->reader.invalid = true;
            endpoint = 0;
        }
    }
    state->above_left = above;
    books->row[column] = (uint16_t)endpoint;
    return state->endpoint = endpoint;
}

/* Symbols name a selector, then a place in the history, and last a run of the history's first. */
static uint32_t read_selector(codebooks *books, slice *state)
{
    enum { LONG_RUN = 63, LEAST_RUN = 3 };
    uint16_t *history = books->history;
    if (state->selector_run) {
        state->selector_run--;
        return history[0];
    }
    uint32_t symbol = gpi_read_symbol(&state->reader, &books->tables[SELECTORS]);
    if (symbol < books->selector_count) {
        history[state->history_rover++] = (uint16_t)symbol;
        if (state->history_rover >= books->history_size)
            state->history_rover = books->history_size / 2;
        return symbol;
    }
    uint32_t place = symbol - books->selector_count;
    if (place < books->history_size) {
        uint16_t selector = history[place];
        history[place] = history[place / 2];
        history[place / 2] = selector;
        return selector;
    }
    if (place > books->history_size) state->reader.invalid = true;
    uint32_t run = gpi_read_symbol(&state->reader, &books->tables[SELECTOR_RUNS]);
    if (run == LONG_RUN) run = read_run_length(&state->reader, 7);
    state->selector_run = run + LEAST_RUN - 1;
    return history[0];
}

/* A second slice is grey, and its green is the one that counts. */
static void write_alpha(const gpi_rgba_image *image, uint32_t x, uint32_t y,
                        const uint32_t block[16])
{
    uint32_t width = image->width - x < 4 ? image->width - x : 4;
    for (uint32_t row = 0; row < 4 && y + row < image->height; row++) {
        uint8_t *to = image->texels + 4 * ((size_t)(y + row) * image->width + x);
        for (uint32_t i = 0; i < width; i++) to[4 * i + 3] = (uint8_t)(block[4 * row + i] >> 8);
    }
}

static bool decode_slice(codebooks *books, gpi_byte_range bytes, bool is_alpha,
                         const gpi_rgba_image *image)
{
    uint32_t columns = gpi_block_count(image->width), rows = gpi_block_count(image->height);
    slice state = {.reader.bytes = bytes, .history_rover = books->history_size / 2};
    memset(books->history, 0, sizeof books->history);
    memset(books->row, 0, columns * sizeof *books->row);
    for (uint32_t row = 0; row < rows && gpi_bits_are_sound(&state.reader); row++) {
        for (uint32_t column = 0, predictions = 0; column < columns; column++, predictions >>= 2) {
            if (column % 2 == 0) {
                uint8_t *below = &books->row_predictions[column / 2];
                predictions = row % 2 ? *below : read_predictions(books, &state);
                *below = (uint8_t)(predictions >> 4);
            }
            const uint32_t *palette =
                books->palettes[read_endpoint(books, &state, predictions & 3, column)];
            uint32_t selector = books->selectors[read_selector(books, &state)], block[16];
            for (int i = 0; i < 16; i++, selector >>= 2) block[i] = palette[selector & 3];
            if (is_alpha) write_alpha(image, 4 * column, 4 * row, block);
            else gpi_write_block(image, 4 * column, 4 * row, block);
        }
    }
    return gpi_bits_are_sound(&state.reader);
}

static gpi_bit_reader next_section(const uint8_t **at, uint32_t size)
{
    *at += size;
    return (gpi_bit_reader){.bytes = {*at - size, size}};
}

/* One block holds the arrays too. */
static codebooks *create_codebooks(const global_header *header, uint32_t columns,
                                   gp_allocator allocator)
{
    size_t words = (size_t)4 * header->endpoint_count + header->selector_count + columns;
    codebooks *books = gpi_alloc_detached(allocator, sizeof *books / 4 + words, 4);
    if (!books) return NULL;
    books->endpoint_count = header->endpoint_count;
    books->selector_count = header->selector_count;
    books->palettes = (void *)(books + 1);
    books->selectors = (void *)(books->palettes + books->endpoint_count);
    books->row = (void *)(books->selectors + books->selector_count);
    books->row_predictions = (void *)(books->row + columns);
    return books;
}

gp_status gpi_etc1s_decode(gpi_byte_range global, uint32_t image_count, gpi_byte_range level,
                           bool two_slices, gp_allocator allocator, const gpi_rgba_image *image)
{
    global_header header;
    image_header first;
    uint64_t sections = sizeof header + (uint64_t)image_count * sizeof first;
    if (global.size < sections) return GP_ERROR_FORMAT;
    memcpy(&header, global.data, sizeof header);
    memcpy(&first, global.data + sizeof header, sizeof first);
    if (!header.endpoint_count || !header.selector_count ||
        sections + header.endpoints_size + header.selectors_size + header.tables_size > global.size)
        return GP_ERROR_FORMAT;
    codebooks *books = create_codebooks(&header, gpi_block_count(image->width), allocator);
    if (!books) return GP_ERROR_MEMORY;
    const uint8_t *at = global.data + sections;
    bool sound = read_endpoints(books, next_section(&at, header.endpoints_size)) &&
                 read_selectors(books, next_section(&at, header.selectors_size)) &&
                 read_slice_tables(books, next_section(&at, header.tables_size));
    for (int i = 0; sound && i < 1 + two_slices; i++) {
        uint32_t offset = first.slices[i].offset, size = first.slices[i].size;
        sound = (uint64_t)offset + size <= level.size &&
                decode_slice(books, (gpi_byte_range){level.data + offset, size}, i == 1, image);
    }
    gpi_free(books);
    return sound ? GP_OK : GP_ERROR_FORMAT;
}
