#include "assets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BACKGROUND "background"

/* An asset of a view that names a file. With no name, it is the nth such of that file there. */
typedef struct mention {
    view_asset *asset;
    size_t order; /* among all mentions */
    size_t view;
    size_t nth;
} mention;

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int compare_identities(const mention *a, const mention *b)
{
    int order = strcmp(a->asset->file, b->asset->file);
    if (!order)
        order = strcmp(a->asset->name ? a->asset->name : "", b->asset->name ? b->asset->name : "");
    return order ? order : compare_sizes(a->nth, b->nth);
}

static int compare_mentions(const void *one, const void *other)
{
    int order = compare_identities(one, other);
    return order ? order
                 : compare_sizes(((const mention *)one)->order, ((const mention *)other)->order);
}

/* Sorted so that those of one asset stand together, the first at the front. */
static mention *list_mentions(view_list *views, size_t *count)
{
    mention *all = app_zeroed(1, sizeof *all);
    *count = 0;
    for (size_t index = 0; index < views->count; index++) {
        for (size_t i = 0; i < views->items[index].asset_count; i++) {
            view_asset *asset = &views->items[index].assets[i];
            if (!asset->file) continue;
            all = app_grow(all, *count, sizeof *all);
            all[*count] = (mention){asset, *count, index, 0};
            ++*count;
        }
    }
    qsort(all, *count, sizeof *all, compare_mentions);
    for (size_t i = 1; i < *count; i++) {
        mention before = all[i - 1];
        before.nth = 0;
        if (!all[i].asset->name && all[i].view == before.view &&
            !compare_identities(&all[i], &before))
            all[i].nth = all[i - 1].nth + 1;
    }
    qsort(all, *count, sizeof *all, compare_mentions);
    return all;
}

void assets_add_files(invocation *run, view_list *views)
{
    app_settings *settings = &run->settings;
    size_t count;
    mention *all = list_mentions(views, &count);
    /* Placements are numbered as the assets first appear. */
    view_asset **firsts = app_zeroed(count, sizeof(view_asset *));
    size_t added = 0;
    for (size_t i = 0; i < count; i++) {
        if (i && !compare_identities(&all[i], &all[i - 1])) continue;
        firsts[all[i].order] = all[i].asset;
        added++;
    }
    settings->files = app_resize(settings->files, settings->file_count + added, sizeof(app_file));
    for (size_t i = 0; i < count; i++) {
        if (!firsts[i]) continue;
        firsts[i]->placement = (gp_placement)settings->file_count;
        settings->files[settings->file_count++] =
            (app_file){firsts[i]->file, gp_mat4_identity(), NULL, true};
    }
    for (size_t i = 1; i < count; i++)
        if (all[i].asset->placement == GP_NONE)
            all[i].asset->placement = all[i - 1].asset->placement;
    free(firsts);
    free(all);
    if (!settings->file_count)
        fail(run, APP_USAGE, "name a .gltf or .glb file, or list \"assets\" in %s",
             settings->views);
}

static int32_t find_class(const asset_table *table, const char *name)
{
    for (size_t i = 0; i < table->class_count; i++)
        if (!strcmp(table->classes[i], name)) return (int32_t)i;
    return GP_NONE;
}

static void add_class(asset_table *table, const char *name)
{
    if (find_class(table, name) != GP_NONE) return;
    table->classes = app_grow(table->classes, table->class_count, sizeof(char *));
    table->classes[table->class_count++] = app_copy(name);
}

/* That of --class, or the file's name without its folder and suffix. */
static char *usual_class(const app_file *file)
{
    if (file->class_name) return app_copy(file->class_name);
    char *name = app_copy(basename(file->path)), *dot = strrchr(name, '.');
    if (dot && dot > name) *dot = '\0';
    return name;
}

