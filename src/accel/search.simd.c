#include "accel/search.h"

#include "accel/blas_cache.h"
#include "accel/deformed.h"
#include "accel/deformed_cache.h"
#include "accel/outcode_cull.h"
#include "accel/policy.h"
#include "accel/screen.h"

#include "accel/static_level.h"
#include "accel/static_traverse.h"
#include "accel/top_level.h"
#include "accel/traverse.h"
#include "accel/treelet.h"
#include "base/linked.h"

static gpi_ref next_by_ray(gpi_traversal *traversal, const gpi_local *local, double farthest)
{
    return gpi_traversal_next(traversal, local, true, farthest);
}

static gpi_ref next_by_frustum(gpi_traversal *traversal, const gpi_local *local, double farthest)
{
    return gpi_traversal_next(traversal, local, false, farthest);
}

GPI_INLINE gpi_ref next_ref(const gpi_query *query, gpi_traversal *traversal,
                            const gpi_local *local)
{
    if (!traversal->count) return GPI_NOTHING;
    double farthest = query->visitor->farthest;
    gpi_ref next = local->is_ray ? next_by_ray(traversal, local, farthest)
                                 : next_by_frustum(traversal, local, farthest);
    if (query->may_write) query->accel->work.nodes_visited += traversal->visited;
    traversal->visited = 0;
    return next;
}

/* These return false when the visitor wants no more of the part. */
static bool search_blocks(gpi_query *query, const gpi_treelet *treelet, const gpi_local *local)
{
    f4 planes[2];
    gpi_local_planes(local, planes);
    gpi_traversal traversal;
    gpi_traversal_start(&traversal, treelet->fine.nodes, treelet->fine.root);
    for (gpi_ref leaf; (leaf = next_ref(query, &traversal, local)) != GPI_NOTHING;) {
        const gpi_triangle_block *block = &treelet->blocks[gpi_ref_index(leaf)];
        if (!gpi_query_emit_block(query, block, gpi_block_candidates(block, planes, local->slack)))
            return false;
    }
    return true;
}

static bool search_clusters(gpi_query *query, const gpi_blas *blas, const gpi_vertices *vertices,
                            gpi_treelet *treelet, gpi_local *local)
{
    if (local->is_ray) gpi_local_sides(local);
    gpi_outcodes outcodes = {
        .geometry = vertices->geometry, .positions = vertices->positions, .lanes = &local->sides};
    gpi_traversal traversal;
    gpi_traversal_start(&traversal, blas->tree.nodes, treelet->coarse);
    for (gpi_ref leaf; (leaf = next_ref(query, &traversal, local)) != GPI_NOTHING;) {
        if (query->may_build && local->is_ray) treelet->visits++;
        if (!GPI_KERNEL(gpi_cull_cluster)(query, &outcodes, blas->order, gpi_ref_index(leaf)))
            return false;
    }
    return true;
}

static bool search_treelet(gpi_query *query, const gpi_blas *blas, const gpi_vertices *vertices,
                           gpi_treelet *treelet, gpi_local *local)
{
    if (!treelet->blocks && query->may_refine &&
        treelet->visits > GPI_REFINING_VISITS * treelet->cluster_count) {
        query->may_refine = false;
        query->accel->work.builds++;
        treelet->visits = 0;
        gpi_treelet_refine(query->accel->memory, blas, vertices, treelet);
    }
    return treelet->blocks && local->is_ray
               ? search_blocks(query, treelet, local)
               : search_clusters(query, blas, vertices, treelet, local);
}

static void search_blas(gpi_query *query, gpi_blas *blas, const gpi_vertices *vertices,
                        gpi_local *local)
{
    /* A ray mostly misses what it passes, so the visitor is asked only before costly work. */
    bool is_costly = !local->is_ray || (blas && blas->stage != GPI_STAGE_CLUSTERED);
    if (is_costly && !gpi_query_enter(query)) return;
    if (blas && blas->stage != GPI_STAGE_CLUSTERED && query->may_build) {
        gpi_blas_advance(query->accel->memory, blas, vertices);
        query->accel->work.builds += blas->stage > GPI_STAGE_BOX_RUNS;
    }
    if (!blas || blas->stage != GPI_STAGE_CLUSTERED) {
        if (local->is_ray) gpi_local_sides(local);
        gpi_outcodes outcodes = {.geometry = vertices->geometry,
                                 .positions = vertices->positions,
                                 .lanes = &local->sides};
        GPI_KERNEL(gpi_cull_all)(query, &outcodes, blas ? blas->vertex_runs : NULL);
    } else if (!gpi_ref_is_node(blas->tree.root)) {
        search_treelet(query, blas, vertices, blas->treelets, local);
    } else {
        gpi_traversal traversal;
        gpi_traversal_start(&traversal, blas->tree.nodes, blas->tree.root);
        for (gpi_ref next; (next = next_ref(query, &traversal, local)) != GPI_NOTHING;)
            if (!search_treelet(query, blas, vertices, &blas->treelets[gpi_ref_index(next)], local))
                return;
    }
}

