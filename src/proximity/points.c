/* The queries over batches of points. */
#include "accel/prepare.h"
#include "base/error.h"
#include "base/sort.h"
#include "proximity/closest.h"
#include "proximity/winding.h"
#include "query/batch.h"

#include <glpick/proximity.h>

enum { FEWEST_SORTED = 256, FEWEST_FOR_ESTIMATES = 16, KEY_BITS = 8, SAMPLES = 512, AHEAD = 8 };

/* One of the results is asked for. */
typedef struct point_batch {
    gpi_batch batch;
    gpi_reader positions, radii;
    uint64_t *order; /* each a key above a point's number; NULL for the caller's order */
    gpi_winding winding;
    bool out_of_memory; /* set atomically */

    gp_surface_point *closest;
    gp_vec3 *closest_positions; /* may come with `closest` */
    double *numbers, *distances;
    bool *inside;
} point_batch;

/* Puts two zero bits after each of eight. */
static uint64_t spread_bits(double place)
{
    uint32_t bits = (uint32_t)gpi_clamp(place, 0, (1 << KEY_BITS) - 1);
    bits = (bits | bits << 8) & 0x00f00f;
    bits = (bits | bits << 4) & 0x0c30c3;
    return (bits | bits << 2) & 0x249249;
}

/* Along a Morton curve, each point finds in the cache much of what it needs, and a radius to start
 * with. It changes no result, so the batch does without when memory is short. */
static void sort_points(point_batch *work)
{
    gpi_memory *memory = &work->batch.picker->memory;
    size_t count = work->batch.count;
    if (count < FEWEST_SORTED || (uint64_t)count >> (64 - 3 * KEY_BITS)) return;
    work->order = GPI_NEW(memory, uint64_t, count);
    if (!work->order) return;
    gp_box box = gpi_box_empty();
    for (size_t i = 0; i < count; i += count / SAMPLES | 1) {
        gp_vec3 point = gpi_read_vec3(&work->positions, i);
        if (gpi_is_finite(point)) box = gpi_box_with(box, point);
    }
    double scale = (1 << KEY_BITS) / (2 * gpi_largest(gpi_box_half(box)));
    for (size_t i = 0; i < count; i++) {
        gp_vec3 place = gpi_scale(gpi_sub(gpi_read_vec3(&work->positions, i), box.min), scale);
        uint64_t key = spread_bits(place.x) | spread_bits(place.y) << 1 | spread_bits(place.z) << 2;
        work->order[i] = key << (64 - 3 * KEY_BITS) | i;
    }
    gpi_sort_keys(memory, work->order, count, 64 - 3 * KEY_BITS);
}

static size_t point_at(const point_batch *work, size_t place)
{
    return work->order ? (size_t)(work->order[place] & UINT64_MAX >> 3 * KEY_BITS) : place;
}

/* One worker's share of a batch. */
typedef struct point_range {
    gpi_near_points points;
    point_batch *work;
    gpi_closest_search nearest;
    gpi_winding_search winding;
    /* The last signed distance: no surface of a closed scene is nearer to its point. */
    gp_vec3 last_point;
    double last_distance;
} point_range;

static double read_point(const point_batch *work, size_t i, gp_vec3 *point)
{
    *point = gpi_read_vec3(&work->positions, i);
    return work->radii.data ? gpi_read_real(&work->radii, i, 0) : INFINITY;
}

static double read_ahead(gpi_near_points *points, size_t place, gp_vec3 *point)
{
    const point_batch *work = ((point_range *)points)->work;
    size_t i = point_at(work, place),
           later = point_at(work, points->end - place > AHEAD ? place + AHEAD : place);
    __builtin_prefetch(work->positions.data + later * work->positions.stride);

    if (work->closest) {
        __builtin_prefetch(&work->closest[i], 1);
        __builtin_prefetch(&work->closest[i].kind, 1);
    }
    return read_point(work, i, point);
}

/* In a closed scene, two points whose empty spheres overlap are on the same side. */
static double signed_distance(point_range *range, gp_vec3 point, double radius)
{
    const gpi_winding *winding = range->winding.winding;
    bool found = gpi_find_closest(&range->nearest, point, radius);
    double distance = found ? range->nearest.distance : INFINITY;
    if (!found || distance == 0 || winding->loops.loop_count || winding->is_patchy ||
        !range->nearest.search.shrinks)
        return distance > 0 && gpi_winding_contains(&range->winding, point) ? -distance : distance;
    double rounding =
        1e-6 * (distance + gpi_largest(gpi_box_half(winding->bounds))) + 1e-14 * gpi_largest(point);
    double gap = gpi_length(gpi_sub(point, range->last_point)), last = fabs(range->last_distance);
    bool is_inside = gap + rounding < distance + last && gpi_min(distance, last) > rounding
                         ? range->last_distance < 0
                         : gpi_winding_contains(&range->winding, point);
    range->last_point = point;
    range->last_distance = is_inside ? -distance : distance;
    return range->last_distance;
}

