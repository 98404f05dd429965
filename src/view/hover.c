/* What is under the pointer. */
#include "view/view.h"

#include "scene/material_state.h"

static bool is_among(uint32_t element, const uint32_t *ascending, size_t count)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ascending[middle] < element) low = middle + 1;
        else high = middle;
    }
    return low < count && ascending[low] == element;
}

static bool find_face(gp_view *view, const gp_hit *hit, gpi_thing *thing)
{
    const gp_view_settings *settings = &view->state.settings;
    gp_face *face = &thing->face;
    if (thing->face_placement == hit->placement && thing->face_mesh == hit->mesh &&
        thing->face_primitive == hit->primitive &&
        is_among(hit->element, face->elements, face->element_count))
        return true;
    if (settings->grain == GP_GRAIN_FACE
            ? gp_face_find(view->picker, hit, &settings->face, face, &view->error)
            : gp_piece_find(view->picker, hit, face, &view->error))
        return false;
    thing->face_placement = hit->placement;
    thing->face_mesh = hit->mesh;
    thing->face_primitive = hit->primitive;
    return true;
}

void gpi_thing_find(gp_view *view, const gp_hit *hit, gpi_thing *thing)
{
    const gp_view_settings *settings = &view->state.settings;
    gp_highlight *highlight = &thing->highlight;
    thing->exists = hit->kind != GP_HIT_NONE;
    thing->element = hit->element;
    *highlight = (gp_highlight){.target = {.placement = hit->placement,
                                           .has_node = true,
                                           .node = hit->node,
                                           .has_instance = hit->instance != GP_NONE,
                                           .instance = hit->instance,
                                           .without_subtree = true}};
    /* A cap has no triangles of its own, so it stands for the object that was cut. */
    if (!thing->exists || settings->grain == GP_GRAIN_OBJECT || hit->kind == GP_HIT_CAP) return;
    highlight->target.has_primitive = true;
    highlight->target.primitive = hit->primitive;
    highlight->elements = &thing->element;
    highlight->element_count = 1;
    if (settings->grain == GP_GRAIN_ELEMENT || hit->kind != GP_HIT_TRIANGLE) return;
    if (!find_face(view, hit, thing)) return;
    highlight->elements = thing->face.elements;
    highlight->element_count = thing->face.element_count;
}

bool gpi_thing_holds(const gpi_thing *thing, const gp_hit *hit)
{
    const gp_highlight *highlight = &thing->highlight;
    const gp_target *target = &highlight->target;
    if (!thing->exists || !hit->kind) return !thing->exists && !hit->kind;
    if (target->placement != hit->placement || target->node != hit->node ||
        target->instance != hit->instance)
        return false;
    if (!target->has_primitive) return true;
    return target->primitive == hit->primitive && hit->kind != GP_HIT_CAP &&
           is_among(hit->element, highlight->elements, highlight->element_count);
}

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
    bool same = gpi_thing_holds(&view->hovered, hit);
    if (settings->grain != GP_GRAIN_OBJECT && hit->kind != hover->kind) same = false;
    *hover = *hit;
    if (same) return;
    gpi_thing_find(view, hit, &view->hovered);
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
