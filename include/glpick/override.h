/* Changes to how a scene's parts look. Each changes the pick as it changes the picture, and leaves
 * the model untouched. */
#ifndef GLPICK_OVERRIDE_H
#define GLPICK_OVERRIDE_H

#include "scene.h"

/* Some of a placement: all of it when nothing else is given; or what uses one material; or a
 * node with its subtree, which an instance, a primitive or `without_subtree` narrows. */
typedef struct gp_target {
    gp_placement placement;
    bool has_material, has_node, has_instance, has_primitive;
    int32_t material, node, instance, primitive;
    bool without_subtree;
    uint64_t reserved[2];
} gp_target;

typedef enum gp_presence {
    GP_PRESENCE_INHERIT,
    GP_PRESENCE_SHOWN, /* undoes what a placement or an ancestor says, but not a material */
    GP_PRESENCE_HIDDEN,
    GP_PRESENCE_GHOST,   /* drawn faintly; lets the ray through */
    GP_PRESENCE_PASSIVE, /* drawn as it is; lets the ray through */
    GP_PRESENCE_BLOCKING /* drawn as it is; stops the ray and is not picked */
} gp_presence;

/* The fields of a gp_material. */
typedef enum gp_material_field {
    GP_FIELD_TEXTURES = 1, /* the slots that have a texture */
    GP_FIELD_ALPHA_MODE = 1 << 1,
    GP_FIELD_DOUBLE_SIDED = 1 << 2,
    GP_FIELD_UNLIT = 1 << 3,
    GP_FIELD_SPECULAR_GLOSSINESS = 1 << 4,
    GP_FIELD_ALPHA_CUTOFF = 1 << 5,
    GP_FIELD_BASE_COLOR = 1 << 6,
    GP_FIELD_METALLIC = 1 << 7,
    GP_FIELD_ROUGHNESS = 1 << 8,
    GP_FIELD_EMISSIVE = 1 << 9,
    GP_FIELD_EMISSIVE_STRENGTH = 1 << 10,
    GP_FIELD_IOR = 1 << 11,
    GP_FIELD_SPECULAR = 1 << 12,
    GP_FIELD_SPECULAR_COLOR = 1 << 13,
    GP_FIELD_CLEARCOAT = 1 << 14,
    GP_FIELD_CLEARCOAT_ROUGHNESS = 1 << 15,
    GP_FIELD_SHEEN_COLOR = 1 << 16,
    GP_FIELD_SHEEN_ROUGHNESS = 1 << 17,
    GP_FIELD_TRANSMISSION = 1 << 18,
    GP_FIELD_THICKNESS = 1 << 19,
    GP_FIELD_ATTENUATION_DISTANCE = 1 << 20,
    GP_FIELD_ATTENUATION_COLOR = 1 << 21,
    GP_FIELD_IRIDESCENCE = 1 << 22,
    GP_FIELD_IRIDESCENCE_IOR = 1 << 23,
    GP_FIELD_IRIDESCENCE_THICKNESS_MIN = 1 << 24,
    GP_FIELD_IRIDESCENCE_THICKNESS_MAX = 1 << 25,
    GP_FIELD_ANISOTROPY_STRENGTH = 1 << 26,
    GP_FIELD_ANISOTROPY_ROTATION = 1 << 27,
    GP_FIELD_DISPERSION = 1 << 28
} gp_material_field;

/* Each field is taken from the narrowest target that sets it: primitive, instance, node, nearest
 * ancestor, material, placement. */
typedef struct gp_override {
    gp_presence presence;
    bool has_color, has_opacity;
    double color[3]; /* replaces the base colour factor */
    /* Multiplies the alpha that is left after the material's own mode; below 1 it blends. */
    double opacity;
    const gp_material *material; /* copied; a texture is the model's, or its `appearance`'s */
    uint64_t
        material_fields; /* a sum of gp_material_field values: only these change. 0 means all */
    uint64_t reserved[7];
} gp_override;

/* Replaces the target's override. NULL clears it. To change one field and keep the others, start
 * from gp_scene_get_override. What a gp_view hides is no override, and stays hidden. */
GP_API gp_status gp_scene_set_override(gp_scene *scene, const gp_target *target,
                                       const gp_override *value, gp_error *error);

/* The override set on exactly this target, zeroed when there is none. */
GP_API gp_status gp_scene_get_override(const gp_scene *scene, const gp_target *target,
                                       gp_override *value, gp_error *error);

/* Clears all of a placement's overrides; with GP_NONE, the whole scene's. */
GP_API gp_status gp_scene_clear_overrides(gp_scene *scene, gp_placement placement, gp_error *error);

/* Takes every material as double-sided, in pictures and picks. It mends the holes in exports whose
 * triangles are wound both ways. */
GP_API gp_status gp_scene_set_double_sided(gp_scene *scene, bool double_sided, gp_error *error);
GP_API bool gp_scene_get_double_sided(const gp_scene *scene);

#define GP_SECTION_PLANES 6

/* Keeps what lies on the positive side of every plane, in world space. */
typedef struct gp_section {
    gp_plane planes[GP_SECTION_PLANES];
    uint32_t plane_count;
    bool cap; /* an opaque solid that is cut is drawn filled, and picked on the plane */
    uint64_t reserved[4];
} gp_section;

/* NULL removes the section. */
GP_API gp_status gp_scene_set_section(gp_scene *scene, const gp_section *section, gp_error *error);
GP_API gp_section gp_scene_get_section(const gp_scene *scene);

#endif
