#include "geometry/reader.h"

#include "base/error.h"

uint32_t gpi_format_size(gp_format format)
{
    static const uint8_t sizes[] = {4, 2, 4, 8, 1, 1, 2, 2, 4, 4, 8, 1, 1, 2, 2};
    return sizes[format];
}

gp_status gpi_reader_init(gpi_reader *reader, const gp_stream *stream, gpi_stream_rule rule,
                          gp_error *error)
{
    static const struct {
        gp_format first, last, usual;
        const char *wanted;
    } kinds[] = {
        {GP_FORMAT_FLOAT16, GP_FORMAT_UNORM16, GP_FORMAT_FLOAT32, "a gp_format"},
        {GP_FORMAT_INT8, GP_FORMAT_INT64, GP_FORMAT_UINT32, "an integer format"},
        {GP_FORMAT_FLOAT32, GP_FORMAT_FLOAT64, GP_FORMAT_FLOAT32, "FLOAT32 or FLOAT64"},
    };
    gp_format format = stream->format ? stream->format : kinds[rule.kind].usual;
    uint32_t width = stream->width ? stream->width : rule.usual_width;
    *reader = (gpi_reader){stream->data, 0, format, width};
    if (!stream->data) return GP_OK;
    if (format < kinds[rule.kind].first || format > kinds[rule.kind].last)
        return GPI_FAIL_ARGUMENT(error, "the %s need %s", rule.name, kinds[rule.kind].wanted);
    if (width < rule.least_width || width > rule.most_width)
        return GPI_FAIL_ARGUMENT(error, "the %s cannot have a width of %u", rule.name, width);
    uint32_t size = width * gpi_format_size(format);
    if (stream->stride && stream->stride < size)
        return GPI_FAIL_ARGUMENT(error, "the %s have a stride of %u bytes, and an item takes %u",
                                 rule.name, (unsigned)stream->stride, size);
    reader->stride = stream->repeat ? 0 : stream->stride ? stream->stride : size;
    return GP_OK;
}

gp_status gpi_reader_require(gpi_reader *reader, const gp_stream *stream, gpi_stream_rule rule,
                             size_t count, gp_error *error)
{
    GPI_TRY(gpi_reader_init(reader, stream, rule, error));
    return stream->data || !count ? GP_OK : GPI_FAIL_ARGUMENT(error, "the %s are NULL", rule.name);
}

static double half_to_double(uint32_t bits)
{
    uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? (1024 + fraction) * 0x1p-25 * (1U << exponent)
                                 : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

double gpi_read_number(const gpi_reader *reader, size_t item, uint32_t component)
{
    const uint8_t *at = reader->data + item * reader->stride;
#define READ(type, expression)                                                                     \
    {                                                                                              \
        type value;                                                                                \
        memcpy(&value, at + component * sizeof value, sizeof value);                               \
        return expression;                                                                         \
    }
    switch (reader->format) {
    case GP_FORMAT_FLOAT16: READ(uint16_t, half_to_double(value))
    case GP_FORMAT_INT8: READ(int8_t, value)
    case GP_FORMAT_UINT8: READ(uint8_t, value)
    case GP_FORMAT_INT16: READ(int16_t, value)
    case GP_FORMAT_UINT16: READ(uint16_t, value)
    case GP_FORMAT_INT32: READ(int32_t, value)
    case GP_FORMAT_UINT32: READ(uint32_t, value)
    case GP_FORMAT_INT64: READ(int64_t, (double)value)
    case GP_FORMAT_SNORM8: READ(int8_t, gpi_max(value / 127.0, -1))
    case GP_FORMAT_UNORM8: READ(uint8_t, value / 255.0)
    case GP_FORMAT_SNORM16: READ(int16_t, gpi_max(value / 32767.0, -1))
    case GP_FORMAT_UNORM16: READ(uint16_t, value / 65535.0)
    default: return gpi_read_real(reader, item, component);
    }
#undef READ
}

void gpi_read_floats(const gpi_reader *reader, size_t count, float *values)
{
    size_t size = reader->width * sizeof *values;
    if (reader->format != GP_FORMAT_FLOAT32) {
        for (size_t item = 0; item < count; item++)
            for (uint32_t i = 0; i < reader->width; i++)
                *values++ = (float)gpi_read_number(reader, item, i);
    } else if (reader->stride == size) {
        memcpy(values, reader->data, count * size);
    } else {
        for (size_t item = 0; item < count; item++)
            for (size_t i = 0; i < size; i += sizeof *values)
                memcpy(values++, reader->data + item * reader->stride + i, sizeof *values);
    }
}

gpi_affine gpi_read_affine(const gpi_reader *reader, size_t item)
{
    size_t across = reader->width == 16 ? 4 : 1, down = reader->width == 16 ? 1 : 4;
    gpi_affine map;
    for (size_t row = 0; row < 3; row++)
        map.rows[row] = (gp_plane){{gpi_read_real(reader, item, row * down),
                                    gpi_read_real(reader, item, row * down + across),
                                    gpi_read_real(reader, item, row * down + 2 * across)},
                                   gpi_read_real(reader, item, row * down + 3 * across)};
    return map;
}

gp_status gpi_matrix_reader_init(gpi_reader *reader, const gp_matrices *matrices, const char *name,
                                 gp_error *error)
{
    gpi_stream_rule rule = {name, GPI_FLOATS, 16, 12, matrices->stream.width == 12 ? 12 : 16};
    rule.least_width = rule.most_width;
    return gpi_reader_require(reader, &matrices->stream, rule, matrices->count, error);
}
