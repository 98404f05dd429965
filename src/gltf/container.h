/* From a file's bytes to its JSON document and binary chunk. */
#ifndef GPI_GLTF_CONTAINER_H
#define GPI_GLTF_CONTAINER_H

#include "gltf/state.h"

/* Finds the JSON and the binary chunk in a file's bytes, which it takes, and parses the JSON. */
bool gpi_read_container(gp_loader *loader, gp_bytes bytes);

/* What bytes that should be a model's are instead, for a message, or NULL. */
const char *gpi_impostor(const void *data, size_t size);

#endif
