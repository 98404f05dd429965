/* Picks that do not wait. The scene may move on before the id arrives, so the hit on each element
 * that the id could name is worked out when the pick is asked for. */
#ifndef GPI_RENDER_ID_READBACK_H
#define GPI_RENDER_ID_READBACK_H

#include "render/renderer.h"

void gpi_readbacks_free(gp_renderer *renderer);

#endif
