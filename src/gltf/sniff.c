#include "gltf/sniff.h"

/* Any number of images may name one large view, so a search through a header has an end. */
enum { MOST_STEPS = 4096 };

typedef struct header {
    const uint8_t *data;
    size_t size;
} header;

static bool has(header bytes, size_t at, const char *text)
{
    size_t length = strlen(text);
    return at <= bytes.size && length <= bytes.size - at &&
           memcmp(bytes.data + at, text, length) == 0;
}

/* Bytes past the end count as zero. */
static uint32_t big_endian(header bytes, size_t at, size_t length)
{
    uint32_t value = 0;
    for (size_t i = at; i < at + length; i++)
        value = value << 8 | (i < bytes.size ? bytes.data[i] : 0);
    return value;
}

static uint32_t little_endian(header bytes, size_t at)
{
    return __builtin_bswap32(big_endian(bytes, at, 4));
}

static bool sniff_png(header bytes, gp_image *image)
{
    enum { ALPHA_CHANNEL = 4, CHUNK_FRAME = 12 };
    image->media_type = "image/png";
    image->width = big_endian(bytes, 16, 4);
    image->height = big_endian(bytes, 20, 4);
    if (big_endian(bytes, 25, 1) & ALPHA_CHANNEL) return false;
    for (uint64_t at = 8, step = 0; at < bytes.size && !has(bytes, (size_t)at + 4, "IDAT");
         at += (uint64_t)big_endian(bytes, (size_t)at, 4) + CHUNK_FRAME)
        if (has(bytes, (size_t)at + 4, "tRNS") || ++step == MOST_STEPS) return false;
    return true;
}

static bool sniff_jpeg(header bytes, gp_image *image)
{
    image->media_type = "image/jpeg";
    for (size_t at = 2, step = 0; at + 4 <= bytes.size && step < MOST_STEPS; step++) {
        uint8_t marker = bytes.data[at + 1];
        if (bytes.data[at] != 0xff || marker == 0xff || marker == 0) {
            at++;
        } else if ((marker & 0xf0) == 0xc0 && (marker == 0xc0 || marker % 4)) { /* starts a frame */
            image->height = big_endian(bytes, at + 5, 2);
            image->width = big_endian(bytes, at + 7, 2);
            break;
        } else {
            at += 2 + big_endian(bytes, at + 2, 2);
        }
    }
    return true;
}

static bool sniff_webp(header bytes, gp_image *image)
{
    image->media_type = "image/webp";
    if (has(bytes, 12, "VP8X")) {
        image->width = (little_endian(bytes, 24) & 0xffffff) + 1;
        image->height = (little_endian(bytes, 27) & 0xffffff) + 1;
        return false;
    }
    if (has(bytes, 12, "VP8L")) {
        image->width = (little_endian(bytes, 21) & 0x3fff) + 1;
        image->height = (little_endian(bytes, 21) >> 14 & 0x3fff) + 1;
        return false;
    }
    image->width = little_endian(bytes, 26) & 0x3fff;
    image->height = little_endian(bytes, 28) & 0x3fff;
    return true;
}

bool gpi_sniff_image(gp_image *image)
{
    header bytes = {image->data, (size_t)image->size};
    if (has(bytes, 0, "\x89PNG\r\n\x1a\n")) return sniff_png(bytes, image);
    if (has(bytes, 0, "\xff\xd8\xff")) return sniff_jpeg(bytes, image);
    if (has(bytes, 0, "RIFF") && has(bytes, 8, "WEBP")) return sniff_webp(bytes, image);
    if (has(bytes, 4, "ftypavi")) image->media_type = "image/avif";
    if (has(bytes, 0, "\xabKTX 20\xbb")) {
        image->media_type = "image/ktx2";
        image->width = little_endian(bytes, 20);
        image->height = little_endian(bytes, 24);
    }
    return false;
}
