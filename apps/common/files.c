#include "files.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MOST_OUTPUTS 32
#define DRAFT_PREFIX ".glpick-"
#define DRAFT_SUFFIX ".part"
#define LONGEST_FRAME_SECONDS 600

typedef struct output {
    FILE *file;
    bool flushed;
    app_numbered *numbered; /* or NULL, and it replaces what has its name */
    char path[PATH_MAX];
    char draft[PATH_MAX + 160]; /* empty when written directly */
} output;

/* Static, because a signal handler reads them. */
static output outputs[MOST_OUTPUTS];
static atomic_int output_count, late_signal;
static atomic_bool renaming;

static bool fail_io(app_error *error, const char *action, const char *path)
{
    return app_fail(error, APP_UNUSABLE, "cannot %s %s: %s", action, path, strerror(errno));
}

bool app_read_file(const char *path, size_t limit, app_text *bytes, app_error *error)
{
    FILE *file = strcmp(path, "-") ? fopen(path, "rb") : stdin;
    if (!file) return fail_io(error, "read", path);
    char block[1 << 16];
    size_t size;
    do {
        size = fread(block, 1, sizeof block, file);
        app_text_add(bytes, block, size);
    } while (size == sizeof block && bytes->size <= limit);
    bool fine = !ferror(file) || fail_io(error, "read", path);
    if (file != stdin) fclose(file);
    if (bytes->size <= limit) return fine;
    return app_fail(error, APP_UNUSABLE, "%s is larger than the limit of %zu MiB", path,
                    limit >> 20);
}

size_t app_peek_file(const char *path, int64_t offset, void *bytes, size_t size, uint64_t *total)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    ssize_t length = pread(file, bytes, size, offset < 0 ? status.st_size + offset : offset);
    close(file);
    if (total) *total = (uint64_t)status.st_size;
    return length < 0 ? 0 : (size_t)length;
}

bool app_remove_file(const char *path, app_error *error)
{
    return unlink(path) == 0 || errno == ENOENT || errno == ENOTDIR ||
           fail_io(error, "remove", path);
}

bool app_make_folder(const char *path, app_error *error)
{
    app_text above = {0};
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        app_text_clear(&above);
        app_text_add(&above, path, (size_t)(slash - path));
        mkdir(above.data, 0777); /* a failure here fails the last one too */
    }
    app_text_free(&above);
    if (mkdir(path, 0777) == 0) return true;
    int cause = errno;
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) return true;
    errno = cause == EEXIST ? ENOTDIR : cause;
    return fail_io(error, "make the folder", path);
}

/* How the names of this machine's drafts begin. */
static app_phrase own_prefix(void)
{
    char host[65] = "";
    gethostname(host, sizeof host - 1);
    app_phrase prefix;
    snprintf(prefix.text, sizeof prefix.text, DRAFT_PREFIX "%s@", host);
    return prefix;
}

/* False if another run took it for dead just before. A file system without locks is no failure. */
static bool lock_draft(FILE *file)
{
    struct stat status;
    flock(fileno(file), LOCK_EX);
    return fstat(fileno(file), &status) != 0 || status.st_nlink > 0;
}

/* Opens a new file in the same folder, so that renaming it is atomic. */
static FILE *open_draft(output *out, const struct stat *replaced)
{
    static unsigned serial;
    const char *slash = strrchr(out->path, '/');
    int folder = slash ? (int)(slash + 1 - out->path) : 0;
    for (;;) {
        snprintf(out->draft, sizeof out->draft, "%.*s%s%d-%u" DRAFT_SUFFIX, folder, out->path,
                 own_prefix().text, (int)getpid(), serial++);
        FILE *file = fopen(out->draft, "wbxe");
        if (!file && errno != EEXIST) return NULL;
        if (!file) continue;
        if (replaced) fchmod(fileno(file), replaced->st_mode & 0777);
        if (lock_draft(file)) return file;
        fclose(file);
    }
}

/* Such a name ends in two numbers: the process's, and a serial one. */
static bool is_draft(const char *name)
{
    if (strncmp(name, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) != 0) return false;
    const char *at = strrchr(name, '@'), *numbers = at ? at + 1 : name + strlen(DRAFT_PREFIX);
    size_t length = strspn(numbers, "0123456789-");
    return length && !strcmp(numbers + length, DRAFT_SUFFIX);
}

static bool is_own_draft(const char *name)
{
    for (int i = 0; i < output_count; i++) {
        const char *slash = strrchr(outputs[i].draft, '/');
        if (!strcmp(slash ? slash + 1 : outputs[i].draft, name)) return true;
    }
    return false;
}

