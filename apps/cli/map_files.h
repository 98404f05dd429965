/* The files of a map. Each is started here, and put in place by app_outputs_commit. */
#ifndef CLI_MAP_FILES_H
#define CLI_MAP_FILES_H

#include "invocation.h"

/* A bit in `files` for each app_layer, then: */
enum { MAP_PREVIEW = APP_LAYER_ALL, MAP_SUMMARY, MAP_FILE_COUNT };

typedef struct map {
    uint32_t files;
    size_t width, height;
    void *layers[APP_LAYER_ALL]; /* the object layer is always there */
    gp_object *objects;
    size_t object_count;
} map;

/* Bytes for each pixel. */
size_t map_layer_size(app_layer layer);

void map_begin_table(invocation *run, const map *maps, const char *folder);
void map_begin_files(invocation *run, const map *maps, const char *folder, size_t frame);

/* The files that the folder's map.json names and that are there. */
uint32_t map_files_present(const char *folder);
void map_files_remove(const char *folder, uint32_t files);

#endif
