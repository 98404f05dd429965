/* Properties as JSON. */
#ifndef GPI_MODEL_PROPERTIES_H
#define GPI_MODEL_PROPERTIES_H

#include "model/metadata.h"
#include "json/text.h"

/* Adds a member to an object that has been opened at the text's start, unless it has no value. */
void gpi_put_property(gpi_text *out, const gp_model *model, const gpi_column *column, uint32_t row);

/* The row of a table that the file gives a node itself. False for none. */
bool gpi_node_row(const gp_model *model, int32_t node, int32_t *table, uint32_t *row);

#endif
