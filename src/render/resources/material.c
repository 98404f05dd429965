#include "render/resources/material.h"

#include "base/maths.h"

enum { FACTORS = 8 };

static const struct {
    const char *name;
    uint32_t feature; /* that it belongs to */
    bool srgb;
} slots[GPI_SLOT_COUNT] = {
    {"BASE_COLOR", 0, true},
    {"METALLIC_ROUGHNESS", 0, false},
    {"NORMAL", 0, false},
    {"OCCLUSION", 0, false},
    {"EMISSIVE", 0, true},
    {"SPECULAR", GPI_WITH_SPECULAR, false},
    {"SPECULAR_COLOR", GPI_WITH_SPECULAR, true},
    {"CLEARCOAT", GPI_WITH_CLEARCOAT, false},
    {"CLEARCOAT_ROUGHNESS", GPI_WITH_CLEARCOAT, false},
    {"CLEARCOAT_NORMAL", GPI_WITH_CLEARCOAT, false},
    {"SHEEN_COLOR", GPI_WITH_SHEEN, true},
    {"SHEEN_ROUGHNESS", GPI_WITH_SHEEN, false},
    {"TRANSMISSION", GPI_WITH_TRANSMISSION, false},
    {"THICKNESS", GPI_WITH_VOLUME, false},
    {"IRIDESCENCE", GPI_WITH_IRIDESCENCE, false},
    {"IRIDESCENCE_THICKNESS", GPI_WITH_IRIDESCENCE, false},
    {"ANISOTROPY", GPI_WITH_ANISOTROPY, false},
    {"ALPHA", GPI_WITH_CUTOUT, false},
    {"FEATURES", 0, false},
    {"FEATURES1", 0, false},
    {"FEATURES2", 0, false},
    {"FEATURES3", 0, false},
};

/* clang-format off */
const uint8_t gpi_slots_by_weight[GPI_SLOT_FEATURES] = {
    GPI_SLOT_ALPHA, GP_TEXTURE_BASE_COLOR, GP_TEXTURE_EMISSIVE, GP_TEXTURE_METALLIC_ROUGHNESS,
    GP_TEXTURE_TRANSMISSION, GP_TEXTURE_NORMAL, GP_TEXTURE_OCCLUSION, GP_TEXTURE_SHEEN_COLOR,
    GP_TEXTURE_CLEARCOAT, GP_TEXTURE_IRIDESCENCE, GP_TEXTURE_ANISOTROPY, GP_TEXTURE_SPECULAR_COLOR,
    GP_TEXTURE_SPECULAR, GP_TEXTURE_IRIDESCENCE_THICKNESS, GP_TEXTURE_THICKNESS,
    GP_TEXTURE_CLEARCOAT_NORMAL, GP_TEXTURE_CLEARCOAT_ROUGHNESS, GP_TEXTURE_SHEEN_ROUGHNESS};
/* clang-format on */

const char *gpi_slot_name(uint32_t slot)
{
    return slots[slot].name;
}

bool gpi_slot_matters(uint32_t slot, uint32_t features)
{
    if (slots[slot].feature) return features & slots[slot].feature;
    if (slot == GP_TEXTURE_EMISSIVE && features & (GPI_WITH_POINTS | GPI_WITH_LINES)) return true;
    return slot == GP_TEXTURE_BASE_COLOR || !(features & GPI_WITH_UNLIT);
}

bool gpi_slot_is_srgb(uint32_t slot, uint32_t features)
{
    return slots[slot].srgb ||
           (slot == GP_TEXTURE_METALLIC_ROUGHNESS && (features & GPI_WITH_SPECULAR_GLOSSINESS));
}

static bool is_grey(const double color[3], double level)
{
    return color[0] == level && color[1] == level && color[2] == level;
}

