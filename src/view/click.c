#include "view/click.h"

#include "hit/hit.h"
#include "tools/occlusion.h"

void gpi_view_user_select(gp_view *view, const gp_highlight *items, size_t count,
                          gp_select_mode mode)
{
    uint64_t revision = view->state.selection_revision;
    gp_view_select(view, items, count, mode, &view->error);
    if (view->state.selection_revision != revision) gpi_view_raise(view, GP_EVENT_SELECT);
}

/* Replaces `hit` by the first of the thing that has `depth` others in front of it. False when there
 * are not that many. A thing that the ray enters twice counts once. */
static bool step_behind(gp_view *view, gp_vec2 pixel, uint32_t depth, gp_hit *hit)
{
    gp_pick_options options = gpi_view_pick_options(view, GP_PURPOSE_SELECT);
    gp_hits hits = {0};
    gp_drill(view->picker, &view->state.camera, pixel, &options, &hits, &view->error);
    bool found = false;
    for (size_t i = 1; i < hits.count && !found; i++) {
        gpi_view_find_target(view, &hits.items[i], &view->clicked);
        bool seen = false;
        for (size_t j = 0; j < i && !seen; j++)
            seen = gpi_hover_target_holds(&view->clicked, &hits.items[j]);
        found = !seen && --depth == 0;
        if (found) *hit = hits.items[i];
    }
    gp_hits_free(&hits);
    return found;
}

void gpi_view_click(gp_view *view, gp_vec2 pixel, uint32_t modifiers)
{
    gp_view_state *state = &view->state;
    gpi_hover_target *found = &view->clicked;
    gp_hit front = gpi_view_pick(view, pixel, GP_PURPOSE_SELECT), hit = front;
    bool selects = !state->settings.no_selection;
    bool toggles =
        state->settings.select_adds || modifiers & (GP_MODIFIER_SHIFT | GP_MODIFIER_CONTROL);
    uint32_t depth = 0;
    if (selects) {
        gpi_view_find_target(view, &front, found);
        if (view->can_step && !toggles && gpi_hover_target_holds(found, &view->click_front) &&
            gpi_pixel_distance(pixel, state->click_pixel) <= gpi_view_pixels(view, 0, 4)) {
            if (step_behind(view, pixel, state->depth + 1, &hit)) depth = state->depth + 1;
            else gpi_view_find_target(view, &front, found);
        }
        const gp_highlight *items = NULL;
        size_t count = gpi_hover_target_items(found, &items);
        gpi_view_user_select(view, items, count, toggles ? GP_SELECT_TOGGLE : GP_SELECT_REPLACE);
    }
    state->click = hit;
    state->depth = depth;
    state->modifiers = modifiers;
    view->can_step = selects && !toggles && front.kind;
    state->click_pixel = pixel;
    view->click_front = front;
    gpi_view_raise(view, GP_EVENT_CLICK);
}

void gpi_view_refresh_click(gp_view *view)
{
    gp_hit *hit = &view->state.click;
    gpi_posed_part posed;
    if (gpi_hit_require(view->picker, hit, &posed, NULL)) {
        *hit = gpi_view_miss;
        return;
    }
    gp_hit before = *hit;
    gpi_intersection spot = {.placement = posed.placement,
                             .part = posed.part,
                             .kind = hit->kind,
                             .element = hit->element,
                             .back_face = hit->back_face,
                             .normal = hit->normal};
    memcpy(spot.weights, hit->barycentric, sizeof spot.weights);
    gpi_hit_fill(&(gpi_hit_filter){.options = &(gp_pick_options){0}}, &spot, hit);
    if (hit->kind == GP_HIT_CAP) hit->position = before.position;
    hit->distance = before.distance;
    if (gpi_largest(gpi_sub(hit->position, before.position)) == 0) return;
    const gp_camera *camera = &view->state.camera;
    gp_vec3 offset = gpi_sub(hit->position, camera->eye);
    hit->distance = camera->orthographic ? gpi_dot(offset, camera->forward) : gpi_length(offset);
}
