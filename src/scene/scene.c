/* Looks up a scene's placements and parts. */
#include "scene/scene.h"

#include "base/error.h"

#include <stdio.h>

uint64_t gp_scene_revision(const gp_scene *scene)
{
    return scene->revision;
}

/* Ids ascend by at least one, which bounds where one can be, and names the very place until the
 * list has been compacted. */
gpi_placement **gpi_scene_entry(const gp_scene *scene, gp_placement id)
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
    gpi_placement **entry = scene ? gpi_scene_entry(scene, id) : NULL;
    return entry ? *entry : NULL;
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

gp_status gpi_require_index(int32_t index, uint32_t count, const char *what, gp_error *error)
{
    if (index >= 0 && (uint32_t)index < count) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "there is no %s %d: the count is %u", what, index, count);
}

gp_status gpi_require_node(const gp_scene *scene, gp_placement id, int32_t node,
                           gpi_placement **placement, gp_error *error)
{
    GPI_TRY(gpi_scene_require(scene, id, placement, error));
    if (node == GP_NONE) return GP_OK;
    return gpi_require_index(node, (*placement)->model->counts[GP_KIND_NODE], "node", error);
}

uint32_t gpi_instance_count(const gpi_placement *placement, int32_t node)
{
    if (!placement->attachment) return placement->model->nodes[node].instance_count;
    return placement->attachment->instances ? placement->object_count : 0;
}

gp_status gpi_placement_find_part(const gpi_placement *placement, int32_t node, int32_t instance,
                                  int32_t primitive, const gpi_part **part, gp_error *error)
{
    const gp_model *model = placement->model;
    GPI_TRY(gpi_require_index(node, model->counts[GP_KIND_NODE], "node", error));
    uint32_t first = placement->first_part[node], count = placement->first_part[node + 1] - first;
    if (count == 0) return GPI_FAIL_ARGUMENT(error, "node %d draws nothing in this scene", node);
    GPI_TRY(gpi_require_index(primitive, model->meshes[model->nodes[node].mesh].primitive_count,
                              "primitive", error));
    uint32_t instance_count = gpi_instance_count(placement, node);
    if (instance_count || instance != GP_NONE)
        GPI_TRY(gpi_require_index(instance, instance_count, "instance", error));
    if (instance_count) {
        count /= instance_count;
        first += count * (uint32_t)instance;
    }
    /* Only empty primitives put a part before its primitive's number. */
    const gpi_part *parts = placement->parts + first;
    uint32_t at = (uint32_t)primitive < count ? (uint32_t)primitive : count - 1;
    while (at > 0 && parts[at].primitive > primitive) at--;
    if (parts[at].primitive != primitive)
        return GPI_FAIL_ARGUMENT(error, "primitive %d of node %d is empty", primitive, node);
    *part = &parts[at];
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

gp_geometry *gp_scene_get_geometry(const gp_scene *scene, gp_placement placement)
{
    const gpi_placement *found = gpi_scene_find(scene, placement);
    return found && found->attachment ? found->attachment->geometry : NULL;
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
    for (int32_t i = 0; i < (int32_t)model->counts[GP_KIND_NODE]; i++) {
        uint32_t count = placement->attachment        ? placement->object_count
                         : placement->nodes[i].placed ? gpi_node_object_count(&model->nodes[i])
                                                      : 0;
        for (uint32_t k = 0; k < count && written < capacity; k++)
            objects[written++] = (gp_object){
                .placement = placement->id,
                .node = i,
                .instance = gpi_instance_count(placement, i) ? (int32_t)k : GP_NONE,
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

gp_status gpi_scene_check_piles(const gp_scene *scene, gp_error *error)
{
    for (uint32_t i = 0; scene->piled_placements && i < scene->slot_count; i++) {
        const gpi_placement *placement = scene->placements[i];
        if (!placement || !placement->model->pile_depth || placement->locals) continue;
        const gp_model *model = placement->model;
        char where[32];
        snprintf(where, sizeof where, "/nodes/%u", model->pile_node);
        return gpi_fail(error, GP_ERROR_LIMIT, where,
                        "about %u copies of a mesh lie in one place, too many to draw under the "
                        "amplification limit of %llu",
                        model->pile_depth, (unsigned long long)model->limits.amplification);
    }
    return GP_OK;
}
