#include "fixture.h"

#include "gltf/sniff.h"

#include <stdio.h>
#include <stdlib.h>

test_text test_fixture(const char *name)
{
    test_text path = {0}, bytes = {0};
    test_print(&path, "%s/native/data/%s", TESTS_FOLDER, name);
    FILE *file = fopen(path.data, "rb");
    free(path.data);
    REQUIRE(file);
    char chunk[4096];
    for (size_t size = 0; (size = fread(chunk, 1, sizeof chunk, file));)
        test_append(&bytes, chunk, size);
    fclose(file);
    return bytes;
}

test_text test_cutout(const char *alpha_mode, const test_text *images, int count)
{
    test_gltf gltf = {0};
    test_gltf_floats(&gltf, "VEC3", 4, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
    test_gltf_floats(&gltf, "VEC2", 4, (float[]){0, 0, 1, 0, 0, 1, 1, 1});
    test_gltf_json(&gltf,
                   "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'mode':5,'material':0,"
                   "'attributes':{'POSITION':0,'TEXCOORD_0':1}}]}],'materials':[{'alphaMode':'%s',"
                   "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],'textures':[{%s"
                   "'extensions':{'KHR_texture_basisu':{'source':0}}}],'images':[",
                   alpha_mode, count > 1 ? "'source':1," : "");
    for (int i = 0; i < count; i++) {
        int view = gltf.view_count;
        test_gltf_accessor(&gltf, GP_COMPONENT_UINT8, false, "SCALAR", images[i].size,
                           images[i].data);
        test_gltf_json(&gltf, "{'bufferView':%d}%s", view, i + 1 < count ? "," : "]");
    }
    return test_gltf_finish(&gltf);
}

gp_status test_decode(const void *data, size_t size, gp_pixels *pixels, gp_error *error)
{
    enum { MOST_TEXELS = 1 << 16 };
    void *copy = memcpy(malloc(size + !size), data, size);
    gp_image image = {.data = copy, .size = size};
    gpi_sniff_image(&image, &(uint64_t){0});
    gp_status status = (uint64_t)image.width * image.height > MOST_TEXELS
                           ? GP_ERROR_LIMIT
                           : gp_builtin_image_decoder().decode(NULL, &image, pixels, error);
    free(copy);
    return status;
}