static void search_deforming(gpi_query *query, uint32_t slot)
{
    gpi_accel *accel = query->accel;
    gpi_pose *pose = &query->part.pose;
    gpi_blas none = {.scans_left = 1}, *rest = gpi_part_blas(accel, slot, pose->geometry);
    gpi_deformed_cache *cache = gpi_table_get(&accel->deformed, slot);
    if (cache && query->may_build &&
        cache->work > GPI_POSING_PASSES * (uint64_t)pose->geometry->element_count) {
        cache->work = 0;
        gpi_deformed_fill(accel, cache, pose, rest);
    }
    if (cache && cache->positions.data) {
        pose->posed = cache->positions;
        gpi_vertices posed = gpi_deformed_vertices(cache, pose->geometry);
        gpi_local local;
        if (gpi_query_localize(query, &pose->to_world, posed.bounds, &local))
            search_blas(query, &cache->blas, &posed, &local);
        return;
    }
    uint32_t work = GPI_KERNEL(gpi_search_deformed)(query, rest ? rest : &none);
    /* A pose that is asked about only once or twice is not worth an entry. */
    if (!work || !query->may_build || accel->max_tier < GP_TIER_TREE ||
        (!cache && accel->quiet_queries < GPI_SETTLED_QUERIES - 1))
        return;
    cache = gpi_deformed_entry(accel, slot);
    if (cache) cache->work += work;
}

static void search_part(gpi_query *query, uint32_t slot)
{
    gpi_accel *accel = query->accel;
    const gpi_part *part = &accel->scene->parts[slot];
    const gpi_geometry *geometry = part->geometry;
    __builtin_prefetch(accel->blas_by_slot[slot]);
    gpi_element_mask wanted = query->ray ? GPI_TRIANGLES : query->visitor->shapes;
    if (!(wanted & (geometry->corners == 3 ? GPI_TRIANGLES : GPI_POINTS_AND_LINES))) return;
    if (query->may_write) accel->work.parts_posed++;
    query->state = GPI_PART_WAITING;
    query->part.placement = part->placement;
    query->part.part = part;
    gpi_part_pose(part->placement, part, &query->part.pose);
    gpi_vertices rest = gpi_rest_vertices(geometry);
    gpi_local local;
    if (!query->part.pose.posed.data) search_deforming(query, slot);
    else if (gpi_query_localize(query, &query->part.pose.to_world, rest.bounds, &local))
        search_blas(query, gpi_part_blas(accel, slot, geometry), &rest, &local);
}

static void search_each(gpi_query *query, const gpi_bitset *set)
{
    gpi_accel *accel = query->accel;
    if (query->may_write) accel->work.parts_screened += set->count;
    gpi_screen screen;
    bool screens = query->ray && set->count > 1;
    if (screens) gpi_screen_init(&screen, query);
    for (uint32_t slot = 0, left = set->count; left;) {
        slot = gpi_bitset_next(set, slot, accel->slot_end);
        uint32_t end = left == 1 ? slot + 1 : gpi_bitset_next_gap(set, slot, accel->slot_end);
        for (left -= end - slot; slot < end; slot++) {
            if (screens)
                slot = GPI_KERNEL(gpi_screen_parts)(&screen, accel->scene->parts, slot, end);
            if (slot == end) break;
            search_part(query, slot);
        }
    }
}

