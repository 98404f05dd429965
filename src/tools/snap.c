/* Snapping. A frustum gathers the vertices, midpoints or edges in reach, and they are then tried
 * nearest first until one is seen. */
#include "base/error.h"
#include "hit/cap.h"
#include "hit/hit.h"
#include "query/cast.h"
#include "query/pick.h"
#include "tools/creases.h"
#include "tools/occlusion.h"

#include <glpick/measure.h>

#include <stdlib.h>

/* How many of the nearest candidates one search keeps. While all are hidden, it is run again for
 * more.
 */
enum { FEWEST_KEPT = 16, MORE_KEPT = 16 };

/* A stretch of an element, by the weights of its ends. */
typedef struct segment {
    gp_vec3 ends[2];
    uint32_t side; /* a triangle's side, which must be a crease, or GPI_NO_SIDE */
} segment;

typedef struct candidate {
    double gap; /* in pixels, rounded so that points on one ray go by depth */
    gpi_intersection intersection;
    segment along;
} candidate;

typedef struct snap {
    gpi_visitor visitor;
    gp_picker *picker;
    gpi_hit_filter filter;
    gpi_hit_filter uncut; /* a point on a section plane could round to its wrong side */
    gp_vec2 pixel;
    double radius, angle;
    gp_snap_kind kind;

    gpi_surface surface;
    bool capped; /* its cut is seen whichever way its triangles face */
    uint32_t element;
    gp_vec3 corners[3];

    candidate *candidates;
    size_t count, wanted;
    bool dropped; /* then candidates[wanted - 1] is the one that others must pass */
    gp_status status;
    gp_error *error;
} snap;

static int better_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->gap != b->gap) return a->gap < b->gap ? -1 : 1;
    if (a->intersection.sort_depth != b->intersection.sort_depth)
        return a->intersection.sort_depth < b->intersection.sort_depth ? -1 : 1;
    int order = gpi_intersection_is_later(&b->intersection, &a->intersection) -
                gpi_intersection_is_later(&a->intersection, &b->intersection);
    return order ? order : (a->along.side < b->along.side) - (a->along.side > b->along.side);
}

static void keep_best(snap *work)
{
    if (work->count > 1) qsort(work->candidates, work->count, sizeof(candidate), better_first);
    if (work->count <= work->wanted) return;
    work->count = work->wanted;
    work->dropped = true;
}

static void offer(snap *work, segment along, gp_vec3 weights, bool on_cut)
{
    gp_vec3 point = gpi_blend(work->corners, weights);
    gp_vec2 pixel = gpi_view_space_pixel(work->filter.view.camera, point);
    double gap = gpi_length((gp_vec3){pixel.x - work->pixel.x, pixel.y - work->pixel.y, 0});
    if (!(gap <= work->radius) || !gpi_point_is_in_view(&work->filter.view, point)) return;
    candidate found = {.gap = floor(gap * 1024 + 0.3), .along = along};
    gpi_point_on_element(&work->surface, work->element, work->corners, weights,
                         &found.intersection);
    if (work->dropped && better_first(&found, &work->candidates[work->wanted - 1]) > 0) return;
    gpi_intersection tested = found.intersection;
    tested.back_face &= !(on_cut && work->capped);
    if (!gpi_surface_accepts(&work->surface, &tested)) return;
    if (!GPI_RESERVE(&work->picker->memory, work->candidates, work->count + 1)) {
        work->status = gpi_fail_memory(work->error);
        return;
    }
    work->candidates[work->count++] = found;
    if (work->count == 2 * work->wanted) keep_best(work);
}

static gp_vec3 weights_at(const segment *along, double share)
{
    return gpi_add_scaled(gpi_scale(along->ends[0], 1 - share), along->ends[1], share);
}

/* `cut` is the section plane that the segment lies in, or NULL for one of the element's own. */
static void offer_segment(snap *work, segment whole, const gp_plane *cut)
{
    const gpi_hit_filter *filter = &work->filter;
    gp_vec3 start = gpi_blend(work->corners, whole.ends[0]);
    gp_vec3 end = gpi_blend(work->corners, whole.ends[1]);
    gpi_span kept = {0, 1};
    for (const gp_plane *plane = filter->planes; plane < filter->planes + filter->plane_count;
         plane++)
        if (plane != cut)
            gpi_span_cut(&kept, gpi_plane_at(*plane, start), gpi_plane_at(*plane, end));
    if (!(kept.from <= kept.to)) return;
    segment along = {{weights_at(&whole, kept.from), weights_at(&whole, kept.to)}, whole.side};

    if (work->kind == GP_SNAP_VERTEX) {
        /* A corner of the cut is where a plane meets a crease, a line or another plane. */
        if (kept.from > 0) offer(work, along, along.ends[0], true);
        if (kept.to < 1) offer(work, along, along.ends[1], true);
    } else if (work->kind == GP_SNAP_MIDPOINT) {
        if (!cut) offer(work, along, weights_at(&along, 0.5), false);
    } else {
        double share = 0;
        if (gpi_nearest_on_screen(&work->uncut, work->pixel,
                                  gpi_blend(work->corners, along.ends[0]),
                                  gpi_blend(work->corners, along.ends[1]), &share) <= work->radius)
            offer(work, along, weights_at(&along, share), cut);
    }
}