static void list_given_classes(invocation *run, asset_table *table)
{
    char *list = app_copy(run->settings.classes);
    for (char *rest = list, *name; (name = strsep(&rest, ","));) {
        name += strspn(name, " ");
        for (size_t end = strlen(name); end && name[end - 1] == ' ';) name[--end] = '\0';
        if (!*name || find_class(table, name) > BACKGROUND_CLASS)
            fail(run, APP_USAGE,
                 "--classes needs names with commas between them, each once; got '%s'",
                 run->settings.classes);
        add_class(table, name);
    }
    free(list);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

/* The first round gathers the names, and the second gives their ids. */
static int32_t take_class(invocation *run, asset_table *table, const char *name, bool gathering)
{
    if (gathering) add_class(table, name);
    int32_t id = find_class(table, name);
    if (id == GP_NONE) fail(run, APP_USAGE, "--classes lacks '%s'", name);
    return id;
}

static void find_classes(invocation *run, view_list *views, asset_table *table, bool gathering)
{
    size_t count = run->stage.count;
    size_t *classed =
        app_zeroed(count, sizeof *classed); /* views in which it needs no usual class */
    size_t *listed = app_zeroed(count, sizeof *listed);
    for (size_t index = 0; index < views->count; index++) {
        for (size_t i = 0; i < views->items[index].asset_count; i++) {
            view_asset *asset = &views->items[index].assets[i];
            listed[asset->placement]++;
            if (!asset->class_name) continue;
            classed[asset->placement]++;
            asset->class_id = take_class(run, table, asset->class_name, gathering);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const app_file *file = &run->settings.files[i];
        if (classed[i] && classed[i] == (file->from_views ? listed[i] : views->count)) continue;
        char *name = usual_class(file);
        table->usual_class_ids[i] = take_class(run, table, name, gathering);
        free(name);
    }
    free(classed);
    free(listed);
}

static void number_classes(invocation *run, view_list *views, asset_table *table)
{
    add_class(table, BACKGROUND);
    if (run->settings.classes) {
        list_given_classes(run, table);
    } else {
        find_classes(run, views, table, true);
        qsort(table->classes + 1, table->class_count - 1, sizeof(char *), compare_names);
    }
    find_classes(run, views, table, false);
}

static _Noreturn void fail_view(invocation *run, const view *line)
{
    fail(run, run->error.status, "%s, line %zu: %s", run->settings.views, line->line,
         run->error.message);
}

static void check_view(invocation *run, asset_table *table, view *line)
{
    const app_stage *stage = &run->stage;
    for (size_t i = 0; i < line->asset_count; i++) {
        view_asset *asset = &line->assets[i];
        if (asset->animation && !app_find_one(stage->models[asset->placement], GP_KIND_ANIMATION,
                                              run->settings.files[asset->placement].path,
                                              asset->animation, &asset->clip, &run->error))
            fail_view(run, line);
    }
    assets_show(run, table, line);
    for (size_t i = 0; i < line->asset_count; i++) {
        if (table->shown[line->assets[i].placement] == &line->assets[i]) continue;
        app_fail(&run->error, APP_UNUSABLE, "\"assets\" item %zu is listed again in that view", i);
        fail_view(run, line);
    }
    double time = isnan(line->time) ? run->settings.time : line->time;
    for (gp_placement i = 0; (size_t)i < stage->count; i++) {
        int32_t clip;
        if (!app_stage_clip(stage, i, time, &clip, &run->error)) fail_view(run, line);
        const view_asset *asset = table->shown[i];
        if (!asset || isnan(asset->time) || asset->has_animation || clip != GP_NONE ||
            run->time_warned)
            continue;
        run->time_warned = true;
        warn(run, "%s, line %zu: the time of %s has no effect, since it plays no clip",
             run->settings.views, line->line, run->settings.files[i].path);
    }
}

void assets_open(invocation *run, view_list *views, asset_table *table)
{
    *table = (asset_table){.usual_class_ids = app_zeroed(run->stage.count, sizeof(int32_t)),
                           .shown = app_zeroed(run->stage.count, sizeof(view_asset *))};
    bool classed = false;
    for (size_t index = 0; index < views->count; index++) {
        view *line = &views->items[index];
        check_view(run, table, line);
        for (size_t i = 0; i < line->asset_count; i++)
            classed |= line->assets[i].class_name != NULL;
    }
    if (run->settings.dataset) number_classes(run, views, table);
    else if (classed && run->settings.command == APP_MAP)
        warn(run, "%s: \"class\" has no effect without --dataset", run->settings.views);
}

void assets_close(asset_table *table)
{
    for (size_t i = 0; i < table->class_count; i++) free(table->classes[i]);
    free(table->classes);
    free(table->usual_class_ids);
    free(table->shown);
}

void assets_show(invocation *run, asset_table *table, const view *line)
{
    app_pose *poses = run->stage.poses;
    for (size_t i = 0; i < run->stage.count; i++) {
        poses[i] = (app_pose){.absent = run->settings.files[i].from_views};
        table->shown[i] = NULL;
    }
    for (size_t i = 0; i < line->asset_count; i++) {
        const view_asset *asset = &line->assets[i];
        table->shown[asset->placement] = asset;
        poses[asset->placement] =
            (app_pose){.has_clip = asset->has_animation,
                       .clip = asset->clip,
                       .has_time = !isnan(asset->time),
                       .time = asset->time,
                       .transform = asset->has_transform ? &asset->transform : NULL};
    }
}

int32_t assets_class_id(const asset_table *table, gp_placement placement)
{
    const view_asset *asset = table->shown[placement];
    return asset && asset->class_name ? asset->class_id : table->usual_class_ids[placement];
}
