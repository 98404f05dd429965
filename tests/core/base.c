#include "test.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/table.h"

TEST(table_agrees_with_an_array_under_random_edits)
{
    enum { KEYS = 200 };
    static char values[KEYS];
    bool held[KEYS] = {0};
    gpi_memory memory = {0};
    gpi_table table = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 5000; step++) {
        uint32_t key = test_random_below(&seed, KEYS), other = test_random_below(&seed, KEYS);
        held[key] = test_random_below(&seed, 2);
        if (held[key]) CHECK(gpi_table_set(&memory, &table, key, &values[key]));
        else gpi_table_remove(&table, key);
        CHECK(gpi_table_get(&table, other) == (held[other] ? &values[other] : NULL));
    }
    gpi_table_free(&table);
    CHECK_EQUAL(memory.used, 0);
}

TEST(a_failed_reserve_keeps_the_block)
{
    test_heap heap = {.fail_at = 2};
    gpi_memory memory = {.allocator = test_allocator(&heap)};
    int *numbers = NULL;
    REQUIRE(GPI_RESERVE(&memory, numbers, 1));
    numbers[0] = 7;
    CHECK(!GPI_RESERVE(&memory, numbers, 100));
    CHECK(!GPI_RESERVE(&memory, numbers, SIZE_MAX / 2));
    CHECK(GPI_RESERVE(&memory, numbers, 100));
    CHECK_EQUAL(numbers[0], 7);
    gpi_free(numbers);
    CHECK_EQUAL(heap.live, 0);
}

TEST(a_long_message_is_cut_between_characters)
{
    char name[401] = {0};
    for (size_t i = 0; i < 400; i++) name[i] = i % 2 ? '\xa9' : '\xc3';
    gp_error error;
    CHECK_EQUAL(gpi_fail(&error, GP_ERROR_FILE, name, "%s", name), GP_ERROR_FILE);
    CHECK_EQUAL(strlen(error.message), 378);
    CHECK_EQUAL(strlen(error.where), 126);
}

TEST(a_map_and_its_inverse_cancel)
{
    gp_trs trs = {{1, 2, 3}, gp_quat_from_axis_angle((gp_vec3){0, 0, 2}, GPI_PI / 2), {2, -3, 4}};
    gpi_affine map = gpi_affine_from_trs(&trs), inverse;
    gp_vec3 image = gpi_affine_point(&map, (gp_vec3){1, 1, 1});
    CHECK_VEC3(image, 4, 4, 7, 1e-14);
    REQUIRE(gpi_affine_invert(&map, &inverse));
    CHECK_VEC3(gpi_affine_point(&inverse, image), 1, 1, 1, 1e-14);
}
