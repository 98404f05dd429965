/* What the command line hides, for a view to take over. */
#ifndef DESKTOP_PRESENCES_H
#define DESKTOP_PRESENCES_H

#include "stage.h"

enum { PRESENCE_COUNT = GP_PRESENCE_BLOCKING + 1 };

/* Moves what the command line hides from overrides into the view, which can then show it again and
 * keep it in a viewpoint. The picture stays the same. */
gp_status hand_presences_to_view(const app_stage *stage, gp_view *view, gp_error *error);

#endif
