/* Runs the fuzzer's seeds, which must stay files that load and are hit. */
#include "sample.h"

#include <glob.h>
#include <stdio.h>

TEST(seeds_are_picked)
{
    glob_t paths;
    REQUIRE(glob(FUZZ_FOLDER "/seeds/*", 0, NULL, &paths) == 0);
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
        CHECK(status == GP_ERROR_UNSUPPORTED /* a codec is left out */ ||
              (status == GP_OK && hits > 0));
        CHECK_EQUAL(heap.live, 0);
    }
    globfree(&paths);
}
