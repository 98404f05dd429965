/* The selection as a set. It is one sorted block, items and then their elements, which each change
 * builds anew beside the old, so that a failure changes nothing. */
#include "view/selection.h"

#include "scene/material_state.h"
#include "scene/pose.h"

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
    return (entry){
        {t->placement, t->has_node ? t->node : GP_NONE, t->has_instance ? t->instance : GP_NONE,
         t->has_primitive ? t->primitive : GP_NONE, t->has_material ? t->material : GP_NONE,
         t->without_subtree || t->has_instance || t->has_primitive, item->element_count > 0},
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

static int compare_elements(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

typedef struct run {
    const uint32_t *at;
    size_t count;
} run;

static run run_of(const gp_highlight *item)
{
    return item->element_count ? (run){item->elements, item->element_count} : (run){&whole, 1};
}

/* The union or the difference of two ascending runs, of which `fresh` may have repeats. */
static size_t merge(run old, run fresh, bool subtract, uint32_t *out)
{
    size_t count = 0, i = 0, j = 0;
    while (i < old.count || j < fresh.count) {
        bool from_old = j == fresh.count || (i < old.count && old.at[i] < fresh.at[j]);
        uint32_t element = from_old ? old.at[i] : fresh.at[j];
        if (from_old || !subtract) out[count++] = element;
        if (i < old.count && old.at[i] == element) i++;
        while (j < fresh.count && fresh.at[j] == element) j++;
    }
    return count;
}

/* Works out one target's elements from its entries, and notes whether they changed. */
static size_t combine(const entry *group, const entry *end, gp_select_mode mode, uint32_t *scratch,
                      uint32_t *out, bool *changed)
{
    run old = {NULL, 0}, fresh = {scratch, 0};
    bool ascending = true;
    for (; group < end; group++) {
        run given = run_of(group->item);
        if (group->is_old) old = given;
        for (size_t i = 0; !group->is_old && i < given.count; i++) {
            ascending &= !fresh.count || scratch[fresh.count - 1] <= given.at[i];
            scratch[fresh.count++] = given.at[i];
        }
    }
    if (!ascending) qsort(scratch, fresh.count, sizeof *scratch, compare_elements);
    size_t count = merge(old, fresh, false, out);
    bool grew = count > old.count;
    if (mode == GP_SELECT_REPLACE) count = merge((run){NULL, 0}, fresh, false, out);
    if (mode == GP_SELECT_TOGGLE && !grew) count = merge(old, fresh, true, out);
    *changed |= grew || count != old.count;
    return count;
}

static gp_status check_item(const gp_view *view, const gp_highlight *item, gp_error *error)
{
    const gp_target *target = &item->target;
    gpi_placement *placement;
    GPI_TRY(gpi_target_require(view->scene, target, &placement, error));
    if (!item->element_count) return GP_OK;
    if (!item->elements || !target->has_node || !target->has_primitive)
        return GPI_FAIL_ARGUMENT(error, "selected elements need a node and a primitive");
    const gp_model *model = placement->model;
    const gp_mesh *mesh = gp_model_mesh(model, gp_model_node(model, target->node)->mesh);
    for (size_t i = 0; i < item->element_count; i++)
        if (item->elements[i] >= mesh->primitives[target->primitive].element_count)
            return GPI_FAIL_ARGUMENT(error, "there is no element %u", item->elements[i]);
    return GP_OK;
}

static void note_change(gp_view *view)
{
    view->state.selection_revision++;
    view->stale |= GPI_STALE_PICTURE | GPI_STALE_SELECTION_LAYER;
}

gp_status gp_view_select(gp_view *view, const gp_highlight *items, size_t count,
                         gp_select_mode mode, gp_error *error)
{
    gpi_view_prune_selection(view);
    gp_view_state *state = &view->state;
    size_t old_count = state->selection_count, total = old_count + count, element_count = 0;
    for (size_t i = 0; i < total; i++) {
        if (i < count) GPI_TRY(check_item(view, &items[i], error));
        element_count += run_of(i < count ? &items[i] : &state->selection[i - count]).count;
    }
    entry *entries = GPI_NEW(&view->memory, entry, total);
    uint32_t *scratch = GPI_NEW(&view->memory, uint32_t, element_count);
    gp_highlight *block = gpi_alloc(
        &view->memory, total * (sizeof *block / sizeof *scratch) + element_count, sizeof *scratch);
    bool changed = false, fits = entries && scratch && block;
    size_t kept = 0;
    if (fits) {
        for (size_t i = 0; i < total; i++)
            entries[i] = entry_of(i < count ? &items[i] : &state->selection[i - count], i >= count);
        qsort(entries, total, sizeof *entries, compare_entries);
        uint32_t *out = (uint32_t *)(block + total);
        for (const entry *group = entries, *end = group; group < entries + total; group = end) {
            while (end < entries + total && !compare_entries(group, end)) end++;
            size_t left = combine(group, end, mode, scratch, out, &changed);
            if (!left) continue;
            bool is_whole = !group->item->element_count;
            block[kept++] = (gp_highlight){.target = group->item->target,
                                           .elements = is_whole ? NULL : out,
                                           .element_count = is_whole ? 0 : left};
            out += left;
        }
    }
    gpi_free(entries);
    gpi_free(scratch);
    gpi_free(changed ? state->selection : block);
    if (!changed) return fits ? GP_OK : gpi_fail_memory(error);
    state->selection = block;
    state->selection_count = kept;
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
    gpi_pose pose;
    gpi_part_pose(placement, part, &pose);
    size_t count = item->element_count ? item->element_count : pose.geometry->element_count;
    for (size_t i = 0; i < count; i++) {
        uint32_t vertices[3];
        gpi_geometry_element(pose.geometry, item->element_count ? item->elements[i] : (uint32_t)i,
                             vertices);
        for (int corner = 0; corner < 3; corner++) {
            gp_vec3 at = gpi_affine_point(&pose.to_world, gpi_pose_vertex(&pose, vertices[corner]));
            if (gpi_is_finite(at)) box = gpi_box_with(box, at);
        }
    }
    return box;
}

gp_box gpi_view_selection_bounds(gp_view *view)
{
    gpi_view_prune_selection(view);
    gp_box box = gpi_box_empty();
    for (size_t i = 0; i < view->state.selection_count; i++) {
        const gp_highlight *item = &view->state.selection[i];
        const gp_target *target = &item->target;
        gpi_placement *placement = gpi_scene_find(view->scene, target->placement);
        uint32_t first = 0, end = placement->part_count;
        if (target->has_node &&
            (target->without_subtree || target->has_instance || target->has_primitive)) {
            first = placement->first_part[target->node];
            end = placement->first_part[target->node + 1];
        } else if (!target->has_material) {
            gp_box subtree = gpi_box_empty();
            gp_scene_bounds(view->scene, target->placement,
                            target->has_node ? target->node : GP_NONE, &subtree, NULL);
            if (!gpi_box_is_empty(subtree)) box = gpi_box_union(box, subtree);
            continue;
        }
        for (const gpi_part *part = placement->parts + first; part < placement->parts + end; part++)
            if (gpi_target_holds(placement, target, part))
                box = with_part(box, placement, part, item);
    }
    return box;
}
