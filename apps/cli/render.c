#include "render.h"

#include "batch.h"
#include "files.h"
#include "lens_picture.h"
#include "picture.h"
#include "png_file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_PICTURE ((size_t)1 << 30)

/* Where a frame's number goes: at %d or %04d, else before .png, else in the folder. */
static frame_names names_of(const char *pattern)
{
    const char *cut = pattern + strlen(pattern), *rest = ".png", *joint = "/";
    const char *mark = strrchr(pattern, '%');
    size_t length = mark ? strspn(mark + 1, "0123456789") : 0;
    int digits = 6;
    if (mark && length <= 2 && mark[1 + length] == 'd') {
        digits = (int)strtol(mark + 1, NULL, 10);
        cut = mark;
        rest = mark + 2 + length;
        joint = "";
    } else if (cut - pattern >= 4 && !strcasecmp(cut - 4, ".png")) {
        rest = cut -= 4;
        joint = "-";
    }
    app_text prefix = {0};
    app_text_add(&prefix, pattern, (size_t)(cut - pattern));
    app_text_add_string(&prefix, joint);
    return (frame_names){prefix.data, app_copy(rest), digits};
}

static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    app_text folder = {0};
    app_text_add(&folder, slash ? path : ".", slash && slash > path ? (size_t)(slash - path) : 1);
    return folder.data;
}

/* Several sequences may share a folder, so the record is named after its own. */
static char *record_path_of(const frame_names *names)
{
    const char *slash = strrchr(names->prefix, '/'), *start = slash ? slash + 1 : names->prefix;
    app_text path = {0};
    app_text_add(&path, names->prefix, (size_t)(start - names->prefix));
    app_text_add_string(&path, ".glpick.");
    app_text_add_string(&path, start);
    app_say(&path, "%%0%dd", names->digits > 1 ? names->digits : 1);
    for (const char *at = names->suffix; *at; at++) app_text_add(&path, *at == '/' ? "%" : at, 1);
    app_text_add_string(&path, ".json");
    return path.data;
}

static bool is_blank(const uint8_t *rgba, const gp_camera *camera)
{
    return !memcmp(rgba, rgba + 4, 4 * ((size_t)(camera->width * camera->height) - 1));
}

/* The first frame from `from` on that is a whole PNG, or SIZE_MAX. */
static size_t first_picture(batch *self, size_t from)
{
    size_t count, *present = batch_list_frames(self, &count), found = SIZE_MAX;
    for (size_t i = 0; i < count && found == SIZE_MAX; i++)
        if (present[i] >= from && app_png_is_whole(batch_frame_path(self, present[i]), 0, 0))
            found = present[i];
    free(present);
    return found;
}

static bool holds_frames(batch *self)
{
    return first_picture(self, 0) != SIZE_MAX;
}

/* Without a record, nothing shows that these are glpick's to remove. */
static void refuse_later_frames(batch *self)
{
    size_t later = first_picture(self, self->list->count);
    if (later != SIZE_MAX)
        fail(self->run, APP_UNUSABLE,
             "%s lies past this run's last frame, and no record says what made it. Nothing was "
             "changed: remove the old frames, or choose another -o",
             batch_frame_path(self, later));
}

static bool far_apart(const uint8_t *one, const uint8_t *other)
{
    for (int i = 0; i < 4; i++)
        if (abs(one[i] - other[i]) > 48) return true;
    return false;
}

/* Loosely, since another release or GPU shades a little differently. */
static bool looks_like_the_stage(invocation *run, const char *path)
{
    app_text png = {0};
    must(run, app_read_file(path, LARGEST_PICTURE, &png, &run->error));
    gp_image_decoder decoder = gp_builtin_image_decoder();
    gp_image image = {.media_type = "image/png",
                      .data = png.data,
                      .size = png.size,
                      .width = (uint32_t)run->stage.camera.width,
                      .height = (uint32_t)run->stage.camera.height};
    gp_pixels old = {0};
    bool decoded = decoder.decode(decoder.user, &image, &old, NULL) == GP_OK;
    app_text_free(&png);
    if (!decoded) return false;
    uint8_t *drawn = draw_through_lens(run);
    const uint8_t *kept = old.rgba.data;
    size_t covered = 0, changed = 0;
    for (size_t at = 0; at < 4 * (size_t)old.width * old.height; at += 4) {
        covered += memcmp(drawn + at, drawn, 4) != 0 || memcmp(kept + at, kept, 4) != 0;
        changed += far_apart(drawn + at, kept + at);
    }
    free(drawn);
    gp_pixels_free(&old);
    return 10 * changed <= covered;
}

