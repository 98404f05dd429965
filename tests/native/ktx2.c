/* The KTX2 decoder, against files that basisu encoded and decoded. */
#include "loading.h"
#include "support/fixture.h"

#include <stdlib.h>

static const char *const names[] = {"etc1s", "etc1s-gray", "uastc-modes",
#ifdef GPI_HAVE_ZSTD
                                    "uastc-zstd"
#endif
};

static test_text read_named(const char *name, const char *extension)
{
    test_text full = {0};
    test_print(&full, "%s.%s", name, extension);
    test_case("%s", full.data);
    test_text file = test_fixture(full.data);
    free(full.data);
    return file;
}

/* Frees the file. */
static gp_pixels decode(test_text file)
{
    gp_pixels pixels = {0};
    REQUIRE(test_decode(file.data, file.size, &pixels, NULL) == GP_OK);
    free(file.data);
    return pixels;
}

#ifdef GPI_HAVE_PNG
TEST(every_texel_matches_basisu)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        gp_pixels wanted = decode(read_named(names[i], "png"));
        gp_pixels got = decode(read_named(names[i], "ktx2"));
        REQUIRE(got.width == wanted.width && got.height == wanted.height);
        CHECK(memcmp(got.rgba.data, wanted.rgba.data, got.rgba.size) == 0);
        gp_pixels_free(&got);
        gp_pixels_free(&wanted);
    }
}
#endif

TEST(a_file_that_is_cut_is_refused_and_a_changed_one_is_safe)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        test_text file = read_named(names[i], "ktx2");
        gp_pixels pixels = {0};
        for (size_t size = 0; size < file.size; size++)
            CHECK(test_decode(file.data, size, &pixels, NULL) != GP_OK);
        for (int round = 0; round < 1000; round++) {
            char *byte = &file.data[test_random_below(&seed, (uint32_t)file.size)], was = *byte;
            *byte = (char)test_random_below(&seed, 256);
            if (test_decode(file.data, file.size, &pixels, NULL) == GP_OK)
                CHECK_EQUAL(pixels.rgba.size, 4 * pixels.width * pixels.height);
            gp_pixels_free(&pixels);
            *byte = was;
        }
        free(file.data);
    }
}

TEST(a_cut_out_picks_by_its_alpha_and_any_allocation_may_fail)
{
    for (size_t i = 0; i < COUNT_OF(names); i += 3) {
        test_text image = read_named(names[i], "ktx2");
        gp_model *model = NULL;
        test_heap heap = {0};
        for (size_t fail_at = 1; !model; fail_at++) {
            heap = (test_heap){.fail_at = fail_at};
            gp_error error = {0};
            model = test_load(test_cutout("MASK", &image, 1),
                              &(gp_load_options){.allocator = test_allocator(&heap)}, &error);
            REQUIRE(model || (error.status == GP_ERROR_MEMORY && heap.live == 0));
        }
        heap.fail_at = 0;
        CHECK(test_drop(model, 0.25, 0.8).kind != GP_HIT_NONE);
        CHECK(test_drop(model, 0.75, 0.8).kind == GP_HIT_NONE);
        gp_model_release(model);
        free(image.data);
    }
}

enum { FORMAT_AT = 12, FACES_AT = 36, SCHEME_AT = 44, DESCRIPTOR_AT = 48 };

/* One texel of the bytes 10, 20, 30 and 40: plain, or with format 0 as a solid UASTC block. */
static test_text one_texel(uint32_t format, uint8_t channel_id, const char *swizzle)
{
    uint32_t header[23] = {format, 1, 1, 1, 0, 0, 1, 1, 0, 104, 44, 148, swizzle ? 20 : 0};
    header[17] = 168;
    header[19] = header[21] = 16;
    uint8_t descriptor[44] = {44, [10] = 40, [12] = 166, [31] = channel_id};
    uint64_t level[2] = {format ? 0x281e140a : (uint64_t)0x281e140a << 5 | 0x17};
    test_text file = {0};
    test_append(&file, "\xabKTX 20\xbb\r\n\x1a\n", 12);
    test_append(&file, header, sizeof header);
    test_append(&file, descriptor, sizeof descriptor);
    test_append(&file, "\x10\0\0\0KTXswizzle", 15);
    test_append(&file, swizzle ? swizzle : "none", 5);
    test_append(&file, level, sizeof level);
    return file;
}

TEST(formats_channel_ids_and_swizzles)
{
    static const struct {
        uint32_t format;
        uint8_t channel_id;
        const char *swizzle;
        uint8_t wanted[4];
    } cases[] = {
        {9, 0, NULL, {10, 0, 0, 255}},     {15, 0, "rrr1", {10, 10, 10, 255}},
        {16, 0, "rrrg", {10, 10, 10, 20}}, {29, 0, NULL, {10, 20, 30, 255}},
        {30, 0, NULL, {30, 20, 10, 255}},  {43, 0, NULL, {10, 20, 30, 40}},
        {44, 0, "r0ab", {30, 0, 40, 10}},  {0, 0, NULL, {10, 20, 30, 255}},
        {0, 3, NULL, {10, 20, 30, 40}},    {0, 5, NULL, {10, 40, 0, 255}},
        {0, 5, "rrrg", {10, 10, 10, 40}},  {0, 6, NULL, {10, 20, 0, 255}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_case("row %zu", i);
        gp_pixels got = decode(one_texel(cases[i].format, cases[i].channel_id, cases[i].swizzle));
        CHECK(memcmp(got.rgba.data, cases[i].wanted, 4) == 0);
        gp_pixels_free(&got);
    }
}

TEST(a_second_slice_of_green_is_not_alpha)
{
    enum { SECOND_CHANNEL_ID_AT = 47, GGG = 4 };
    gp_pixels plain = decode(read_named("etc1s", "ktx2"));
    test_text file = read_named("etc1s", "ktx2");
    file.data[(uint8_t)file.data[DESCRIPTOR_AT] + SECOND_CHANNEL_ID_AT] = GGG;
    gp_pixels red_green = decode(file);
    const uint8_t *was = plain.rgba.data, *got = red_green.rgba.data;
    for (size_t at = 0; at < plain.rgba.size; at += 4)
        REQUIRE(memcmp(got + at, (uint8_t[]){was[at], was[at + 3], 0, 255}, 4) == 0);
    gp_pixels_free(&plain);
    gp_pixels_free(&red_green);
}

TEST(a_sound_file_of_another_kind_is_not_called_damaged)
{
    static const struct {
        int at, value;
        const char *words;
    } cases[] = {{FORMAT_AT, 97, "vkFormat is 97"},
                 {FACES_AT, 6, "faceCount is 6"},
                 {SCHEME_AT, 3, "supercompressionScheme is 3"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_text file = one_texel(37, 0, NULL);
        file.data[cases[i].at] = (char)cases[i].value;
        gp_error error = {0};
        test_decode(file.data, file.size, &(gp_pixels){0}, &error);
        test_check_error(&error, GP_ERROR_UNSUPPORTED, "", cases[i].words);
        free(file.data);
    }
}
