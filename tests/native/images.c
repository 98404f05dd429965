/* The built-in image codecs, and the choice among a texture's sources. */
#include "loading.h"
#include "support/fixture.h"

#include <stdlib.h>

static bool has_codec(const char *name)
{
    for (uint32_t i = 0; gp_codec_name(i); i++)
        if (strcmp(gp_codec_name(i), name) == 0) return true;
    return false;
}

/* A cut image is refused, or decoded to its full size. */
static void cut_at_every_length(gp_image image)
{
    gp_image_decoder decoder = gp_builtin_image_decoder();
    const void *whole = image.data;
    while (--image.size) {
        void *cut = memcpy(malloc(image.size), whole, image.size);
        image.data = cut;
        gp_pixels pixels = {0};
        gp_status status = decoder.decode(decoder.user, &image, &pixels, NULL);
        CHECK(status == GP_ERROR_FORMAT || (status == GP_OK && pixels.rgba.size == 256));
        gp_pixels_free(&pixels);
        free(cut);
    }
}

/* The fuzzer's seed has 8 by 8 pixels in each format. */
TEST(each_codec_decodes_or_is_said_to_be_missing)
{
    static const char *const codecs[] = {"jpeg", "webp", "png"};
    gp_model *model = gp_model_open(TESTS_FOLDER "/fuzz/seeds/images.gltf", NULL, NULL);
    REQUIRE(model);
    CHECK_EQUAL(gp_model_texture(model, 0)->image, has_codec("webp")   ? 1
                                                   : has_codec("jpeg") ? 0
                                                                       : GP_NONE);
    for (int32_t i = 0; i < (int32_t)COUNT_OF(codecs); i++) {
        test_case("%s", codecs[i]);
        gp_pixels pixels = {0};
        CHECK_EQUAL(gp_model_decode_image(model, i, &pixels, NULL),
                    has_codec(codecs[i]) ? GP_OK : GP_ERROR_UNSUPPORTED);
        const uint8_t *rgba = pixels.rgba.data;
        if (!rgba) continue;
        CHECK(pixels.width == 8 && pixels.height == 8);
        CHECK(abs(rgba[0] - 200) + abs(rgba[1] - 100) + abs(rgba[2] - 50) <= (i ? 0 : 4));
        CHECK(rgba[3] == 255 && rgba[255] == (i ? 0 : 255));
        gp_pixels_free(&pixels);
        cut_at_every_length(*gp_model_image(model, i));
    }
    gp_model_release(model);
}

/* Frees the file. */
__attribute__((unused)) static void check_first_texel(test_text file, const uint8_t wanted[4],
                                                      int tolerance)
{
    gp_pixels pixels = {0};
    REQUIRE(test_decode(file.data, file.size, &pixels, NULL) == GP_OK);
    for (int i = 0; i < 4; i++)
        CHECK_NEAR(((const uint8_t *)pixels.rgba.data)[i], wanted[i], tolerance);
    gp_pixels_free(&pixels);
    free(file.data);
}

/* Puts `count` copies of some bytes into a file, which it frees. */
__attribute__((unused)) static test_text insert(test_text file, size_t at, const void *bytes,
                                                size_t size, int count)
{
    test_text longer = {0};
    test_append(&longer, file.data, at);
    while (count--) test_append(&longer, bytes, size);
    test_append(&longer, file.data + at, file.size - at);
    free(file.data);
    return longer;
}

#ifdef GPI_HAVE_JPEG
#include <turbojpeg.h>

TEST(jpeg_inks_become_colours)
{
    /* Its inks come from a printer's profile, which is not applied on the way back. */
    check_first_texel(test_fixture("cmyk.jpg"), (uint8_t[]){255, 0, 0, 255}, 30);

    uint8_t inks[64][4], *jpeg = NULL;
    for (int i = 0; i < 64; i++) memcpy(inks[i], (uint8_t[]){255, 100, 0, 204}, 4);
    unsigned long size = 0;
    tjhandle encoder = tjInitCompress();
    REQUIRE(!tjCompress2(encoder, *inks, 8, 0, 8, TJPF_CMYK, &jpeg, &size, TJSAMP_444, 100, 0));
    test_text ycck = {0};
    test_append(&ycck, jpeg, size);
    tjFree(jpeg);
    tjDestroy(encoder);
    static const char comment[] = {'\xff', '\xfe', 0, 3, 'x'};
    check_first_texel(insert(ycck, 2, comment, sizeof comment, 5000), (uint8_t[]){204, 80, 0, 255},
                      2);
}
#endif