uint32_t gpi_material_features(const gp_material *material)
{
    if (material->unlit) return GPI_WITH_UNLIT;
    if (material->specular_glossiness) return GPI_WITH_SPECULAR_GLOSSINESS;
    uint32_t features = 0;
    if (material->specular != 1 || !is_grey(material->specular_color, 1) ||
        material->textures[GP_TEXTURE_SPECULAR].has_texture ||
        material->textures[GP_TEXTURE_SPECULAR_COLOR].has_texture)
        features |= GPI_WITH_SPECULAR;
    if (material->clearcoat > 0) features |= GPI_WITH_CLEARCOAT;
    if (!is_grey(material->sheen_color, 0)) features |= GPI_WITH_SHEEN;
    if (material->transmission > 0) features |= GPI_WITH_TRANSMISSION;
    if (material->transmission > 0 && material->thickness > 0) features |= GPI_WITH_VOLUME;
    if (features & GPI_WITH_VOLUME && material->dispersion > 0) features |= GPI_WITH_DISPERSION;
    if (material->iridescence > 0) features |= GPI_WITH_IRIDESCENCE;
    if (material->anisotropy_strength > 0) features |= GPI_WITH_ANISOTROPY;
    return features;
}

bool gpi_use_is_transformed(const gp_texture_use *use)
{
    return use->has_texture && (use->offset[0] != 0 || use->offset[1] != 0 || use->rotation != 0 ||
                                use->scale[0] != 1 || use->scale[1] != 1);
}

uint32_t gpi_transform_offset(uint32_t slot)
{
    return FACTORS + 2 * (slot == GPI_SLOT_ALPHA ? GP_TEXTURE_BASE_COLOR : slot);
}

uint32_t gpi_material_size(const gp_material *material)
{
    uint32_t size = FACTORS;
    for (uint32_t slot = 0; slot < GP_TEXTURE_SLOT_COUNT; slot++)
        if (gpi_use_is_transformed(&material->textures[slot]))
            size = gpi_transform_offset(slot) + 2;
    return size;
}

#define AT(member) offsetof(gp_material, member)
#define AT_RGB(member) AT(member), AT(member) + sizeof(double), AT(member) + 2 * sizeof(double)

void gpi_material_write(const gp_material *material, float (*numbers)[4])
{
    enum { EMISSION = 1, VOLUME = 5 };
    static const uint16_t members[FACTORS][4] = {
        {AT(metallic), AT(roughness), AT(textures[GP_TEXTURE_NORMAL].strength),
         AT(textures[GP_TEXTURE_OCCLUSION].strength)},
        {AT_RGB(emissive), AT(ior)},
        {AT_RGB(specular_color), AT(specular)},
        {AT(clearcoat), AT(clearcoat_roughness), AT(textures[GP_TEXTURE_CLEARCOAT_NORMAL].strength),
         AT(transmission)},
        {AT_RGB(sheen_color), AT(sheen_roughness)},
        {AT_RGB(attenuation_color), AT(thickness)},
        {AT(iridescence), AT(iridescence_ior), AT(iridescence_thickness_min),
         AT(iridescence_thickness_max)},
        {AT(anisotropy_strength), AT(anisotropy_rotation), AT(dispersion), AT(ior)},
    };
    for (int row = 0; row < FACTORS; row++)
        for (int i = 0; i < 4; i++)
            numbers[row][i] = (float)*(const double *)((const char *)material + members[row][i]);
    /* Zero stands for an infinite index. */
    if (material->ior == 0) numbers[EMISSION][3] = 1e6F;
    for (int i = 0; i < 3; i++) {
        double distance = material->attenuation_distance;
        double kept = gpi_clamp(material->attenuation_color[i], 1e-9, 1);
        numbers[EMISSION][i] *= material->unlit ? 0 : (float)material->emissive_strength;
        numbers[VOLUME][i] = distance > 0 ? (float)(-log(kept) / distance) : 0;
    }
    for (uint32_t slot = 0; slot < GP_TEXTURE_SLOT_COUNT; slot++) {
        const gp_texture_use *use = &material->textures[slot];
        if (!gpi_use_is_transformed(use)) continue;
        double c = cos(use->rotation), s = sin(use->rotation);
        const double rows[2][3] = {{c * use->scale[0], s * use->scale[1], use->offset[0]},
                                   {-s * use->scale[0], c * use->scale[1], use->offset[1]}};
        for (uint32_t i = 0; i < 6; i++)
            numbers[gpi_transform_offset(slot) + i / 3][i % 3] = (float)rows[i / 3][i % 3];
    }
}
