#include "map_files.h"

#include "files.h"
#include "views.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NPY_HEADER_SIZE = 128 };

typedef struct file_name {
    char text[32];
} file_name;

static file_name name_of(unsigned file)
{
    file_name name;
    const char *stem = file == MAP_PREVIEW   ? "preview"
                       : file == MAP_SUMMARY ? "map"
                                             : app_layer_name(file);
    const char *suffix = file < APP_LAYER_COLOR ? "npy" : file == MAP_SUMMARY ? "json" : "png";
    snprintf(name.text, sizeof name.text, "%s.%s", stem, suffix);
    return name;
}

map_file_path map_path(const char *folder, const char *name)
{
    map_file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static FILE *begin(invocation *run, const char *folder, const char *name)
{
    FILE *file = app_output_begin(map_path(folder, name).text, &run->error);
    must(run, file);
    return file;
}

static void put(FILE *file, app_text *text)
{
    fwrite(text->data, 1, text->size, file);
    app_text_free(text);
}

/* NumPy's format 1.0, with the header padded so that the data is aligned. */
static void npy_header(char header[NPY_HEADER_SIZE + 1], app_layer layer, size_t width,
                       size_t height)
{
    enum { PREFIX_SIZE = 10 };
    size_t channels = map_layer_channels(layer);
    app_text fields = {0};
    app_say(&fields, "{'descr': '%s%s%zu', 'fortran_order': False, 'shape': (%zu, %zu",
            __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ">" : "<", layer < APP_LAYER_DEPTH ? "i" : "f",
            map_layer_size(layer) / channels, height, width);
    if (channels > 1) app_say(&fields, ", %zu", channels);
    app_say(&fields, ")}");
    snprintf(header, NPY_HEADER_SIZE + 1, "\x93NUMPY%c%c%c%c%-117.117s\n", 1, 0,
             NPY_HEADER_SIZE - PREFIX_SIZE, 0, fields.data);
    app_text_free(&fields);
}

static void write_npy(FILE *file, const map *maps, app_layer layer)
{
    char header[NPY_HEADER_SIZE + 1];
    npy_header(header, layer, maps->width, maps->height);
    fwrite(header, 1, NPY_HEADER_SIZE, file);
    fwrite(maps->layers[layer], map_layer_size(layer), maps->width * maps->height, file);
}

static bool npy_is_whole(const char *path, app_layer layer, size_t width, size_t height)
{
    char header[NPY_HEADER_SIZE + 1], found[NPY_HEADER_SIZE];
    uint64_t size;
    npy_header(header, layer, width, height);
    return app_peek_file(path, 0, found, sizeof found, &size) == sizeof found &&
           !memcmp(header, found, sizeof found) &&
           size == sizeof found + map_layer_size(layer) * width * height;
}

/* Steps of the golden ratio around the hues keep objects with close numbers apart. */
static void color_of(int32_t object, uint8_t rgba[4])
{
    double hue = object * 0.618033988749895, lightness = 150 + 20 * (object % 3 - 1);
    for (int i = 0; i < 3; i++)
        rgba[i] = object < 0 ? 0 : (uint8_t)(lightness + 85 * cos(2 * M_PI * (hue - i / 3.0)));
    rgba[3] = 255;
}

static uint8_t *draw_preview(const map *maps)
{
    const int32_t *objects = maps->layers[APP_LAYER_OBJECT];
    uint8_t *rgba = app_resize(NULL, maps->width * maps->height, 4), color[4];
    for (size_t i = 0; i < maps->width * maps->height; i++) {
        if (!i || objects[i] != objects[i - 1]) color_of(objects[i], color);
        memcpy(rgba + 4 * i, color, 4);
    }
    return rgba;
}

/* Leaves the object open, for more members. */
static void json_object(app_json *json, const invocation *run, const map *maps, size_t index)
{
    const gp_object *object = &maps->objects[index];
    json_break(json);
    json_begin_object(json, NULL);
    json_integer(json, "object", (int64_t)index);
    json_index(json, "placement", object->placement);
    json_index(json, "node", object->node);
    json_index(json, "instance", object->instance);
    json_string(json, "name",
                gp_model_name(run->stage.models[object->placement], GP_KIND_NODE, object->node));
}

static void end_document(app_json *json)
{
    json_end_array(json);
    json_end_object(json);
    json_end_line(json);
}

void map_json_table(app_json *json, const invocation *run, const map *maps)
{
    json_begin_object(json, NULL);
    json_begin_array(json, "files");
    for (size_t i = 0; i < run->stage.count; i++)
        json_string(json, NULL, run->settings.files[i].path);
    json_end_array(json);
    json_begin_array(json, "objects");
    for (size_t i = 0; i < maps->object_count; i++) {
        const gp_model *model = run->stage.models[maps->objects[i].placement];
        int32_t mesh = gp_model_node(model, maps->objects[i].node)->mesh;
        json_object(json, run, maps, i);
        json_index(json, "mesh", mesh);
        json_string(json, "mesh_name", gp_model_name(model, GP_KIND_MESH, mesh));
        json_end_object(json);
    }
    end_document(json);
}

void map_begin_table(invocation *run, const map *maps, const char *folder)
{
    app_text text = {0};
    map_json_table(&(app_json){.text = &text}, run, maps);
    put(begin(run, folder, MAP_TABLE_NAME), &text);
}

void map_json_files(app_json *json, const map *maps)
{
    json_begin_array(json, "files");
    for (unsigned i = 0; i < MAP_SUMMARY; i++)
        if (maps->files & BIT(i)) json_string(json, NULL, name_of(i).text);
    json_end_array(json);
}

void map_json_head(app_json *json, const invocation *run, const map *maps, size_t frame,
                   uint32_t axes)
{
    map_json_files(json, maps);
    json_break(json);
    json_integer(json, "frame", (int64_t)frame);
    json_number(json, "time", run->stage.time);
    json_break(json);
    json_camera(json, "camera", &run->stage.camera, axes);
}

static void write_summary(FILE *file, const invocation *run, const map *maps, size_t frame,
                          uint32_t axes)
{
    app_json json = {.text = &(app_text){0}};
    json_begin_object(&json, NULL);
    map_json_head(&json, run, maps, frame, axes);
    json_break(&json);
    json_begin_array(&json, "objects");
    map_extent *extents = map_measure_objects(maps);
    for (size_t i = 0; i < maps->object_count; i++) {
        if (!extents[i].pixels) continue;
        json_object(&json, run, maps, i);
        json_integer(&json, "pixels", (int64_t)extents[i].pixels);
        json_integers(&json, "box", extents[i].box, 4);
        json_end_object(&json);
    }
    end_document(&json);
    put(file, json.text);
    free(extents);
}

void map_begin_files(invocation *run, const map *maps, const char *folder, size_t frame,
                     uint32_t axes)
{
    for (unsigned i = 0; i < MAP_FILE_COUNT; i++) {
        if (!(maps->files >> i & 1)) continue;
        file_name name = name_of(i);
        if (i < APP_LAYER_COLOR) {
            write_npy(begin(run, folder, name.text), maps, i);
        } else if (i == MAP_SUMMARY) {
            write_summary(begin(run, folder, name.text), run, maps, frame, axes);
        } else {
            uint8_t *preview = i == MAP_PREVIEW ? draw_preview(maps) : NULL;
            must(run, app_output_png(map_path(folder, name.text).text,
                                     preview ? preview : maps->layers[i], (uint32_t)maps->width,
                                     (uint32_t)maps->height, &run->error));
            free(preview);
        }
    }
}

bool map_writes(const map *maps, const char *name)
{
    for (unsigned i = 0; i < MAP_FILE_COUNT; i++)
        if (maps->files & BIT(i) && !strcmp(name, name_of(i).text)) return true;
    return false;
}

bool map_is_file_name(const char *name)
{
    return map_writes(&(map){.files = UINT32_MAX}, name);
}

bool map_files_are_whole(const map *maps, const char *folder, const gp_camera *camera)
{
    uint32_t width = (uint32_t)camera->width, height = (uint32_t)camera->height;
    for (unsigned i = 0; i < MAP_SUMMARY; i++) {
        map_file_path path = map_path(folder, name_of(i).text);
        if (maps->files & BIT(i) &&
            !(i < APP_LAYER_COLOR ? npy_is_whole(path.text, i, width, height)
                                  : app_png_is_whole(path.text, width, height)))
            return false;
    }
    return true;
}
