/* What the options hide, colour and cut, applied to a stage's scene. */
#ifndef APP_STAGE_EDITS_H
#define APP_STAGE_EDITS_H

#include "stage_state.h"

bool app_stage_apply_edits(app_stage *stage, app_error *error);

/* Hides a placement that its pose leaves out, or gives one that returns its edits again. */
bool app_stage_apply_absence(app_stage *stage, gp_placement placement, app_error *error);

#endif
