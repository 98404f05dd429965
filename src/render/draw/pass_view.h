/* Points a pass at the scene: culling, the depth range, and the camera's uniforms. */
#ifndef GPI_RENDER_DRAW_PASS_VIEW_H
#define GPI_RENDER_DRAW_PASS_VIEW_H

#include "hit/draw_size.h"
#include "render/draw/draw_list.h"

/* A rectangle of a camera's pixels, and how it is drawn. */
typedef struct gpi_pass_view {
    gpi_hit_filter filter;
    gp_vec2 min, max;               /* what the target shows */
    gp_vec2 wanted_min, wanted_max; /* what must be right */
    uint32_t width, height;         /* of the target */
    double point_radius, line_radius;
    bool compose, unculled;
    bool repeatable; /* no earlier frame may change a pixel */
} gpi_pass_view;

/* As gp_draw_options gives them. */
static inline void gpi_pass_view_set_sizes(gpi_pass_view *view, double point_size,
                                           double line_width)
{
    view->point_radius = gpi_point_radius(point_size);
    view->line_radius = gpi_line_radius(line_width);
}

/* Marks a list's items that are in view, fits the range to them, and sets the uniforms. Ids are
 * drawn with their rows from the top. */
void gpi_pass_view_aim(gpi_device *device, const gpi_pass_view *view, gpi_draw_list *list);

#endif
