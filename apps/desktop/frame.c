/* The model is drawn into a texture, and only when it has changed, so the panels
 * and the name under the pointer cost the same whatever the model. */
#include "frame.h"

#include "actions.h"
#include "events.h"
#include "open.h"
#include "panels.h"
#include "screenshot.h"
#include "ui_frame.h"

#include <math.h>
#include <stdio.h>

/* Where swapping does not wait for the display, this keeps playback from spinning. */
#define SHORTEST_FRAME (1.0 / 240)

static void start_loading(viewer *app, document *opened)
{
    viewer_lay_out(app);
    app->loading = opened;
    document_load(opened, app->window, (gp_vec2){app->picture.width, app->picture.height},
                  app->scale);
}

static bool finish_loading(viewer *app, app_error *error)
{
    document *opened = app->loading;
    app->loading = NULL;
    bool loaded = document_finish(opened, error);
    if (loaded) viewer_adopt(app, opened);
    else document_destroy(opened);
    return loaded;
}

/* True when it wants another frame without any input. */
static bool run_frame(viewer *app, double now)
{
    show_panels(app);
    if (app->wants_screenshot) viewer_screenshot(app);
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
