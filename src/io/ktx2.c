#include "io/ktx2.h"

#include "base/error.h"
#include "base/memory.h"
#include "codec/ktx2.h"

#ifdef GPI_HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>

static gp_status decode_zstd(gpi_ktx2 texture, gp_allocator allocator, uint8_t *rgba,
                             gp_error *error)
{
    uint8_t *level = gpi_alloc_detached(allocator, texture.zstd_size, 1);
    if (!level) return gpi_fail_memory(error);
    size_t size = ZSTD_decompress(level, texture.zstd_size, texture.level.data, texture.level.size);
    texture.level = (gpi_byte_range){level, size};
    gp_status status = size == texture.zstd_size ? gpi_ktx2_decode(&texture, allocator, rgba, error)
                       : ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation
                           ? gpi_fail_memory(error)
                           : gpi_ktx2_fail_damaged(error);
    gpi_free(level);
    return status;
}
#endif

gp_status gpi_decode_ktx2(const gp_image *image, gp_allocator allocator, uint8_t *rgba,
                          gp_error *error)
{
    gpi_ktx2 texture;
    GPI_TRY(gpi_ktx2_parse((gpi_byte_range){image->data, (size_t)image->size}, &texture, error));
    if (texture.width != image->width || texture.height != image->height)
        return gpi_ktx2_fail_damaged(error);
    if (!texture.zstd_size) return gpi_ktx2_decode(&texture, allocator, rgba, error);
#ifdef GPI_HAVE_ZSTD
    return decode_zstd(texture, allocator, rgba, error);
#else
    return gpi_fail(error, GP_ERROR_UNSUPPORTED, NULL,
                    "the KTX2 image needs Zstandard, and this build was made without GLPICK_ZSTD");
#endif
}