static void check_unrecorded(batch *self)
{
    refuse_later_frames(self);
    size_t count, *present = batch_list_frames(self, &count), whole = 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = batch_frame_path(self, present[i]);
        if (!app_png_is_whole(path, 0, 0)) continue;
        frames_show(self->run, self->list, present[i]);
        const gp_camera *camera = &self->run->stage.camera;
        if (!app_png_is_whole(path, (uint32_t)camera->width, (uint32_t)camera->height))
            batch_refuse(self, "whose %s has another size", path);
        if ((!whole++ || i + 1 == count) && !looks_like_the_stage(self->run, path))
            batch_refuse(self, "whose %s shows something else", path);
    }
    free(present);
}

/* With no record, it removes only what this run is about to write over. */
static void clear(batch *self, const json_value *record)
{
    double end = record->type ? json_get(record, "frames")->number : 0;
    size_t count, *present = batch_list_frames(self, &count);
    for (size_t i = 0; i < count; i++) {
        const char *path = batch_frame_path(self, present[i]);
        struct stat status;
        bool plain = lstat(path, &status) == 0 && S_ISREG(status.st_mode);
        if (present[i] < self->list->count ? plain : (double)present[i] < end)
            must(self->run, app_remove_file(path, &self->run->error));
    }
    free(present);
}

static void draw(invocation *run, frames *list, size_t frame, const char *path)
{
    const gp_camera *camera = &run->stage.camera;
    uint8_t *rgba = draw_through_lens(run);
    if (is_blank(rgba, camera)) frames_note_empty(run, list, frame, false);
    char *folder = folder_of(path);
    if (list->numbered) must(run, app_make_folder(folder, &run->error));
    free(folder);
    must(run, app_output_png(path, rgba, (uint32_t)camera->width, (uint32_t)camera->height,
                             &run->error));
    free(rgba);
}

static void render_sequence(invocation *run, frames *list)
{
    static const batch_kind kind = {NULL, holds_frames, check_unrecorded, clear};
    if (!strcmp(run->settings.output, "-"))
        fail(run, APP_USAGE, "-o -: a sequence needs a name or a folder");
    batch self = {.run = run, .list = list, .kind = &kind, .names = names_of(run->settings.output)};
    self.folder = folder_of(self.names.prefix);
    self.record_path = record_path_of(&self.names);
    batch_open(&self);
    if (access(self.record_path, F_OK) != 0) refuse_later_frames(&self);

    for (size_t frame = list->first; frame < list->end; frame++) {
        frames_show(run, list, frame);
        const gp_camera *camera = &run->stage.camera;
        const char *path = batch_frame_path(&self, frame);
        bool kept = batch_resumes(&self) &&
                    app_png_is_whole(path, (uint32_t)camera->width, (uint32_t)camera->height);
        if (strchr(self.names.suffix, '/')) {
            char *own_folder = folder_of(path);
            app_remove_dead_drafts(own_folder, false);
            free(own_folder);
        }
        if (!kept) draw(run, list, frame, path);
        batch_commit(&self);
        frames_advance(run, list, !kept);
    }
    batch_close(&self);
}

void command_render(invocation *run)
{
    if (!run->settings.output) fail(run, APP_USAGE, "name the picture with -o OUT.png");
    picture_check(run);
    frames list;
    frames_open(run, &list);
    if (list.numbered) {
        render_sequence(run, &list);
    } else {
        draw(run, &list, 0, run->settings.output);
        must(run, app_outputs_commit(&run->error));
    }
    frames_close(run, &list);
}
