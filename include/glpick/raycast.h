/* Rays in batches, for visibility, lidar and the like.
 *
 * These queries see every part that is not hidden, in its current pose, from both sides and
 * whatever its alpha or the section. They are watertight, and their results are the same to the
 * last bit however much has been built and however many threads run. */
#ifndef GLPICK_RAYCAST_H
#define GLPICK_RAYCAST_H

#include "geometry.h"
#include "pick.h"

/* A point on an element: where a ray hits, or what is closest. Where there is none, `kind` is
 * GP_HIT_NONE, `distance` is INFINITY and every index is GP_NONE. This struct never grows. */
typedef struct gp_surface_point {
    double distance; /* in world units */
    uint64_t user_id;
    gp_placement placement;
    int32_t node, instance, primitive, element;
    float u, v;   /* the weights of the element's second and third vertices */
    uint8_t kind; /* a gp_hit_kind */
    bool back_face;
    uint8_t reserved[2];
} gp_surface_point;

/* Streams here hold FLOAT32 or FLOAT64. A ray that is not finite or has no direction is a miss, and
 * so is one whose far limit is not beyond its near one. */
typedef struct gp_rays {
    size_t count;
    gp_stream origins, directions; /* a direction need not have unit length */
    /* Distances from the origin, both included. Without them, 0 and no limit. */
    gp_stream near_limits, far_limits;
    /* Optional, one for each ray: the point that it leaves. The ray then hits neither that element
     * nor any other surface that its origin lies on, to within rounding. gp_raycast may write its
     * hits over these. */
    const gp_surface_point *from;
    uint64_t reserved[4];
} gp_rays;

typedef struct gp_query_options {
    /* Its `layers`, `placement`, `include_hidden` and `filter` always count. The filter may be
     * called from several threads. */
    gp_pick_options pick;
    bool as_picked;  /* follows all of a pick's rules: sides, alpha, flags, presence, the section */
    bool heed_sides; /* follows only its rule on sides */
    /* Above 0, rays also hit the lines and points that they pass within this distance, in world
     * units. Those count as nearer by as much, so that they win over a surface that they lie on. */
    double radius;
    uint32_t threads; /* the most to use; 0 means all of the picker's */
    uint64_t reserved[8];
} gp_query_options;

/* Each writes one result for each ray. Surfaces that tie go to the last, as in a pick. */
GP_API gp_status gp_raycast(gp_picker *picker, const gp_rays *rays, const gp_query_options *options,
                            gp_surface_point *hits, gp_error *error);
/* Whether each ray hits anything, which is quicker to find. A part that blocks counts. */
GP_API gp_status gp_raycast_any(gp_picker *picker, const gp_rays *rays,
                                const gp_query_options *options, bool *hits, gp_error *error);
/* How many hits gp_raycast_all would list. */
GP_API gp_status gp_raycast_count(gp_picker *picker, const gp_rays *rays,
                                  const gp_query_options *options, uint32_t *counts,
                                  gp_error *error);

/* The hits of ray i are items[offsets[i]] up to items[offsets[i + 1]]. Start it zeroed. Passing it
 * again reuses its memory. */
typedef struct gp_ray_hits {
    gp_surface_point *items;
    size_t count;
    size_t *offsets;
    uint64_t reserved[4];
} gp_ray_hits;

/* Every hit, nearest first. An edge that an object's triangles share counts once. */
GP_API gp_status gp_raycast_all(gp_picker *picker, const gp_rays *rays,
                                const gp_query_options *options, gp_ray_hits *hits,
                                gp_error *error);
GP_API void gp_ray_hits_free(gp_ray_hits *hits);

/* The caller's arrays, with an item for each point. NULL leaves one out. */
typedef struct gp_surface_attributes {
    gp_vec3 *positions;
    gp_vec3 *normals, *smooth_normals; /* on the side that was hit, as in gp_hit */
    gp_vec2 *uvs;
    int64_t *feature_ids; /* -1 where there is none */
    uint64_t reserved[8];
} gp_surface_attributes;

/* Looks up more about points that were found, in the current pose. A miss gives zeros. */
GP_API gp_status gp_surface_describe(gp_picker *picker, const gp_surface_point *points,
                                     size_t count, const gp_surface_attributes *attributes,
                                     gp_error *error);

#endif
