#include "scene/material_fields.h"

#include "base/memory.h"

#include <string.h>

/* clang-format off */
#define FIELD(name) {offsetof(gp_material, name), sizeof((gp_material *)NULL)->name}
/* clang-format on */

/* In the order of gp_material_field, after the textures. */
static const struct {
    uint16_t offset, size;
} places[] = {FIELD(alpha_mode),
              FIELD(double_sided),
              FIELD(unlit),
              FIELD(specular_glossiness),
              FIELD(alpha_cutoff),
              FIELD(base_color),
              FIELD(metallic),
              FIELD(roughness),
              FIELD(emissive),
              FIELD(emissive_strength),
              FIELD(ior),
              FIELD(specular),
              FIELD(specular_color),
              FIELD(clearcoat),
              FIELD(clearcoat_roughness),
              FIELD(sheen_color),
              FIELD(sheen_roughness),
              FIELD(transmission),
              FIELD(thickness),
              FIELD(attenuation_distance),
              FIELD(attenuation_color),
              FIELD(iridescence),
              FIELD(iridescence_ior),
              FIELD(iridescence_thickness_min),
              FIELD(iridescence_thickness_max),
              FIELD(anisotropy_strength),
              FIELD(anisotropy_rotation),
              FIELD(dispersion)};

void gpi_material_copy_fields(gp_material *to, const gp_material *from, uint64_t fields)
{
    for (int i = 0; fields & GP_FIELD_TEXTURES && i < GP_TEXTURE_SLOT_CAPACITY; i++)
        if (!to->textures[i].has_texture) to->textures[i] = from->textures[i];
    for (size_t i = 0; i < GPI_COUNT_OF(places); i++)
        if (fields >> (i + 1) & 1)
            memcpy((char *)to + places[i].offset, (const char *)from + places[i].offset,
                   places[i].size);
}
