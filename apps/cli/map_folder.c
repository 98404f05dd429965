#include "map_folder.h"

#include "files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CAMERA_ROUNDING 1e-9
/* The share of a frame's pixels that another release may label otherwise, at edges and ties. */
#define RELABELLED_SHARE 0.02

const char *map_folder_of(batch *self, size_t frame)
{
    return self->list->numbered ? batch_frame_path(self, frame) : self->folder;
}

/* A null value unless glpick wrote it. `sign` is a key that only glpick's has. */
static json_value read_own(const char *folder, const char *name, const char *sign)
{
    json_value value = json_read_file(map_path(folder, name).text);
    if (json_get(&value, "files")->type != JSON_ARRAY || !json_get(&value, sign)->type ||
        json_get(&value, "objects")->type != JSON_ARRAY)
        json_free(&value);
    return value;
}

static json_value read_summary(const char *folder)
{
    return read_own(folder, MAP_SUMMARY_NAME, "camera");
}

/* Parses what was written, and frees the text. */
static json_value take_json(app_text *text)
{
    json_value value;
    json_parse(&(const char *){text->data}, &value);
    app_text_free(text);
    return value;
}

/* What a summary says otherwise than the stage, or NULL. */
static const char *summary_difference(batch *self, size_t frame, const json_value *summary)
{
    const json_value *camera = json_get(summary, "camera");
    const char *axes = json_get(camera, "axes")->string;
    app_text text = {0};
    app_json json = {.text = &text};
    json_begin_object(&json, NULL);
    map_json_head(&json, self->run, self->owner, frame,
                  axes && !strcmp(axes, "opencv") ? APP_AXES_OPENCV : APP_AXES_GLTF);
    json_end_object(&json);
    json_value ours = take_json(&text);
    static const char *const keys[][2] = {{"files", "other layers"},
                                          {"frame", "another number"},
                                          {"time", "another time"},
                                          {"camera", "another camera"}};
    const char *difference = NULL;
    for (size_t i = 0; i < APP_COUNT(keys) && !difference; i++)
        if (!json_equal(json_get(&ours, keys[i][0]), json_get(summary, keys[i][0]),
                        CAMERA_ROUNDING))
            difference = keys[i][1];
    json_free(&ours);
    return difference;
}

bool map_folder_has(batch *self, size_t frame)
{
    const char *folder = map_folder_of(self, frame);
    json_value summary = read_summary(folder);
    bool whole = summary.type && !summary_difference(self, frame, &summary) &&
                 map_files_are_whole(self->owner, folder, &self->run->stage.camera);
    json_free(&summary);
    return whole;
}

static void describe(batch *self, app_json *json)
{
    json_break(json);
    map_json_files(json, self->owner);
}

/* The summary of the one map or of the first frame that has one, or a null value. */
static json_value first_summary(batch *self)
{
    json_value summary = read_summary(self->folder);
    size_t count, *present = batch_list_frames(self, &count);
    for (size_t i = 0; i < count && !summary.type; i++)
        summary = read_summary(batch_frame_path(self, present[i]));
    free(present);
    return summary;
}

static bool holds_frames(batch *self)
{
    json_value summary = first_summary(self);
    bool found = summary.type;
    json_free(&summary);
    return found;
}

/* The table has the files' paths as they were typed, perhaps from another folder. */
static void check_table(batch *self)
{
    const app_settings *settings = &self->run->settings;
    json_value theirs = read_own(self->folder, MAP_TABLE_NAME, "objects");
    if (!theirs.type) return;
    const json_value *files = json_get(&theirs, "files");
    if (files->count != settings->file_count)
        batch_refuse(self, "of %zu model%s", files->count, files->count == 1 ? "" : "s");
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].string;
        if (!path || strcmp(basename(path), basename(settings->files[i].path)) != 0)
            batch_refuse(self, "of %s", path);
    }
    app_text text = {0};
    map_json_table(&(app_json){.text = &text}, self->run, self->owner);
    json_value ours = take_json(&text);
    if (!json_equal(json_get(&ours, "objects"), json_get(&theirs, "objects"), 0))
        batch_refuse(self, "whose " MAP_TABLE_NAME " lists other objects");
    json_free(&ours);
    json_free(&theirs);
}

