/* Closest points, signed distances, inside tests and overlaps. They see the scene as the rays of
 * raycast.h do, and their results too are the same to the last bit however much has been built and
 * however many threads run. A triangle with two corners in one place is left out. */
#ifndef GLPICK_PROXIMITY_H
#define GLPICK_PROXIMITY_H

#include "raycast.h"
#include "region.h"

/* Streams here hold FLOAT32 or FLOAT64. A point that is not finite finds nothing, and is outside.
 */
typedef struct gp_points {
    size_t count;
    gp_stream positions;
    gp_stream radii; /* how far to look, that distance included; without them, no limit */
    uint64_t reserved[4];
} gp_points;

/* The closest point on any triangle, line or point. Equal distances go to the last element. The
 * `positions` may be NULL, and are zero where nothing is found. */
GP_API gp_status gp_closest_point(gp_picker *picker, const gp_points *points,
                                  const gp_query_options *options, gp_surface_point *closest,
                                  gp_vec3 *positions, gp_error *error);
/* How many times the triangles wrap round each point: 1 inside a closed mesh, 0 outside it, and in
 * between near the holes of an open one. Of the options, only those that choose whole parts count.
 */
GP_API gp_status gp_winding_number(gp_picker *picker, const gp_points *points,
                                   const gp_query_options *options, double *numbers,
                                   gp_error *error);
/* Whether the winding number is further than a half from zero. */
GP_API gp_status gp_contains(gp_picker *picker, const gp_points *points,
                             const gp_query_options *options, bool *inside, gp_error *error);
/* To the closest triangle, and negative inside. Infinite, with that sign, where there is none
 * within the radius. */
GP_API gp_status gp_signed_distance(gp_picker *picker, const gp_points *points,
                                    const gp_query_options *options, double *distances,
                                    gp_error *error);

typedef enum gp_shape_kind { GP_SHAPE_SPHERE, GP_SHAPE_BOX, GP_SHAPE_CAPSULE } gp_shape_kind;

/* A solid, in world space. */
typedef struct gp_shape {
    gp_shape_kind kind;
    gp_vec3 center;     /* of a sphere or a box; one end of a capsule's axis */
    gp_vec3 end;        /* the other end */
    double radius;      /* of a sphere or a capsule */
    gp_vec3 half_sizes; /* of a box */
    gp_quat rotation;   /* of a box; zeroed means none */
    uint64_t reserved[4];
} gp_shape;

/* The objects that a shape touches, or with `elements` their triangles, lines and points. A mesh is
 * a surface here, so a shape that lies wholly inside one does not touch it. */
GP_API gp_status gp_overlap(gp_picker *picker, const gp_shape *shape, bool elements,
                            const gp_query_options *options, gp_selection *selection,
                            gp_error *error);

#endif
