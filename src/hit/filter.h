/* The one rule for what is hit. Picks, drills, regions, snaps, maps and the id pass go through it.
 */
#ifndef GPI_HIT_FILTER_H
#define GPI_HIT_FILTER_H

#include "hit/view_space.h"
#include "scene/material_state.h"

/* A query's options, with the defaults filled in. */
typedef struct gpi_hit_filter {
    gpi_view_space frame;
    const gp_pick_options *options; /* never NULL */
    uint32_t flags;                 /* the gp_node_flag values that a node must have */
    double radius;                  /* negative when points and lines are skipped */
    double blend_threshold;
    double max_distance;
    gp_plane planes[GP_SECTION_PLANES]; /* the section, in the frame */
    uint32_t plane_count;
    bool cap;
} gpi_hit_filter;

/* Fills the rest of a rule whose `frame` is set. `options` may be NULL. */
gp_status gpi_hit_filter_init(gpi_hit_filter *rule, const gp_scene *scene,
                              const gp_pick_options *options, gp_error *error);

/* How a query treats a part. */
typedef struct gpi_part_filter {
    gpi_resolved_material look;
    bool blocks;
    bool double_sided;
    /* Where `tests_alpha`, a spot is hit when gpi_alpha_at is at least `least_alpha`. */
    bool tests_alpha;
    double least_alpha;
} gpi_part_filter;

/* False when the part lets every ray through. */
bool gpi_part_filter_init(const gpi_hit_filter *rule, gpi_placement *placement,
                          const gpi_part *part, gpi_part_filter *treatment);

/* The base colour factor's alpha, times COLOR_0's, times the texture's. */
double gpi_alpha_at(const gp_model *model, const gpi_geometry *geometry,
                    const gpi_resolved_material *look, uint32_t element, const double weights[3]);

/* A part, ready to be tested. */
typedef struct gpi_surface {
    const gpi_hit_filter *rule;
    const gpi_posed_part *posed;
    gpi_part_filter treatment;
    gpi_affine to_frame; /* for the results of gpi_pose_vertex */
    bool reversed;       /* its front faces have a negative gpi_edge_weights sum */
} gpi_surface;

/* False when the part lets every ray through. */
bool gpi_surface_init(gpi_surface *surface, const gpi_hit_filter *rule,
                      const gpi_posed_part *posed);

/* An element's three vertices in the frame. */
void gpi_surface_corners(const gpi_surface *surface, uint32_t element, gp_vec3 corners[3]);

/* Where a ray meets an element. */
typedef struct gpi_intersection {
    gpi_placement *placement; /* NULL for none */
    const gpi_part *part;
    gp_hit_kind kind;
    uint32_t element;
    double rank;   /* orders intersections: a triangle's depth, or what stands for it */
    gp_vec3 point; /* in the frame */
    double weights[3];
    bool back_face, blocks;
    gp_vec3 normal; /* a cap's, in world space */
} gpi_intersection;

/* The weights of a triangle's corners on a ray, not yet divided by their sum. Two triangles get
 * exactly opposite values for an edge that they share, so no ray slips between them (Woop, Benthin
 * and Wald 2013). False when the ray passes outside. */
GPI_INLINE bool gpi_edge_weights(const gpi_sheared_ray *sight, const gp_vec3 corners[3],
                                 double weights[3])
{
    double x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = corners[i].x - (sight->x0 + sight->dx * corners[i].z);
        y[i] = corners[i].y - (sight->y0 + sight->dy * corners[i].z);
    }
    double a = weights[0] = x[1] * y[2] - y[1] * x[2];
    double b = weights[1] = x[2] * y[0] - y[2] * x[0];
    double c = weights[2] = x[0] * y[1] - y[0] * x[1];
    if (((a > 0) & (b > 0) & (c > 0)) | ((a < 0) & (b < 0) & (c < 0))) return true;
    if (!(((a >= 0) & (b >= 0) & (c >= 0)) | ((a <= 0) & (b <= 0) & (c <= 0)))) return false;
    /* Seen edge on, a weight can round to zero far from the triangle. */
    return a + b + c != 0 && gpi_min(gpi_min(x[0], x[1]), x[2]) <= 0 &&
           gpi_max(gpi_max(x[0], x[1]), x[2]) >= 0 && gpi_min(gpi_min(y[0], y[1]), y[2]) <= 0 &&
           gpi_max(gpi_max(y[0], y[1]), y[2]) >= 0;
}

/* A triangle with no area that passes through the eye meets every ray there, with weights that are
 * all rounding, and would give any depth. */
GPI_INLINE bool gpi_is_needle_past_eye(const gp_vec3 corners[3])
{
    if (gpi_min(gpi_min(corners[0].z, corners[1].z), corners[2].z) > 0) return false;
    gp_vec3 u = gpi_sub(corners[1], corners[0]), v = gpi_sub(corners[2], corners[0]);
    return gpi_largest(gpi_cross(u, v)) < 0x1p-50 * gpi_largest(u) * gpi_largest(v);
}

/* The depth at which a ray crosses a triangle's plane, and the `factor` that makes the weights sum
 * to 1: its sign tells the side. False when the ray passes outside. */
