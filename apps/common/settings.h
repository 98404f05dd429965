/* What the command line says. One table, in options.c, drives parsing and help. */
#ifndef APP_SETTINGS_H
#define APP_SETTINGS_H

#include "text.h"

#include <glpick/glpick.h>

typedef enum app_command {
    APP_INFO = 1,
    APP_PICK = 2,
    APP_RENDER = 4,
    APP_SELECT = 8,
    APP_MEASURE = 16,
    APP_LOCATE = 32,
    APP_MAP = 64,
    APP_VIEW = 128
} app_command;

typedef struct app_file {
    const char *path;
    gp_mat4 transform;
    const char *class_name; /* or NULL */
    bool from_views;        /* it is only in the frames that list it */
} app_file;

/* --only, --hide, --color and their like: an override for the parts that `parts` names. */
typedef struct app_edit {
    const char *option;
    char *parts;
    gp_override change;
} app_edit;

typedef struct app_words {
    const char **items;
    size_t count;
} app_words;

/* An option as it was typed. */
typedef struct app_typed {
    const struct app_option *option;
    const char *value; /* NULL for a flag */
    size_t file;       /* the one named last before it */
} app_typed;

typedef struct app_numbers {
    double *items;
    size_t count;
} app_numbers;

/* Bit numbers in `layers`. Those up to APP_LAYER_UV are the default. */
typedef enum app_layer {
    APP_LAYER_OBJECT,
    APP_LAYER_PLACEMENT,
    APP_LAYER_NODE,
    APP_LAYER_INSTANCE,
    APP_LAYER_PRIMITIVE,
    APP_LAYER_ELEMENT,
    APP_LAYER_MATERIAL,
    APP_LAYER_DEPTH,
    APP_LAYER_POSITION,
    APP_LAYER_NORMAL,
    APP_LAYER_UV,
    APP_LAYER_SMOOTH_NORMAL,
    APP_LAYER_BARYCENTRIC,
    APP_LAYER_FLOW,
    APP_LAYER_FLOW_VISIBLE,
    APP_LAYER_CLASS,
    APP_LAYER_AMODAL,
    APP_LAYER_FEATURE,
    APP_LAYER_FACE,
    APP_LAYER_PIECE,
    APP_LAYER_COLOR,
    APP_LAYER_ALL
} app_layer;

enum { APP_METHOD_CPU, APP_METHOD_GPU };
enum { APP_WORLD_Y_UP, APP_WORLD_Z_UP };
enum { APP_AXES_GLTF, APP_AXES_OPENCV };

/* Strings point into argv. What is not given is NULL, zero or the documented default, and
 * app_given tells the two apart. Angles are in radians and colours linear. */
typedef struct app_settings {
    app_command command;
    bool help, quiet, json;
    uint64_t given[2];
    app_typed *typed;
    size_t typed_count;

    app_file *files;
    size_t file_count;
    app_words operands; /* pixels or anchors */
    gp_load_options load;
    uint64_t pixel_limit;

    double time; /* NaN when no time is given */
    uint32_t world;
    app_edit *edits;
    size_t edit_count;
    gp_section section;
    bool double_sided;
    const char *properties, *viewpoint;
    uint32_t feature_set;

    gp_camera_options lens;
    gp_vec3 eye, target, from;
    const char *frame;

    gp_pick_options pick;
    uint32_t method, threads;
    bool hover, all, details, anchor, face, piece, snap;
    gp_face_options faces;
    gp_snap_options snaps;
    app_numbers rays, plane, axis;

    app_numbers rect, lasso;
    bool through, inside, triangles;

    const char *output, *environment;
    gp_draw_options draw;
    app_words highlights;
    gp_highlight_style highlight_style;

    uint32_t layers;
    bool no_preview, dataset;
    const char *classes;

    const char *views;
    uint32_t axes, turntable;
    double times[2], fps;
    double range[2]; /* the first frame, and the one after the last */
    bool resume;
    bool fed; /* by --range -, frames are asked for on standard input */
} app_settings;

#endif
