/* The built-in image codecs, on the fuzzer's seed: 8 by 8 pixels in each format. */
#include "loading.h"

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
