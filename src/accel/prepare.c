#include "accel/prepare.h"

#include "accel/blas_cache.h"
#include "accel/deform_bounds.h"
#include "accel/deformed_cache.h"
#include "accel/policy.h"
#include "accel/static_level.h"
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
    bool only_rays;   /* which need nothing more of a part in the static BVH */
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
    bool has_blocks =
        list->accel->static_bvh.nodes && gpi_bitset_has(&list->accel->sets[GPI_STATIC], slot);
    if (geometry->element_count <= GPI_TINY_GEOMETRY ||
        (has_blocks && (tier == GP_TIER_TREE || list->only_rays)))
        return true;
    gpi_deformed_cache *cache =
        tier == GP_TIER_TREE ? gpi_table_get(&list->accel->deformed, slot) : NULL;
    if (cache && cache->blas.stage == GPI_STAGE_CLUSTERED)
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

static bool build_tier(gpi_accel *accel, gp_tier tier, bool only_rays, gpi_pool *pool)
{
    job_list list = {.accel = accel, .only_rays = only_rays};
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

static bool build_up_to(gpi_accel *accel, gp_tier tier, bool only_rays, gpi_pool *pool)
{
    if (tier == GP_TIER_SCAN) return true;
    if (!build_tier(accel, GP_TIER_CLUSTERS, only_rays, pool)) return false;
    for (uint32_t slot = 0; slot < accel->slot_end; slot++)
        if (!only_rays || !accel->static_bvh.nodes ||
            !gpi_bitset_has(&accel->sets[GPI_STATIC], slot))
            cache_deformed(accel, slot);
    if (tier == GP_TIER_FLAT && !gpi_static_finish(accel)) return false;
    gpi_top_level_fit(accel);
    if (accel->static_parts_are_stale && !only_rays) gpi_top_level_fit_static(accel);
    return tier == GP_TIER_CLUSTERS || build_tier(accel, GP_TIER_TREE, only_rays, pool);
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
    bool built = tier <= accel->prepared_tier || build_up_to(accel, tier, false, pool);
    gpi_static_refresh_styles(accel);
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

gp_status gpi_accel_expect(gpi_accel *accel, uint64_t queries, bool in_parallel, gpi_pool *pool,
                           bool *held, gp_error *error)
{
    *held = false;
    if (accel->read_only || accel->max_tier == GP_TIER_SCAN) {
        /* With nothing to build, only the counts of work would be written. */
        if (!accel->read_only && in_parallel) gpi_scene_settle(accel->scene);
        if (!accel->read_only) accel->read_only = *held = in_parallel;
        return GP_OK;
    }
    /* A few ask for themselves, as they come. */
    if (queries < GPI_FEWEST_STATIC_RAYS / 4 && !in_parallel) {
        if (accel->static_bvh.nodes && queries) gpi_static_ask(accel, 0);
        return GP_OK;
    }
    gpi_top_level_ask(accel, queries);
    gpi_static_ask(accel, queries);
    if (!in_parallel) return GP_OK;
    gpi_scene_settle(accel->scene);
    bool is_whole =
        accel->static_bvh.nodes && !accel->sets[GPI_LOOSE].count && !accel->sets[GPI_DYNAMIC].count;
    if (!is_whole && !build_up_to(accel, GP_TIER_CLUSTERS, true, pool))
        return gpi_fail_memory(error);
    accel->read_only = *held = true;
    return GP_OK;
}

void gpi_accel_release(gpi_accel *accel, bool held)
{
    if (held) accel->read_only = false;
}
