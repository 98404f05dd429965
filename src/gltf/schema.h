/* The schema of EXT_structural_metadata, where it is in a file of its own. */
#ifndef GPI_GLTF_SCHEMA_H
#define GPI_GLTF_SCHEMA_H

#include "gltf/state.h"

/* The file's `schemaUri`, if any values need it. */
const gpi_json *gpi_schema_uri(const gp_loader *loader);

/* It is asked for as a buffer with no index, which every host can answer. */
bool gpi_ask_schema(gp_loader *loader);

static inline bool gpi_needs_schema(const gp_need *need)
{
    return need->kind == GP_NEED_BUFFER && need->index == GP_NONE;
}

/* One that is malformed is left out with a warning. */
bool gpi_set_schema(gp_loader *loader, const char *text, size_t size);

#endif
