#include "io/png.h"

#include "base/error.h"

#ifdef GPI_HAVE_PNG
#include <spng.h>
#include <string.h>

/* The file without the chunks that leave its pixels alone, of which libspng takes only so many. */
typedef struct png_stream {
    const uint8_t *data;
    uint64_t size, at, chunk_end;
} png_stream;

static bool find_next_chunk(png_stream *stream)
{
    enum { FRAME = 12, ANCILLARY = 0x20 };
    for (; stream->at + 8 <= stream->size; stream->at = stream->chunk_end) {
        const uint8_t *chunk = stream->data + stream->at;
        uint32_t length = 0;
        memcpy(&length, chunk, 4);
        stream->chunk_end = stream->at + FRAME + __builtin_bswap32(length);
        if (!(chunk[4] & ANCILLARY) || memcmp(chunk + 4, "tRNS", 4) == 0) return true;
    }
    return false;
}

static int read_stream(spng_ctx *context, void *user, void *to, size_t size)
{
    (void)context;
    png_stream *stream = user;
    for (uint8_t *out = to; size;) {
        if (stream->at == stream->chunk_end && !find_next_chunk(stream)) return SPNG_IO_EOF;
        uint64_t left = stream->chunk_end - stream->at;
        size_t step = left < size ? (size_t)left : size;
        if (stream->at + step > stream->size) return SPNG_IO_EOF;
        memcpy(out, stream->data + stream->at, step);
        stream->at += step;
        out += step;
        size -= step;
    }
    return 0;
}

/* Gamma and colour profiles are ignored, as glTF says. So are checksums, as browsers do in part. */
gp_status gpi_decode_png(const gp_image *image, gp_allocator allocator, uint8_t *rgba,
                         gp_error *error)
{
    (void)allocator;
    enum { SIGNATURE_SIZE = 8 };
    spng_ctx *context = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    if (!context) return gpi_fail_memory(error);
    png_stream stream = {image->data, image->size, 0, SIGNATURE_SIZE};
    size_t size = (size_t)4 * image->width * image->height, needed = 0;
    int fault = spng_set_crc_action(context, SPNG_CRC_USE, SPNG_CRC_USE);
    if (!fault) fault = spng_set_png_stream(context, read_stream, &stream);
    if (!fault) fault = spng_decoded_image_size(context, SPNG_FMT_RGBA8, &needed);
    if (!fault && needed != size) fault = SPNG_EBUFSIZ;
    if (!fault) fault = spng_decode_image(context, rgba, size, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    spng_ctx_free(context);
    if (!fault) return GP_OK;
    if (fault == SPNG_EMEM) return gpi_fail_memory(error);
    return gpi_fail(error, GP_ERROR_FORMAT, NULL, "the PNG image is damaged or truncated: %s",
                    spng_strerror(fault));
}
#endif
