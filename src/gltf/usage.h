/* What the shown geometry and hierarchy rest on. A fault there fails the load, and a fault in
 * anything else costs only that thing. */
#ifndef GPI_GLTF_USAGE_H
#define GPI_GLTF_USAGE_H

#include "gltf/state.h"

/* Worked out from the JSON alone when first asked, so a sound file never pays for it. True too when
 * memory is short. `builder` is a loader's. */
bool gpi_is_essential(gpi_model_builder *builder, gp_kind kind, uint32_t index);

#endif
