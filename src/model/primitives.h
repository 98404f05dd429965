/* Turns primitives into geometries, and checks that every index in them is safe. */
#ifndef GPI_MODEL_PRIMITIVES_H
#define GPI_MODEL_PRIMITIVES_H

#include "model/builder.h"

/* Counts what the meshes will need, before there is any vertex data. */
bool gpi_plan_meshes(gpi_model_builder *builder);

bool gpi_make_geometries(gpi_model_builder *builder);

#endif
