/* The picks at a grid of samples one pixel apart, found together: what maps and regions share. */
#ifndef GPI_RASTER_TILE_H
#define GPI_RASTER_TILE_H

#include "raster/rasterize.h"
#include "raster/sampling.h"

#include <float.h>

#define GPI_NO_KEY UINT64_MAX
/* Its inverse is still a float. */
#define GPI_LEAST_DEPTH 1e-37

enum { GPI_TILE_CELLS = GPI_TILE_STRIDE * GPI_TILE_HEIGHT };

typedef struct gpi_tile {
    gpi_rasterizer cover; /* first, for gpi_resolve_opaque */
    gpi_visitor visitor;
    const gpi_sampling *sampling;
    const gpi_rasterizer_calls *kernels;
    gpi_resolve *decide_plainly;
    gp_vec2 first; /* the pixel of sample (0, 0) */
    gpi_affine from_frame;
    /* Of each sample's sight: x0 and y0 when orthographic, else dx and dy. */
    double columns[GPI_TILE_STRIDE], rows[GPI_TILE_HEIGHT];

    gpi_posed_part posed; /* the part at hand, whose last triangles outlive the index's copy */
    gpi_surface surface;
    uint64_t part_key, solid_hash;
    bool by_parity;

    uint32_t open_count, change_count;
    bool has_blockers, has_doubts;
    bool in_doubt[GPI_TILE_CELLS];
    /* Set only under a rule with caps. Each way out of a solid adds the solid's hash and each way
     * in takes it off, so both are zero where a ray starts in none. */
    uint64_t windings[GPI_TILE_CELLS], parities[GPI_TILE_CELLS];

    /* The results, at gpi_tile_at: a gpi_nearest in brief. Where the key is GPI_NO_KEY, nothing was
     * picked and only the rank is set: INFINITY, unless something blocks. */
    uint32_t hit_count;
    uint64_t keys[GPI_TILE_CELLS];
    double ranks[GPI_TILE_CELLS], winner_ranks[GPI_TILE_CELLS];
    float mark_depths[GPI_TILE_CELLS]; /* a triangle's depth is its rank */
    bool has_contacts;
    gpi_intersection intersections[];
} gpi_tile;

static inline uint32_t gpi_tile_at(uint32_t x, uint32_t y)
{
    return y * GPI_TILE_STRIDE + x;
}

/* Pass it to gpi_free. NULL when out of memory. */
gpi_tile *gpi_tile_create(const gpi_sampling *sampling, bool has_contacts);

/* Moves the tile, and empties it. It takes as many of the columns and rows as it can hold. */
void gpi_tile_begin(gpi_tile *tile, gp_vec2 first, uint32_t columns, uint32_t rows);

/* Leaves a sample empty. */
static inline void gpi_tile_close(gpi_tile *tile, int32_t x, int32_t y)
{
    tile->cover.depth_buffer[y][x] = INFINITY;
    tile->open_count--;
}

/* Only reads the index, once that is prepared. */
void gpi_tile_draw(gpi_tile *tile);

/* A triangle of the part at hand, in the frame. */
GPI_INLINE void gpi_tile_corners(const gpi_tile *tile, const gpi_triangle_batch *batch,
                                 uint32_t triangle, gp_vec3 corners[3])
{
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        float vertex[3];
        memcpy(vertex, batch->vertices[i][triangle], sizeof vertex);
        corners[i] =
            gpi_affine_point(&tile->surface.to_frame, (gp_vec3){vertex[0], vertex[1], vertex[2]});
    }
}

/* Puts one sample of such a triangle to the rule. */
void gpi_tile_test(gpi_tile *tile, uint32_t x, uint32_t y, const gpi_triangle_batch *batch,
                   uint32_t triangle);

/* The same, where the rule is known to accept it at this depth and no intersections are kept. */
void gpi_tile_offer(gpi_tile *tile, uint32_t x, uint32_t y, uint32_t element, double depth);

/* For a part with no holes, when no intersections are kept and the rule has no max_distance. */
GPI_DECLARE_KERNEL(gpi_resolve, gpi_resolve_opaque);

#endif
