#include "copied_parts.h"

#include "presences.h"

#include <stdlib.h>

typedef struct description {
    app_text *text;
    const viewer *app;
    bool isolated; /* the options name what is kept, and not what is changed */
    bool is_exact;
    app_items listed[PRESENCE_COUNT];
} description;

static void say_option(const description *work, gp_presence presence, const gp_target *target)
{
    static const char *const options[] = {NULL, "only", "hide", "ghost", "pass", "block"};
    app_say(work->text, " --%s ", options[presence]);
    if (work->app->open->stage.count > 1) app_say(work->text, "%d:", target->placement);
    app_say(work->text, "%d", target->node);
    if (target->has_instance) app_say(work->text, "#%d", target->instance);
    if (target->has_primitive) app_say(work->text, "@%d", target->primitive);
}

static void say_whole(const description *work, gp_presence presence, const gp_target *target)
{
    if (presence != (work->isolated ? GP_PRESENCE_HIDDEN : GP_PRESENCE_SHOWN))
        say_option(work, presence, target);
}

/* False when its parts differ. */
static bool describe_alike(const description *work, const gp_target *target)
{
    uint32_t presences = gp_view_get_presences(work->app->view, target);
    if (presences & (presences - 1)) return false;
    if (presences) say_whole(work, (gp_presence)__builtin_ctz(presences), target);
    return true;
}

/* Of one element, or one id, of an item's primitive. */
static gp_presence presence_of(const description *work, gp_highlight item, uint32_t element)
{
    item.elements = &element;
    item.element_count = 1;
    uint32_t presences = gp_view_get_item_presences(work->app->view, &item, 1);
    return presences ? (gp_presence)__builtin_ctz(presences) : GP_PRESENCE_SHOWN;
}

static bool divides(const gp_highlight *item, const gp_target *primitive)
{
    const gp_target *at = &item->target;
    return item->element_count && at->placement == primitive->placement &&
           at->node == primitive->node && at->primitive == primitive->primitive &&
           (!at->has_instance || at->instance == primitive->instance);
}

