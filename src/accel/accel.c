/* Keeps the acceleration structure in step with its scene, from the scene's log. */
#include "accel/accel.h"

#include "accel/blas_cache.h"
#include "accel/search.h"
#include "accel/static_build.h"
#include "accel/static_level.h"
#include "accel/top_level.h"
#include "base/error.h"
#include "base/linked.h"

gpi_accel *gpi_accel_create(gp_scene *scene, gpi_memory *memory, gp_tier max_tier, gpi_isa isa)
{
    gpi_accel *accel = GPI_NEW(memory, gpi_accel, 1);
    if (accel)
        *accel = (gpi_accel){.scene = scene,
                             .memory = memory,
                             .max_tier = max_tier ? max_tier : GP_TIER_FLAT,
                             .isa = isa};
    return accel;
}

static void forget(gpi_accel *accel, uint32_t first, uint32_t end)
{
    gpi_top_level_evict(accel, first, end, false);
    gpi_static_bvh *bvh = &accel->static_bvh;
    for (uint32_t slot = first; slot < end && slot < bvh->slot_end; slot++)
        bvh->part_of_slot[slot] = GPI_NOTHING;
    gpi_free(accel->spare_vertices);
    accel->spare_vertices = NULL;
    for (uint32_t slot = first; accel->blas_by_geometry.count && slot < end; slot++)
        gpi_blas_release(accel, slot);
}

void gpi_accel_destroy(gpi_accel *accel)
{
    if (!accel) return;
    gpi_static_discard(accel);
    gpi_tlas_free(&accel->static_parts);
    forget(accel, 0, accel->slot_end);
    for (int set = 0; set < GPI_SET_COUNT; set++) gpi_bitset_free(&accel->sets[set]);
    gpi_table_free(&accel->blas_by_geometry);
    gpi_table_free(&accel->deformed);
    gpi_tlas_free(&accel->dynamic);
    gpi_free(accel->blas_by_slot);
    gpi_free(accel);
}

static bool make_room(gpi_accel *accel)
{
    uint32_t end = accel->scene->part_end;
    if (end == accel->slot_end) return true;
    for (int set = 0; set < GPI_SET_COUNT; set++)
        if (!gpi_bitset_reserve(accel->memory, &accel->sets[set], end)) return false;
    if (!gpi_reserve(accel->memory, &accel->blas_by_slot, end, sizeof(void *))) return false;
    memset((void *)(accel->blas_by_slot + accel->slot_end), 0,
           (end - accel->slot_end) * sizeof(void *));
    accel->slot_end = end;
    return true;
}

/* The table may have changed again since a change was logged, so each goes by what is there now.
 * Calls `found` for each run of parts among some slots. */
static void each_run(gpi_accel *accel, uint32_t first, uint32_t end,
                     void (*found)(gpi_accel *accel, uint32_t first, uint32_t end))
{
    while (first < end) {
        const gpi_placement *placement = accel->scene->parts[first].placement;
        uint32_t stop = placement ? placement->first_slot + placement->part_count : first + 1;
        if (placement) found(accel, first, stop < end ? stop : end);
        first = stop;
    }
}

static void move(gpi_accel *accel, uint32_t first, uint32_t end)
{
    gpi_top_level_evict(accel, first, end, true);
    accel->restless += end - first;
    uint32_t start = accel->scene->parts[first].placement->first_slot;
    for (int set = GPI_PLAYED; set < GPI_SET_COUNT; set++)
        if (accel->sets[set].count) gpi_bitset_remove(&accel->sets[set], start, start + 1);
}

static void move_deforming(gpi_accel *accel, uint32_t first, uint32_t end)
{
    for (uint32_t slot = first; slot < end; slot++) {
        const gpi_part *part = &accel->scene->parts[slot];
        if (gpi_part_deforms(part->placement, part)) move(accel, slot, slot + 1);
    }
}

typedef struct replay {
    gpi_accel *accel;
    bool moved, replaced;
} replay;

static void follow(void *context, const gpi_change *change)
{
    replay *work = context;
    gpi_accel *accel = work->accel;
    if (change->kind == GPI_CHANGE_RESTYLED) {
        if (gpi_static_is_linked && accel->static_bvh.parts)
            each_run(accel, change->first, change->end, gpi_static_restyle);
        return;
    }
    if (!work->moved) {
        work->moved = true;
        accel->prepared_tier = GP_TIER_DEFAULT;
        accel->quiet_queries = accel->restless = accel->unfit = 0;
        accel->pose_asks = 0;
        accel->refit_tried = false;
    }
    if (change->kind == GPI_CHANGE_TIME) accel->swept_visits = accel->swept_queries = 0;
    if (change->kind == GPI_CHANGE_REPLACED) {
        forget(accel, change->first, change->end);
        accel->static_price = accel->static_refused = 0;
        work->replaced = true;
    }
    each_run(accel, change->first, change->end,
             change->kind == GPI_CHANGE_TIME     ? gpi_top_level_play
             : change->kind == GPI_CHANGE_JOINTS ? move_deforming
                                                 : move);
}

/* For when the log no longer reaches back far enough. */
static void compare_revisions(replay *work)
{
    gpi_accel *accel = work->accel;
    const gp_scene *scene = accel->scene;
    for (uint32_t slot = 0; slot < accel->slot_end;) {
        const gpi_placement *placement = scene->parts[slot].placement;
        uint32_t end = placement ? slot + placement->part_count : slot + 1;
        gpi_change change = {0, GPI_CHANGE_REPLACED, slot, end};
        slot = end;
        if (!placement) {
            if (gpi_accel_holds(accel, change.first)) follow(work, &change);
            continue;
        }
        if (placement->parts_revision <= accel->revision)
            change.kind = placement->moved_revision > accel->revision  ? GPI_CHANGE_MOVED
                          : placement->pose_revision > accel->revision ? GPI_CHANGE_TIME
                                                                       : GPI_CHANGE_RESTYLED;
        if (change.kind != GPI_CHANGE_RESTYLED) follow(work, &change);
        change.kind = GPI_CHANGE_RESTYLED;
        if (placement->look_revision > accel->revision) follow(work, &change);
    }
}

gp_status gpi_accel_sync(gpi_accel *accel, gp_error *error)
{
    const gp_scene *scene = accel->scene;
    if (accel->revision == scene->revision) return GP_OK;
    accel->read_only = false;
    if (!make_room(accel)) return gpi_fail_memory(error);
    replay work = {accel, false, false};
    if (!gpi_log_replay(&scene->log, accel->revision, follow, &work)) compare_revisions(&work);
    if (work.moved) accel->last_moved = accel->restless;
    if (!accel->sets[GPI_STATIC].count && work.replaced) {
        gpi_static_discard(accel);
        gpi_tlas_free(&accel->static_parts);
    }
    accel->revision = scene->revision;
    return GP_OK;
}

bool gpi_accel_has_points_or_lines(const gpi_accel *accel)
{
    return accel->scene->point_or_line_placements;
}

gpi_work_counts gpi_accel_work(const gpi_accel *accel)
{
    return accel->work;
}

void gpi_accel_raycast(gpi_accel *accel, const gpi_ray_query *ray, gpi_visitor *visitor)
{
    GPI_CHOOSE_KERNEL(accel->isa, gpi_search)(accel, ray, NULL, visitor);
}

void gpi_accel_overlap_frustum(gpi_accel *accel, const gpi_frustum *frustum, gpi_visitor *visitor)
{
    GPI_CHOOSE_KERNEL(accel->isa, gpi_search)(accel, NULL, frustum, visitor);
}
