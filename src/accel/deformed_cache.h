/* A deforming part's vertices, kept while its pose holds. They get a BLAS as a rigid mesh's do. */
#ifndef GPI_ACCEL_DEFORMED_CACHE_H
#define GPI_ACCEL_DEFORMED_CACHE_H

#include "accel/blas.h"
#include "accel/state.h"

typedef struct gpi_deformed_cache {
    gpi_blas blas;
    gpi_stream positions; /* NULL data until it is filled */
    gp_box bounds;
    float *block;
    size_t charge; /* its share of the accel's `deformed_bytes` */
    uint64_t work; /* elements deformed in this pose for want of it */
} gpi_deformed_cache;

static inline gpi_vertices gpi_deformed_vertices(const gpi_deformed_cache *cache,
                                                 const gpi_geometry *geometry)
{
    return (gpi_vertices){geometry, cache->positions, &cache->bounds};
}

/* Finds or adds a part's entry. NULL when out of memory. */
gpi_deformed_cache *gpi_deformed_entry(gpi_accel *accel, uint32_t slot);

/* Poses the vertices. False when that would take too much memory. */
bool gpi_deformed_pose(gpi_accel *accel, gpi_deformed_cache *cache, const gpi_pose *pose);

/* The same, and clusters them. `rest` may be NULL.  */
bool gpi_deformed_fill(gpi_accel *accel, gpi_deformed_cache *cache, const gpi_pose *pose,
                       const gpi_blas *rest);

/* Frees the entries of some slots. */
void gpi_deformed_drop(gpi_accel *accel, uint32_t first, uint32_t end);

#endif
