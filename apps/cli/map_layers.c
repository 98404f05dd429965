#include "map_layers.h"

#include "gpu.h"

#include <stdlib.h>

void map_open(map *maps, const gp_scene *scene)
{
    maps->object_count = gp_scene_objects(scene, NULL, 0);
    maps->objects = app_zeroed(maps->object_count, sizeof(gp_object));
    gp_scene_objects(scene, maps->objects, maps->object_count);
}

void map_close(map *maps)
{
    for (size_t i = 0; i < APP_COUNT(maps->layers); i++) free(maps->layers[i]);
    free(maps->objects);
}

size_t map_layer_channels(app_layer layer)
{
    return layer == APP_LAYER_UV                                      ? 2
           : layer == APP_LAYER_POSITION || layer == APP_LAYER_NORMAL ? 3
                                                                      : 1;
}

size_t map_layer_size(app_layer layer)
{
    return map_layer_channels(layer) * (layer == APP_LAYER_POSITION ? 8 : 4);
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

void map_fill(invocation *run, map *maps, uint32_t layers)
{
    const gp_camera *camera = &run->stage.camera;
    size_t pixels = checked_pixels(run, camera->width, camera->height);
    maps->width = (size_t)camera->width;
    maps->height = (size_t)camera->height;
    for (app_layer layer = 0; layer < APP_LAYER_COLOR; layer++) {
        free(maps->layers[layer]);
        bool wanted = layer == APP_LAYER_OBJECT || layers & BIT(layer);
        maps->layers[layer] = wanted ? app_resize(NULL, pixels, map_layer_size(layer)) : NULL;
    }
    if (layers & BIT(APP_LAYER_COLOR)) {
        free(maps->layers[APP_LAYER_COLOR]);
        maps->layers[APP_LAYER_COLOR] = gpu_draw(run, &(marks){0});
    }
    if (run->settings.method == APP_METHOD_GPU) read_id_buffer(run, maps);
    else cast_rays(run, maps);
}

bool map_is_empty(const map *maps)
{
    const int32_t *objects = maps->layers[APP_LAYER_OBJECT];
    for (size_t i = 0; i < maps->width * maps->height; i++)
        if (objects[i] != GP_NONE) return false;
    return true;
}

map_extent *map_measure_objects(const map *maps)
{
    map_extent *extents = app_zeroed(maps->object_count, sizeof *extents);
    const int32_t *object = maps->layers[APP_LAYER_OBJECT];
    for (uint32_t y = 0; y < maps->height; y++) {
        for (uint32_t x = 0; x < maps->width; x++, object++) {
            if (*object < 0) continue;
            map_extent *extent = &extents[*object];
            if (!extent->pixels++) *extent = (map_extent){1, {x, y, x, y}};
            if (x < extent->box[0]) extent->box[0] = x;
            if (x >= extent->box[2]) extent->box[2] = x + 1;
            extent->box[3] = y + 1;
        }
    }
    return extents;
}
