/* Turns a primitive's targets into morphs. */
#ifndef GPI_MODEL_MORPHS_H
#define GPI_MODEL_MORPHS_H

#include "model/builder.h"

/* `count` is that of its mesh's weights. The geometry's own attributes come first. */
bool gpi_make_morphs(gpi_model_builder *builder, gpi_geometry *geometry, uint32_t count);

#endif
