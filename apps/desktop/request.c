#include "request.h"

#include "actions.h"
#include "sidecar.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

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

/* A folder may hold anything, so only the JSON files that are named after its model go with it. */
static void add_namesakes(sidecars *waiting, const char *model)
{
    static const char *const suffixes[] = {".json", ".viewpoint.json"};
    for (size_t i = 0; i < APP_COUNT(suffixes); i++) {
        app_text path = {0};
        app_text_add(&path, model, (size_t)(strrchr(model, '.') - model));
        app_text_add_string(&path, suffixes[i]);
        if (access(path.data, F_OK) == 0) sidecar_add(waiting, path.data);
        app_text_free(&path);
    }
}

/* A folder stands for its first model, and anything else for itself. */
static document *open_file_or_folder(viewer *app, const char *path)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_model_entry, alphasort);
    if (!count) {
        app_error error;
        free((void *)entries);
        app_fail(&error, APP_UNUSABLE, "%s has no .glb or .gltf file", path);
        viewer_complain(app, &error);
        return NULL;
    }
    app_text found = {0};
    app_text_add_string(&found, path);
    if (count > 0) {
        app_text_add_string(&found, "/");
        app_text_add_string(&found, entries[0]->d_name);
    }
    document *opened = open_arguments(app, 2, (char *[]){(char *)"--", found.data});
    if (opened && count > 0) add_namesakes(&opened->sidecars, found.data);
    app_text_free(&found);
    for (int i = 0; i < count; i++) free(entries[i]);
    free((void *)entries);
    return opened;
}

/* People drop a .gltf together with its buffers and images, and its JSON files. */
void viewer_drop(viewer *app, int count, const char **paths)
{
    const char **arguments = app_zeroed((size_t)count + 1, sizeof *arguments), *other = NULL;
    int used = 0;
    arguments[used++] = "--";
    for (int i = 0; i < count; i++) {
        if (is_model(paths[i])) arguments[used++] = paths[i];
        else if (!other && !has_suffix(paths[i], ".json")) other = paths[i];
    }
    if (app->notice_is_error) app_text_clear(&app->notice);
    document *newest = app->queued ? app->queued : app->loading ? app->loading : app->open;
    if (used > 1) newest = open_arguments(app, used, (char *const *)arguments);
    else if (other) newest = open_file_or_folder(app, other);
    free(arguments);
    for (int i = 0; newest && i < count; i++)
        if (has_suffix(paths[i], ".json")) sidecar_add(&newest->sidecars, paths[i]);
    if (newest == app->open) sidecar_open(app, &newest->sidecars, false);
}

void viewer_reload(viewer *app)
{
    const document *old = app->open;
    if (!old->stage.count || app->loading || app->queued) return;
    if (app->notice_is_error) app_text_clear(&app->notice);
    document *opened = open_arguments(app, old->argument_count, old->arguments);
    if (!opened) return;
    opened->is_reload = true;
    sidecars_clear(&opened->sidecars);
}