static void search_tlas(gpi_query *query, const gpi_tlas *tlas, gpi_part_set members)
{
    gpi_accel *accel = query->accel;
    gpi_affine to_world = gpi_affine_translation(tlas->origin);
    gpi_local local;
    if (!gpi_query_localize(query, &to_world, &tlas->bounds, &local)) return;
    gpi_traversal traversal;
    gpi_traversal_start(&traversal, tlas->tree.nodes, tlas->tree.root);
    for (gpi_ref leaf; (leaf = next_ref(query, &traversal, &local)) != GPI_NOTHING;) {
        uint32_t slot = gpi_ref_index(leaf);
        if (!gpi_bitset_has(&accel->sets[members], slot)) continue;
        if (query->may_build) accel->swept_visits += gpi_bitset_has(&accel->sets[GPI_SWEPT], slot);
        search_part(query, slot);
    }
}

/* False when there is no static BVH that this ray can use. */
static bool search_static_bvh(gpi_query *query)
{
    const gpi_static_bvh *bvh = &query->accel->static_bvh;
    gpi_visitor *visitor = query->visitor;
    if (!bvh->nodes || !query->ray || !visitor->visit_posed) return false;
    double scale = 0;
    gpi_static_ray ray;
    if (!gpi_static_ray_init(&ray, bvh, query->ray->ray, query->ray->drift, &scale)) return false;
    ray.nearest = gpi_static_depth(&ray, gpi_max(query->ray->nearest * scale, -3e38));
    ray.farthest = gpi_static_depth(&ray, visitor->farthest * scale);
    query->part.part = NULL;
    gpi_static_stack stack;
    size_t top = gpi_static_start(&stack);
    for (const gpi_triangle_block *block;
         (block = gpi_static_next_block(&ray, bvh, &stack, &top));) {
        const gpi_static_part *owner = gpi_static_owner(&ray, bvh, block);
        const gpi_part *part = &query->accel->scene->parts[owner->slot];
        __builtin_prefetch(part);
        uint32_t candidates = gpi_static_candidates(&ray, owner, block);
        if (!candidates) continue;
        if (part != query->part.part) {
            if (query->may_write) query->accel->work.parts_posed++;
            query->state = GPI_PART_WAITING;
            query->part.placement = part->placement;
            query->part.part = part;
            gpi_part_locate(part->placement, part, &query->part.pose);
        }
        if (!gpi_query_emit_block(query, block, candidates)) query->state = GPI_PART_SKIPPED;
        ray.farthest = gpi_static_depth(&ray, visitor->farthest * scale);
    }
    return true;
}

static void search_static(gpi_query *query)
{
    gpi_accel *accel = query->accel;
    if (search_static_bvh(query)) return;
    if (accel->static_parts_are_stale && query->may_write) gpi_top_level_fit_static(accel);
    if (accel->static_parts.leaf_count && !accel->static_parts_are_stale)
        search_tlas(query, &accel->static_parts, GPI_STATIC);
    else search_each(query, &accel->sets[GPI_STATIC]);
}

void GPI_KERNEL(gpi_search)(gpi_accel *accel, const gpi_ray_query *ray, const gpi_frustum *frustum,
                            gpi_visitor *visitor)
{
    gpi_query query; /* zeroing it would show in the time of a warm pick */
    query.accel = accel;
    query.visitor = visitor;
    query.ray = ray;
    query.frustum = frustum;
    query.may_write = !accel->read_only;
    query.may_build = query.may_write && accel->max_tier != GP_TIER_SCAN;
    query.may_refine = query.may_build && ray && accel->max_tier >= GP_TIER_TREE;
    const gpi_placement *only = visitor->only;
    if (only && only->part_count <= GPI_FEW_PARTS) {
        if (query.may_write && accel->quiet_queries < GPI_SETTLED_QUERIES - 1)
            accel->quiet_queries++;
        for (uint32_t i = 0; i < only->part_count; i++) search_part(&query, only->first_slot + i);
        return;
    }
    if (query.may_build) gpi_top_level_ask(accel, 1);
    if (gpi_static_is_linked && query.may_build && ray && visitor->visit_posed)
        gpi_static_ask(accel, 1);
    query.may_refine &= !accel->static_bvh.build;
    if (gpi_static_is_linked && accel->sets[GPI_STATIC].count) search_static(&query);
    if (accel->sets[GPI_DYNAMIC].count) search_tlas(&query, &accel->dynamic, GPI_DYNAMIC);
    if (accel->sets[GPI_LOOSE].count) search_each(&query, &accel->sets[GPI_LOOSE]);
}
