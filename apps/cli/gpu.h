/* The renderer in a headless context, made when it is first needed. Each call uses the stage's
 * camera. In a build without the renderer they fail with a message. */
#ifndef CLI_GPU_H
#define CLI_GPU_H

#include "invocation.h"

/* What a picture shows on top of the scene. Start it zeroed. */
typedef struct marks {
    gp_highlight *highlights;
    gp_overlay *overlays;
    size_t highlight_count, overlay_count;
} marks;

/* False, with the reason in `run->error`, when there is no usable GL. */
bool gpu_open(invocation *run);
void gpu_close(invocation *run);

void gpu_pick(invocation *run, gp_vec2 pixel, gp_hit *hit);

/* These return the whole view, in rows from the top, for the caller to free. */
gp_id *gpu_read_ids(invocation *run, const gp_pick_options *options);
uint8_t *gpu_draw(invocation *run, const marks *marked); /* with no distortion */

/* The same for another camera, whose pixels are `scale` times finer than the picture's. */
uint8_t *gpu_draw_finer(invocation *run, const gp_camera *camera, double scale);

#endif
