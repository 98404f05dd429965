/* Sixteen bytes of a data texture. */
#ifndef GPI_RENDER_RESOURCES_TEXEL_H
#define GPI_RENDER_RESOURCES_TEXEL_H

#include <glpick/base.h>

typedef union gpi_texel {
    float numbers[4];
    uint32_t words[4];
} gpi_texel;

static inline gpi_texel gpi_texel_of(gp_vec3 vector, double last)
{
    return (gpi_texel){{(float)vector.x, (float)vector.y, (float)vector.z, (float)last}};
}

#endif
