/* Finds, in floats, the samples of a tile where a triangle may be the nearest thing. It bounds its
 * own rounding, so it never leaves out a sample that the filter would hit. */
#ifndef GPI_RASTER_RASTERIZE_H
#define GPI_RASTER_RASTERIZE_H

#include "accel/accel.h"

enum {
    GPI_TILE_WIDTH = 128,
    GPI_TILE_HEIGHT = 64,
    GPI_TILE_SIZE = GPI_TILE_WIDTH * GPI_TILE_HEIGHT,
    GPI_TILE_STRIDE = GPI_TILE_WIDTH + 8, /* a vector may start at any sample */
    GPI_RUNS_HELD = 256,
    GPI_BATCHES_HELD = 3
};

/* Triangles on their way: their indices are fetched, then their vertices, and then they are drawn.
 */
typedef struct gpi_triangle_batch {
    uint32_t count, elements[GPI_BATCH];
    const uint8_t *vertices[3][GPI_BATCH];
    float deformed[3][GPI_BATCH][3]; /* for a part whose posed vertices there was no room to keep */
} gpi_triangle_batch;

/* Samples of one row, from `x` on, that a triangle may cover. */
typedef struct gpi_sample_run {
    uint8_t triangle; /* of the batch */
    uint8_t x, y, mask;
} gpi_sample_run;

/* Functions a x + b y + c that the nearness of a wanted sample does not exceed. */
typedef struct gpi_ceilings {
    uint32_t count;
    float functions[GP_SECTION_PLANES][3];
} gpi_ceilings;

/* A tile's samples lie at whole coordinates, from (0, 0). Nearness is 1 / depth, or -depth when
 * orthographic: it is linear across a triangle's picture. */
typedef struct gpi_rasterizer gpi_rasterizer;
typedef void gpi_resolve(gpi_rasterizer *raster, const gpi_triangle_batch *batch,
                         uint32_t run_count);
struct gpi_rasterizer {
    /* The nearness to exceed at each sample; INFINITY where a sample is not wanted. */
    float depth_buffer[GPI_TILE_HEIGHT][GPI_TILE_STRIDE];
    gpi_sample_run runs[GPI_RUNS_HELD + GPI_TILE_SIZE / 4 + GPI_TILE_HEIGHT];
    int32_t width, height;
    bool orthographic;
    double nearest;
    gpi_ceilings ceilings;
    gpi_resolve *resolve;
    gpi_triangle_batch batches[GPI_BATCHES_HELD];
    uint32_t batch_count; /* since the part was started */

    /* The part at hand. `to_tile` gives a vertex's x and y, times its depth unless orthographic,
     * and its depth. */
    const gpi_pose *pose;
    gpi_affine to_tile;
    float side; /* the sign of a front face's area in the tile; 0 when both sides count */

    /* Left by `aim`: the same map in floats, for vertices less `center`, and how far off it is. */
    float rows[3][4], center[3];
    float place_error, depth_error;

    /* A triangle is drawn as near as its interval of hit/tie.h may reach. These are how far
     * rounding may have moved the part's vertices after `to_tile`, and the view space's `extent`.
     */
    float place_rounding, depth_rounding, extent;
};

typedef struct gpi_rasterizer_calls {
    /* Starts a part, given a box around its vertices. False when all of that is hidden. */
    bool (*aim)(gpi_rasterizer *raster, const gp_box *bounds);
    /* Takes up to GPI_BATCH triangles. Their runs reach `resolve` later, or on `finish`. */
    void (*triangles)(gpi_rasterizer *raster, const uint32_t *elements, uint32_t count);
    void (*finish)(gpi_rasterizer *raster);
    float (*least_nearness)(const gpi_rasterizer *raster);
} gpi_rasterizer_calls;

GPI_DECLARE_KERNEL(const gpi_rasterizer_calls, gpi_rasterizer_kernels);

#endif
