#include "view/visibility.h"

#include "scene/material_state.h"
#include "scene/visibility.h"
#include "view/part_marks.h"
#include "view/selection.h"

enum { LEFT_OUT = GPI_VISIBILITY_HIDDEN_OUT | GPI_VISIBILITY_GHOSTED_OUT };

void gpi_view_prune_visibility(gp_view *view)
{
    gp_view_state *state = &view->state;
    uint8_t all = 0;
    state->presence_count = 0;
    for (uint32_t i = 0; i < view->scene->slot_count; i++) {
        const gpi_placement *placement = view->scene->placements[i];
        size_t count = placement ? gpi_block_size(placement->visibility) : 0;
        for (size_t n = 0; n < count; n++) {
            state->presence_count += placement->visibility[n] != 0;
            all |= placement->visibility[n];
        }
    }
    if (!(all & LEFT_OUT)) state->isolation = GP_PRESENCE_INHERIT;
}

static void note_change(gp_view *view)
{
    gpi_view_prune_visibility(view);
    view->state.presence_revision++;
    view->can_step = false;
}

static uint32_t presences_of(gpi_placement *placement, const gp_target *target)
{
    uint32_t found = 0;
    gpi_target_parts parts = gpi_target_parts_of(placement, target);
    for (const gpi_part *part; (part = gpi_target_next(&parts));) {
        gpi_resolved_material resolved;
        gpi_resolve_material(placement, part, &resolved);
        found |= 1U << resolved.presence;
        if (!placement->visibility && !placement->overrides.count) break;
    }
    return found;
}

uint32_t gp_view_get_presences(gp_view *view, const gp_target *target)
{
    gpi_placement *placement;
    if (gpi_target_require(view->scene, target, &placement, NULL)) return 0;
    return presences_of(placement, target);
}

/* Keeps some of the bits of a target's parts, and adds others. */
static void edit(gp_view *view, gpi_placement *placement, const gp_target *target, uint8_t kept,
                 uint8_t added)
{
    gpi_target_parts parts = gpi_target_parts_of(placement, target);
    for (const gpi_part *part; (part = gpi_target_next(&parts));) {
        uint8_t *bits = &placement->visibility[part - placement->parts];
        *bits = (*bits & kept) | added;
    }
    gpi_placement_restyle(view->scene, placement);
}

/* What is passive or blocking is drawn already, and stays so. An isolated group keeps hidden what
 * an override hides in it, unless that is all of it. */
static void show(gp_view *view, gpi_placement *placement, const gp_target *target, bool isolates)
{
    const uint32_t unseen = 1U << GP_PRESENCE_HIDDEN | 1U << GP_PRESENCE_GHOST;
    edit(view, placement, target, 0, 0);
    if (!placement->overrides.count || (isolates && presences_of(placement, target) & ~unseen))
        return;
    gpi_target_parts parts = gpi_target_parts_of(placement, target);
    for (const gpi_part *part; (part = gpi_target_next(&parts));) {
        gpi_resolved_material resolved;
        gpi_resolve_material(placement, part, &resolved);
        if (unseen >> resolved.presence & 1)
            placement->visibility[part - placement->parts] = GP_PRESENCE_SHOWN;
    }
    gpi_placement_restyle(view->scene, placement);
}

/* All that can fail, so that a failure changes nothing. */
static gp_status prepare(gp_view *view, const gp_highlight *items, size_t count, bool others,
                         gp_error *error)
{
    gp_scene *scene = view->scene;
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        GPI_TRY(gpi_view_check_item(view, &items[i], error));
        fits &= gpi_visibility_reserve(&scene->memory,
                                       gpi_scene_find(scene, items[i].target.placement));
    }
    for (uint32_t i = 0; others && i < scene->slot_count; i++)
        if (scene->placements[i])
            fits &= gpi_visibility_reserve(&scene->memory, scene->placements[i]);
    return fits ? GP_OK : gpi_fail_memory(error);
}

