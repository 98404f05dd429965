/* The file that --views names: a JSON object a line. */
#ifndef CLI_VIEWS_H
#define CLI_VIEWS_H

#include "json.h"
#include "settings.h"

/* A number that the line leaves out is NaN. */
typedef struct view {
    gp_mat4 pose; /* camera to world */
    double fx, fy, cx, cy, width, height, time, near_plane, far_plane;
    int axes;       /* an app_axes, or -1 */
    int projection; /* 1 for orthographic, 0 for perspective, or -1 */
    size_t line;
} view;

/* Start it zeroed. */
typedef struct view_list {
    view *items;
    size_t count;
    char **ignored_keys; /* each once */
    size_t ignored_count;
    size_t scaled_line; /* of the first pose that has a scale, or 0 */
} view_list;

bool views_read(const char *path, view_list *views, app_error *error);
void views_free(view_list *views);

/* These take what the view leaves out from the settings. */
uint32_t view_axes(const view *line, const app_settings *settings);
bool view_camera(const view *line, const app_settings *settings, gp_camera *camera,
                 app_error *error);

/* A camera, with the keys of a view. */
void json_camera(app_json *json, const char *key, const gp_camera *camera, uint32_t axes);

#endif
