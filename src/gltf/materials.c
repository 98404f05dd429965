#include "gltf/materials.h"

#include "model/tracks.h"

#define OWNER gp_texture_use
const gpi_field gpi_texture_use_fields[] = {
    GPI_FIELD("index", INDEX, texture, GP_KIND_TEXTURE),
    GPI_FIELD("texCoord", U32, uv_set, 0),
    GPI_FIELD("scale", DOUBLES, strength, 1),
    GPI_FIELD("strength", DOUBLES, strength, 1),
    GPI_NESTED("extensions",
               GPI_NESTED("KHR_texture_transform", GPI_FIELD("offset", DOUBLES, offset, 2),
                          GPI_FIELD("rotation", DOUBLES, rotation, 1),
                          GPI_FIELD("scale", DOUBLES, scale, 2),
                          GPI_FIELD("texCoord", U32, uv_set, 0))),
    {0}};
#undef OWNER

#define OWNER gp_material
#define NUMBER(name, member) GPI_FIELD(name, DOUBLES, member, 1)
#define COLOR(name, member) GPI_FIELD(name, DOUBLES, member, 3)
#define TEXTURE(name, slot)                                                                        \
    {                                                                                              \
        name, gpi_texture_use_fields, offsetof(OWNER, textures[GP_TEXTURE_##slot]), 0,             \
            GPI_FIELD_NESTED, GPI_IS_OPTIONAL                                                      \
    }

/* These take the place of the metallic-roughness values. */
static const gpi_field specular_glossiness_fields[] = {
    GPI_FIELD("diffuseFactor", DOUBLES, base_color, 4),
    TEXTURE("diffuseTexture", BASE_COLOR),
    COLOR("specularFactor", specular_color),
    NUMBER("glossinessFactor", roughness),
    TEXTURE("specularGlossinessTexture", METALLIC_ROUGHNESS),
    {0}};

static const gpi_field material_fields[] = {
    GPI_FIELD("name", TEXT, name, 0),
    GPI_NESTED("pbrMetallicRoughness", GPI_FIELD("baseColorFactor", DOUBLES, base_color, 4),
               TEXTURE("baseColorTexture", BASE_COLOR), NUMBER("metallicFactor", metallic),
               NUMBER("roughnessFactor", roughness),
               TEXTURE("metallicRoughnessTexture", METALLIC_ROUGHNESS)),
    GPI_FIELD("doubleSided", BOOL, double_sided, 0),
    GPI_WORD("alphaMode", alpha_mode, "OPAQUE\0MASK\0BLEND\0", GPI_IS_OPTIONAL),
    NUMBER("alphaCutoff", alpha_cutoff),
    COLOR("emissiveFactor", emissive),
    TEXTURE("normalTexture", NORMAL),
    TEXTURE("occlusionTexture", OCCLUSION),
    TEXTURE("emissiveTexture", EMISSIVE),
    GPI_NESTED("extensions",
               GPI_NESTED("KHR_materials_emissive_strength",
                          NUMBER("emissiveStrength", emissive_strength)),
               GPI_NESTED("KHR_materials_ior", NUMBER("ior", ior)),
               GPI_NESTED("KHR_materials_specular", NUMBER("specularFactor", specular),
                          TEXTURE("specularTexture", SPECULAR),
                          COLOR("specularColorFactor", specular_color),
                          TEXTURE("specularColorTexture", SPECULAR_COLOR)),
               GPI_NESTED("KHR_materials_clearcoat", NUMBER("clearcoatFactor", clearcoat),
                          TEXTURE("clearcoatTexture", CLEARCOAT),
                          NUMBER("clearcoatRoughnessFactor", clearcoat_roughness),
                          TEXTURE("clearcoatRoughnessTexture", CLEARCOAT_ROUGHNESS),
                          TEXTURE("clearcoatNormalTexture", CLEARCOAT_NORMAL)),
               GPI_NESTED("KHR_materials_sheen", COLOR("sheenColorFactor", sheen_color),
                          TEXTURE("sheenColorTexture", SHEEN_COLOR),
                          NUMBER("sheenRoughnessFactor", sheen_roughness),
                          TEXTURE("sheenRoughnessTexture", SHEEN_ROUGHNESS)),
               GPI_NESTED("KHR_materials_transmission", NUMBER("transmissionFactor", transmission),
                          TEXTURE("transmissionTexture", TRANSMISSION)),
               GPI_NESTED("KHR_materials_volume", NUMBER("thicknessFactor", thickness),
                          TEXTURE("thicknessTexture", THICKNESS),
                          NUMBER("attenuationDistance", attenuation_distance),
                          COLOR("attenuationColor", attenuation_color)),
               GPI_NESTED("KHR_materials_dispersion", NUMBER("dispersion", dispersion)),
               GPI_NESTED("KHR_materials_iridescence", NUMBER("iridescenceFactor", iridescence),
                          TEXTURE("iridescenceTexture", IRIDESCENCE),
                          NUMBER("iridescenceIor", iridescence_ior),
                          NUMBER("iridescenceThicknessMinimum", iridescence_thickness_min),
                          NUMBER("iridescenceThicknessMaximum", iridescence_thickness_max),
                          TEXTURE("iridescenceThicknessTexture", IRIDESCENCE_THICKNESS)),
               GPI_NESTED("KHR_materials_anisotropy",
                          NUMBER("anisotropyStrength", anisotropy_strength),
                          NUMBER("anisotropyRotation", anisotropy_rotation),
                          TEXTURE("anisotropyTexture", ANISOTROPY))),
    {0}};

#define SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness"

static bool read_specular_glossiness(gp_loader *loader, const gpi_json *json, gp_material *material)
{
    material->specular_glossiness = true;
    material->metallic = 0;
    material->roughness = material->base_color[3] = 1;
    for (int i = 0; i < 3; i++) material->base_color[i] = material->specular_color[i] = 1;
    material->textures[GP_TEXTURE_BASE_COLOR] = GPI_NO_TEXTURE;
    material->textures[GP_TEXTURE_METALLIC_ROUGHNESS] = GPI_NO_TEXTURE;
    if (!gpi_read_fields(loader, json, specular_glossiness_fields, material)) return false;
    material->roughness = 1 - material->roughness;
    return true;
}

bool gpi_read_material(gp_loader *loader, const gpi_json *json, uint32_t index)
{
    gp_material *material = &loader->builder.model->materials[index];
    *material = loader->builder.model->default_material;
    const gpi_json *glossy = gpi_extension(loader, json, SPECULAR_GLOSSINESS);
    if (!gpi_read_fields(loader, json, material_fields, material) ||
        (glossy && !read_specular_glossiness(loader, glossy, material)))
        return false;
    material->unlit = gpi_extension(loader, json, "KHR_materials_unlit");
    if (!(material->attenuation_distance > 0)) material->attenuation_distance = INFINITY;
    for (int slot = 0; slot < GP_TEXTURE_SLOT_COUNT; slot++)
        material->textures[slot].has_texture = material->textures[slot].texture != GP_NONE;
    return true;
}

const gpi_field *gpi_find_material_field(const gp_material *material, const char *pointer,
                                         uint32_t *offset)
{
    if (!material->specular_glossiness) return gpi_find_field(material_fields, pointer, offset);
    if (gpi_skip(&pointer, "/pbrMetallicRoughness")) return NULL;
    bool own = gpi_skip(&pointer, "/extensions/" SPECULAR_GLOSSINESS);
    const gpi_field *field =
        gpi_find_field(own ? specular_glossiness_fields : material_fields, pointer, offset);
    if (*offset == offsetof(gp_material, roughness)) *offset |= GPI_FIELD_COMPLEMENT;
    return field;
}
