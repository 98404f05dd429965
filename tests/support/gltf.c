#include "gltf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static char *extend(test_text *text, size_t size)
{
    if (text->size + size >= text->capacity) {
        text->capacity = 2 * (text->size + size) + 64;
        char *grown = realloc(text->data, text->capacity);
        REQUIRE(grown);
        text->data = grown;
    }
    text->size += size;
    text->data[text->size] = '\0';
    return text->data + text->size - size;
}

void test_append(test_text *text, const void *data, size_t size)
{
    if (size) memcpy(extend(text, size), data, size);
}

__attribute__((format(printf, 2, 0))) static void print_list(test_text *text, const char *format,
                                                             va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    vsnprintf(extend(text, size), size + 1, format, again);
    va_end(again);
}

void test_print(test_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, format, arguments);
    va_end(arguments);
}

void test_gltf_json(test_gltf *gltf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(&gltf->members, format, arguments);
    va_end(arguments);
}

static void pad(test_text *text, char filler)
{
    while (text->size % 4) test_append(text, &filler, 1);
}

static int add_view(test_gltf *gltf, const void *data, size_t size)
{
    test_print(&gltf->views, ",{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", gltf->binary.size,
               size);
    test_append(&gltf->binary, data, size);
    pad(&gltf->binary, '\0');
    return gltf->view_count++;
}

int test_gltf_accessor(test_gltf *gltf, gp_component component, bool normalized, const char *type,
                       size_t count, const void *data)
{
    size_t width = type[0] == 'S' ? 1 : (size_t)(type[3] - '0');
    if (type[0] == 'M') width *= width;
    size_t size = component >= GP_COMPONENT_UINT32 ? 4 : component >= GP_COMPONENT_INT16 ? 2 : 1;
    test_print(&gltf->accessors,
               ",{'bufferView':%d,'componentType':%d,'normalized':%s,'type':'%s','count':%zu}",
               add_view(gltf, data, count * width * size), (int)component,
               normalized ? "true" : "false", type, count);
    return gltf->accessor_count++;
}

int test_gltf_floats(test_gltf *gltf, const char *type, size_t count, const float *data)
{
    return test_gltf_accessor(gltf, GP_COMPONENT_FLOAT, false, type, count, data);
}

int test_gltf_indices(test_gltf *gltf, size_t count, const uint32_t *data)
{
    return test_gltf_accessor(gltf, GP_COMPONENT_UINT32, false, "SCALAR", count, data);
}

static void append_big_endian(test_text *text, uint32_t value)
{
    uint32_t swapped = __builtin_bswap32(value);
    test_append(text, &swapped, 4);
}

/* Takes `chunk`, which starts with its type. */
static void append_png_chunk(test_text *png, test_text *chunk)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < chunk->size; i++) {
        crc ^= (uint8_t)chunk->data[i];
        for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320U : 0);
    }
    append_big_endian(png, (uint32_t)chunk->size - 4);
    test_append(png, chunk->data, chunk->size);
    append_big_endian(png, ~crc);
    free(chunk->data);
    *chunk = (test_text){0};
}

/* Each row is a stored deflate block, which lets decode_stored_png find it. */
enum { PNG_FIRST_ROW = 43, PNG_ROW_HEADER = 6 };

