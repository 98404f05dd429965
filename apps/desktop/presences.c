#include "presences.h"

#include <stdlib.h>
#include <string.h>

typedef struct targets {
    gp_target *items;
    size_t count;
} targets;

static void add_target(targets *list, gp_target target)
{
    list->items = app_grow(list->items, list->count, sizeof target);
    list->items[list->count++] = target;
}

gp_presence presence_of(gp_view *view, gp_highlight item, uint32_t element)
{
    item.elements = &element;
    item.element_count = 1;
    uint32_t presences = gp_view_get_item_presences(view, &item, 1);
    return presences ? (gp_presence)__builtin_ctz(presences) : GP_PRESENCE_SHOWN;
}

/* False where its parts differ. */
static bool sort_target(gp_view *view, gp_target target, targets *by_presence)
{
    uint32_t presences = gp_view_get_presences(view, &target);
    if (presences & (presences - 1)) return false;
    if (!presences) return true;
    add_target(&by_presence[__builtin_ctz(presences)], target);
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

static gp_highlights copy_visibility(gp_view *view, gp_presence presence)
{
    gp_highlights copy = {.count = gp_view_list_visibility(view, presence, NULL, 0)};
    copy.items = app_zeroed(copy.count + 1, sizeof *copy.items);
    gp_view_list_visibility(view, presence, copy.items, copy.count);
    for (gp_highlight *item = copy.items; item < copy.items + copy.count; item++) {
        size_t size = item->element_count * sizeof *item->elements;
        item->elements = size ? memcpy(app_resize(NULL, size, 1), item->elements, size) : NULL;
    }
    return copy;
}

void presences_copy(gp_view *view, gp_highlights lists[PRESENCE_COUNT])
{
    for (int i = 0; i < PRESENCE_COUNT; i++) lists[i] = copy_visibility(view, (gp_presence)i);
}

void presences_free(gp_highlights lists[PRESENCE_COUNT])
{
    for (int i = 0; i < PRESENCE_COUNT; i++) {
        for (size_t n = 0; n < lists[i].count; n++) free((void *)lists[i].items[n].elements);
        free(lists[i].items);
    }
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
    gp_highlights above[PRESENCE_COUNT];
    targets below[PRESENCE_COUNT] = {0};
    presences_copy(view, above);
    for (const gp_highlights *list = above; list < above + PRESENCE_COUNT; list++)
        for (const gp_highlight *item = list->items; item < list->items + list->count; item++)
            if (item->has_feature_set)
                add_target(&below[presence_of_rest(view, *item)], item->target);
    gp_view_show_all(view, NULL);
    sort_parts(stage, view, below);
    gp_status status = clear_presences(stage, error);
    for (int i = GP_PRESENCE_HIDDEN; !status && i < PRESENCE_COUNT; i++)
        if (below[i].count)
            status = gp_view_set_presence(view, below[i].items, below[i].count, (gp_presence)i,
                                          false, error);
    for (int i = GP_PRESENCE_SHOWN; !status && i < PRESENCE_COUNT; i++)
        status = gp_view_set_visibility(view, above[i].items, above[i].count, (gp_presence)i, false,
                                        error);
    presences_free(above);
    for (int i = 0; i < PRESENCE_COUNT; i++) free(below[i].items);
    return status;
}