/* Its numbers ascend. */
static void say_item(const description *work, gp_presence presence, const gp_highlight *item)
{
    if (!item->element_count) return;
    say_option(work, presence, &item->target);
    if (item->has_feature_set) app_say(work->text, ":set%d", item->feature_set);
    const uint32_t *numbers = item->elements;
    for (size_t i = 0; i < item->element_count; i++) {
        app_say(work->text, "%s%u", i ? "," : ":", numbers[i]);
        size_t first = i;
        while (i + 1 < item->element_count && numbers[i + 1] == numbers[i] + 1) i++;
        if (i > first) app_say(work->text, "-%u", numbers[i]);
    }
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* The ids that the lists name in a primitive, ascending; or else all its elements. */
static uint32_t *find_numbers(const description *work, const gp_highlight *way, size_t *count)
{
    if (!way->has_feature_set) {
        uint32_t *elements = app_zeroed(*count + 1, sizeof *elements);
        for (uint32_t i = 0; i < *count; i++) elements[i] = i;
        return elements;
    }
    uint32_t *ids = NULL;
    *count = 0;
    for (const app_items *list = work->listed; list < work->listed + PRESENCE_COUNT; list++) {
        for (const gp_highlight *one = list->items; one < list->items + list->count; one++) {
            for (size_t i = 0; divides(one, &way->target) && i < one->element_count; i++) {
                ids = app_grow(ids, *count, sizeof *ids);
                ids[(*count)++] = one->elements[i];
            }
        }
    }
    if (ids) qsort(ids, *count, sizeof *ids, compare_ids);
    return ids;
}

/* The primitive as a whole, and then the elements or ids that differ from that. */
static void describe_one_way(const description *work, gp_highlight way, size_t count)
{
    uint32_t *numbers = find_numbers(work, &way, &count);
    uint32_t *taken = app_zeroed(count + 1, sizeof *taken);
    uint8_t *presences = app_zeroed(count + 1, 1);
    gp_presence rest = way.has_feature_set ? presence_of(work, way, UINT32_MAX) : GP_PRESENCE_SHOWN;
    say_whole(work, rest, &way.target);
    for (size_t i = 0; i < count; i++)
        if (!i || numbers[i] != numbers[i - 1])
            presences[i] = (uint8_t)presence_of(work, way, numbers[i]);
    way.elements = taken;
    for (int presence = GP_PRESENCE_SHOWN; presence < PRESENCE_COUNT; presence++) {
        way.element_count = 0;
        for (size_t i = 0; presence != (int)rest && i < count; i++)
            if (presences[i] == presence) taken[way.element_count++] = numbers[i];
        say_item(work, (gp_presence)presence, &way);
    }
    free(presences);
    free(taken);
    free(numbers);
}

/* Where elements and ids overlap the later holds, and the lists do not say which that was. */
static void describe_divided(description *work, const gp_target *target, size_t count)
{
    const gp_highlight *way = NULL;
    bool is_one_way = true, shows = work->app->state->isolation;
    for (int presence = 0; presence < PRESENCE_COUNT; presence++) {
        const app_items *list = &work->listed[presence];
        for (const gp_highlight *one = list->items; one < list->items + list->count; one++) {
            if (!divides(one, target)) continue;
            if (!way) way = one;
            is_one_way &= one->has_feature_set == way->has_feature_set &&
                          one->feature_set == way->feature_set;
            shows |= presence == GP_PRESENCE_SHOWN;
            uint32_t presences = gp_view_get_item_presences(work->app->view, one, 1);
            work->is_exact &= !presence || !(presences & (presences - 1));
        }
    }
    if (is_one_way) {
        gp_highlight whole = way ? *way : (gp_highlight){0};
        whole.target = *target;
        describe_one_way(work, whole, count);
        return;
    }
    work->is_exact &= !shows;
    say_whole(work, GP_PRESENCE_SHOWN, target);
    for (int presence = PRESENCE_COUNT; --presence >= GP_PRESENCE_HIDDEN;) {
        const app_items *list = &work->listed[presence];
        for (const gp_highlight *one = list->items; one < list->items + list->count; one++)
            if (divides(one, target)) say_item(work, (gp_presence)presence, one);
    }
}

/* True when its options cover the entry's whole subtree. */
static bool describe_entry(description *work, const tree_entry *entry)
{
    if (entry->node == GP_NONE) return false;
    gp_target target = {.placement = entry->placement, .has_node = true, .node = entry->node};
    if (describe_alike(work, &target)) return true;
    const gp_model *model = work->app->open->stage.models[entry->placement];
    const gp_node *node = gp_model_node(model, entry->node);
    const gp_mesh *mesh = gp_model_mesh(model, node->mesh);
    target.has_instance = node->instance_count > 0;
    for (uint32_t i = 0; mesh && (!i || i < node->instance_count); i++) {
        target.instance = (int32_t)i;
        target.has_primitive = false;
        if (target.has_instance && describe_alike(work, &target)) continue;
        target.has_primitive = true;
        for (target.primitive = 0; target.primitive < (int32_t)mesh->primitive_count;
             target.primitive++)
            if (!describe_alike(work, &target))
                describe_divided(work, &target, mesh->primitives[target.primitive].element_count);
    }
    return false;
}

/* Only --only can show some ids of a set where the rest are not shown. */
static bool needs_isolation(const description *work)
{
    for (const app_items *list = work->listed; list < work->listed + PRESENCE_COUNT; list++)
        for (const gp_highlight *item = list->items; item < list->items + list->count; item++)
            if (item->has_feature_set && presence_of(work, *item, UINT32_MAX) != GP_PRESENCE_SHOWN)
                return true;
    return work->app->state->isolation == GP_PRESENCE_HIDDEN;
}

static void copy_list(gp_view *view, gp_presence presence, app_items *copy)
{
    size_t count = gp_view_list_visibility(view, presence, NULL, 0);
    gp_highlight *items = app_zeroed(count + 1, sizeof *items);
    gp_view_list_visibility(view, presence, items, count);
    for (size_t i = 0; i < count; i++) app_items_add(copy, &items[i]);
    free(items);
}

bool describe_presences(app_text *text, const viewer *app)
{
    const document *opened = app->open;
    description work = {.text = text, .app = app, .is_exact = true};
    for (int i = 0; i < PRESENCE_COUNT; i++) copy_list(app->view, (gp_presence)i, &work.listed[i]);
    uint32_t presences = 0;
    for (size_t i = 0; i < opened->stage.count; i++)
        presences |= gp_view_get_presences(app->view, &(gp_target){.placement = (gp_placement)i});
    work.isolated = presences & 1U << GP_PRESENCE_SHOWN && needs_isolation(&work);
    for (uint32_t i = 0; i < opened->nodes.count;) {
        const tree_entry *entry = &opened->nodes.entries[i];
        i = describe_entry(&work, entry) ? entry->end : i + 1;
    }
    for (int i = 0; i < PRESENCE_COUNT; i++) app_items_free(&work.listed[i]);
    return work.is_exact;
}
