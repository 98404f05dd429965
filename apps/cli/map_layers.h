/* A map in memory. */
#ifndef CLI_MAP_LAYERS_H
#define CLI_MAP_LAYERS_H

#include "invocation.h"

#define BIT(layer) (1U << (layer))

/* A bit in `files` for each app_layer, then: */
enum { MAP_PREVIEW = APP_LAYER_ALL, MAP_SUMMARY, MAP_FILE_COUNT };

typedef struct map {
    uint32_t files;
    size_t width, height;
    void *layers[APP_LAYER_ALL]; /* the object layer is always there */
    gp_object *objects;
    size_t object_count;
} map;

void map_open(map *maps, const gp_scene *scene);
void map_close(map *maps);

/* Bytes for each pixel. */
size_t map_layer_size(app_layer layer);
size_t map_layer_channels(app_layer layer);

/* Fills the layers that have a bit, from the stage's camera. */
void map_fill(invocation *run, map *maps, uint32_t layers);

bool map_is_empty(const map *maps);

typedef struct map_extent {
    size_t pixels;
    uint32_t box[4]; /* left and top, then right and bottom, which are just outside */
} map_extent;

/* One for each object, for the caller to free. */
map_extent *map_measure_objects(const map *maps);

#endif
