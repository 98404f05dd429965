#include "presences.h"

#include <stdlib.h>

typedef struct targets {
    gp_target *items;
    size_t count;
} targets;

/* False where its parts differ. */
static bool sort_target(gp_view *view, gp_target target, targets *by_presence)
{
    uint32_t presences = gp_view_get_presences(view, &target);
    if (presences & (presences - 1)) return false;
    if (!presences) return true;
    targets *list = &by_presence[__builtin_ctz(presences)];
    list->items = app_grow(list->items, list->count, sizeof target);
    list->items[list->count++] = target;
    return true;
}

static void sort_parts(const app_stage *stage, gp_view *view, targets *by_presence)
{
    size_t count = gp_scene_objects(stage->scene, NULL, 0);
    gp_object *objects = app_zeroed(count, sizeof *objects);
    gp_scene_objects(stage->scene, objects, count);
    for (const gp_object *object = objects; object < objects + count; object++) {
        gp_target target = {object->placement,
                            .has_node = true,
                            .node = object->node,
                            .has_instance = object->instance != GP_NONE,
                            .instance = object->instance,
                            .without_subtree = true};
        if (sort_target(view, target, by_presence)) continue;
        const gp_model *model = stage->models[object->placement];
        const gp_mesh *mesh = gp_model_mesh(model, gp_model_node(model, object->node)->mesh);
        for (target.has_primitive = true; target.primitive < (int32_t)mesh->primitive_count;
             target.primitive++)
            sort_target(view, target, by_presence);
    }
    free(objects);
}

static gp_status clear_presences(const app_stage *stage, gp_error *error)
{
    gp_status status = GP_OK;
    for (size_t i = 0; !status && i < stage->applied_count; i++) {
        const gp_target *target = &stage->applied[i].target;
        gp_override value;
        status = gp_scene_get_override(stage->scene, target, &value, error);
        value.presence = GP_PRESENCE_INHERIT;
        if (!status) status = gp_scene_set_override(stage->scene, target, &value, error);
    }
    return status;
}

gp_status hand_presences_to_view(const app_stage *stage, gp_view *view, gp_error *error)
{
    bool any = false;
    for (size_t i = 0; i < stage->settings->edit_count; i++)
        any |= stage->settings->edits[i].change.presence != GP_PRESENCE_INHERIT;
    if (!any) return GP_OK;
    /* Faces and features lie over the overrides, so they are taken off and put back last. */
    targets below[PRESENCE_COUNT] = {0};
    gp_view_show_all(view, NULL);
    sort_parts(stage, view, below);
    gp_status status = clear_presences(stage, error);
    for (int i = GP_PRESENCE_HIDDEN; !status && i < PRESENCE_COUNT; i++)
        if (below[i].count)
            status = gp_view_set_presence(view, below[i].items, below[i].count, (gp_presence)i,
                                          false, error);
    for (size_t first = 0, end = 0; !status && first < stage->divided.count; first = end) {
        gp_presence presence = stage->divided_changes[first]->presence;
        while (end < stage->divided.count && stage->divided_changes[end]->presence == presence)
            end++;
        if (presence)
            status = gp_view_set_visibility(view, stage->divided.items + first, end - first,
                                            presence, false, error);
    }
    for (int i = 0; i < PRESENCE_COUNT; i++) free(below[i].items);
    return status;
}
