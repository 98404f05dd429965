/* Snapping, measuring and dragging. */
#ifndef GLPICK_MEASURE_H
#define GLPICK_MEASURE_H

#include "pick.h"

typedef enum gp_snap_kind {
    GP_SNAP_NONE = 0,
    GP_SNAP_VERTEX = 1,
    GP_SNAP_MIDPOINT = 2,
    GP_SNAP_EDGE = 4,
    GP_SNAP_SURFACE = 8 /* nothing was in reach: the plain pick */
} gp_snap_kind;

typedef struct gp_snap_options {
    double radius;  /* pixels; 0 means 10 */
    uint32_t kinds; /* a sum of gp_snap_kind values; 0 means all */
    double angle;   /* triangles that bend less than this share no edge; 0 means 1 degree */
    gp_pick_options pick;
    uint64_t reserved[4];
} gp_snap_options;

typedef struct gp_snapped {
    gp_snap_kind kind;
    gp_hit hit;      /* at the snapped point */
    gp_vec2 pixel;   /* where that is seen */
    gp_vec3 edge[2]; /* the ends of the edge, for a midpoint or an edge */
    uint64_t reserved[4];
} gp_snapped;

/* The nearest visible vertex in reach, else edge midpoint, else point on an edge. */
GP_API gp_status gp_snap(gp_picker *picker, const gp_camera *camera, gp_vec2 pixel,
                         const gp_snap_options *options, gp_snapped *snapped, gp_error *error);

GP_API double gp_measure_distance(gp_vec3 from, gp_vec3 to);

/* The angle at `corner`, from 0 to pi. */
GP_API double gp_measure_angle(gp_vec3 from, gp_vec3 corner, gp_vec3 to);

/* Where a pixel's ray meets a plane. False when it runs along it or away from it. */
GP_API bool gp_drag_on_plane(const gp_camera *camera, gp_vec2 pixel, gp_plane plane,
                             gp_vec3 *point);

/* The point of an axis nearest to a pixel's ray. False when the axis points at the eye. */
GP_API bool gp_drag_on_axis(const gp_camera *camera, gp_vec2 pixel, gp_ray axis, gp_vec3 *point);

#endif
