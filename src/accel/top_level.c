#include "accel/top_level.h"

#include "accel/deformed_cache.h"
#include "accel/policy.h"
#include "accel/static_build.h"
#include "base/linked.h"
#include "scene/motion_bounds.h"

void gpi_top_level_evict(gpi_accel *accel, uint32_t first, uint32_t end, bool occupied)
{
    gpi_bitset *sets = accel->sets;
    GPI_FOR_MEMBERS (slot, &sets[GPI_STATIC], first, end) {
        gpi_static_part *part = gpi_static_part_of(&accel->static_bvh, slot);
        if (part && accel->static_bvh.build) gpi_static_discard(accel);
        else if (part) gpi_static_part_kill(&accel->static_bvh, part);
    }
    gpi_deformed_drop(accel, first, end);
    for (int set = GPI_DYNAMIC; set <= GPI_SWEPT; set++)
        if (sets[set].count) gpi_bitset_remove(&sets[set], first, end);
    if (occupied) gpi_bitset_add(&sets[GPI_LOOSE], first, end);
    else gpi_bitset_remove(&sets[GPI_LOOSE], first, end);
}

static void evict_members(gpi_accel *accel, gpi_part_set set, uint32_t first, uint32_t end)
{
    while ((first = gpi_bitset_next(&accel->sets[set], first, end)) < end)
        gpi_top_level_evict(accel, first, gpi_bitset_next_gap(&accel->sets[set], first, end), true);
}

void gpi_top_level_play(gpi_accel *accel, uint32_t first, uint32_t end)
{
    gpi_bitset *sets = accel->sets;
    evict_members(accel, GPI_TIMED, first, end);
    gpi_deformed_drop(accel, first, end);
    uint32_t loose = 0;
    for (uint32_t at = first; (at = gpi_bitset_next(&sets[GPI_LOOSE], at, end)) < end;) {
        uint32_t gap = gpi_bitset_next_gap(&sets[GPI_LOOSE], at, end);
        loose += gap - at;
        at = gap;
    }
    accel->restless += loose;
    bool again = !gpi_bitset_add(&sets[GPI_PLAYED], first, first + 1);
    if (again && loose && !gpi_bitset_has(&sets[GPI_UNSWEEPABLE], first) &&
        gpi_bitset_add(&sets[GPI_SWEEP_TRIED], first, first + 1))
        gpi_bitset_add(&sets[GPI_SWEEP_DUE], first, first + 1);
}

/* Grown by what rounding in world space may have cost. */
static gp_box with_slack(gp_box box, double magnitude)
{
    double slack = 1e-14 * (magnitude + gpi_largest(box.min) + gpi_largest(box.max));
    gp_vec3 margin = {slack, slack, slack};
    return gpi_box_is_empty(box) ? box
                                 : (gp_box){gpi_sub(box.min, margin), gpi_add(box.max, margin)};
}

static gp_box tight_box(const gpi_part *part)
{
    gpi_pose pose;
    gpi_part_pose(part->placement, part, &pose);
    gp_box box = gpi_affine_box(&pose.to_world, gpi_pose_bounds(&pose));
    return with_slack(box, gpi_largest(gpi_affine_origin(&pose.to_world)));
}

/* Parts on their way into the dynamic tree. */
typedef struct fitting {
    gpi_accel *accel;
    gpi_prim_ref *refs;
    uint32_t count;
    const gpi_placement *swept; /* the one that `motions` is for */
    gpi_motion_bounds *motions;
} fitting;

/* False when memory is short. */
static bool swept_box(fitting *work, const gpi_part *part, gp_box *box)
{
    if (work->swept != part->placement) {
        uint32_t node_count = part->placement->model->counts[GP_KIND_NODE];
        if (!GPI_RESERVE(work->accel->memory, work->motions, node_count)) return false;
        gpi_placement_motion_bounds(part->placement, work->motions);
        work->swept = part->placement;
    }
    const gpi_motion_bounds *motion = &work->motions[part->node];
    *box = motion->moves ? with_slack(gpi_part_motion_box(part, motion), 0) : tight_box(part);
    return true;
}

