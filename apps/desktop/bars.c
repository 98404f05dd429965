#include "bars.h"

#include "actions.h"
#include "request.h"
#include "sidecar.h"

#include <math.h>
#include <string.h>

#define MOST_SETS 32

static const char *label_of(viewer *app, gp_placement placement, gp_kind kind, int32_t index,
                            const char *noun)
{
    const char *name = gp_model_name(app->open->stage.models[placement], kind, index);
    app_text *text = viewer_text(app);
    if (name) app_say(text, "%s", name);
    else app_say(text, "%s %d", noun, index);
    return text->data;
}

/* A menu of a model's clips or variants, after an item for GP_NONE. True when one was chosen. */
static bool choose(viewer *app, gp_placement placement, gp_kind kind, const char *noun,
                   const char *none, int32_t *index)
{
    int32_t before = *index;
    if (!ui_begin_menu(
            noun, before == GP_NONE ? none : label_of(app, placement, kind, before, noun), 150))
        return false;
    int32_t count = (int32_t)gp_model_count(app->open->stage.models[placement], kind);
    for (int32_t i = GP_NONE; i < count; i++)
        if (ui_menu_item(i, i == GP_NONE ? none : label_of(app, placement, kind, i, noun), NULL,
                         i == before))
            *index = i;
    ui_end_menu();
    return *index != before;
}

static void show_camera_menu(viewer *app)
{
    static const struct {
        const char *name;
        gp_vec3 from;
    } sides[] = {{"Front", {0, 0, 1}}, {"Right", {1, 0, 0}}, {"Top", {0, 1, 1e-9}}};
    const gp_view_state *state = app->state;
    gp_view_settings settings = state->settings;
    bool z_up = settings.up.z > 0;
    if (ui_menu_item(-1, "Frame the selection", "F", false)) viewer_press(app, 'f');
    if (ui_menu_item(-2, "Frame everything", "A", false)) viewer_press(app, 'a');
    if (ui_menu_item(-3, "Standard view", "Home", false)) viewer_press(app, GP_KEY_HOME);
    for (int i = 0; i < (int)APP_COUNT(sides); i++) {
        if (!ui_menu_item(-4 - i, sides[i].name, NULL, false)) continue;
        gp_vec3 from = sides[i].from;
        gp_view_look_at(app->view, z_up ? (gp_vec3){from.x, -from.z, from.y} : from,
                        (gp_vec3){0, 0, 0}, NULL);
        gp_view_frame(app->view, true);
    }
    ui_rule();
    if (ui_menu_item(-8, "Orthographic", "O", state->camera.orthographic)) viewer_press(app, 'o');
    if (ui_menu_item(-9, "Z is up", NULL, z_up)) {
        settings.up = (gp_vec3){0, z_up, !z_up};
        viewer_change(app, &settings);
        gp_view_home(app->view);
    }
    if (ui_menu_item(-10, "Ease its moves", NULL, settings.ease > 0)) {
        settings.ease = settings.ease > 0 ? 0 : VIEWER_EASE;
        viewer_change(app, &settings);
    }
    gp_placement placement = viewer_placement_with(app, GP_KIND_CAMERA);
    if (placement == GP_NONE) return;
    ui_rule();
    for (int32_t i = 0; gp_model_camera(app->open->stage.models[placement], i); i++) {
        gp_error cause;
        gp_camera posed;
        /* One that no node of the scene holds has no place. */
        if (gp_scene_camera(app->open->stage.scene, placement, i, 1, 1, &posed, NULL)) continue;
        if (ui_menu_item(i, label_of(app, placement, GP_KIND_CAMERA, i, "Camera"), i ? NULL : "K",
                         state->camera_placement == placement && state->file_camera == i))
            viewer_check(app, gp_view_follow_camera(app->view, placement, i, &cause), &cause);
    }
}

