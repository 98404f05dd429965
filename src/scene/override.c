/* Setting and clearing overrides and the section. material_state.c applies them. */
#include "scene/override.h"

#include "base/error.h"
#include "scene/material_fields.h"
#include "scene/paint.h"
#include "scene/target.h"

/* With a material, that and its name follow in the same block. */
typedef struct record {
    gpi_layer layer;
    double color[3], opacity;
    gpi_patch patch;
} record;

/* Retains or releases the appearances that a material takes textures from, and counts them. */
static int hold_appearances(const gp_material *material, bool retain)
{
    int count = 0;
    for (int i = 0; material && i < GP_TEXTURE_SLOT_CAPACITY; i++) {
        const gp_texture_use *use = &material->textures[i];
        if (!use->has_texture || !use->appearance) continue;
        if (retain) gp_model_retain(gpi_appearance_model(use->appearance));
        else gp_appearance_release(use->appearance);
        count++;
    }
    return count;
}

/* True when it had another's textures. */
static bool free_record(record *old)
{
    if (!old) return false;
    bool had_textures = hold_appearances(old->patch.values, false);
    gpi_table *results = &old->patch.results;
    for (size_t i = 0; i < results->capacity; i++) gpi_free(results->slots[i].value);
    gpi_table_free(results);
    gpi_free(old);
    return had_textures;
}

static uint64_t key_of(const gp_model *model, const gp_target *target)
{
    if (target->has_material) return gpi_material_key(target->material);
    if (!target->has_node) return GPI_KEY_PLACEMENT;
    if (!target->has_instance && !target->has_primitive)
        return gpi_node_key(target->node, target->without_subtree);
    return gpi_part_key(model, target->node, target->has_instance ? target->instance : GP_NONE,
                        target->has_primitive ? target->primitive : GP_NONE);
}

static gp_status check_override(const gp_model *model, const gp_override *value, gp_error *error)
{
    if ((uint32_t)value->presence > GP_PRESENCE_BLOCKING)
        return GPI_FAIL_ARGUMENT(error, "%d is not a gp_presence", (int)value->presence);
    for (int i = 0; value->has_color && i < 3; i++)
        if (!(value->color[i] >= 0 && value->color[i] < INFINITY))
            return GPI_FAIL_ARGUMENT(error, "a colour must be finite and not negative");
    if (value->has_opacity && !(value->opacity >= 0 && value->opacity <= 1))
        return GPI_FAIL_ARGUMENT(error, "an opacity must be from 0 to 1");
    return value->material
               ? gpi_check_material(value->material, model->counts[GP_KIND_TEXTURE], error)
               : GP_OK;
}

/* Whether the model's plane of an image is the last word: the load has looked, or need not. */
static bool alpha_is_known(const gp_model *model, int32_t index)
{
    const gp_image *image = &model->images[index];
    if (model->alphas[index].texels || !image->data ||
        (image->media_type && strcmp(image->media_type, "image/jpeg") == 0))
        return true;
    for (uint32_t i = 0; i < model->counts[GP_KIND_MATERIAL]; i++)
        if (gpi_alpha_image(model, &model->materials[i]) == index) return true;
    return false;
}

/* One block, which the caller frees. */
static gp_status decode_alpha(gpi_memory *memory, const gp_model *model, int32_t image,
                              gpi_alpha_plane **plane, gp_error *error)
{
    gp_pixels pixels = {0};
    gp_error cause = {0};
    gp_status status = gp_model_decode_image(model, image, &pixels, &cause);
    if (status != GP_OK)
        return gpi_fail(error, status, cause.where, "the material needs the alpha of image %d: %s",
                        image, cause.message);
    size_t count = (size_t)pixels.width * pixels.height;
    *plane = gpi_alloc(memory, sizeof **plane + count, 1);
    if (*plane) {
        uint8_t *texels = (uint8_t *)(*plane + 1);
        for (size_t i = 0; i < count; i++)
            texels[i] = ((const uint8_t *)pixels.rgba.data)[4 * i + 3];
        **plane = (gpi_alpha_plane){texels, pixels.width, pixels.height};
    }
    gp_pixels_free(&pixels);
    return *plane ? GP_OK : gpi_fail_memory(error);
}

const gpi_alpha_plane *gpi_known_alpha(const gpi_placement *placement, const gp_material *material)
{
    const gp_model *model = placement->model;
    int32_t image = gpi_alpha_image(model, material);
    if (image == GP_NONE) return NULL;
    const gp_model *owner = gpi_texture_owner(model, &material->textures[GP_TEXTURE_BASE_COLOR]);
    if (owner->alphas[image].texels) return &owner->alphas[image];
    return owner != model ? NULL : gpi_table_get(&placement->shared->alphas, (uint64_t)image);
}

