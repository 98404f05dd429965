/* The extensions that a file uses and requires. */
#ifndef GPI_GLTF_EXTENSIONS_H
#define GPI_GLTF_EXTENSIONS_H

#include "gltf/state.h"

bool gpi_check_extensions(gp_loader *loader);

#endif