/* Filters, clips and transforms were not recorded, but they show in the objects' pixels. */
static bool sees_the_same(batch *self, size_t frame, const json_value *summary)
{
    map *maps = self->owner;
    map_fill(self->run, self->list, frame, maps, 0);
    map_extent *extents = map_measure_objects(maps);
    double total = 0, changed = 0;
    const json_value *seen = json_get(summary, "objects");
    for (const json_value *item = seen->items; item < seen->items + seen->count; item++) {
        double object = json_get(item, "object")->number, pixels = json_get(item, "pixels")->number;
        map_extent none = {0}, *now = object >= 0 && object < (double)maps->object_count
                                          ? &extents[(size_t)object]
                                          : &none;
        const json_value *box = json_get(item, "box");
        bool moved = false;
        for (size_t i = 0; i < box->count && i < 4; i++)
            moved |= fabs(box->items[i].number - now->box[i]) > 1;
        total += pixels;
        changed += moved ? pixels : fabs(pixels - (double)now->pixels);
        now->pixels = 0;
    }
    for (size_t i = 0; i < maps->object_count; i++) changed += (double)extents[i].pixels;
    free(extents);
    return changed <= RELABELLED_SHARE * total;
}

static void check_unrecorded(batch *self)
{
    if (!holds_frames(self)) return;
    json_value single = read_summary(self->folder);
    if (single.type) batch_refuse(self, "of a single map");
    check_table(self);
    size_t count, *present = batch_list_frames(self, &count), checked = 0;
    for (size_t i = count; i--;) {
        json_value summary = read_summary(batch_frame_path(self, present[i]));
        if (!summary.type) continue;
        if (present[i] >= self->list->count) batch_refuse(self, "with a frame %zu", present[i]);
        frames_show(self->run, self->list, present[i]);
        const char *difference = summary_difference(self, present[i], &summary);
        if (difference) batch_refuse(self, "whose frame %zu has %s", present[i], difference);
        if ((!checked++ || i == count / 2 || !i) && !sees_the_same(self, present[i], &summary))
            batch_refuse(self, "whose frame %zu shows something else", present[i]);
        json_free(&summary);
    }
    free(present);
}

static void remove_file(batch *self, const char *folder, const char *name, bool rewritten)
{
    map_file_path path = map_path(folder, name);
    struct stat status;
    /* A link or a pipe that this run writes through stays. */
    if (rewritten && lstat(path.text, &status) == 0 && !S_ISREG(status.st_mode)) return;
    must(self->run, app_remove_file(path.text, &self->run->error));
}

/* `usual` lists the files of a frame that has lost its summary. The summary goes first, so that
 * nothing passes as complete. */
static void clear_frame(batch *self, const char *folder, const json_value *usual, bool rewritten)
{
    json_value summary = read_summary(folder);
    const json_value *files = json_get(summary.type || !usual ? &summary : usual, "files");
    if (files->type) remove_file(self, folder, MAP_SUMMARY_NAME, rewritten);
    for (size_t i = 0; i < files->count; i++) {
        const char *name = files->items[i].string;
        if (name && map_is_file_name(name))
            remove_file(self, folder, name, rewritten && map_writes(self->owner, name));
    }
    app_remove_dead_drafts(folder, false);
    if (files->type && folder != self->folder) rmdir(folder); /* unless something else is in it */
    json_free(&summary);
}

static void clear(batch *self, const json_value *record)
{
    json_value first = first_summary(self);
    const json_value *usual = record->type ? record : &first, *total = json_get(record, "frames");
    bool was_single = record->type && !total->type, numbered = self->list->numbered;
    if (json_get(json_get(record, "options"), "dataset")->type || json_get(&first, "assets")->type)
        remove_file(self, self->folder, MAP_COCO_NAME, false);
    clear_frame(self, self->folder, was_single ? usual : NULL, !numbered);
    size_t count, *present = batch_list_frames(self, &count);
    for (size_t i = 0; i < count; i++) {
        bool was_frame = !record->type || (double)present[i] < total->number;
        clear_frame(self, batch_frame_path(self, present[i]), was_frame ? usual : NULL,
                    numbered && present[i] < self->list->count);
    }
    if (usual->type) remove_file(self, self->folder, MAP_TABLE_NAME, true);
    free(present);
    json_free(&first);
}

void map_folder_open(batch *self, invocation *run, frames *list, map *maps)
{
    static const batch_kind kind = {describe, holds_frames, check_unrecorded, clear};
    const char *folder = run->settings.output;
    *self = (batch){.run = run,
                    .list = list,
                    .kind = &kind,
                    .owner = maps,
                    .names = {app_copy(map_path(folder, "").text), app_copy(""), 6},
                    .folder = app_copy(folder),
                    .record_path = app_copy(map_path(folder, "glpick-run.json").text)};
    batch_open(self);
}
