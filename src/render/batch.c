/* Chooses the program and the textures for a part. */
#include "render/material.h"
#include "render/renderer.h"

static uint32_t shading_features(const gpi_list *list, const gp_material *material,
                                 uint32_t features)
{
    if (list->pass != GPI_PASS_SHADE)
        return features & ~(uint32_t)(GPI_WITH_NORMALS | GPI_WITH_TANGENTS |
                                      (features & GPI_WITH_CUTOUT ? 0 : GPI_WITH_COLORS));
    bool has_surface =
        !(features & (GPI_WITH_POINTS | GPI_WITH_LINES)) || features & GPI_WITH_NORMALS;
    features |= has_surface ? gpi_material_features(material) : GPI_WITH_UNLIT;
    if (material->alpha_mode == GP_ALPHA_BLEND) features |= GPI_WITH_BLEND;
    return list->light_count && !(features & GPI_WITH_UNLIT) ? features | GPI_WITH_LIGHTS
                                                             : features;
}

/* Which varying carries a UV set. GPI_MOST_UV_SETS when none is left. */
static uint8_t varying_for(gpi_program_key *key, const gpi_geometry *geometry, uint32_t set)
{
    if (set >= geometry->uv_count || !geometry->uvs[set]) return GPI_SLOT_VARYING;
    uint8_t varying = 0;
    while (varying < key->uv_count && key->uv_sets[varying] != set) varying++;
    if (varying == key->uv_count && varying < GPI_MOST_UV_SETS)
        key->uv_sets[key->uv_count++] = (uint16_t)set;
    return varying;
}

static GLenum or_else(uint32_t given, GLenum usual)
{
    return given ? given : usual;
}

static gp_status fill_slot(gp_renderer *renderer, gpi_assets *assets,
                           const gpi_resolved_material *look, uint32_t slot, gpi_batch *batch)
{
    static const gp_sampler unstated;
    const gp_texture *texture =
        &assets->model->textures[gpi_slot_use(look->material, slot)->texture];
    const gp_sampler *sampler =
        texture->sampler == GP_NONE ? &unstated : &assets->model->samplers[texture->sampler];
    bool is_alpha = slot == GPI_SLOT_ALPHA;
    if (texture->image == GP_NONE || (is_alpha && !look->alpha)) return GP_OK;
    gpi_image_use use = is_alpha ? GPI_IMAGE_ALPHA : gpi_slot_is_srgb(slot, batch->key.features);
    GPI_TRY(
        gpi_image_get(renderer, assets, texture->image, use, look->alpha, &batch->textures[slot]));
    if (is_alpha && sampler->mag_filter == GL_NEAREST)
        batch->key.features |= GPI_WITH_NEAREST_ALPHA;
    batch->samplers[slot] =
        gpi_sampler(&renderer->gl,
                    is_alpha ? GL_NEAREST : or_else(sampler->min_filter, GL_LINEAR_MIPMAP_LINEAR),
                    is_alpha ? GL_NEAREST : or_else(sampler->mag_filter, GL_LINEAR),
                    or_else(sampler->wrap_s, GL_REPEAT), or_else(sampler->wrap_t, GL_REPEAT));
    return GP_OK;
}

static gp_status fill_slots(gp_renderer *renderer, gpi_assets *assets, const gpi_geometry *geometry,
                            const gpi_resolved_material *look, gpi_batch *batch)
{
    gpi_program_key *key = &batch->key;
    uint32_t units = renderer->gl.texture_units - GPI_UNIT_MATERIAL, dropped = 0;
    if (key->features & GPI_WITH_ANISOTROPY) varying_for(key, geometry, 0);
    for (uint32_t i = 0; i < (key->pass == GPI_PASS_SHADE ? GPI_SLOT_COUNT : 1); i++) {
        uint32_t slot = gpi_slots_by_weight[i];
        const gp_texture_use *use = gpi_slot_use(look->material, slot);
        if (!use->has_texture || !gpi_slot_matters(slot, key->features)) continue;
        uint8_t varying = units ? varying_for(key, geometry, use->uv_set) : GPI_MOST_UV_SETS;
        if (varying == GPI_MOST_UV_SETS) {
            dropped++;
            continue;
        }
        GPI_TRY(fill_slot(renderer, assets, look, slot, batch));
        if (!batch->textures[slot]) continue;
        key->slots[slot] =
            GPI_SLOT_USED | varying | (gpi_use_is_transformed(use) ? GPI_SLOT_TRANSFORMED : 0);
        units--;
    }
    bool *warned = &assets->warned[look->material_index + 1];
    if (dropped && !*warned)
        gpi_renderer_warn(
            renderer, "materials", look->material_index,
            "its %u least visible textures are left out: this device draws %u at a time, "
            "over %d UV sets",
            dropped, renderer->gl.texture_units - GPI_UNIT_MATERIAL, GPI_MOST_UV_SETS);
    *warned |= dropped > 0;
    return GP_OK;
}

gp_status gpi_batch_find(gp_renderer *renderer, gpi_list *list, gpi_assets *assets,
                         const gpi_geometry *geometry, const gpi_resolved_material *look,
                         uint32_t features, uint32_t *batch)
{
    gpi_gl *gl = &renderer->gl;
    uint64_t asked = gpi_hash(gpi_hash((uintptr_t)look->material) + features);
    for (uint32_t set = 0; set < geometry->uv_count; set++)
        if (geometry->uvs[set]) asked = gpi_hash(asked + set);
    if (gpi_recall(&list->known, asked, batch)) return GP_OK;

    gpi_batch made = {.key = {.features = shading_features(list, look->material, features),
                              .pass = (uint8_t)list->pass},
                      .model = assets->model,
                      .material = look->material_index};
    GPI_TRY(fill_slots(renderer, assets, geometry, look, &made));
    uint64_t shared = gpi_hash_words(&made, offsetof(gpi_batch, samplers) + sizeof made.samplers);
    if (!gpi_recall(&list->known, shared, batch)) {
        if (!GPI_RESERVE(gl->memory, list->batches, list->batch_count + 1))
            return gpi_fail_memory(gl->error);
        *batch = list->batch_count++;
        list->batches[*batch] = made;
        list->features |= made.key.features;
        GPI_TRY(gpi_remember(gl, &list->known, shared, *batch));
    }
    return gpi_remember(gl, &list->known, asked, *batch);
}
