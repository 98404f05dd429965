/* A tile's samples, and the winning intersection at each. */
#ifndef GPI_RASTER_TILE_BUFFER_H
#define GPI_RASTER_TILE_BUFFER_H

#include "hit/intersect.h"
#include "hit/tie.h"
#include "raster/rasterize.h"
#include "raster/sampling.h"

#include <float.h>

#define GPI_NO_KEY UINT64_MAX
/* Its inverse is still a float. */
#define GPI_LEAST_DEPTH 1e-37

enum { GPI_TILE_CELLS = GPI_TILE_STRIDE * GPI_TILE_HEIGHT };

typedef struct gpi_tile {
    gpi_rasterizer raster; /* first, for gpi_resolve_opaque */
    gpi_visitor visitor;
    const gpi_sampling *sampling;
    const gpi_rasterizer_calls *kernels;
    gpi_resolve *resolve_opaque;
    gp_vec2 first; /* the pixel of sample (0, 0) */
    gpi_affine from_view;
    /* Of each sample's ray: x0 and y0 when orthographic, else dx and dy. */
    double columns[GPI_TILE_STRIDE], rows[GPI_TILE_HEIGHT];

    gpi_posed_part posed; /* the part at hand, whose last triangles outlive the accel's copy */
    gpi_surface surface;
    uint64_t part_key, solid_hash;
    bool by_parity;

    uint32_t open_count, change_count;
    bool has_blockers, has_doubts;
    bool in_doubt[GPI_TILE_CELLS];
    /* Set only under a filter with caps. Each way out of a solid adds the solid's hash and each way
     * in takes it off, so both are zero where a ray starts in none. */
    uint64_t windings[GPI_TILE_CELLS], parities[GPI_TILE_CELLS];

    /* The results, at gpi_tile_at: a gpi_nearest in brief. Where the key is GPI_NO_KEY, nothing was
     * picked and only the sort depth is set: INFINITY, unless something blocks. */
    uint32_t hit_count;
    uint64_t keys[GPI_TILE_CELLS];
    double sort_depths[GPI_TILE_CELLS], winner_depths[GPI_TILE_CELLS];
    float point_depths[GPI_TILE_CELLS]; /* a triangle's depth is its sort depth */
    bool has_intersections;
    gpi_intersection intersections[];
} gpi_tile;

static inline uint32_t gpi_tile_at(uint32_t x, uint32_t y)
{
    return y * GPI_TILE_STRIDE + x;
}

/* A triangle of the part at hand, in view space. */
GPI_INLINE void gpi_tile_corners(const gpi_tile *tile, const gpi_triangle_batch *batch,
                                 uint32_t triangle, gp_vec3 corners[3])
{
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        float vertex[3];
        memcpy(vertex, batch->vertices[i][triangle], sizeof vertex);
        corners[i] =
            gpi_affine_point(&tile->surface.to_view, (gp_vec3){vertex[0], vertex[1], vertex[2]});
    }
}

/* Puts one sample of such a triangle to the filter. */
void gpi_tile_test(gpi_tile *tile, uint32_t x, uint32_t y, const gpi_triangle_batch *batch,
                   uint32_t triangle);

/* The same, where the filter is known to accept it at this depth and no intersections are kept. */
void gpi_tile_offer(gpi_tile *tile, uint32_t x, uint32_t y, uint32_t element, double depth);

/* Takes an intersection that the filter accepts. */
void gpi_tile_take(gpi_tile *tile, uint32_t x, uint32_t y, uint64_t part_key,
                   const gpi_intersection *intersection);

/* Puts every sample of the runs to the filter. */
gpi_resolve gpi_resolve_fully;

GPI_INLINE gpi_sheared_ray gpi_tile_ray(const gpi_tile *tile, uint32_t x, uint32_t y)
{
    double across = tile->columns[x], upward = tile->rows[y];
    return tile->raster.orthographic ? (gpi_sheared_ray){across, upward, 0, 0}
                                     : (gpi_sheared_ray){0, 0, across, upward};
}

GPI_INLINE void
gpi_for_each_sample(gpi_rasterizer *raster, const gpi_triangle_batch *batch, uint32_t run_count,
                    void (*take)(gpi_tile *, uint32_t, uint32_t, uint32_t, const gp_vec3 *))
{
    gpi_tile *tile = (gpi_tile *)raster;
    for (const gpi_sample_run *run = raster->runs, *end = run + run_count; run < end;) {
        uint32_t triangle = run->triangle;
        gp_vec3 corners[3];
        gpi_tile_corners(tile, batch, triangle, corners);
        for (; run < end && run->triangle == triangle; run++)
            for (uint32_t mask = run->mask; mask; mask &= mask - 1)
                take(tile, run->x + (uint32_t)__builtin_ctz(mask), run->y,
                     batch->elements[triangle], corners);
    }
}

#endif