static const gp_vec3 at_corner[4] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}};

/* Where a section plane crosses the triangle. */
static void offer_cut(snap *work, const gp_plane *plane)
{
    segment along = {.side = GPI_NO_SIDE};
    int count = 0;
    for (int k = 0; k < 3 && count < 2; k++) {
        double from = gpi_plane_at(*plane, work->corners[k]);
        double to = gpi_plane_at(*plane, work->corners[(k + 1) % 3]);
        if ((from < 0) == (to < 0)) continue;
        segment side = {.ends = {at_corner[k], at_corner[k + 1]}};
        along.ends[count++] = weights_at(&side, from / (from - to));
    }
    if (count == 2) offer_segment(work, along, plane);
}

static void offer_element(snap *work)
{
    uint32_t corners = work->surface.posed->pose.geometry->corners;
    bool vertices = work->kind == GP_SNAP_VERTEX;
    for (uint32_t k = 0; vertices && k < corners; k++)
        if (gpi_hit_filter_keeps(&work->filter, work->corners[k]))
            offer(work, (segment){.side = GPI_NO_SIDE}, at_corner[k], false);
    if (corners == 1 || (vertices && !work->filter.plane_count)) return;
    if (corners == 2) {
        offer_segment(work, (segment){{at_corner[0], at_corner[1]}, GPI_NO_SIDE}, NULL);
        return;
    }
    for (uint32_t k = 0; k < 3; k++)
        offer_segment(work, (segment){{at_corner[k], at_corner[k + 1]}, 3 * work->element + k},
                      NULL);
    for (uint32_t i = 0; i < work->filter.plane_count; i++)
        offer_cut(work, &work->filter.planes[i]);
}

static bool enter(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    snap *work = (snap *)visitor;
    if (!gpi_surface_init(&work->surface, &work->uncut, posed) || work->surface.part_filter.blocks)
        return false;
    work->capped = work->filter.cap && gpi_part_solid(posed->part) &&
                   !gpi_cap_is_open(&work->surface.part_filter.resolved);
    return true;
}

static bool visit(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    snap *work = (snap *)visitor;
    for (uint32_t i = 0; i < count; i++) {
        work->element = elements[i];
        gpi_surface_corners(&work->surface, elements[i], work->corners);
        offer_element(work);
    }
    return work->status == GP_OK;
}

static void gather(snap *work)
{
    gp_vec2 pixel = work->pixel;
    double reach = work->radius + 1e-6;
    gpi_frustum frustum =
        gpi_view_frustum(&work->filter.view, (gp_vec2){pixel.x - reach, pixel.y - reach},
                         (gp_vec2){pixel.x + reach, pixel.y + reach});
    work->visitor = (gpi_visitor){
        .enter = enter,
        .visit = visit,
        .farthest = gpi_min(work->filter.view.farthest, work->filter.max_distance),
        .shapes = work->filter.radius < 0 ? GPI_TRIANGLES : GPI_ALL_ELEMENTS,
    };
    work->count = 0;
    work->dropped = false;
    gpi_accel_overlap_frustum(work->picker->accel, &frustum, &work->visitor);
    keep_best(work);
}

static bool is_feature(snap *work, const candidate *tried)
{
    if (tried->along.side == GPI_NO_SIDE) return true;
    const gpi_intersection *intersection = &tried->intersection;
    const gpi_topology *topology = NULL;
    if (work->status == GP_OK)
        work->status = gpi_topology_require(intersection->part, &topology, work->error);
    if (work->status != GP_OK) return false;
    gpi_pose pose;
    gpi_part_pose(intersection->placement, intersection->part, &pose);
    gpi_creases creases = gpi_creases_over(topology, &pose, work->angle);
    return gpi_side_is_crease(&creases, tried->along.side);
}

static bool are_tied(const snap *work, const candidate *a, const candidate *b)
{
    const gpi_view_space *view = &work->filter.view;
    gp_vec3 apart = gpi_sub(a->intersection.point, b->intersection.point);
    gp_vec3 error = gpi_add(gpi_point_rounding(view, &a->intersection),
                            gpi_point_rounding(view, &b->intersection));
    return gpi_length(apart) <= gpi_length(error);
}

/* The last in order of the candidates in the place of one that is seen. NULL when some of those may
 * have been dropped. */
