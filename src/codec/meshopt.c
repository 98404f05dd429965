#include "codec/meshopt.h"

#include "base/error.h"
#include "codec/meshopt_attributes.h"
#include "codec/meshopt_filters.h"
#include "codec/meshopt_indices.h"

static bool decode_attributes(const gp_meshopt_stream *stream, const uint8_t *input, size_t size,
                              gpi_isa isa, uint8_t *output)
{
    static const struct {
        const char *name;
        gpi_meshopt_filter filter;
    } filters[] = {{"OCTAHEDRAL", GPI_MESHOPT_OCTAHEDRAL},
                   {"QUATERNION", GPI_MESHOPT_QUATERNION},
                   {"EXPONENTIAL", GPI_MESHOPT_EXPONENTIAL},
                   {"COLOR", GPI_MESHOPT_COLOR}};
    if (!GPI_CHOOSE_KERNEL(isa, gpi_meshopt_decode_attributes)(input, size, stream->count,
                                                               stream->stride, output))
        return false;
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        if (strcmp(stream->filter, filters[i].name) == 0)
            gpi_meshopt_apply_filter(filters[i].filter, output, stream->count, stream->stride);
    return true;
}

gp_status gpi_meshopt_decode(const gp_meshopt_stream *stream, const uint8_t *input, size_t size,
                             gpi_isa isa, uint8_t *output, gp_error *error)
{
    enum { ATTRIBUTES = 0xa, INDICES = 0xd, TRIANGLES = 0xe, NEWEST_VERSION = 1 };
    int mode = strcmp(stream->mode, "ATTRIBUTES") == 0  ? ATTRIBUTES
               : strcmp(stream->mode, "TRIANGLES") == 0 ? TRIANGLES
                                                        : INDICES;
    /* The first byte holds the mode and the version. */
    bool sound = size && input[0] >> 4 == mode;
    if (sound && (input[0] & 15) > NEWEST_VERSION)
        return gpi_fail(error, GP_ERROR_UNSUPPORTED, NULL,
                        "the meshopt stream has version %d, and the newest known is %d",
                        input[0] & 15, NEWEST_VERSION);
    if (sound && mode == ATTRIBUTES) sound = decode_attributes(stream, input, size, isa, output);
    else if (sound)
        sound = (mode == TRIANGLES ? gpi_meshopt_decode_triangles : gpi_meshopt_decode_indices)(
            input, size, stream->count, stream->stride, output);
    if (sound) return GP_OK;
    return gpi_fail(error, GP_ERROR_FORMAT, NULL, "the meshopt stream is damaged or truncated");
}
