/* codecs.wasm: the library's KTX2 and meshopt decoders, for src/codecs. */
#include "codec/ktx2.h"
#include "codec/meshopt.h"
#include "import.h"

/* Fills in the width and the height; then for a level under Zstandard its offset, its size, and
 * its size once decompressed, which is otherwise 0. */
EXPORT("parseKtx2")
gp_status parse_ktx2(const uint8_t *file, size_t size, uint32_t facts[5], gp_error *error)
{
    gpi_ktx2 texture;
    gp_status status = gpi_ktx2_parse((gpi_byte_range){file, size}, &texture, error);
    if (status != GP_OK) return status;
    uint32_t found[] = {texture.width, texture.height, texture.level.data - file,
                        texture.level.size, texture.zstd_size};
    memcpy(facts, found, sizeof found);
    return GP_OK;
}

/* `level` is the decompressed one, and is not read where there is none. */
EXPORT("decodeKtx2")
gp_status decode_ktx2(const uint8_t *file, size_t size, const uint8_t *level, uint8_t *rgba,
                      gp_error *error)
{
    gpi_ktx2 texture;
    gp_status status = gpi_ktx2_parse((gpi_byte_range){file, size}, &texture, error);
    if (status != GP_OK) return status;
    if (texture.zstd_size) texture.level = (gpi_byte_range){level, texture.zstd_size};
    return gpi_ktx2_decode(&texture, (gp_allocator){0}, rgba, error);
}

EXPORT("decodeMeshopt")
gp_status decode_meshopt(const char *mode, const char *filter, uint32_t count, uint32_t stride,
                         const uint8_t *input, size_t size, uint8_t *output, gp_error *error)
{
    gp_meshopt_stream stream = {.mode = mode, .filter = filter, .count = count, .stride = stride};
    return gpi_meshopt_decode(&stream, input, size, GPI_ISA_BASELINE, output, error);
}
