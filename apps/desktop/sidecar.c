#include "sidecar.h"

#include "actions.h"
#include "events.h"
#include "feature_parts.h"
#include "files.h"
#include "report.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LARGEST_VIEWPOINT ((size_t)1 << 29)

void sidecar_add(sidecars *waiting, const char *path)
{
    /* A tool that sorts the keys puts only the camera and short lists before the format. */
    enum { HEAD = 1 << 20 };
    char *head = app_resize(NULL, HEAD, 1);
    bool is_viewpoint = gp_is_viewpoint(head, app_peek_file(path, 0, head, HEAD, NULL));
    free(head);
    if (!is_viewpoint) {
        sidecars_add_other(waiting, path);
        return;
    }
    free(waiting->viewpoint);
    waiting->viewpoint = app_copy(path);
}

static bool uri_ends_in(const char *uri, const char *name)
{
    const char *at = basename(uri);
    if (!strcasecmp(at, name)) return true;
    for (; *at && *name; at++, name++) {
        bool escaped = *at == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2]);
        long byte = escaped ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : (uint8_t)*at;
        if (byte != (uint8_t)*name) return false;
        if (escaped) at += 2;
    }
    return !*at && !*name;
}

/* The `schemaUri` of an open model that has this file's name, or NULL. */
static const char *schema_named(const app_stage *stage, const char *path)
{
    for (size_t i = 0; i < stage->count; i++) {
        const char *uri =
            gp_model_json_string(stage->models[i], "/extensions/EXT_structural_metadata/schemaUri");
        if (uri && uri_ends_in(uri, basename(path))) return uri;
    }
    return NULL;
}

/* A file that names no node has replaced the properties by the time that is known. */
static bool fits_models(const app_stage *stage, const char *path, app_error *error)
{
    gp_scene *trial = gp_scene_create(NULL, NULL);
    for (size_t i = 0; i < stage->count; i++)
        if (!trial || gp_scene_add(trial, stage->models[i], NULL, NULL, NULL)) app_out_of_memory();
    bool fits = app_attach_properties(trial, path, error);
    gp_scene_destroy(trial);
    return fits;
}

static bool open_properties(viewer *app, const char *path, app_error *error)
{
    document *opened = app->open;
    bool has_any = opened->properties || opened->settings.properties;
    if (has_any && !fits_models(&opened->stage, path, error)) return false;
    if (!app_attach_properties(opened->stage.scene, path, error)) return false;
    free(opened->properties);
    opened->properties = app_copy(path);
    if (!viewer_shows_error(app)) viewer_notify(app, "Read the properties in %s", basename(path));
    viewer_reread_properties(app);
    report_text(app, "properties", path);
    return true;
}

static bool open_viewpoint(viewer *app, const char *path, app_error *error)
{
    app_text json = {0};
    gp_error cause;
    bool fine = app_read_file(path, LARGEST_VIEWPOINT, &json, error) &&
                (!gp_view_restore_viewpoint(app->view, GP_NONE, json.data ? json.data : "",
                                            json.size, &cause) ||
                 app_fail_with(error, path, &cause));
    app_text_free(&json);
    if (!fine) return false;
    if (app->state->settings.playing) viewer_press(app, ' ');
    viewer_take_events(app);
    if (viewer_placement_with(app, GP_KIND_VARIANT) != GP_NONE) viewer_reread_properties(app);
    tree_select(&app->open->nodes, app->state, true);
    report_text(app, "viewpoint", path);
    return true;
}

static void open_other(viewer *app, const char *path, bool with_model)
{
    app_error error;
    const char *schema = schema_named(&app->open->stage, path);
    if (schema && !with_model)
        viewer_warn(app, "A model reads its schema itself, from %s in its folder. F5 reloads both.",
                    schema);
    if (!schema && !open_properties(app, path, &error)) viewer_complain(app, &error);
}

void sidecar_open(viewer *app, sidecars *waiting, bool with_model)
{
    app_error error;
    if (!app->open->stage.count && (waiting->other_count || waiting->viewpoint)) {
        app_fail(&error, APP_USAGE, "%s: open its model first",
                 waiting->other_count ? *waiting->others : waiting->viewpoint);
        viewer_complain(app, &error);
    } else {
        for (size_t i = 0; i < waiting->other_count; i++)
            open_other(app, waiting->others[i], with_model);
        if (waiting->viewpoint && !open_viewpoint(app, waiting->viewpoint, &error))
            viewer_complain(app, &error);
    }
    sidecars_clear(waiting);
}

char *sidecar_viewpoint(gp_view *view)
{
    size_t size = gp_view_save_viewpoint(view, GP_NONE, NULL, 0) + 1;
    char *json = app_resize(NULL, size, 1);
    if (gp_view_save_viewpoint(view, GP_NONE, json, size) + 1 != size || size == 1)
        app_out_of_memory();
    return json;
}

void sidecar_save_viewpoint(viewer *app)
{
    if (!app->open->stage.count) return;
    app_numbered name = viewer_output_name(app, ".viewpoint.json");
    app_error error;
    FILE *file = app_output_begin_numbered(&name, &error);
    if (file) {
        char *json = sidecar_viewpoint(app->view);
        fputs(json, file);
        free(json);
    }
    if (file && app_outputs_commit(&error)) {
        viewer_notify(app, "Saved %s", name.path);
        report_text(app, "save", name.path);
    } else {
        app_outputs_abandon();
        viewer_complain(app, &error);
    }
}
