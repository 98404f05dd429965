#include "io/codecs.h"

#include "base/error.h"
#include "base/memory.h"

#ifdef GPI_HAVE_MESHOPT
#include <meshoptimizer.h>
#include <string.h>

static bool is_too_new(const gp_need *need)
{
    enum { VERTEX_VERSION_1 = 0xa1 };
    bool version_1 = need->input_size && *(const uint8_t *)need->input == VERTEX_VERSION_1;
    return MESHOPTIMIZER_VERSION < 1000 &&
           (version_1 || strcmp(need->meshopt.filter, "COLOR") == 0);
}

static bool decode(const gp_need *need, void *to)
{
    gp_meshopt_stream stream = need->meshopt;
    int (*decoder)(void *, size_t, size_t, const unsigned char *, size_t) =
        strcmp(stream.mode, "ATTRIBUTES") == 0  ? meshopt_decodeVertexBuffer
        : strcmp(stream.mode, "TRIANGLES") == 0 ? meshopt_decodeIndexBuffer
                                                : meshopt_decodeIndexSequence;
    if (decoder(to, stream.count, stream.stride, need->input, need->input_size) != 0) return false;
    if (strcmp(stream.filter, "OCTAHEDRAL") == 0)
        meshopt_decodeFilterOct(to, stream.count, stream.stride);
    if (strcmp(stream.filter, "QUATERNION") == 0)
        meshopt_decodeFilterQuat(to, stream.count, stream.stride);
    if (strcmp(stream.filter, "EXPONENTIAL") == 0)
        meshopt_decodeFilterExp(to, stream.count, stream.stride);
#if MESHOPTIMIZER_VERSION >= 1000
    if (strcmp(stream.filter, "COLOR") == 0)
        meshopt_decodeFilterColor(to, stream.count, stream.stride);
#endif
    return true;
}

gp_status gpi_decode_meshopt(gp_allocator allocator, const gp_need *need, gpi_decoded *decoded,
                             gp_error *error)
{
    if (is_too_new(need))
        return gpi_fail(error, GP_ERROR_UNSUPPORTED, NULL,
                        "this KHR_meshopt_compression stream needs meshoptimizer 1.0 or later, and "
                        "this build has 0.%d",
                        MESHOPTIMIZER_VERSION / 10);
    void *block = gpi_alloc_detached(allocator, need->meshopt.count, need->meshopt.stride);
    if (!block) return gpi_fail_memory(error);
    if (!decode(need, block)) {
        gpi_free(block);
        return gpi_fail(error, GP_ERROR_FORMAT, NULL, "the meshopt stream is damaged or truncated");
    }
    *decoded = (gpi_decoded){.block = block, .size = gpi_block_size(block)};
    return GP_OK;
}

#else

gp_status gpi_decode_meshopt(gp_allocator allocator, const gp_need *need, gpi_decoded *decoded,
                             gp_error *error)
{
    (void)allocator, (void)need, (void)decoded;
    return gpi_fail(error, GP_ERROR_UNSUPPORTED, NULL,
                    "the file needs meshopt, and this build was made without GLPICK_MESHOPT");
}

#endif
