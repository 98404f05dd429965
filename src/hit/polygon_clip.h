/* Cutting an element down to what lies within planes, in a camera's view space. */
#ifndef GPI_HIT_POLYGON_CLIP_H
#define GPI_HIT_POLYGON_CLIP_H

#include "hit/intersect.h"

enum {
    GPI_WINDOW_PLANES = 4,
    GPI_CLIP_PLANES = GP_SECTION_PLANES + 2,
    GPI_POLYGON_CAPACITY = 3 + GPI_WINDOW_PLANES + GPI_CLIP_PLANES /* each plane adds at most one */
};

/* Convex; a point or a line has one or two corners. */
typedef struct gpi_polygon {
    gp_vec3 corners[GPI_POLYGON_CAPACITY];
    uint32_t count;
} gpi_polygon;

/* False when a vertex is not finite. */
bool gpi_surface_polygon(const gpi_surface *surface, uint32_t element, gpi_polygon *polygon);

/* The near, far and section planes. Returns their number. */
uint32_t gpi_hit_filter_planes(const gpi_hit_filter *filter, gp_plane planes[GPI_CLIP_PLANES]);

/* The sides of the space that is seen in a rectangle of pixels, moved out by `margin` pixels. */
void gpi_window_planes(const gp_camera *camera, gp_vec2 min, gp_vec2 max, double margin,
                       gp_plane planes[GPI_WINDOW_PLANES]);

/* Keeps what is on the positive side of every plane. Returns whether it cut anything. */
bool gpi_polygon_clip(gpi_polygon *polygon, const gp_plane *planes, uint32_t count);

/* 1 or -1 for a box that is clear of a plane, by more than any rounding or tie; else 0. */
int gpi_box_side(gp_box box, gp_plane plane);

#endif