#ifdef GPI_HAVE_PNG
TEST(png_chunks_that_leave_the_pixels_alone_are_ignored)
{
    enum { AFTER_THE_HEADER = 33 };
    static const char text[] = "\0\0\0\3tEXtk\0v....";
    static const char turned[] = "\0\0\0\x1a"
                                 "eXIfMM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\3\0\0\0\0\0\0....";
    static const char animation[] = "\0\0\0\x08"
                                    "acTL\0\0\0\2\0\0\0\0....";
    test_text file = test_fixture("etc1s.png");
    gp_pixels plain = {0};
    REQUIRE(test_decode(file.data, file.size, &plain, NULL) == GP_OK);
    file = insert(file, AFTER_THE_HEADER, text, sizeof text - 1, 5000);
    file = insert(file, AFTER_THE_HEADER, turned, sizeof turned - 1, 1);
    file = insert(file, AFTER_THE_HEADER, animation, sizeof animation - 1, 1);
    check_first_texel(file, plain.rgba.data, 0);
    gp_pixels_free(&plain);
}
#endif

#ifdef GPI_HAVE_WEBP
TEST(an_animated_webp_gives_way_or_shows_its_first_frame)
{
    test_text images[] = {test_fixture("animated.webp"), test_fixture("etc1s.ktx2")};
    for (int count = 1; count <= 2; count++) {
        gp_model *model = test_accept(test_cutout("MASK", images, count));
        CHECK_EQUAL(gp_model_texture(model, 0)->image, count - 1);
        CHECK(test_warns(model, "/images/0", "animated"));
        CHECK(test_drop(model, 0.75, 0.8).kind == GP_HIT_NONE);
        gp_model_release(model);
    }
    check_first_texel(images[0], (uint8_t[]){0, 0, 255, 255}, 0);
    free(images[1].data);
}
#endif

TEST(a_source_that_cannot_be_decoded_gives_way_to_the_next)
{
    test_text images[] = {test_fixture("uastc-modes.ktx2"), test_fixture("etc1s.ktx2")};
    images[0].size--;
    gp_model *model = test_accept(test_cutout("MASK", images, 2));
    CHECK_EQUAL(gp_model_texture(model, 0)->image, 1);
    CHECK(test_warns(model, "/images/0", "truncated"));
    CHECK(test_drop(model, 0.25, 0.8).kind != GP_HIT_NONE);
    CHECK(test_drop(model, 0.75, 0.8).kind == GP_HIT_NONE);
    gp_model_release(model);

    /* No pick reads this one, so it is whoever draws it that finds out. */
    model = test_accept(test_cutout("OPAQUE", images, 2));
    CHECK_EQUAL(gp_model_image(model, 0)->fallback, 1);
    CHECK_EQUAL(gp_model_image(model, 1)->fallback, GP_NONE);
    gp_model_release(model);
    for (size_t i = 0; i < COUNT_OF(images); i++) free(images[i].data);
}

TEST(an_avif_has_a_size_and_a_limit_without_a_decoder)
{
    test_text image = test_fixture("still.avif");
    gp_model *model = test_accept(test_cutout("OPAQUE", &image, 1));
    CHECK(gp_model_image(model, 0)->width == 24 && gp_model_image(model, 0)->height == 40);
    gp_model_release(model);
    gp_error error = {0};
    CHECK(!test_load(test_cutout("OPAQUE", &image, 1), &(gp_load_options){.limits.image_size = 39},
                     &error));
    test_check_error(&error, GP_ERROR_LIMIT, "/images/0", "24 by 40");
    free(image.data);
}
