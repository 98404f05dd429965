/* EXT_mesh_features and EXT_instance_features: where the sets of ids come from. */
#ifndef GPI_GLTF_FEATURE_IDS_H
#define GPI_GLTF_FEATURE_IDS_H

#include "gltf/state.h"

bool gpi_read_features(gp_loader *loader);

/* Once the accessors are bound. */
bool gpi_read_instance_features(gp_loader *loader);

/* A texture and its `channels`, whose image will be decoded whole. */
bool gpi_read_texels(gp_loader *loader, const gpi_json *json, gpi_features *features);

#endif
