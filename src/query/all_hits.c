#include "query/all_hits.h"

#include "base/error.h"
#include "hit/hit.h"
#include "hit/tie.h"

#include <stdlib.h>

static void take_all(gpi_cast *cast, const gpi_intersection *intersection)
{
    gpi_all_hits *work = (gpi_all_hits *)cast;
    if (GPI_RESERVE(work->memory, work->intersections, work->count + 1))
        work->intersections[work->count++] = *intersection;
    else work->out_of_memory = true;
    if (intersection->blocks)
        cast->max_sort_depth = gpi_min(
            cast->max_sort_depth, gpi_tie_limit(&cast->filter->view, intersection->interval.back));
}

static int nearer_first(const void *left, const void *right)
{
    double a = ((const gpi_intersection *)left)->interval.front,
           b = ((const gpi_intersection *)right)->interval.front;
    return (a > b) - (a < b);
}

static int later_first(const void *left, const void *right)
{
    return gpi_intersection_is_later(right, left) - gpi_intersection_is_later(left, right);
}

/* The C library's qsort may allocate, so the usual few are sorted by insertion. */
static void sort(gpi_intersection *items, size_t count, int (*order)(const void *, const void *))
{
    if (count > 64) qsort(items, count, sizeof *items, order);
    for (size_t i = 1; count <= 64 && i < count; i++) {
        gpi_intersection item = items[i];
        size_t at = i;
        for (; at && order(&items[at - 1], &item) > 0; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

static bool is_on_border(const gpi_intersection *intersection)
{
    const double *weights = intersection->weights;
    if (intersection->kind == GP_HIT_LINE) return weights[0] == 0 || weights[1] == 0;
    return intersection->kind == GP_HIT_TRIANGLE &&
           (weights[0] == 0 || weights[1] == 0 || weights[2] == 0);
}

/* Whether two intersections are one point, on an edge or a vertex of one object. */
static bool is_same_point(const gpi_intersection *a, const gpi_intersection *b)
{
    return a->placement == b->placement && a->part->object == b->part->object &&
           a->kind == b->kind && is_on_border(b) && a->interval.front <= b->interval.back &&
           b->interval.front <= a->interval.back &&
           gpi_largest(gpi_sub(a->point, b->point)) <= 1e-9 * gpi_largest(a->point);
}

/* Orders the intersections as picks would peel them off, and returns how many are left. */
static size_t arrange(gpi_intersection *intersections, size_t count)
{
    sort(intersections, count, nearer_first);
    size_t kept = 0;
    const gpi_intersection *border = NULL;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double back = INFINITY;
        for (; end < count && intersections[end].interval.front <= back; end++)
            back = gpi_min(intersections[end].interval.back, back);
        sort(intersections + first, end - first, later_first);
        for (size_t i = first; i < end; i++) {
            if (intersections[i].blocks) return kept;
            /* A triangle that was split in the static BVH is found in each of its pieces. */
            if (kept && intersections[kept - 1].part == intersections[i].part &&
                intersections[kept - 1].element == intersections[i].element &&
                intersections[kept - 1].kind == intersections[i].kind)
                continue;
            if (border && is_same_point(border, &intersections[i])) continue;
            intersections[kept] = intersections[i];
            if (is_on_border(&intersections[kept])) border = &intersections[kept];
            kept++;
        }
    }
    return kept;
}

size_t gpi_find_all(gp_picker *picker, gpi_all_hits *work)
{
    work->cast.take = take_all;
    work->cast.max_sort_depth = INFINITY;
    work->memory = &picker->memory;
    work->count = 0;
    if (gpi_cast_is_in_view(&work->cast)) gpi_cast_run(picker, &work->cast);
    return arrange(work->intersections, work->count);
}

static gp_status list_hits(gp_picker *picker, gpi_all_hits *work, gp_hits *hits, gp_error *error)
{
    if (!hits) return GPI_FAIL_ARGUMENT(error, "no gp_hits was given to fill");
    size_t count = gpi_find_all(picker, work);
    bool done = !work->out_of_memory &&
                (!count || gpi_reserve_detached(picker->memory.allocator, &hits->items, count,
                                                sizeof *hits->items));
    for (size_t i = 0; done && i < count; i++)
        gpi_hit_fill(work->cast.filter, &work->intersections[i], &hits->items[i]);
    if (done) hits->count = count;
    gpi_free(work->intersections);
    return done ? GP_OK : gpi_fail_memory(error);
}

gp_status gp_drill(gp_picker *picker, const gp_camera *camera, gp_vec2 pixel,
                   const gp_pick_options *options, gp_hits *hits, gp_error *error)
{
    gpi_hit_filter filter;
    gpi_all_hits work = {0};
    GPI_TRY(gpi_cast_at_pixel(picker, camera, pixel, options, &filter, &work.cast, error));
    return list_hits(picker, &work, hits, error);
}

gp_status gp_drill_ray(gp_picker *picker, gp_ray ray, const gp_pick_options *options, gp_hits *hits,
                       gp_error *error)
{
    gpi_hit_filter filter;
    gpi_all_hits work = {0};
    GPI_TRY(gpi_cast_along_ray(picker, ray, options, &filter, &work.cast, error));
    return list_hits(picker, &work, hits, error);
}

void gp_hits_free(gp_hits *hits)
{
    if (!hits) return;
    gpi_free(hits->items);
    *hits = (gp_hits){0};
}
