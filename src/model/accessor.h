/* Accessors as streams. */
#ifndef GPI_MODEL_ACCESSOR_H
#define GPI_MODEL_ACCESSOR_H

#include "model/builder.h"

/* An accessor as floats: its own bytes where they are that. NULL data on failure. */
gpi_stream gpi_float_stream(gpi_model_builder *builder, const gp_accessor *accessor);

#endif
