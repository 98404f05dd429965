/* KHR_draco_mesh_compression, up to the host's decoder. */
#ifndef GPI_GLTF_DRACO_H
#define GPI_GLTF_DRACO_H

#include "gltf/state.h"

bool gpi_read_draco(gp_loader *loader, const gpi_json *json, gp_primitive *primitive);
bool gpi_ask_draco(gp_loader *loader);
bool gpi_set_draco(gp_loader *loader, gpi_draco_source *draco, uint32_t index_count,
                   uint32_t vertex_count, const uint8_t *data, size_t size);
bool gpi_draco_has_fallback(const gp_loader *loader, const gpi_draco_source *draco);
void gpi_share_draco(gp_loader *loader);

#endif
