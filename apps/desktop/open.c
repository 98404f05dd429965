#include "open.h"

#include "actions.h"
#include "events.h"
#include "panels.h"
#include "report.h"
#include "sidecar.h"

#include <stdlib.h>
#include <string.h>

/* The tools stay as they were. A model that has features is mostly one merged mesh, so it starts
 * out selecting them. */
static void keep_settings(const gp_view_settings *old, bool is_first, document *opened)
{
    gp_view_settings settings =
        opened->is_reload ? *old : gp_view_get_state(opened->view)->settings;
    settings.draw.framebuffer = opened->framebuffer;
    settings.tool = old->tool;
    settings.grain = old->grain;
    settings.method = old->method;
    settings.ease = old->ease;
    settings.measure_axis = old->measure_axis;
    settings.select_through = old->select_through;
    settings.select_inside = old->select_inside;
    if (!is_first) {
        settings.draw.edges = old->draw.edges;
        settings.draw.cut_outlines = old->draw.cut_outlines;
        settings.draw.ground_shadow = old->draw.ground_shadow;
    }
    if (!opened->is_reload && (old->grain == GP_GRAIN_OBJECT || old->grain == GP_GRAIN_FEATURE))
        settings.grain = opened->feature_set_count ? GP_GRAIN_FEATURE : GP_GRAIN_OBJECT;
    gp_view_set_settings(opened->view, &settings, NULL);
}

static gp_status copy_viewpoint(gp_view *from, gp_view *to, gp_error *cause)
{
    char *json = sidecar_viewpoint(from);
    gp_status status = gp_view_restore_viewpoint(to, GP_NONE, json, strlen(json), cause);
    free(json);
    return status;
}

/* What names a part that the files no longer have is given up, the least first. Returns what was
 * lost, or NULL. It spoils the old view. */
static const char *keep_viewpoint(const viewer *app, document *opened, gp_error *cause)
{
    const gp_view_state *state = app->state;
    if (!copy_viewpoint(app->view, opened->view, cause)) return NULL;
    gp_view_select(app->view, NULL, 0, GP_SELECT_REPLACE, NULL);
    if (!copy_viewpoint(app->view, opened->view, cause)) return "The selection was not kept";
    gp_view_show_all(app->view, NULL);
    if (!copy_viewpoint(app->view, opened->view, cause))
        return "What was hidden and selected was not kept";
    gp_section section = gp_scene_get_section(app->open->stage.scene);
    gp_scene_set_section(opened->stage.scene, &section, NULL);
    if (gp_view_follow_camera(opened->view, state->camera_placement, state->file_camera, NULL))
        gp_view_set_camera(opened->view, &state->camera, NULL);
    return "Only the camera and the section were kept";
}

static void keep_panels(document *old, document *opened)
{
    memcpy(opened->nodes.search, old->nodes.search, sizeof old->nodes.search);
    tree_copy_folds(&opened->nodes, &old->nodes);
    memcpy(opened->legend.filter, old->legend.filter, sizeof old->legend.filter);
    opened->legend.is_plain = old->legend.is_plain;
    opened->legend.key = old->legend.key;
    old->legend.key = NULL;
    /* It is read again next time too, even if it fails now. */
    opened->properties = old->properties;
    old->properties = NULL;
    if (opened->properties && !opened->sidecars.other_count)
        sidecars_add_other(&opened->sidecars, opened->properties);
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
    if (first)
        viewer_warn(app, "%u texture%s missing: %s", count, count > 1 ? "s are" : " is",
                    first->message);
}

void viewer_adopt(viewer *app, document *opened)
{
    gp_error misfit = {0};
    const char *loss = NULL;
    if (app->open) keep_settings(&app->state->settings, !app->open->stage.count, opened);
    if (app->open && app->open->stage.count)
        gp_scene_set_double_sided(opened->stage.scene,
                                  gp_scene_get_double_sided(app->open->stage.scene), NULL);
    if (app->open && opened->is_reload) {
        loss = keep_viewpoint(app, opened, &misfit);
        keep_panels(app->open, opened);
    }
    document_destroy(app->open);
    app->open = opened;
    app->view = opened->view;
    app->state = gp_view_get_state(app->view);
    app->selection_seen = app->warnings_printed = app->last_row = 0;
    app->captured = 0;
    app->points_out = false;
    app_text_clear(&app->notice);
    if (!opened->stage.count) {
        sidecar_open(app, &opened->sidecars, true);
        return;
    }
    viewer_lay_out(app);
    app_text *title = viewer_text(app);
    tree_label(title, &opened->stage, 0, GP_NONE);
    app_say(title, " - glpick");
    glfwSetWindowTitle(app->window, title->data);
    report_text(app, "load", opened->settings.files[0].path);
    sidecar_open(app, &opened->sidecars, true);
    app_error error;
    if (!opened->legend.groups && !legend_choose(&opened->legend, opened->legend.key, &error))
        viewer_complain(app, &error);
    viewer_resume_hover(app);
    tree_list(&opened->nodes);
    tree_select(&opened->nodes, app->state, true);
    if (loss) viewer_warn(app, "%s: %s", loss, misfit.message);
    if (!viewer_shows_error(app)) mention_missing_images(app);
}
