/* The built-in image decoder, and the list of this build's codecs. */
#include "base/error.h"
#include "io/jpeg.h"
#include "io/ktx2.h"
#include "io/png.h"
#include "io/webp.h"
#include "model/model.h"

typedef struct codec {
    const char *name, *media_type;
    gp_status (*decode)(const gp_image *image, gp_allocator allocator, uint8_t *rgba,
                        gp_error *error);
} codec;

static const codec codecs[] = {
#ifdef GPI_HAVE_PNG
    {"png", "image/png", gpi_decode_png},
#endif
#ifdef GPI_HAVE_JPEG
    {"jpeg", "image/jpeg", gpi_decode_jpeg},
#endif
#ifdef GPI_HAVE_WEBP
    {"webp", "image/webp", gpi_decode_webp},
#endif
    {"ktx2", "image/ktx2", gpi_decode_ktx2},
#ifdef GPI_HAVE_ZSTD
    {.name = "zstd"},
#endif
#ifdef GPI_HAVE_DRACO
    {.name = "draco"},
#endif
    {.name = "meshopt"},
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
    if (!image->width || !image->height)
        return gpi_fail(error, GP_ERROR_FORMAT, NULL, "the image's header gives no size");
    gp_allocator allocator = user ? *(const gp_allocator *)user : (gp_allocator){0};
    uint8_t *rgba = gpi_alloc_detached(allocator, image->height, (size_t)4 * image->width);
    if (!rgba) return gpi_fail_memory(error);
    gp_status status = chosen->decode(image, allocator, rgba, error);
    if (status != GP_OK) {
        gpi_free(rgba);
        return status;
    }
    size_t size = gpi_block_size(rgba);
    *pixels = (gp_pixels){
        .width = image->width, .height = image->height, .rgba = gpi_bytes_of_block(rgba, size)};
    return GP_OK;
}

gp_image_decoder gp_builtin_image_decoder(void)
{
    return (gp_image_decoder){.accepts = accepts, .decode = decode};
}
