/* Makes the file's nodes into trees, with nodes added after its own where that takes them. */
#ifndef GPI_GLTF_GRAPH_H
#define GPI_GLTF_GRAPH_H

#include "gltf/state.h"

/* A node with several parents is copied for all but the first, with its subtree and its channels.
 */
bool gpi_unshare_nodes(gp_loader *loader);

/* Puts all roots under a node at CESIUM_RTC's centre, where the file has one. */
bool gpi_add_center_node(gp_loader *loader);

#endif