int test_gltf_image(test_gltf *gltf, uint32_t width, uint32_t height, const uint8_t *rgba)
{
    test_text png = {0}, chunk = {0};
    test_print(&png, "\x89PNG\r\n\x1a\n");
    test_print(&chunk, "IHDR");
    append_big_endian(&chunk, width);
    append_big_endian(&chunk, height);
    test_append(&chunk, (uint8_t[]){8, 6, 0, 0, 0}, 5);
    append_png_chunk(&png, &chunk);
    test_print(&chunk, "IDAT\x78\x01");
    uint32_t low = 1, high = 0;
    size_t row_size = (size_t)4 * width, size = row_size + 1;
    for (uint32_t y = 0; y < height; y++) {
        uint8_t header[PNG_ROW_HEADER] = {y + 1 == height, (uint8_t)size, (uint8_t)(size >> 8),
                                          (uint8_t)~size, (uint8_t)(~size >> 8)};
        test_append(&chunk, header, sizeof header);
        test_append(&chunk, rgba + y * row_size, row_size);
        for (size_t i = chunk.size - size; i < chunk.size; i++) {
            low = (low + (uint8_t)chunk.data[i]) % 65521;
            high = (high + low) % 65521;
        }
    }
    append_big_endian(&chunk, high << 16 | low);
    append_png_chunk(&png, &chunk);
    test_print(&chunk, "IEND");
    append_png_chunk(&png, &chunk);
    test_print(&gltf->images, ",{'bufferView':%d,'mimeType':'image/png'}",
               add_view(gltf, png.data, png.size));
    free(png.data);
    return gltf->image_count++;
}

static void release_pixels(void *user, const void *data)
{
    (void)data;
    free(user);
}

static bool accepts_png(void *user, const char *media_type)
{
    (void)user;
    return strcmp(media_type, "image/png") == 0;
}

static gp_status decode_stored_png(void *user, const gp_image *image, gp_pixels *pixels,
                                   gp_error *error)
{
    (void)user;
    (void)error;
    test_text rgba = {0};
    size_t row_size = (size_t)4 * image->width;
    const char *rows = (const char *)image->data + PNG_FIRST_ROW + PNG_ROW_HEADER;
    for (uint32_t y = 0; y < image->height; y++)
        test_append(&rgba, rows + y * (row_size + PNG_ROW_HEADER), row_size);
    *pixels = (gp_pixels){.width = image->width,
                          .height = image->height,
                          .rgba = {rgba.data, rgba.size, release_pixels, rgba.data}};
    return GP_OK;
}

static void append_array(test_text *json, const char *name, test_text *items)
{
    if (items->size) test_print(json, ",'%s':[%s]", name, items->data + 1);
    free(items->data);
}

test_text test_gltf_finish(test_gltf *gltf)
{
    test_text json = {0}, glb = {0};
    test_print(&json, "{'asset':{'version':'2.0'}");
    if (gltf->binary.size) test_print(&json, ",'buffers':[{'byteLength':%zu}]", gltf->binary.size);
    append_array(&json, "bufferViews", &gltf->views);
    append_array(&json, "accessors", &gltf->accessors);
    append_array(&json, "images", &gltf->images);
    if (gltf->members.size) test_print(&json, ",%s", gltf->members.data);
    test_print(&json, "}");
    pad(&json, ' ');
    for (size_t i = 0; i < json.size; i++)
        if (json.data[i] == '\'') json.data[i] = '"';

    uint32_t binary_size = (uint32_t)gltf->binary.size, json_size = (uint32_t)json.size;
    uint32_t header[] = {0x46546c67, 2, 20 + json_size + (binary_size ? 8 + binary_size : 0),
                         json_size, 0x4e4f534a};
    test_append(&glb, header, sizeof header);
    test_append(&glb, json.data, json.size);
    if (binary_size) test_append(&glb, (uint32_t[]){binary_size, 0x004e4942}, 8);
    test_append(&glb, gltf->binary.data, binary_size);
    free(json.data);
    free(gltf->binary.data);
    free(gltf->members.data);
    *gltf = (test_gltf){0};
    return glb;
}

gp_model *test_gltf_load(test_gltf *gltf)
{
    test_text glb = test_gltf_finish(gltf);
    gp_load_options options = {
        .image_decoder = {.accepts = accepts_png, .decode = decode_stored_png}};
    gp_error error = {0};
    gp_model *model =
        gp_model_load((gp_bytes){.data = glb.data, .size = glb.size}, &options, &error);
    free(glb.data);
    if (!model) printf("%s: %s\n", error.where, error.message);
    REQUIRE(model);
    return model;
}