static void show_view_menu(viewer *app)
{
    static const char *const shows[] = {"Picture", "Id buffer: objects", "Id buffer: triangles"};
    static const char *const methods[] = {"Hover by CPU ray", "Hover by one-pixel id pass",
                                          "Hover by full id buffer"};
    static const double backgrounds[2][4] = {VIEWER_BACKGROUND, {0.8, 0.82, 0.85, 1}};
    gp_view_settings settings = app->state->settings;
    bool changed = false, light = settings.draw.background[0] > 0.5;
    for (uint32_t i = 0; i < 3; i++)
        if (ui_menu_item((int)i, shows[i], i ? NULL : "D", settings.draw.show == i)) {
            settings.draw.show = (gp_show)i;
            changed = true;
        }
    ui_rule();
    for (uint32_t i = 0; i < 3; i++)
        if (ui_menu_item(3 + (int)i, methods[i], NULL, settings.method == i)) {
            settings.method = (gp_method)i;
            changed = true;
        }
    ui_rule();
    if (ui_menu_item(6, "Light background", NULL, light)) {
        memcpy(settings.draw.background, backgrounds[!light], sizeof *backgrounds);
        changed = true;
    }
    static const char *const aids[] = {"Edges", "Cut outlines", "Ground shadow"};
    bool *drawn[] = {&settings.draw.edges, &settings.draw.cut_outlines,
                     &settings.draw.ground_shadow};
    for (int i = 0; i < 3; i++)
        if (ui_menu_item(11 + i, aids[i], i ? NULL : "E", *drawn[i])) {
            *drawn[i] = !*drawn[i];
            changed = true;
        }
    if (ui_menu_item(14, "Caps on cuts", NULL, !settings.no_caps)) {
        settings.no_caps = !settings.no_caps;
        changed = true;
    }
    gp_scene *scene = app->open->stage.scene;
    bool double_sided = gp_scene_get_double_sided(scene);
    if (ui_menu_item(16, "Double-sided", NULL, double_sided)) {
        gp_scene_set_double_sided(scene, !double_sided, NULL);
        changed = true;
    }
    if (changed) viewer_change(app, &settings);
    if (ui_menu_item(7, "Hide the panels", "Tab", false)) viewer_toggle_panels(app);
    ui_rule();
    if (ui_menu_item(8, "Save a screenshot", "P", false)) app->wants_screenshot = true;
    if (ui_menu_item(15, "Save the viewpoint", "Ctrl+S", false)) sidecar_save_viewpoint(app);
    if (ui_menu_item(9, "Copy as options", "Ctrl+Shift+C", false)) viewer_copy_view(app);
    if (ui_menu_item(10, "Reload", "F5", false)) viewer_reload(app);
}

typedef struct choice {
    const char *name, *key, *tip;
} choice;

static void show_choices(viewer *app, const choice *choices, uint32_t count, uint32_t chosen)
{
    for (uint32_t i = 0; i < count; i++)
        if (ui_menu_item((int)i, choices[i].name, choices[i].key, chosen == i))
            viewer_press(app, (uint32_t)*choices[i].key);
}

static void show_grain_menu(viewer *app)
{
    static const choice grains[] = {{"Objects", "1", NULL},
                                    {"Faces", "2", NULL},
                                    {"Pieces", "3", NULL},
                                    {"Triangles", "4", NULL},
                                    {"Features", "5", NULL}};
    gp_view_settings settings = app->state->settings;
    const app_stage *stage = &app->open->stage;
    if (!ui_begin_menu("grain", grains[settings.grain].name, 92)) return;
    show_choices(app, grains, GP_GRAIN_FEATURE, settings.grain);
    for (int32_t set = 0; set < (int32_t)app->open->feature_set_count && set < MOST_SETS; set++) {
        const char *label = NULL;
        for (size_t i = 0; !label && i < stage->count; i++)
            label = gp_model_feature_set_label(stage->models[i], set);
        app_text *text = viewer_text(app);
        app_say(text, "Features of ");
        viewer_say_set(text, label, set);
        if (!ui_menu_item(GP_GRAIN_FEATURE + set, text->data, set ? NULL : "5",
                          settings.grain == GP_GRAIN_FEATURE && settings.feature_set == set))
            continue;
        settings.grain = GP_GRAIN_FEATURE;
        settings.feature_set = set;
        viewer_change(app, &settings);
    }
    ui_end_menu();
}