gp_status gp_view_set_visibility(gp_view *view, const gp_highlight *items, size_t count,
                                 gp_presence presence, bool others, gp_error *error)
{
    gp_scene *scene = view->scene;
    bool hides = presence == GP_PRESENCE_HIDDEN, deselects = !items && hides && !others;
    bool isolates = others && (hides || presence == GP_PRESENCE_GHOST);
    if ((uint32_t)presence > GP_PRESENCE_BLOCKING)
        return GPI_FAIL_ARGUMENT(error, "%d is not a gp_presence", (int)presence);
    if (!items) {
        gpi_view_prune_selection(view);
        items = view->state.selection;
        count = view->state.selection_count;
    }
    if (!count) return GP_OK;
    GPI_TRY(prepare(view, items, count, others, error));
    uint8_t out = hides ? GPI_VISIBILITY_HIDDEN_OUT : GPI_VISIBILITY_GHOSTED_OUT;
    for (uint32_t i = 0; others && i < scene->slot_count; i++) {
        gpi_placement *placement = scene->placements[i];
        if (placement)
            edit(view, placement, &(gp_target){.placement = placement->id},
                 isolates ? GPI_VISIBILITY_PRESENCE : 0, isolates ? out : (uint8_t)presence);
    }
    for (size_t i = 0; i < count; i++) {
        const gp_target *target = &items[i].target;
        gpi_placement *placement = gpi_scene_find(scene, target->placement);
        if (others || presence == GP_PRESENCE_SHOWN) show(view, placement, target, others);
        else edit(view, placement, target, hides ? LEFT_OUT : 0, (uint8_t)presence);
    }
    if (isolates) view->state.isolation = presence;
    note_change(view);
    return deselects ? gp_view_select(view, NULL, 0, GP_SELECT_REPLACE, error) : GP_OK;
}

gp_status gp_view_set_presence(gp_view *view, const gp_target *targets, size_t count,
                               gp_presence presence, bool others, gp_error *error)
{
    gp_highlight *items = targets ? GPI_NEW_ZEROED(&view->memory, gp_highlight, count) : NULL;
    if (targets && !items) return gpi_fail_memory(error);
    for (size_t i = 0; items && i < count; i++) items[i].target = targets[i];
    gp_status status = gp_view_set_visibility(view, items, count, presence, others, error);
    gpi_free(items);
    return status;
}

gp_status gp_view_show_all(gp_view *view, gp_error *error)
{
    (void)error;
    for (uint32_t i = 0; i < view->scene->slot_count; i++) {
        gpi_placement *placement = view->scene->placements[i];
        if (!placement || !placement->visibility) continue;
        gpi_free(placement->visibility);
        placement->visibility = NULL;
        gpi_placement_restyle(view->scene, placement);
    }
    note_change(view);
    return GP_OK;
}

size_t gp_view_list_visibility(gp_view *view, gp_presence presence, gp_highlight *items,
                               size_t capacity)
{
    gp_scene *scene = view->scene;
    uint8_t mask = !presence                        ? LEFT_OUT
                   : presence == GP_PRESENCE_HIDDEN ? GPI_VISIBILITY_PRESENCE
                                                    : UINT8_MAX;
    size_t count = 0;
    for (uint32_t i = 0; i < scene->slot_count && (presence || view->state.isolation); i++) {
        gpi_placement *placement = scene->placements[i];
        if (!placement) continue;
        gp_highlight item = {.target.placement = placement->id};
        if (!placement->visibility && !presence && count++ < capacity) items[count - 1] = item;
        if (!placement->visibility || !gpi_visibility_reserve(&scene->memory, placement)) continue;
        for (uint32_t at = 0; gpi_next_marked(placement, placement->visibility, mask,
                                              (uint8_t)presence, &at, &item.target);)
            if (count++ < capacity) items[count - 1] = item;
    }
    return count;
}
