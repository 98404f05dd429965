/* Optical flow: where the surface under each pixel of a map has gone. */
#ifndef GLPICK_FLOW_H
#define GLPICK_FLOW_H

#include "distortion.h"

/* The caller's arrays, of the earlier map's size. NULL leaves a layer out. */
typedef struct gp_flow_layers {
    /* x and y from the pixel's centre to where its surface point is seen now, in pixels. It is 0
     * where nothing was hit, and NaN for a cap, a part that is gone or a point behind the eye. */
    float *flow;
    uint8_t *visible; /* 1 where that point is in view now, with nothing before it; else 0 */
    uint64_t reserved[4];
} gp_flow_layers;

/* Make a map, move and pose the scene, then call this with the later camera. It follows each point
 * on its own element, so it is exact under skins and morphs. `earlier` needs its placement, node,
 * instance, primitive, element and barycentric layers. `distortion` is the later lens, or NULL. */
GP_API gp_status gp_map_flow(gp_picker *picker, const gp_map_layers *earlier, uint32_t width,
                             uint32_t height, const gp_camera *camera,
                             const gp_distortion *distortion, const gp_map_options *options,
                             const gp_flow_layers *layers, gp_error *error);

#endif
