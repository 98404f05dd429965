/* Which parts and points a query can hit. Picks, regions, snaps, maps and the id pass share it. */
#ifndef GPI_HIT_FILTER_H
#define GPI_HIT_FILTER_H

#include "hit/view_space.h"
#include "scene/material_state.h"

#include <glpick/raycast.h>

/* A query's options, with the defaults filled in. */
typedef struct gpi_hit_filter {
    gpi_view_space view;
    const gp_pick_options *options; /* never NULL */
    uint32_t flags;                 /* the gp_node_flag values that a node must have */
    const gpi_placement *only;      /* the one that it is limited to, or NULL */
    double radius;                  /* negative when points and lines are skipped */
    double blend_threshold;
    double max_distance;
    gp_plane planes[GP_SECTION_PLANES]; /* the section, in view space */
    uint32_t plane_count;
    bool cap;
    bool as_drawn; /* what is drawn as usual counts, though it lets rays pass */

    /* For the queries of raycast.h. */
    bool geometric; /* every point of a part that is not hidden counts */
    bool both_sides;
    double min_distance;
    double world_radius;          /* for points and lines; 0 skips them */
    const gp_surface_point *from; /* the point that the ray leaves, or NULL */
    double origin_rounding;       /* how far off that the ray may start */
} gpi_hit_filter;

/* Fills the rest of a filter whose `view` is set. `options` may be NULL. */
gp_status gpi_hit_filter_init(gpi_hit_filter *filter, const gp_scene *scene,
                              const gp_pick_options *options, gp_error *error);

/* Whether a point of view space is between the near and far planes, in reach, and not cut away. */
bool gpi_hit_filter_keeps(const gpi_hit_filter *filter, gp_vec3 point);

/* How a query treats a part. */
typedef struct gpi_part_filter {
    gpi_resolved_material resolved;
    bool blocks;
    bool double_sided, back_only; /* the second counts only without the first */
    /* Where `tests_alpha`, a point is hit when gpi_alpha_at is at least `least_alpha`, and its
     * element or feature is neither hidden nor too faint. */
    bool tests_alpha;
    double least_alpha;
} gpi_part_filter;

/* False when the part lets every ray through. */
bool gpi_part_filter_init(const gpi_hit_filter *filter, gpi_placement *placement,
                          const gpi_part *part, gpi_part_filter *part_filter);

/* Whether gpi_hit_filter_init would take some options without a look at the scene. */
static inline bool gpi_options_are_usual(const gp_pick_options *options)
{
    return (uint32_t)options->purpose <= GP_PURPOSE_SEE && !options->has_placement &&
           isfinite(options->radius + options->blend_threshold) && options->max_distance >= 0;
}

/* Whether a query's layers and placement let it see a placement. */
static inline bool gpi_options_allow(const gp_pick_options *options, const gpi_placement *placement)
{
    return (!options->layers || options->layers & placement->layers) &&
           (!options->has_placement || options->placement == placement->id);
}

#endif
