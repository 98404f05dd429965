#include "png_file.h"

#include "files.h"

#include <arpa/inet.h>
#include <errno.h>
#include <string.h>

#ifdef APP_HAVE_PNG
#include <spng.h>
#include <zlib.h>

/* Both settings are several times faster than the defaults. Run lengths alone do best on what a
 * Paeth filter leaves of a textured picture. */
static bool encode(FILE *file, const char *path, const uint8_t *pixels, uint32_t width,
                   uint32_t height, size_t channels, bool small, app_error *error)
{
    if (!file) return false;
    uint8_t type = channels == 4 ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR;
    struct spng_ihdr header = {width, height, 8, type, 0, 0, 0};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    int fault = png ? spng_set_png_file(png, file) : SPNG_EMEM;
    if (!fault) fault = spng_set_ihdr(png, &header);
    if (!fault)
        fault = spng_set_option(png, SPNG_FILTER_CHOICE,
                                small ? SPNG_FILTER_CHOICE_PAETH : SPNG_FILTER_CHOICE_UP);
    if (!fault) fault = spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 3);
    if (!fault && small) fault = spng_set_option(png, SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE);
    if (!fault)
        fault = spng_encode_image(png, pixels, channels * width * height, SPNG_FMT_PNG,
                                  SPNG_ENCODE_FINALIZE);
    if (fault)
        app_fail(error, APP_UNUSABLE, "cannot write %s: %s", path,
                 ferror(file) ? strerror(errno) : spng_strerror(fault));
    spng_ctx_free(png);
    return !fault;
}

#else

static bool encode(FILE *file, const char *path, const uint8_t *pixels, uint32_t width,
                   uint32_t height, size_t channels, bool small, app_error *error)
{
    (void)file, (void)pixels, (void)width, (void)height, (void)channels, (void)small;
    return app_fail(error, APP_UNUSABLE, "cannot write %s: this build lacks libspng", path);
}

#endif

bool app_output_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height,
                    app_error *error)
{
    return encode(app_output_begin(path, error), path, rgba, width, height, 4, false, error);
}

bool app_output_small_png(const char *path, uint8_t *rgba, uint32_t width, uint32_t height,
                          bool opaque, app_error *error)
{
    for (size_t i = 0; opaque && i < (size_t)width * height; i++)
        memmove(rgba + 3 * i, rgba + 4 * i, 3);
    return encode(app_output_begin(path, error), path, rgba, width, height, opaque ? 3 : 4, true,
                  error);
}

bool app_write_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height,
                   app_error *error)
{
    if (app_output_png(path, rgba, width, height, error)) return app_outputs_commit(error);
    app_outputs_abandon();
    return false;
}

bool app_write_numbered_png(app_numbered *name, const uint8_t *rgba, uint32_t width,
                            uint32_t height, app_error *error)
{
    FILE *file = app_output_begin_numbered(name, error);
    if (encode(file, name->path, rgba, width, height, 4, false, error))
        return app_outputs_commit(error);
    app_outputs_abandon();
    return false;
}

bool app_png_size(const char *path, uint32_t *width, uint32_t *height)
{
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    uint32_t head[6];
    if (app_peek_file(path, 0, head, sizeof head, NULL) != sizeof head ||
        memcmp(head, start, 16) != 0)
        return false;
    *width = ntohl(head[4]);
    *height = ntohl(head[5]);
    return true;
}

bool app_png_is_whole(const char *path, uint32_t width, uint32_t height)
{
    static const char end[] = "IEND\xae\x42\x60\x82";
    uint32_t across, down;
    char tail[8];
    return app_png_size(path, &across, &down) && (!width || (across == width && down == height)) &&
           app_peek_file(path, -8, tail, 8, NULL) == 8 && !memcmp(tail, end, 8);
}
