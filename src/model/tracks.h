/* Decodes animation channels. Keys are used where they lie when they are sound, packed floats. */
#ifndef GPI_MODEL_TRACKS_H
#define GPI_MODEL_TRACKS_H

#include "model/builder.h"

/* Marks the `field` of a track whose values are to be taken from one. */
#define GPI_FIELD_COMPLEMENT 0x80000000U

/* Completes each track from its `width` and `field`. */
bool gpi_make_tracks(gpi_model_builder *builder);

#endif
