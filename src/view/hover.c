#include "view/hover.h"

#include "scene/features.h"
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

gp_status gp_view_point_out_items(gp_view *view, const gp_highlight *items, size_t count,
                                  gp_error *error)
{
    if (!items) count = 0;
    size_t words = count * (sizeof *items / sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        GPI_TRY(gpi_check_item(view->scene, &items[i], error));
        words += items[i].element_count;
    }
    gp_highlight *copy = count ? gpi_alloc(&view->memory, words, sizeof(uint32_t)) : NULL;
    if (count && !copy) return gpi_fail_memory(error);
    uint32_t *elements = count ? (uint32_t *)(copy + count) : NULL;
    for (size_t i = 0; i < count; i++) {
        copy[i] = items[i];
        size_t length = items[i].element_count;
        copy[i].elements =
            length ? memcpy(elements, items[i].elements, length * sizeof *elements) : NULL;
        elements += length;
    }
    if (count || view->pointed_count)
        view->stale |= GPI_STALE_PICTURE | GPI_STALE_HOVER_LAYER | GPI_STALE_STYLES;
    gpi_free(view->pointed);
    view->pointed = copy;
    view->pointed_count = count;
    return GP_OK;
}

gp_status gp_view_point_out(gp_view *view, const gp_target *target, gp_error *error)
{
    return gp_view_point_out_items(view, target ? &(gp_highlight){.target = *target} : NULL, 1,
                                   error);
}
