/* Accessors: their layout, their cost, and their bytes. */
#ifndef GPI_GLTF_ACCESSORS_H
#define GPI_GLTF_ACCESSORS_H

#include "gltf/state.h"

gpi_item_reader gpi_read_accessor;

/* Leaves a faulty accessor with no elements, which is too few for whatever uses it. */
void gpi_empty_accessor(gp_loader *loader, uint32_t index);

bool gpi_plan_accessors(gp_loader *loader);
bool gpi_bind_accessors(gp_loader *loader);

#endif
