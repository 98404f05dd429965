#ifndef GPI_CODEC_MESHOPT_FILTERS_H
#define GPI_CODEC_MESHOPT_FILTERS_H

#include <glpick/base.h>

typedef enum gpi_meshopt_filter {
    GPI_MESHOPT_OCTAHEDRAL,
    GPI_MESHOPT_QUATERNION,
    GPI_MESHOPT_EXPONENTIAL,
    GPI_MESHOPT_COLOR
} gpi_meshopt_filter;

/* Undoes a filter in place. The stride must be one that the filter allows. */
void gpi_meshopt_apply_filter(gpi_meshopt_filter filter, uint8_t *data, uint32_t count,
                              uint32_t stride);

#endif
