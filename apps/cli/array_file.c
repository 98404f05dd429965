#include "array_file.h"

#include "files.h"

#include <stdlib.h>
#include <string.h>

#if CLI_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif

enum { NPY_HEADER_SIZE = 128, ZIP_END_SIZE = 22, TIFF_ENTRY_COUNT = 12 };
/* After the header, the directory with its count and its link to the next. */
enum { TIFF_DATA_OFFSET = 8 + 2 + 12 * TIFF_ENTRY_COUNT + 4, TIFF_SIZE_ENTRY = 9 };

size_t array_bytes(const array *values)
{
    size_t size = values->item_size;
    for (size_t i = 0; i < values->dimensions; i++) size *= values->shape[i];
    return size;
}

typedef struct npy_header {
    char bytes[NPY_HEADER_SIZE + 1];
} npy_header;

/* Format 1.0, padded so that the data is aligned. */
static npy_header header_of(const array *values)
{
    enum { PREFIX_SIZE = 10 };
    const char *order = values->item_size == 1                   ? "|"
                        : __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ">"
                                                                 : "<";
    app_text fields = {0};
    app_say(&fields, "{'descr': '%s%s%zu', 'fortran_order': False, 'shape': (", order,
            (char[]){values->kind, '\0'}, values->item_size);
    for (size_t i = 0; i < values->dimensions; i++)
        app_say(&fields, i ? ", %zu" : "%zu", values->shape[i]);
    app_say(&fields, ")}");
    npy_header header;
    snprintf(header.bytes, sizeof header.bytes, "\x93NUMPY%c%c%c%c%-117.117s\n", 1, 0,
             NPY_HEADER_SIZE - PREFIX_SIZE, 0, fields.data);
    app_text_free(&fields);
    return header;
}

void array_write_npy(FILE *file, const array *values)
{
    fwrite(header_of(values).bytes, 1, NPY_HEADER_SIZE, file);
    fwrite(values->data, 1, array_bytes(values), file);
}

bool array_npy_is_whole(const char *path, const array *values)
{
    char found[NPY_HEADER_SIZE];
    uint64_t size;
    return app_peek_file(path, 0, found, sizeof found, &size) == sizeof found &&
           !memcmp(header_of(values).bytes, found, sizeof found) &&
           size == sizeof found + array_bytes(values);
}

bool array_can_compress(void)
{
    return CLI_ZLIB;
}

typedef struct packed {
    uint8_t *bytes;
    size_t size;
    uint32_t crc;
} packed;

/* Deflates a head and a body as one: bare with a CRC for a zip, else as a zlib stream. Higher
 * levels take twice the time for a tenth less. */
