/* A material, with the ratified extensions folded in. Fields are named as in the specifications,
 * and hold the specifications' defaults where the file says nothing. */
#ifndef GLPICK_MATERIAL_H
#define GLPICK_MATERIAL_H

#include "base.h"

typedef enum gp_alpha_mode { GP_ALPHA_OPAQUE, GP_ALPHA_MASK, GP_ALPHA_BLEND } gp_alpha_mode;

typedef enum gp_texture_slot {
    GP_TEXTURE_BASE_COLOR,         /* the diffuse texture of a specular-glossiness material */
    GP_TEXTURE_METALLIC_ROUGHNESS, /* its specular-glossiness texture */
    GP_TEXTURE_NORMAL,
    GP_TEXTURE_OCCLUSION,
    GP_TEXTURE_EMISSIVE,
    GP_TEXTURE_SPECULAR,
    GP_TEXTURE_SPECULAR_COLOR,
    GP_TEXTURE_CLEARCOAT,
    GP_TEXTURE_CLEARCOAT_ROUGHNESS,
    GP_TEXTURE_CLEARCOAT_NORMAL,
    GP_TEXTURE_SHEEN_COLOR,
    GP_TEXTURE_SHEEN_ROUGHNESS,
    GP_TEXTURE_TRANSMISSION,
    GP_TEXTURE_THICKNESS,
    GP_TEXTURE_IRIDESCENCE,
    GP_TEXTURE_IRIDESCENCE_THICKNESS,
    GP_TEXTURE_ANISOTROPY,
    GP_TEXTURE_SLOT_COUNT,
    GP_TEXTURE_SLOT_CAPACITY = 24
} gp_texture_slot;

typedef struct gp_appearance gp_appearance;

/* A material's use of a texture, with KHR_texture_transform. */
typedef struct gp_texture_use {
    bool has_texture;
    int32_t texture;
    uint32_t uv_set;
    double offset[2], rotation, scale[2];
    double strength; /* a normal texture's `scale`, an occlusion texture's `strength` */
    /* In an override only: `texture` is this appearance's, which the override keeps alive. Its
     * alpha counts if the appearance's own material reads it. See geometry.h. */
    gp_appearance *appearance;
} gp_texture_use;

typedef struct gp_material {
    const char *name;
    gp_alpha_mode alpha_mode;
    bool double_sided;
    bool unlit;
    /* KHR_materials_pbrSpecularGlossiness: base_color is its diffuse factor, specular_color its
     * specular factor, and roughness is one minus its glossiness. */
    bool specular_glossiness;
    double alpha_cutoff;
    double base_color[4], metallic, roughness;
    double emissive[3], emissive_strength;
    double ior;
    double specular, specular_color[3];
    double clearcoat, clearcoat_roughness;
    double sheen_color[3], sheen_roughness;
    double transmission;
    double thickness, attenuation_distance, attenuation_color[3];
    double iridescence, iridescence_ior, iridescence_thickness_min, iridescence_thickness_max;
    double anisotropy_strength, anisotropy_rotation;
    gp_texture_use textures[GP_TEXTURE_SLOT_CAPACITY]; /* by gp_texture_slot */
    double dispersion;                                 /* 20 over the Abbe number */
    uint64_t reserved[15];
} gp_material;

/* Sets every field to glTF's default material. Start a material of your own from this. */
GP_API void gp_material_init(gp_material *material);

#endif
