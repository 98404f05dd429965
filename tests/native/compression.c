/* Draco and meshopt, on a hill that the test compresses itself. */
#include "loading.h"
#include "support/draco.h"

#include <stdlib.h>

enum { SIDE = 8, VERTICES = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };
enum { INDICES = 3 * TRIANGLES };

static float positions[VERTICES][3];
static uint32_t indices[INDICES];

static void make_hill(void)
{
    for (uint32_t i = 0, *next = indices; i < VERTICES; i++) {
        uint32_t x = i % SIDE, y = i / SIDE;
        memcpy(positions[i], (float[]){(float)x, (float)y, (float)(x * x + y) / 16}, 12);
        if (x + 1 == SIDE || y + 1 == SIDE) continue;
        memcpy(next, (uint32_t[]){i, i + 1, i + SIDE, i + 1, i + SIDE + 1, i + SIDE}, 24);
        next += 6;
    }
}

/* Releases the model. */
static void check_hill(gp_model *model, double tolerance)
{
    for (int x = 0; x + 1 < SIDE; x++) {
        double height = (x * x + 0.25 * (2 * x + 1) + 6.5 - x) / 16;
        CHECK_VEC3(test_drop(model, x + 0.25, 6.5 - x).position, x + 0.25, 6.5 - x, height,
                   tolerance);
    }
    CHECK_EQUAL(gp_model_mesh(model, 0)->primitives[0].element_count, TRIANGLES);
    gp_model_release(model);
}

static void add_bytes(test_gltf *gltf, const void *data, size_t size)
{
    test_gltf_accessor(gltf, GP_COMPONENT_UINT8, false, "SCALAR", size, data);
}

/* Accessors 0 and 1 are the plain hill. The streams take its place, or have it to fall back on. */
static void start(test_gltf *gltf)
{
    make_hill();
    *gltf = (test_gltf){0};
    test_gltf_floats(gltf, "VEC3", VERTICES, (const float *)positions);
    test_gltf_indices(gltf, INDICES, indices);
    test_gltf_json(gltf, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':"
                         "{'POSITION':0},'indices':1}]}]");
}

static test_text draco_file(const uint8_t *stream, size_t size, bool fallback)
{
    test_gltf gltf;
    start(&gltf);
    add_bytes(&gltf, stream, size);
    test_text file = test_edit(test_gltf_finish(&gltf), "'indices':1",
                               "'indices':1,'extensions':{'KHR_draco_mesh_compression':"
                               "{'bufferView':2,'attributes':{'POSITION':0}}}");
    if (fallback) return file;
    return test_edit(test_edit(file, "'bufferView':0,", ""), "'bufferView':1,", "");
}

typedef struct stream {
    uint8_t data[4096];
    size_t size;
} stream;

static test_text meshopt_file(const stream *vertices, const char *filter, const stream *triangles,
                              const char *mode, bool fallback)
{
    test_gltf gltf;
    start(&gltf);
    size_t first = gltf.binary.size;
    add_bytes(&gltf, vertices->data, vertices->size);
    size_t second = gltf.binary.size;
    add_bytes(&gltf, triangles->data, triangles->size);
    test_text file = test_gltf_finish(&gltf), view = {0};
    static const char format[] =
        "{'buffer':%d,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%zu,"
        "'byteLength':%zu,'byteStride':%d,'count':%d,'mode':'%s','filter':'%s'}},";
    test_print(&view, format, !fallback, first, vertices->size, 12, VERTICES, "ATTRIBUTES", filter);
    test_text edited = test_edit(file, "{'buffer':0,'byteOffset':0,", view.data);
    view.size = 0;
    test_print(&view, format, !fallback, second, triangles->size, 4, INDICES, mode, "NONE");
    test_print(&view, "'byteOffset':768,");
    edited = test_edit(edited, "{'buffer':0,'byteOffset':768,", view.data);
    free(view.data);
    return test_edit(edited, "}],'bufferViews'", "},{'byteLength':9000}],'bufferViews'");
}

static void check_refused(test_text file, gp_status status, const char *words)
{
    gp_error error = {0};
    CHECK(!test_load(file, NULL, &error));
    CHECK(strstr(error.where, "_compression"));
    test_check_error(&error, status, error.where, words);
}

#ifdef GPI_HAVE_DRACO
static stream encode_draco(int speed)
{
    stream made;
    make_hill();
    made.size = test_encode_draco((const float *)positions, indices, TRIANGLES, speed, made.data,
                                  sizeof made.data);
    REQUIRE(made.size);
    return made;
}

