/* A query over many pixels: a map or a region. */
#ifndef GPI_RASTER_SAMPLING_H
#define GPI_RASTER_SAMPLING_H

#include "query/picker.h"
#include "raster/part_ids.h"

enum { GPI_VIEWPORT_LIMIT = 65536 };

/* What all the tiles of a query have in common. */
typedef struct gpi_sampling {
    gp_picker *picker;
    gp_pick_options options;
    gpi_hit_filter filter;
    gpi_part_ids part_ids;
    double radii[2]; /* of points and of lines, in pixels; negative when they are skipped */
    bool only_blockers;
} gpi_sampling;

/* Starts a query, as gpi_picker_begin does. `sampling` must stay where it is. After a success, pass
 * it to gpi_sampling_end. */
gp_status gpi_sampling_begin(gpi_sampling *sampling, gp_picker *picker, const gp_camera *camera,
                             gp_pick_options options, double point_size, double line_width,
                             gp_error *error);

void gpi_sampling_end(gpi_sampling *sampling);

/* The radius in pixels at which a part's elements are drawn; 0 for triangles. */
static inline double gpi_sampling_radius(const gpi_sampling *sampling, const gpi_geometry *geometry)
{
    return geometry->corners == 3 ? 0 : sampling->radii[geometry->corners - 1];
}

/* Visits the parts of one kind of shape that may reach into a rectangle of pixels. */
void gpi_sampling_overlap(const gpi_sampling *sampling, gp_vec2 min, gp_vec2 max,
                          gpi_element_mask shapes, gpi_visitor *visitor);

#endif
