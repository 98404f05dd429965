/* The keys that both viewers share. */
#include "scene/scene.h"
#include "view/click.h"
#include "view/input.h"
#include "view/measurement.h"
#include "view/orbit.h"
#include "view/section.h"
#include "view/sync.h"

#include <glpick/catalog.h>

const char *gp_view_help(void)
{
    return "Drag, arrows\tOrbit; Alt+drag or middle drag with any tool\n"
           "Right drag, Shift+arrows\tPan\n"
           "Wheel, + -\tZoom\n"
           "F, A, Home\tFrame the selection, all, the standard view\n"
           "O, K\tOrthographic; the file's next camera\n"
           "Click, Enter\tSelect; again for what is behind; Shift adds\n"
           "Ctrl+drag\tSelect by a box\n"
           "1 2 3 4\tObjects, faces, pieces, triangles\n"
           "5\tFeatures; again for the next set\n"
           "V, B, L\tSelect, box, lasso\n"
           "T\tBox and lasso reach through\n"
           "M, N\tMeasure a distance, an angle\n"
           "Z, Shift\tMeasure along X, Y or Z; along the nearest axis\n"
           "Backspace\tRemove the last measurement\n"
           "X\tSection tool: click a surface, drag to slide\n"
           "C, [ ]\tSection across X, Y, Z or off; slide it\n"
           "H, G, I\tHide, ghost, isolate; Shift+G ghosts the rest\n"
           "U\tShow all\n"
           "Space\tPlay or pause\n"
           "D\tThe id buffer: objects, triangles, off\n"
           "Esc\tDrop an unfinished measurement, the selection, the tool\n";
}

/* The place of a key in a list of them, or GP_NONE. */
static int place_of(const char *keys, uint32_t key)
{
    for (int i = 0; keys[i]; i++)
        if ((uint32_t)keys[i] == key) return i;
    return GP_NONE;
}

static gp_vec2 centre_of(const gp_view *view)
{
    return (gp_vec2){view->state.camera.width / 2, view->state.camera.height / 2};
}

/* Goes through the cameras of every placement, and then home. */
static bool next_camera(gp_view *view)
{
    const gp_view_state *state = &view->state;
    for (uint32_t i = 0; i < view->scene->slot_count; i++) {
        const gpi_placement *placed = view->scene->placements[i];
        if (!placed || placed->id < state->camera_placement) continue;
        int32_t camera = placed->id == state->camera_placement ? state->file_camera + 1 : 0;
        for (; gp_model_camera(placed->model, camera); camera++)
            if (gp_view_follow_camera(view, placed->id, camera, NULL) == GP_OK) return true;
    }
    if (state->file_camera == GP_NONE) return false;
    gp_view_home(view);
    return true;
}

static bool camera_key(gp_view *view, uint32_t key, bool shift)
{
    gp_vec2 centre = centre_of(view);
    if (key >= GP_KEY_LEFT && key <= GP_KEY_DOWN) {
        double x = (key == GP_KEY_RIGHT) - (key == GP_KEY_LEFT);
        double y = (key == GP_KEY_DOWN) - (key == GP_KEY_UP);
        view->pivot = view->state.target;
        if (shift) gpi_view_pan(view, x * centre.y / 10, y * centre.y / 10);
        else gpi_view_orbit(view, x * GPI_PI / 24, y * GPI_PI / 24);
        return true;
    }
    switch (key) {
    case '+':
    case '=':
    case '-': gp_view_wheel(view, centre.x, centre.y, key == '-' ? -1 : 1); return true;
    case 'a':
    case 'f': gp_view_frame(view, key == 'a'); return true;
    case GP_KEY_HOME: gp_view_home(view); return true;
    case 'o': gp_view_set_lens(view, 0, !view->state.camera.orthographic, NULL); return true;
    case 'k': return next_camera(view);
    default: return false;
    }
}

/* Features, and then each next set of them. False where there are none. */
static bool next_features(const gp_scene *scene, gp_view_settings *settings)
{
    uint32_t count = 0, next = (uint32_t)settings->feature_set;
    for (uint32_t i = 0; i < scene->slot_count; i++) {
        const gpi_placement *placed = scene->placements[i];
        uint32_t sets = placed ? gp_model_feature_set_count(placed->model) : 0;
        if (sets > count) count = sets;
    }
    next += settings->grain == GP_GRAIN_FEATURE;
    settings->grain = GP_GRAIN_FEATURE;
    settings->feature_set = next < count ? (int32_t)next : 0;
    return count > 0;
}

