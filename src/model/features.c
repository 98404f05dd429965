#include "model/features.h"

#include "geometry/texels.h"

uint32_t gpi_texel_feature(const gpi_features *set, size_t texel)
{
    const uint8_t *rgba = (const uint8_t *)set->pixels->rgba.data + 4 * texel;
    uint32_t id = 0;
    for (uint32_t i = 0; i < set->channel_count; i++)
        id |= (uint32_t)rgba[set->channels[i]] << 8 * i;
    return id;
}

uint32_t gpi_texture_feature(const gp_model *model, const gpi_features *set, const gpi_spot *spot)
{
    const gp_texture_use *use = &set->texture;
    const gp_sampler *sampler = gp_model_sampler(model, model->textures[use->texture].sampler);
    const gp_pixels *pixels = set->pixels;
    uint32_t vertices[3];
    gpi_geometry_element(spot->geometry, spot->element, vertices);
    gp_vec2 uv =
        gpi_texture_point(spot->geometry, spot->morph_weights, use, vertices, spot->weights);
    size_t x =
        gpi_wrap_texel(floor(uv.x * pixels->width), pixels->width, sampler ? sampler->wrap_s : 0);
    size_t y =
        gpi_wrap_texel(floor(uv.y * pixels->height), pixels->height, sampler ? sampler->wrap_t : 0);
    return gpi_texel_feature(set, y * pixels->width + x);
}

bool gpi_feature_at(const gp_model *model, const gpi_features *set, const gpi_spot *spot,
                    uint32_t *id)
{
    if (set->is_faulty) return false;
    uint32_t vertices[3], nearest = 0;
    gpi_geometry_element(spot->geometry, spot->element, vertices);
    for (uint32_t i = 1; i < 3; i++)
        if (spot->weights[i] > spot->weights[nearest]) nearest = i;
    uint32_t found = set->by_element ? spot->element : vertices[nearest];
    const gp_accessor *ids =
        set->attribute ? &model->accessors[set->attribute->accessor] : set->ids;
    if (set->texture.has_texture) found = gpi_texture_feature(model, set, spot);
    else if (ids) gp_accessor_read_uints(ids, found, 1, &found, NULL);
    if (found == set->null_id) return false;
    *id = found;
    return true;
}

bool gpi_instance_feature(const gpi_features *set, int32_t instance, uint32_t *id)
{
    if (set->is_faulty || instance == GP_NONE) return false;
    uint32_t found = (uint32_t)instance;
    if (set->ids) gp_accessor_read_uints(set->ids, found, 1, &found, NULL);
    if (found == set->null_id) return false;
    *id = found;
    return true;
}
