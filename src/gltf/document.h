/* The top level of a glTF document: its version and its lists. */
#ifndef GPI_GLTF_DOCUMENT_H
#define GPI_GLTF_DOCUMENT_H

#include "gltf/state.h"

/* Reads all that needs no buffer. */
bool gpi_read_document(gp_loader *loader);

#endif
