/* The picks at a grid of samples one pixel apart, found together: what maps and regions share. */
#ifndef GPI_PICK_TILE_H
#define GPI_PICK_TILE_H

#include "pick/cover.h"
#include "pick/picker.h"

enum { GPI_VIEWPORT_LIMIT = 65536 };

/* What all the tiles of a query have in common. */
typedef struct gpi_sampling {
    gp_picker *picker;
    gp_pick_options options;
    gpi_rule rule;
    double radii[2]; /* of points and of lines, in pixels; negative when they are skipped */
    bool only_blockers;
} gpi_sampling;

/* Starts a query, as gpi_picker_begin does. `sampling` must stay where it is. */
gp_status gpi_sampling_begin(gpi_sampling *sampling, gp_picker *picker, const gp_camera *camera,
                             gp_pick_options options, double point_size, double line_width,
                             gp_error *error);

/* The radius in pixels at which a part's elements are drawn; 0 for triangles. */
static inline double gpi_sampling_radius(const gpi_sampling *sampling, const gpi_geometry *geometry)
{
    return geometry->corners == 3 ? 0 : sampling->radii[geometry->corners - 1];
}

/* Visits the parts of one kind of shape that may reach into a rectangle of pixels. */
void gpi_sampling_sweep(const gpi_sampling *sampling, gp_vec2 min, gp_vec2 max, gpi_shapes shapes,
                        gpi_visitor *visitor);

typedef enum gpi_cell_state {
    GPI_CELL_EMPTY = 0,
    GPI_CELL_PICKED = 1,
    GPI_CELL_BLOCKED = 2,
    GPI_CELL_IN_DOUBT = 4 /* added to the others, and only while the tile is drawn */
} gpi_cell_state;

/* A gpi_nearest in brief. */
typedef struct gpi_cell {
    double rank, winner_rank;
    gpi_placement *placement;
    const gpi_part *part;
    uint32_t element;
    float depth;
} gpi_cell;

typedef struct gpi_tile {
    gpi_cover cover;
    gpi_visitor visitor;
    const gpi_sampling *sampling;
    const gpi_cover_calls *kernels;
    gpi_surface surface;
    gp_vec2 first; /* the pixel of sample (0, 0) */
    gpi_affine from_frame;
    gpi_sight columns[GPI_TILE_WIDTH], rows[GPI_TILE_HEIGHT];
    uint32_t open_count, change_count;
    bool has_doubts;
    bool may_have_cap[GPI_TILE_SIZE]; /* set only under a rule with caps */

    /* The results, at y * GPI_TILE_WIDTH + x. Cells and contacts are not set where it is empty. */
    uint32_t hit_count;
    uint8_t states[GPI_TILE_SIZE];
    gpi_cell cells[GPI_TILE_SIZE];
    bool has_contacts;
    gpi_contact contacts[];
} gpi_tile;

/* Pass it to gpi_free. NULL when out of memory. */
gpi_tile *gpi_tile_create(const gpi_sampling *sampling, bool has_contacts);

/* Moves the tile, and empties it. It takes as many of the columns and rows as it can hold. */
void gpi_tile_begin(gpi_tile *tile, gp_vec2 first, uint32_t columns, uint32_t rows);

/* Leaves a sample empty. */
static inline void gpi_tile_close(gpi_tile *tile, int32_t x, int32_t y)
{
    tile->cover.bars[y][x] = INFINITY;
    tile->open_count--;
}

/* Only reads the index, once that is prepared. */
void gpi_tile_draw(gpi_tile *tile);

#endif
