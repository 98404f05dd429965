#include "io/files.h"

#include "base/error.h"
#include "gltf/loader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct known_file {
    dev_t device;
    ino_t inode;
    gp_bytes bytes;
} known_file;

static gp_status fail_to_read(gp_error *error, const char *name, int cause)
{
    return gpi_fail(error, GP_ERROR_FILE, NULL, "cannot read %s: %s", name, strerror(cause));
}

/* Reads to the end, whatever size was expected: the file may be a pipe, or be being rewritten. */
static gp_status read_whole(gpi_folder *folder, int file, const char *name, uint64_t expected,
                            gp_bytes *bytes, gp_error *error)
{
    char *block = NULL;
    size_t size = 0;
    gp_status status = GP_OK;
    for (ssize_t got = 1; got && status == GP_OK;) {
        uint64_t wanted = (size > expected ? size : expected) + 1;
        if (wanted > folder->room)
            status = gpi_fail(error, GP_ERROR_LIMIT, NULL,
                              "%s is larger than the memory limit allows", name);
        else if (!gpi_reserve_detached(folder->memory.allocator, &block, (size_t)wanted, 1))
            status = gpi_fail_memory(error);
        else if ((got = read(file, block + size, gpi_block_size(block) - size)) >= 0)
            size += (size_t)got;
        else if (errno != EINTR) status = fail_to_read(error, name, errno);
    }
    if (status != GP_OK) {
        gpi_free(block);
        return status;
    }
    folder->room -= size;
    *bytes = gpi_bytes_of_block(block, size);
    return GP_OK;
}

gp_status gpi_read_model(gpi_folder *folder, gp_bytes *bytes, gp_error *error)
{
    int file = open(folder->model, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (file < 0) return fail_to_read(error, "the file", errno);
    struct stat facts;
    gp_status status = GP_OK;
    if (fstat(file, &facts) != 0) status = fail_to_read(error, "the file", errno);
    else if (S_ISREG(facts.st_mode) || S_ISFIFO(facts.st_mode))
        status = read_whole(folder, file, "the file", (uint64_t)facts.st_size, bytes, error);
    else
        status = gpi_fail(error, GP_ERROR_FILE, NULL, "this is a %s, not a regular file",
                          S_ISDIR(facts.st_mode) ? "folder" : "device");
    close(file);
    return status;
}

/* Replaces the last name of a path by the first one in its folder that differs only in case. */
static bool match_case(char *path, char *name)
{
    name[-1] = '\0';
    DIR *folder = opendir(*path ? path : "/");
    name[-1] = '/';
    if (!folder) return false;
    bool found = false;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        if (strcasecmp(entry->d_name, name) != 0 || (found && strcmp(entry->d_name, name) > 0))
            continue;
        memcpy(name, entry->d_name, strlen(name));
        found = true;
    }
    closedir(folder);
    return found;
}

/* Mends the case of each name after the first `trusted` bytes of a path. */
static bool mend_case(char *path, size_t trusted)
{
    for (char *name = path + trusted + 1;;) {
        char *end = name + strcspn(name, "/"), after = *end;
        *end = '\0';
        bool found = access(path, F_OK) == 0 || match_case(path, name);
        *end = after;
        if (!found || !after) return found;
        name = end + 1;
    }
}

enum { DECODED = 0, AS_WRITTEN = 1, WITH_SLASHES = 2, IN_ANOTHER_CASE = 4, SPELLINGS = 8 };

/* One way of reading a URI as a path. False where that gives none. */
static bool spell(const char *base, const char *uri, int spelling, char path[PATH_MAX])
{
    size_t trusted = *uri == '/' ? 0 : strlen(base), length = trusted;
    memcpy(path, base, trusted);
    if (*uri != '/') path[length++] = '/';
    while (*uri) {
        char byte = spelling & AS_WRITTEN ? *uri++ : gpi_take_uri_byte(&uri);
        if (!byte || length + 1 >= PATH_MAX) return false;
        path[length++] = spelling & WITH_SLASHES && byte == '\\' ? '/' : byte;
    }
    path[length] = '\0';
    return !(spelling & IN_ANOTHER_CASE) || mend_case(path, trusted);
}

/* Both are free of links, dots and doubled slashes. */
static bool is_within(const char *path, const char *root)
{
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(path, root, length) == 0 && (path[length] == '/' || !path[length]);
}

/* Whether a path that names nothing points out of the root, as far as it can be followed. A file
 * out there gets the same answer whether it exists or not. */
static bool leads_outside(char *path, const char *root)
{
    char real[PATH_MAX];
    while (!realpath(path, real)) {
        char *slash = strrchr(path, '/');
        if (!slash || slash == path) return true;
        *slash = '\0';
    }
    return !is_within(real, root);
}