static bool settings_key(gp_view *view, uint32_t key)
{
    gp_view_settings settings = view->state.settings;
    int tool = place_of("vblmnx", key), grain = place_of("1234", key);
    if (tool != GP_NONE) settings.tool = (gp_tool)tool;
    else if (grain != GP_NONE) settings.grain = (gp_grain)grain;
    else if (key == 't') settings.select_through = !settings.select_through;
    else if (key == 'z') settings.measure_axis = (gp_axis)((settings.measure_axis + 1) % 4);
    else if (key == ' ') settings.playing = !settings.playing;
    else if (key == 'd') settings.draw.show = (gp_show)((settings.draw.show + 1) % 3);
    else if (key != '5' || !next_features(view->scene, &settings)) return false;
    gp_view_set_settings(view, &settings, &view->error);
    gpi_view_raise(view, GP_EVENT_SETTINGS);
    return true;
}

static bool presence_key(gp_view *view, uint32_t key, bool shift)
{
    const gp_view_state *state = &view->state;
    uint64_t revision = state->selection_revision;
    if (key == 'u' && state->presence_count) gp_view_show_all(view, &view->error);
    else if (place_of("hgi", key) != GP_NONE && state->selection_count)
        gp_view_set_visibility(view, NULL, 0, key == 'g' ? GP_PRESENCE_GHOST : GP_PRESENCE_HIDDEN,
                               key == 'i' || shift, &view->error);
    else return false;
    if (revision != state->selection_revision) gpi_view_raise(view, GP_EVENT_SELECT);
    gpi_view_raise(view, GP_EVENT_PRESENCE);
    return true;
}

static bool section_key(gp_view *view, uint32_t key)
{
    const gp_view_state *state = &view->state;
    gp_vec3 old = state->section_normal;
    if (key == 'c') {
        gp_vec3 axis = {!gpi_view_is_cut(view), fabs(old.x) == 1, fabs(old.y) == 1};
        /* The half that faces the eye goes. */
        double side = gpi_dot(axis, state->camera.forward) < 0 ? -1 : 1;
        gpi_view_user_section(view, gpi_scale(axis, side), 0.5);
    } else if ((key == '[' || key == ']') && gpi_view_is_cut(view)) {
        gpi_view_user_section(view, old, state->section_position + (key == '[' ? -0.02 : 0.02));
    } else {
        return false;
    }
    return true;
}

/* Backs out of one thing at a time. */
static bool escape(gp_view *view)
{
    if (view->drag > GPI_DRAG_IDLE) {
        gpi_view_set_drag(view, GPI_DRAG_IDLE);
    } else if (gpi_view_is_measuring(view)) {
        gpi_view_cancel_measurement(view);
        gpi_view_raise(view, GP_EVENT_MEASURE);
    } else if (view->state.selection_count && !view->state.settings.no_selection) {
        gpi_view_user_select(view, NULL, 0, GP_SELECT_REPLACE);
    } else {
        const gp_view_settings *settings = &view->state.settings;
        return settings->tool != GP_TOOL_SELECT && !settings->keep_tool && settings_key(view, 'v');
    }
    return true;
}

bool gp_view_key(gp_view *view, uint32_t key, uint32_t modifiers)
{
    if (modifiers & (GP_MODIFIER_CONTROL | GP_MODIFIER_ALT)) return false;
    gpi_view_sync(view);
    bool shift = modifiers & GP_MODIFIER_SHIFT;
    if (key >= 'A' && key <= 'Z') key += 'a' - 'A';
    if (key == GP_KEY_ESCAPE) return escape(view);
    if (key == GP_KEY_BACKSPACE && view->state.measurement_count) {
        gp_view_remove_measurement(view, view->state.measurement_count - 1);
        gpi_view_raise(view, GP_EVENT_MEASURE);
        return true;
    }
    if (key == GP_KEY_ENTER) {
        view->held_modifiers = modifiers;
        gpi_view_tap(view, view->pointer_inside ? view->state.pointer : centre_of(view), modifiers);
        return true;
    }
    if (!view->state.settings.no_navigation && camera_key(view, key, shift)) {
        gpi_view_raise(view, GP_EVENT_CAMERA);
        return true;
    }
    return settings_key(view, key) || presence_key(view, key, shift) || section_key(view, key);
}
