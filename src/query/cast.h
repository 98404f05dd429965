/* Casts one ray, and hands over each intersection that the filter accepts. */
#ifndef GPI_QUERY_CAST_H
#define GPI_QUERY_CAST_H

#include "hit/intersect.h"
#include "query/picker.h"

typedef struct gpi_cast gpi_cast;
struct gpi_cast {
    gpi_visitor visitor;
    const gpi_hit_filter *filter;
    gpi_sheared_ray ray;
    gp_vec2 pixel; /* when the filter has a camera */
    /* Takes an intersection, and may lower `max_sort_depth`: nothing that sorts beyond it is
     * wanted. */
    void (*take)(gpi_cast *cast, const gpi_intersection *intersection);
    double max_sort_depth;
    gpi_surface surface;
};

/* Each starts a query: checks the arguments, syncs the accel, and aims the cast. */
gp_status gpi_cast_at_pixel(gp_picker *picker, const gp_camera *camera, gp_vec2 pixel,
                            const gp_pick_options *options, gpi_hit_filter *filter, gpi_cast *cast,
                            gp_error *error);
gp_status gpi_cast_along_ray(gp_picker *picker, gp_ray ray, const gp_pick_options *options,
                             gpi_hit_filter *filter, gpi_cast *cast, gp_error *error);

static inline void gpi_cast_aim(gpi_cast *cast, const gpi_hit_filter *filter, gp_vec2 pixel)
{
    cast->filter = filter;
    cast->pixel = pixel;
    cast->ray = gpi_pixel_ray(filter->view.camera, pixel);
}

static inline bool gpi_cast_is_in_view(const gpi_cast *cast)
{
    const gp_camera *camera = cast->filter->view.camera;
    return !camera || gpi_pixel_is_in_view(camera, cast->pixel);
}

/* `take` and `max_sort_depth` must be set. */
void gpi_cast_run(gp_picker *picker, gpi_cast *cast);

#endif
