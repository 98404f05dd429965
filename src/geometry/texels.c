#include "geometry/texels.h"

void gpi_attribute_at(const gp_accessor *accessor, const uint32_t vertices[3],
                      const double weights[3], double values[4])
{
    values[0] = values[1] = values[2] = values[3] = 0;
    for (int corner = 0; corner < 3; corner++) {
        double own[16];
        gpi_accessor_element(accessor, vertices[corner], own);
        for (uint32_t i = 0; i < accessor->width && i < 4; i++)
            values[i] += weights[corner] * own[i];
    }
}

size_t gpi_wrap_texel(double texel, uint32_t size, uint32_t mode)
{
    if (mode != GPI_CLAMP) {
        double period = mode == GPI_MIRROR ? 2.0 * size : size;
        texel -= period * floor(texel / period);
        if (texel >= size) texel = period - 1 - texel;
    }
    return (size_t)gpi_clamp(texel, 0, size - 1.0);
}

gp_vec2 gpi_texture_point(const gpi_geometry *geometry, const gp_texture_use *use,
                          const uint32_t vertices[3], const double weights[3])
{
    double uv[4] = {0};
    if (use->uv_set < geometry->uv_count && geometry->uvs[use->uv_set])
        gpi_attribute_at(geometry->uvs[use->uv_set], vertices, weights, uv);
    double sine = use->rotation == 0 ? 0 : sin(use->rotation),
           cosine = use->rotation == 0 ? 1 : cos(use->rotation);
    double u = uv[0] * use->scale[0], v = uv[1] * use->scale[1];
    return (gp_vec2){use->offset[0] + cosine * u + sine * v,
                     use->offset[1] - sine * u + cosine * v};
}
