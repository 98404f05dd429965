/* Adds to the list of what a stage needs from its host. Each returns NULL on failure. */
#ifndef GPI_GLTF_NEEDS_H
#define GPI_GLTF_NEEDS_H

#include "gltf/state.h"

gp_need *gpi_add_need(gp_loader *loader, gp_need_kind kind, uint32_t index);
gp_need *gpi_add_decoding(gp_loader *loader, gp_need_kind kind, uint32_t index, const void *input,
                          uint64_t size);

#endif
