#include "actions.h"

#include "copied_options.h"
#include "events.h"
#include "report.h"

#include <math.h>
#include <stdlib.h>

void viewer_change(viewer *app, const gp_view_settings *settings)
{
    gp_error cause;
    viewer_check(app, gp_view_set_settings(app->view, settings, &cause), &cause);
    report_event(app, GP_EVENT_SETTINGS);
}

void viewer_press(viewer *app, uint32_t key)
{
    gp_view_key(app->view, key, 0);
    viewer_take_events(app);
}

void viewer_select(viewer *app, const gp_highlight *items, size_t count, gp_select_mode mode)
{
    gp_error cause;
    viewer_check(app, gp_view_select(app->view, items, count, mode, &cause), &cause);
    viewer_take_events(app);
    report_event(app, GP_EVENT_SELECT);
}

void viewer_select_holders(viewer *app, const uint32_t *holders, size_t holder_count,
                           const gp_highlight *more, size_t more_count, gp_select_mode mode)
{
    const gp_catalog *catalog = app->open->legend.catalog;
    gp_highlights found = {0};
    if (holder_count && gp_catalog_find(catalog, holders, holder_count, &found, NULL))
        app_out_of_memory();
    size_t count = found.count + more_count;
    gp_highlight *items = app_zeroed(count + 1, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = i < found.count ? found.items[i] : more[i - found.count];
    viewer_select(app, items, count, mode);
    gp_highlights_free(&found);
    free(items);
    if (holder_count != 1 || more_count || mode != GP_SELECT_REPLACE) return;
    const gp_holder *holder = gp_catalog_holder(catalog, *holders);
    if (holder->table != GP_NONE)
        app->open->row = (found_row){*holder, app->state->selection_revision + 1};
}

void viewer_reread_properties(viewer *app)
{
    app_error error;
    if (!legend_reread(&app->open->legend, &error)) viewer_complain(app, &error);
    tree_list(&app->open->nodes);
    tree_select(&app->open->nodes, app->state, false);
}

void viewer_toggle_edges(viewer *app)
{
    gp_view_settings settings = app->state->settings;
    settings.draw.cut_outlines = settings.draw.edges = !settings.draw.edges;
    viewer_change(app, &settings);
}

void viewer_toggle_panels(viewer *app)
{
    app->shows_panels = !app->shows_panels;
    if (!app->shows_panels) viewer_notify(app, "Tab brings the panels back");
}

void viewer_end_camera_move(viewer *app)
{
    gp_view_settings settings = app->state->settings, abrupt = settings;
    abrupt.ease = 0;
    gp_view_set_settings(app->view, &abrupt, NULL);
    gp_error cause;
    uint32_t needs;
    use_context(app->open->context);
    viewer_check(app, gp_view_update(app->view, glfwGetTime(), &needs, &cause), &cause);
    use_context(app->window);
    gp_view_set_settings(app->view, &settings, NULL);
}

static void copy(viewer *app, const char *text, const char *what)
{
    glfwSetClipboardString(app->window, text);
    viewer_notify(app, "Copied %s", what);
    report_text(app, "copy", text);
}

void viewer_copy_selection(viewer *app)
{
    if (!app->state->selection_count) {
        viewer_notify(app, "Nothing is selected");
        return;
    }
    app_text *text = viewer_text(app);
    app_json json = {.text = text};
    json_begin_object(&json, NULL);
    describe_selection(&json, app);
    json_end_object(&json);
    copy(app, text->data, "the selection as JSON");
}

void viewer_copy_view(viewer *app)
{
    viewer_end_camera_move(app);
    app_text *text = viewer_text(app);
    bool is_exact = describe_view(text, app);
    copy(app, text->data, "the view as command-line options");
    if (!is_exact)
        viewer_warn(app, "The copied options may differ where faces and features overlap. A "
                         "viewpoint (Ctrl+S) is exact.");
}

void viewer_step_time(viewer *app, double seconds)
{
    gp_scene *scene = app->open->stage.scene;
    gp_placement placement = viewer_placement_with(app, GP_KIND_ANIMATION);
    int32_t index;
    double time;
    if (gp_scene_get_animation(scene, placement, &index, &time, NULL)) return;
    if (index == GP_NONE) index = 0;
    const gp_animation *clip = gp_model_animation(gp_scene_model(scene, placement), index);
    time = fmin(fmax(time + seconds, 0), clip->end);
    gp_scene_set_animation(scene, placement, index, time, NULL);
    if (app->state->settings.playing) viewer_press(app, ' ');
}
