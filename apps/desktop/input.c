#include "input.h"

#include "actions.h"
#include "events.h"
#include "legend_panel.h"
#include "panels.h"
#include "request.h"
#include "screenshot.h"
#include "sidecar.h"
#include "tree_panel.h"
#include "ui_frame.h"

#include <ctype.h>
#include <float.h>

static uint32_t modifiers_of(int mods)
{
    return (mods & GLFW_MOD_SHIFT ? GP_MODIFIER_SHIFT : 0) |
           (mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER) ? GP_MODIFIER_CONTROL : 0) |
           (mods & GLFW_MOD_ALT ? GP_MODIFIER_ALT : 0);
}

static void on_move(GLFWwindow *window, double x, double y)
{
    viewer *app = glfwGetWindowUserPointer(window);
    int width;
    glfwGetWindowSize(window, &width, NULL);
    double pixels = width > 0 ? app->whole.width / (double)width : 1;
    /* The pointer is on a whole pixel, and what the picture shows there is that pixel's centre. */
    app->pointer = (gp_vec2){x * pixels + 0.5, y * pixels + 0.5};
    if (!app->captured) ui_feed_pointer((float)app->pointer.x, (float)app->pointer.y);
    viewer_resume_hover(app);
}

static void on_enter(GLFWwindow *window, int entered)
{
    viewer *app = glfwGetWindowUserPointer(window);
    if (entered || app->ui_holds || app->captured) return;
    app->pointer = (gp_vec2){-1, -1};
    ui_feed_pointer(-FLT_MAX, -FLT_MAX);
    viewer_resume_hover(app);
}

static void on_button(GLFWwindow *window, int button, int action, int mods)
{
    static const gp_button buttons[] = {GP_BUTTON_LEFT, GP_BUTTON_RIGHT, GP_BUTTON_MIDDLE};
    viewer *app = glfwGetWindowUserPointer(window);
    bool down = action == GLFW_PRESS;
    if (button >= (int)APP_COUNT(buttons)) return;
    if (down) app->modifiers = modifiers_of(mods);
    if (down && app->shows_help) {
        app->shows_help = false;
        return;
    }
    if (down) app->list_has_keys = false;
    if (down && app->notice_is_error) app_text_clear(&app->notice);
    if (down && !app->captured && viewer_is_over_picture(app)) app->captured = button + 1;
    /* The panels see every press, so that one on the picture ends the typing in a field. */
    viewer_run_panels(app);
    ui_feed_button(button, down);
    viewer_run_panels(app);
    if (app->captured == button + 1) {
        viewer_send_pointer(app, down ? GP_POINTER_DOWN : GP_POINTER_UP, buttons[button],
                            modifiers_of(mods));
        if (!down) app->captured = 0;
    } else if (!app->captured) {
        app->ui_holds = down;
    }
}

static void on_wheel(GLFWwindow *window, double x, double y)
{
    (void)x;
    viewer *app = glfwGetWindowUserPointer(window);
    if (viewer_is_over_picture(app)) {
        gp_view_wheel(app->view, app->pointer.x - app->picture.x, app->pointer.y - app->picture.y,
                      y);
    } else {
        ui_feed_wheel((float)y);
        viewer_run_panels(app);
    }
}

static bool is_in_list(const viewer *app)
{
    return app->list_has_keys && app->shows_panels && !ui_is_typing() && !ui_has_popup();
}

static bool press(viewer *app, uint32_t character)
{
    if (character == '?') app->shows_help = !app->shows_help;
    else if (character == '/') app->wants_search = app->shows_panels = true;
    else if (character == 'p' || character == 'P') viewer_screenshot(app);
    else if (character == 'e' || character == 'E') viewer_toggle_edges(app);
    else if ((character == 'h' || character == 'H') && is_in_list(app) &&
             !app->state->selection_count)
        (app->shows_legend ? legend_panel_toggle : tree_panel_toggle)(app);
    else if (character == ',' || character == '.')
        viewer_step_time(app, character == '.' ? 1 / 30.0 : -1 / 30.0);
    else return gp_view_key(app->view, character, viewer_holds_shift(app) ? GP_MODIFIER_SHIFT : 0);
    return true;
}

static bool is_latin(uint32_t character)
{
    return character < 128 && isalpha((int)character);
}

/* A Latin letter is where the layout has it. Any other key with no meaning of its own, such as a
 * Cyrillic letter or AZERTY's row of digits, means what a US keyboard has in its place. */
static void on_character(GLFWwindow *window, unsigned character)
{
    viewer *app = glfwGetWindowUserPointer(window);
    if (ui_is_typing()) ui_feed_character(character);
    else if (!press(app, character) && !is_latin(character) && app->last_key > ' ' &&
             app->last_key < 128)
        press(app, (uint32_t)app->last_key);
    viewer_take_events(app);
    viewer_run_panels(app);
}