static void take_part(fitting *work, uint32_t slot, bool swept)
{
    gpi_accel *accel = work->accel;
    const gpi_part *part = &accel->scene->parts[slot];
    bool timed = gpi_part_follows_time(part);
    gp_box box = {0};
    swept = gpi_clips_are_linked && swept && timed && swept_box(work, part, &box);
    if (!swept) box = tight_box(part);
    if (!gpi_tlas_prim_ref(&accel->dynamic, box, slot, &work->refs[work->count])) {
        gpi_top_level_evict(accel, slot, slot + 1, true);
        return;
    }
    work->count++;
    gpi_bitset_remove(&accel->sets[GPI_LOOSE], slot, slot + 1);
    gpi_bitset_add(&accel->sets[GPI_DYNAMIC], slot, slot + 1);
    if (!swept) gpi_bitset_remove(&accel->sets[GPI_SWEPT], slot, slot + 1);
    if (timed) gpi_bitset_add(&accel->sets[swept ? GPI_SWEPT : GPI_TIMED], slot, slot + 1);
}

/* The centre of a part from the middle of the list, which an outlier is unlikely to be. */
static gp_vec3 choose_origin(const gpi_accel *accel, const gpi_bitset *set)
{
    for (uint32_t from = accel->slot_end / 2;; from = 0) {
        GPI_FOR_MEMBERS (slot, set, from, accel->slot_end) {
            gp_vec3 center = gpi_box_center(tight_box(&accel->scene->parts[slot]));
            if (gpi_is_finite(center)) return center;
        }
        if (!from) return (gp_vec3){0, 0, 0};
    }
}

/* A loose part that is ready for the tree: any, or else those of a clip that has begun to play. */
static bool is_due(const gpi_accel *accel, uint32_t slot, bool only_swept, bool *swept)
{
    const gpi_part *part = &accel->scene->parts[slot];
    *swept = only_swept;
    return !only_swept ||
           (gpi_bitset_has(&accel->sets[GPI_SWEEP_DUE], part->placement->first_slot) &&
            !gpi_part_deforms(part->placement, part));
}

static bool insert_each(fitting *work)
{
    for (uint32_t i = 0; i < work->count; i++)
        if (!gpi_tlas_insert(work->accel->memory, &work->accel->dynamic, &work->refs[i]))
            return false;
    return true;
}

/* Takes the tree's members and the parts that are due, all with new boxes. */
static void fit_all(fitting *work, bool only_swept)
{
    gpi_accel *accel = work->accel;
    gpi_bitset *sets = accel->sets;
    uint32_t end = accel->slot_end;
    work->count = 0;
    if (GPI_RESERVE(accel->memory, work->refs, sets[GPI_LOOSE].count + sets[GPI_DYNAMIC].count)) {
        bool mostly_loose = sets[GPI_LOOSE].count > sets[GPI_DYNAMIC].count;
        accel->dynamic.origin = choose_origin(accel, &sets[mostly_loose ? GPI_LOOSE : GPI_DYNAMIC]);
        GPI_FOR_MEMBERS (slot, &sets[GPI_DYNAMIC], 0, end)
            take_part(work, slot, gpi_bitset_has(&sets[GPI_SWEPT], slot));
        bool swept = false;
        GPI_FOR_MEMBERS (slot, &sets[GPI_LOOSE], 0, end)
            if (is_due(accel, slot, only_swept, &swept)) take_part(work, slot, swept);
    }
    if (work->count >= GPI_FEWEST_TLAS_PARTS &&
        gpi_tlas_fit(accel->memory, &accel->dynamic, work->refs, work->count, end)) {
        accel->work.builds++;
        return;
    }
    gpi_tlas_free(&accel->dynamic);
    GPI_FOR_MEMBERS (slot, &sets[GPI_DYNAMIC], 0, end)
        gpi_bitset_add(&sets[GPI_LOOSE], slot, slot + 1);
    gpi_bitset_remove(&sets[GPI_DYNAMIC], 0, end);
    gpi_bitset_remove(&sets[GPI_SWEPT], 0, end);
}

