/* Joints and weights: used where they lie when they are sound, else copied and repaired. */
#ifndef GPI_MODEL_INFLUENCES_H
#define GPI_MODEL_INFLUENCES_H

#include "model/builder.h"

/* Checks and repairs a geometry's joints and weights, for skins of at least `joint_count`. */
bool gpi_make_influences(gpi_model_builder *builder, gpi_geometry *geometry, uint32_t joint_count);

#endif
