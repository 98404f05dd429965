#include "map_files.h"

#include "files.h"
#include "frames.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct file_name {
    char text[32];
} file_name;

typedef struct file_path {
    char text[PATH_MAX + sizeof(file_name)]; /* what does not fit is too long to open */
} file_path;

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

static file_path path_of(const char *folder, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static size_t channels_of(app_layer layer)
{
    return layer == APP_LAYER_UV                                      ? 2
           : layer == APP_LAYER_POSITION || layer == APP_LAYER_NORMAL ? 3
                                                                      : 1;
}

size_t map_layer_size(app_layer layer)
{
    return channels_of(layer) * (layer == APP_LAYER_POSITION ? 8 : 4);
}

static FILE *begin(invocation *run, const char *folder, const char *name)
{
    FILE *file = app_output_begin(path_of(folder, name).text, &run->error);
    must(run, file);
    return file;
}

static void put(FILE *file, app_text *text)
{
    fwrite(text->data, 1, text->size, file);
    app_text_clear(text);
}

/* NumPy's format 1.0, with the header padded so that the data is aligned. */
static void write_npy(FILE *file, const map *maps, app_layer layer)
{
    enum { HEADER_SIZE = 128, PREFIX_SIZE = 10 };
    size_t channels = channels_of(layer), size = map_layer_size(layer);
    app_text header = {0};
    app_say(&header, "{'descr': '%s%s%zu', 'fortran_order': False, 'shape': (%zu, %zu",
            __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ">" : "<", layer < APP_LAYER_DEPTH ? "i" : "f",
            size / channels, maps->height, maps->width);
    if (channels > 1) app_say(&header, ", %zu", channels);
    app_say(&header, ")}");
    fprintf(file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER_SIZE - PREFIX_SIZE, 0,
            HEADER_SIZE - PREFIX_SIZE - 1, header.data);
    fwrite(maps->layers[layer], size, maps->width * maps->height, file);
    app_text_free(&header);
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

static void end_file(FILE *file, app_json *json)
{
    json_end_array(json);
    json_end_object(json);
    json_end_line(json);
    put(file, json->text);
    app_text_free(json->text);
}

void map_begin_table(invocation *run, const map *maps, const char *folder)
{
    FILE *file = begin(run, folder, "objects.json");
    app_json json = {.text = &(app_text){0}};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "files");
    for (size_t i = 0; i < run->stage.count; i++)
        json_string(&json, NULL, run->settings.files[i].path);
    json_end_array(&json);
    json_begin_array(&json, "objects");
    for (size_t i = 0; i < maps->object_count; i++) {
        const gp_model *model = run->stage.models[maps->objects[i].placement];
        int32_t mesh = gp_model_node(model, maps->objects[i].node)->mesh;
        json_object(&json, run, maps, i);
        json_index(&json, "mesh", mesh);
        json_string(&json, "mesh_name", gp_model_name(model, GP_KIND_MESH, mesh));
        json_end_object(&json);
        put(file, json.text);
    }
    end_file(file, &json);
}

typedef struct extent {
    size_t pixels;
    uint32_t left, top, right, bottom; /* the last two are just outside */
} extent;

static extent *measure_objects(const map *maps)
{
    extent *extents = app_zeroed(maps->object_count, sizeof *extents);
    const int32_t *object = maps->layers[APP_LAYER_OBJECT];
    for (uint32_t y = 0; y < maps->height; y++) {
        for (uint32_t x = 0; x < maps->width; x++, object++) {
            if (*object < 0) continue;
            extent *box = &extents[*object];
            if (!box->pixels++) *box = (extent){1, x, y, x, y};
            if (x < box->left) box->left = x;
            if (x >= box->right) box->right = x + 1;
            box->bottom = y + 1;
        }
    }
    return extents;
}

static void write_summary(FILE *file, const invocation *run, const map *maps, size_t frame)
{
    app_json json = {.text = &(app_text){0}};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "files");
    for (unsigned i = 0; i < MAP_SUMMARY; i++)
        if (maps->files >> i & 1) json_string(&json, NULL, name_of(i).text);
    json_end_array(&json);
    json_break(&json);
    json_integer(&json, "frame", (int64_t)frame);
    json_number(&json, "time", run->stage.time);
    json_break(&json);
    json_camera(&json, "camera", &run->stage.camera, run->settings.axes);
    json_break(&json);
    json_begin_array(&json, "objects");
    extent *extents = measure_objects(maps);
    for (size_t i = 0; i < maps->object_count; i++) {
        const extent *box = &extents[i];
        if (!box->pixels) continue;
        json_object(&json, run, maps, i);
        json_integer(&json, "pixels", (int64_t)box->pixels);
        json_integers(&json, "box", (uint32_t[]){box->left, box->top, box->right, box->bottom}, 4);
        json_end_object(&json);
    }
    end_file(file, &json);
    free(extents);
}

void map_begin_files(invocation *run, const map *maps, const char *folder, size_t frame)
{
    for (unsigned i = 0; i < MAP_FILE_COUNT; i++) {
        if (!(maps->files >> i & 1)) continue;
        file_name name = name_of(i);
        if (i < APP_LAYER_COLOR) {
            write_npy(begin(run, folder, name.text), maps, i);
        } else if (i == MAP_SUMMARY) {
            write_summary(begin(run, folder, name.text), run, maps, frame);
        } else {
            uint8_t *preview = i == MAP_PREVIEW ? draw_preview(maps) : NULL;
            must(run, app_output_png(path_of(folder, name.text).text,
                                     preview ? preview : maps->layers[i], (uint32_t)maps->width,
                                     (uint32_t)maps->height, &run->error));
            free(preview);
        }
    }
}

uint32_t map_files_present(const char *folder)
{
    FILE *summary = fopen(path_of(folder, name_of(MAP_SUMMARY).text).text, "r");
    if (!summary) return 0;
    char listing[512] = "";
    bool ours = fgets(listing, sizeof listing, summary) && !strncmp(listing, "{\"files\":[", 10);
    fclose(summary);
    uint32_t files = 1U << MAP_SUMMARY;
    for (unsigned i = 0; ours && i < MAP_SUMMARY; i++)
        if (strstr(listing, name_of(i).text) &&
            !access(path_of(folder, name_of(i).text).text, F_OK))
            files |= 1U << i;
    return files;
}

void map_files_remove(const char *folder, uint32_t files)
{
    for (unsigned i = 0; i < MAP_FILE_COUNT; i++)
        if (files >> i & 1) unlink(path_of(folder, name_of(i).text).text);
}
