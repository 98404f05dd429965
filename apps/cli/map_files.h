/* The files of a map. Each is started here, and put in place by app_outputs_commit. */
#ifndef CLI_MAP_FILES_H
#define CLI_MAP_FILES_H

#include "map_layers.h"

#include <limits.h>

#define MAP_SUMMARY_NAME "map.json"
#define MAP_TABLE_NAME "objects.json"
#define MAP_COCO_NAME "annotations.json"

typedef struct map_file_path {
    char text[PATH_MAX + 32]; /* what does not fit is too long to open */
} map_file_path;

map_file_path map_path(const char *folder, const char *name);

void map_begin_table(invocation *run, const map *maps, const char *folder);
void map_begin_files(invocation *run, const frames *list, size_t frame, map *maps,
                     const char *folder);

/* The whole table; the summary's members before its objects; and of those, the list of files. */
void map_json_table(app_json *json, const invocation *run, const map *maps);
void map_json_head(app_json *json, const invocation *run, const map *maps, size_t frame,
                   uint32_t axes);
void map_json_files(app_json *json, const map *maps);

/* Whether any map has a file of this name, and whether this one has. */
bool map_is_file_name(const char *name);
bool map_writes(const map *maps, const char *name);

/* Whether the layers and the preview are there in full, at the camera's size. */
bool map_files_are_whole(const map *maps, const char *folder, const gp_camera *camera);

#endif
