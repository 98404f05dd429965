/* Hiding, ghosting and isolating. Every change of an override's presence goes into a log, which is
 * played backward to show all, or part of the way when a call fails. */
#include "scene/material_state.h"
#include "view/selection.h"

/* Turns one presence into another, unless somebody has changed it since. */
static gp_status swap(gp_view *view, const gp_target *target, gp_presence from, gp_presence to,
                      gp_error *error)
{
    gp_override value;
    if (gp_scene_get_override(view->scene, target, &value, NULL) || value.presence != from)
        return GP_OK;
    value.presence = to;
    bool empty = !to && !value.has_color && !value.has_opacity && !value.material;
    return gp_scene_set_override(view->scene, target, empty ? NULL : &value, error);
}

static gp_status undo_to(gp_view *view, size_t count, gp_error *error)
{
    for (size_t *left = &view->state.presence_count; *left > count; --*left) {
        const gpi_presence_change *last = &view->changes[*left - 1];
        GPI_TRY(swap(view, &last->target, last->after, last->before, error));
    }
    return GP_OK;
}

static gp_presence presence_of(const gp_view *view, const gp_target *target)
{
    gp_override value = {0};
    gp_scene_get_override(view->scene, target, &value, NULL);
    return value.presence;
}

static gp_status change(gp_view *view, gp_target target, gp_presence presence, gp_error *error)
{
    gp_presence before = presence_of(view, &target);
    size_t *count = &view->state.presence_count;
    if (before == presence) return GP_OK;
    if (!GPI_RESERVE(&view->memory, view->changes, *count + 1)) return gpi_fail_memory(error);
    GPI_TRY(swap(view, &target, before, presence, error));
    view->changes[(*count)++] = (gpi_presence_change){target, before, presence};
    return GP_OK;
}

/* A new isolation replaces the last. */
static gp_status end_isolation(gp_view *view, gp_error *error)
{
    for (size_t i = view->isolation_end; i-- > view->isolation_start;) {
        gpi_presence_change old = view->changes[i];
        if (presence_of(view, &old.target) == old.after)
            GPI_TRY(change(view, old.target, old.before, error));
    }
    return GP_OK;
}

static gp_status change_all(gp_view *view, const gp_target *targets, size_t count,
                            gp_presence presence, bool others, gp_error *error)
{
    const gp_scene *scene = view->scene;
    if (others) GPI_TRY(end_isolation(view, error));
    size_t start = view->state.presence_count;
    for (uint32_t i = 0; others && i < scene->slot_count; i++)
        if (scene->placements[i])
            GPI_TRY(
                change(view, (gp_target){.placement = scene->placements[i]->id}, presence, error));
    for (size_t i = 0; i < count; i++) {
        const gp_target *target = targets ? &targets[i] : &view->state.selection[i].target;
        gpi_placement *placement;
        GPI_TRY(gpi_target_require(scene, target, &placement, error));
        /* What the caller made passive or blocking is drawn already. */
        if (others && presence_of(view, target) > GP_PRESENCE_GHOST) continue;
        GPI_TRY(change(view, *target, others ? GP_PRESENCE_SHOWN : presence, error));
    }
    if (others) {
        view->isolation_start = start;
        view->isolation_end = view->state.presence_count;
    }
    return GP_OK;
}

gp_status gp_view_set_presence(gp_view *view, const gp_target *targets, size_t count,
                               gp_presence presence, bool others, gp_error *error)
{
    gpi_view_prune_selection(view);
    if (!targets) count = view->state.selection_count;
    if (!count) return GP_OK;
    size_t before = view->state.presence_count;
    gp_status status = change_all(view, targets, count, presence, others, error);
    if (status == GP_OK && !targets && !others && presence == GP_PRESENCE_HIDDEN)
        status = gp_view_select(view, NULL, 0, GP_SELECT_REPLACE, error);
    if (status != GP_OK) undo_to(view, before, NULL);
    view->can_step = false;
    return status;
}

gp_status gp_view_show_all(gp_view *view, gp_error *error)
{
    view->isolation_start = view->isolation_end = 0;
    view->can_step = false;
    return undo_to(view, 0, error);
}
