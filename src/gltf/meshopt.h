/* EXT_meshopt_compression and KHR_meshopt_compression, up to the host's decoder. */
#ifndef GPI_GLTF_MESHOPT_H
#define GPI_GLTF_MESHOPT_H

#include "gltf/state.h"

const gpi_json *gpi_meshopt_extension(const gp_loader *loader, const gpi_json *object);
bool gpi_read_meshopt(gp_loader *loader, const gpi_json *json, uint32_t view);
bool gpi_ask_meshopt(gp_loader *loader);
bool gpi_set_meshopt(gp_loader *loader, uint32_t view, const void *data, size_t size);

#endif
