/* The properties that the caller gives a placement's nodes, by their names. */
#ifndef GPI_SCENE_NODE_PROPERTIES_H
#define GPI_SCENE_NODE_PROPERTIES_H

#include "model/model.h"
#include "json/read.h"

typedef struct gpi_node_properties {
    gpi_document document;
    const gpi_json *by_node[]; /* its own or an ancestor's, or NULL */
} gpi_node_properties;

static inline void gpi_node_properties_free(gpi_node_properties *properties)
{
    if (!properties) return;
    gpi_json_free(&properties->document);
    gpi_free(properties);
}

/* NULL for a node that has none, or only an ancestor's. */
static inline const gpi_json *gpi_own_properties(const gpi_node_properties *properties,
                                                 const gp_model *model, int32_t node)
{
    const gpi_json *found = properties->by_node[node];
    const char *name = model->nodes[node].name;
    return found && name && !strcmp(properties->document.text + found->key, name) ? found : NULL;
}

#endif
