/* What the texture decoders share: images of RGBA bytes, filled 4 by 4 texels at a time. */
#ifndef GPI_CODEC_TEXEL_BLOCK_H
#define GPI_CODEC_TEXEL_BLOCK_H

#include <glpick/base.h>

#include <string.h>

typedef struct gpi_rgba_image {
    uint8_t *texels;
    uint32_t width, height;
} gpi_rgba_image;

typedef struct gpi_byte_range {
    const uint8_t *data;
    size_t size;
} gpi_byte_range;

static inline uint32_t gpi_block_count(uint32_t texels)
{
    return texels / 4 + (texels % 4 != 0);
}

/* Writes the block whose first texel is (x, y), as far as it lies in the image. Red is a texel's
 * lowest byte. */
static inline void gpi_write_block(const gpi_rgba_image *image, uint32_t x, uint32_t y,
                                   const uint32_t block[16])
{
    for (uint32_t row = 0; row < 4 && y + row < image->height; row++) {
        uint8_t *to = image->texels + 4 * ((size_t)(y + row) * image->width + x);
        if (image->width - x >= 4) memcpy(to, block + 4 * row, 16);
        else memcpy(to, block + 4 * row, (size_t)4 * (image->width - x));
    }
}

#endif
