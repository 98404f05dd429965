#include "view/hover.h"

#include "scene/material_state.h"
#include "view/measurement.h"

void gpi_view_forget_hover(gp_view *view)
{
    view->state.hover = gpi_view_miss;
    view->hovered.exists = false;
    view->stale |= GPI_STALE_PICTURE | GPI_STALE_HOVER_LAYER;
}

/* Moving within one thing costs no search for its face, and no redraw. */
static void set_hover(gp_view *view, const gp_hit *hit)
{
    const gp_view_settings *settings = &view->state.settings;
    gp_hit *hover = &view->state.hover;
    bool same = gpi_hover_target_holds(&view->hovered, hit);
    if (settings->grain != GP_GRAIN_OBJECT && hit->kind != hover->kind) same = false;
    *hover = *hit;
    if (same) return;
    gpi_view_find_target(view, hit, &view->hovered);
    view->stale |= GPI_STALE_HOVER_LAYER | (settings->no_hover_highlight ? 0 : GPI_STALE_PICTURE);
    gpi_view_raise(view, GP_EVENT_HOVER);
}

static void collect_ticket(gp_view *view, bool wanted)
{
    if (!wanted || view->stale & GPI_STALE_TICKET) {
        gp_renderer_pick_cancel(view->renderer, view->ticket);
        view->has_ticket = false;
        view->stale |= GPI_STALE_HOVER;
        return;
    }
    bool ready = false;
    gp_hit hit;
    gp_status status = gp_renderer_pick_poll(view->renderer, view->ticket, &ready, &hit, NULL);
    /* The ticket went with a lost context. Asking again reports whatever is still wrong. */
    if (status != GP_OK) view->stale |= GPI_STALE_HOVER;
    else if (ready) set_hover(view, &hit);
    view->has_ticket = status == GP_OK && !ready;
}

void gpi_view_hover(gp_view *view)
{
    gp_view_state *state = &view->state;
    const gp_view_settings *settings = &state->settings;
    bool over = view->pointer_inside && !state->dragging && !settings->no_hover;
    bool by_gpu = over && view->renderer && settings->method != GP_METHOD_RAY;
    if (view->has_ticket) collect_ticket(view, by_gpu);
    view->stale &= ~(uint32_t)GPI_STALE_TICKET;
    /* One question at a time, so that a slow GPU is never given a backlog. */
    if (!(view->stale & GPI_STALE_HOVER) || view->has_ticket) return;
    view->stale &= ~(uint32_t)GPI_STALE_HOVER;

    if (by_gpu) {
        gp_gpu_pick_options options = {
            .pass = settings->method == GP_METHOD_ID_VIEW ? GP_ID_PASS_VIEW : GP_ID_PASS_PIXEL,
            .pick = gpi_view_pick_options(view, GP_PURPOSE_HOVER)};
        view->has_ticket = gp_renderer_pick_begin(view->renderer, &state->camera, state->pointer,
                                                  &options, &view->ticket, &view->error) == GP_OK;
    } else {
        gp_hit hit = over ? gpi_view_pick(view, state->pointer, GP_PURPOSE_HOVER) : gpi_view_miss;
        set_hover(view, &hit);
    }

    bool had_snap = state->snapped.kind != GP_SNAP_NONE;
    state->snapped = (gp_snapped){.hit = gpi_view_miss};
    if (over && gpi_view_measures(view)) gpi_view_snap(view, state->pointer);
    if (had_snap || state->snapped.kind) view->stale |= GPI_STALE_PICTURE;
}

gp_status gp_view_point_out(gp_view *view, const gp_target *target, gp_error *error)
{
    gpi_placement *placement;
    if (target) GPI_TRY(gpi_target_require(view->scene, target, &placement, error));
    if (target || view->pointing)
        view->stale |= GPI_STALE_PICTURE | GPI_STALE_HOVER_LAYER | GPI_STALE_STYLES;
    view->pointing = target != NULL;
    if (target) view->pointed.target = *target;
    return GP_OK;
}
