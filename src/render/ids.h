/* The id passes, and the way from an id to a hit. */
#ifndef GPI_RENDER_IDS_H
#define GPI_RENDER_IDS_H

#include "render/renderer.h"

/* A pixel of the id buffer, as ids.glsl writes it. */
typedef struct gpi_id {
    uint32_t part; /* in its placement, plus 1; 0 where nothing is hit */
    uint32_t element;
    float depth;
    uint32_t placement; /* times 2, plus 1 for a cap */
} gpi_id;

/* One pixel that is asked about. */
typedef struct gpi_question {
    gpi_shot shot;
    gp_id_pass pass;
    gp_vec2 pixel; /* the centre of the one asked for, in the pass over the whole view */
    bool in_view;
} gpi_question;

gp_status gpi_question_init(gpi_question *question, const gp_renderer *renderer,
                            const gp_camera *camera, gp_vec2 pixel,
                            const gp_gpu_pick_options *options, gp_error *error);

/* Draws, and reads the gpi_id into `id`: an offset when a pixel pack buffer is bound. */
gp_status gpi_question_ask(gp_renderer *renderer, const gpi_question *question, void *id);

/* Visits what may be drawn within `reach` pixels of a question's. */
gp_status gpi_question_sweep(gp_renderer *renderer, const gpi_question *question, double reach,
                             gpi_visitor *visitor);

/* The exact hit on an element that the id buffer names, or on its cap. */
void gpi_hit_on(const gpi_surface *surface, gp_vec2 pixel, uint32_t element, bool cap, gp_hit *hit);

void gpi_miss(gp_hit *hit);

#endif