static const candidate *break_tie(snap *work, const candidate *seen)
{
    const candidate *winner = seen, *other = seen + 1, *end = work->candidates + work->count;
    for (; other < end && other->gap <= seen->gap + 1; other++)
        if (gpi_intersection_is_later(&other->intersection, &winner->intersection) &&
            are_tied(work, seen, other) && is_feature(work, other) &&
            !gpi_is_occluded(work->picker, &work->filter, &other->intersection))
            winner = other;
    return other == end && work->dropped && are_tied(work, seen, end - 1) ? NULL : winner;
}

/* The best of `kind`, or NULL. */
static const candidate *find_seen(snap *work)
{
    for (work->wanted = FEWEST_KEPT;; work->wanted *= MORE_KEPT) {
        gather(work);
        const gpi_intersection *covered = NULL;
        for (size_t i = 0; i < work->count && work->status == GP_OK; i++) {
            const candidate *tried = &work->candidates[i];
            /* Each triangle round a vertex offers it. */
            if (covered && covered->kind == tried->intersection.kind &&
                gpi_largest(gpi_sub(covered->point, tried->intersection.point)) == 0)
                continue;
            if (!is_feature(work, tried)) continue;
            covered = &tried->intersection;
            if (gpi_is_occluded(work->picker, &work->filter, covered)) continue;
            const candidate *winner = break_tie(work, tried);
            if (winner) return winner;
            break;
        }
        if (!work->dropped || work->status != GP_OK) break;
    }
    return NULL;
}

static void report(const snap *work, const candidate *found, gp_snapped *snapped)
{
    *snapped = (gp_snapped){.kind = work->kind};
    for (int i = 0; i < 2 && work->kind != GP_SNAP_VERTEX; i++) {
        gpi_intersection end = found->intersection;
        memcpy(end.weights, &found->along.ends[i], sizeof end.weights);
        gpi_hit_fill(&work->filter, &end, &snapped->hit);
        snapped->edge[i] = snapped->hit.position;
    }
    gpi_hit_fill(&work->filter, &found->intersection, &snapped->hit);
    snapped->pixel = gpi_view_space_pixel(work->filter.view.camera, found->intersection.point);
}

static gp_status with_defaults(const gp_snap_options *given, gp_snap_options *options,
                               gp_error *error)
{
    enum { ALL_KINDS = GP_SNAP_VERTEX | GP_SNAP_MIDPOINT | GP_SNAP_EDGE | GP_SNAP_SURFACE };
    *options = given ? *given : (gp_snap_options){0};
    if (options->radius == 0) options->radius = 10;
    if (options->kinds == 0) options->kinds = ALL_KINDS;
    if (options->angle == 0) options->angle = GPI_PI / 180;
    options->pick.identity_only = false;
    if (!(options->radius > 0 && options->radius < INFINITY))
        return GPI_FAIL_ARGUMENT(error, "the snap radius must be positive and finite");
    if (!(options->angle > 0 && options->angle <= GPI_PI))
        return GPI_FAIL_ARGUMENT(error,
                                 "the snap angle must be from 0 to pi radians (180 degrees)");
    if (options->kinds > ALL_KINDS)
        return GPI_FAIL_ARGUMENT(error, "%u is no sum of gp_snap_kind values", options->kinds);
    return GP_OK;
}

gp_status gp_snap(gp_picker *picker, const gp_camera *camera, gp_vec2 pixel,
                  const gp_snap_options *options, gp_snapped *snapped, gp_error *error)
{
    gp_snap_options chosen;
    GPI_TRY(with_defaults(options, &chosen, error));
    if (!snapped) return GPI_FAIL_ARGUMENT(error, "no gp_snapped was given to fill");
    snap work = {.picker = picker,
                 .pixel = pixel,
                 .radius = chosen.radius,
                 .angle = chosen.angle,
                 .error = error};
    gpi_cast cast;
    GPI_TRY(gpi_cast_at_pixel(picker, camera, pixel, &chosen.pick, &work.filter, &cast, error));
    work.uncut = work.filter;
    work.uncut.plane_count = 0;
    if (!gpi_cast_is_in_view(&cast)) chosen.kinds = 0;

    const candidate *found = NULL;
    for (uint32_t kind = GP_SNAP_VERTEX; kind <= GP_SNAP_EDGE && !found; kind *= 2) {
        work.kind = (gp_snap_kind)kind;
        if (chosen.kinds & kind && work.status == GP_OK) found = find_seen(&work);
    }
    if (found) report(&work, found, snapped);
    bool done = found;
    gpi_free(work.candidates);
    GPI_TRY(work.status);
    if (done) return GP_OK;

    gpi_intersection plain = {0};
    if (chosen.kinds & GP_SNAP_SURFACE) gpi_picker_nearest(picker, &work.filter, pixel, &plain);
    *snapped = (gp_snapped){.pixel = pixel};
    gpi_hit_fill(&work.filter, &plain, &snapped->hit);
    if (snapped->hit.kind != GP_HIT_NONE) snapped->kind = GP_SNAP_SURFACE;
    return GP_OK;
}
