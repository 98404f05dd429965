#include "view/click.h"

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
    bool toggles = modifiers & (GP_MODIFIER_SHIFT | GP_MODIFIER_CONTROL);
    uint32_t depth = 0;
    if (selects) {
        gpi_view_find_target(view, &front, found);
        if (view->can_step && !toggles && gpi_hover_target_holds(found, &view->click_front) &&
            gpi_pixel_distance(pixel, view->click_pixel) <= gpi_view_pixels(view, 0, 4)) {
            if (step_behind(view, pixel, state->depth + 1, &hit)) depth = state->depth + 1;
            else gpi_view_find_target(view, &front, found);
        }
        gpi_view_user_select(view, &found->highlight, found->exists,
                             toggles ? GP_SELECT_TOGGLE : GP_SELECT_REPLACE);
    }
    state->click = hit;
    state->depth = depth;
    state->modifiers = modifiers;
    view->can_step = selects && !toggles && front.kind;
    view->click_pixel = pixel;
    view->click_front = front;
    gpi_view_raise(view, GP_EVENT_CLICK);
}

static void select_found(gp_view *view, const gp_selection *found, bool elements)
{
    gp_highlight *items = GPI_NEW(&view->memory, gp_highlight, found->count);
    if (!items) {
        gpi_fail_memory(&view->error);
        return;
    }
    for (size_t i = 0; i < found->count; i++) {
        const gp_selected *one = &found->items[i];
        items[i] = (gp_highlight){.target = {.placement = one->placement,
                                             .has_node = true,
                                             .node = one->node,
                                             .has_instance = one->instance != GP_NONE,
                                             .instance = one->instance,
                                             .has_primitive = elements,
                                             .primitive = one->primitive,
                                             .without_subtree = true},
                                  .elements = one->elements,
                                  .element_count = one->element_count};
    }
    bool adds = view->press_modifiers & GP_MODIFIER_SHIFT;
    gpi_view_user_select(view, items, found->count, adds ? GP_SELECT_ADD : GP_SELECT_REPLACE);
    gpi_free(items);
}

void gpi_view_select_path(gp_view *view)
{
    const gp_view_settings *settings = &view->state.settings;
    const gp_camera *camera = &view->state.camera;
    gp_region_options options = {.through = settings->select_through,
                                 .inside = settings->select_inside,
                                 .elements = settings->grain != GP_GRAIN_OBJECT,
                                 .point_size = gpi_view_pixels(view, settings->draw.point_size, 3),
                                 .line_width = gpi_view_pixels(view, settings->draw.line_width, 1),
                                 .pick = gpi_view_pick_options(view, GP_PURPOSE_SELECT)};
    gp_selection found = {0};
    gp_status status = GP_OK;
    if (view->drag == GPI_DRAG_BOX)
        status = gp_select_rect(view->picker, camera, view->path[0], view->path[1], &options,
                                &found, &view->error);
    else if (view->path_count >= 3)
        status = gp_select_lasso(view->picker, camera, view->path, view->path_count, &options,
                                 &found, &view->error);
    if (status == GP_OK) select_found(view, &found, options.elements);
    gp_selection_free(&found);
}
