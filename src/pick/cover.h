/* Finds, in floats, the samples of a tile where a triangle may be the nearest thing. It bounds its
 * own rounding, so it never leaves out a sample that the rule would hit. */
#ifndef GPI_PICK_COVER_H
#define GPI_PICK_COVER_H

#include "accel/index.h"

enum {
    GPI_TILE_WIDTH = 128,
    GPI_TILE_HEIGHT = 64,
    GPI_TILE_SIZE = GPI_TILE_WIDTH * GPI_TILE_HEIGHT,
    GPI_BAR_STRIDE = GPI_TILE_WIDTH + 8, /* a vector may start at any sample */
    GPI_RUNS_HELD = 256
};

/* Samples of one row, from `x` on, that a triangle may cover. */
typedef struct gpi_run {
    uint32_t element;
    uint8_t x, y;
    uint16_t mask;
} gpi_run;

/* A tile's samples lie at whole coordinates, from (0, 0). Nearness is 1 / depth, or -depth when
 * orthographic: it is linear across a triangle's picture. */
typedef struct gpi_cover gpi_cover;
struct gpi_cover {
    /* The nearness to exceed at each sample; INFINITY where a sample is not wanted. */
    float bars[GPI_TILE_HEIGHT][GPI_BAR_STRIDE];
    gpi_run runs[GPI_RUNS_HELD + GPI_TILE_SIZE / 4 + GPI_TILE_HEIGHT];
    int32_t width, height;
    bool orthographic;
    double nearest;
    void (*decide)(gpi_cover *self, uint32_t run_count);

    /* The part at hand. `to_tile` gives a vertex's x and y, times its depth unless orthographic,
     * and its depth. */
    const gpi_pose *pose;
    gpi_affine to_tile;
    float side; /* the sign of a front face's area in the tile; 0 when both sides count */

    /* Left by `aim`: the same map in floats, for vertices less `center`, and how far off it is. */
    float rows[3][4], center[3];
    float place_error, depth_error;
};

typedef struct gpi_cover_calls {
    /* Starts a part, given a box around its vertices. False when all of that is hidden. */
    bool (*aim)(gpi_cover *cover, const gp_box *bounds);
    /* Passes the runs of up to GPI_BATCH triangles to `decide`. */
    void (*triangles)(gpi_cover *cover, const uint32_t *elements, uint32_t count);
    float (*lowest_bar)(const gpi_cover *cover);
} gpi_cover_calls;

GPI_DECLARE_KERNEL(const gpi_cover_calls, gpi_cover_kernels);

#endif
