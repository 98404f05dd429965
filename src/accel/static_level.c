#include "accel/static_level.h"

#include "accel/blas_cache.h"
#include "accel/deformed_cache.h"
#include "accel/policy.h"
#include "accel/static_build.h"
#include "accel/static_refit.h"
#include "accel/top_level.h"

static void move_to_set(gpi_accel *accel, uint32_t slot, gpi_part_set from, gpi_part_set to)
{
    if (gpi_bitset_remove(&accel->sets[from], slot, slot + 1))
        gpi_bitset_add(&accel->sets[to], slot, slot + 1);
}

static void make_static(gpi_accel *accel, uint32_t slot)
{
    move_to_set(accel, slot, GPI_LOOSE, GPI_STATIC);
    move_to_set(accel, slot, GPI_DYNAMIC, GPI_STATIC);
    if (gpi_part_follows_time(&accel->scene->parts[slot]))
        gpi_bitset_add(&accel->sets[GPI_TIMED], slot, slot + 1);
}

static uint32_t count_outside(const gpi_accel *accel)
{
    return accel->sets[GPI_LOOSE].count + accel->sets[GPI_DYNAMIC].count;
}

/* Points and lines stay among the static parts, though no ray looks for them in the BVH. */
static void expel_the_rest(gpi_accel *accel)
{
    GPI_FOR_MEMBERS (slot, &accel->sets[GPI_STATIC], 0, accel->slot_end)
        if (!gpi_static_part_of(&accel->static_bvh, slot) &&
            accel->scene->parts[slot].geometry->corners == 3)
            move_to_set(accel, slot, GPI_STATIC, GPI_LOOSE);
}

/* Makes static parts of all that are settled, and starts their BVH. */
static bool begin(gpi_accel *accel)
{
    gpi_bitset *sets = accel->sets;
    gpi_static_discard(accel);
    GPI_FOR_MEMBERS (slot, &sets[GPI_STATIC], 0, accel->slot_end)
        move_to_set(accel, slot, GPI_STATIC, GPI_LOOSE);
    gpi_top_level_fit(accel);
    gpi_tlas_free(&accel->static_parts);
    accel->static_parts = accel->dynamic;
    accel->dynamic = (gpi_tlas){0};
    gpi_part_set from = accel->static_parts.leaf_count ? GPI_DYNAMIC : GPI_LOOSE;
    GPI_FOR_MEMBERS (slot, &sets[from], 0, accel->slot_end) make_static(accel, slot);
    bool begun = gpi_static_begin(accel);
    if (!begun) gpi_static_discard(accel);
    expel_the_rest(accel);
    accel->unfit = 0;
    accel->static_refused = begun ? count_outside(accel) : 0;
    accel->static_asks = accel->pose_asks = accel->static_price = 0;
    return begun;
}

/* The static BVH has triangle blocks of its own. */
static void free_treelets(gpi_accel *accel)
{
    for (uint32_t i = 0; i < accel->static_bvh.part_count; i++) {
        uint32_t slot = accel->static_bvh.parts[i].slot;
        gpi_deformed_cache *cache = gpi_table_get(&accel->deformed, slot);
        if (cache) gpi_blas_coarsen(&cache->blas);
        if (accel->blas_by_slot[slot]) gpi_blas_coarsen(&accel->blas_by_slot[slot]->blas);
    }
}

static bool advance(gpi_accel *accel, bool to_the_end)
{
    for (bool more = true; more && accel->static_bvh.build; more = to_the_end) {
        if (!gpi_static_advance(accel)) {
            gpi_static_discard(accel);
            return false;
        }
        if (!accel->static_bvh.build) free_treelets(accel);
    }
    return true;
}

static void refit(gpi_accel *accel)
{
    gpi_static_bvh *bvh = &accel->static_bvh;
    uint32_t count = gpi_static_refit(accel);
    for (uint32_t i = 0; count && i < bvh->part_count; i++) {
        uint32_t slot = bvh->parts[i].slot;
        if (!bvh->parts[i].is_revived) continue;
        gpi_bitset_remove(&accel->sets[GPI_SWEPT], slot, slot + 1);
        make_static(accel, slot);
        accel->static_parts_are_stale = true;
    }
    accel->refit_tried = true;
}

