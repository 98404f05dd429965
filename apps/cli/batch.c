#include "batch.h"

#include "files.h"
#include "run_record.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define LOCK_ATTEMPTS 200

const char *batch_frame_path(batch *self, size_t frame)
{
    char number[128];
    snprintf(number, sizeof number, "%0*zu", self->names.digits, frame);
    app_text_clear(&self->path);
    app_text_add_string(&self->path, self->names.prefix);
    app_text_add_string(&self->path, number);
    app_text_add_string(&self->path, self->names.suffix);
    return self->path.data;
}

static bool names_a_frame(const frame_names *names, const char *name, size_t *frame)
{
    const char *slash = strrchr(names->prefix, '/'), *start = slash ? slash + 1 : names->prefix;
    size_t before = strlen(start), after = strcspn(names->suffix, "/"), length = strlen(name);
    if (length <= before + after || strncmp(name, start, before) != 0 ||
        strncmp(name + length - after, names->suffix, after) != 0)
        return false;
    char number[128], again[128];
    snprintf(number, sizeof number, "%.*s", (int)(length - before - after), name + before);
    *frame = (size_t)strtoull(number, NULL, 10);
    snprintf(again, sizeof again, "%0*zu", names->digits, *frame);
    return *frame < MOST_FRAMES && !strcmp(number, again);
}

static int compare_frames(const void *one, const void *other)
{
    size_t a = *(const size_t *)one, b = *(const size_t *)other;
    return (a > b) - (a < b);
}

size_t *batch_list_frames(const batch *self, size_t *count)
{
    size_t *numbers = app_zeroed(1, sizeof *numbers), frame;
    DIR *listing = opendir(self->folder);
    *count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (!names_a_frame(&self->names, entry->d_name, &frame)) continue;
        numbers = app_grow(numbers, *count, sizeof frame);
        numbers[(*count)++] = frame;
    }
    if (listing) closedir(listing);
    qsort(numbers, *count, sizeof *numbers, compare_frames);
    return numbers;
}

void batch_refuse(const batch *self, const char *format, ...)
{
    app_text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    app_say_list(&reason, format, arguments);
    va_end(arguments);
    fail(self->run, APP_UNUSABLE,
         "%s holds another run, %s. Nothing was changed: choose another -o, or replace that run by "
         "leaving out --resume and --range",
         self->run->settings.output, reason.data);
}

/* A shard never removes frames, since other shards' work may be among them. A program that feeds
 * frames knows which of its processes is the first. */
static bool may_replace(const batch *self)
{
    const app_settings *settings = &self->run->settings;
    return !settings->resume && (settings->fed || !app_given(settings, "range"));
}

/* Whether `found` records this run. Fails if it records another that must stay. */
static bool is_this_run(batch *self, const json_value *found)
{
    if (!run_record_is_valid(found)) return false;
    json_value ours;
    app_text difference = {0};
    json_parse(&(const char *){self->record.data}, &ours);
    bool differs = run_records_differ(&ours, found, &difference);
    json_free(&ours);
    if (differs && !may_replace(self) && self->kind->holds_frames(self))
        batch_refuse(self, "%s", difference.data);
    app_text_free(&difference);
    return !differs;
}

void batch_open(batch *self)
{
    app_json json = {.text = &self->record};
    self->lock = -1;
    json_begin_object(&json, NULL);
    run_record_write(self->run, self->list, &json);
    if (self->kind->describe) self->kind->describe(self, &json);
    json_end_object(&json);
    json_end_line(&json);

    json_value found = json_read_file(self->record_path);
    self->adopts = is_this_run(self, &found);
    if (!run_record_is_valid(&found) && !may_replace(self)) {
        self->kind->check_unrecorded(self);
        self->adopts = true;
    }
    json_free(&found);
}

bool batch_resumes(const batch *self)
{
    return self->run->settings.resume && self->adopts;
}

static _Noreturn void fail_record(batch *self)
{
    fail(self->run, APP_UNUSABLE, "cannot write %s: %s", self->record_path, strerror(errno));
}

/* Through the open file, since on NFS closing another handle could drop the lock. */
static json_value read_record(batch *self)
{
    app_text text = {0};
    char block[1 << 14];
    app_text_clear(&text);
    for (ssize_t size; (size = pread(self->lock, block, sizeof block, (off_t)text.size)) > 0;)
        app_text_add(&text, block, (size_t)size);
    json_value record;
    if (json_parse(&(const char *){text.data}, &record) || !run_record_is_valid(&record))
        json_free(&record);
    app_text_free(&text);
    return record;
}

/* In place, so that every process locks the same file. One that is cut short counts as none. */
static void write_record(batch *self)
{
    size_t size = self->record.size;
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(self->lock, self->record.data + done, size - done, (off_t)done);
        if (written < 0) fail_record(self);
        done += (size_t)written;
    }
    if (ftruncate(self->lock, (off_t)size) != 0 || (fdatasync(self->lock) != 0 && errno != EINVAL))
        fail_record(self);
}

/* Returns whether the record is this run's, after replacing it if the lock is exclusive. */
static bool settle(batch *self, bool exclusive)
{
    json_value found = read_record(self);
    bool ours = is_this_run(self, &found);
    if (!ours && exclusive) {
        if (run_record_is_valid(&found) || may_replace(self)) self->kind->clear(self, &found);
        write_record(self);
    }
    json_free(&found);
    return ours;
}

/* A file system without locks fails them with another error, and then the record alone decides. */
static void claim(batch *self)
{
    must(self->run, app_make_folder(self->folder, &self->run->error));
    self->lock = open(self->record_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (self->lock < 0) fail_record(self);
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        flock(self->lock, LOCK_SH);
        if (settle(self, false)) return;
        flock(self->lock, LOCK_UN);
        if (flock(self->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) settle(self, true);
        else usleep(1000 + 500 * ((unsigned)getpid() % 16)); /* shards that start together */
    }
    fail(self->run, APP_UNUSABLE, "another run of glpick is still writing to %s",
         self->run->settings.output);
}

void batch_commit(batch *self)
{
    invocation *run = self->run;
    must(run, app_outputs_flush(&run->error));
    if (self->lock < 0) {
        claim(self);
        app_remove_dead_drafts(self->folder, app_given(&run->settings, "range"));
    }
    must(run, app_outputs_commit(&run->error));
}

void batch_close(batch *self)
{
    if (self->lock >= 0) close(self->lock);
    app_text_free(&self->record);
    app_text_free(&self->path);
    free(self->names.prefix);
    free(self->names.suffix);
    free(self->folder);
    free(self->record_path);
}
