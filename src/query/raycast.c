/* Rays in batches. Most go through the static BVH's own kernels, and the rest as a pick does. */
#include "base/error.h"
#include "query/all_hits.h"
#include "query/batch.h"
#include "query/pick.h"
#include "query/ray_kernel.h"

typedef struct ray_batch {
    gpi_batch batch;
    gpi_ray_readers rays;
    gp_surface_point *nearest;
    bool *any;
    uint32_t *counts;
    struct worker_hits *lists; /* by worker, for counts and for all hits */
    size_t *offsets;
} ray_batch;

static gp_status begin(ray_batch *work, gp_picker *picker, const gp_rays *rays,
                       const gp_query_options *options, const void *results, gp_error *error)
{
    if (!rays || (rays->count && !results))
        return GPI_FAIL_ARGUMENT(error, "the rays or the place for their results are NULL");
    gpi_ray_readers *readers = &work->rays;
    GPI_TRY(gpi_reader_require(&readers->origins, &rays->origins,
                               (gpi_stream_rule){"origins", GPI_FLOATS, 3, 3, 3}, rays->count,
                               error));
    GPI_TRY(gpi_reader_require(&readers->directions, &rays->directions,
                               (gpi_stream_rule){"directions", GPI_FLOATS, 3, 3, 3}, rays->count,
                               error));
    gpi_stream_rule limits = {"limits", GPI_FLOATS, 1, 1, 1};
    GPI_TRY(gpi_reader_init(&readers->near_limits, &rays->near_limits, limits, error));
    GPI_TRY(gpi_reader_init(&readers->far_limits, &rays->far_limits, limits, error));
    readers->from = rays->from;
    work->nearest = NULL;
    work->any = NULL;
    return gpi_batch_begin(&work->batch, picker, options, rays->count, error);
}

/* False for a ray that can hit nothing. */
static bool aim(const ray_batch *work, size_t i, gpi_hit_filter *filter, gpi_cast *cast)
{
    gpi_world_ray ray;
    const gpi_hit_filter *shared = &work->batch.filter;
    *filter = *shared;
    if (!gpi_read_ray(&work->rays, i, &ray) ||
        gpi_view_space_from_ray(ray.ray, &filter->view, &cast->ray, NULL) != GP_OK)
        return false;
    for (uint32_t k = 0; k < filter->plane_count; k++)
        filter->planes[k] = gpi_view_space_plane(&filter->view, shared->planes[k]);
    filter->min_distance = gpi_max(0, ray.near_limit);
    filter->max_distance = gpi_min(ray.far_limit, shared->max_distance);
    filter->from = ray.from;
    if (ray.from) filter->origin_rounding = gpi_origin_rounding(&ray, work->rays.origins.format);
    cast->filter = filter;
    return true;
}

static void take_any(gpi_cast *cast, const gpi_intersection *intersection)
{
    (void)intersection;
    cast->max_sort_depth = -INFINITY;
}

static void cast_one(void *context, size_t i)
{
    const ray_batch *work = context;
    gpi_hit_filter filter;
    gpi_nearest_cast cast;
    bool valid = aim(work, i, &filter, &cast.cast);
    if (work->any) {
        cast.cast.take = take_any;
        cast.cast.max_sort_depth = INFINITY;
        if (valid) gpi_cast_run(work->batch.picker, &cast.cast);
        work->any[i] = cast.cast.max_sort_depth < 0;
        return;
    }
    if (valid) gpi_find_nearest(work->batch.picker, &cast);
    work->nearest[i] = gpi_no_surface_point(); /* only now: it may be the ray's `from` */
    const gpi_intersection *winner = &cast.nearest.winner;
    if (valid && winner->placement)
        work->nearest[i] = gpi_surface_point_of(winner, gpi_intersection_distance(&filter, winner));
}

static void cast_range(gpi_batch *batch, size_t first, size_t end, uint32_t worker)
{
    (void)worker;
    ray_batch *work = (ray_batch *)batch;
    gpi_ray_job job;
    if (!gpi_ray_job_init(&job, batch->picker->accel, &batch->filter)) {
        for (size_t i = first; i < end; i++) cast_one(work, i);
        return;
    }
    gpi_ray_range range = {&work->rays, first, end, work->nearest, work->any, cast_one, work};
    GPI_CHOOSE_KERNEL(batch->picker->isa, gpi_ray_kernels)->cast_range(&job, &range);
}

gp_status gp_raycast(gp_picker *picker, const gp_rays *rays, const gp_query_options *options,
                     gp_surface_point *hits, gp_error *error)
{
    ray_batch work;
    GPI_TRY(begin(&work, picker, rays, options, hits, error));
    work.nearest = hits;
    return gpi_batch_run(&work.batch, cast_range, error);
}

gp_status gp_raycast_any(gp_picker *picker, const gp_rays *rays, const gp_query_options *options,
                         bool *hits, gp_error *error)
{
    ray_batch work;
    GPI_TRY(begin(&work, picker, rays, options, hits, error));
    work.any = hits;
    return gpi_batch_run(&work.batch, cast_range, error);
}

