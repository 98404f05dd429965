/* A frame as a file of views gives it, and its camera. */
#ifndef CLI_VIEW_H
#define CLI_VIEW_H

#include "json.h"
#include "options.h"

/* What a view says about one asset. Strings that it leaves out are NULL. */
typedef struct view_asset {
    char *file; /* NULL for one of the command line's */
    char *name, *animation, *class_name;
    gp_mat4 transform;
    double time; /* NaN for the view's own */
    bool has_transform;
    bool has_animation; /* with no `animation`, the rest pose */
    gp_placement placement;
    int32_t clip, class_id; /* found once the files are loaded */
} view_asset;

/* A number that the file leaves out is NaN. */
typedef struct view {
    gp_mat4 pose; /* camera to world */
    double fx, fy, cx, cy, width, height, time, near_plane, far_plane;
    gp_distortion distortion;
    int axes;       /* an app_axes, or -1 */
    int projection; /* 1 for orthographic, 0 for perspective, or -1 */
    char *image;    /* its name in NeRF's or COLMAP's files, or NULL */
    char *sequence; /* flow goes only to a view with the same, or NULL */
    view_asset *assets;
    size_t asset_count, line;
} view;

/* Start it zeroed. */
typedef struct view_list {
    view *items;
    size_t count;
    char **ignored_keys; /* each once */
    size_t ignored_count;
    size_t scaled_line; /* of the first pose that has a scale, or 0 */
    bool z_up;          /* by its format's convention */
} view_list;

void view_list_free(view_list *views);

/* These take what the view leaves out from the settings. */
uint32_t view_axes(const view *line, const app_settings *settings);
bool view_camera(const view *line, const app_settings *settings, gp_camera *camera,
                 app_error *error);

/* Of a matrix whose axes are at right angles. */
gp_mat4 view_inverse_pose(const gp_mat4 *pose);

/* In OpenCV's axes. */
gp_mat4 view_world_to_camera(const gp_camera *camera);

/* From OpenCV's order: k1, k2, p1, p2, k3 to k6; for a fisheye, k1 to k4. */
gp_distortion view_distortion(const double coefficients[8], bool fisheye);
bool view_is_distorted(const gp_distortion *distortion);

/* A camera with the keys of a view: in glpick's terms, and in OpenCV's. `distortion` may be NULL.
 */
void json_camera(app_json *json, const char *key, const gp_camera *camera,
                 const gp_distortion *distortion, uint32_t axes);
void json_opencv_camera(app_json *json, const char *key, const gp_camera *camera,
                        const gp_distortion *distortion);

/* "distortion" or "fisheye", if there is one. */
void json_distortion(app_json *json, const gp_distortion *distortion);

#endif
