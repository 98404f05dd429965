#include "events.h"

#include "report.h"
#include "ui_frame.h"

void viewer_take_events(viewer *app)
{
    uint32_t events = 0;
    for (gp_view_event event; (event = gp_view_poll(app->view));) events |= 1U << event;
    const gp_view_state *state = gp_view_get_state(app->view);
    if (state->selection_revision != app->selection_seen)
        tree_select(&app->open->nodes, state, events & 1U << GP_EVENT_SELECT);
    app->selection_seen = state->selection_revision;
    for (; events; events &= events - 1) report_event(app, (gp_view_event)__builtin_ctz(events));
}

bool viewer_is_over_picture(const viewer *app)
{
    gp_vec2 at = {app->pointer.x - app->picture.x, app->pointer.y - app->picture.y};
    return !app->ui_holds && !app->shows_help && !ui_has_popup() && at.x >= 0 && at.y >= 0 &&
           at.x < app->picture.width && at.y < app->picture.height;
}

void viewer_send_pointer(viewer *app, gp_pointer_action action, gp_button button,
                         uint32_t modifiers)
{
    gp_view_pointer(app->view, action, 0, button, app->pointer.x - app->picture.x,
                    app->pointer.y - app->picture.y, modifiers);
    viewer_take_events(app);
}

bool viewer_holds_shift(const viewer *app)
{
    return glfwGetKey(app->window, GLFW_KEY_LEFT_SHIFT) ||
           glfwGetKey(app->window, GLFW_KEY_RIGHT_SHIFT);
}

void viewer_resume_hover(viewer *app)
{
    bool inside = app->captured || viewer_is_over_picture(app);
    viewer_send_pointer(app, inside ? GP_POINTER_MOVE : GP_POINTER_LEAVE, GP_BUTTON_LEFT,
                        viewer_holds_shift(app) ? GP_MODIFIER_SHIFT : 0);
}
