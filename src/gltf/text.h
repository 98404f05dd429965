/* The pass over JSON text that comes before parsing it. */
#ifndef GPI_GLTF_TEXT_H
#define GPI_GLTF_TEXT_H

#include "model/builder.h"

/* Makes padded text valid UTF-8, with a warning. Returns the most JSON values that it can hold. */
size_t gpi_prepare_text(gpi_model_builder *builder, char *text, size_t size);

#endif