TEST(draco_streams_whole_and_cut)
{
    for (int speed = 0; speed <= 10; speed += 5) {
        stream made = encode_draco(speed);
        check_hill(test_accept(draco_file(made.data, made.size, false)), 1e-3);
        for (size_t size = 0; size < made.size; size++) {
            test_case("%zu bytes at speed %d", size, speed);
            check_refused(draco_file(made.data, size, false), GP_ERROR_FORMAT, "damaged");
        }
    }
}

TEST(a_draco_header_that_asks_for_too_much)
{
    static const uint8_t huge[] = "DRACO\2\2\1\0\0\0\xff\xff\xff\xff\7\xff\xff\xff\xff\7";
    static const uint8_t large[] = "DRACO\2\2\1\0\0\0\xff\xff\xff\1\xff\xff\xff\1";
    check_refused(draco_file(huge, sizeof huge, false), GP_ERROR_LIMIT, "memory limit");
    check_refused(draco_file(large, sizeof large, false), GP_ERROR_FORMAT, "accessors declare");
}

TEST(primitives_share_a_draco_stream)
{
    stream made = encode_draco(5);
    gp_model *model = test_accept(test_edit(
        draco_file(made.data, made.size, false), "'meshes':[",
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'extensions':{"
        "'KHR_draco_mesh_compression':{'bufferView':2,'attributes':{'POSITION':0}}}}]},"));
    CHECK_EQUAL(gp_model_mesh(model, 1)->primitives[0].element_count, TRIANGLES);
    check_hill(model, 1e-3);
}
#else
TEST(without_draco_only_a_fallback_loads)
{
    check_hill(test_accept(draco_file((const uint8_t *)"DRACO", 5, true)), 1e-9);
    check_refused(draco_file((const uint8_t *)"DRACO", 5, false), GP_ERROR_UNSUPPORTED, "Draco");
}
#endif

/* Version 1, with every plane stored as it is. */
static stream encode_attributes(const void *elements)
{
    enum { STRIDE = 12, TAIL = 24 };
    const uint8_t *bytes = elements;
    stream made = {{0xa1, 0xff, 0xff, 0xff}, 4};
    for (int byte = 0; byte < STRIDE; byte++) {
        for (int i = 0; i < VERTICES; i++) {
            int last = i ? bytes[STRIDE * (i - 1) + byte] : 0;
            int delta = (bytes[STRIDE * i + byte] - last) & 0xff;
            made.data[made.size++] = (uint8_t)(delta < 128 ? 2 * delta : 2 * (255 - delta) + 1);
        }
    }
    made.size += TAIL;
    return made;
}

/* The hill's steps each fit one byte. */
static stream encode_indices(void)
{
    stream made = {{0xd1}, 1};
    for (int i = 0; i < INDICES; i++) {
        int delta = (int)indices[i] - (i ? (int)indices[i - 1] : 0);
        made.data[made.size++] = (uint8_t)(delta >= 0 ? 4 * delta : -4 * delta - 2);
    }
    made.size += 4;
    return made;
}

TEST(meshopt_views_are_decoded)
{
    uint32_t exponents[VERTICES][3];
    make_hill();
    for (size_t i = 0; i < (size_t)3 * VERTICES; i++) /* sixteenths: an exponent of -4 */
        exponents[i / 3][i % 3] = 0xfc000000U | (uint32_t)(16 * positions[i / 3][i % 3]);
    stream plain = encode_attributes(positions), filtered = encode_attributes(exponents);
    stream sequence = encode_indices();
    check_hill(test_accept(meshopt_file(&plain, "NONE", &sequence, "INDICES", false)), 1e-9);
    check_hill(test_accept(meshopt_file(&filtered, "EXPONENTIAL", &sequence, "INDICES", false)),
               1e-9);
    check_refused(meshopt_file(&plain, "QUATERNION", &sequence, "INDICES", false), GP_ERROR_FORMAT,
                  "do not go together");
    plain.size--;
    check_refused(meshopt_file(&plain, "NONE", &sequence, "INDICES", false), GP_ERROR_FORMAT,
                  "damaged");
}

TEST(with_a_later_meshopt_version_only_a_fallback_loads)
{
    static const stream attributes = {{0xa2}, 40}, sequence = {{0xd2}, 40};
    check_hill(test_accept(meshopt_file(&attributes, "NONE", &sequence, "INDICES", true)), 1e-9);
    check_refused(meshopt_file(&attributes, "NONE", &sequence, "INDICES", false),
                  GP_ERROR_UNSUPPORTED, "version 2");
}
