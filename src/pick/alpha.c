/* The alpha of a spot, sampled as a GPU samples level 0. */
#include "pick/rule.h"

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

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

/* `texel` is a whole number of any size. */
static size_t wrap(double texel, uint32_t size, uint32_t mode)
{
    if (mode != CLAMP_TO_EDGE) {
        double period = mode == MIRRORED_REPEAT ? 2.0 * size : size;
        texel -= period * floor(texel / period);
        if (texel >= size) texel = period - 1 - texel;
    }
    return (size_t)gpi_clamp(texel, 0, size - 1.0);
}

static double sample(const gpi_plane_image *image, const gp_sampler *sampler, gp_vec2 uv)
{
    uint32_t wrap_s = sampler ? sampler->wrap_s : 0, wrap_t = sampler ? sampler->wrap_t : 0;
    double x = uv.x * image->width, y = uv.y * image->height;
    bool nearest = sampler && sampler->mag_filter == NEAREST;
    double left = floor(nearest ? x : x - 0.5), top = floor(nearest ? y : y - 0.5), rows[2];
    double across = nearest ? 0 : x - 0.5 - left, down = nearest ? 0 : y - 0.5 - top;
    size_t first = wrap(left, image->width, wrap_s), second = wrap(left + 1, image->width, wrap_s);
    for (int i = 0; i < 2; i++) {
        const uint8_t *row = image->texels + wrap(top + i, image->height, wrap_t) * image->width;
        rows[i] = row[first] + (row[second] - row[first]) * across;
    }
    return (rows[0] + (rows[1] - rows[0]) * down) / 255;
}

static gp_vec2 transform_uv(const gp_texture_use *use, double u, double v)
{
    double sine = use->rotation == 0 ? 0 : sin(use->rotation),
           cosine = use->rotation == 0 ? 1 : cos(use->rotation);
    u *= use->scale[0];
    v *= use->scale[1];
    return (gp_vec2){use->offset[0] + cosine * u + sine * v,
                     use->offset[1] - sine * u + cosine * v};
}

/* Measured from the first corner, so that an alpha of exactly the cutoff stays exactly that. */
static double vertex_alpha(const gp_accessor *colors, const uint32_t vertices[3],
                           const double weights[3])
{
    double own[3][4];
    for (int corner = 0; corner < 3; corner++)
        gpi_accessor_element(colors, vertices[corner], own[corner]);
    return own[0][3] + weights[1] * (own[1][3] - own[0][3]) + weights[2] * (own[2][3] - own[0][3]);
}

double gpi_alpha_at(const gp_model *model, const gpi_geometry *geometry, const gpi_look *look,
                    uint32_t element, const double weights[3])
{
    uint32_t vertices[3];
    gpi_geometry_element(geometry, element, vertices);
    double alpha = look->material->base_color[3];
    if (geometry->colors && geometry->colors->width == 4)
        alpha *= vertex_alpha(geometry->colors, vertices, weights);
    if (!look->alpha || !look->alpha->texels) return alpha;
    const gp_texture_use *use = &look->material->textures[GP_TEXTURE_BASE_COLOR];
    double uv[4] = {0};
    if (use->uv_set < geometry->uv_count && geometry->uvs[use->uv_set])
        gpi_attribute_at(geometry->uvs[use->uv_set], vertices, weights, uv);
    const gp_sampler *sampler = gp_model_sampler(model, model->textures[use->texture].sampler);
    return alpha * sample(look->alpha, sampler, transform_uv(use, uv[0], uv[1]));
}
