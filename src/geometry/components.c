#include "geometry/components.h"

#include "geometry/geometry.h"

uint32_t gpi_accessor_element_size(const gp_accessor *accessor)
{
    return gpi_accessor_column_size(accessor) *
           (accessor->type >= GP_TYPE_MAT2 ? gpi_accessor_rows(accessor) : 1);
}

GPI_INLINE double component_at(const uint8_t *from, gp_component component, bool normalized)
{
    switch (component) {
    case GP_COMPONENT_INT8: return normalized ? gpi_max((int8_t)*from / 127.0, -1) : (int8_t)*from;
    case GP_COMPONENT_UINT8: return normalized ? *from / 255.0 : *from;
    case GP_COMPONENT_INT16: {
        int16_t value = (int16_t)gpi_index_at(from, 2, 0);
        return normalized ? gpi_max(value / 32767.0, -1) : value;
    }
    case GP_COMPONENT_UINT16: return gpi_index_at(from, 2, 0) / (normalized ? 65535.0 : 1);
    case GP_COMPONENT_UINT32: return gpi_index_at(from, 4, 0) / (normalized ? 4294967295.0 : 1);
    default: {
        float value;
        memcpy(&value, from, sizeof value);
        return value;
    }
    }
}

void gpi_accessor_element(const gp_accessor *accessor, uint32_t element, double *values)
{
    const uint8_t *column = (const uint8_t *)accessor->data + (size_t)element * accessor->stride;
    if (accessor->component == GP_COMPONENT_FLOAT) {
        for (size_t i = 0; i < accessor->width; i++)
            values[i] = component_at(column + 4 * i, GP_COMPONENT_FLOAT, false);
        return;
    }
    size_t size = gpi_component_size(accessor->component), rows = gpi_accessor_rows(accessor);
    for (size_t done = 0; done < accessor->width;
         done += rows, column += gpi_accessor_column_size(accessor))
        for (size_t row = 0; row < rows; row++)
            values[done + row] =
                component_at(column + row * size, accessor->component, accessor->normalized);
}
