/* The settings, applied: files loaded, placed, posed and filtered, with a camera on them. */
#ifndef APP_STAGE_H
#define APP_STAGE_H

#include "feature_parts.h"
#include "options.h"

/* What a frame says about one placement, over the settings. Zeroed says nothing. */
typedef struct app_pose {
    bool absent, has_clip, has_time;
    int32_t clip;
    double time;
    const gp_mat4 *transform;
} app_pose;

struct app_applied {
    gp_target target;
    const gp_override *change;
};

/* File i of the settings is model i and placement i. */
typedef struct app_stage {
    const app_settings *settings;
    gp_scene *scene;
    gp_model **models;
    int32_t *animations; /* each placement's clip by --animation, or GP_NONE */
    size_t count;
    app_pose *poses;             /* each takes effect at the next app_stage_set_time */
    bool *put_away;              /* whether each placement is hidden for being absent */
    struct app_applied *applied; /* the overrides, to set again when a placement returns */
    size_t applied_count;
    app_items divided; /* the same for elements and features, each with its change */
    const gp_override **divided_changes;
    app_part_index parts;
    double time; /* 0 in the rest pose */
    gp_camera camera;
    gp_vec3 pivot; /* what the camera looks at, unless it is a file's */
    gp_box framed; /* what it was fitted to, unless both --eye and --target are given */
    gp_placement camera_placement; /* with --camera; else GP_NONE */
    int32_t file_camera;
    gp_highlight *highlights; /* from --highlight */
    size_t highlight_count;
} app_stage;

/* It may run on any thread. The settings must outlive the stage. Close it after a failure too. */
bool app_stage_open(app_stage *stage, const app_settings *settings, app_error *error);
void app_stage_close(app_stage *stage);

/* The clip that a placement plays: its pose's, or that of --animation; with no such option, its
 * only one if there is a time (NaN is none); else GP_NONE. Several to choose from are an error. */
bool app_stage_clip(const app_stage *stage, gp_placement placement, double time, int32_t *clip,
                    app_error *error);

/* From a placement's model to the world. */
gp_mat4 app_stage_transform(const app_stage *stage, gp_placement placement);

/* Poses every placement. A file's camera moves with its node; any other stays where it is. */
bool app_stage_set_time(app_stage *stage, double time, app_error *error);

/* Adds a line for the options that have no effect, and for the models' first few warnings. */
void app_stage_warnings(const app_stage *stage, app_text *text);

#endif
