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

typedef struct gpi_tile_caps gpi_tile_caps;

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
    gpi_rounding rounding;
    uint64_t part_key;
    gpi_tile_caps *caps; /* NULL unless the filter has caps */

    uint32_t open_count, change_count;
    bool has_blockers, has_doubts;
    bool in_doubt[GPI_TILE_CELLS];

    /* The results, at gpi_tile_at: a gpi_tie and its winner. Where the key is GPI_NO_KEY, nothing
     * was picked, and `backs` is INFINITY unless something blocks. */
    uint32_t hit_count;
    uint64_t keys[GPI_TILE_CELLS];
    double fronts[GPI_TILE_CELLS], backs[GPI_TILE_CELLS];
    double winner_fronts[GPI_TILE_CELLS], winner_depths[GPI_TILE_CELLS];
    bool has_intersections;
    gpi_intersection intersections[];
} gpi_tile;

static inline uint32_t gpi_tile_at(uint32_t x, uint32_t y)
{
    return y * GPI_TILE_STRIDE + x;
}

GPI_INLINE void gpi_batch_triangle(const gpi_surface *surface, const gpi_rounding *rounding,
                                   const gpi_triangle_batch *batch, uint32_t number,
                                   gpi_view_triangle *triangle)
{
    gp_vec3 local[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        float vertex[3];
        memcpy(vertex, batch->vertices[i][number], sizeof vertex);
        local[i] = (gp_vec3){vertex[0], vertex[1], vertex[2]};
    }
    gpi_view_triangle_init(triangle, surface, rounding, batch->elements[number], local);
}

/* More than the rounding of a nearness to a float. */
#define GPI_NEARNESS_SLACK 0x1p-22

/* The depth buffer's value that lets through all that reaches forward to `back`. */
static inline float gpi_tile_nearness(const gpi_tile *tile, double back)
{
    double depth = back + fabs(back) * GPI_NEARNESS_SLACK;
    if (tile->raster.orthographic) return (float)gpi_clamp(-depth, -FLT_MAX, FLT_MAX);
    return (float)(1 / gpi_max(depth, GPI_LEAST_DEPTH));
}

/* The rays at the tile's origin, a tile's width to the right, and a tile's height down. */
void gpi_tile_basis_rays(const gpi_tile *tile, gpi_sheared_ray rays[3]);

/* The linear function of a sample's (x, y, 1) that has these values at those rays. */
static inline gp_vec3 gpi_tile_function(const double values[3])
{
    return (gp_vec3){(values[1] - values[0]) / GPI_TILE_WIDTH,
                     (values[2] - values[0]) / GPI_TILE_HEIGHT, values[0]};
}

/* Visits the parts that may reach into the tile. */
void gpi_tile_overlap(const gpi_tile *tile, gpi_element_mask shapes, gpi_visitor *visitor);

typedef enum gpi_faces { GPI_BACK_FACES = -1, GPI_BOTH_FACES, GPI_FRONT_FACES } gpi_faces;

/* Starts a part on a rasterizer of the tile's samples, and fills `rounding`. False when all of it
 * is hidden. */
bool gpi_tile_aim(const gpi_tile *tile, gpi_rasterizer *raster, const gpi_surface *surface,
                  gpi_faces faces, gpi_rounding *rounding);

/* Puts one sample of a triangle of the part at hand to the filter. */
void gpi_tile_test(gpi_rasterizer *raster, uint32_t x, uint32_t y,
                   const gpi_view_triangle *triangle);

/* The same, where the filter is known to accept it at this depth and no intersections are kept. */
void gpi_tile_offer(gpi_tile *tile, uint32_t x, uint32_t y, uint32_t element, double depth,
                    gpi_interval interval);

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

GPI_INLINE void gpi_for_each_sample(gpi_rasterizer *raster, const gpi_surface *surface,
                                    const gpi_rounding *rounding, const gpi_triangle_batch *batch,
                                    uint32_t run_count,
                                    void (*take)(gpi_rasterizer *, uint32_t, uint32_t,
                                                 const gpi_view_triangle *))
{
    for (const gpi_sample_run *run = raster->runs, *end = run + run_count; run < end;) {
        uint32_t number = run->triangle;
        gpi_view_triangle triangle;
        gpi_batch_triangle(surface, rounding, batch, number, &triangle);
        for (; run < end && run->triangle == number; run++)
            for (uint32_t mask = run->mask; mask; mask &= mask - 1)
                take(raster, run->x + (uint32_t)__builtin_ctz(mask), run->y, &triangle);
    }
}

#endif
