/* Sets of feature ids as textures, each uploaded when it is first needed. */
#ifndef GPI_RENDER_RESOURCES_FEATURE_IDS_H
#define GPI_RENDER_RESOURCES_FEATURE_IDS_H

#include "render/resources/gpu_model.h"

/* A set's own texels; or for a set of vertices, a texel for each corner of each element. */
gp_status gpi_gpu_feature_ids_get(gpi_device *device, gpi_gpu_model *gpu_model,
                                  const gpi_geometry *geometry, const gpi_features *set,
                                  GLuint *texture);

#endif
