#include "model/features.h"

#include "geometry/components.h"
#include "geometry/texels.h"

uint32_t gpi_texel_feature(const gpi_features *set, size_t texel)
{
    const uint8_t *rgba = (const uint8_t *)set->pixels->rgba.data + 4 * texel;
    uint32_t id = 0;
    for (uint32_t i = 0; i < set->channel_count; i++)
        id |= (uint32_t)rgba[set->channels[i]] << 8 * i;
    return id;
}

static uint32_t texture_feature(const gp_model *model, const gpi_features *set,
                                const gpi_spot *spot)
{
    const gp_texture_use *use = &set->texture;
    const gp_sampler *sampler = gp_model_sampler(model, model->textures[use->texture].sampler);
    const gp_pixels *pixels = set->pixels;
    uint32_t vertices[3];
    gpi_geometry_element(spot->geometry, spot->element, vertices);
    gp_vec2 uv =
        gpi_texture_point(spot->geometry, spot->morph_weights, use, vertices, spot->weights);
    uv = (gp_vec2){uv.x + GPI_UV_NUDGE, uv.y + GPI_UV_NUDGE};
    size_t x =
        gpi_wrap_texel(floor(uv.x * pixels->width), pixels->width, sampler ? sampler->wrap_s : 0);
    size_t y =
        gpi_wrap_texel(floor(uv.y * pixels->height), pixels->height, sampler ? sampler->wrap_t : 0);
    return gpi_texel_feature(set, y * pixels->width + x);
}

/* Floats are rounded, since compression may have moved them. Writers use -1 for none. */
static int64_t read_id(const gp_accessor *ids, uint32_t item)
{
    if (!ids) return item;
    double values[16];
    gp_accessor raw;
    if (ids->normalized) {
        raw = *ids;
        raw.normalized = false;
        ids = &raw;
    }
    gpi_accessor_element(ids, item, values);
    return values[0] > -0.5 && values[0] <= UINT32_MAX ? (int64_t)(values[0] + 0.5) : -1;
}

void gpi_corner_ids(const gp_model *model, const gpi_features *set, const gpi_geometry *geometry,
                    uint32_t element, int64_t ids[3])
{
    const gp_accessor *accessor =
        set->attribute ? &model->accessors[set->attribute->accessor] : set->ids;
    uint32_t vertices[3];
    gpi_geometry_element(geometry, element, vertices);
    for (uint32_t i = 0; i < 3; i++)
        ids[i] = i && (set->by_element || i >= geometry->corners)
                     ? ids[i - 1]
                     : read_id(accessor, set->by_element ? element : vertices[i]);
}

int64_t gpi_stored_id_at(const gp_model *model, const gpi_features *set, const gpi_spot *spot)
{
    if (set->texture.has_texture)
        return spot->weights ? (int64_t)texture_feature(model, set, spot) : -1;
    int64_t ids[3];
    gpi_corner_ids(model, set, spot->geometry, spot->element, ids);
    if (!spot->weights) return ids[0] == ids[1] && ids[1] == ids[2] ? ids[0] : -1;
    return ids[gpi_nearest_corner(spot->weights)];
}

static bool take_id(const gpi_features *set, int64_t stored, uint32_t *id)
{
    if (!gpi_is_feature(set, stored)) return false;
    *id = (uint32_t)stored;
    return true;
}

bool gpi_feature_at(const gp_model *model, const gpi_features *set, const gpi_spot *spot,
                    uint32_t *id)
{
    return !set->is_faulty && take_id(set, gpi_stored_id_at(model, set, spot), id);
}

bool gpi_instance_feature(const gpi_features *set, int32_t instance, uint32_t *id)
{
    return !set->is_faulty && instance != GP_NONE &&
           take_id(set, read_id(set->ids, (uint32_t)instance), id);
}
