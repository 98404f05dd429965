/* Playback. The clips and their times live in the scene, where the caller may set them too. */
#ifndef GPI_VIEW_PLAY_H
#define GPI_VIEW_PLAY_H

#include "view/state.h"

void gpi_view_cue(gp_view *view);
bool gpi_view_play(gp_view *view, double now); /* true while something is playing */

#endif
