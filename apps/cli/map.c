#include "map.h"

#include "array_file.h"
#include "coco.h"
#include "files.h"
#include "gpu.h"
#include "map_folder.h"

#include <math.h>
#include <string.h>

#define USUAL_LAYERS (BIT(APP_LAYER_UV + 1) - 1)
#define ID_BUFFER_LAYERS                                                                           \
    ((BIT(APP_LAYER_DEPTH + 1) - 1) | BIT(APP_LAYER_CLASS) | BIT(APP_LAYER_COLOR))

static void require(invocation *run, uint32_t layers, bool met, const char *need)
{
    for (app_layer layer = 0; !met && layer < APP_LAYER_ALL; layer++)
        if (run->settings.layers & layers & BIT(layer))
            fail(run, APP_USAGE, "--layers %s needs %s", app_layer_name(layer), need);
}

static uint32_t chosen_files(invocation *run)
{
    const app_settings *settings = &run->settings;
    bool on_gpu = settings->method == APP_METHOD_GPU;
    require(run, ~ID_BUFFER_LAYERS, !on_gpu, "--method cpu");
    require(run, BIT(APP_LAYER_CLASS) | BIT(APP_LAYER_AMODAL), settings->dataset, "--dataset");
    require(run, BIT(APP_LAYER_FLOW) | BIT(APP_LAYER_FLOW_VISIBLE),
            settings->views || settings->turntable || app_given(settings, "times"),
            "--times, --turntable or --views");
    uint32_t files = (settings->layers & ~BIT(APP_LAYER_ALL)) | BIT(MAP_SUMMARY);
    if (!settings->layers || settings->layers & BIT(APP_LAYER_ALL))
        files |= on_gpu ? USUAL_LAYERS & ID_BUFFER_LAYERS : USUAL_LAYERS;
    return settings->no_preview || settings->dataset ? files : files | BIT(MAP_PREVIEW);
}

/* Returns false for a frame that --resume keeps. The table goes with the first, so that a run which
 * fails there replaces nothing. */
static bool make_frame(batch *output, size_t frame, bool with_table)
{
    invocation *run = output->run;
    frames *list = output->list;
    map *maps = output->owner;
    frames_show(run, list, frame);
    bool kept = batch_resumes(output) && map_folder_has(output, frame);
    const char *folder = map_folder_of(output, frame);
    app_remove_dead_drafts(folder, false);
    if (!kept) {
        map_fill(run, list, frame, maps, maps->files);
        if (map_is_empty(maps)) frames_note_empty(run, list, frame, true);
        must(run, app_make_folder(folder, &run->error));
    }
    if (with_table) map_begin_table(run, maps, output->folder);
    if (!kept) map_begin_files(run, list, frame, maps, folder);
    batch_commit(output);
    frames_advance(run, list, !kept);
    return !kept;
}

/* Returns whether it wrote a data set's annotations. */
static bool finish(batch *output)
{
    invocation *run = output->run;
    app_remove_dead_drafts(output->folder, app_given(&run->settings, "range"));
    bool annotated = run->settings.dataset && coco_begin_file(output);
    batch_commit(output);
    return annotated;
}

static void reply(invocation *run, const char *key, size_t value)
{
    json_begin_object(&run->json, NULL);
    json_integer(&run->json, key, (int64_t)value);
    json_end_object(&run->json);
    json_end_line(&run->json);
    flush(run);
}

/* For --range -: another program asks for frames, and the models stay loaded. */
static void serve(batch *output)
{
    invocation *run = output->run;
    const map *maps = output->owner;
    size_t count = output->list->count;
    if (maps->files & BIT(APP_LAYER_COLOR)) must(run, gpu_open(run));
    must(run, app_make_folder(output->folder, &run->error));
    map_begin_table(run, maps, output->folder);
    batch_commit(output);
    reply(run, "frames", count);
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        double frame;
        line[strcspn(line, "\r\n")] = '\0';
        if (!*line) continue;
        if (!strcmp(line, "finish")) reply(run, "annotated", finish(output) ? count : 0);
        else if (app_read_numbers(line, &frame, 1) && frame >= 0 && frame < (double)count &&
                 frame == floor(frame))
            reply(run, make_frame(output, (size_t)frame, false) ? "made" : "kept", (size_t)frame);
        else
            fail(run, APP_USAGE, "--range -: '%s' is neither `finish` nor a frame from 0 to %zu",
                 line, count - 1);
    }
}

void command_map(invocation *run)
{
    const app_settings *settings = &run->settings;
    if (!settings->output || !strcmp(settings->output, "-"))
        fail(run, APP_USAGE, "name the folder to write into with -o DIR");
    if (settings->dataset && !array_can_compress())
        fail(run, APP_UNUSABLE, "--dataset: this build lacks zlib");
    map maps = {.files = chosen_files(run)};
    if (!settings->views) checked_pixels(run, settings->lens.width, settings->lens.height);

    frames list;
    frames_open(run, &list);
    if (settings->layers & BIT(APP_LAYER_ALL)) {
        if (gpu_open(run)) maps.files |= BIT(APP_LAYER_COLOR);
        else warn(run, "no color layer: %s", run->error.message);
    }
    map_open(&maps, run);
    batch output;
    map_folder_open(&output, run, &list, &maps);
    if (settings->fed) {
        serve(&output);
    } else if (list.first < list.end) {
        for (size_t frame = list.first; frame < list.end; frame++)
            make_frame(&output, frame, frame == list.first);
        finish(&output);
    }
    batch_close(&output);
    map_close(&maps);
    frames_close(run, &list);
}
