/* Image-based light: a panorama, its blurred atlas, and the table of the split sum. */
#ifndef GPI_RENDER_ENVIRONMENT_H
#define GPI_RENDER_ENVIRONMENT_H

#include "render/gl.h"

/* Equirectangular, in rows from the top. A texel's last value is 1. */
typedef struct gpi_panorama {
    float (*texels)[4];
    uint32_t width, height;
} gpi_panorama;

typedef struct gpi_environment {
    gpi_panorama panorama; /* the caller's; NULL texels mean the studio */
    gpi_target atlas;      /* its format is the best that the device draws into */
    gpi_object response;
    bool is_fresh;
} gpi_environment;

/* Reads a Radiance file, scaled down to what the atlas can show. */
gp_status gpi_panorama_read(gpi_memory *memory, const uint8_t *bytes, size_t size,
                            gpi_panorama *panorama, gp_error *error);

/* False when out of memory. */
bool gpi_panorama_studio(gpi_memory *memory, gpi_panorama *panorama);
bool gpi_panorama_halve(gpi_memory *memory, const gpi_panorama *panorama, gpi_panorama *half);

/* Makes the textures if they are not fresh, and binds them. */
gp_status gpi_environment_use(gp_renderer *renderer);

/* Frees what the GPU holds. */
void gpi_environment_release(gpi_gl *gl, gpi_environment *environment);

#endif