static void on_shortcut(viewer *app, int key, const char *name, bool shift)
{
    int letter = name && is_latin((uint8_t)*name) ? *name
                 : is_latin((uint32_t)key)        ? tolower(key)
                                                  : 0;
    if (key == GLFW_KEY_1 || key == GLFW_KEY_2) {
        app->shows_panels = app->list_has_keys = true;
        app->shows_legend = key == GLFW_KEY_2;
    }
    switch (letter) {
    case 'c':
        if (!ui_is_typing()) (shift ? viewer_copy_view : viewer_copy_selection)(app);
        break;
    case 'f': app->wants_search = app->shows_panels = true; break;
    case 'r': viewer_reload(app); break;
    case 's': sidecar_save_viewpoint(app); break;
    case 'q':
    case 'w': glfwSetWindowShouldClose(app->window, GLFW_TRUE); break;
    default: break;
    }
}

static void on_plain_key(viewer *app, int key, uint32_t modifiers)
{
    static const struct {
        int key;
        gp_key meaning;
    } keys[] = {{GLFW_KEY_ESCAPE, GP_KEY_ESCAPE},   {GLFW_KEY_ENTER, GP_KEY_ENTER},
                {GLFW_KEY_LEFT, GP_KEY_LEFT},       {GLFW_KEY_RIGHT, GP_KEY_RIGHT},
                {GLFW_KEY_UP, GP_KEY_UP},           {GLFW_KEY_DOWN, GP_KEY_DOWN},
                {GLFW_KEY_HOME, GP_KEY_HOME},       {GLFW_KEY_BACKSPACE, GP_KEY_BACKSPACE},
                {GLFW_KEY_DELETE, GP_KEY_BACKSPACE}};
    static const int steps[] = {
        [LIST_OUT] = GLFW_KEY_LEFT,        [LIST_IN] = GLFW_KEY_RIGHT,
        [LIST_UP] = GLFW_KEY_UP,           [LIST_DOWN] = GLFW_KEY_DOWN,
        [LIST_FIRST] = GLFW_KEY_HOME,      [LIST_LAST] = GLFW_KEY_END,
        [LIST_PAGE_UP] = GLFW_KEY_PAGE_UP, [LIST_PAGE_DOWN] = GLFW_KEY_PAGE_DOWN};
    for (size_t i = 0; is_in_list(app) && i < APP_COUNT(steps); i++) {
        if (steps[i] != key) continue;
        if (app->shows_legend) legend_panel_step(app, (list_step)i);
        else tree_panel_step(app, (list_step)i, modifiers & GP_MODIFIER_SHIFT);
        return;
    }
    if (key == GLFW_KEY_F1) app->shows_help = !app->shows_help;
    else if (key == GLFW_KEY_F5) viewer_reload(app);
    else if (ui_is_typing() || ui_has_popup()) return;
    else if (key == GLFW_KEY_TAB && !modifiers) viewer_toggle_panels(app);
    else if (key == GLFW_KEY_ESCAPE && app->shows_help) app->shows_help = false;
    else if (key == GLFW_KEY_ESCAPE && viewer_shows_error(app)) app_text_clear(&app->notice);
    else
        for (size_t i = 0; i < APP_COUNT(keys); i++)
            if (keys[i].key == key) gp_view_key(app->view, keys[i].meaning, modifiers);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int mods)
{
    viewer *app = glfwGetWindowUserPointer(window);
    bool down = action != GLFW_RELEASE;
    uint32_t modifiers = modifiers_of(mods);
    if (down) app->last_key = key;
    if (down && modifiers & GP_MODIFIER_CONTROL)
        on_shortcut(app, key, glfwGetKeyName(key, scancode), modifiers & GP_MODIFIER_SHIFT);
    else if (down) on_plain_key(app, key, modifiers);
    viewer_take_events(app);
    ui_feed_key(key, down);
    viewer_run_panels(app);
}

static void on_drop(GLFWwindow *window, int count, const char **paths)
{
    viewer_drop(glfwGetWindowUserPointer(window), count, paths);
}

void viewer_listen(viewer *app)
{
    GLFWwindow *window = app->window;
    glfwSetWindowUserPointer(window, app);
    glfwSetCursorPosCallback(window, on_move);
    glfwSetCursorEnterCallback(window, on_enter);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_wheel);
    glfwSetCharCallback(window, on_character);
    glfwSetKeyCallback(window, on_key);
    glfwSetDropCallback(window, on_drop);
}
