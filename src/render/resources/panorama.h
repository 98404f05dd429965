/* Pictures of the light from all around: a Radiance file's, or the built-in studio's. */
#ifndef GPI_RENDER_RESOURCES_PANORAMA_H
#define GPI_RENDER_RESOURCES_PANORAMA_H

#include "base/error.h"
#include "base/memory.h"

/* Equirectangular, in rows from the top. A texel's last value is 1. */
typedef struct gpi_panorama {
    float (*texels)[4];
    uint32_t width, height;
} gpi_panorama;

/* Reads a Radiance file, scaled down to what the atlas can show. */
gp_status gpi_panorama_read(gpi_memory *memory, const uint8_t *bytes, size_t size,
                            gpi_panorama *panorama, gp_error *error);

/* False when out of memory. */
bool gpi_panorama_studio(gpi_memory *memory, gpi_panorama *panorama);
bool gpi_panorama_halve(gpi_memory *memory, const gpi_panorama *panorama, gpi_panorama *half);

#endif