static void fit(gpi_accel *accel, bool only_swept)
{
    gpi_bitset *sets = accel->sets;
    uint32_t loose = sets[GPI_LOOSE].count;
    fitting work = {.accel = accel};
    bool done =
        loose + sets[GPI_DYNAMIC].count < GPI_FEWEST_TLAS_PARTS && !accel->dynamic.leaf_count;
    if (loose <= sets[GPI_DYNAMIC].count / 8 && GPI_RESERVE(accel->memory, work.refs, loose)) {
        bool swept = false;
        GPI_FOR_MEMBERS (slot, &sets[GPI_LOOSE], 0, accel->slot_end)
            if (is_due(accel, slot, only_swept, &swept)) take_part(&work, slot, swept);
        done = insert_each(&work);
    }
    if (!done) fit_all(&work, only_swept);
    gpi_free(work.refs);
    gpi_free(work.motions);
    gpi_bitset_remove(&sets[GPI_SWEEP_DUE], 0, accel->slot_end);
    accel->loose_visits = 0;
    accel->unfit = only_swept ? 0 : sets[GPI_LOOSE].count;
}

/* Gives up the boxes over whole clips, for good if they are `useless`. */
static void unsweep(gpi_accel *accel, bool useless)
{
    gpi_bitset *sets = accel->sets;
    GPI_FOR_MEMBERS (slot, &sets[GPI_SWEEP_TRIED], 0, accel->slot_end) {
        gpi_bitset_remove(&sets[GPI_PLAYED], slot, slot + 1);
        if (useless) gpi_bitset_add(&sets[GPI_UNSWEEPABLE], slot, slot + 1);
    }
    gpi_bitset_remove(&sets[GPI_SWEEP_TRIED], 0, accel->slot_end);
    evict_members(accel, GPI_SWEPT, 0, accel->slot_end);
    accel->swept_visits = 0;
}

void gpi_top_level_fit(gpi_accel *accel)
{
    if (accel->sets[GPI_SWEEP_TRIED].count) unsweep(accel, false);
    if (accel->sets[GPI_LOOSE].count) fit(accel, false);
    accel->quiet_queries = GPI_SETTLED_QUERIES;
    accel->restless = 0;
}

void gpi_top_level_fit_static(gpi_accel *accel)
{
    gpi_tlas *tlas = &accel->static_parts;
    const gpi_bitset *members = &accel->sets[GPI_STATIC];
    gpi_prim_ref *refs = GPI_NEW(accel->memory, gpi_prim_ref, members->count);
    uint32_t count = 0;
    GPI_FOR_MEMBERS (slot, members, 0, refs ? accel->slot_end : 0)
        count += gpi_tlas_prim_ref(tlas, tight_box(&accel->scene->parts[slot]), slot, &refs[count]);
    if (count < members->count || count < GPI_FEWEST_TLAS_PARTS ||
        !gpi_tlas_fit(accel->memory, tlas, refs, count, accel->slot_end))
        gpi_tlas_free(tlas);
    gpi_free(refs);
    accel->static_parts_are_stale = false;
}

void gpi_top_level_ask(gpi_accel *accel, uint64_t queries)
{
    const gpi_bitset *sets = accel->sets;
    uint64_t swept = sets[GPI_SWEPT].count;
    if (swept) {
        /* The boxes of parts that travel far, or turn about a distant ancestor, all overlap. */
        if (accel->swept_queries == 1 && accel->swept_visits > 16 + swept / 4) unsweep(accel, true);
        else if (accel->swept_visits + queries > 2 * swept + 64) unsweep(accel, false);
        accel->swept_queries += accel->swept_queries < 2;
    }
    if (sets[GPI_SWEEP_DUE].count && queries < GPI_SETTLED_QUERIES) fit(accel, true);
    if (accel->quiet_queries < GPI_SETTLED_QUERIES) {
        bool settles = queries >= GPI_SETTLED_QUERIES - accel->quiet_queries;
        accel->quiet_queries = settles ? GPI_SETTLED_QUERIES : accel->quiet_queries + 1;
        if (settles) {
            accel->loose_visits += (uint64_t)accel->restless * (GPI_SETTLED_QUERIES - 1);
            accel->restless = 0;
        }
    }
    uint64_t loose = sets[GPI_LOOSE].count, passed = (uint64_t)accel->restless + accel->unfit;
    if (loose <= passed) return;
    accel->loose_visits += (loose - passed) * queries;
    if (accel->loose_visits >= GPI_SETTLED_QUERIES * loose) fit(accel, false);
}
