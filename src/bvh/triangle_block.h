/* A few neighbouring triangles with copies of their vertices, in four cache lines. */
#ifndef GPI_BVH_TRIANGLE_BLOCK_H
#define GPI_BVH_TRIANGLE_BLOCK_H

#include "base/simd.h"

enum {
    GPI_BLOCK_VERTICES = 16,
    GPI_BLOCK_TRIANGLES = 14,
    GPI_CORNER_BITS = 4,
    GPI_STEP_SHIFT = 3 * GPI_CORNER_BITS
};

/* A triangle's place is its element, or its index in the shape's order where that is `sorted`. */
typedef struct gpi_triangle_block {
    float coordinates[3][GPI_BLOCK_VERTICES]; /* spare ones repeat the first */
    /* From the lowest bits up: three vertices, and the step from `first_place` to its own. */
    uint32_t triangles[GPI_BLOCK_TRIANGLES];
    uint32_t first_place;
    uint16_t mask; /* a bit for each triangle */
    bool sorted;
} gpi_triangle_block;

_Static_assert(sizeof(gpi_triangle_block) == 256, "a pack fills four cache lines");

/* An affine function of each of GPI_WIDTH vertices. The plane's last lane is its offset. */
GPI_INLINE fw gpi_block_values(const gpi_triangle_block *pack, uint32_t first, f4 plane)
{
    fw sum = fw_madd(fw_load(&pack->coordinates[0][first]), fw_splat(plane[0]), fw_splat(plane[3]));
    sum = fw_madd(fw_load(&pack->coordinates[1][first]), fw_splat(plane[1]), sum);
    return fw_madd(fw_load(&pack->coordinates[2][first]), fw_splat(plane[2]), sum);
}

/* A bit for each triangle that a ray may cross: its edge functions, seen along the ray, agree in
 * sign to within their error. The ray is where two planes meet, whose values are right to within
 * `slack`. */
GPI_INLINE uint32_t gpi_block_candidates(const gpi_triangle_block *pack, const f4 planes[2],
                                         float slack)
{
    float across[GPI_BLOCK_VERTICES], upward[GPI_BLOCK_VERTICES];
#pragma GCC unroll 4
    for (uint32_t first = 0; first < GPI_BLOCK_VERTICES; first += GPI_WIDTH) {
        fw_store(across + first, gpi_block_values(pack, first, planes[0]));
        fw_store(upward + first, gpi_block_values(pack, first, planes[1]));
    }
    uint32_t candidates = 0;
#pragma GCC unroll 2
    for (uint32_t first = 0; first < GPI_BLOCK_TRIANGLES; first += GPI_WIDTH) {
        iw triangles = (iw)fw_load((const char *)pack + offsetof(gpi_triangle_block, triangles) +
                                   sizeof(float) * first);
        fw u[3], v[3], size = fw_splat(4 * slack);
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            u[corner] = fw_lookup16(across, triangles >> GPI_CORNER_BITS * corner);
            v[corner] = fw_lookup16(upward, triangles >> GPI_CORNER_BITS * corner);
            size += fw_abs(u[corner]) + fw_abs(v[corner]);
        }
        fw a = u[1] * v[2] - v[1] * u[2], b = u[2] * v[0] - v[2] * u[0],
           c = u[0] * v[1] - v[0] * u[1];
        fw error = size * (3 * slack);
        candidates |=
            iw_bits((fw_min(fw_min(a, b), c) >= -error) | (fw_max(fw_max(a, b), c) <= error))
            << first;
    }
    return candidates & pack->mask;
}

GPI_INLINE gp_vec3 gpi_block_corner(const gpi_triangle_block *pack, int triangle, int corner)
{
    uint32_t vertex = pack->triangles[triangle] >> GPI_CORNER_BITS * corner & 15;
    return (gp_vec3){pack->coordinates[0][vertex], pack->coordinates[1][vertex],
                     pack->coordinates[2][vertex]};
}

GPI_INLINE uint32_t gpi_block_place(const gpi_triangle_block *pack, int triangle)
{
    return pack->first_place + (pack->triangles[triangle] >> GPI_STEP_SHIFT);
}

#endif
