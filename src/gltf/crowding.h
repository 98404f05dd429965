/* Refuses a file that draws far more than its size accounts for. */
#ifndef GPI_GLTF_CROWDING_H
#define GPI_GLTF_CROWDING_H

#include "model/builder.h"

/* For a model with its geometries: the number of objects and of their elements, and how many copies
 * of one primitive lie in one place, where no tree can tell them apart. */
bool gpi_check_crowding(gpi_model_builder *builder);

#endif
