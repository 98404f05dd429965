/* The numbers in an accessor's elements. */
#ifndef GPI_GEOMETRY_COMPONENTS_H
#define GPI_GEOMETRY_COMPONENTS_H

#include <glpick/load.h>

static inline uint32_t gpi_component_size(gp_component component)
{
    return component >= GP_COMPONENT_UINT32 ? 4 : component >= GP_COMPONENT_INT16 ? 2 : 1;
}

static inline uint32_t gpi_accessor_rows(const gp_accessor *accessor)
{
    return accessor->type >= GP_TYPE_MAT2 ? accessor->type - GP_TYPE_MAT2 + 2 : accessor->width;
}

/* A matrix's columns start at multiples of four bytes. */
static inline uint32_t gpi_accessor_column_size(const gp_accessor *accessor)
{
    uint32_t size = gpi_accessor_rows(accessor) * gpi_component_size(accessor->component);
    return accessor->type >= GP_TYPE_MAT2 ? (size + 3) & ~3U : size;
}

/* The bytes of one element, with the padding of a matrix's columns. */
uint32_t gpi_accessor_element_size(const gp_accessor *accessor);

/* Decodes the `width` values of one element. */
void gpi_accessor_element(const gp_accessor *accessor, uint32_t element, double *values);

#endif
