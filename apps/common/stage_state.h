/* What a stage holds. */
#ifndef APP_STAGE_STATE_H
#define APP_STAGE_STATE_H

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

#endif
