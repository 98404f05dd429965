/* The selection as a set. It is one sorted block, items and then their elements, which each change
 * builds anew beside the old, so that a failure changes nothing. */
#include "view/selection.h"

#include "scene/feature_bounds.h"
#include "scene/features.h"
#include "scene/pose.h"
#include "view/part_marks.h"

#include <stdlib.h>

enum { KEY_SIZE = 7 };

typedef struct entry {
    int32_t key[KEY_SIZE];
    const gp_highlight *item;
    bool is_old;
} entry;

/* A whole target takes part in the set operations as if it had this one element. */
static const uint32_t whole = 0;

static entry entry_of(const gp_highlight *item, bool is_old)
{
    const gp_target *t = &item->target;
    return (entry){{t->placement, t->has_node ? t->node : GP_NONE,
                    t->has_instance ? t->instance : GP_NONE,
                    t->has_primitive ? t->primitive : GP_NONE,
                    t->has_material ? t->material : GP_NONE, t->without_subtree,
                    !item->element_count    ? 0
                    : item->has_feature_set ? 2 + item->feature_set
                                            : 1},
                   item,
                   is_old};
}

static int compare_entries(const void *a, const void *b)
{
    const int32_t *left = ((const entry *)a)->key, *right = ((const entry *)b)->key;
    for (int i = 0; i < KEY_SIZE; i++)
        if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
    return 0;
}

typedef struct run {
    const uint32_t *at;
    size_t count;
} run;

static run run_of(const gp_highlight *item)
{
    return item->element_count ? (run){item->elements, item->element_count} : (run){&whole, 1};
}

/* The union or the difference of two ascending runs. */
static size_t merge(run old, run fresh, bool subtract, uint32_t *out)
{
    size_t count = 0, i = 0, j = 0;
    while (i < old.count || j < fresh.count) {
        bool from_old = j == fresh.count || (i < old.count && old.at[i] < fresh.at[j]);
        uint32_t element = from_old ? old.at[i] : fresh.at[j];
        if (from_old || !subtract) out[count++] = element;
        if (i < old.count && old.at[i] == element) i++;
        if (j < fresh.count && fresh.at[j] == element) j++;
    }
    return count;
}

/* Works out one target's elements from its entries. */
static size_t combine(const entry *group, const entry *end, gp_select_mode mode, uint32_t *scratch,
                      uint32_t *out)
{
    run old = {NULL, 0}, fresh = {scratch, 0};
    for (; group < end; group++) {
        run given = run_of(group->item);
        if (group->is_old) old = given;
        for (size_t i = 0; !group->is_old && i < given.count; i++)
            scratch[fresh.count++] = given.at[i];
    }
    fresh.count = gpi_sort_ids(scratch, fresh.count);
    size_t count = merge(old, fresh, false, out);
    bool grew = count > old.count;
    if (mode == GP_SELECT_TOGGLE && !grew) count = merge(old, fresh, true, out);
    return count;
}

static uint32_t element_count_of(const gp_view *view, const gp_target *target)
{
    gpi_target_parts parts =
        gpi_target_parts_of(gpi_scene_find(view->scene, target->placement), target);
    const gpi_part *part = gpi_target_next(&parts);
    return part ? part->geometry->element_count : 0;
}

static void note_change(gp_view *view)
{
    view->state.selection_revision++;
    view->stale |= GPI_STALE_PICTURE | GPI_STALE_SELECTION_LAYER;
}

/* The work of one change: the old items that it starts from, and then the given ones. */
typedef struct change {
    gp_view *view;
    gp_highlight *items;
    size_t count, old_count;
    gpi_part_marks marks;
    uint32_t *every_element; /* 0, 1, 2 and so on */
    gp_highlight *block;
    size_t kept;
} change;

/* One spelling for each thing, whether a click, a row or a program named it. */
static void add_item(change *work, const gp_highlight *item)
{
    const gp_target *given = &item->target;
    gp_target target = {.placement = given->placement, .has_material = given->has_material};
    if (given->has_material) target.material = given->material;
    if (given->has_node) {
        const gp_model *model = gp_scene_model(work->view->scene, given->placement);
        const gp_node *node = gp_model_node(model, given->node);
        target.has_node = true;
        target.node = given->node;
        target.without_subtree = gpi_target_is_one_node(given) || !node->child_count;
        target.has_instance = given->has_instance;
        target.instance = given->has_instance ? given->instance : GP_NONE;
        target.has_primitive =
            given->has_primitive &&
            (item->element_count || gp_model_mesh(model, node->mesh)->primitive_count > 1);
        target.primitive = target.has_primitive ? given->primitive : GP_NONE;
    }
    if (GPI_RESERVE(&work->view->memory, work->items, work->count + 1))
        work->items[work->count++] = (gp_highlight){target, item->elements, item->element_count,
                                                    .has_feature_set = item->has_feature_set,
                                                    .feature_set = item->feature_set};
    else work->marks.failed = true;
}

