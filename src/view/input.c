#include "view/input.h"

#include "view/click.h"
#include "view/measurement.h"
#include "view/orbit.h"
#include "view/region.h"
#include "view/section.h"
#include "view/sync.h"

void gpi_view_set_drag(gp_view *view, gpi_drag drag)
{
    if (drag == view->drag) return;
    view->drag = drag;
    view->state.dragging = drag != GPI_DRAG_NONE;
    view->path_count = 0;
    view->stale |= GPI_STALE_PICTURE | GPI_STALE_HOVER;
}

void gpi_view_tap(gp_view *view, gp_vec2 pixel, uint32_t modifiers)
{
    if (gpi_view_measures(view)) gpi_view_add_measure_point(view, pixel);
    else if (view->state.settings.tool == GP_TOOL_SECTION) gpi_view_section_at(view, pixel);
    else gpi_view_click(view, pixel, modifiers);
}

static bool is_primary(gp_button button)
{
    return button == GP_BUTTON_LEFT || button == GP_BUTTON_TOUCH;
}

static gpi_drag choose_drag(const gp_view *view)
{
    const gp_view_settings *settings = &view->state.settings;
    gp_button button = view->presses[0].button;
    uint32_t held = view->press_modifiers;
    if (is_primary(button) && !(held & GP_MODIFIER_ALT)) {
        if (!settings->no_selection) {
            if (settings->tool == GP_TOOL_LASSO) return GPI_DRAG_LASSO;
            if (settings->tool == GP_TOOL_BOX || held & GP_MODIFIER_CONTROL) return GPI_DRAG_BOX;
        }
        if (settings->tool == GP_TOOL_SECTION && gpi_view_is_cut(view)) return GPI_DRAG_SECTION;
    }
    if (settings->no_navigation) return GPI_DRAG_IDLE;
    return button == GP_BUTTON_RIGHT || held & GP_MODIFIER_SHIFT ? GPI_DRAG_PAN : GPI_DRAG_ORBIT;
}

static void extend_path(gp_view *view, gp_vec2 pixel)
{
    size_t count = view->path_count;
    if (count > 1) {
        /* The last point follows the pointer, and a lasso keeps it once it has gone a little way.
         */
        double gone = gpi_pixel_distance(view->path[count - 2], view->path[count - 1]);
        if (view->drag == GPI_DRAG_BOX || gone < 3 * view->state.pixel_ratio) count--;
    }
    if (!GPI_RESERVE(&view->memory, view->path, count + 1)) {
        gpi_fail_memory(&view->error);
        gpi_view_set_drag(view, GPI_DRAG_IDLE);
        return;
    }
    view->path[count] = pixel;
    view->path_count = count + 1;
    view->stale |= GPI_STALE_PICTURE;
}

static bool draws_path(const gp_view *view)
{
    return view->drag == GPI_DRAG_BOX || view->drag == GPI_DRAG_LASSO;
}

static void move_press(gp_view *view, gpi_press *press, gp_vec2 pixel)
{
    gp_vec2 from = press->pixel;
    double x = pixel.x - from.x, y = pixel.y - from.y;
    if (x == 0 && y == 0) return;
    if (view->drag == GPI_DRAG_NONE) {
        double slack = gpi_view_pixels(view, 0, press->button == GP_BUTTON_TOUCH ? 10 : 4);
        if (gpi_pixel_distance(from, pixel) <= slack) return;
        gpi_view_set_drag(view, choose_drag(view));
        if (draws_path(view)) extend_path(view, from);
        else gpi_view_grab(view, from, view->drag == GPI_DRAG_ORBIT);
    }
    press->pixel = pixel;
    if (draws_path(view)) {
        extend_path(view, pixel);
    } else if (view->drag == GPI_DRAG_SECTION) {
        gpi_view_slide_section(view, x, y);
    } else if (view->drag != GPI_DRAG_IDLE) {
        if (view->drag == GPI_DRAG_ORBIT) {
            double per_pixel = GPI_PI / gpi_view_pixels(view, 0, 400);
            gpi_view_orbit(view, x * per_pixel, y * per_pixel);
        } else if (view->drag == GPI_DRAG_PAN) {
            gpi_view_pan(view, x, y);
        } else {
            gp_vec2 other = view->presses[press == view->presses].pixel;
            double before = gpi_pixel_distance(from, other);
            double after = gpi_pixel_distance(pixel, other);
            gpi_view_pan(view, x / 2, y / 2);
            if (before > 1 && after > 1) gpi_view_zoom(view, after / before);
        }
        gpi_view_raise(view, GP_EVENT_CAMERA);
    }
}

