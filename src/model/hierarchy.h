/* Nodes: their transforms, parents and order. */
#ifndef GPI_MODEL_HIERARCHY_H
#define GPI_MODEL_HIERARCHY_H

#include "model/builder.h"

/* Sets a node's defaults, and its matrix, which must be finite, with the `trs` that it implies. */
void gpi_node_init(gp_node *node, int32_t file_node);
bool gpi_node_set_matrix(gpi_model_builder *builder, gp_node *node, const gp_mat4 *matrix);

/* Finds parents and the order from `children`, which must be in range and list no node twice. */
bool gpi_link_nodes(gpi_model_builder *builder);

#endif
