#include "map_layers.h"

#include "gpu.h"
#include "lens_picture.h"

#include <math.h>
#include <stdlib.h>

#define FLOW_LAYERS (BIT(APP_LAYER_FLOW) | BIT(APP_LAYER_FLOW_VISIBLE))
#define FEATURE_LAYERS (BIT(APP_LAYER_FEATURE) | BIT(APP_LAYER_FACE) | BIT(APP_LAYER_PIECE))
#define TRACKED_LAYERS                                                                             \
    (BIT(APP_LAYER_NODE) | BIT(APP_LAYER_INSTANCE) | BIT(APP_LAYER_PRIMITIVE) |                    \
     BIT(APP_LAYER_ELEMENT) | BIT(APP_LAYER_BARYCENTRIC))

void map_open(map *maps, const invocation *run)
{
    const gp_scene *scene = run->stage.scene;
    maps->dataset = run->settings.dataset;
    maps->present = app_zeroed(run->stage.count, sizeof(gp_placement));
    maps->object_count = gp_scene_objects(scene, NULL, 0);
    maps->objects = app_zeroed(maps->object_count, sizeof(gp_object));
    gp_scene_objects(scene, maps->objects, maps->object_count);
}

void map_close(map *maps)
{
    for (size_t i = 0; i < APP_COUNT(maps->layers); i++) free(maps->layers[i]);
    free(maps->objects);
    free(maps->present);
    free(maps->boxes);
}

map_format map_format_of(app_layer layer)
{
    switch (layer) {
    case APP_LAYER_DEPTH: return (map_format){'f', 4, 1};
    case APP_LAYER_UV:
    case APP_LAYER_FLOW: return (map_format){'f', 4, 2};
    case APP_LAYER_NORMAL:
    case APP_LAYER_SMOOTH_NORMAL: return (map_format){'f', 4, 3};
    case APP_LAYER_POSITION:
    case APP_LAYER_BARYCENTRIC: return (map_format){'f', 8, 3};
    case APP_LAYER_FLOW_VISIBLE:
    case APP_LAYER_AMODAL: return (map_format){'b', 1, 1};
    case APP_LAYER_FEATURE: return (map_format){'i', 8, 1};
    default: return (map_format){'i', 4, 1};
    }
}

static gp_map_options options_of(const app_settings *settings)
{
    return (gp_map_options){.point_size = settings->draw.point_size,
                            .line_width = settings->draw.line_width,
                            .pick = settings->pick};
}

static gp_map_layers layers_of(const map *maps)
{
    return (gp_map_layers){.object = maps->layers[APP_LAYER_OBJECT],
                           .placement = maps->layers[APP_LAYER_PLACEMENT],
                           .node = maps->layers[APP_LAYER_NODE],
                           .instance = maps->layers[APP_LAYER_INSTANCE],
                           .primitive = maps->layers[APP_LAYER_PRIMITIVE],
                           .element = maps->layers[APP_LAYER_ELEMENT],
                           .material = maps->layers[APP_LAYER_MATERIAL],
                           .depth = maps->layers[APP_LAYER_DEPTH],
                           .position = maps->layers[APP_LAYER_POSITION],
                           .normal = maps->layers[APP_LAYER_NORMAL],
                           .uv = maps->layers[APP_LAYER_UV],
                           .smooth_normal = maps->layers[APP_LAYER_SMOOTH_NORMAL],
                           .barycentric = maps->layers[APP_LAYER_BARYCENTRIC]};
}

