/* The file that --views names: a JSON object a line. */
#ifndef CLI_VIEWS_H
#define CLI_VIEWS_H

#ifdef __cplusplus
#include <glpick/base.h>
extern "C" {
#endif

#include "text.h"

/* A number that the line leaves out is NaN. */
typedef struct view {
    gp_mat4 pose; /* camera to world */
    double fx, fy, cx, cy, width, height, time, near_plane, far_plane;
    int axes;       /* an app_axes, or -1 */
    int projection; /* 1 for orthographic, 0 for perspective, or -1 */
    size_t line;
} view;

typedef struct view_list {
    view *items; /* the caller frees it */
    size_t count;
    char ignored_key[48]; /* the first that means nothing here, or empty */
} view_list;

/* `name` is for messages. */
bool views_parse(const char *name, const app_text *text, view_list *views, app_error *error);

#ifdef __cplusplus
}
#endif

#endif
