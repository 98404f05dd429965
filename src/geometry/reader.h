/* Reads the caller's arrays, in any of their formats. */
#ifndef GPI_GEOMETRY_READER_H
#define GPI_GEOMETRY_READER_H

#include "base/maths.h"

#include <glpick/geometry.h>
#include <string.h>

/* A gp_stream that was checked, with its defaults filled in. One that repeats has a stride of 0. */
typedef struct gpi_reader {
    const uint8_t *data;
    size_t stride;
    gp_format format;
    uint32_t width;
} gpi_reader;

typedef enum gpi_number_kind { GPI_ANY_NUMBERS, GPI_INTEGERS, GPI_FLOATS } gpi_number_kind;

/* What a stream has to hold. */
typedef struct gpi_stream_rule {
    const char *name;
    gpi_number_kind kind;
    uint16_t usual_width, least_width, most_width;
} gpi_stream_rule;

/* A stream with no data gives a reader with none. */
gp_status gpi_reader_init(gpi_reader *reader, const gp_stream *stream, gpi_stream_rule rule,
                          gp_error *error);
/* The same, for a stream that must be there unless `count` is 0. */
gp_status gpi_reader_require(gpi_reader *reader, const gp_stream *stream, gpi_stream_rule rule,
                             size_t count, gp_error *error);

uint32_t gpi_format_size(gp_format format);
double gpi_read_number(const gpi_reader *reader, size_t item, uint32_t component);
/* Packs the first `count` items. */
void gpi_read_floats(const gpi_reader *reader, size_t count, float *values);

/* These two are for readers of GPI_FLOATS. */
GPI_INLINE double gpi_read_real(const gpi_reader *reader, size_t item, size_t component)
{
    const uint8_t *at = reader->data + item * reader->stride;
    double wide;
    float narrow;
    if (reader->format == GP_FORMAT_FLOAT64) {
        memcpy(&wide, at + component * sizeof wide, sizeof wide);
        return wide;
    }
    memcpy(&narrow, at + component * sizeof narrow, sizeof narrow);
    return narrow;
}

GPI_INLINE gp_vec3 gpi_read_vec3(const gpi_reader *reader, size_t item)
{
    return (gp_vec3){gpi_read_real(reader, item, 0), gpi_read_real(reader, item, 1),
                     gpi_read_real(reader, item, 2)};
}

/* For a reader of gp_matrices. */
gpi_affine gpi_read_affine(const gpi_reader *reader, size_t item);
gp_status gpi_matrix_reader_init(gpi_reader *reader, const gp_matrices *matrices, const char *name,
                                 gp_error *error);

#endif