static void add_press(gp_view *view, gpi_press press, uint32_t modifiers)
{
    const gpi_press *first = view->presses;
    if (view->press_count == 0) {
        view->press_modifiers = modifiers;
    } else if (view->press_count == 1 && press.button == GP_BUTTON_TOUCH &&
               first->button == GP_BUTTON_TOUCH) {
        gp_vec2 middle = {(first->pixel.x + press.pixel.x) / 2,
                          (first->pixel.y + press.pixel.y) / 2};
        gpi_view_set_drag(view,
                          view->state.settings.no_navigation ? GPI_DRAG_IDLE : GPI_DRAG_PINCH);
        gpi_view_grab(view, middle, false);
    } else {
        return;
    }
    view->presses[view->press_count++] = press;
}

static void end_press(gp_view *view, gpi_press *press, bool completed, uint32_t modifiers)
{
    if (completed && draws_path(view)) gpi_view_select_path(view);
    if (completed && view->drag == GPI_DRAG_NONE && is_primary(press->button))
        gpi_view_tap(view, press->pixel, modifiers);
    *press = view->presses[--view->press_count];
    gpi_view_set_drag(view, view->press_count ? GPI_DRAG_IDLE : GPI_DRAG_NONE);
}

void gp_view_pointer(gp_view *view, gp_pointer_action action, int32_t id, gp_button button,
                     double x, double y, uint32_t modifiers)
{
    gp_vec2 pixel = {x, y};
    bool touch = button == GP_BUTTON_TOUCH, placed = action <= GP_POINTER_UP;
    if (placed && !isfinite(x + y)) return;
    gpi_view_sync(view);
    if (placed) view->state.pointer = pixel;
    view->held_modifiers = modifiers;
    view->pointer_inside = placed && !touch;
    view->stale |= GPI_STALE_HOVER;

    gpi_press *press = NULL;
    for (uint32_t i = 0; i < view->press_count; i++)
        if (view->presses[i].id == id && (view->presses[i].button == GP_BUTTON_TOUCH) == touch)
            press = &view->presses[i];
    if (action == GP_POINTER_DOWN) {
        /* The same button again means that its release was lost. */
        if (press && press->button == button) end_press(view, press, false, 0);
        add_press(view, (gpi_press){id, button, pixel}, modifiers);
    } else if (press) {
        if (placed) move_press(view, press, pixel);
        /* A browser reports only the last of a mouse's buttons to go up, so any of them ends it. */
        if (action == GP_POINTER_UP || action == GP_POINTER_CANCEL)
            end_press(view, press, action == GP_POINTER_UP && press->button == button, modifiers);
    }
}

void gp_view_wheel(gp_view *view, double x, double y, double notches)
{
    if (view->state.settings.no_navigation || notches == 0 || !isfinite(x + y + notches)) return;
    gpi_view_sync(view);
    if (view->drag != GPI_DRAG_ORBIT) gpi_view_grab(view, (gp_vec2){x, y}, false);
    gpi_view_zoom(view, exp2(gpi_clamp(notches, -20, 20) / 4));
    gpi_view_raise(view, GP_EVENT_CAMERA);
}
