#include "cards.h"

#include "hit.h"
#include "report.h"

#include <stdio.h>
#include <string.h>

static const char desktop_help[] = "E\tEdges and cut outlines\n"
                                   "Comma, full stop\tStep through the clip\n"
                                   "Ctrl+1, Ctrl+2\tThe nodes, the properties\n"
                                   "Ctrl+F, /\tSearch by name, property or key=value\n"
                                   "Ctrl+C\tCopy the selection as JSON\n"
                                   "Ctrl+Shift+C\tCopy the view as command-line options\n"
                                   "P, Ctrl+S\tSave a screenshot, the viewpoint\n"
                                   "F5, Tab, Ctrl+Q\tReload; hide the panels; quit\n";

static void show_help_lines(viewer *app, const char *lines)
{
    app_text *copy = viewer_text(app);
    app_text_add(copy, lines, strlen(lines));
    for (char *rest = copy->data; *rest;) {
        const char *keys = strsep(&rest, "\t");
        ui_pair(keys, 200, strsep(&rest, "\n"));
    }
}

/* A card at fractions of the picture's height, in the middle of its width. */
static void begin_banner(const viewer *app, const char *id, float down)
{
    const ui_rect *in = &app->picture;
    ui_begin_card(id, in->x + in->width / 2, in->y + in->height * down, 0.5F, down, app->whole);
}

static bool find_hovered_feature(const viewer *app, uint32_t *id)
{
    gp_feature features[32];
    size_t count =
        gp_hit_features(app->open->stage.scene, &app->state->hover, features, APP_COUNT(features));
    for (size_t i = 0; i < count && i < APP_COUNT(features); i++) {
        *id = features[i].id;
        if (features[i].set == app->state->settings.feature_set) return true;
    }
    return false;
}

static void show_hover(viewer *app)
{
    static const char *const snaps[] = {[GP_SNAP_VERTEX] = "Corner",
                                        [GP_SNAP_MIDPOINT] = "Midpoint",
                                        [GP_SNAP_EDGE] = "Edge",
                                        [GP_SNAP_SURFACE] = "Surface"};
    const gp_view_state *state = app->state;
    const gp_hit *hit = &state->hover;
    if (!hit->kind && !state->snapped.kind) return;
    /* It keeps off the inspector, which is read while pointing. */
    ui_rect room = {0, 0, app->right.x, app->whole.height};
    ui_begin_card("hover", (float)app->pointer.x + 14 * app->scale,
                  (float)app->pointer.y + 20 * app->scale, 0, 0, room);
    app_text *text = viewer_text(app);
    if (state->snapped.kind) app_say(text, "%s", snaps[state->snapped.kind]);
    else tree_label(text, &app->open->stage, hit->placement, hit->node);
    ui_text(UI_PLAIN, text->data);
    text = viewer_text(app);
    if (hit->instance != GP_NONE) app_say(text, "instance %d ", hit->instance);
    uint32_t id;
    if (state->settings.grain == GP_GRAIN_FEATURE && !state->snapped.kind &&
        find_hovered_feature(app, &id))
        app_say(text, "feature %u", id);
    else if (state->settings.grain == GP_GRAIN_ELEMENT)
        app_say(text, "%s %u", app_hit_kind_name(hit->kind), hit->element);
    else app_say(text, "%s", hit->material_name);
    if (text->size && !state->snapped.kind) {
        ui_beside(8);
        ui_text(UI_DIM, text->data);
    }
    ui_end();
}

static void show_progress(viewer *app)
{
    static const char *const spinner[] = {"◐", "◓", "◑", "◒"};
    const app_settings *loading = app->loading ? &app->loading->settings : NULL;
    if (loading && loading->file_count) {
        app_text *text = viewer_text(app);
        app_say(text, "%s  Opening %s", spinner[(int)(glfwGetTime() * 5) % 4],
                basename(loading->files[0].path));
        begin_banner(app, "loading", 0.5F);
        ui_text(UI_PLAIN, text->data);
        ui_end();
    } else if (!app->open->stage.count) {
        begin_banner(app, "empty", 0.5F);
        ui_text(UI_TITLE, "Drop a .glb or .gltf file here");
        ui_text(UI_DIM, "or run glpick view FILE");
        ui_end();
    }
}

void show_cards(viewer *app)
{
    const gp_measurement *measurement;
    for (uint32_t i = 0; (measurement = gp_view_measurement(app->view, i)); i++) {
        gp_vec2 at = measurement->label;
        if (!measurement->has_label || at.x < 0 || at.y < 0 || at.x > app->picture.width ||
            at.y > app->picture.height)
            continue;
        char id[24];
        snprintf(id, sizeof id, VALUE_CARD "%u", i);
        app_text *value = viewer_text(app);
        describe_measurement(value, measurement);
        ui_begin_card(id, app->picture.x + (float)measurement->label.x,
                      app->picture.y + (float)measurement->label.y, 0.5F, 1.3F, app->picture);
        ui_text(UI_VALUE, value->data);
        ui_end();
    }
    if (!app->shows_help) show_hover(app);
    show_progress(app);
    if (app->notice.size) {
        begin_banner(app, "notice", app->notice_is_error ? 0.04F : 0.96F);
        ui_text(app->notice_is_error ? UI_ALERT : UI_PLAIN, app->notice.data);
        if (app->notice_is_error) ui_text(UI_DIM, "Click or press Esc to dismiss this.");
        ui_end();
    }
    if (app->shows_help) {
        ui_begin_sheet("help", app->whole, 600, 30);
        ui_text(UI_TITLE, "Mouse and keys");
        show_help_lines(app, gp_view_help());
        show_help_lines(app, desktop_help);
        ui_end();
    }
}
