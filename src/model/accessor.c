#include "model/accessor.h"

#include "base/error.h"

static uint32_t rows_of(const gp_accessor *accessor)
{
    return accessor->type >= GP_TYPE_MAT2 ? accessor->type - GP_TYPE_MAT2 + 2 : accessor->width;
}

/* A matrix's columns start at multiples of four bytes. */
static uint32_t column_size(const gp_accessor *accessor)
{
    uint32_t size = rows_of(accessor) * gpi_component_size(accessor->component);
    return accessor->type >= GP_TYPE_MAT2 ? (size + 3) & ~3U : size;
}

uint32_t gpi_accessor_element_size(const gp_accessor *accessor)
{
    return column_size(accessor) * (accessor->type >= GP_TYPE_MAT2 ? rows_of(accessor) : 1);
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
    size_t size = gpi_component_size(accessor->component), rows = rows_of(accessor);
    for (size_t done = 0; done < accessor->width; done += rows, column += column_size(accessor))
        for (size_t row = 0; row < rows; row++)
            values[done + row] =
                component_at(column + row * size, accessor->component, accessor->normalized);
}

static gp_status check_range(const gp_accessor *accessor, uint32_t first, uint32_t count,
                             gp_error *error)
{
    if (accessor && !accessor->data && count)
        return GPI_FAIL_ARGUMENT(error, "only an accessor from gp_model_accessor can be read");
    if (accessor && first <= accessor->count && count <= accessor->count - first) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "the elements are not all in the accessor");
}

/* Goes down one component at a time, in runs that stay in the cache, so that each type has a tight
 * loop. A float division of these integers rounds as the double one does. */
static void read_run(const gp_accessor *accessor, const uint8_t *from, size_t count, float *to)
{
    size_t stride = accessor->stride, width = accessor->width;
#define CONVERT(type, unit)                                                                        \
    for (size_t i = 0; i < count; i++) {                                                           \
        type value;                                                                                \
        memcpy(&value, from + i * stride, sizeof value);                                           \
        float scaled = (float)value / (unit);                                                      \
        to[i * width] = !accessor->normalized ? (float)value : scaled < -1 ? -1 : scaled;          \
    }                                                                                              \
    break
    switch (accessor->component) {
    case GP_COMPONENT_INT8: CONVERT(int8_t, 127.0F);
    case GP_COMPONENT_UINT8: CONVERT(uint8_t, 255.0F);
    case GP_COMPONENT_INT16: CONVERT(int16_t, 32767.0F);
    case GP_COMPONENT_UINT16: CONVERT(uint16_t, 65535.0F);
    case GP_COMPONENT_UINT32: CONVERT(uint32_t, 4294967295.0F);
    default:
        for (size_t i = 0; i < count; i++) memcpy(to + i * width, from + i * stride, sizeof *to);
    }
#undef CONVERT
}

gp_status gp_accessor_read_floats(const gp_accessor *accessor, uint32_t first, uint32_t count,
                                  float *values, gp_error *error)
{
    enum { RUN = 256 };
    GPI_TRY(check_range(accessor, first, count, error));
    size_t size = gpi_component_size(accessor->component), rows = rows_of(accessor);
    for (uint64_t done = 0; done < count; done += RUN) {
        const uint8_t *from = (const uint8_t *)accessor->data + (first + done) * accessor->stride;
        for (size_t i = 0; i < accessor->width; i++)
            read_run(accessor, from + i / rows * column_size(accessor) + i % rows * size,
                     (size_t)(count - done < RUN ? count - done : RUN),
                     values + done * accessor->width + i);
    }
    return GP_OK;
}

gp_status gp_accessor_read_uints(const gp_accessor *accessor, uint32_t first, uint32_t count,
                                 uint32_t *values, gp_error *error)
{
    GPI_TRY(check_range(accessor, first, count, error));
    gp_accessor raw = *accessor;
    raw.normalized = false;
    for (uint32_t element = 0; element < count; element++) {
        double decoded[16];
        gpi_accessor_element(&raw, first + element, decoded);
        for (uint32_t i = 0; i < raw.width; i++)
            *values++ = (uint32_t)gpi_clamp(decoded[i], 0, UINT32_MAX);
    }
    return GP_OK;
}

gpi_stream gpi_float_stream(gpi_model_builder *builder, const gp_accessor *accessor)
{
    if (accessor->component == GP_COMPONENT_FLOAT)
        return (gpi_stream){accessor->data, accessor->stride};
    gpi_memo *memo = gpi_builder_memo(builder, GPI_JOB_FLOATS, accessor, 0, 0);
    if (!memo) return (gpi_stream){0};
    size_t stride = sizeof(float) * accessor->width;
    if (!memo->done) {
        float *values = gpi_builder_alloc(builder, accessor->count, stride);
        if (values) gp_accessor_read_floats(accessor, 0, accessor->count, values, NULL);
        memo->data = values;
        memo->done = true;
    }
    return (gpi_stream){memo->data, stride};
}
