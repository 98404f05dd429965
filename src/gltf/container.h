/* From a file's bytes to its JSON document and binary chunk. */
#ifndef GPI_GLTF_CONTAINER_H
#define GPI_GLTF_CONTAINER_H

#include "gltf/state.h"

/* Finds the JSON and the binary chunk in a file's bytes, which it takes, and parses the JSON. */
bool gpi_read_container(gp_loader *loader, gp_bytes bytes);

/* Parses a copy of a JSON object into one of the model's documents. `what` it should be is for
 * messages. */
bool gpi_read_json(gpi_model_builder *builder, const char *what, const char *text, size_t size,
                   gpi_document *document);

/* What bytes that should be a model's are instead, for a message, or NULL. */
const char *gpi_impostor(const void *data, size_t size);

#endif