static gp_status require_alpha(gpi_memory *memory, const gpi_placement *placement,
                               const gp_material *material, gp_error *error)
{
    const gp_model *model = placement->model;
    int32_t image = gpi_alpha_image(model, material);
    if (image == GP_NONE || material->textures[GP_TEXTURE_BASE_COLOR].appearance ||
        gpi_known_alpha(placement, material) || alpha_is_known(model, image))
        return GP_OK;
    gpi_alpha_plane *plane = NULL;
    GPI_TRY(decode_alpha(memory, model, image, &plane, error));
    if (gpi_table_set(memory, &placement->shared->alphas, (uint64_t)image, plane)) return GP_OK;
    gpi_free(plane);
    return gpi_fail_memory(error);
}

static gp_status add_result(gpi_memory *memory, const gpi_placement *placement, gpi_patch *patch,
                            int32_t index, int32_t instance, gp_error *error)
{
    const gp_model *model = placement->model;
    uint64_t key = gpi_result_key(index, instance);
    if (gpi_table_get(&patch->results, key)) return GP_OK;
    gpi_patched *result = GPI_NEW_ZEROED(memory, gpi_patched, 1);
    if (!result || !gpi_table_set(memory, &patch->results, key, result)) {
        gpi_free(result);
        return gpi_fail_memory(error);
    }
    gpi_material_copy_fields(&result->material, patch->values, patch->fields);
    gpi_material_copy_fields(&result->material,
                             index == GP_NONE ? &model->default_material : &model->materials[index],
                             ~patch->fields | GP_FIELD_TEXTURES);
    return require_alpha(memory, placement, &result->material, error);
}

static gp_status add_part_results(gpi_memory *memory, const gpi_part *part, gpi_patch *patch,
                                  int32_t instance, gp_error *error)
{
    const gpi_placement *placement = part->placement;
    const gp_primitive *primitive = part->geometry->primitive;
    const int32_t *variants = primitive ? primitive->variant_materials : NULL;
    GPI_TRY(add_result(memory, placement, patch, part->material, instance, error));
    for (uint32_t i = 0; variants && i < placement->model->counts[GP_KIND_VARIANT]; i++)
        GPI_TRY(add_result(memory, placement, patch, variants[i], instance, error));
    return GP_OK;
}

/* For where a new layer of a primitive meets one of an instance, or the other way round. */
static gp_status add_crossing(gpi_memory *memory, const gpi_part *part, const gp_target *target,
                              record *added, gp_error *error)
{
    if (part->instance == GP_NONE || target->has_instance == target->has_primitive) return GP_OK;
    const gpi_placement *placement = part->placement;
    record *other = gpi_table_get(&placement->overrides,
                                  gpi_part_key(placement->model, part->node,
                                               target->has_instance ? GP_NONE : part->instance,
                                               target->has_instance ? part->primitive : GP_NONE));
    record *over = target->has_primitive ? added : other, *under = over == added ? other : added;
    if (!other || !over->layer.patch || !under->patch.values) return GP_OK;
    return add_part_results(memory, part, &over->patch, part->instance, error);
}

/* Makes room for every material that the target can have, so that a pick never allocates. */
static gp_status add_results(gpi_memory *memory, gpi_placement *placement, const gp_target *target,
                             record *added, gp_error *error)
{
    gpi_patch *patch = added->layer.patch ? &added->patch : NULL;
    placement->has_patches |= patch != NULL;
    if (!patch && !target->has_instance) return GP_OK;
    if (patch && target->has_material)
        return add_result(memory, placement, patch, target->material, GP_NONE, error);
    gpi_target_parts parts = gpi_target_parts_of(placement, target);
    for (const gpi_part *part; (part = gpi_target_next(&parts));) {
        if (patch) GPI_TRY(add_part_results(memory, part, patch, GP_NONE, error));
        GPI_TRY(add_crossing(memory, part, target, added, error));
    }
    return GP_OK;
}

static record *copy_override(gpi_memory *memory, const gp_override *value)
{
    const gp_material *material = value->material;
    size_t name_size = material && material->name ? strlen(material->name) + 1 : 0;
    size_t size = sizeof(record) + (material ? sizeof *material : 0) + name_size;
    record *copy = gpi_alloc(memory, size, 1);
    if (!copy) return NULL;
    *copy = (record){.layer.presence = value->presence};
    if (value->has_color) copy->layer.color = memcpy(copy->color, value->color, sizeof copy->color);
    if (value->has_opacity) {
        copy->opacity = value->opacity;
        copy->layer.opacity = &copy->opacity;
    }
    if (material) {
        gp_material *own = memcpy(copy + 1, material, sizeof *material);
        if (name_size) own->name = memcpy(own + 1, material->name, name_size);
        hold_appearances(own, true);
        copy->patch = (gpi_patch){.values = own, .fields = value->material_fields};
        if (value->material_fields) copy->layer.patch = &copy->patch;
        else copy->layer.material = own;
    }
    return copy;
}

