#include "geometry/texels.h"

#include "geometry/morph.h"

gp_vec2 gpi_uv_at(const gpi_geometry *geometry, const double *morph_weights, uint32_t set,
                  const uint32_t vertices[3], const double weights[3])
{
    gp_vec2 sum = {0, 0};
    for (int corner = 0; corner < 3; corner++) {
        gp_vec2 own = gpi_morphed_uv(geometry, morph_weights, set, vertices[corner]);
        sum = (gp_vec2){sum.x + weights[corner] * own.x, sum.y + weights[corner] * own.y};
    }
    return sum;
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

gp_vec2 gpi_texture_point(const gpi_geometry *geometry, const double *morph_weights,
                          const gp_texture_use *use, const uint32_t vertices[3],
                          const double weights[3])
{
    gp_vec2 uv = {0, 0};
    if (use->uv_set < geometry->uv_count && geometry->uvs[use->uv_set])
        uv = gpi_uv_at(geometry, morph_weights, use->uv_set, vertices, weights);
    double sine = use->rotation == 0 ? 0 : sin(use->rotation),
           cosine = use->rotation == 0 ? 1 : cos(use->rotation);
    double u = uv.x * use->scale[0], v = uv.y * use->scale[1];
    return (gp_vec2){use->offset[0] + cosine * u + sine * v,
                     use->offset[1] - sine * u + cosine * v};
}
