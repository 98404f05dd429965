/* Which vertices count as being in one place. */
#ifndef GPI_GEOMETRY_WELD_H
#define GPI_GEOMETRY_WELD_H

#include "base/table.h"
#include "geometry/geometry.h"

/* Equal for vertices in one place, in a mesh whose box has `size` as its longest side. The seam of
 * a cylinder or a sphere is often off by a rounding error, so coordinates are rounded to about
 * eight steps of a float at the vertex's distance from the origin. */
static inline uint64_t gpi_weld_key(const gpi_geometry *geometry, uint32_t vertex, double size)
{
    gp_vec3 point = gpi_stream_vec3(geometry->positions, vertex);
    if (!gpi_is_finite(point)) return gpi_hash(vertex);
    /* Adding this rounds to the grid. The factor keeps round numbers clear of a change of grid. */
    double reach = gpi_clamp(gpi_largest(point), size * 0x1p-20, size * 16) * 1.3;
    uint64_t bits = 0;
    memcpy(&bits, &reach, sizeof bits);
    bits = ((bits >> 52) + 32) << 52 | (uint64_t)1 << 51;
    double shift = 0;
    memcpy(&shift, &bits, sizeof shift);
    const double rounded[3] = {point.x + shift, point.y + shift, point.z + shift};
    uint64_t words[3];
    memcpy(words, rounded, sizeof words);
    return gpi_hash(gpi_hash(words[0] * 0x9e3779b97f4a7c15U + words[1]) + words[2]);
}

static inline double gpi_weld_size(gp_box bounds)
{
    return gpi_box_is_empty(bounds) ? 1 : 2 * gpi_largest(gpi_box_half(bounds));
}

#endif