static void cast_rays(invocation *run, const gp_camera *camera, gp_map_options options,
                      gp_map_layers layers)
{
    gp_picker *picker = invocation_picker(run);
    check(run, run->distortion ? gp_map_distorted(picker, camera, run->distortion, &options,
                                                  &layers, &run->cause)
                               : gp_map(picker, camera, &options, &layers, &run->cause));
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

static void fill_classes(const frames *list, map *maps)
{
    const int32_t *placements = maps->layers[APP_LAYER_PLACEMENT];
    int32_t *classes = maps->layers[APP_LAYER_CLASS];
    for (size_t i = 0; i < maps->width * maps->height; i++)
        classes[i] =
            placements[i] == GP_NONE ? GP_NONE : assets_class_id(&list->assets, placements[i]);
}

gp_vec3 box_corner(gp_box box, int corner)
{
    return (gp_vec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                     corner & 4 ? box.max.z : box.min.z};
}

static gp_verdict keep_one(void *placement, const gp_part *part)
{
    return part->placement == *(gp_placement *)placement ? GP_VERDICT_PICK : GP_VERDICT_PASS;
}

/* Through a lens each pixel costs a ray, so this finds those that an asset's bounds reach. `ideal`
 * is NULL with no lens. */
static map_extent reach_of(invocation *run, const map *maps, const gp_vec2 *ideal,
                           gp_placement placement)
{
    map_extent whole = {maps->width * maps->height,
                        {0, 0, (uint32_t)maps->width, (uint32_t)maps->height}},
               reach = {0};
    if (!ideal || run->settings.pick.include_hidden) return whole;
    gp_box box;
    check(run, gp_scene_bounds(run->stage.scene, placement, GP_NONE, &box, &run->cause));
    gp_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY}, pixel;
    for (int i = 0; i < 8; i++) {
        if (!gp_camera_project(&run->stage.camera, box_corner(box, i), &pixel)) return whole;
        low = (gp_vec2){fmin(low.x, pixel.x), fmin(low.y, pixel.y)};
        high = (gp_vec2){fmax(high.x, pixel.x), fmax(high.y, pixel.y)};
    }
    double margin = 2 + fmax(run->settings.draw.point_size, run->settings.draw.line_width);
    for (uint32_t y = 0; y < maps->height; y++)
        for (uint32_t x = 0; x < maps->width; x++, ideal++)
            if (ideal->x > low.x - margin && ideal->x < high.x + margin &&
                ideal->y > low.y - margin && ideal->y < high.y + margin)
                map_extent_add(&reach, x, y);
    return reach;
}

/* A map of each asset with the others let through. */
static void fill_amodal(invocation *run, map *maps)
{
    size_t pixels = maps->width * maps->height;
    const int32_t *seen = maps->layers[APP_LAYER_PLACEMENT];
    int32_t *alone = app_resize(NULL, pixels, sizeof *alone);
    gp_vec2 *ideal = run->distortion ? undistort_every_pixel(run) : NULL;
    uint8_t *plane = maps->layers[APP_LAYER_AMODAL];
    gp_map_options options = options_of(&run->settings);
    options.pick.filter = keep_one;
    for (size_t n = 0; n < maps->present_count; n++, plane += pixels) {
        for (size_t i = 0; i < pixels; i++) plane[i] = seen[i] == maps->present[n];
        map_extent reach = reach_of(run, maps, ideal, maps->present[n]);
        if (!reach.pixels) continue;
        gp_camera camera = run->stage.camera;
        camera.cx -= reach.box[0];
        camera.cy -= reach.box[1];
        camera.width = reach.box[2] - reach.box[0];
        camera.height = reach.box[3] - reach.box[1];
        options.pick.filter_user = &maps->present[n];
        cast_rays(run, &camera, options, (gp_map_layers){.placement = alone});
        const int32_t *found = alone;
        for (size_t y = reach.box[1]; y < reach.box[3]; y++)
            for (size_t x = reach.box[0]; x < reach.box[2]; x++)
                plane[y * maps->width + x] |= *found++ != GP_NONE;
    }
    free(ideal);
    free(alone);
}

static void fill_flow(invocation *run, frames *list, size_t frame, map *maps)
{
    gp_map_layers earlier = layers_of(maps);
    gp_flow_layers layers = {.flow = maps->layers[APP_LAYER_FLOW],
                             .visible = maps->layers[APP_LAYER_FLOW_VISIBLE]};
    bool continues = frames_continue(list, frame);
    if (continues) {
        gp_map_options options = options_of(&run->settings);
        frames_show(run, list, frame + 1);
        check(run, gp_map_flow(invocation_picker(run), &earlier, (uint32_t)maps->width,
                               (uint32_t)maps->height, &run->stage.camera, run->distortion,
                               &options, &layers, &run->cause));
    }
    for (size_t i = 0; i < maps->width * maps->height; i++) {
        gp_placement placement = earlier.placement[i];
        if (continues && (placement == GP_NONE || !run->stage.poses[placement].absent)) continue;
        if (layers.flow)
            layers.flow[2 * i] = layers.flow[2 * i + 1] = placement == GP_NONE ? 0 : NAN;
        if (layers.visible) layers.visible[i] = 0;
    }
    frames_show(run, list, frame);
}

