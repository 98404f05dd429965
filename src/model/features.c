/* The ids that an author gave to parts of a primitive. */
#include "geometry/texels.h"
#include "model/model.h"

static uint32_t texture_id(const gp_model *model, const gpi_geometry *geometry,
                           const double *morph_weights, const uint32_t vertices[3],
                           const double weights[3])
{
    const gpi_features *features = geometry->features;
    const gp_texture_use *use = &features->texture;
    const gp_sampler *sampler = gp_model_sampler(model, model->textures[use->texture].sampler);
    const gp_pixels *pixels = features->pixels;
    gp_vec2 uv = gpi_texture_point(geometry, morph_weights, use, vertices, weights);
    size_t x =
        gpi_wrap_texel(floor(uv.x * pixels->width), pixels->width, sampler ? sampler->wrap_s : 0);
    size_t y =
        gpi_wrap_texel(floor(uv.y * pixels->height), pixels->height, sampler ? sampler->wrap_t : 0);
    const uint8_t *texel = (const uint8_t *)pixels->rgba.data + 4 * (y * pixels->width + x);
    uint32_t id = 0;
    for (uint32_t i = 0; i < features->channel_count; i++)
        id |= (uint32_t)texel[features->channels[i]] << 8 * i;
    return id;
}

bool gpi_geometry_feature(const gp_model *model, const gpi_geometry *geometry,
                          const double *morph_weights, uint32_t element, const double weights[3],
                          uint32_t *id)
{
    if (!geometry->has_features) return false;
    const gpi_features *features = geometry->features;
    uint32_t vertices[3], nearest = 0;
    gpi_geometry_element(geometry, element, vertices);
    for (uint32_t i = 1; i < 3; i++)
        if (weights[i] > weights[nearest]) nearest = i;
    uint32_t found = vertices[nearest];
    if (features->texture.has_texture)
        found = texture_id(model, geometry, morph_weights, vertices, weights);
    else if (features->ids)
        gp_accessor_read_uints(features->ids, features->by_element ? element : found, 1, &found,
                               NULL);
    else if (features->attribute)
        gp_accessor_read_uints(&model->accessors[features->attribute->accessor], found, 1, &found,
                               NULL);
    if (found == features->null_id) return false;
    *id = found;
    return true;
}
