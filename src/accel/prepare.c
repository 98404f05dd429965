/* Builds at once what queries would otherwise earn a step at a time. */
#include "accel/deform_bounds.h"
#include "accel/placement_accel.h"
#include "base/error.h"
#include "base/parallel.h"

/* A shape to cluster, or one of its patches to refine. */
typedef struct job {
    gpi_blas *shape;
    gpi_treelet *patch;
    gpi_vertices vertices;
    bool done;
} job;

typedef struct job_list {
    gpi_accel *index;
    job *jobs;
    uint32_t count;
    gpi_table listed; /* by shape */
} job_list;

static bool add_job(job_list *list, gpi_blas *shape, gpi_treelet *patch, gpi_vertices vertices)
{
    if (!GPI_RESERVE(list->index->memory, list->jobs, list->count + 1)) return false;
    list->jobs[list->count++] = (job){shape, patch, vertices, false};
    return true;
}

static bool add_shape(job_list *list, gpi_blas *shape, gpi_vertices vertices, gp_tier tier)
{
    bool wanted = tier == GP_TIER_TREE ? vertices.geometry->corners == 3
                                       : shape->stage != GPI_STAGE_CLUSTERED;
    if (!wanted || gpi_table_get(&list->listed, (uintptr_t)shape)) return true;
    if (!gpi_table_set(list->index->memory, &list->listed, (uintptr_t)shape, shape)) return false;
    if (tier != GP_TIER_TREE) return add_job(list, shape, NULL, vertices);
    for (uint32_t i = 0; i < shape->patch_count; i++)
        if (!shape->patches[i].packs && !add_job(list, shape, &shape->patches[i], vertices))
            return false;
    return true;
}

static bool add_part(job_list *list, gpi_layout *layout, uint32_t number, gp_tier tier)
{
    const gpi_part *part = &layout->placement->parts[number];
    const gpi_geometry *geometry = gpi_part_geometry(layout->placement, part);
    gpi_still *still = tier == GP_TIER_TREE ? gpi_table_get(&layout->stills, number) : NULL;
    if (still && still->positions.data)
        return add_shape(list, &still->shape, gpi_still_vertices(still, geometry), tier);
    return add_shape(list, &layout->shapes->shapes[part->geometry], gpi_rest_vertices(geometry),
                     tier);
}

static void run_job(void *context, uint32_t number)
{
    const job_list *list = context;
    job *work = &list->jobs[number];
    work->done = work->patch ? gpi_treelet_refine(list->index->memory, work->shape, &work->vertices,
                                                  work->patch)
                             : gpi_blas_cluster(list->index->memory, work->shape, &work->vertices);
}

static bool build_tier(gpi_accel *index, gp_tier tier, gpi_pool *pool)
{
    job_list list = {.index = index};
    bool done = true;
    for (uint32_t i = 0; done && i < index->layout_count; i++)
        for (uint32_t part = 0; done && part < index->layouts[i]->placement->part_count; part++)
            done = add_part(&list, index->layouts[i], part, tier);
    if (done) gpi_parallel_for(pool, run_job, &list, list.count);
    for (uint32_t i = 0; i < list.count; i++) done = done && list.jobs[i].done;
    gpi_table_free(&list.listed);
    gpi_free(list.jobs);
    return done;
}

/* A part that gets no posed vertices is still quick to search through its envelope. */
static void prepare_layout(gpi_accel *index, gpi_layout *layout)
{
    gpi_placement *placement = layout->placement;
    for (uint32_t number = 0; number < placement->part_count; number++) {
        const gpi_part *part = &placement->parts[number];
        if (!gpi_geometry_can_deform(gpi_part_geometry(placement, part))) continue;
        gpi_pose pose;
        gpi_part_pose(placement, part, &pose);
        if (pose.posed.data) continue;
        gpi_blas *rest = &layout->shapes->shapes[part->geometry];
        gpi_still *still = gpi_layout_still(index, layout, number);
        if (still && gpi_still_fill(index, still, &pose, rest)) continue;
        while (gpi_deform_bounds_advance(index->memory, rest, &pose)) continue;
    }
    gpi_layout_fit(index, layout, GPI_FIT_TIGHT);
    layout->asks = GPI_SETTLED_ASKS;
}

static bool build_trees(gpi_accel *index, gp_tier tier, gpi_pool *pool)
{
    const gpi_flat *flat = &index->flat;
    bool has_packs = flat->stage > GPI_FLAT_REFINE && flat->stage != GPI_FLAT_REFUSED;
    if (!has_packs && !build_tier(index, GP_TIER_TREE, pool)) return false;
    if (!has_packs && (tier == GP_TIER_TREE || flat->stage == GPI_FLAT_REFUSED)) return true;
    /* A flat tree that is refused late has taken the patches' packs with it. */
    return gpi_flat_finish(index) &&
           (flat->stage == GPI_FLAT_READY || build_tier(index, GP_TIER_TREE, pool));
}

static bool build_up_to(gpi_accel *index, gp_tier tier, gpi_pool *pool)
{
    if (tier == GP_TIER_SCAN) return true;
    if (!build_tier(index, GP_TIER_CLUSTERS, pool)) return false;
    for (uint32_t i = 0; i < index->layout_count; i++) prepare_layout(index, index->layouts[i]);
    if (index->loose_count) gpi_accel_regroup(index);
    return tier == GP_TIER_CLUSTERS || build_trees(index, tier, pool);
}

gp_status gpi_accel_prepare(gpi_accel *index, gp_tier tier, gpi_pool *pool, gp_error *error)
{
    GPI_TRY(gpi_accel_sync(index, error));
    if (tier == GP_TIER_SCAN)
        tier = GP_TIER_CLUSTERS; /* or a selection would go on to build them */
    if (tier == GP_TIER_DEFAULT || tier > index->max_tier) tier = index->max_tier;
    if (tier <= index->prepared_tier) {
        if (!index->read_only) index->read_only = true; /* other threads may be reading it */
        return GP_OK;
    }
    bool was_read_only = index->read_only;
    index->read_only = false;
    gpi_scene_settle(index->scene);
    bool built = build_up_to(index, tier, pool);
    index->read_only = built || was_read_only;
    if (!built) return gpi_fail_memory(error);
    index->prepared_tier = tier;
    return GP_OK;
}

gp_status gpi_accel_hold(gpi_accel *index, gpi_pool *pool, bool *held, gp_error *error)
{
    GPI_TRY(gpi_accel_sync(index, error));
    *held = !index->read_only;
    return gpi_accel_prepare(index, GP_TIER_CLUSTERS, pool, error);
}

void gpi_accel_release(gpi_accel *index, bool held)
{
    if (held) index->read_only = false;
}
