#include "gltf/sniff.h"

#include "codec/ktx2.h"

enum { MOST_STEPS = 1 << 26 };

typedef struct header {
    const uint8_t *data;
    size_t size;
    uint64_t *steps;
} header;

static bool may_step(header bytes)
{
    return ++*bytes.steps < MOST_STEPS;
}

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
    for (uint64_t at = 8; at < bytes.size && !has(bytes, (size_t)at + 4, "IDAT");
         at += (uint64_t)big_endian(bytes, (size_t)at, 4) + CHUNK_FRAME)
        if (has(bytes, (size_t)at + 4, "tRNS") || !may_step(bytes)) return false;
    return true;
}

static bool sniff_jpeg(header bytes, gp_image *image)
{
    image->media_type = "image/jpeg";
    for (size_t at = 2; at + 4 <= bytes.size && may_step(bytes);) {
        uint8_t marker = bytes.data[at + 1];
        bool has_length = marker > 1 && marker != 0xff && (marker < 0xd0 || marker > 0xd9);
        if (bytes.data[at] != 0xff || !has_length) {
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

static bool is_avif(header bytes)
{
    enum { MOST_BRANDS = 32 };
    if (!has(bytes, 4, "ftyp")) return false;
    for (size_t at = 8; at < big_endian(bytes, 0, 4) && at < 8 + 4 * MOST_BRANDS; at += 4)
        if (has(bytes, at, "avif") || has(bytes, at, "avis")) return true;
    return false;
}

/* Alpha, tiles and thumbnails have sizes of their own, and the largest bounds the work. */
static bool sniff_avif(header bytes, gp_image *image)
{
    enum { BOX_HEADER = 8, FULL_BOX_HEADER = 12 };
    image->media_type = "image/avif";
    for (uint64_t next = 0; next + BOX_HEADER <= bytes.size && may_step(bytes);) {
        size_t at = (size_t)next;
        uint32_t size = big_endian(bytes, at, 4);
        if (size == 1) size = big_endian(bytes, at + 12, 4); /* a 64-bit size follows */
        if (has(bytes, at + 4, "ispe")) {
            uint32_t width = big_endian(bytes, at + 12, 4), height = big_endian(bytes, at + 16, 4);
            if (width > image->width) image->width = width;
            if (height > image->height) image->height = height;
        }
        /* Steps into the boxes that lead to the sizes, and over all others. */
        if (has(bytes, at + 4, "meta")) next += FULL_BOX_HEADER;
        else if (has(bytes, at + 4, "iprp") || has(bytes, at + 4, "ipco")) next += BOX_HEADER;
        else if (size >= BOX_HEADER) next += size;
        else break;
    }
    return false;
}

static bool sniff_ktx2(header bytes, gp_image *image)
{
    image->media_type = "image/ktx2";
    image->width = little_endian(bytes, 20);
    image->height = little_endian(bytes, 24);
    gpi_ktx2 texture;
    return gpi_ktx2_parse((gpi_byte_range){bytes.data, bytes.size}, &texture, NULL) == GP_OK &&
           texture.swizzle[3] == '1';
}

gpi_image_traits gpi_sniff_image(gp_image *image, uint64_t *steps)
{
    enum { WEBP_FLAGS_AT = 20, WEBP_ANIMATION = 2 };
    header bytes = {image->data, (size_t)image->size, steps};
    gpi_image_traits traits = {0};
    /* Each of these returns whether the image is opaque. */
    if (has(bytes, 0, "\x89PNG\r\n\x1a\n")) traits.opaque = sniff_png(bytes, image);
    else if (has(bytes, 0, "\xff\xd8\xff")) traits.opaque = sniff_jpeg(bytes, image);
    else if (has(bytes, 0, "\xabKTX 20\xbb")) traits.opaque = sniff_ktx2(bytes, image);
    else if (is_avif(bytes)) traits.opaque = sniff_avif(bytes, image);
    else if (has(bytes, 0, "RIFF") && has(bytes, 8, "WEBP")) {
        traits.opaque = sniff_webp(bytes, image);
        traits.animated =
            has(bytes, 12, "VP8X") && big_endian(bytes, WEBP_FLAGS_AT, 1) & WEBP_ANIMATION;
    }
    return traits;
}