/* What a build costs, in the time that it saves on a ray. */
static uint64_t build_price(const gpi_accel *accel, bool for_hovers)
{
    uint64_t triangles = 0;
    const gpi_geometry *last[8] = {0};
    for (uint32_t slot = 0; slot < accel->slot_end; slot++) {
        const gpi_part *part = &accel->scene->parts[slot];
        if (!part->placement) continue;
        /* A geometry that was just seen will be an instance. */
        const gpi_geometry **seen = &last[gpi_hash((uintptr_t)part->geometry) % GPI_COUNT_OF(last)];
        triangles += 4 + (*seen == part->geometry ? 0 : part->geometry->element_count);
        *seen = part->geometry;
    }
    bool is_cheap = for_hovers && triangles <= GPI_MOST_HOVER_TRIANGLES;
    return GPI_FEWEST_STATIC_RAYS + triangles / (is_cheap ? 256 : GPI_TRIANGLES_A_RAY);
}

static uint64_t refit_price(uint64_t triangles)
{
    return GPI_FEWEST_STATIC_RAYS / 4 + triangles / GPI_TRIANGLES_A_REFIT_RAY;
}

static bool is_worn(const gpi_static_bvh *bvh)
{
    return bvh->cost > 2 * bvh->built_cost || bvh->dead_count > bvh->part_count / 2;
}

void gpi_static_ask(gpi_accel *accel, uint64_t rays)
{
    gpi_static_bvh *bvh = &accel->static_bvh;
    bool many = rays >= GPI_FEWEST_STATIC_RAYS;
    if (accel->max_tier < GP_TIER_FLAT) return;
    if (bvh->styles_are_stale && (accel->stale_asks += rays) > bvh->part_count / 4)
        gpi_static_refresh_styles(accel);
    if (bvh->build) {
        advance(accel, many);
        return;
    }
    bool is_whole = count_outside(accel) <= accel->static_refused;
    if (is_whole && (bvh->nodes ? !is_worn(bvh) : !accel->sets[GPI_STATIC].count)) return;
    accel->pose_asks += rays;
    if (bvh->dead_count && !accel->refit_tried &&
        accel->pose_asks > refit_price(bvh->triangle_count)) {
        refit(accel);
        if (count_outside(accel) <= accel->static_refused && !is_worn(bvh)) return;
    }
    /* While some parts keep moving, only those that do not can earn a build. */
    bool settled = accel->quiet_queries >= GPI_SETTLED_QUERIES;
    uint64_t waiting = accel->sets[GPI_DYNAMIC].count - accel->sets[GPI_SWEPT].count;
    if (many || settled || waiting > accel->static_refused + accel->sets[GPI_STATIC].count / 8)
        accel->static_asks += rays;
    if (accel->static_asks < GPI_FEWEST_STATIC_RAYS) return;
    if (!accel->static_price || many)
        accel->static_price = build_price(accel, !bvh->nodes && !many);
    /* Where all that moves would leave the new BVH at once, only this pose's rays count, unless
     * they are enough to pay for a refit. */
    bool lasts = waiting > accel->sets[GPI_TIMED].count + accel->last_moved || is_worn(bvh) ||
                 (many && rays > refit_price(accel->static_price * GPI_TRIANGLES_A_RAY));
    uint64_t asks = lasts ? accel->static_asks : accel->pose_asks;
    if (asks >= accel->static_price && begin(accel) && many) advance(accel, true);
}

bool gpi_static_finish(gpi_accel *accel)
{
    gpi_static_bvh *bvh = &accel->static_bvh;
    if (!advance(accel, true)) return false;
    if (bvh->dead_count && !accel->refit_tried) refit(accel);
    if (bvh->nodes && count_outside(accel) <= accel->static_refused && !is_worn(bvh)) return true;
    return begin(accel) && advance(accel, true);
}

static void restyle(gpi_accel *accel, gpi_static_part *part)
{
    if (part && part->is_live) gpi_static_part_style(part, &accel->scene->parts[part->slot]);
}

void gpi_static_restyle(gpi_accel *accel, uint32_t first, uint32_t end)
{
    gpi_static_bvh *bvh = &accel->static_bvh;
    if (end - first > GPI_FEW_PARTS) {
        bvh->styles_are_stale |= gpi_bitset_next(&accel->sets[GPI_STATIC], first, end) < end;
        accel->stale_asks = 0;
        return;
    }
    for (uint32_t slot = first; slot < end; slot++) restyle(accel, gpi_static_part_of(bvh, slot));
}

void gpi_static_refresh_styles(gpi_accel *accel)
{
    gpi_static_bvh *bvh = &accel->static_bvh;
    for (uint32_t i = 0; bvh->styles_are_stale && i < bvh->part_count; i++)
        restyle(accel, &bvh->parts[i]);
    bvh->styles_are_stale = false;
}
