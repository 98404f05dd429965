#include "render/draw/batch.h"

#include "render/draw/index_map.h"
#include "render/resources/feature_ids.h"
#include "render/resources/material.h"
#include "render/resources/program.h"

static uint32_t shading_features(const gpi_draw_batches *batches, const gp_material *material,
                                 uint32_t features)
{
    if (batches->for_edges) features |= GPI_WITH_EDGES;
    if (batches->pass != GPI_PASS_SHADE)
        return features &
               ~(uint32_t)((batches->for_edges ? 0 : GPI_WITH_NORMALS) | GPI_WITH_TANGENTS |
                           (features & GPI_WITH_CUTOUT ? 0 : GPI_WITH_COLORS));
    bool has_surface =
        !(features & (GPI_WITH_POINTS | GPI_WITH_LINES)) || features & GPI_WITH_NORMALS;
    features |= has_surface ? gpi_material_features(material) : GPI_WITH_UNLIT;
    if (material->alpha_mode == GP_ALPHA_BLEND) features |= GPI_WITH_BLEND;
    return batches->has_lights && !(features & GPI_WITH_UNLIT) ? features | GPI_WITH_LIGHTS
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

static gp_status fill_slot(gpi_device *device, gpi_gpu_model *gpu_model,
                           const gpi_resolved_material *resolved, uint32_t slot,
                           gpi_draw_batch *batch)
{
    static const gp_sampler unstated;
    const gp_texture_use *wanted = gpi_slot_use(resolved->material, slot);
    if (wanted->appearance) {
        GPI_TRY(gpi_gpu_model_get(device, gpi_appearance_model(wanted->appearance), &gpu_model));
        gpu_model->lends = true;
    }
    const gp_texture *texture = &gpu_model->model->textures[wanted->texture];
    const gp_sampler *sampler =
        texture->sampler == GP_NONE ? &unstated : &gpu_model->model->samplers[texture->sampler];
    bool is_alpha = slot == GPI_SLOT_ALPHA;
    if (texture->image == GP_NONE || (is_alpha && !resolved->alpha)) return GP_OK;
    gpi_image_use use = is_alpha ? GPI_IMAGE_ALPHA : gpi_slot_is_srgb(slot, batch->key.features);
    GPI_TRY(gpi_gpu_image_get(device, gpu_model, texture->image, use, resolved->alpha,
                              &batch->textures[slot]));
    if (is_alpha && sampler->mag_filter == GL_NEAREST)
        batch->key.features |= GPI_WITH_NEAREST_ALPHA;
    batch->samplers[slot] = gpi_sampler(
        &device->gl, is_alpha ? GL_NEAREST : or_else(sampler->min_filter, GL_LINEAR_MIPMAP_LINEAR),
        is_alpha ? GL_NEAREST : or_else(sampler->mag_filter, GL_LINEAR),
        or_else(sampler->wrap_s, GL_REPEAT), or_else(sampler->wrap_t, GL_REPEAT));
    return GP_OK;
}

static gp_status fill_ids(gpi_device *device, gpi_gpu_model *gpu_model,
                          const gpi_geometry *geometry, const gpi_features *ids, uint32_t slot,
                          gpi_draw_batch *batch)
{
    const gp_model *model = gpu_model->model;
    const gp_texture_use *use = &ids->texture;
    const gp_sampler *sampler =
        use->has_texture ? gp_model_sampler(model, model->textures[use->texture].sampler) : NULL;
    if (!use->has_texture) batch->key.features |= GPI_WITH_CORNER_IDS;
    batch->key.slots[slot] =
        GPI_SLOT_USED |
        varying_for(&batch->key, geometry, use->has_texture ? use->uv_set : UINT32_MAX);
    batch->samplers[slot] = gpi_sampler(&device->gl, GL_NEAREST, GL_NEAREST,
                                        or_else(sampler ? sampler->wrap_s : 0, GL_REPEAT),
                                        or_else(sampler ? sampler->wrap_t : 0, GL_REPEAT));
    return gpi_gpu_feature_ids_get(device, gpu_model, geometry, ids, &batch->textures[slot]);
}

static gp_status fill_slots(gpi_device *device, gpi_gpu_model *gpu_model,
                            const gpi_geometry *geometry, const gpi_resolved_material *resolved,
                            gpi_draw_batch *batch)
{
    gpi_program_key *key = &batch->key;
    uint32_t units = device->gl.texture_units - GPI_UNIT_MATERIAL, dropped = 0;
    for (uint32_t slot = GPI_SLOT_FEATURES; slot < GPI_SLOT_COUNT; slot++)
        units -= key->slots[slot] != 0;
    if (key->features & GPI_WITH_ANISOTROPY) varying_for(key, geometry, 0);
    for (uint32_t i = 0; i < (key->pass == GPI_PASS_SHADE ? GPI_SLOT_FEATURES : 1); i++) {
        uint32_t slot = gpi_slots_by_weight[i];
        const gp_texture_use *use = gpi_slot_use(resolved->material, slot);
        if (!use->has_texture || !gpi_slot_matters(slot, key->features)) continue;
        if (!units) {
            dropped++;
            continue;
        }
        uint8_t varying = varying_for(key, geometry, use->uv_set);
        if (varying == GPI_MOST_UV_SETS)
            return gpi_fail(device->gl.error, GP_ERROR_LIMIT, NULL,
                            "material %d reads more than %d UV sets", resolved->material_index,
                            GPI_MOST_UV_SETS);
        GPI_TRY(fill_slot(device, gpu_model, resolved, slot, batch));
        if (!batch->textures[slot]) continue;
        key->slots[slot] =
            GPI_SLOT_USED | varying | (gpi_use_is_transformed(use) ? GPI_SLOT_TRANSFORMED : 0);
        units--;
    }
    bool *warned = &gpu_model->warned[resolved->material_index + 1];
    if (dropped && !*warned)
        gpi_device_warn(
            device, "materials", resolved->material_index,
            "its %u least visible textures are left out: this device draws %u at a time", dropped,
            device->gl.texture_units - GPI_UNIT_MATERIAL);
    *warned |= dropped > 0;
    return GP_OK;
}

gp_status gpi_draw_batch_find(gpi_device *device, gpi_draw_batches *batches,
                              gpi_gpu_model *gpu_model, const gpi_geometry *geometry,
                              const gpi_resolved_material *resolved, uint32_t features,
                              const gpi_features *const ids[GPI_ID_SLOTS], uint32_t *batch)
{
    gpi_gl *gl = &device->gl;
    uint64_t asked = gpi_hash(gpi_hash((uintptr_t)resolved->material) + features);
    for (int i = 0; i < GPI_ID_SLOTS && ids[i]; i++) asked = gpi_hash(asked + (uintptr_t)ids[i]);
    for (uint32_t set = 0; set < geometry->uv_count; set++)
        if (geometry->uvs[set]) asked = gpi_hash(asked + set);
    if (gpi_index_map_get(&batches->known, asked, batch)) return GP_OK;

    gpi_draw_batch made = {
        .key = {.features = shading_features(batches, resolved->material, features),
                .pass = (uint8_t)batches->pass},
        .model = gpu_model->model,
        .material = resolved->material_index};
    for (uint32_t i = 0; i < GPI_ID_SLOTS && ids[i]; i++)
        GPI_TRY(fill_ids(device, gpu_model, geometry, ids[i], GPI_SLOT_FEATURES + i, &made));
    GPI_TRY(fill_slots(device, gpu_model, geometry, resolved, &made));
    uint64_t shared =
        gpi_hash_words(&made, offsetof(gpi_draw_batch, samplers) + sizeof made.samplers);
    if (!gpi_index_map_get(&batches->known, shared, batch)) {
        if (!GPI_RESERVE(gl->memory, batches->items, batches->count + 1))
            return gpi_fail_memory(gl->error);
        *batch = batches->count++;
        batches->items[*batch] = made;
        batches->features |= made.key.features;
        GPI_TRY(gpi_index_map_set(gl, &batches->known, shared, *batch));
    }
    return gpi_index_map_set(gl, &batches->known, asked, *batch);
}
