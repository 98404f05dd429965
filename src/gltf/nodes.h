/* Nodes, scenes and skins. */
#ifndef GPI_GLTF_NODES_H
#define GPI_GLTF_NODES_H

#include "gltf/state.h"

gpi_item_reader gpi_read_node, gpi_read_scene, gpi_read_skin;

/* Once accessors have their bytes: makes skins and instances do without those that were dropped. */
bool gpi_bind_nodes(gp_loader *loader);

#endif
