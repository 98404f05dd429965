/* Writes glTF files for tests: arrays go in as accessors, and the rest as JSON. */
#ifndef TEST_GLTF_H
#define TEST_GLTF_H

#include "test.h"

typedef struct test_text {
    char *data;
    size_t size, capacity;
} test_text;

void test_append(test_text *text, const void *data, size_t size);
__attribute__((format(printf, 2, 3))) void test_print(test_text *text, const char *format, ...);

/* Start it zeroed. */
typedef struct test_gltf {
    test_text binary, views, accessors, images, members;
    int view_count, accessor_count, image_count;
} test_gltf;

/* Each returns the index of what it added. `type` is such as "VEC3". */
int test_gltf_accessor(test_gltf *gltf, gp_component component, bool normalized, const char *type,
                       size_t count, const void *data);
int test_gltf_floats(test_gltf *gltf, const char *type, size_t count, const float *data);
int test_gltf_indices(test_gltf *gltf, size_t count, const uint32_t *data);
int test_gltf_image(test_gltf *gltf, uint32_t width, uint32_t height, const uint8_t *rgba);

/* Appends to the top-level members, with ' for ": "'nodes':[{'mesh':0}],'meshes':[...]". */
__attribute__((format(printf, 2, 3))) void test_gltf_json(test_gltf *gltf, const char *format, ...);

/* The .glb, whose data the caller frees. Leaves `gltf` zeroed. */
test_text test_gltf_finish(test_gltf *gltf);

/* Finishes and loads it, with no need of an image library. A failure ends the program. */
gp_model *test_gltf_load(test_gltf *gltf);

#endif
