/* An image's type and size, from its header. */
#ifndef GPI_GLTF_SNIFF_H
#define GPI_GLTF_SNIFF_H

#include "model/model.h"

/* True when it cannot have alpha. */
bool gpi_sniff_image(gp_image *image);

#endif
