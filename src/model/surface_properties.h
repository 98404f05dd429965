/* What the property attributes and property textures of a primitive hold at a spot. */
#ifndef GPI_MODEL_SURFACE_PROPERTIES_H
#define GPI_MODEL_SURFACE_PROPERTIES_H

#include "model/features.h"

/* As gp_hit_surface_properties. */
size_t gpi_surface_properties(const gp_model *model, int32_t mesh, int32_t primitive,
                              const gpi_spot *spot, char *text, size_t capacity);

#endif
