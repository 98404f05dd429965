#include "copied_parts.h"

#include "presences.h"

#include <stdlib.h>

typedef struct description {
    app_text *text;
    const viewer *app;
    bool isolated; /* the options name what is kept, and not what is changed */
    gp_highlights listed[PRESENCE_COUNT];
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

static int compare_ids(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* The ids that differ from the rest of a primitive that a set divides, ascending. Else NULL. */
static uint32_t *find_ids(const description *work, gp_highlight *item, size_t *count)
{
    const gp_target *wanted = &item->target;
    uint32_t *ids = NULL;
    *count = 0;
    for (const gp_highlights *list = work->listed; list < work->listed + PRESENCE_COUNT; list++) {
        for (const gp_highlight *one = list->items; one < list->items + list->count; one++) {
            const gp_target *at = &one->target;
            if (!one->has_feature_set || at->placement != wanted->placement ||
                at->node != wanted->node || at->primitive != wanted->primitive ||
                (at->has_instance && at->instance != wanted->instance))
                continue;
            item->has_feature_set = true;
            item->feature_set = one->feature_set;
            for (size_t i = 0; i < one->element_count; i++) {
                ids = app_grow(ids, *count, sizeof *ids);
                ids[(*count)++] = one->elements[i];
            }
        }
    }
    if (ids) qsort(ids, *count, sizeof *ids, compare_ids);
    return ids;
}

/* The primitive as a whole, and then the elements or ids that differ from that. */
static void describe_divided(const description *work, const gp_target *target, size_t count)
{
    gp_highlight item = {.target = *target};
    size_t id_count;
    uint32_t *ids = find_ids(work, &item, &id_count);
    if (ids) count = id_count;
    gp_presence rest = ids ? presence_of_rest(work->app->view, item) : GP_PRESENCE_SHOWN;
    say_whole(work, rest, target);
    uint8_t *presences = app_zeroed(count + 1, 1);
    for (uint32_t i = 0; i < count; i++)
        if (!ids || !i || ids[i] != ids[i - 1])
            presences[i] = (uint8_t)presence_of(work->app->view, item, ids ? ids[i] : i);
    for (int presence = GP_PRESENCE_SHOWN; presence < PRESENCE_COUNT; presence++) {
        const char *separator = ":";
        for (uint32_t i = 0; presence != (int)rest && i < count; i++) {
            if (presences[i] != presence) continue;
            if (*separator == ':') say_option(work, (gp_presence)presence, target);
            if (*separator == ':' && ids) app_say(work->text, ":set%d", item.feature_set);
            app_say(work->text, "%s%u", separator, ids ? ids[i] : i);
            separator = ",";
            uint32_t first = i;
            while (!ids && presences[i + 1] == presence) i++;
            if (i > first) app_say(work->text, "-%u", i);
        }
    }
    free(presences);
    free(ids);
}

/* True when its options cover the entry's whole subtree. */
static bool describe_entry(const description *work, const tree_entry *entry)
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
    for (const gp_highlights *list = work->listed; list < work->listed + PRESENCE_COUNT; list++)
        for (const gp_highlight *item = list->items; item < list->items + list->count; item++)
            if (item->has_feature_set &&
                presence_of_rest(work->app->view, *item) != GP_PRESENCE_SHOWN)
                return true;
    return work->app->state->isolation == GP_PRESENCE_HIDDEN;
}

void describe_presences(app_text *text, const viewer *app)
{
    const document *opened = app->open;
    description work = {.text = text, .app = app};
    presences_copy(app->view, work.listed);
    uint32_t presences = 0;
    for (size_t i = 0; i < opened->stage.count; i++)
        presences |= gp_view_get_presences(app->view, &(gp_target){.placement = (gp_placement)i});
    work.isolated = presences & 1U << GP_PRESENCE_SHOWN && needs_isolation(&work);
    for (uint32_t i = 0; i < opened->nodes.count;) {
        const tree_entry *entry = &opened->nodes.entries[i];
        i = describe_entry(&work, entry) ? entry->end : i + 1;
    }
    presences_free(work.listed);
}
