#ifndef GPI_SCENE_SETTLE_H
#define GPI_SCENE_SETTLE_H

#include "scene/scene.h"

/* Fills every lazy cache, so that until the next edit pose.h and material_state.h only read. */
void gpi_scene_settle(gp_scene *scene);

#endif
