/* One BLAS for each geometry that queries have reached, shared by the parts that show it. */
#ifndef GPI_ACCEL_BLAS_CACHE_H
#define GPI_ACCEL_BLAS_CACHE_H

#include "accel/blas.h"
#include "accel/state.h"

typedef struct gpi_blas_entry {
    gpi_blas blas;
    uint64_t key;
    uint32_t users;
    uint32_t position_revision, topology_revision; /* the geometry's, that `blas` is for */
} gpi_blas_entry;

gpi_blas *gpi_blas_find_or_add(gpi_accel *accel, uint32_t slot);

/* A part's BLAS, for its geometry as it is now. NULL where it has none, and gets none. */
static inline gpi_blas *gpi_part_blas(gpi_accel *accel, uint32_t slot, const gpi_geometry *geometry)
{
    gpi_blas_entry *entry = accel->blas_by_slot[slot];
    if (entry && entry->position_revision == geometry->position_revision) return &entry->blas;
    return gpi_blas_find_or_add(accel, slot);
}

/* Lets go of a slot's, without touching its geometry. */
void gpi_blas_release(gpi_accel *accel, uint32_t slot);

#endif
