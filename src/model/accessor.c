#include "model/accessor.h"

#include "base/error.h"
#include "geometry/components.h"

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
    size_t size = gpi_component_size(accessor->component), rows = gpi_accessor_rows(accessor);
    for (uint64_t done = 0; done < count; done += RUN) {
        const uint8_t *from = (const uint8_t *)accessor->data + (first + done) * accessor->stride;
        for (size_t i = 0; i < accessor->width; i++)
            read_run(accessor,
                     from + i / rows * gpi_accessor_column_size(accessor) + i % rows * size,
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
