#include "io/files.h"

#include "base/error.h"
#include "base/platform.h"
#include "gltf/data_uri.h"

#include <errno.h>
#include <stdio.h>

typedef struct known_file {
    uint64_t device, inode;
    gp_bytes bytes;
} known_file;

static gp_status fail_to_read(gp_error *error, const char *name, int cause)
{
    return gpi_fail(error, GP_ERROR_FILE, NULL, "cannot read %s: %s", name, strerror(cause));
}

/* Reads to the end, whatever size was expected: the file may be a pipe, or be being rewritten. */
static gp_status read_whole(gpi_folder *folder, gpi_file file, const char *name, uint64_t expected,
                            gp_bytes *bytes, gp_error *error)
{
    char *block = NULL;
    size_t size = 0;
    gp_status status = GP_OK;
    for (size_t got = 1; got && status == GP_OK;) {
        uint64_t wanted = (size > expected ? size : expected) + 1;
        if (wanted > folder->room)
            status = gpi_fail(error, GP_ERROR_LIMIT, NULL,
                              "%s is larger than the memory limit allows", name);
        else if (!gpi_reserve_detached(folder->memory.allocator, &block, (size_t)wanted, 1))
            status = gpi_fail_memory(error);
        else if (gpi_file_read(file, block + size, gpi_block_size(block) - size, &got)) size += got;
        else status = fail_to_read(error, name, errno);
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
    gpi_file file = 0;
    if (!gpi_file_open(folder->model, &file)) return fail_to_read(error, "the file", errno);
    gpi_file_status facts;
    gp_status status = GP_OK;
    if (!gpi_file_get_status(file, &facts)) status = fail_to_read(error, "the file", errno);
    else if (facts.kind == GPI_FILE_REGULAR || facts.kind == GPI_FILE_PIPE)
        status = read_whole(folder, file, "the file", facts.size, bytes, error);
    else
        status = gpi_fail(error, GP_ERROR_FILE, NULL, "this is a %s, not a regular file",
                          facts.kind == GPI_FILE_FOLDER ? "folder" : "device");
    gpi_file_close(file);
    return status;
}

/* Replaces the last name of a path by the first one in its folder that differs only in case. */
static bool match_case(char *path, char *name)
{
    name[-1] = '\0';
    bool found = gpi_path_match_case(*path ? path : "/", name);
    name[-1] = '/';
    return found;
}

/* Mends the case of each name after the first `trusted` bytes of a path. */
static bool mend_case(char *path, size_t trusted)
{
    for (char *name = path + trusted + 1;;) {
        char *end = name + strcspn(name, "/"), after = *end;
        *end = '\0';
        gpi_file_status facts;
        bool found = gpi_path_status(path, &facts) || match_case(path, name);
        *end = after;
        if (!found || !after) return found;
        name = end + 1;
    }
}

enum { DECODED = 0, AS_WRITTEN = 1, WITH_SLASHES = 2, IN_ANOTHER_CASE = 4, SPELLINGS = 8 };

/* One way of reading a URI as a path. False where that gives none. */
static bool spell(const char *base, const char *uri, int spelling, char path[GPI_PATH_CAPACITY])
{
    size_t trusted = *uri == '/' ? 0 : strlen(base), length = trusted;
    memcpy(path, base, trusted);
    if (*uri != '/') path[length++] = '/';
    while (*uri) {
        char byte = spelling & AS_WRITTEN ? *uri++ : gpi_take_uri_byte(&uri);
        if (!byte || length + 1 >= GPI_PATH_CAPACITY) return false;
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
    char real[GPI_PATH_CAPACITY];
    while (!gpi_path_resolve(path, real)) {
        char *slash = strrchr(path, '/');
        if (!slash || slash == path) return true;
        *slash = '\0';
    }
    return !is_within(real, root);
}

static gp_status find_folders(const gpi_folder *folder, char *base, char *root, gp_error *error)
{
    if (folder->root && !gpi_path_resolve(folder->root, root))
        return gpi_fail(error, GP_ERROR_ARGUMENT, NULL, "cannot use %s as the root: %s",
                        folder->root, strerror(errno));
    char own[GPI_PATH_CAPACITY] = ".";
    const char *slash = folder->model ? strrchr(folder->model, '/') : NULL;
    if (slash) snprintf(own, sizeof own, "%.*s", (int)(slash - folder->model) + 1, folder->model);
    if (!gpi_path_resolve(folder->model ? own : root, base))
        return fail_to_read(error, "the model's folder", errno);
    if (!folder->root) memcpy(root, base, GPI_PATH_CAPACITY);
    return GP_OK;
}

static gp_status resolve(const char *base, const char *root, const char *uri, char *real,
                         const char **repair, gp_error *error)
{
    char path[GPI_PATH_CAPACITY + 2];
    bool outside = false;
    for (int spelling = DECODED; spelling < SPELLINGS; spelling++) {
        if ((spelling & AS_WRITTEN && !strchr(uri, '%')) || !spell(base, uri, spelling, path))
            continue;
        bool exists = gpi_path_resolve(path, real);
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

static void keep_lent(void *user, const void *data)
{
    (void)user;
    (void)data;
}

static gp_status read_once(gpi_folder *folder, gpi_file file, const gpi_file_status *facts,
                           const char *uri, gp_bytes *bytes, gp_error *error)
{
    uint64_t key = gpi_hash(facts->device) + facts->inode;
    known_file *known = gpi_table_get(&folder->files, key);
    if (known && known->device == facts->device && known->inode == facts->inode) {
        *bytes = known->bytes;
        return GP_OK;
    }
    GPI_TRY(read_whole(folder, file, uri, facts->size, bytes, error));
    if (known) return GP_OK;
    known = GPI_NEW(&folder->memory, known_file, 1);
    if (!known || !gpi_table_set(&folder->memory, &folder->files, key, known)) {
        gpi_free(known);
        gpi_bytes_release(*bytes);
        return gpi_fail_memory(error);
    }
    *known = (known_file){facts->device, facts->inode, {bytes->data, bytes->size, keep_lent, NULL}};
    return GP_OK;
}

gp_status gpi_read_uri(gpi_folder *folder, const char *uri, gp_bytes *bytes, const char **repair,
                       gp_error *error)
{
    if (!folder->root && !folder->model)
        return gpi_fail(error, GP_ERROR_FILE, NULL,
                        "cannot read %.200s: a model in memory needs the `root` option", uri);
    char base[GPI_PATH_CAPACITY], root[GPI_PATH_CAPACITY], real[GPI_PATH_CAPACITY];
    GPI_TRY(find_folders(folder, base, root, error));
    GPI_TRY(resolve(base, root, uri, real, repair, error));
    gpi_file_status facts;
    if (!gpi_path_status(real, &facts)) return fail_to_read(error, uri, errno);
    /* Merely opening a device can have effects. */
    bool opens = facts.kind == GPI_FILE_REGULAR;
    gpi_file file = 0;
    if (opens && !gpi_file_open_below(root, real, &file)) return fail_to_read(error, uri, errno);
    gp_status status =
        opens && gpi_file_get_status(file, &facts) && facts.kind == GPI_FILE_REGULAR
            ? read_once(folder, file, &facts, uri, bytes, error)
            : gpi_fail(error, GP_ERROR_FILE, NULL, "%.200s is not a regular file", uri);
    if (opens) gpi_file_close(file);
    return status;
}

void gpi_folder_free(gpi_folder *folder)
{
    for (size_t i = 0; i < folder->files.capacity; i++) gpi_free(folder->files.slots[i].value);
    gpi_table_free(&folder->files);
}
