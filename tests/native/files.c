/* The files that a model names: found however they are spelled, and never outside its root. */
#include "loading.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "files-XXXXXX";

static void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    if (chdir("..") == 0) nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* Works in a new folder. Each file there holds the first four bytes of its own name. */
__attribute__((constructor)) static void make_folder(void)
{
    REQUIRE(mkdtemp(folder) && chdir(folder) == 0 && atexit(remove_folder) == 0);
    REQUIRE(!mkdir("model", 0700) && !mkdir("model/Maps", 0700) && !mkdir("model2", 0700));
    static const char *const paths[] = {
        "model/a b.bin",  "model/\xc3\xa9t\xc3\xa9.bin", "model/half 50%.bin", "model/a.BIN",
        "model/x%41.bin", "model/Maps/deep.bin",         "model2/near.bin",    "./secret.bin"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        write_file(paths[i], strrchr(paths[i], '/') + 1, 4);
    REQUIRE(!symlink("Maps/deep.bin", "model/inside") && !symlink("../secret.bin", "model/leak") &&
            !symlink("..", "model/up") && !symlink("loop", "model/loop") &&
            !symlink("model", "alias") && !mkfifo("model/pipe", 0600));
}

static test_text naming(const char *uri)
{
    return test_edit(test_json("'buffers':[{'byteLength':4,'uri':'?'}],"
                               "'bufferViews':[{'buffer':0,'byteLength':4}]"),
                     "?", uri);
}

static gp_model *open_file(test_text file, const gp_load_options *options, gp_error *error)
{
    write_file("model/M.GLTF", file.data, file.size);
    free(file.data);
    return gp_model_open("alias/M.GLTF", options, error);
}

/* Releases the model. */
static void check_found(gp_model *model, const char *content, const char *repair)
{
    if (!CHECK(model)) return;
    CHECK(memcmp(gp_model_buffer(model, 0)->data, content, 4) == 0);
    CHECK(repair ? test_warns(model, "/buffers/0/uri", repair) : !gp_model_warning(model, 0));
    gp_model_release(model);
}

TEST(uris_as_exporters_spell_them)
{
    static const char *const rows[][3] = {{"a%20b.bin", "a b.", NULL},
                                          {"a b.bin", "a b.", NULL},
                                          {"%C3%A9t%c3%a9.bin", "\xc3\xa9t\xc3", NULL},
                                          {"\xc3\xa9t\\u00e9.bin", "\xc3\xa9t\xc3", NULL},
                                          {"half 50%.bin", "half", NULL},
                                          {"x%2541.bin", "x%41", NULL},
                                          {"x%41.bin", "x%41", "percent signs"},
                                          {"./Maps/../Maps//deep.bin", "deep", NULL},
                                          {"../model/a.BIN", "a.BI", NULL},
                                          {"inside", "deep", NULL},
                                          {"Maps\\\\deep.bin", "deep", "backslashes"},
                                          {".%5CMaps%5Cdeep.bin", "deep", "backslashes"},
                                          {"a.bin", "a.BI", "letter case"},
                                          {"maps\\\\DEEP.bin", "deep", "letter case"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("%s", rows[i][0]);
        check_found(open_file(naming(rows[i][0]), NULL, NULL), rows[i][1], rows[i][2]);
    }
}

TEST(nothing_outside_the_folder_is_read_unless_the_root_allows_it)
{
    char absolute[PATH_MAX];
    REQUIRE(realpath("secret.bin", absolute));
    const char *const uris[] = {"../secret.bin",
                                "Maps/../../secret.bin",
                                "%2e%2E%2fsecret.bin",
                                "..\\\\secret.bin",
                                "..%5csecret.bin",
                                "../SECRET.bin",
                                "leak",
                                "up/secret.bin",
                                "../model2/near.bin",
                                absolute};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        test_case("%s", uris[i]);
        gp_error error = {0};
        CHECK(!open_file(naming(uris[i]), NULL, &error));
        test_check_error(&error, GP_ERROR_FILE, "/buffers/0/uri", "outside");
        gp_model *model = open_file(naming(uris[i]), &(gp_load_options){.root = "."}, NULL);
        CHECK(model);
        gp_model_release(model);
    }
}

TEST(what_cannot_be_read_is_named)
{
    static const char *const rows[][2] = {{"gone.bin", "cannot read gone.bin"},
                                          {"../gone.bin", "outside"}, /* as if it were there */
                                          {"a.BIN%00", "cannot read"},
                                          {"LEAK", "cannot read"},
                                          {"loop", "cannot read"},
                                          {"pipe", "not a regular file"},
                                          {"Maps", "not a regular file"},
                                          {"scheme://a.BIN", "not fetched"},
                                          {"\\u001b[2J", "cannot read ?[2J"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_case("%s", rows[i][0]);
        gp_error error = {0};
        CHECK(!open_file(naming(rows[i][0]), NULL, &error));
        test_check_error(&error, GP_ERROR_FILE, "/buffers/0/uri", rows[i][1]);
    }
    gp_error error = {0};
    CHECK(!gp_model_open("model", NULL, &error));
    test_check_error(&error, GP_ERROR_FILE, "", "folder");
}

TEST(an_image_outside_is_left_out)
{
    gp_model *model = open_file(test_json("'images':[{'uri':'leak'}]"), NULL, NULL);
    REQUIRE(model);
    CHECK(!gp_model_image(model, 0)->data && test_warns(model, "/images/0/uri", "outside"));
    gp_model_release(model);
}

TEST(a_model_in_memory_reads_files_only_with_a_root)
{
    gp_error error = {0};
    CHECK(!test_load(naming("secret.bin"), NULL, &error));
    test_check_error(&error, GP_ERROR_FILE, "/buffers/0/uri", "`root`");
    check_found(test_load(naming("a.BIN"), &(gp_load_options){.root = "model/"}, NULL), "a.BI",
                NULL);
    CHECK(!test_load(naming("a.BIN"), &(gp_load_options){.root = "gone"}, &error));
    CHECK_EQUAL(error.status, GP_ERROR_ARGUMENT);
}

TEST(a_file_over_the_memory_limit_is_not_read)
{
    write_file("model/large.bin", "", 0);
    REQUIRE(truncate("model/large.bin", 2 << 20) == 0);
    gp_error error = {0};
    CHECK(!open_file(naming("large.bin"), &(gp_load_options){.limits.memory = 1 << 20}, &error));
    test_check_error(&error, GP_ERROR_LIMIT, "/buffers/0/uri", "memory limit");
}

TEST(a_file_named_twice_is_read_once_whichever_allocation_fails)
{
    for (size_t fail_at = 1, made = 1; fail_at <= made + 1; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        gp_error error = {0};
        gp_model *model = open_file(test_json("'buffers':[{'byteLength':4,'uri':'inside'}],"
                                              "'images':[{'uri':'maps/deep.bin'}]"),
                                    &(gp_load_options){.allocator = test_allocator(&heap)}, &error);
        made = heap.allocations;
        CHECK_EQUAL(error.status, made < fail_at ? GP_OK : GP_ERROR_MEMORY);
        if (model) CHECK(gp_model_buffer(model, 0)->data == gp_model_image(model, 0)->data);
        gp_model_release(model);
        CHECK_EQUAL(heap.live, 0);
    }
}
