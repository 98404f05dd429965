/* Where nodes can be over the whole of a clip, so that a tree over them outlasts the time. */
#ifndef GPI_SCENE_MOTION_BOUNDS_H
#define GPI_SCENE_MOTION_BOUNDS_H

#include "scene/scene.h"

typedef struct gpi_motion_bounds {
    bool moves;     /* false when time does not move it; the rest is then not set */
    bool turns;     /* time rotates or scales it, and does not only shift it */
    gp_box origin;  /* holds its origin, in world space */
    double stretch; /* no vector grows by more than this on its way to world space */
} gpi_motion_bounds;

/* Fills one for each of the model's nodes. */
void gpi_placement_motion_bounds(gpi_placement *placement, gpi_motion_bounds *nodes);

/* A box in world space that holds a rigid part at every time, given its node's, which `moves`. */
gp_box gpi_part_motion_box(const gpi_part *part, const gpi_motion_bounds *node);

#endif