enum { SELECTED = 1, REMOVED = 2, REMAINS = 4 };

/* Whether toggling an item takes whole parts out of the selection. */
static bool is_selected(change *work, gp_target target)
{
    gp_target own = target;
    own.without_subtree = true;
    gpi_marks_found found = gpi_mark(&work->marks, &own, 0);
    if (found.all == UINT8_MAX) found = gpi_mark(&work->marks, &target, 0);
    return found.some & found.all & SELECTED;
}

/* Starts from the selection without the whole parts that a toggle touches. One that only loses
 * elements is listed with all of them. */
static void split_for_toggle(change *work, const gp_highlight *items, size_t count)
{
    const gp_view_state *state = &work->view->state;
    const gp_scene *scene = work->view->scene;
    gpi_part_marks *marks = &work->marks;
    uint32_t most = 0;
    for (size_t i = 0; i < state->selection_count; i++)
        if (!state->selection[i].element_count)
            gpi_mark(marks, &state->selection[i].target, SELECTED);
    for (size_t i = 0; i < count; i++) {
        if (!is_selected(work, items[i].target)) continue;
        gpi_mark(marks, &items[i].target, REMOVED);
        if (items[i].element_count && element_count_of(work->view, &items[i].target) > most)
            most = element_count_of(work->view, &items[i].target);
    }
    work->every_element = GPI_NEW(&work->view->memory, uint32_t, most);
    marks->failed |= !work->every_element;
    if (marks->failed) return;
    for (uint32_t i = 0; i < most; i++) work->every_element[i] = i;
    for (size_t i = 0; i < count; i++) {
        if (!items[i].element_count || items[i].has_feature_set ||
            !is_selected(work, items[i].target))
            continue;
        uint32_t all = element_count_of(work->view, &items[i].target);
        add_item(work, &(gp_highlight){items[i].target, work->every_element, .element_count = all});
    }
    for (size_t i = 0; i < state->selection_count; i++) {
        const gp_highlight *old = &state->selection[i];
        if (!(gpi_mark(marks, &old->target, 0).some & REMOVED)) add_item(work, old);
        else if (!old->element_count) gpi_mark(marks, &old->target, REMAINS);
    }
    for (size_t i = 0; i < marks->by_placement.capacity; i++) {
        const gpi_table_slot *slot = &marks->by_placement.slots[i];
        gp_highlight rest = {0};
        for (uint32_t at = 0;
             slot->value &&
             gpi_next_marked(gpi_scene_find(scene, (gp_placement)slot->key), slot->value,
                             REMOVED | REMAINS, REMAINS, &at, &rest.target);)
            add_item(work, &rest);
    }
}

/* Makes one item of those that have one target. */
static bool merge_items(change *work, gp_select_mode mode)
{
    gpi_memory *memory = &work->view->memory;
    size_t total = work->count, element_count = 0;
    for (size_t i = 0; i < total; i++) element_count += run_of(&work->items[i]).count;
    entry *entries = GPI_NEW(memory, entry, total);
    uint32_t *scratch = GPI_NEW(memory, uint32_t, element_count);
    gp_highlight *block = work->block = gpi_alloc(
        memory, total * (sizeof *block / sizeof *scratch) + element_count, sizeof *scratch);
    bool fits = entries && scratch && block;
    if (fits) {
        for (size_t i = 0; i < total; i++)
            entries[i] = entry_of(&work->items[i], i < work->old_count);
        qsort(entries, total, sizeof *entries, compare_entries);
        uint32_t *out = (uint32_t *)(block + total);
        for (const entry *group = entries, *end = group; group < entries + total; group = end) {
            while (end < entries + total && !compare_entries(group, end)) end++;
            size_t left = combine(group, end, mode, scratch, out);
            if (!left) continue;
            bool is_whole = !group->item->element_count;
            block[work->kept++] =
                (gp_highlight){.target = group->item->target,
                               .elements = is_whole ? NULL : out,
                               .element_count = is_whole ? 0 : left,
                               .has_feature_set = !is_whole && group->item->has_feature_set,
                               .feature_set = group->item->feature_set};
            out += left;
        }
    }
    gpi_free(entries);
    gpi_free(scratch);
    return fits;
}

enum { NARROWEST = 5 };

static int narrowness_of(const gp_highlight *item)
{
    const gp_target *t = &item->target;
    return item->element_count
               ? NARROWEST
               : t->has_node + t->without_subtree + t->has_instance + t->has_primitive;
}

