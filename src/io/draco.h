/* Draco. A build without it answers GP_ERROR_UNSUPPORTED. */
#ifndef GPI_IO_DRACO_H
#define GPI_IO_DRACO_H

#include <glpick/load.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a need is answered with. The block is from base/memory.h. */
typedef struct gpi_decoded {
    void *block;
    size_t size;
    uint32_t index_count, vertex_count;
} gpi_decoded;

gp_status gpi_decode_draco(gp_allocator allocator, const gp_need *need, gpi_decoded *decoded,
                           gp_error *error);

#ifdef __cplusplus
}
#endif

#endif
