/* Meshes, with their variants. */
#ifndef GPI_GLTF_MESHES_H
#define GPI_GLTF_MESHES_H

#include "gltf/state.h"

gpi_item_reader gpi_read_mesh, gpi_read_variant;

#endif
