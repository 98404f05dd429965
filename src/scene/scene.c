/* The list of placements. */
#include "base/error.h"
#include "scene/material_state.h"
#include "scene/placement.h"
#include "scene/pose.h"

#include <glpick/map.h>

gp_scene *gp_scene_create(const gp_scene_options *options, gp_error *error)
{
    gp_allocator allocator = options ? options->allocator : (gp_allocator){0};
    if (!allocator.allocate != !allocator.release) {
        GPI_FAIL_ARGUMENT(error, "an allocator needs both `allocate` and `release`");
        return NULL;
    }
    gp_scene *scene = gpi_alloc_detached(allocator, 1, sizeof *scene);
    if (!scene) {
        gpi_fail_memory(error);
        return NULL;
    }
    *scene = (gp_scene){.memory = {.allocator = allocator}};
    scene->list_revision = gpi_scene_revise(scene, GP_NONE);
    return scene;
}

static gpi_shared *share(gp_scene *scene, const gp_model *model)
{
    gpi_shared *shared = gpi_table_get(&scene->shared, (uintptr_t)model);
    if (!shared) {
        size_t size = sizeof *shared + model->geometry_count * sizeof shared->connections[0];
        shared = gpi_alloc_zeroed(&scene->memory, size, 1);
        if (!shared || !gpi_table_set(&scene->memory, &scene->shared, (uintptr_t)model, shared)) {
            gpi_free(shared);
            return NULL;
        }
    }
    shared->placement_count++;
    return shared;
}

static void discard(gp_scene *scene, gpi_placement *placement)
{
    gp_model *model = placement->model;
    gpi_shared *shared = placement->shared;
    gpi_placement_destroy(placement);
    if (--shared->placement_count == 0) {
        for (uint32_t i = 0; i < model->geometry_count; i++)
            gpi_free(shared->connections[i].topology);
        for (size_t i = 0; i < shared->alphas.capacity; i++)
            gpi_free(shared->alphas.slots[i].value);
        gpi_table_free(&shared->alphas);
        gpi_free(shared->clips);
        gpi_free(shared);
        gpi_table_remove(&scene->shared, (uintptr_t)model);
    }
    gp_model_release(model);
}

void gp_scene_destroy(gp_scene *scene)
{
    if (!scene) return;
    for (uint32_t i = 0; i < scene->slot_count; i++)
        if (scene->placements[i]) discard(scene, scene->placements[i]);
    gpi_table_free(&scene->shared);
    gpi_free(scene->placements);
    gpi_free(scene->ids);
    gpi_free(scene);
}

uint64_t gp_scene_revision(const gp_scene *scene)
{
    return scene->revision;
}

bool gpi_scene_edits(const gp_scene *scene, uint64_t since,
                     void (*edited)(void *context, gp_placement id), void *context)
{
    if (scene->revision - since > GPI_SCENE_LOG) return false;
    for (uint64_t revision = since + 1; revision <= scene->revision; revision++) {
        gp_placement id = scene->log[revision % GPI_SCENE_LOG];
        if (id != GP_NONE) edited(context, id);
    }
    return true;
}

static gp_status check_placing(const gp_scene *scene, const gp_model *model,
                               const gp_placement_options *options, gp_error *error)
{
    if (!scene || !model) return GPI_FAIL_ARGUMENT(error, "the scene or the model is NULL");
    if (options->has_scene)
        GPI_TRY(gpi_require_index(options->scene, model->counts[GP_KIND_SCENE], "scene", error));
    if (options->transform) GPI_TRY(gpi_require_affine(options->transform, "the transform", error));
    if (scene->next_id == INT32_MAX)
        return gpi_fail(error, GP_ERROR_LIMIT, NULL, "the scene has run out of placement numbers");
    return GP_OK;
}

gp_status gp_scene_add(gp_scene *scene, gp_model *model, const gp_placement_options *options,
                       gp_placement *placement, gp_error *error)
{
    static const gp_placement_options defaults;
    if (!options) options = &defaults;
    GPI_TRY(check_placing(scene, model, options, error));
    if (!GPI_RESERVE(&scene->memory, scene->ids, scene->slot_count + 1) ||
        !gpi_reserve(&scene->memory, &scene->placements, scene->slot_count + 1, sizeof(void *)))
        return gpi_fail_memory(error);
    gpi_placement *added = NULL;
    int32_t file_scene = options->has_scene ? options->scene : model->default_scene;
    GPI_TRY(gpi_placement_create(&scene->memory, model, file_scene, &added, error));
    added->shared = share(scene, model);
    if (!added->shared) {
        gpi_placement_destroy(added);
        return gpi_fail_memory(error);
    }
    gp_model_retain(model);
    added->id = scene->ids[scene->slot_count] = scene->next_id++;
    scene->placements[scene->slot_count++] = added;
    gp_mat4 identity = gp_mat4_identity();
    gpi_placement_move(scene, added, options->transform ? options->transform : &identity);
    scene->list_revision = added->look_revision = scene->revision;
    if (placement) *placement = added->id;
    return GP_OK;
}

/* NULL when the id has no slot. Ids ascend by at least one, which bounds where it can be, and names
 * the very slot until the list has been compacted. */
