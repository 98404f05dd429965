#include "hit/alpha.h"

#include "geometry/morph.h"
#include "geometry/texels.h"

static double sample(const gpi_alpha_plane *image, const gp_sampler *sampler, gp_vec2 uv)
{
    uint32_t wrap_s = sampler ? sampler->wrap_s : 0, wrap_t = sampler ? sampler->wrap_t : 0;
    double x = uv.x * image->width, y = uv.y * image->height;
    bool nearest = sampler && sampler->mag_filter == GPI_NEAREST;
    double left = floor(nearest ? x : x - 0.5), top = floor(nearest ? y : y - 0.5), rows[2];
    double across = nearest ? 0 : x - 0.5 - left, down = nearest ? 0 : y - 0.5 - top;
    size_t first = gpi_wrap_texel(left, image->width, wrap_s),
           second = gpi_wrap_texel(left + 1, image->width, wrap_s);
    for (int i = 0; i < 2; i++) {
        const uint8_t *row =
            image->texels + gpi_wrap_texel(top + i, image->height, wrap_t) * image->width;
        rows[i] = row[first] + (row[second] - row[first]) * across;
    }
    return (rows[0] + (rows[1] - rows[0]) * down) / 255;
}

/* Measured from the first corner, so that an alpha of exactly the cutoff stays exactly that. */
static double vertex_alpha(const gpi_pose *pose, const uint32_t vertices[3],
                           const double weights[3])
{
    double own[3];
    for (int corner = 0; corner < 3; corner++)
        own[corner] = gpi_morphed_alpha(pose->geometry, pose->weights, vertices[corner]);
    return own[0] + weights[1] * (own[1] - own[0]) + weights[2] * (own[2] - own[0]);
}

double gpi_alpha_at(const gp_model *model, const gpi_pose *pose,
                    const gpi_resolved_material *resolved, uint32_t element,
                    const double weights[3])
{
    const gpi_geometry *geometry = pose->geometry;
    uint32_t vertices[3];
    gpi_geometry_element(geometry, element, vertices);
    double alpha = resolved->material->base_color[3];
    if (geometry->colors && geometry->colors->width == 4)
        alpha *= vertex_alpha(pose, vertices, weights);
    if (!resolved->alpha || !resolved->alpha->texels) return alpha;
    const gp_texture_use *use = &resolved->material->textures[GP_TEXTURE_BASE_COLOR];
    model = gpi_texture_owner(model, use);
    const gp_sampler *sampler = gp_model_sampler(model, model->textures[use->texture].sampler);
    return alpha * sample(resolved->alpha, sampler,
                          gpi_texture_point(geometry, pose->weights, use, vertices, weights));
}