static gp_status find_folders(const gpi_folder *folder, char *base, char *root, gp_error *error)
{
    if (folder->root && !realpath(folder->root, root))
        return gpi_fail(error, GP_ERROR_ARGUMENT, NULL, "cannot use %s as the root: %s",
                        folder->root, strerror(errno));
    char own[PATH_MAX] = ".";
    const char *slash = folder->model ? strrchr(folder->model, '/') : NULL;
    if (slash) snprintf(own, sizeof own, "%.*s", (int)(slash - folder->model) + 1, folder->model);
    if (!realpath(folder->model ? own : root, base))
        return fail_to_read(error, "the model's folder", errno);
    if (!folder->root) memcpy(root, base, PATH_MAX);
    return GP_OK;
}

static gp_status resolve(const char *base, const char *root, const char *uri, char *real,
                         const char **repair, gp_error *error)
{
    char path[PATH_MAX + 2];
    bool outside = false;
    for (int spelling = DECODED; spelling < SPELLINGS; spelling++) {
        if ((spelling & AS_WRITTEN && !strchr(uri, '%')) || !spell(base, uri, spelling, path))
            continue;
        bool exists = realpath(path, real);
        if (exists && is_within(real, root)) {
            *repair = spelling & IN_ANOTHER_CASE ? "its letter case is not the file's"
                      : spelling & WITH_SLASHES  ? "it has backslashes for slashes"
                      : spelling & AS_WRITTEN    ? "its percent signs are not escaped"
                                                 : NULL;
            return GP_OK;
        }
        if (!(spelling & IN_ANOTHER_CASE)) outside |= exists || leads_outside(path, root);
    }
    if (outside)
        return gpi_fail(error, GP_ERROR_FILE, NULL,
                        "%.200s is outside the folder that the model may read; --root (the `root` "
                        "option) allows a wider one",
                        uri);
    const char *colon = strstr(uri, "://");
    if (colon && !memchr(uri, '/', (size_t)(colon - uri)))
        return gpi_fail(
            error, GP_ERROR_FILE, NULL,
            "%.200s is not fetched: save it beside the model, and name it by a relative path", uri);
    return fail_to_read(error, uri, ENOENT);
}

/* Opens a resolved path a name at a time and follows no link, so that it cannot be led out of the
 * root by one that appears after the check. Does not wait for a pipe that has appeared either. */
static int open_below(const char *root, char *real)
{
    int at = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    char *rest = NULL;
    for (char *name = strtok_r(real + strlen(root), "/", &rest), *next = NULL; name && at >= 0;
         name = next) {
        next = strtok_r(NULL, "/", &rest);
        int kind = next ? O_PATH | O_DIRECTORY : O_RDONLY | O_NONBLOCK | O_NOCTTY;
        int inner = openat(at, name, kind | O_NOFOLLOW | O_CLOEXEC), cause = errno;
        close(at);
        errno = cause;
        at = inner;
    }
    return at;
}

static void keep_lent(void *user, const void *data)
{
    (void)user;
    (void)data;
}

static gp_status read_once(gpi_folder *folder, int file, const struct stat *facts, const char *uri,
                           gp_bytes *bytes, gp_error *error)
{
    uint64_t key = gpi_hash(facts->st_dev) + facts->st_ino;
    known_file *known = gpi_table_get(&folder->files, key);
    if (known && known->device == facts->st_dev && known->inode == facts->st_ino) {
        *bytes = known->bytes;
        return GP_OK;
    }
    GPI_TRY(read_whole(folder, file, uri, (uint64_t)facts->st_size, bytes, error));
    if (known) return GP_OK;
    known = GPI_NEW(&folder->memory, known_file, 1);
    if (!known || !gpi_table_set(&folder->memory, &folder->files, key, known)) {
        gpi_free(known);
        gpi_bytes_release(*bytes);
        return gpi_fail_memory(error);
    }
    *known =
        (known_file){facts->st_dev, facts->st_ino, {bytes->data, bytes->size, keep_lent, NULL}};
    return GP_OK;
}

gp_status gpi_read_uri(gpi_folder *folder, const char *uri, gp_bytes *bytes, const char **repair,
                       gp_error *error)
{
    if (!folder->root && !folder->model)
        return gpi_fail(error, GP_ERROR_FILE, NULL,
                        "cannot read %.200s: a model in memory needs the `root` option", uri);
    char base[PATH_MAX], root[PATH_MAX], real[PATH_MAX];
    GPI_TRY(find_folders(folder, base, root, error));
    GPI_TRY(resolve(base, root, uri, real, repair, error));
    struct stat facts;
    if (stat(real, &facts) != 0) return fail_to_read(error, uri, errno);
    /* Merely opening a device can have effects. */
    int file = S_ISREG(facts.st_mode) ? open_below(root, real) : -1;
    if (file < 0 && S_ISREG(facts.st_mode)) return fail_to_read(error, uri, errno);
    gp_status status =
        file >= 0 && fstat(file, &facts) == 0 && S_ISREG(facts.st_mode)
            ? read_once(folder, file, &facts, uri, bytes, error)
            : gpi_fail(error, GP_ERROR_FILE, NULL, "%.200s is not a regular file", uri);
    if (file >= 0) close(file);
    return status;
}

void gpi_folder_free(gpi_folder *folder)
{
    for (size_t i = 0; i < folder->files.capacity; i++) gpi_free(folder->files.slots[i].value);
    gpi_table_free(&folder->files);
}
