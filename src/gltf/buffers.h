/* Buffers, and the views that the file lists. */
#ifndef GPI_GLTF_BUFFERS_H
#define GPI_GLTF_BUFFERS_H

#include "gltf/state.h"

gpi_item_reader gpi_read_buffer, gpi_read_view;

bool gpi_ask_buffers(gp_loader *loader);
bool gpi_ask_fallback_buffers(gp_loader *loader);
bool gpi_set_buffer(gp_loader *loader, uint32_t index, const void *data, size_t size);
bool gpi_bind_views(gp_loader *loader);

#endif
