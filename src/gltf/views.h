/* A span of a buffer: a buffer view, or the compressed bytes of one. */
#ifndef GPI_GLTF_VIEWS_H
#define GPI_GLTF_VIEWS_H

#include "gltf/fields.h"

extern const gpi_field gpi_view_fields[];

bool gpi_bind_view(gpi_model_builder *builder, gp_buffer_view *view);

#endif
