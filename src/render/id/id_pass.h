/* The id passes, and the way from an id to a hit. */
#ifndef GPI_RENDER_ID_ID_PASS_H
#define GPI_RENDER_ID_ID_PASS_H

#include "render/renderer.h"

/* A pixel of the id buffer, as ids.glsl writes it. */
typedef struct gpi_id {
    uint32_t part; /* in its placement, plus 1; 0 where nothing is hit */
    uint32_t element;
    float depth;
    uint32_t placement; /* times 2, plus 1 for a cap */
} gpi_id;

/* One pixel that is asked about. */
typedef struct gpi_id_request {
    gpi_pass_view view;
    gp_id_pass pass;
    gp_vec2 pixel; /* the centre of the one asked for, in the pass over the whole view */
    bool in_view;
} gpi_id_request;

gp_status gpi_id_request_init(gpi_id_request *request, const gp_renderer *renderer,
                              const gp_camera *camera, gp_vec2 pixel,
                              const gp_gpu_pick_options *options, gp_error *error);

/* Draws, and reads the gpi_id into `id`: an offset when a pixel pack buffer is bound. */
gp_status gpi_id_request_draw(gp_renderer *renderer, const gpi_id_request *request, void *id);

/* Visits what may be drawn within `reach` pixels of a request's. */
gp_status gpi_id_request_overlap(gp_renderer *renderer, const gpi_id_request *request, double reach,
                                 gpi_visitor *visitor);

/* The exact hit on an element that the id buffer names, or on its cap. */
void gpi_hit_on(const gpi_surface *surface, gp_vec2 pixel, uint32_t element, bool cap, gp_hit *hit);

void gpi_miss(gp_hit *hit);

/* Leaves the id target bound. */
gp_status gpi_draw_view_ids(gp_renderer *renderer, const gpi_pass_view *view);

/* The same into another target. */
gp_status gpi_draw_ids(gp_renderer *renderer, gpi_framebuffer *target, const gpi_pass_view *view);

#endif
