/* Which of several intersections wins.
 *
 * Each stands for an interval of depth: where the ray could meet its surface, given the rounding of
 * its float vertices. It is hidden when another's interval lies wholly in front of its own, and the
 * last in order among the rest wins. So the order in which they are found does not matter. */
#ifndef GPI_HIT_TIE_H
#define GPI_HIT_TIE_H

#include "hit/intersection.h"
#include "hit/view_space.h"

/* How far rounding may have moved a part's vertices. */
typedef struct gpi_rounding {
    gpi_affine error;   /* from the magnitudes of local coordinates to distances along world axes */
    gpi_affine normals; /* the cofactors of `to_world` */
} gpi_rounding;

void gpi_rounding_init(gpi_rounding *rounding, const gpi_pose *pose, gp_vec3 eye);

/* Along each world axis. `local` is an element's vertices, before `to_world`. */
GPI_INLINE gp_vec3 gpi_element_rounding(const gpi_rounding *rounding, const gp_vec3 local[3])
{
    gp_vec3 a = gpi_abs(local[0]), b = gpi_abs(local[1]), c = gpi_abs(local[2]);
    gp_vec3 reach = {gpi_max(gpi_max(a.x, b.x), c.x), gpi_max(gpi_max(a.y, b.y), c.y),
                     gpi_max(gpi_max(a.z, b.z), c.z)};
    return gpi_affine_point(&rounding->error, reach);
}

/* Along a triangle's normal, times twice its area. Times the magnitude of gpi_crossing_depth's
 * factor, which is 1 / dot(cross of the edges, the ray's direction), it is a tolerance in depth. */
GPI_INLINE double gpi_triangle_rounding(const gpi_rounding *rounding, const gp_vec3 local[3])
{
    gp_vec3 normal = gpi_cross(gpi_sub(local[1], local[0]), gpi_sub(local[2], local[0]));
    normal = gpi_abs(gpi_affine_vector(&rounding->normals, normal));
    return gpi_max(gpi_dot(normal, gpi_element_rounding(rounding, local)), 0);
}

/* An interval reaches toward the eye by at most this share of the depth, so that a search can stop.
 * Away from the eye it has no limit, which keeps ties whole when they are seen from close by. */
#define GPI_TIE_SHARE 0x1p-13

/* No tolerance is less than this share of the depth. */
#define GPI_SURE_TIE_SHARE 0x1p-46

GPI_INLINE gpi_interval gpi_tie_interval(const gpi_view_space *view, double depth, double tolerance)
{
    double most = (fabs(depth) + view->extent) * GPI_TIE_SHARE;
    return (gpi_interval){depth - gpi_min(tolerance, most), depth + tolerance};
}

/* The greatest depth whose interval can reach forward to `back`. */
GPI_INLINE double gpi_tie_limit(const gpi_view_space *view, double back)
{
    return back + (fabs(back) + view->extent) * (1.001 * GPI_TIE_SHARE);
}

/* What the intervals that were offered so far leave open. */
typedef struct gpi_tie {
    gpi_interval least;  /* the least front and the least back */
    double winner_front; /* INFINITY while there is no winner */
    /* One that was passed over may win after all: start again from `least.back`, and offer them all
     * once more. */
    bool in_doubt;
} gpi_tie;

/* What lies wholly behind `back` is hidden from the start. */
static inline gpi_tie gpi_tie_start(double back)
{
    return (gpi_tie){{INFINITY, back}, INFINITY, false};
}

/* True when the offered one is now the winner. `is_later` compares it with the winner, if any. */
GPI_INLINE bool gpi_tie_offer(gpi_tie *tie, gpi_interval offered, bool is_later)
{
    if (offered.front > tie->least.back) return false;
    bool replaces = tie->winner_front > offered.back || tie->winner_front == INFINITY;
    if (replaces) tie->in_doubt = tie->least.front <= offered.back && tie->least.front < INFINITY;
    tie->least.front = gpi_min(offered.front, tie->least.front);
    tie->least.back = gpi_min(offered.back, tie->least.back);
    if (replaces || is_later) tie->winner_front = offered.front;
    return replaces || is_later;
}

typedef struct gpi_nearest {
    gpi_intersection winner; /* with no placement while there is none */
    gpi_tie tie;
} gpi_nearest;

static inline void gpi_nearest_start(gpi_nearest *nearest, double back)
{
    nearest->winner.placement = NULL;
    nearest->tie = gpi_tie_start(back);
}

void gpi_nearest_offer(gpi_nearest *nearest, const gpi_intersection *intersection);

#endif
