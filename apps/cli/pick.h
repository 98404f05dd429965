/* `glpick pick`. */
#ifndef CLI_PICK_H
#define CLI_PICK_H

#include "invocation.h"

void command_pick(invocation *run);

/* What a pixel points at, by the method and the snapping that the settings ask for. */
gp_snapped pick_or_snap(invocation *run, gp_vec2 pixel);

#endif
