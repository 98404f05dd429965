#include "accel/prepare.h"

#include "accel/blas_cache.h"
#include "accel/deform_bounds.h"
#include "accel/deformed_cache.h"
#include "accel/policy.h"
#include "accel/top_level.h"
#include "accel/treelet.h"
#include "base/error.h"
#include "scene/settle.h"

/* A BLAS to cluster, or one of its treelets to refine. */
typedef struct job {
    gpi_blas *blas;
    gpi_treelet *treelet;
    gpi_vertices vertices;
    bool done;
} job;

typedef struct job_list {
    gpi_accel *accel;
    job *jobs;
    uint32_t count;
    gpi_table listed; /* by BLAS */
} job_list;

static bool add_job(job_list *list, gpi_blas *blas, gpi_treelet *treelet, gpi_vertices vertices)
{
    if (!GPI_RESERVE(list->accel->memory, list->jobs, list->count + 1)) return false;
    list->jobs[list->count++] = (job){blas, treelet, vertices, false};
    return true;
}

static bool add_blas(job_list *list, gpi_blas *blas, gpi_vertices vertices, gp_tier tier)
{
    bool wanted =
        tier == GP_TIER_TREE ? vertices.geometry->corners == 3 : blas->stage != GPI_STAGE_CLUSTERED;
    if (!wanted || gpi_table_get(&list->listed, (uintptr_t)blas)) return true;
    if (!gpi_table_set(list->accel->memory, &list->listed, (uintptr_t)blas, blas)) return false;
    if (tier != GP_TIER_TREE) return add_job(list, blas, NULL, vertices);
    for (uint32_t i = 0; i < blas->treelet_count; i++)
        if (!blas->treelets[i].blocks && !add_job(list, blas, &blas->treelets[i], vertices))
            return false;
    return true;
}

static bool add_part(job_list *list, uint32_t slot, gp_tier tier)
{
    const gpi_geometry *geometry = list->accel->scene->parts[slot].geometry;
    if (geometry->element_count <= GPI_TINY_GEOMETRY) return true;
    gpi_deformed_cache *cache =
        tier == GP_TIER_TREE ? gpi_table_get(&list->accel->deformed, slot) : NULL;
    if (cache && cache->positions.data)
        return add_blas(list, &cache->blas, gpi_deformed_vertices(cache, geometry), tier);
    gpi_blas *blas = gpi_part_blas(list->accel, slot, geometry);
    return blas && add_blas(list, blas, gpi_rest_vertices(geometry), tier);
}

static void run_job(void *context, uint32_t number)
{
    const job_list *list = context;
    job *work = &list->jobs[number];
    gpi_memory *memory = list->accel->memory;
    work->done = work->treelet
                     ? gpi_treelet_refine(memory, work->blas, &work->vertices, work->treelet)
                     : gpi_blas_cluster(memory, work->blas, &work->vertices);
}

static bool build_tier(gpi_accel *accel, gp_tier tier, gpi_pool *pool)
{
    job_list list = {.accel = accel};
    bool done = true;
    for (uint32_t slot = 0; done && slot < accel->slot_end; slot++)
        if (accel->scene->parts[slot].placement) done = add_part(&list, slot, tier);
    if (done) gpi_parallel_for(pool, run_job, &list, list.count);
    for (uint32_t i = 0; i < list.count; i++) done = done && list.jobs[i].done;
    accel->work.builds += list.count;
    gpi_table_free(&list.listed);
    gpi_free(list.jobs);
    return done;
}

/* A part that gets no posed vertices is still quick to search through its deform bounds. */
static void cache_deformed(gpi_accel *accel, uint32_t slot)
{
    const gpi_part *part = &accel->scene->parts[slot];
    if (!part->placement || !gpi_geometry_can_deform(part->geometry)) return;
    gpi_pose pose;
    gpi_part_pose(part->placement, part, &pose);
    if (pose.posed.data) return;
    gpi_blas *rest = gpi_part_blas(accel, slot, part->geometry);
    gpi_deformed_cache *cache = gpi_deformed_entry(accel, slot);
    if (cache && gpi_deformed_fill(accel, cache, &pose, rest)) return;
    while (rest && gpi_deform_bounds_advance(accel->memory, rest, &pose)) continue;
}

static bool build_up_to(gpi_accel *accel, gp_tier tier, gpi_pool *pool)
{
    if (tier == GP_TIER_SCAN) return true;
    if (!build_tier(accel, GP_TIER_CLUSTERS, pool)) return false;
    for (uint32_t slot = 0; slot < accel->slot_end; slot++) cache_deformed(accel, slot);
    gpi_top_level_fit(accel);
    return tier == GP_TIER_CLUSTERS || build_tier(accel, GP_TIER_TREE, pool);
}

gp_status gpi_accel_prepare(gpi_accel *accel, gp_tier tier, gpi_pool *pool, gp_error *error)
{
    GPI_TRY(gpi_accel_sync(accel, error));
    if (tier == GP_TIER_SCAN)
        tier = GP_TIER_CLUSTERS; /* or a selection would go on to build them */
    if (tier == GP_TIER_DEFAULT || tier > accel->max_tier) tier = accel->max_tier;
    /* Other threads may be reading it. */
    if (accel->read_only && tier <= accel->prepared_tier) return GP_OK;
    bool was_read_only = accel->read_only;
    accel->read_only = false;
    gpi_scene_settle(accel->scene);
    bool built = tier <= accel->prepared_tier || build_up_to(accel, tier, pool);
    accel->read_only = built || was_read_only;
    if (!built) return gpi_fail_memory(error);
    if (tier > accel->prepared_tier) accel->prepared_tier = tier;
    return GP_OK;
}

gp_status gpi_accel_hold(gpi_accel *accel, gpi_pool *pool, bool *held, gp_error *error)
{
    GPI_TRY(gpi_accel_sync(accel, error));
    *held = !accel->read_only;
    return gpi_accel_prepare(accel, GP_TIER_CLUSTERS, pool, error);
}

void gpi_accel_release(gpi_accel *accel, bool held)
{
    if (held) accel->read_only = false;
}