static gpi_placement **find_slot(const gp_scene *scene, gp_placement id)
{
    if (scene->slot_count == 0 || id < scene->ids[0] || id >= scene->next_id) return NULL;
    uint32_t later = (uint32_t)(scene->next_id - id), earlier = (uint32_t)(id - scene->ids[0]);
    uint32_t low = later < scene->slot_count ? scene->slot_count - later : 0;
    uint32_t high = earlier < scene->slot_count ? earlier : scene->slot_count - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (scene->ids[middle] < id) low = middle + 1;
        else high = middle;
    }
    return scene->ids[low] == id ? &scene->placements[low] : NULL;
}

gpi_placement *gpi_scene_find(const gp_scene *scene, gp_placement id)
{
    gpi_placement **slot = scene ? find_slot(scene, id) : NULL;
    return slot ? *slot : NULL;
}

gp_status gpi_scene_require(const gp_scene *scene, gp_placement id, gpi_placement **placement,
                            gp_error *error)
{
    *placement = gpi_scene_find(scene, id);
    if (*placement) return GP_OK;
    bool removed = scene && id >= 0 && id < scene->next_id;
    if (!scene) GPI_FAIL_ARGUMENT(error, "no scene was given");
    else
        GPI_FAIL_ARGUMENT(error, "placement %d %s", id, removed ? "was removed" : "does not exist");
    return GP_ERROR_ARGUMENT;
}

static void compact(gp_scene *scene)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->slot_count; i++) {
        if (!scene->placements[i]) continue;
        scene->ids[kept] = scene->ids[i];
        scene->placements[kept++] = scene->placements[i];
    }
    scene->slot_count = kept;
    scene->removed_count = 0;
}

gp_status gp_scene_remove(gp_scene *scene, gp_placement placement, gp_error *error)
{
    gpi_placement *removed = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &removed, error));
    *find_slot(scene, placement) = NULL;
    discard(scene, removed);
    if (++scene->removed_count > scene->slot_count / 2) compact(scene);
    scene->list_revision = gpi_scene_revise(scene, placement);
    return GP_OK;
}

size_t gp_scene_placements(const gp_scene *scene, gp_placement *placements, size_t capacity)
{
    size_t written = 0;
    for (uint32_t i = 0; i < scene->slot_count && written < capacity; i++)
        if (scene->placements[i]) placements[written++] = scene->ids[i];
    return scene->slot_count - scene->removed_count;
}

gp_model *gp_scene_model(const gp_scene *scene, gp_placement placement)
{
    const gpi_placement *found = gpi_scene_find(scene, placement);
    return found ? found->model : NULL;
}

bool gp_scene_has_node(const gp_scene *scene, gp_placement placement, int32_t node)
{
    const gpi_placement *found = gpi_scene_find(scene, placement);
    return found && (uint32_t)node < found->model->counts[GP_KIND_NODE] &&
           found->nodes[node].placed;
}

static void list_objects(const gpi_placement *placement, gp_object *objects, size_t capacity)
{
    const gp_model *model = placement->model;
    size_t written = 0;
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) {
        const gp_node *node = &model->nodes[i];
        uint32_t count = placement->nodes[i].placed ? gpi_node_object_count(node) : 0;
        for (uint32_t k = 0; k < count && written < capacity; k++)
            objects[written++] = (gp_object){
                .placement = placement->id,
                .node = (int32_t)i,
                .instance = node->instance_count ? (int32_t)k : GP_NONE,
            };
    }
}

size_t gp_scene_objects(const gp_scene *scene, gp_object *objects, size_t capacity)
{
    size_t count = 0;
    for (uint32_t i = 0; i < scene->slot_count; i++) {
        const gpi_placement *placement = scene->placements[i];
        if (!placement) continue;
        if (count < capacity) list_objects(placement, objects + count, capacity - count);
        count += placement->object_count;
    }
    return count;
}

static void settle(gpi_placement *placement)
{
    const uint32_t *counts = placement->model->counts;
    for (int32_t i = 0; i < (int32_t)counts[GP_KIND_NODE]; i++) {
        gpi_node_world(placement, i);
        gpi_node_flags(placement, i);
        if (placement->nodes[i].deformation) gpi_node_deformation(placement, i);
    }
    for (uint32_t i = 0; placement->has_patches && i < placement->part_count; i++)
        gpi_resolve_material(placement, &placement->parts[i], &(gpi_resolved_material){0});
    if (!placement->animated) return;
    for (int32_t i = 0; i < (int32_t)counts[GP_KIND_MATERIAL]; i++)
        gpi_placement_material(placement, i);
    for (int32_t i = 0; i < (int32_t)counts[GP_KIND_LIGHT]; i++) gpi_placement_light(placement, i);
}

void gpi_scene_settle(gp_scene *scene)
{
    if (scene->settled_revision == scene->revision) return;
    for (uint32_t i = 0; i < scene->slot_count; i++) {
        gpi_placement *placement = scene->placements[i];
        if (placement && (placement->pose_revision > scene->settled_revision ||
                          placement->look_revision > scene->settled_revision))
            settle(placement);
    }
    scene->settled_revision = scene->revision;
}
