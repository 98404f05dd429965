/* Reads and checks the property tables of EXT_structural_metadata. */
#ifndef GPI_GLTF_METADATA_H
#define GPI_GLTF_METADATA_H

#include "gltf/state.h"

bool gpi_read_metadata(gp_loader *loader);

#endif
