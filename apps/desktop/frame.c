/* The model is drawn into a texture, and only when it has changed, so the panels
 * and the name under the pointer cost the same whatever the model. */
#include "frame.h"

#include "actions.h"
#include "events.h"
#include "panels.h"
#include "report.h"
#include "ui_frame.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Where swapping does not wait for the display, this keeps playback from spinning. */
#define SHORTEST_FRAME (1.0 / 240)

static void start_loading(viewer *app, document *opened)
{
    viewer_lay_out(app);
    app->loading = opened;
    document_load(opened, app->window, (gp_vec2){app->picture.width, app->picture.height},
                  app->scale);
}

/* The tools stay as they were, and with the camera so does what the command line can say. */
static void carry_over(const viewer *app, const document *opened)
{
    const gp_view_settings *old = &app->state->settings;
    gp_view_settings settings = gp_view_get_state(opened->view)->settings;
    if (opened->keeps_camera) settings = *old;
    settings.draw.framebuffer = opened->framebuffer;
    settings.tool = old->tool;
    settings.grain = old->grain;
    settings.method = old->method;
    settings.measure_axis = old->measure_axis;
    settings.select_through = old->select_through;
    settings.select_inside = old->select_inside;
    gp_view_set_settings(opened->view, &settings, NULL);
    const gp_view_state *state = app->state;
    if (opened->keeps_camera &&
        gp_view_follow_camera(opened->view, state->camera_placement, state->file_camera, NULL))
        gp_view_set_camera(opened->view, &state->camera, NULL);
}

/* A model without its textures looks like a finished one, so this stays until it is dismissed. */
static void mention_missing_images(viewer *app)
{
    const app_stage *stage = &app->open->stage;
    const gp_warning *first = NULL, *warning;
    uint32_t count = 0;
    for (size_t i = 0; i < stage->count; i++)
        for (int32_t n = 0; (warning = gp_model_warning(stage->models[i], n)); n++)
            if (!strncmp(warning->where, "/images/", strlen("/images/")) && !count++)
                first = warning;
    if (!first) return;
    viewer_notify(app, "%u texture%s missing: %s", count, count > 1 ? "s are" : " is",
                  first->message);
    app->notice_is_error = true;
    report_text(app, "warning", app->notice.data);
}

static void adopt(viewer *app, document *opened)
{
    if (app->open) carry_over(app, opened);
    document_destroy(app->open);
    app->open = opened;
    app->view = opened->view;
    app->state = gp_view_get_state(app->view);
    app->selection_seen = app->warnings_printed = app->last_row = 0;
    app->captured = 0;
    app->points_out = false;
    app_text_clear(&app->notice);
    if (!opened->stage.count) return;
    viewer_lay_out(app);
    viewer_resume_hover(app);
    app_text *title = viewer_text(app);
    tree_label(title, &opened->stage, 0, GP_NONE);
    app_say(title, " - glpick");
    glfwSetWindowTitle(app->window, title->data);
    report_text(app, "load", opened->settings.files[0].path);
    mention_missing_images(app);
}

static bool finish_loading(viewer *app, app_error *error)
{
    document *opened = app->loading;
    app->loading = NULL;
    bool loaded = document_finish(opened, error);
    if (loaded) adopt(app, opened);
    else document_destroy(opened);
    return loaded;
}

/* True when it wants another frame without any input. */
static bool run_frame(viewer *app, double now)
{
    show_panels(app);
    app->owes_frame = false;
    gp_error cause;
    uint32_t needs;
    use_context(app->open->context);
    viewer_check(app, gp_view_update(app->view, now, &needs, &cause), &cause);
    viewer_take_events(app);
    if (needs & GP_VIEW_NEEDS_DRAW) viewer_check(app, document_draw(app->open, &cause), &cause);
    use_context(app->window);
    const app_text *warnings = &app->open->warnings;
    if (!app->quiet && warnings->size > app->warnings_printed)
        fputs(warnings->data + app->warnings_printed, stderr);
    app->warnings_printed = warnings->size;

    if (app->notice.size && !app->notice_is_error && now >= app->notice_end)
        app_text_clear(&app->notice);
    viewer_run_panels(app);
    ui_present();
    glfwSwapBuffers(app->window);
    return app->owes_frame || needs & GP_VIEW_NEEDS_UPDATE;
}

bool viewer_run(viewer *app, app_error *error)
{
    /* An empty document stands in until there is another. */
    start_loading(app, document_create(0, NULL, error));
    if (!finish_loading(app, error)) return false;
    while (!glfwWindowShouldClose(app->window)) {
        if (app->loading && app->loading->done && !finish_loading(app, error))
            viewer_complain(app, error);
        if (app->queued && !app->loading) {
            start_loading(app, app->queued);
            app->queued = NULL;
        }
        double start = glfwGetTime(), wait = INFINITY;
        if (!glfwGetWindowAttrib(app->window, GLFW_ICONIFIED)) {
            if (run_frame(app, start)) wait = start + SHORTEST_FRAME - glfwGetTime();
            else if (app->loading) wait = 0.2;
            else if (app->notice.size && !app->notice_is_error) wait = app->notice_end - start;
        }
        /* The wake-up of a load that ended during the frame may have been read already. */
        if (wait <= 0 || (app->loading && app->loading->done)) glfwPollEvents();
        else if (isfinite(wait)) glfwWaitEventsTimeout(wait);
        else glfwWaitEvents();
    }
    return true;
}
