/* Nodes, scenes and skins. */
#ifndef GPI_GLTF_NODES_H
#define GPI_GLTF_NODES_H

#include "gltf/state.h"

gpi_item_reader gpi_read_node, gpi_read_scene, gpi_read_skin;

#endif
