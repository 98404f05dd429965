/* Cuts an element into cells: convex parts of it that have one feature id. */
#ifndef GPI_MODEL_FEATURE_CELLS_H
#define GPI_MODEL_FEATURE_CELLS_H

#include "model/features.h"

enum { GPI_CELL_CORNERS = 12 };

/* Its corners are barycentric weights. */
typedef struct gpi_cell {
    gp_vec3 corners[GPI_CELL_CORNERS];
    uint32_t count;
} gpi_cell;

/* Ids are as they are stored: see features.h. */
typedef struct gpi_cell_walk gpi_cell_walk;
struct gpi_cell_walk {
    const gp_model *model;
    const gpi_features *set;
    const gpi_geometry *geometry;
    const double *morph_weights;
    bool (*wants)(gpi_cell_walk *walk, int64_t id); /* asked before a cell is worked out */
    void (*take)(gpi_cell_walk *walk, int64_t id, const gpi_cell *cell);
    uint64_t texels; /* read so far */
};

/* False, with no cell taken, once a texture has repeated more often than a walk has time for. */
bool gpi_walk_cells(gpi_cell_walk *walk, uint32_t element);

#endif