static packed pack(const void *head, size_t head_size, const void *body, size_t size, bool for_zip)
{
    packed result = {0};
#if CLI_ZLIB
    z_stream stream = {0};
    if (deflateInit2(&stream, 1, Z_DEFLATED, for_zip ? -MAX_WBITS : MAX_WBITS, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        app_out_of_memory();
    stream.avail_out = (uInt)deflateBound(&stream, head_size + size);
    stream.next_out = result.bytes = app_resize(NULL, stream.avail_out, 1);
    for (int last = 0; last < 2; last++) {
        stream.next_in = last ? body : head;
        stream.avail_in = (uInt)(last ? size : head_size);
        if (for_zip) result.crc = (uint32_t)crc32(result.crc, stream.next_in, stream.avail_in);
        deflate(&stream, last ? Z_FINISH : Z_NO_FLUSH);
    }
    result.size = stream.total_out;
    deflateEnd(&stream);
#else
    (void)head, (void)head_size, (void)body, (void)size, (void)for_zip;
#endif
    return result;
}

/* Little-endian. */
static void put(FILE *file, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++) fputc((int)(value >> 8 * i & 0xff), file);
}

static uint64_t get32(const uint8_t *bytes)
{
    return bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 | (uint64_t)bytes[3] << 24;
}

/* What a zip's local header and its directory both say. The date is fixed, so that the bytes are.
 */
static void put_zip_entry(FILE *file, const packed *entry, size_t plain_size, const char *name)
{
    put(file, 2, 20);          /* the version that reads it */
    put(file, 2, 0);           /* flags */
    put(file, 2, 8);           /* deflate */
    put(file, 4, 0x21U << 16); /* 1 January 1980 */
    put(file, 4, entry->crc);
    put(file, 4, entry->size);
    put(file, 4, plain_size);
    put(file, 2, strlen(name));
    put(file, 2, 0); /* extra fields */
}

void array_write_npz(FILE *file, const array *values, const char *name)
{
    enum { LOCAL_SIZE = 30, CENTRAL_SIZE = 46 };
    char member[64];
    size_t length = (size_t)snprintf(member, sizeof member, "%s.npy", name),
           size = array_bytes(values);
    packed entry = pack(header_of(values).bytes, NPY_HEADER_SIZE, values->data, size, true);
    fputs("PK\3\4", file);
    put_zip_entry(file, &entry, NPY_HEADER_SIZE + size, member);
    fputs(member, file);
    fwrite(entry.bytes, 1, entry.size, file);

    fputs("PK\1\2", file);
    put(file, 2, 20); /* the version that wrote it */
    put_zip_entry(file, &entry, NPY_HEADER_SIZE + size, member);
    put(file, 6, 0); /* comment, disk, internal attributes */
    put(file, 8, 0); /* external attributes, the local header's offset */
    fputs(member, file);

    fputs("PK\5\6", file);
    put(file, 4, 0); /* disks */
    put(file, 2, 1); /* entries on this disk, */
    put(file, 2, 1); /* and in all */
    put(file, 4, CENTRAL_SIZE + length);
    put(file, 4, LOCAL_SIZE + length + entry.size);
    put(file, 2, 0); /* comment */
    free(entry.bytes);
}

bool array_npz_is_whole(const char *path)
{
    uint8_t end[ZIP_END_SIZE];
    uint64_t size;
    return app_peek_file(path, -ZIP_END_SIZE, end, sizeof end, &size) == sizeof end &&
           !memcmp(end, "PK\5\6", 4) && get32(end + 12) + get32(end + 16) + sizeof end == size;
}

/* TIFF's floating-point predictor: a row's bytes are grouped from the most significant down, and
 * each is stored as its difference from the one before. */
static uint8_t *predict(const array *floats)
{
    size_t height = floats->shape[0], width = floats->shape[1];
    uint8_t *bytes = app_resize(NULL, width * height, 4);
    for (size_t y = 0; y < height; y++) {
        uint8_t *row = bytes + 4 * width * y;
        for (size_t x = 0; x < width; x++) {
            uint32_t bits;
            memcpy(&bits, (const float *)floats->data + width * y + x, sizeof bits);
            for (size_t i = 0; i < 4; i++) row[width * i + x] = (uint8_t)(bits >> (24 - 8 * i));
        }
        for (size_t i = 4 * width - 1; i > 0; i--) row[i] -= row[i - 1];
    }
    return bytes;
}

void array_write_tiff(FILE *file, const array *floats)
{
    enum { SHORT = 3, LONG = 4 };
    uint8_t *predicted = predict(floats);
    packed strip = pack("", 0, predicted, array_bytes(floats), false);
    const uint64_t entries[TIFF_ENTRY_COUNT][3] = {
        {256, LONG, floats->shape[1]}, /* ImageWidth */
        {257, LONG, floats->shape[0]}, /* ImageLength */
        {258, SHORT, 32},              /* BitsPerSample */
        {259, SHORT, 8},               /* Compression: deflate */
        {262, SHORT, 1},               /* PhotometricInterpretation: black is zero */
        {273, LONG, TIFF_DATA_OFFSET}, /* StripOffsets */
        {274, SHORT, 1},               /* Orientation: from the top left */
        {277, SHORT, 1},               /* SamplesPerPixel */
        {278, LONG, floats->shape[0]}, /* RowsPerStrip */
        {279, LONG, strip.size},       /* StripByteCounts */
        {317, SHORT, 3},               /* Predictor: floating point */
        {339, SHORT, 3},               /* SampleFormat: floating point */
    };
    fputs("II", file);
    put(file, 2, 42);
    put(file, 4, 8);
    put(file, 2, TIFF_ENTRY_COUNT);
    for (size_t i = 0; i < TIFF_ENTRY_COUNT; i++) {
        put(file, 2, entries[i][0]);
        put(file, 2, entries[i][1]);
        put(file, 4, 1);
        put(file, 4, entries[i][2]);
    }
    put(file, 4, 0);
    fwrite(strip.bytes, 1, strip.size, file);
    free(strip.bytes);
    free(predicted);
}

bool array_tiff_is_whole(const char *path)
{
    uint8_t head[TIFF_DATA_OFFSET];
    uint64_t size;
    return app_peek_file(path, 0, head, sizeof head, &size) == sizeof head &&
           !memcmp(head, "II*", 4) &&
           sizeof head + get32(head + 10 + (size_t)12 * TIFF_SIZE_ENTRY + 8) == size;
}
