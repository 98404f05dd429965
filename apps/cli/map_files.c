#include "map_files.h"

#include "array_file.h"
#include "files.h"
#include "hit.h"
#include "labels.h"
#include "png_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct file_name {
    char text[32];
} file_name;

typedef enum file_format {
    FORMAT_NPY,
    FORMAT_NPZ,
    FORMAT_TIFF,
    FORMAT_PNG,
    FORMAT_JSON
} file_format;

/* TIFF's predictor halves what deflate alone makes of depths. */
static file_format format_of(const map *maps, unsigned file)
{
    if (file >= APP_LAYER_COLOR) return file == MAP_SUMMARY ? FORMAT_JSON : FORMAT_PNG;
    return !maps->dataset ? FORMAT_NPY : file == APP_LAYER_DEPTH ? FORMAT_TIFF : FORMAT_NPZ;
}

static file_name name_of(const map *maps, unsigned file)
{
    static const char *const suffixes[] = {"npy", "npz", "tiff", "png", "json"};
    const char *stem = file == MAP_PREVIEW   ? "preview"
                       : file == MAP_SUMMARY ? "map"
                                             : app_layer_name(file);
    file_name name;
    snprintf(name.text, sizeof name.text, "%s.%s", stem, suffixes[format_of(maps, file)]);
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

static array array_of(const map *maps, app_layer layer, size_t width, size_t height)
{
    map_format format = map_format_of(layer);
    if (layer == APP_LAYER_AMODAL)
        return (array){format.kind,
                       format.item_size,
                       3,
                       {maps->present_count, height, width},
                       maps->layers[layer]};
    return (array){format.kind,
                   format.item_size,
                   format.channels > 1 ? 3 : 2,
                   {height, width, format.channels},
                   maps->layers[layer]};
}

static void begin_array(invocation *run, const map *maps, const char *folder, app_layer layer)
{
    array values = array_of(maps, layer, maps->width, maps->height);
    file_format format = format_of(maps, layer);
    file_name name = name_of(maps, layer);
    if (format != FORMAT_NPY && array_bytes(&values) > LARGEST_COMPRESSED_ARRAY)
        fail(run, APP_UNUSABLE, "%s would hold more than the limit of 4000 MiB", name.text);
    FILE *file = begin(run, folder, name.text);
    if (format == FORMAT_NPY) array_write_npy(file, &values);
    else if (format == FORMAT_NPZ) array_write_npz(file, &values, app_layer_name(layer));
    else array_write_tiff(file, &values);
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
    app_json_node(json, run->stage.models[object->placement], object->node);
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
        if (maps->files & BIT(i)) json_string(json, NULL, name_of(maps, i).text);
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
    json_camera(json, "camera", &run->stage.camera, run->distortion, axes);
}

static void write_summary(FILE *file, invocation *run, const frames *list, size_t frame, map *maps)
{
    app_json json = {.text = &(app_text){0}};
    json_begin_object(&json, NULL);
    map_json_head(&json, run, maps, frame, list->axes);
    const view *line = list->views.count ? &list->views.items[frame] : NULL;
    if (line && line->image) json_string(&json, "image", line->image);
    if (line && line->sequence) json_string(&json, "sequence", line->sequence);
    if (maps->files & (BIT(APP_LAYER_FLOW) | BIT(APP_LAYER_FLOW_VISIBLE)))
        json_index(&json, "flow_to", frames_continue(list, frame) ? (int32_t)frame + 1 : GP_NONE);
    if (maps->dataset) {
        json_break(&json);
        json_opencv_camera(&json, "opencv", &run->stage.camera, run->distortion);
        json_break(&json);
        json_asset_labels(&json, run, list, maps);
    }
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

static void begin_picture(invocation *run, map *maps, const char *folder, unsigned file)
{
    map_file_path path = map_path(folder, name_of(maps, file).text);
    uint32_t width = (uint32_t)maps->width, height = (uint32_t)maps->height;
    uint8_t *rgba = file == MAP_PREVIEW ? draw_preview(maps) : maps->layers[file];
    must(run, maps->dataset
                  ? app_output_small_png(path.text, rgba, width, height,
                                         run->settings.draw.background[3] == 1, &run->error)
                  : app_output_png(path.text, rgba, width, height, &run->error));
    if (file == MAP_PREVIEW) free(rgba);
}

void map_begin_files(invocation *run, const frames *list, size_t frame, map *maps,
                     const char *folder)
{
    for (unsigned i = 0; i < MAP_SUMMARY; i++) {
        if (!(maps->files & BIT(i))) continue;
        if (i < APP_LAYER_COLOR) begin_array(run, maps, folder, i);
        else begin_picture(run, maps, folder, i);
    }
    write_summary(begin(run, folder, MAP_SUMMARY_NAME), run, list, frame, maps);
}

bool map_writes(const map *maps, const char *name)
{
    for (unsigned i = 0; i < MAP_FILE_COUNT; i++)
        if (maps->files & BIT(i) && !strcmp(name, name_of(maps, i).text)) return true;
    return false;
}

bool map_is_file_name(const char *name)
{
    return map_writes(&(map){.files = UINT32_MAX}, name) ||
           map_writes(&(map){.files = UINT32_MAX, .dataset = true}, name);
}

static bool is_whole(const map *maps, unsigned file, const char *path, uint32_t width,
                     uint32_t height)
{
    file_format format = format_of(maps, file);
    if (format == FORMAT_PNG) return app_png_is_whole(path, width, height);
    if (format != FORMAT_NPY)
        return format == FORMAT_NPZ ? array_npz_is_whole(path) : array_tiff_is_whole(path);
    array values = array_of(maps, file, width, height);
    return array_npy_is_whole(path, &values);
}

bool map_files_are_whole(const map *maps, const char *folder, const gp_camera *camera)
{
    for (unsigned i = 0; i < MAP_SUMMARY; i++)
        if (maps->files & BIT(i) && !is_whole(maps, i, map_path(folder, name_of(maps, i).text).text,
                                              (uint32_t)camera->width, (uint32_t)camera->height))
            return false;
    return true;
}