void app_remove_dead_drafts(const char *folder, bool shared)
{
    DIR *listing = opendir(folder);
    if (!listing) return;
    app_phrase own = own_prefix();
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (!is_draft(name) || is_own_draft(name)) continue;
        int file = openat(dirfd(listing), name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (file < 0) continue;
        struct stat status;
        bool foreign = strncmp(name, own.text, strlen(own.text)) != 0;
        bool recent =
            fstat(file, &status) != 0 || time(NULL) - status.st_mtime < LONGEST_FRAME_SECONDS;
        bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!locked && !(shared && foreign && recent)) unlinkat(dirfd(listing), name, 0);
        close(file);
    }
    closedir(listing);
}

static FILE *open_output(output *out, const char *path)
{
    struct stat status;
    if (snprintf(out->path, sizeof out->path, "%s", path) >= (int)sizeof out->path) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    if (!strcmp(path, "-")) return fdopen(dup(STDOUT_FILENO), "wb");
    if (out->numbered || stat(path, &status) != 0) return open_draft(out, NULL);
    if (!S_ISREG(status.st_mode)) return fopen(path, "wbe");
    /* A link stays a link, and a file that is read-only stays as it is. */
    if (access(path, W_OK) != 0 || !realpath(path, out->path)) return NULL;
    return open_draft(out, &status);
}

/* Only the last can be unflushed, so errno still says why a write to it failed. A draft stays open
 * until it is in place, to keep its lock. */
bool app_outputs_flush(app_error *error)
{
    output *out = output_count ? &outputs[output_count - 1] : NULL;
    if (!out || out->flushed) return true;
    out->flushed = fflush(out->file) == 0 && !ferror(out->file) &&
                   (!out->draft[0] || fdatasync(fileno(out->file)) == 0 || errno == EINVAL);
    return out->flushed || fail_io(error, "write", out->path);
}

static FILE *begin_output(const char *path, app_numbered *numbered, app_error *error)
{
    assert(output_count < MOST_OUTPUTS);
    if (!app_outputs_flush(error)) return NULL;
    output *out = &outputs[output_count];
    out->draft[0] = '\0';
    out->flushed = false;
    out->numbered = numbered;
    output_count++;
    out->file = open_output(out, path);
    if (out->file) return out->file;
    output_count--;
    fail_io(error, "write", path);
    return NULL;
}

FILE *app_output_begin(const char *path, app_error *error)
{
    return begin_output(path, NULL, error);
}

static void give_number(app_numbered *name, unsigned number)
{
    snprintf(name->path, sizeof name->path, "%.*s-%u%s", name->stem_size, name->stem, number,
             name->suffix);
}

FILE *app_output_begin_numbered(app_numbered *name, app_error *error)
{
    give_number(name, 1);
    return begin_output(name->path, name, error);
}

/* NFS has no such rename, and FAT no links. */
static int rename_exclusively(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return 0;
    if ((errno != EINVAL && errno != ENOSYS) || link(from, to) != 0) return -1;
    unlink(from);
    return 0;
}

static bool put_in_place(const output *out)
{
    if (!out->numbered) return rename(out->draft, out->path) == 0;
    for (unsigned next = 2; rename_exclusively(out->draft, out->numbered->path) != 0; next++) {
        if (errno != EEXIST) return false;
        give_number(out->numbered, next);
    }
    return true;
}

static void remove_drafts(void)
{
    for (int i = 0; i < output_count; i++)
        if (outputs[i].draft[0]) unlink(outputs[i].draft);
}

void app_outputs_abandon(void)
{
    for (int i = 0; i < output_count; i++)
        if (outputs[i].file) fclose(outputs[i].file);
    remove_drafts();
    output_count = 0;
}

bool app_outputs_commit(app_error *error)
{
    bool fine = app_outputs_flush(error);
    renaming = true;
    for (int i = 0; fine && i < output_count; i++) {
        output *out = &outputs[i];
        if (out->draft[0] && !put_in_place(out)) fine = fail_io(error, "write", out->path);
        else out->draft[0] = '\0';
    }
    app_outputs_abandon();
    renaming = false;
    if (late_signal) raise(late_signal);
    return fine;
}

/* A signal that comes between two renames waits for the last, so that a set of files stays whole.
 */
static void on_signal(int number)
{
    late_signal = number;
    if (renaming) return;
    remove_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

void app_outputs_guard(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
    for (size_t i = 0; i < APP_COUNT(endings); i++)
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead, and says why */
    at_quick_exit(remove_drafts);
}
