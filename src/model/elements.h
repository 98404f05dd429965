/* A primitive's triangles, lines or points, with strips, fans and loops unrolled. */
#ifndef GPI_MODEL_ELEMENTS_H
#define GPI_MODEL_ELEMENTS_H

#include "model/builder.h"

/* Adds what unrolling a primitive will need to the plan. */
bool gpi_plan_elements(gpi_model_builder *builder, const gp_primitive *primitive);

/* Sets a geometry's indices, counts and range of vertices. `positions` may be NULL. */
bool gpi_make_elements(gpi_model_builder *builder, gpi_geometry *geometry,
                       const gp_accessor *positions);

#endif
