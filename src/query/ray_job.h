/* What the ray kernels are given, and what they find. */
#ifndef GPI_QUERY_RAY_JOB_H
#define GPI_QUERY_RAY_JOB_H

#include "accel/state.h"
#include "hit/filter.h"
#include "query/world_ray.h"

/* What all the rays of a call have in common. */
typedef struct gpi_ray_job {
    const gpi_accel *accel;
    const gp_pick_options *options;
    const gpi_hit_filter *filter; /* NULL stands for a pick's, with these options */
    uint32_t plain;               /* the gpi_static_flag that spares a part the filter, or 0 */
    uint32_t any_side;            /* sides that count whatever a part shows */
    double max_distance;
} gpi_ray_job;

/* False unless the static BVH holds every triangle, and is up to date. */
GPI_INLINE bool gpi_ray_job_start(gpi_ray_job *job, const gpi_accel *accel,
                                  const gp_pick_options *options, bool geometric, bool both_sides)
{
    bool is_plain = !options->filter && !options->has_placement && !options->through_glass &&
                    options->blend_threshold <= 1;
    *job = (gpi_ray_job){
        .accel = accel,
        .options = options,
        .plain = !is_plain   ? 0
                 : geometric ? GPI_STATIC_SEEN
                             : GPI_STATIC_SOLID,
        .any_side = both_sides || options->back_faces ? GPI_STATIC_FRONT | GPI_STATIC_BACK : 0,
        .max_distance = options->max_distance == 0 ? INFINITY : options->max_distance};
    return accel->static_bvh.nodes && !accel->static_bvh.styles_are_stale &&
           !(accel->sets[GPI_LOOSE].count | accel->sets[GPI_DYNAMIC].count) &&
           (geometric || !accel->scene->section.plane_count);
}

static inline bool gpi_ray_job_init(gpi_ray_job *job, const gpi_accel *accel,
                                    const gpi_hit_filter *filter)
{
    bool usable =
        gpi_ray_job_start(job, accel, filter->options, filter->geometric, filter->both_sides);
    job->filter = filter;
    return usable && !(filter->world_radius > 0 && accel->scene->point_or_line_placements);
}

/* A triangle that a ray hits. */
typedef struct gpi_ray_crossing {
    const gpi_static_part *part;
    const gpi_triangle_block *block;
    int triangle;
    bool back_face;
    double depth, factor;
    double tolerance;  /* no less than that of hit/tie.h */
    double weights[4]; /* three, not yet times `factor` */
} gpi_ray_crossing;

typedef enum gpi_ray_outcome { GPI_RAY_MISSES, GPI_RAY_HITS, GPI_RAY_UNDECIDED } gpi_ray_outcome;

/* Rays `first` up to `end`, and where their results go: one of `nearest` and `any`. */
typedef struct gpi_ray_range {
    const gpi_ray_readers *rays;
    size_t first, end;
    gp_surface_point *nearest;
    bool *any;
    void (*hand_back)(void *context, size_t ray);
    void *context;
} gpi_ray_range;

#endif
