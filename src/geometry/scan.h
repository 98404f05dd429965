/* The passes that loading makes over vertex data, each at the speed of memory. */
#ifndef GPI_GEOMETRY_SCAN_H
#define GPI_GEOMETRY_SCAN_H

#include "base/simd.h"
#include "geometry/geometry.h"

typedef struct gpi_weight_summary {
    float least, least_sum, greatest_sum;
    bool finite;
} gpi_weight_summary;

typedef struct gpi_scans {
    /* The least and greatest of some packed unsigned integers of 1, 2 or 4 bytes. */
    void (*range)(const uint8_t *values, uint32_t size, size_t count, uint32_t *low,
                  uint32_t *high);
    /* False, with no bounds, when a coordinate is not finite. */
    bool (*bounds)(gpi_stream positions, uint32_t first, uint32_t end, gp_box *bounds);
    gpi_weight_summary (*weights)(const gpi_influences *sets, uint32_t set_count,
                                  uint32_t vertex_count);
} gpi_scans;

GPI_DECLARE_KERNEL(const gpi_scans, gpi_scans);

static inline const gpi_scans *gpi_best_scans(void)
{
    gpi_isa isa = gpi_best_isa();
    return GPI_CHOOSE_KERNEL(isa, gpi_scans);
}

/* Holds the finite ones among some items of three floats. */
gp_box gpi_stream_bounds(gpi_stream positions, uint32_t first, uint32_t end);

#endif
