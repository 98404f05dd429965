#include "geometry/scan.h"

gp_box gpi_stream_bounds(gpi_stream positions, uint32_t first, uint32_t end)
{
    gp_box bounds = gpi_box_empty();
    if (first >= end || gpi_best_scans()->bounds(positions, first, end, &bounds)) return bounds;
    bounds = gpi_box_empty();
    for (uint32_t i = first; i < end; i++) {
        gp_vec3 position = gpi_stream_vec3(positions, i);
        if (gpi_is_finite(position)) bounds = gpi_box_with(bounds, position);
    }
    return bounds;
}
