/* The settings, applied: files loaded, placed, posed and filtered, with a camera on them. */
#ifndef APP_STAGE_H
#define APP_STAGE_H

#include "stage_state.h"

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
