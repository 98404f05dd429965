/* The shape of a region, in pixels: a closed polygon, filled by the even-odd rule. */
#ifndef GPI_RASTER_OUTLINE_H
#define GPI_RASTER_OUTLINE_H

#include "base/memory.h"

enum { GPI_OUTLINE_LIMIT = 1 << 20 };

typedef struct gpi_outline {
    const gp_vec2 *points; /* borrowed */
    uint32_t count;
    gp_vec2 min, max;
    bool is_rectangle; /* it fills its bounds, the border included */
    /* The edges that reach into each of some horizontal bands. */
    uint32_t band_count;
    double bands_per_pixel;
    uint32_t *band_starts, *band_edges;
} gpi_outline;

void gpi_bound_pixels(const gp_vec2 *points, uint32_t count, gp_vec2 *min, gp_vec2 *max);

/* Takes 1 to GPI_OUTLINE_LIMIT finite points. False when out of memory. */
bool gpi_outline_init(gpi_outline *outline, gpi_memory *memory, const gp_vec2 *points,
                      uint32_t count, bool is_rectangle);
void gpi_outline_free(gpi_outline *outline);

bool gpi_outline_holds(const gpi_outline *outline, gp_vec2 point);

/* The same for a row of points, one pixel apart from `first` on. Returns how many it holds. */
uint32_t gpi_outline_holds_row(const gpi_outline *outline, gp_vec2 first, uint32_t count,
                               bool *held);

typedef enum gpi_overlap { GPI_APART, GPI_TOUCHING, GPI_WITHIN } gpi_overlap;

/* Where a convex polygon, line or point lies once it is thickened by `radius`. Unless it is apart,
 * `witness` is a point of both. */
gpi_overlap gpi_outline_overlap(const gpi_outline *outline, const gp_vec2 *corners, uint32_t count,
                                double radius, gp_vec2 *witness);

#endif
