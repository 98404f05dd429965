/* What shading needs of a material: its features, its textures and its numbers. */
#ifndef GPI_RENDER_RESOURCES_MATERIAL_H
#define GPI_RENDER_RESOURCES_MATERIAL_H

#include "render/resources/program_key.h"

/* The GPI_WITH_ flags of the extensions that have an effect. */
uint32_t gpi_material_features(const gp_material *material);

/* The texture slots, most visible first. */
extern const uint8_t gpi_slots_by_weight[GPI_SLOT_FEATURES];

const char *gpi_slot_name(uint32_t slot);

/* Whether shading with these features reads a slot. */
bool gpi_slot_matters(uint32_t slot, uint32_t features);
bool gpi_slot_is_srgb(uint32_t slot, uint32_t features);

static inline const gp_texture_use *gpi_slot_use(const gp_material *material, uint32_t slot)
{
    return &material->textures[slot == GPI_SLOT_ALPHA ? GP_TEXTURE_BASE_COLOR : slot];
}

bool gpi_use_is_transformed(const gp_texture_use *use);

/* A material's numbers are vec4s, as surface.glsl names them, then two for each transform. */
uint32_t gpi_transform_offset(uint32_t slot);
uint32_t gpi_material_size(const gp_material *material);
void gpi_material_write(const gp_material *material, float (*numbers)[4]);

#endif
