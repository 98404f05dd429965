/* Escapes in URIs, and data URIs. */
#ifndef GPI_GLTF_DATA_URI_H
#define GPI_GLTF_DATA_URI_H

#include "model/builder.h"

/* Steps over one byte of a URI, or its escape. A % that starts no escape stands for itself. */
char gpi_take_uri_byte(const char **text);

bool gpi_is_data_uri(const char *uri);

/* The bytes of a data URI, which the model then holds. False when it is malformed. */
bool gpi_decode_data_uri(gpi_model_builder *builder, const gpi_json *uri, const void **data,
                         size_t *size);

#endif