static void fill_features(invocation *run, map *maps)
{
    gp_map_layers parts = layers_of(maps);
    gp_feature_map_options options = {.set = (int32_t)run->settings.feature_set,
                                      .face = run->settings.faces};
    gp_feature_layers layers = {.feature = maps->layers[APP_LAYER_FEATURE],
                                .face = maps->layers[APP_LAYER_FACE],
                                .piece = maps->layers[APP_LAYER_PIECE]};
    check(run, gp_map_features(invocation_picker(run), &parts, (uint32_t)maps->width,
                               (uint32_t)maps->height, &options, &layers, &run->cause));
}

static void allocate_layers(invocation *run, map *maps, uint32_t layers)
{
    const gp_camera *camera = &run->stage.camera;
    size_t pixels = checked_pixels(run, camera->width, camera->height);
    maps->width = (size_t)camera->width;
    maps->height = (size_t)camera->height;
    maps->present_count = 0;
    for (gp_placement i = 0; (size_t)i < run->stage.count; i++)
        if (!run->stage.poses[i].absent) maps->present[maps->present_count++] = i;
    for (app_layer layer = 0; layer < APP_LAYER_ALL; layer++) {
        map_format format = map_format_of(layer);
        size_t planes = layer == APP_LAYER_AMODAL ? maps->present_count : 1;
        free(maps->layers[layer]);
        maps->layers[layer] =
            layers & BIT(layer) && layer != APP_LAYER_COLOR
                ? app_resize(NULL, pixels * planes, format.item_size * format.channels)
                : NULL;
    }
}

void map_fill(invocation *run, frames *list, size_t frame, map *maps, uint32_t layers)
{
    layers |= BIT(APP_LAYER_OBJECT) | BIT(APP_LAYER_PLACEMENT);
    allocate_layers(run, maps,
                    layers | (layers & (FLOW_LAYERS | FEATURE_LAYERS) ? TRACKED_LAYERS : 0));
    if (layers & BIT(APP_LAYER_COLOR)) maps->layers[APP_LAYER_COLOR] = draw_through_lens(run);
    if (run->settings.method == APP_METHOD_GPU) read_id_buffer(run, maps);
    else cast_rays(run, &run->stage.camera, options_of(&run->settings), layers_of(maps));
    if (layers & BIT(APP_LAYER_CLASS)) fill_classes(list, maps);
    if (layers & BIT(APP_LAYER_AMODAL)) fill_amodal(run, maps);
    if (layers & FEATURE_LAYERS) fill_features(run, maps);
    if (layers & FLOW_LAYERS) fill_flow(run, list, frame, maps);
}

bool map_is_empty(const map *maps)
{
    const int32_t *objects = maps->layers[APP_LAYER_OBJECT];
    for (size_t i = 0; i < maps->width * maps->height; i++)
        if (objects[i] != GP_NONE) return false;
    return true;
}

void map_extent_add(map_extent *extent, uint32_t x, uint32_t y)
{
    uint32_t *box = extent->box;
    if (!extent->pixels++) *extent = (map_extent){1, {x, y, x, y}};
    if (x < box[0]) box[0] = x;
    if (y < box[1]) box[1] = y;
    if (x >= box[2]) box[2] = x + 1;
    if (y >= box[3]) box[3] = y + 1;
}

map_extent *map_measure_objects(const map *maps)
{
    map_extent *extents = app_zeroed(maps->object_count, sizeof *extents);
    const int32_t *object = maps->layers[APP_LAYER_OBJECT];
    for (uint32_t y = 0; y < maps->height; y++)
        for (uint32_t x = 0; x < maps->width; x++, object++)
            if (*object != GP_NONE) map_extent_add(&extents[*object], x, y);
    return extents;
}
