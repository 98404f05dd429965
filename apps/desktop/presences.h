/* What the command line hides is the view's to show again, and to keep in a viewpoint. */
#ifndef DESKTOP_PRESENCES_H
#define DESKTOP_PRESENCES_H

#include "stage.h"

/* Moves the presences of the stage's overrides into the view. The picture stays the same. */
gp_status hand_presences_to_view(const app_stage *stage, gp_view *view, gp_error *error);

#endif
