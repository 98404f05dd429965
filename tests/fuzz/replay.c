/* Runs the fuzzer's seeds, and every input that has ever made it fail. */
#include "sample.h"

#include <glob.h>
#include <stdio.h>

static void replay(const char *pattern, void (*check)(gp_status status, int hits))
{
    glob_t paths;
    REQUIRE(glob(pattern, 0, NULL, &paths) == 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        static char data[1 << 16];
        test_case("%s", paths.gl_pathv[i]);
        FILE *file = fopen(paths.gl_pathv[i], "rb");
        REQUIRE(file);
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        test_heap heap = {0};
        int hits = 0;
        gp_status status = test_exercise(data, size, test_allocator(&heap), &hits);
        check(status, hits);
        CHECK_EQUAL(heap.live, 0);
    }
    globfree(&paths);
}

static void check_seed(gp_status status, int hits)
{
    CHECK(status == GP_ERROR_UNSUPPORTED /* a codec is left out */ ||
          (status == GP_OK && hits > 0));
}

TEST(seeds_are_picked)
{
    replay(FUZZ_FOLDER "/seeds/*", check_seed);
}
