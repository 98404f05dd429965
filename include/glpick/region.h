/* Selecting by rectangle or lasso. Triangles decide, not bounding boxes or centres.
 *
 * What is visible is what is picked at the pixel centres inside the shape, or along its outline
 * when it holds none. Selecting through tests the shape against what the near, far and section
 * planes leave of each element; holes, `max_distance` and blocking parts count to the pixel. The
 * shape ends at the viewport's border. Its points must lie within 1e9 pixels. */
#ifndef GLPICK_REGION_H
#define GLPICK_REGION_H

#include "pick.h"

typedef struct gp_region_options {
    bool through;  /* also what is behind other things or faces away; else only what is visible */
    bool inside;   /* only what lies wholly inside, its hidden parts too; else whatever touches */
    bool elements; /* list triangles, lines and points; else objects */
    double point_size, line_width; /* as in gp_draw_options */
    gp_pick_options pick;
    uint64_t reserved[4];
} gp_region_options;

/* An object is a node, or one instance of it. Only a selection of elements has the last three. */
typedef struct gp_selected {
    gp_placement placement;
    int32_t node, instance;
    int32_t primitive;
    const uint32_t *elements; /* ascending */
    size_t element_count;
    uint64_t reserved[2];
} gp_selected;

/* In order of placement, node, instance and primitive. Start it zeroed. Passing it again reuses
 * its memory. */
typedef struct gp_selection {
    gp_selected *items;
    size_t count;
    uint64_t reserved[4];
} gp_selection;

/* Between two opposite corners, in pixels. */
GP_API gp_status gp_select_rect(gp_picker *picker, const gp_camera *camera, gp_vec2 corner,
                                gp_vec2 opposite, const gp_region_options *options,
                                gp_selection *selection, gp_error *error);

/* Inside a closed polygon of 1 to 2^20 points, by the even-odd rule. */
GP_API gp_status gp_select_lasso(gp_picker *picker, const gp_camera *camera, const gp_vec2 *points,
                                 size_t count, const gp_region_options *options,
                                 gp_selection *selection, gp_error *error);

GP_API void gp_selection_free(gp_selection *selection);

#endif
