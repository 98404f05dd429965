/* Casts one ray, and hands over each intersection that the rule accepts. */
#ifndef GPI_QUERY_CAST_H
#define GPI_QUERY_CAST_H

#include "query/picker.h"

typedef struct gpi_cast gpi_cast;
struct gpi_cast {
    gpi_visitor visitor;
    const gpi_hit_filter *rule;
    gpi_sheared_ray sight;
    gp_vec2 pixel; /* when the rule has a camera */
    /* Takes an intersection, and may lower `last_rank`: nothing that ranks beyond it is wanted. */
    void (*take)(gpi_cast *cast, const gpi_intersection *intersection);
    double last_rank;
    gpi_surface surface;
};

/* Each starts a query: checks the arguments, syncs the index, and aims the cast. */
gp_status gpi_cast_at_pixel(gp_picker *picker, const gp_camera *camera, gp_vec2 pixel,
                            const gp_pick_options *options, gpi_hit_filter *rule, gpi_cast *cast,
                            gp_error *error);
gp_status gpi_cast_along_ray(gp_picker *picker, gp_ray ray, const gp_pick_options *options,
                             gpi_hit_filter *rule, gpi_cast *cast, gp_error *error);

static inline void gpi_cast_aim(gpi_cast *cast, const gpi_hit_filter *rule, gp_vec2 pixel)
{
    cast->rule = rule;
    cast->pixel = pixel;
    cast->sight = gpi_pixel_ray(rule->frame.camera, pixel);
}

static inline bool gpi_cast_is_in_view(const gpi_cast *cast)
{
    const gp_camera *camera = cast->rule->frame.camera;
    return !camera || gpi_pixel_is_in_view(camera, cast->pixel);
}

/* `take` and `last_rank` must be set. */
void gpi_cast_run(gp_picker *picker, gpi_cast *cast);

#endif
