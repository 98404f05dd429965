/* The meshopt decoder, against streams that meshoptimizer encoded and decoded. */
#include "codec/meshopt.h"
#include "support/fixture.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct record {
    gp_meshopt_stream stream;
    const uint8_t *input, *output;
    size_t size, output_size;
} record;

static void for_each_record(void (*check)(const record *each, gpi_isa isa))
{
    test_text file = test_fixture("meshopt.bin");
    int count = 0;
    for (char *at = file.data; at < file.data + file.size; count++) {
        record each = {0};
        each.stream.mode = strsep(&at, " ");
        each.stream.filter = strsep(&at, " ");
        each.stream.count = (uint32_t)strtoul(at, &at, 10);
        each.stream.stride = (uint32_t)strtoul(at, &at, 10);
        each.size = strtoul(at, &at, 10);
        each.output_size = (size_t)each.stream.count * each.stream.stride;
        each.input = (const uint8_t *)at + 1;
        each.output = each.input + each.size;
        at += 1 + each.size + each.output_size;
        test_case("stream %d: %s %s", count, each.stream.mode, each.stream.filter);
        check(&each, gpi_best_isa());
        check(&each, GPI_ISA_BASELINE);
    }
    CHECK_EQUAL(count, 17);
    free(file.data);
}

static void check_output(const record *each, gpi_isa isa)
{
    uint8_t *output = malloc(each->output_size);
    CHECK_OK(gpi_meshopt_decode(&each->stream, each->input, each->size, isa, output, NULL));
    /* The specification lets a filter that rounds differ by one unit. */
    int allowed = strcmp(each->stream.filter, "NONE") && strcmp(each->stream.filter, "EXPONENTIAL");
    size_t width = allowed && each->stream.stride == 8 ? 2 : 1, wrong = 0;
    for (size_t at = 0; at < each->output_size; at += width) {
        uint32_t got = 0, wanted = 0;
        memcpy(&got, output + at, width);
        memcpy(&wanted, each->output + at, width);
        wrong += (got - wanted + allowed) % (1U << 8 * width) > 2U * allowed;
    }
    CHECK_EQUAL(wrong, 0);
    free(output);
}

TEST(every_mode_version_and_filter_matches_meshoptimizer)
{
    for_each_record(check_output);
}

static void check_damage(const record *each, gpi_isa isa)
{
    uint8_t *output = malloc(each->output_size);
    uint64_t seed = 1;
    for (size_t size = 0; size < each->size; size++) {
        uint8_t *cut = memcpy(malloc(size + !size), each->input, size);
        CHECK(gpi_meshopt_decode(&each->stream, cut, size, isa, output, NULL) == GP_ERROR_FORMAT);
        free(cut);
    }
    for (int round = 0; round < 300; round++) {
        uint8_t *changed = memcpy(malloc(each->size), each->input, each->size);
        changed[1 + test_random_below(&seed, (uint32_t)each->size - 1)] =
            (uint8_t)test_random_below(&seed, 256);
        gp_status status =
            gpi_meshopt_decode(&each->stream, changed, each->size, isa, output, NULL);
        CHECK(status == GP_OK || status == GP_ERROR_FORMAT);
        free(changed);
    }
    free(output);
}

TEST(a_stream_that_is_cut_is_refused_and_a_changed_one_is_safe)
{
    for_each_record(check_damage);
}
