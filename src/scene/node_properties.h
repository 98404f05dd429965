/* The properties that the caller gives a placement's nodes, by their names. */
#ifndef GPI_SCENE_NODE_PROPERTIES_H
#define GPI_SCENE_NODE_PROPERTIES_H

#include "model/model.h"
#include "json/read.h"

typedef struct gpi_node_properties {
    gpi_document document;
    const gpi_json *by_node[]; /* or NULL */
} gpi_node_properties;

static inline void gpi_node_properties_free(gpi_node_properties *properties)
{
    if (!properties) return;
    gpi_json_free(&properties->document);
    gpi_free(properties);
}

#endif
