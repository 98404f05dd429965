/* A BVH's leaf: a few neighbouring triangles of one geometry, with copies of their vertices. */
#ifndef GPI_BVH_TRIANGLE_BLOCK_H
#define GPI_BVH_TRIANGLE_BLOCK_H

#include "base/simd.h"

enum {
    GPI_BLOCK_VERTICES = 8,
    GPI_BLOCK_TRIANGLES = 6,
    GPI_CORNER_BITS = 3,
    GPI_STEP_SHIFT = 3 * GPI_CORNER_BITS
};

typedef struct gpi_triangle_block {
    float coordinates[3][GPI_BLOCK_VERTICES]; /* spare ones repeat the first */
    /* From the lowest bits up: three vertices, and the step from `first_element` to its own. An
     * unused one is zero, and so comes last. */
    uint32_t triangles[GPI_BLOCK_TRIANGLES];
    uint32_t first_element;
    uint32_t owner; /* for the tree to use */
} gpi_triangle_block;

_Static_assert(sizeof(gpi_triangle_block) == 128, "a block fills two cache lines");

/* Fills a block with triangles, each of three corners. Vertices are matched by position, so a mesh
 * with split vertices blocks as well as any. False when they have too many, or when their numbers
 * lie too far apart. No triangle may have all three corners in one place. */
bool gpi_block_fill(gpi_triangle_block *block, const uint32_t *elements, const f4 *corners,
                    uint32_t count);

/* Takes a block's vertices anew, each by its number among some positions. */
void gpi_block_set_vertices(gpi_triangle_block *block, const uint8_t *positions, size_t stride,
                            const uint32_t ids[GPI_BLOCK_VERTICES]);

/* Whether a triangle has finite corners in three places. No ray hits any other. */
GPI_INLINE bool gpi_triangle_is_proper(const f4 corners[3])
{
    f4 a = corners[0], b = corners[1], c = corners[2];
    return (i4_bits(a * 0 + b * 0 + c * 0 == 0) & 7) == 7 && i4_bits(a != b) & 7 &&
           i4_bits(b != c) & 7 && i4_bits(c != a) & 7;
}

/* An affine function of each of GPI_WIDTH vertices. The plane's last lane is its offset. */
GPI_INLINE fw gpi_block_values(const gpi_triangle_block *block, uint32_t first, f4 plane)
{
    fw sum =
        fw_madd(fw_load(&block->coordinates[0][first]), fw_splat(plane[0]), fw_splat(plane[3]));
    sum = fw_madd(fw_load(&block->coordinates[1][first]), fw_splat(plane[1]), sum);
    return fw_madd(fw_load(&block->coordinates[2][first]), fw_splat(plane[2]), sum);
}

/* A bit for each triangle that a ray may cross: its edge functions, seen along the ray, agree in
 * sign to within their error. Each vertex is given by how far it is from two planes that meet in
 * the ray, to within `slack`. */
GPI_INLINE uint32_t gpi_block_straddlers(const gpi_triangle_block *block, const fw *across,
                                         const fw *upward, float slack)
{
    uint32_t candidates = 0;
#pragma GCC unroll 2
    for (uint32_t first = 0; first < GPI_BLOCK_TRIANGLES; first += GPI_WIDTH) {
        iw triangles = (iw)fw_load((const char *)block + offsetof(gpi_triangle_block, triangles) +
                                   sizeof(float) * first);
        fw u[3], v[3], size = fw_splat(4 * slack);
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            u[corner] = fw_lookup8(across, triangles >> GPI_CORNER_BITS * corner);
            v[corner] = fw_lookup8(upward, triangles >> GPI_CORNER_BITS * corner);
            size += fw_abs(u[corner]) + fw_abs(v[corner]);
        }
        fw a = u[1] * v[2] - v[1] * u[2], b = u[2] * v[0] - v[2] * u[0],
           c = u[0] * v[1] - v[0] * u[1];
        fw error = size * (3 * slack);
        iw agree = (fw_min(fw_min(a, b), c) >= -error) | (fw_max(fw_max(a, b), c) <= error);
        candidates |= iw_bits(agree & (triangles != 0)) << first;
    }
    return candidates & ((1U << GPI_BLOCK_TRIANGLES) - 1);
}

/* The same, from the planes themselves. */
GPI_INLINE uint32_t gpi_block_candidates(const gpi_triangle_block *block, const f4 planes[2],
                                         float slack)
{
    fw across[GPI_BLOCK_VERTICES / GPI_WIDTH], upward[GPI_BLOCK_VERTICES / GPI_WIDTH];
#pragma GCC unroll 2
    for (uint32_t first = 0; first < GPI_BLOCK_VERTICES; first += GPI_WIDTH) {
        across[first / GPI_WIDTH] = gpi_block_values(block, first, planes[0]);
        upward[first / GPI_WIDTH] = gpi_block_values(block, first, planes[1]);
    }
    return gpi_block_straddlers(block, across, upward, slack);
}

GPI_INLINE uint32_t gpi_block_vertex(const gpi_triangle_block *block, int triangle, int corner)
{
    return block->triangles[triangle] >> GPI_CORNER_BITS * corner & (GPI_BLOCK_VERTICES - 1);
}

GPI_INLINE gp_vec3 gpi_block_corner(const gpi_triangle_block *block, int triangle, int corner)
{
    uint32_t vertex = gpi_block_vertex(block, triangle, corner);
    return (gp_vec3){block->coordinates[0][vertex], block->coordinates[1][vertex],
                     block->coordinates[2][vertex]};
}

GPI_INLINE uint32_t gpi_block_element(const gpi_triangle_block *block, int triangle)
{
    return block->first_element + (block->triangles[triangle] >> GPI_STEP_SHIFT);
}

#endif
