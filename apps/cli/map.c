#include "map.h"

#include "files.h"
#include "frames.h"
#include "gpu.h"
#include "map_files.h"

#include <stdlib.h>
#include <string.h>

#define BIT(layer) (1U << (layer))
#define CAST_LAYERS (BIT(APP_LAYER_COLOR) - 1)
#define ID_BUFFER_LAYERS (BIT(APP_LAYER_POSITION) - 1)

static uint32_t chosen_layers(invocation *run)
{
    const app_settings *settings = &run->settings;
    uint32_t offered = settings->method == APP_METHOD_GPU ? ID_BUFFER_LAYERS : CAST_LAYERS;
    if (settings->layers & CAST_LAYERS & ~offered)
        fail(run, APP_USAGE, "--layers position, normal and uv need --method cpu");
    bool all = !settings->layers || settings->layers & BIT(APP_LAYER_ALL);
    return (settings->layers & ~BIT(APP_LAYER_ALL)) | (all ? offered : 0);
}

static void cast_rays(invocation *run, map *maps)
{
    const app_settings *settings = &run->settings;
    gp_map_options options = {.point_size = settings->draw.point_size,
                              .line_width = settings->draw.line_width,
                              .pick = settings->pick};
    gp_map_layers layers = {.object = maps->layers[APP_LAYER_OBJECT],
                            .placement = maps->layers[APP_LAYER_PLACEMENT],
                            .node = maps->layers[APP_LAYER_NODE],
                            .instance = maps->layers[APP_LAYER_INSTANCE],
                            .primitive = maps->layers[APP_LAYER_PRIMITIVE],
                            .element = maps->layers[APP_LAYER_ELEMENT],
                            .material = maps->layers[APP_LAYER_MATERIAL],
                            .depth = maps->layers[APP_LAYER_DEPTH],
                            .position = maps->layers[APP_LAYER_POSITION],
                            .normal = maps->layers[APP_LAYER_NORMAL],
                            .uv = maps->layers[APP_LAYER_UV]};
    check(run, gp_map(invocation_picker(run), &run->stage.camera, &options, &layers, &run->cause));
}

static int compare_with_object(const void *key, const void *item)
{
    const gp_id *id = key;
    const gp_object *object = item;
    if (id->placement != object->placement) return id->placement - object->placement;
    return id->node != object->node ? id->node - object->node : id->instance - object->instance;
}

static int32_t material_of(const invocation *run, const gp_id *id)
{
    const gp_model *model = run->stage.models[id->placement];
    const gp_mesh *mesh = gp_model_mesh(model, gp_model_node(model, id->node)->mesh);
    const gp_primitive *primitive = &mesh->primitives[id->primitive];
    int32_t variant = gp_scene_get_variant(run->stage.scene, id->placement);
    bool varied = variant != GP_NONE && primitive->variant_materials;
    return varied ? primitive->variant_materials[variant] : primitive->material;
}

static void read_id_buffer(invocation *run, map *maps)
{
    gp_pick_options options = run->settings.pick;
    options.purpose = GP_PURPOSE_SEE;
    gp_id *ids = gpu_read_ids(run, &options);
    float *depth = maps->layers[APP_LAYER_DEPTH];
    for (size_t i = 0; i < maps->width * maps->height; i++) {
        const gp_id *id = &ids[i];
        const gp_object *object = id->node == GP_NONE
                                      ? NULL
                                      : bsearch(id, maps->objects, maps->object_count,
                                                sizeof *object, compare_with_object);
        int32_t values[APP_LAYER_DEPTH] = {
            [APP_LAYER_OBJECT] = object ? (int32_t)(object - maps->objects) : GP_NONE,
            [APP_LAYER_PLACEMENT] = id->placement,
            [APP_LAYER_NODE] = id->node,
            [APP_LAYER_INSTANCE] = id->instance,
            [APP_LAYER_PRIMITIVE] = id->primitive,
            [APP_LAYER_ELEMENT] = id->element,
            [APP_LAYER_MATERIAL] = object ? material_of(run, id) : GP_NONE};
        for (size_t layer = 0; layer < APP_COUNT(values); layer++)
            if (maps->layers[layer]) ((int32_t *)maps->layers[layer])[i] = values[layer];
        if (depth) depth[i] = id->depth;
    }
    free(ids);
}

static void fill_layers(invocation *run, map *maps)
{
    const gp_camera *camera = &run->stage.camera;
    size_t pixels = checked_pixels(run, camera->width, camera->height);
    maps->width = (size_t)camera->width;
    maps->height = (size_t)camera->height;
    for (app_layer layer = 0; layer < APP_LAYER_COLOR; layer++)
        if (layer == APP_LAYER_OBJECT || maps->files & BIT(layer))
            maps->layers[layer] = app_resize(maps->layers[layer], pixels, map_layer_size(layer));
    if (maps->files & BIT(APP_LAYER_COLOR)) {
        free(maps->layers[APP_LAYER_COLOR]);
        maps->layers[APP_LAYER_COLOR] = gpu_draw(run, &(marks){0});
    }
    if (run->settings.method == APP_METHOD_GPU) read_id_buffer(run, maps);
    else cast_rays(run, maps);
}

/* Returns false for a frame that --resume skips. */
static bool make_frame(invocation *run, map *maps, const frames *list, size_t frame)
{
    const char *top = run->settings.output;
    app_text folder = {0};
    char number[32];
    app_text_add(&folder, top, strlen(top));
    if (list->numbered)
        app_text_add(&folder, number, (size_t)snprintf(number, sizeof number, "/%06zu", frame));

    uint32_t present = map_files_present(folder.data);
    bool wanted = !run->settings.resume || maps->files & ~present;
    if (wanted) {
        frames_show(run, list, frame);
        fill_layers(run, maps);
        must(run, app_make_folder(folder.data, &run->error));
        if (!list->made) map_begin_table(run, maps, top);
        map_begin_files(run, maps, folder.data, frame);
        must(run, app_outputs_commit(&run->error));
        /* What is left of an earlier map would not agree with this one. */
        map_files_remove(folder.data, present & ~maps->files);
    }
    app_text_free(&folder);
    return wanted;
}

void command_map(invocation *run)
{
    const app_settings *settings = &run->settings;
    if (!settings->output || !strcmp(settings->output, "-"))
        fail(run, APP_USAGE, "name the folder to write into with -o DIR");
    map maps = {.files = chosen_layers(run) | BIT(MAP_SUMMARY)};
    if (!settings->no_preview) maps.files |= BIT(MAP_PREVIEW);
    if (!settings->views) checked_pixels(run, settings->lens.width, settings->lens.height);

    frames list;
    frames_open(run, &list);
    if (settings->layers & BIT(APP_LAYER_ALL)) {
        if (gpu_open(run)) maps.files |= BIT(APP_LAYER_COLOR);
        else warn(run, "no color layer: %s", run->error.message);
    }
    maps.object_count = gp_scene_objects(run->stage.scene, NULL, 0);
    maps.objects = app_zeroed(maps.object_count, sizeof(gp_object));
    gp_scene_objects(run->stage.scene, maps.objects, maps.object_count);

    for (size_t frame = list.first; frame < list.end; frame++)
        frames_advance(run, &list, make_frame(run, &maps, &list, frame));
    for (size_t i = 0; i < APP_COUNT(maps.layers); i++) free(maps.layers[i]);
    free(maps.objects);
    frames_close(&list);
}
