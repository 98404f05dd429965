/* The largest level of a 2D KTX 2.0 texture, as RGBA. */
#ifndef GPI_CODEC_KTX2_H
#define GPI_CODEC_KTX2_H

#include "codec/texel_block.h"

typedef enum gpi_ktx2_encoding { GPI_KTX2_PLAIN, GPI_KTX2_ETC1S, GPI_KTX2_UASTC } gpi_ktx2_encoding;

typedef struct gpi_ktx2 {
    uint32_t width, height, level_count;
    gpi_ktx2_encoding encoding;
    uint32_t texel_size; /* when plain */
    bool two_slices;     /* when ETC1S */
    char swizzle[4];     /* the source of each channel: one of "rgba01", as the data is decoded */
    gpi_byte_range level, global;
    /* Not 0 where the level is under Zstandard: the caller then points `level` at this many
     * decompressed bytes before it decodes. */
    size_t zstd_size;
} gpi_ktx2;

/* Reads the header and checks that the parts it names are there. They point into `file`. */
gp_status gpi_ktx2_parse(gpi_byte_range file, gpi_ktx2 *texture, gp_error *error);

/* Writes 4 bytes for each texel. */
gp_status gpi_ktx2_decode(const gpi_ktx2 *texture, gp_allocator allocator, uint8_t *rgba,
                          gp_error *error);

__attribute__((cold)) gp_status gpi_ktx2_fail_damaged(gp_error *error);

#endif
