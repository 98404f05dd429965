#include "io/webp.h"

#include "base/error.h"

#ifdef GPI_HAVE_WEBP
#include <string.h>
#include <webp/decode.h>

typedef struct frame {
    const uint8_t *data;
    size_t size;
    uint32_t x, y;
} frame;

static uint32_t little_endian(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

/* An animation's first frame, or else the whole file. */
static frame find_frame(const uint8_t *file, size_t size)
{
    enum { FIRST_CHUNK = 12, CHUNK_HEADER = 8, FRAME_HEADER = 16 };
    for (uint64_t at = FIRST_CHUNK; at + CHUNK_HEADER <= size;) {
        const uint8_t *body = file + at + CHUNK_HEADER;
        uint64_t length = little_endian(file + at + 4, 4);
        if (memcmp(file + at, "ANMF", 4) == 0 && length >= FRAME_HEADER &&
            at + CHUNK_HEADER + length <= size)
            return (frame){body + FRAME_HEADER, (size_t)length - FRAME_HEADER,
                           2 * little_endian(body, 3), 2 * little_endian(body + 3, 3)};
        at += CHUNK_HEADER + length + length % 2;
    }
    return (frame){file, size, 0, 0};
}

gp_status gpi_decode_webp(const gp_image *image, gp_allocator allocator, uint8_t *rgba,
                          gp_error *error)
{
    (void)allocator;
    frame first = find_frame(image->data, (size_t)image->size);
    int width = 0, height = 0;
    if (WebPGetInfo(first.data, first.size, &width, &height) &&
        first.x + (uint32_t)width <= image->width && first.y + (uint32_t)height <= image->height) {
        size_t stride = (size_t)4 * image->width, size = stride * image->height;
        size_t start = stride * first.y + (size_t)4 * first.x;
        if ((size_t)4 * width * height < size) memset(rgba, 0, size);
        if (WebPDecodeRGBAInto(first.data, first.size, rgba + start, size - start, (int)stride))
            return GP_OK;
    }
    return gpi_fail(error, GP_ERROR_FORMAT, NULL, "the WebP image is damaged or truncated");
}
#endif
