/* A span of a buffer: a buffer view, or the compressed bytes of one. */
#ifndef GPI_GLTF_VIEWS_H
#define GPI_GLTF_VIEWS_H

#include "gltf/state.h"

bool gpi_read_span(gp_loader *loader, const gpi_json *json, gp_buffer_view *span);

/* Points a span at its bytes. If they are not there, view `index` is emptied where it may be. */
bool gpi_bind_view(gp_loader *loader, gp_buffer_view *span, uint32_t index);

/* Leaves a faulty view with no bytes. */
void gpi_empty_view(gp_loader *loader, uint32_t index);

#endif
