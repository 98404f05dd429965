/* A map in memory. */
#ifndef CLI_MAP_LAYERS_H
#define CLI_MAP_LAYERS_H

#include "frames.h"

#define BIT(layer) (1U << (layer))

/* A bit in `files` for each app_layer, then: */
enum { MAP_PREVIEW = APP_LAYER_ALL, MAP_SUMMARY, MAP_FILE_COUNT };

typedef struct map {
    uint32_t files;
    bool dataset;
    size_t width, height;
    /* Object and placement are always there. The amodal layer has a plane for each of `present`. */
    void *layers[APP_LAYER_ALL];
    gp_object *objects;
    size_t object_count;
    gp_placement *present; /* the assets in the frame */
    size_t present_count;
    struct asset_box *boxes; /* kept from frame to frame by labels.c */
} map;

typedef struct map_format {
    char kind; /* as NumPy has it: i, f or b */
    size_t item_size, channels;
} map_format;

void map_open(map *maps, const invocation *run);
void map_close(map *maps);

map_format map_format_of(app_layer layer);

/* Fills the layers that have a bit, for the frame on show. */
void map_fill(invocation *run, frames *list, size_t frame, map *maps, uint32_t layers);

bool map_is_empty(const map *maps);

/* Bits 0, 1 and 2 of `corner` choose the maximum of x, y and z. */
gp_vec3 box_corner(gp_box box, int corner);

typedef struct map_extent {
    size_t pixels;
    uint32_t box[4]; /* left and top, then right and bottom, which are just outside */
} map_extent;

/* Start it zeroed. */
void map_extent_add(map_extent *extent, uint32_t x, uint32_t y);

/* One for each object, for the caller to free. */
map_extent *map_measure_objects(const map *maps);

#endif