void show_toolbar(viewer *app)
{
    static const choice tools[] = {
        {"Select", "V", "Click to select, again for what is behind (V)"},
        {"Box", "B", "Drag a rectangle to select (B)"},
        {"Lasso", "L", "Draw around what to select (L)"},
        {"Distance", "M", "Measure between two points (M)"},
        {"Angle", "N", "Measure the angle at the second of three points (N)"},
        {"Section", "X", "Cut the model open (X)"}};
    const gp_view_settings *settings = &app->state->settings;
    ui_begin_panel("toolbar", app->top, true);
    if (app->top.width < 710 * app->scale) {
        if (ui_begin_menu("tool", tools[settings->tool].name, 92)) {
            show_choices(app, tools, APP_COUNT(tools), settings->tool);
            ui_end_menu();
        }
        ui_beside(6);
    } else {
        for (uint32_t i = 0; i < APP_COUNT(tools); i++) {
            if (ui_button(tools[i].name, settings->tool == i, tools[i].tip))
                viewer_press(app, (uint32_t)*tools[i].key);
            ui_beside(i % 3 == 2 ? 14 : 2);
        }
    }
    show_grain_menu(app);
    ui_at_right(188);
    if (ui_begin_menu("camera", "Camera", 86)) {
        show_camera_menu(app);
        ui_end_menu();
    }
    ui_beside(6);
    if (ui_begin_menu("view", "View", 64)) {
        show_view_menu(app);
        ui_end_menu();
    }
    ui_beside(6);
    if (ui_button("?", app->shows_help, "Mouse and keys (F1)")) app->shows_help = true;
    ui_end();
}

static void show_playback(viewer *app, gp_placement placement)
{
    gp_scene *scene = app->open->stage.scene;
    bool playing = app->state->settings.playing;
    int32_t index = GP_NONE;
    double time = 0;
    if (ui_play_button(playing)) viewer_press(app, ' ');
    gp_scene_get_animation(scene, placement, &index, &time, NULL);
    ui_beside(6);
    bool changed = choose(app, placement, GP_KIND_ANIMATION, "Clip", "Rest pose", &index);
    if (changed) time = 0;
    if (changed && index == GP_NONE && playing) viewer_press(app, ' ');

    /* Scrubbing from the rest pose starts the first clip. */
    int32_t scrubbed = index == GP_NONE ? 0 : index;
    const gp_animation *clip = gp_model_animation(app->open->stage.models[placement], scrubbed);
    app_text *format = viewer_text(app);
    app_text_add(format, "%.2f", 4);
    app_say(format, " / %g s", round(clip->end * 100) / 100);
    ui_beside(6);
    if (ui_slider("##time", &time, 0, clip->end, format->data)) {
        index = scrubbed;
        changed = true;
        if (app->state->settings.playing) viewer_press(app, ' ');
    }
    if (changed) gp_scene_set_animation(scene, placement, index, time, NULL);
}

void show_timeline(viewer *app)
{
    ui_begin_panel("timeline", app->bottom, true);
    gp_placement placement = viewer_placement_with(app, GP_KIND_VARIANT);
    if (placement != GP_NONE) {
        gp_scene *scene = app->open->stage.scene;
        int32_t variant = gp_scene_get_variant(scene, placement);
        gp_error cause;
        if (choose(app, placement, GP_KIND_VARIANT, "Variant", "Default materials", &variant)) {
            viewer_check(app, gp_scene_set_variant(scene, placement, variant, &cause), &cause);
            viewer_reread_properties(app);
        }
        ui_beside(14);
    }
    placement = viewer_placement_with(app, GP_KIND_ANIMATION);
    if (placement != GP_NONE) show_playback(app, placement);
    else if (app->open->stage.count)
        ui_text(UI_DIM,
                app->state->settings.tool == GP_TOOL_SELECT
                    ? "Drag to orbit, right-drag to pan, scroll to zoom. Click to select, and "
                      "again for what is behind."
                    : "Alt+drag or middle-drag to orbit, right-drag to pan, scroll to zoom.");
    ui_end();
}