static gp_status fill_and_store(gpi_memory *memory, gpi_placement *placement,
                                const gp_target *target, record *copy, gp_error *error)
{
    const gp_model *model = placement->model;
    if (copy->patch.values) GPI_TRY(add_results(memory, placement, target, copy, error));
    if (copy->layer.material) {
        GPI_TRY(require_alpha(memory, placement, copy->layer.material, error));
        copy->layer.alpha = gpi_known_alpha(placement, copy->layer.material);
    }
    bool first_node = target->has_node && !placement->inherited;
    gpi_layer *inherited =
        first_node ? GPI_NEW(memory, gpi_layer, model->counts[GP_KIND_NODE]) : NULL;
    if ((first_node && !inherited) ||
        !gpi_table_set(memory, &placement->overrides, key_of(model, target), copy)) {
        gpi_free(inherited);
        return gpi_fail_memory(error);
    }
    if (first_node) placement->inherited = inherited;
    return GP_OK;
}

static gp_status store(gpi_memory *memory, gpi_placement *placement, const gp_target *target,
                       const gp_override *value, gp_error *error)
{
    GPI_TRY(check_override(placement->model, value, error));
    record *copy = copy_override(memory, value);
    if (!copy) return gpi_fail_memory(error);
    gp_status status = fill_and_store(memory, placement, target, copy, error);
    if (status != GP_OK) free_record(copy);
    return status;
}

gp_status gp_scene_set_override(gp_scene *scene, const gp_target *target, const gp_override *value,
                                gp_error *error)
{
    gpi_placement *placement = NULL;
    GPI_TRY(gpi_target_require(scene, target, &placement, error));
    uint64_t key = key_of(placement->model, target);
    record *old = gpi_table_get(&placement->overrides, key);
    if (value) GPI_TRY(store(&scene->memory, placement, target, value, error));
    else if (old) gpi_table_remove(&placement->overrides, key);
    else return GP_OK;
    bool had_textures = free_record(old);
    gpi_placement_restyle(scene, placement);
    /* Renderers then let go of their copies. */
    if (had_textures) scene->list_revision = scene->revision;
    return GP_OK;
}

gp_status gp_scene_get_override(const gp_scene *scene, const gp_target *target, gp_override *value,
                                gp_error *error)
{
    gpi_placement *placement = NULL;
    GPI_TRY(gpi_target_require(scene, target, &placement, error));
    const record *found = gpi_table_get(&placement->overrides, key_of(placement->model, target));
    *value = (gp_override){0};
    if (!found) return GP_OK;
    value->presence = found->layer.presence;
    value->has_color = found->layer.color;
    value->has_opacity = found->layer.opacity;
    memcpy(value->color, found->color, sizeof value->color);
    value->opacity = found->opacity;
    value->material = found->patch.values;
    value->material_fields = found->patch.fields;
    return GP_OK;
}

bool gpi_overrides_free(gpi_placement *placement)
{
    bool had_textures = false;
    for (size_t i = 0; i < placement->overrides.capacity; i++)
        had_textures |= free_record(placement->overrides.slots[i].value);
    gpi_table_free(&placement->overrides);
    gpi_free(placement->inherited);
    placement->inherited = NULL;
    placement->has_patches = false;
    return had_textures;
}

static void clear(gp_scene *scene, gpi_placement *placement)
{
    if (placement->overrides.count || placement->paints.count)
        gpi_placement_restyle(scene, placement);
    gpi_paints_free(placement);
    if (gpi_overrides_free(placement)) scene->list_revision = scene->revision;
}

gp_status gp_scene_clear_overrides(gp_scene *scene, gp_placement placement, gp_error *error)
{
    if (scene && placement == GP_NONE) {
        for (uint32_t i = 0; i < scene->slot_count; i++)
            if (scene->placements[i]) clear(scene, scene->placements[i]);
        return GP_OK;
    }
    gpi_placement *found = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &found, error));
    clear(scene, found);
    return GP_OK;
}

gp_status gp_scene_set_section(gp_scene *scene, const gp_section *section, gp_error *error)
{
    if (!scene) return GPI_FAIL_ARGUMENT(error, "no scene was given");
    gp_section unit = {0};
    if (section) unit = (gp_section){.plane_count = section->plane_count, .cap = section->cap};
    if (unit.plane_count > GP_SECTION_PLANES)
        return GPI_FAIL_ARGUMENT(error, "a section has at most %d planes", GP_SECTION_PLANES);
    for (uint32_t i = 0; i < unit.plane_count; i++) {
        gp_plane plane = section->planes[i];
        double factor = 1 / gpi_length(plane.normal);
        unit.planes[i] = (gp_plane){gpi_scale(plane.normal, factor), plane.offset * factor};
        if (!(factor > 0) || !isfinite(unit.planes[i].offset))
            return GPI_FAIL_ARGUMENT(error, "section plane %u must be finite and have a normal", i);
    }
    scene->section = unit;
    gpi_scene_revise(scene);
    return GP_OK;
}

gp_section gp_scene_get_section(const gp_scene *scene)
{
    return scene->section;
}
