#include "request.h"

#include "actions.h"
#include "sidecar.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void viewer_open(viewer *app, document *opened)
{
    document_destroy(app->queued);
    app->queued = opened;
}

static bool has_suffix(const char *path, const char *wanted)
{
    const char *suffix = strrchr(path, '.');
    return suffix && !strcasecmp(suffix, wanted);
}

static bool is_model(const char *path)
{
    return has_suffix(path, ".gltf") || has_suffix(path, ".glb");
}

static int is_model_entry(const struct dirent *entry)
{
    return *entry->d_name != '.' && is_model(entry->d_name);
}

/* A folder stands for its first model, and anything else for itself. */
static void find_model(const char *path, app_text *found)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_model_entry, alphasort);
    app_text_add_string(found, path);
    if (count > 0) {
        app_text_add_string(found, "/");
        app_text_add_string(found, entries[0]->d_name);
    }
    for (int i = 0; i < count; i++) free(entries[i]);
    free((void *)entries);
}

static document *open_arguments(viewer *app, int count, char *const *arguments)
{
    app_error error;
    document *opened = document_create(count, arguments, &error);
    if (!opened) {
        viewer_complain(app, &error);
        return NULL;
    }
    opened->settings.load.limits = app->limits;
    viewer_open(app, opened);
    return opened;
}

/* People drop a .gltf together with its buffers and images, and its JSON files. */
void viewer_drop(viewer *app, int count, const char **paths)
{
    const char **arguments = app_zeroed((size_t)count + 1, sizeof *arguments);
    int used = 0;
    bool has_json = false;
    arguments[used++] = "--";
    for (int i = 0; i < count; i++) {
        if (is_model(paths[i])) arguments[used++] = paths[i];
        has_json |= has_suffix(paths[i], ".json");
    }
    app_text found = {0};
    if (used == 1 && count && !has_json) {
        find_model(paths[0], &found);
        arguments[used++] = found.data;
    }
    if (app->notice_is_error) app_text_clear(&app->notice);
    document *newest = app->queued ? app->queued : app->loading ? app->loading : app->open;
    if (used > 1) newest = open_arguments(app, used, (char *const *)arguments);
    app_text_free(&found);
    free(arguments);
    for (int i = 0; newest && i < count; i++)
        if (has_suffix(paths[i], ".json")) sidecar_add(&newest->sidecars, paths[i]);
    if (newest == app->open) sidecar_open(app, &newest->sidecars);
}

void viewer_reload(viewer *app)
{
    const document *old = app->open;
    if (!old->stage.count || app->loading || app->queued) return;
    if (app->notice_is_error) app_text_clear(&app->notice);
    document *opened = open_arguments(app, old->argument_count, old->arguments);
    if (!opened) return;
    opened->is_reload = true;
    sidecar_clear(&opened->sidecars);
}
