/* EXT_mesh_features: where a primitive's first set of ids comes from. */
#ifndef GPI_GLTF_FEATURE_IDS_H
#define GPI_GLTF_FEATURE_IDS_H

#include "gltf/state.h"

bool gpi_read_features(gp_loader *loader);

#endif
