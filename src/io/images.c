/* The image codecs. Each fills pixels of the size that the loader has read and checked. */
#include "base/error.h"
#include "model/model.h"

#ifdef GPI_HAVE_PNG
#include <spng.h>

/* Gamma and colour profiles are ignored, as glTF says. So are checksums, as browsers do in part. */
static bool decode_png(const gp_image *image, uint8_t *rgba, size_t size)
{
    enum { MOST_CHUNK_BYTES = 64 << 20 };
    spng_ctx *context = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    size_t needed = 0;
    bool decoded = context && !spng_set_crc_action(context, SPNG_CRC_USE, SPNG_CRC_USE) &&
                   !spng_set_chunk_limits(context, MOST_CHUNK_BYTES, MOST_CHUNK_BYTES) &&
                   !spng_set_png_buffer(context, image->data, (size_t)image->size) &&
                   !spng_decoded_image_size(context, SPNG_FMT_RGBA8, &needed) && needed == size &&
                   !spng_decode_image(context, rgba, size, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    spng_ctx_free(context);
    return decoded;
}
#endif

#ifdef GPI_HAVE_JPEG
#include <turbojpeg.h>

static bool decode_jpeg(const gp_image *image, uint8_t *rgba, size_t size)
{
    tjhandle decoder = tjInitDecompress();
    if (!decoder) return false;
    int width = 0, height = 0, sampling = 0, space = 0;
    unsigned long length = (unsigned long)image->size;
    /* A warning, such as one of stray bytes, still leaves a whole picture. */
    tjDecompressHeader3(decoder, image->data, length, &width, &height, &sampling, &space);
    bool decoded = (uint32_t)width == image->width && (uint32_t)height == image->height;
    if (decoded) rgba[size - 1] = 0;
    decoded =
        decoded && (tjDecompress2(decoder, image->data, length, rgba, width, 0, height, TJPF_RGBA,
                                  TJFLAG_LIMITSCANS) == 0 ||
                    (tjGetErrorCode(decoder) == TJERR_WARNING && rgba[size - 1] == UINT8_MAX));
    tjDestroy(decoder);
    return decoded;
}
#endif

#ifdef GPI_HAVE_WEBP
#include <webp/decode.h>

static bool decode_webp(const gp_image *image, uint8_t *rgba, size_t size)
{
    int width = 0, height = 0;
    return WebPGetInfo(image->data, (size_t)image->size, &width, &height) &&
           (uint32_t)width == image->width && (uint32_t)height == image->height &&
           WebPDecodeRGBAInto(image->data, (size_t)image->size, rgba, size, 4 * width);
}
#endif

typedef struct codec {
    const char *name, *media_type;
    bool (*decode)(const gp_image *image, uint8_t *rgba, size_t size);
} codec;

static const codec codecs[] = {
#ifdef GPI_HAVE_PNG
    {"png", "image/png", decode_png},
#endif
#ifdef GPI_HAVE_JPEG
    {"jpeg", "image/jpeg", decode_jpeg},
#endif
#ifdef GPI_HAVE_WEBP
    {"webp", "image/webp", decode_webp},
#endif
#ifdef GPI_HAVE_DRACO
    {.name = "draco"},
#endif
#ifdef GPI_HAVE_MESHOPT
    {.name = "meshopt"},
#endif
    {0}};

const char *gp_codec_name(uint32_t index)
{
    return index < GPI_COUNT_OF(codecs) ? codecs[index].name : NULL;
}

static const codec *codec_for(const char *media_type)
{
    for (const codec *each = codecs; media_type && each->media_type; each++)
        if (strcmp(each->media_type, media_type) == 0) return each;
    return NULL;
}

static bool accepts(void *user, const char *media_type)
{
    (void)user;
    return codec_for(media_type);
}

/* `user` is an allocator, or NULL. */
static gp_status decode(void *user, const gp_image *image, gp_pixels *pixels, gp_error *error)
{
    const codec *chosen = codec_for(image->media_type);
    if (!chosen) return gpi_fail(error, GP_ERROR_UNSUPPORTED, NULL, "no codec takes this image");
    uint8_t *rgba = gpi_alloc_detached(user ? *(const gp_allocator *)user : (gp_allocator){0},
                                       image->height, (size_t)4 * image->width);
    if (!rgba) return gpi_fail_memory(error);
    size_t size = gpi_block_size(rgba);
    if (!size || !chosen->decode(image, rgba, size)) {
        gpi_free(rgba);
        return gpi_fail(error, GP_ERROR_FORMAT, NULL, "the %s image is damaged or truncated",
                        chosen->name);
    }
    *pixels = (gp_pixels){
        .width = image->width, .height = image->height, .rgba = gpi_bytes_of_block(rgba, size)};
    return GP_OK;
}

gp_image_decoder gp_builtin_image_decoder(void)
{
    return (gp_image_decoder){.accepts = accepts, .decode = decode};
}
