#include "io/jpeg.h"

#include "base/error.h"

#ifdef GPI_HAVE_JPEG
#include <string.h>
#include <turbojpeg.h>

/* Adobe's programs store inks inverted, and browsers take every file to be so. */
static void convert_inks(uint8_t *texels, size_t size)
{
    for (uint8_t *texel = texels; texel < texels + size; texel += 4) {
        for (int i = 0; i < 3; i++) texel[i] = (uint8_t)((texel[i] * texel[3] + 127) / 255);
        texel[3] = UINT8_MAX;
    }
}

static bool decompress(tjhandle decoder, const gp_image *image, uint8_t *rgba)
{
    int width = 0, height = 0, sampling = 0, space = 0;
    unsigned long length = (unsigned long)image->size;
    /* This also fails for unusual subsampling, after it has read all that is needed here. */
    tjDecompressHeader3(decoder, image->data, length, &width, &height, &sampling, &space);
    if ((uint32_t)width != image->width || (uint32_t)height != image->height) return false;
    size_t size = (size_t)4 * image->width * image->height;
    bool inks = space == TJCS_CMYK || space == TJCS_YCCK;
    if (inks) memset(rgba, 0, size);
    rgba[size - 1] = 0;
    /* A warning, such as one of stray bytes, still leaves a whole picture. */
    bool decoded = tjDecompress2(decoder, image->data, length, rgba, width, 0, height,
                                 inks ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS) == 0 ||
                   (tjGetErrorCode(decoder) == TJERR_WARNING && (inks || rgba[size - 1]));
    if (decoded && inks) convert_inks(rgba, size);
    return decoded;
}

gp_status gpi_decode_jpeg(const gp_image *image, gp_allocator allocator, uint8_t *rgba,
                          gp_error *error)
{
    (void)allocator;
    tjhandle decoder = tjInitDecompress();
    if (!decoder) return gpi_fail_memory(error);
    /* The library's reason tells a damaged file from a kind that it lacks, such as 12 bits. */
    gp_status status =
        decompress(decoder, image, rgba)
            ? GP_OK
            : gpi_fail(error, GP_ERROR_FORMAT, NULL, "the JPEG image cannot be decoded: %s",
                       tjGetErrorStr2(decoder));
    tjDestroy(decoder);
    return status;
}
#endif