/* What one worker has found. Its rays come in ascending runs. */
typedef struct worker_hits {
    gpi_all_hits scratch;
    gp_surface_point *items;
    size_t count;
    struct ray_run {
        size_t first, end;
    } * runs;
    size_t run_count;
} worker_hits;

/* Leaves each ray's count in `counts`, or after its place in `offsets`. */
static void list_range(gpi_batch *batch, size_t first, size_t end, uint32_t worker)
{
    const ray_batch *work = (ray_batch *)batch;
    worker_hits *own = &work->lists[worker];
    gpi_memory *memory = &batch->picker->memory;
    bool *failed = &own->scratch.out_of_memory;
    *failed |= !GPI_RESERVE(memory, own->runs, own->run_count + 1);
    if (!*failed) own->runs[own->run_count++] = (struct ray_run){first, end};
    for (size_t i = first; i < end && !*failed; i++) {
        gpi_hit_filter filter;
        size_t count = aim(work, i, &filter, &own->scratch.cast)
                           ? gpi_find_all(batch->picker, &own->scratch)
                           : 0;
        if (work->counts) {
            work->counts[i] = (uint32_t)count;
            continue;
        }
        work->offsets[i + 1] = count;
        *failed |= !GPI_RESERVE(memory, own->items, own->count + count);
        for (size_t k = 0; k < count && !*failed; k++) {
            const gpi_intersection *found = &own->scratch.intersections[k];
            own->items[own->count++] =
                gpi_surface_point_of(found, gpi_intersection_distance(&filter, found));
        }
    }
}

/* Puts the workers' hits in the order of their rays. */
static bool gather(const ray_batch *work, gp_ray_hits *hits)
{
    gp_allocator allocator = work->batch.picker->memory.allocator;
    size_t *offsets = work->offsets, count = work->batch.count;
    offsets[0] = 0;
    for (size_t i = 0; i < count; i++) offsets[i + 1] += offsets[i];
    gp_surface_point *items = hits->items;
    if (gpi_block_size(items) / sizeof *items < offsets[count] || !items)
        items = gpi_alloc_detached(allocator, offsets[count], sizeof *items);
    if (!items || !gpi_reserve_detached(allocator, &hits->offsets, count + 1, sizeof *offsets)) {
        if (items != hits->items) gpi_free(items);
        return false;
    }
    if (items != hits->items) gpi_free(hits->items);
    hits->items = items;
    hits->count = offsets[count];
    memcpy(hits->offsets, offsets, (count + 1) * sizeof *offsets);
    for (uint32_t worker = 0; worker < work->batch.worker_count; worker++) {
        const worker_hits *own = &work->lists[worker];
        for (size_t run = 0, done = 0; run < own->run_count; run++) {
            size_t start = offsets[own->runs[run].first],
                   size = offsets[own->runs[run].end] - start;
            if (size) memcpy(items + start, own->items + done, size * sizeof *items);
            done += size;
        }
    }
    return true;
}

/* Fills `counts` or `hits`. */
static gp_status list_all(ray_batch *work, uint32_t *counts, gp_ray_hits *hits, gp_error *error)
{
    gpi_memory *memory = &work->batch.picker->memory;
    work->counts = counts;
    work->lists = GPI_NEW_ZEROED(memory, worker_hits, work->batch.worker_count);
    work->offsets = hits ? GPI_NEW(memory, size_t, work->batch.count + 1) : NULL;
    bool done = work->lists && (work->offsets || !hits) &&
                gpi_batch_run(&work->batch, list_range, NULL) == GP_OK;
    for (uint32_t i = 0; done && i < work->batch.worker_count; i++)
        done = !work->lists[i].scratch.out_of_memory;
    done = done && (!hits || gather(work, hits));
    for (uint32_t i = 0; work->lists && i < work->batch.worker_count; i++) {
        gpi_free(work->lists[i].scratch.intersections);
        gpi_free(work->lists[i].items);
        gpi_free(work->lists[i].runs);
    }
    gpi_free(work->lists);
    gpi_free(work->offsets);
    return done ? GP_OK : gpi_fail_memory(error);
}

gp_status gp_raycast_count(gp_picker *picker, const gp_rays *rays, const gp_query_options *options,
                           uint32_t *counts, gp_error *error)
{
    ray_batch work;
    GPI_TRY(begin(&work, picker, rays, options, counts, error));
    return rays->count ? list_all(&work, counts, NULL, error) : GP_OK;
}

gp_status gp_raycast_all(gp_picker *picker, const gp_rays *rays, const gp_query_options *options,
                         gp_ray_hits *hits, gp_error *error)
{
    ray_batch work;
    if (!hits) return GPI_FAIL_ARGUMENT(error, "no gp_ray_hits was given to fill");
    GPI_TRY(begin(&work, picker, rays, options, hits, error));
    return list_all(&work, NULL, hits, error);
}

void gp_ray_hits_free(gp_ray_hits *hits)
{
    if (!hits) return;
    gpi_free(hits->items);
    gpi_free(hits->offsets);
    *hits = (gp_ray_hits){0};
}