static void drop_covered(change *work)
{
    gpi_marks_clear(&work->marks);
    for (int narrowness = 0; narrowness <= NARROWEST; narrowness++) {
        size_t kept = 0;
        for (size_t i = 0; i < work->kept; i++) {
            const gp_highlight *item = &work->block[i];
            gpi_marks_found found = {0, 0};
            if (narrowness_of(item) == narrowness)
                found = gpi_mark(&work->marks, &item->target, item->element_count ? 0 : SELECTED);
            if (!(found.some & found.all)) work->block[kept++] = *item;
        }
        work->kept = kept;
    }
}

static bool differs(const gp_highlight *a, const gp_highlight *b)
{
    entry left = entry_of(a, false), right = entry_of(b, false);
    return compare_entries(&left, &right) || a->element_count != b->element_count ||
           (a->element_count &&
            memcmp(a->elements, b->elements, a->element_count * sizeof *a->elements) != 0);
}

gp_status gp_view_select(gp_view *view, const gp_highlight *items, size_t count,
                         gp_select_mode mode, gp_error *error)
{
    gpi_view_prune_selection(view);
    gp_view_state *state = &view->state;
    for (size_t i = 0; i < count; i++) GPI_TRY(gpi_check_item(view->scene, &items[i], error));
    change work = {.view = view, .marks.scene = view->scene};
    bool toggles = mode == GP_SELECT_TOGGLE && state->selection_count;
    if (toggles) split_for_toggle(&work, items, count);
    for (size_t i = 0; mode == GP_SELECT_ADD && i < state->selection_count; i++)
        add_item(&work, &state->selection[i]);
    work.old_count = work.count;
    for (size_t i = 0; i < count; i++)
        if (!toggles || items[i].element_count || !is_selected(&work, items[i].target))
            add_item(&work, &items[i]);
    bool fits = !work.marks.failed && merge_items(&work, mode);
    if (fits && work.kept > 1) drop_covered(&work);
    fits &= !work.marks.failed;
    bool changed = fits && work.kept != state->selection_count;
    for (size_t i = 0; fits && !changed && i < work.kept; i++)
        changed = differs(&work.block[i], &state->selection[i]);
    if (work.marks.by_placement.capacity) gpi_marks_clear(&work.marks);
    gpi_free(work.items);
    gpi_free(work.every_element);
    gpi_free(changed ? state->selection : work.block);
    if (!changed) return fits ? GP_OK : gpi_fail_memory(error);
    state->selection = work.block;
    state->selection_count = work.kept;
    state->click = gpi_view_miss;
    state->depth = 0;
    view->can_step = false;
    note_change(view);
    return GP_OK;
}

void gpi_view_prune_selection(gp_view *view)
{
    gp_view_state *state = &view->state;
    gp_highlight *items = (gp_highlight *)state->selection;
    size_t kept = 0;
    for (size_t i = 0; i < state->selection_count; i++)
        if (gp_scene_model(view->scene, items[i].target.placement)) items[kept++] = items[i];
    if (kept != state->selection_count) note_change(view);
    state->selection_count = kept;
}

static gp_box with_part(gp_box box, gpi_placement *placement, const gpi_part *part,
                        const gp_highlight *item)
{
    if (item->has_feature_set) return gpi_box_with_features(box, part, item);
    gpi_pose pose;
    gpi_part_pose(placement, part, &pose);
    bool is_listed = item->element_count;
    size_t count = is_listed ? item->element_count : pose.geometry->element_count;
    for (size_t i = 0; i < count; i++) {
        uint32_t vertices[3];
        gpi_geometry_element(pose.geometry, is_listed ? item->elements[i] : (uint32_t)i, vertices);
        for (int corner = 0; corner < 3; corner++) {
            gp_vec3 at = gpi_affine_point(&pose.to_world, gpi_pose_vertex(&pose, vertices[corner]));
            if (gpi_is_finite(at)) box = gpi_box_with(box, at);
        }
    }
    return box;
}

gp_box gp_view_selection_bounds(gp_view *view)
{
    gpi_view_prune_selection(view);
    gp_box box = gpi_box_empty();
    for (size_t i = 0; i < view->state.selection_count; i++) {
        const gp_highlight *item = &view->state.selection[i];
        const gp_target *target = &item->target;
        gpi_placement *placement = gpi_scene_find(view->scene, target->placement);
        if (!target->has_material && !target->without_subtree) {
            gp_box subtree = gpi_box_empty();
            gp_scene_bounds(view->scene, target->placement,
                            target->has_node ? target->node : GP_NONE, &subtree, NULL);
            if (!gpi_box_is_empty(subtree)) {
                box = gpi_box_union(box, subtree);
                continue;
            }
        }
        gpi_target_parts parts = gpi_target_parts_of(placement, target);
        for (const gpi_part *part; (part = gpi_target_next(&parts));)
            box = with_part(box, placement, part, item);
    }
    return box;
}