static void answer(gpi_near_points *points, size_t place)
{
    point_range *range = (point_range *)points;
    const point_batch *work = range->work;
    size_t i = point_at(work, place);
    gp_vec3 point;
    double radius = read_point(work, i, &point);
    if (work->closest) {
        bool found = gpi_find_closest(&range->nearest, point, radius);
        if (found) gpi_closest_result(&range->nearest, &work->closest[i]);
        else work->closest[i] = gpi_no_surface_point();
        if (work->closest_positions)
            work->closest_positions[i] =
                found ? gpi_add(point, range->nearest.closest.point) : (gp_vec3){0, 0, 0};
    } else if (work->distances) {
        work->distances[i] = signed_distance(range, point, radius);
    } else if (work->numbers) {
        work->numbers[i] = gpi_winding_number(&range->winding, point);
    } else {
        work->inside[i] = gpi_winding_contains(&range->winding, point);
    }
}

static void answer_range(gpi_batch *batch, size_t first, size_t end, uint32_t worker)
{
    (void)worker;
    point_batch *work = (point_batch *)batch;
    point_range range; /* zeroing it would show in the time of one point */
    range.points = (gpi_near_points){first, end, read_ahead, answer};
    range.work = work;
    range.last_point = (gp_vec3){0, 0, 0};
    range.last_distance = 0;
    gpi_closest_search_init(&range.nearest, batch->picker->accel, &batch->filter, !work->closest);
    gpi_winding_search_init(&range.winding, batch->picker->accel, &batch->filter, &work->winding);
    range.nearest.search.is_counted = range.winding.search.is_counted =
        batch->count >= FEWEST_SORTED;
    gpi_near_run_each(work->closest || work->distances ? &range.nearest.search
                                                       : &range.winding.search,
                      &range.points);
    gpi_free(range.winding.crossings);
    if (range.winding.out_of_memory) __atomic_store_n(&work->out_of_memory, true, __ATOMIC_RELAXED);
}

static gp_status begin(point_batch *work, gp_picker *picker, const gp_points *points,
                       const gp_query_options *options, gp_error *error)
{
    bool has_place = work->closest || work->numbers || work->distances || work->inside;
    if (!points || (points->count && !has_place))
        return GPI_FAIL_ARGUMENT(error, "the points or the place for their results are NULL");
    GPI_TRY(GPI_CHECK_RESERVED(points, error));
    GPI_TRY(gpi_reader_require(&work->positions, &points->positions,
                               (gpi_stream_rule){"positions", GPI_FLOATS, 3, 3, 3}, points->count,
                               error));
    GPI_TRY(gpi_reader_init(&work->radii, &points->radii,
                            (gpi_stream_rule){"radii", GPI_FLOATS, 1, 1, 1}, error));
    return gpi_batch_begin(&work->batch, picker, options, points->count, error);
}

static gp_status run(point_batch *work, gp_picker *picker, const gp_points *points,
                     const gp_query_options *options, gp_error *error)
{
    GPI_TRY(begin(work, picker, points, options, error));
    if (!points->count) return GP_OK;
    gp_status status = GP_OK;
    if (!work->closest && !gpi_winding_init(&work->winding, picker->accel, &work->batch.filter))
        status = gpi_fail_memory(error);
    /* Threads cannot build, and the static BVH is of no use to one placement among many. */
    bool held = false;
    if (status == GP_OK && work->batch.worker_count > 1 &&
        gpi_near_is_direct(picker->accel, &work->batch.filter))
        status = gpi_accel_hold(picker->accel, &picker->pool, &held, error);
    if (status == GP_OK) {
        if (!work->numbers && points->count >= FEWEST_FOR_ESTIMATES)
            gpi_loops_build_tree(&picker->memory, &work->winding.loops);
        sort_points(work);
        status = gpi_batch_run(&work->batch, answer_range, error);
    }
    gpi_accel_release(picker->accel, held);
    gpi_free(work->order);
    gpi_loops_free(&work->winding.loops);
    return work->out_of_memory ? gpi_fail_memory(error) : status;
}

gp_status gp_closest_point(gp_picker *picker, const gp_points *points,
                           const gp_query_options *options, gp_surface_point *closest,
                           gp_vec3 *positions, gp_error *error)
{
    point_batch work = {.closest = closest, .closest_positions = positions};
    return run(&work, picker, points, options, error);
}

gp_status gp_winding_number(gp_picker *picker, const gp_points *points,
                            const gp_query_options *options, double *numbers, gp_error *error)
{
    return run(&(point_batch){.numbers = numbers}, picker, points, options, error);
}

gp_status gp_contains(gp_picker *picker, const gp_points *points, const gp_query_options *options,
                      bool *inside, gp_error *error)
{
    return run(&(point_batch){.inside = inside}, picker, points, options, error);
}

gp_status gp_signed_distance(gp_picker *picker, const gp_points *points,
                             const gp_query_options *options, double *distances, gp_error *error)
{
    return run(&(point_batch){.distances = distances}, picker, points, options, error);
}
