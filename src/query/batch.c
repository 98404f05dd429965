#include "query/batch.h"

#include "accel/prepare.h"
#include "base/error.h"
#include "hit/hit.h"

enum { MOST_CHUNKS = 32 };
enum { CHUNK = 1024 }; /* items: enough to hide the cost of taking them */

gp_status gpi_batch_begin(gpi_batch *batch, gp_picker *picker, const gp_query_options *options,
                          size_t count, gp_error *error)
{
    static const gp_query_options defaults;
    if (!picker) return GPI_FAIL_ARGUMENT(error, "no picker was given");
    batch->picker = picker;
    batch->options = options ? *options : defaults;
    batch->count = count;
    options = &batch->options;
    if (!(options->radius >= 0 && options->radius < INFINITY))
        return GPI_FAIL_ARGUMENT(error, "the radius must be finite and not negative");

    gpi_hit_filter *filter = &batch->filter;
    filter->view = (gpi_view_space){.axes = gpi_affine_identity(), .farthest = INFINITY};
    GPI_TRY(gpi_hit_filter_init(filter, picker->scene, &options->pick, error));
    filter->world_radius = options->radius;
    if (!options->as_picked) {
        filter->flags &= GPI_NODE_SHOWN | GP_NODE_VISIBLE;
        filter->geometric = true;
        filter->both_sides = !options->heed_sides;
        filter->plane_count = 0;
        filter->cap = false;
    }

    size_t chunks = count / CHUNK + (count % CHUNK != 0);
    uint32_t threads = chunks > 1 && options->threads != 1 ? gpi_thread_count(&picker->pool) : 1;
    if (options->threads && options->threads < threads) threads = options->threads;
    batch->worker_count = chunks < threads && chunks ? (uint32_t)chunks : threads;
    return gpi_accel_sync(picker->accel, error);
}

static void work(void *context, uint32_t worker)
{
    gpi_batch *batch = context;
    for (;;) {
        /* Long chunks keep the kernels full, and short ones at the end share the work evenly. */
        size_t taken = __atomic_load_n(&batch->next, __ATOMIC_RELAXED);
        if (taken >= batch->count) return;
        size_t share = (batch->count - taken) / CHUNK / batch->worker_count / 3;
        size_t size = CHUNK * (share < 1 ? 1 : share > MOST_CHUNKS ? MOST_CHUNKS : share);
        size_t first = __atomic_fetch_add(&batch->next, size, __ATOMIC_RELAXED);
        if (first >= batch->count) return;
        batch->task(batch, first, batch->count - first < size ? batch->count : first + size,
                    worker);
    }
}

gp_status gpi_batch_run(gpi_batch *batch, gpi_batch_task *task, gp_error *error)
{
    gp_picker *picker = batch->picker;
    bool held = false;
    GPI_TRY(gpi_accel_expect(picker->accel, batch->count, batch->worker_count > 1, &picker->pool,
                             &held, error));
    batch->task = task;
    batch->next = 0;
    if (batch->worker_count > 1) gpi_parallel_for(&picker->pool, work, batch, batch->worker_count);
    else task(batch, 0, batch->count, 0);
    gpi_accel_release(picker->accel, held);
    return GP_OK;
}

gp_surface_point gpi_surface_point_of(const gpi_intersection *intersection, double distance)
{
    if (!intersection->placement || intersection->blocks) return gpi_no_surface_point();
    const gpi_part *part = intersection->part;
    return (gp_surface_point){.distance = distance,
                              .user_id = part->placement->user_id,
                              .placement = part->placement->id,
                              .node = part->node,
                              .instance = part->instance,
                              .primitive = part->primitive,
                              .element = (int32_t)intersection->element,
                              .u = (float)intersection->weights[1],
                              .v = (float)intersection->weights[2],
                              .kind = (uint8_t)intersection->kind,
                              .back_face = intersection->back_face};
}

static gp_status find_point(const gp_scene *scene, const gp_surface_point *point,
                            gpi_intersection *found, gp_error *error)
{
    *found = (gpi_intersection){.kind = point->kind,
                                .element = (uint32_t)point->element,
                                .weights = {1.0 - point->u - point->v, point->u, point->v},
                                .back_face = point->back_face};
    /* A cap lies on no element. */
    if (point->kind == GP_HIT_NONE || point->kind == GP_HIT_CAP) return GP_OK;
    GPI_TRY(gpi_scene_require(scene, point->placement, &found->placement, error));
    GPI_TRY(gpi_placement_find_part(found->placement, point->node, point->instance,
                                    point->primitive, &found->part, error));
    found->kind = (gp_hit_kind)found->part->geometry->corners;
    return gpi_require_index(point->element, found->part->geometry->element_count, "element",
                             error);
}

gp_status gp_surface_describe(gp_picker *picker, const gp_surface_point *points, size_t count,
                              const gp_surface_attributes *attributes, gp_error *error)
{
    if (!picker || !attributes || (count && !points))
        return GPI_FAIL_ARGUMENT(error, "the picker, the points or the attributes are NULL");
    gpi_intersection found;
    for (size_t i = 0; i < count; i++)
        GPI_TRY(find_point(picker->scene, &points[i], &found, error));
    gpi_hit_filter filter = {.options = &(gp_pick_options){0}};
    for (size_t i = 0; i < count; i++) {
        gp_hit hit;
        find_point(picker->scene, &points[i], &found, NULL);
        gpi_hit_fill(&filter, &found, &hit);
        if (attributes->positions) attributes->positions[i] = hit.position;
        if (attributes->normals) attributes->normals[i] = hit.normal;
        if (attributes->smooth_normals) attributes->smooth_normals[i] = hit.smooth_normal;
        if (attributes->uvs) attributes->uvs[i] = hit.uv;
        if (attributes->feature_ids)
            attributes->feature_ids[i] = hit.has_feature_id ? (int64_t)hit.feature_id : -1;
    }
    return GP_OK;
}
