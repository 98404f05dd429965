/* How a placement keeps its overrides. */
#ifndef GPI_SCENE_OVERRIDE_H
#define GPI_SCENE_OVERRIDE_H

#include "model/appearance.h"
#include "scene/scene.h"

/* What an override of some fields makes of one of the file's materials. */
typedef struct gpi_patched {
    uint64_t stamp; /* the look revision at which it was filled */
    const gpi_alpha_plane *alpha;
    gp_material material;
} gpi_patched;

/* An override of some of a material's fields. */
typedef struct gpi_patch {
    const gp_material *values;
    uint64_t fields;
    gpi_table results; /* gpi_patched by gpi_result_key, made when it is set and filled lazily */
} gpi_patch;

/* The fields that one or several overrides set; zero for those that they leave alone. */
typedef struct gpi_layer {
    gp_presence presence;
    const double *color, *opacity;
    const gp_material *material;
    const gpi_alpha_plane *alpha; /* the material's */
    const gpi_patch *patch;       /* the narrowest, unless `material` is narrower */
} gpi_layer;

/* The keys of a placement's `overrides`, whose values start with a gpi_layer. */
enum { GPI_KEY_PLACEMENT };

static inline uint64_t gpi_material_key(int32_t material)
{
    return (uint64_t)material + 2;
}

static inline uint64_t gpi_node_key(int32_t node, bool without_subtree)
{
    return (uint64_t)(node + 1) << 32 | without_subtree;
}

/* One of `instance` and `primitive` may be GP_NONE, for all of them. */
static inline uint64_t gpi_part_key(const gp_model *model, int32_t node, int32_t instance,
                                    int32_t primitive)
{
    uint64_t row = (uint64_t)model->meshes[model->nodes[node].mesh].primitive_count + 1;
    return gpi_node_key(node, true) + (uint64_t)(instance + 1) * row + (uint64_t)(primitive + 1);
}

static inline uint64_t gpi_result_key(int32_t material, int32_t instance)
{
    return (uint64_t)(instance + 1) << 32 | gpi_material_key(material);
}

/* The part's instance, where a patch is its primitive's and lies over a material or a patch of that
 * instance's. Else GP_NONE. */
static inline int32_t gpi_instance_apart(const gpi_placement *placement, const gpi_part *part,
                                         const gpi_patch *patch)
{
    if (part->instance == GP_NONE) return GP_NONE;
    const gp_model *model = placement->model;
    const gpi_table *all = &placement->overrides;
    const gpi_layer *own =
        gpi_table_get(all, gpi_part_key(model, part->node, part->instance, GP_NONE));
    if (!own || !(own->patch || own->material)) return GP_NONE;
    const gpi_layer *over =
        gpi_table_get(all, gpi_part_key(model, part->node, GP_NONE, part->primitive));
    return over && over->patch == patch ? part->instance : GP_NONE;
}

/* The image that a material's alpha is read from, in its texture's owner, or GP_NONE. */
static inline int32_t gpi_alpha_image(const gp_model *model, const gp_material *material)
{
    const gp_texture_use *use = &material->textures[GP_TEXTURE_BASE_COLOR];
    if (material->alpha_mode == GP_ALPHA_OPAQUE || !use->has_texture) return GP_NONE;
    return gpi_texture_owner(model, use)->textures[use->texture].image;
}

/* A material's alpha plane, if the load or an override has decoded it. */
const gpi_alpha_plane *gpi_known_alpha(const gpi_placement *placement, const gp_material *material);

/* True when any had an appearance's textures. */
bool gpi_overrides_free(gpi_placement *placement);

#endif
