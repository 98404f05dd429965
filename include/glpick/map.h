/* Maps: the pick at the centre of every pixel, with no GPU. */
#ifndef GLPICK_MAP_H
#define GLPICK_MAP_H

#include "pick.h"

/* The caller's arrays, of the camera's height x width, in rows from the top. NULL leaves a layer
 * out. Where nothing is hit, integers are -1 and floats 0. */
typedef struct gp_map_layers {
    int32_t *object; /* an index into gp_scene_objects */
    int32_t *placement, *node, *instance, *primitive, *element, *material;
    float *depth;     /* along the view axis */
    double *position; /* xyz in world space */
    float *normal;    /* xyz in world space */
    float *uv;
    float *smooth_normal; /* as in a hit */
    double *barycentric;  /* the weights of the element's three vertices; 0 on a cap */
    uint64_t reserved[8 - sizeof(void *) / 4];
} gp_map_layers;

typedef struct gp_map_options {
    double point_size, line_width; /* as in gp_draw_options; a negative pick.radius skips both */
    gp_pick_options pick;          /* maps heed visibility alone, whatever its `purpose` */
    uint64_t reserved[4];
} gp_map_options;

/* Runs on the picker's threads. The result does not depend on their number. The camera's width
 * and height must be whole numbers, at most 65,536. */
GP_API gp_status gp_map(gp_picker *picker, const gp_camera *camera, const gp_map_options *options,
                        const gp_map_layers *layers, gp_error *error);

#endif