GPI_INLINE bool gpi_crossing_depth(const gpi_sheared_ray *sight, const gp_vec3 corners[3],
                                   double weights[3], double *factor, double *depth)
{
    if (!gpi_edge_weights(sight, corners, weights) || gpi_is_needle_past_eye(corners)) return false;
    *factor = 1 / (weights[0] + weights[1] + weights[2]);
    *depth = (weights[0] * corners[0].z + weights[1] * corners[1].z + weights[2] * corners[2].z) *
             *factor;
    return isfinite(*depth);
}

/* From the eye, or from its plane when orthographic. */
double gpi_view_space_distance(const gpi_view_space *frame, gp_vec3 point);

/* Whether a point of the frame is between the near and far planes, in reach, and not cut away. */
bool gpi_hit_filter_keeps(const gpi_hit_filter *rule, gp_vec3 point);

/* Geometry alone: where a ray crosses a triangle, from either side and at any depth. */
bool gpi_intersect_triangle(const gpi_surface *surface, const gpi_sheared_ray *sight,
                            uint32_t element, const gp_vec3 corners[3],
                            gpi_intersection *intersection);

/* Sides, clipping and alpha. */
bool gpi_surface_accepts(const gpi_surface *surface, const gpi_intersection *intersection);

/* A stretch of a segment, as shares of the way along it. */
typedef struct gpi_span {
    double from, to;
} gpi_span;

/* Keeps where a function that goes from `start` to `end` is not negative. */
static inline void gpi_span_cut(gpi_span *kept, double start, double end)
{
    if (start >= 0 && end >= 0) return;
    if (start >= 0) kept->to = gpi_min(kept->to, start / (start - end));
    else if (end >= 0) kept->from = gpi_max(kept->from, start / (start - end));
    else kept->to = -1;
}

/* Finds the spot of a segment, within what clipping leaves of it, that is nearest to a pixel on
 * screen. Returns how far that is in pixels, or infinity when nothing is left. */
double gpi_nearest_on_screen(const gpi_hit_filter *rule, gp_vec2 pixel, gp_vec3 start, gp_vec3 end,
                             double *share);

/* The whole test of a point or a line, within `radius` pixels. */
bool gpi_intersect_point_or_line(const gpi_surface *surface, gp_vec2 pixel, double radius,
                                 uint32_t element, const gp_vec3 corners[3],
                                 gpi_intersection *intersection);

/* How deep a point or a line can lie and still have this rank. */
double gpi_deepest_point_or_line(const gp_camera *camera, double radius, double rank);

/* For an element that the id buffer named: its spot nearest to a pixel, with no test at all. */
void gpi_nearest_on_element(const gpi_surface *surface, gp_vec2 pixel, uint32_t element,
                            gpi_intersection *intersection);

static inline gp_vec3 gpi_blend(const gp_vec3 corners[3], gp_vec3 weights)
{
    gp_vec3 sum = gpi_add_scaled(gpi_scale(corners[0], weights.x), corners[1], weights.y);
    return gpi_add_scaled(sum, corners[2], weights.z);
}

/* The spot of an element that has these weights, as a camera sees it, with no test at all. */
void gpi_point_on_element(const gpi_surface *surface, uint32_t element, const gp_vec3 *corners,
                          gp_vec3 weights, gpi_intersection *intersection);

#define GPI_TIE_SHARE 1e-6

/* The greatest rank that ties with this one. */
static inline double gpi_tie_limit(double rank)
{
    return rank + fabs(rank) * GPI_TIE_SHARE;
}

/* Whether `a` comes after `b` in placement, node, instance, primitive and element. */
static inline bool gpi_intersection_is_later(const gpi_intersection *a, const gpi_intersection *b)
{
    if (a->placement != b->placement) return a->placement->id > b->placement->id;
    return a->part != b->part ? a->part > b->part : a->element > b->element;
}

/* Finds the last of the intersections that tie with the nearest, in whatever order they come. */
typedef struct gpi_nearest {
    gpi_intersection winner;
    double rank; /* of the nearest; start it at INFINITY */
    /* An intersection that was passed over may win after all: clear `winner`, keep `rank`, and
     * offer them all again. */
    bool in_doubt;
} gpi_nearest;

void gpi_nearest_offer(gpi_nearest *nearest, const gpi_intersection *intersection);

/* An intersection's element, read once for any number of its spots. */
typedef struct gpi_element {
    gpi_pose pose;
    uint32_t vertices[3];
    gp_vec3 corners[3]; /* before `pose.to_world` */
} gpi_element;

void gpi_element_init(gpi_element *element, const gpi_intersection *intersection);

/* These are in world space, and not for caps. Only a triangle has a normal. */
gp_vec3 gpi_element_position(const gpi_element *element, const double weights[3]);
gp_vec3 gpi_element_normal(const gpi_element *element, bool back_face);

/* False, with `uv` left alone, where there is none. */
bool gpi_element_uv(const gpi_element *element, const double weights[3], gp_vec2 *uv);

/* A miss where the intersection has no placement or blocks. */
void gpi_hit_fill(const gpi_hit_filter *rule, const gpi_intersection *intersection, gp_hit *hit);

#endif
