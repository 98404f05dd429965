/* Accessors with no bytes of their own: zeros, but for a few elements. They stay so until something
 * needs all of their elements. */
#ifndef GPI_MODEL_SPARSE_H
#define GPI_MODEL_SPARSE_H

#include "geometry/morph.h"

typedef struct gpi_sparse {
    uint32_t count;
    const uint32_t *elements; /* ascending */
    const uint8_t *values;    /* tightly packed, in the accessor's own format */
    void *expanded;           /* a block that gp_model_accessor made; changed atomically */
    const gpi_deltas *deltas; /* its form as a morph target, once it has one */
} gpi_sparse;

/* Writes the values over their elements of a tightly packed array. */
void gpi_sparse_apply(const gpi_sparse *sparse, uint32_t element_size, uint8_t *dense);

#endif
