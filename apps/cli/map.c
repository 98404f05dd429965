#include "map.h"

#include "files.h"
#include "gpu.h"
#include "map_folder.h"

#include <string.h>

#define CAST_LAYERS (BIT(APP_LAYER_COLOR) - 1)
#define ID_BUFFER_LAYERS (BIT(APP_LAYER_POSITION) - 1)

static uint32_t chosen_layers(invocation *run)
{
    const app_settings *settings = &run->settings;
    uint32_t offered = settings->method == APP_METHOD_GPU ? ID_BUFFER_LAYERS : CAST_LAYERS;
    if (settings->layers & CAST_LAYERS & ~offered)
        fail(run, APP_USAGE, "--layers position, normal and uv need --method cpu");
    bool all = !settings->layers || settings->layers & BIT(APP_LAYER_ALL);
    return (settings->layers & ~BIT(APP_LAYER_ALL)) | (all ? offered : 0);
}

/* Returns false for a frame that --resume keeps. */
static bool make_frame(batch *output, map *maps, size_t frame)
{
    invocation *run = output->run;
    frames *list = output->list;
    frames_show(run, list, frame);
    bool kept = batch_resumes(output) && map_folder_has(output, frame);
    const char *folder = map_folder_of(output, frame);
    app_remove_dead_drafts(folder, false);
    if (!kept) {
        map_fill(run, maps, maps->files);
        if (map_is_empty(maps)) frames_note_empty(run, list, frame, true);
        must(run, app_make_folder(folder, &run->error));
    }
    if (frame == list->first) map_begin_table(run, maps, output->folder);
    if (!kept) map_begin_files(run, maps, folder, frame, list->axes);
    batch_commit(output);
    return !kept;
}

void command_map(invocation *run)
{
    const app_settings *settings = &run->settings;
    if (!settings->output || !strcmp(settings->output, "-"))
        fail(run, APP_USAGE, "name the folder to write into with -o DIR");
    map maps = {.files = chosen_layers(run) | BIT(MAP_SUMMARY)};
    if (!settings->no_preview) maps.files |= BIT(MAP_PREVIEW);
    if (!settings->views) checked_pixels(run, settings->lens.width, settings->lens.height);

    frames list;
    frames_open(run, &list);
    if (settings->layers & BIT(APP_LAYER_ALL)) {
        if (gpu_open(run)) maps.files |= BIT(APP_LAYER_COLOR);
        else warn(run, "no color layer: %s", run->error.message);
    }
    map_open(&maps, run->stage.scene);
    batch output;
    map_folder_open(&output, run, &list, &maps);
    for (size_t frame = list.first; frame < list.end; frame++)
        frames_advance(run, &list, make_frame(&output, &maps, frame));
    batch_close(&output);
    map_close(&maps);
    frames_close(run, &list);
}
