/* Takes a query down from the placements to their parts, and on to clusters and packs. */
#include "accel/traverse.h"

enum {
    /* A patch is refined once it has cost about as much as that takes: this many visits for each of
     * its clusters. Hovering stays well below that, and so keeps the small tree. */
    REFINING_VISITS = 12,
    /* The same for a deforming part's posed vertices, counted in passes over its elements. */
    POSING_PASSES = 24
};

static gpi_ref next_by_ray(gpi_traversal *walk, const gpi_local *local, double farthest)
{
    return gpi_traversal_next(walk, local, GPI_RAY_WALKER, farthest, NULL, NULL);
}

static gpi_ref next_by_beam(gpi_traversal *walk, const gpi_local *local, double farthest)
{
    return gpi_traversal_next(walk, local, GPI_BEAM_WALKER, farthest, NULL, NULL);
}

GPI_INLINE gpi_ref next_ref(const gpi_query *query, gpi_traversal *walk, const gpi_local *local)
{
    if (!walk->count) return GPI_NOTHING;
    double farthest = query->visitor->farthest;
    return local->is_ray ? next_by_ray(walk, local, farthest) : next_by_beam(walk, local, farthest);
}

/* These return false when the visitor wants no more of the part. */
static bool search_packs(gpi_query *query, const gpi_blas *shape, const gpi_treelet *patch,
                         const gpi_local *local)
{
    f4 planes[2];
    gpi_local_planes(local, planes);
    gpi_traversal walk;
    gpi_traversal_start(&walk, patch->fine.nodes, patch->fine.root);
    for (gpi_ref leaf; (leaf = next_ref(query, &walk, local)) != GPI_NOTHING;) {
        const gpi_triangle_block *pack = &patch->packs[gpi_ref_index(leaf)];
        if (!gpi_query_emit_pack(query, shape, pack,
                                 gpi_block_candidates(pack, planes, local->slack)))
            return false;
    }
    return true;
}

static bool search_clusters(gpi_query *query, const gpi_blas *shape, const gpi_vertices *vertices,
                            gpi_treelet *patch, gpi_local *local)
{
    if (local->is_ray) gpi_local_sides(local);
    gpi_outcodes sieve = {
        .geometry = vertices->geometry, .positions = vertices->positions, .lanes = &local->sides};
    gpi_traversal walk;
    gpi_traversal_start(&walk, shape->tree.nodes, patch->coarse);
    for (gpi_ref leaf; (leaf = next_ref(query, &walk, local)) != GPI_NOTHING;) {
        if (query->may_build && local->is_ray) patch->visits++;
        if (!GPI_KERNEL(gpi_cull_cluster)(query, &sieve, shape->order, gpi_ref_index(leaf)))
            return false;
    }
    return true;
}

static bool search_patch(gpi_query *query, const gpi_blas *shape, const gpi_vertices *vertices,
                         gpi_treelet *patch, gpi_local *local)
{
    if (!patch->packs && query->may_refine &&
        patch->visits > REFINING_VISITS * patch->cluster_count) {
        query->may_refine = false;
        patch->visits = 0;
        gpi_treelet_refine(query->index->memory, shape, vertices, patch);
    }
    return patch->packs && local->is_ray ? search_packs(query, shape, patch, local)
                                         : search_clusters(query, shape, vertices, patch, local);
}

static void search_shape(gpi_query *query, gpi_blas *shape, const gpi_vertices *vertices)
{
    gpi_local local;
    if (!gpi_query_localize(query, &query->part.pose.to_world, vertices->bounds, &local)) return;
    /* A ray mostly misses what it passes, so the visitor is asked only before costly work. */
    if ((!local.is_ray || shape->stage != GPI_STAGE_CLUSTERED) && !gpi_query_enter(query)) return;
    if (shape->stage != GPI_STAGE_CLUSTERED && query->may_build)
        gpi_blas_advance(query->index->memory, shape, vertices);
    if (shape->stage != GPI_STAGE_CLUSTERED) {
        if (local.is_ray) gpi_local_sides(&local);
        GPI_KERNEL(gpi_cull_all)
        (query, &(gpi_outcodes){.geometry = vertices->geometry,
                                .positions = vertices->positions,
                                .lanes = &local.sides});
    } else if (!gpi_ref_is_node(shape->tree.root)) {
        search_patch(query, shape, vertices, shape->patches, &local);
    } else {
        gpi_traversal walk;
        gpi_traversal_start(&walk, shape->tree.nodes, shape->tree.root);
        for (gpi_ref patch; (patch = next_ref(query, &walk, &local)) != GPI_NOTHING;)
            if (!search_patch(query, shape, vertices, &shape->patches[gpi_ref_index(patch)],
                              &local))
                return;
    }
}

static void search_deforming(gpi_query *query, gpi_layout *layout, uint32_t number, gpi_blas *rest)
{
    gpi_pose *pose = &query->part.pose;
    gpi_still *still = gpi_table_get(&layout->stills, number);
    if (still && query->may_build &&
        still->work > (uint64_t)POSING_PASSES * pose->geometry->element_count) {
        still->work = 0;
        gpi_still_fill(query->index, still, pose, rest);
    }
    if (still && still->positions.data) {
        pose->posed = still->positions;
        gpi_vertices posed = gpi_still_vertices(still, pose->geometry);
        search_shape(query, &still->shape, &posed);
        return;
    }
    uint32_t work = GPI_KERNEL(gpi_search_deformed)(query, rest);
    if (!work || !query->may_build || query->index->max_tier < GP_TIER_TREE) return;
    still = gpi_layout_still(query->index, layout, number);
    if (still) still->work += work;
}

static void search_part(gpi_query *query, gpi_layout *layout, uint32_t number)
{
    gpi_placement *placement = layout->placement;
    const gpi_part *part = &placement->parts[number];
    const gpi_geometry *geometry = gpi_part_geometry(placement, part);
    gpi_blas *shape = &layout->shapes->shapes[part->geometry];
    __builtin_prefetch(shape);
    gpi_element_mask wanted = query->probe ? GPI_TRIANGLES : query->visitor->shapes;
    if (!(wanted & (geometry->corners == 3 ? GPI_TRIANGLES : GPI_POINTS_AND_LINES))) return;
    query->state = GPI_PART_WAITING;
    query->part.placement = placement;
    query->part.part = part;
    gpi_part_pose(placement, part, &query->part.pose);
    gpi_vertices rest = gpi_rest_vertices(geometry);
    if (query->part.pose.posed.data) search_shape(query, shape, &rest);
    else search_deforming(query, layout, number, shape);
}

typedef double d4 __attribute__((vector_size(32)));

/* Whether a box lies wholly to one side of a plane through a ray, which takes a fraction of the
 * time of localizing the ray. The plane's normal has no component above 1. */
GPI_INLINE bool passes_by(const gp_plane *plane, double noise, const gpi_affine *to_world,
                          const gp_box *box)
{
    typedef int64_t bits __attribute__((vector_size(32)));
    d4 x, y, z;
    memcpy(&x, &to_world->rows[0], sizeof x);
    memcpy(&y, &to_world->rows[1], sizeof y);
    memcpy(&z, &to_world->rows[2], sizeof z);
    d4 min = {box->min.x, box->min.y, box->min.z, 1}, max = {box->max.x, box->max.y, box->max.z, 1};
    d4 slope = x * plane->normal.x + y * plane->normal.y + z * plane->normal.z;
    d4 terms = (d4)((bits)x & INT64_MAX) + (d4)((bits)y & INT64_MAX) + (d4)((bits)z & INT64_MAX);
    /* All three are doubled. */
    d4 center = min + max, half = max - min, reach = (d4)((bits)center & INT64_MAX) + half;
    d4 middle = slope * center,
       extent = (d4)((bits)slope & INT64_MAX) * half + terms * reach * GPI_DOUBLE_SLACK;
    d4 pairs = __builtin_shufflevector(middle, extent, 0, 4, 2, 6) +
               __builtin_shufflevector(middle, extent, 1, 5, 3, 7);
    return fabs(pairs[0] + pairs[2] + 2 * plane->offset) > pairs[1] + pairs[3] + noise;
}

static gp_plane plane_through_ray(const gpi_frustum *beam, int side)
{
    gp_vec3 normal = beam->sides[side].normal;
    normal = gpi_scale(normal, 1 / gpi_largest(normal));
    return (gp_plane){normal, -gpi_dot(normal, beam->origin)};
}

/* For a ray. Returns the first part from `number` on that it may touch, or their count. */
static uint32_t screen_parts(gpi_query *query, gpi_placement *placement, uint32_t number)
{
    const gpi_frustum *beam = gpi_query_frustum(query);
    const gp_plane planes[2] = {plane_through_ray(beam, 0), plane_through_ray(beam, 2)};
    double noise = 6 * (GPI_DOUBLE_SLACK * gpi_largest(beam->origin) + query->probe->drift);
    for (; number < placement->part_count; number++) {
        const gpi_part *part = &placement->parts[number];
        if (part->instance != GP_NONE || placement->nodes[part->node].deformation) break;
        const gpi_affine *to_world = gpi_node_world(placement, part->node);
        const gp_box *box = &gpi_part_geometry(placement, part)->bounds;
        if (!passes_by(&planes[0], noise, to_world, box) &&
            !passes_by(&planes[1], noise, to_world, box))
            break;
    }
    return number;
}

static void search_every_part(gpi_query *query, gpi_layout *layout)
{
    gpi_placement *placement = layout->placement;
    bool screen = query->probe && (placement->part_count > 1 || query->index->loose_count > 1);
    for (uint32_t number = 0; number < placement->part_count; number++) {
        if (screen) number = screen_parts(query, placement, number);
        if (number < placement->part_count) search_part(query, layout, number);
    }
}

static bool start_grove(gpi_query *query, const gpi_tlas *grove, gpi_traversal *walk,
                        gpi_local *local)
{
    gpi_affine to_world = gpi_affine_translation(grove->origin);
    gpi_traversal_start(walk, grove->tree.nodes, grove->tree.root);
    return gpi_query_localize(query, &to_world, &grove->bounds, local);
}

static void search_layout(gpi_query *query, gpi_layout *layout)
{
    if (!query->probe && !(query->visitor->shapes & GPI_TRIANGLES) &&
        !layout->placement->has_points_or_lines)
        return;
    if (query->may_build) gpi_layout_ask(query->index, layout);
    if (layout->fit == GPI_FIT_NONE) {
        search_every_part(query, layout);
        return;
    }
    for (uint32_t i = 0; layout->fit == GPI_FIT_SWEPT && i < layout->deforming_count; i++)
        search_part(query, layout, layout->deforming[i]);
    gpi_traversal walk;
    gpi_local local;
    if (!start_grove(query, &layout->grove, &walk, &local)) return;
    for (gpi_ref leaf; (leaf = next_ref(query, &walk, &local)) != GPI_NOTHING;) {
        if (query->may_build) layout->visits++;
        search_part(query, layout, gpi_ref_index(leaf));
    }
}

/* False when there is no flat tree that this ray can use. */
GPI_INLINE bool search_flat(gpi_query *query)
{
    gpi_accel *index = query->index;
    const gpi_flat *flat = &index->flat;
    if (flat->stage != GPI_FLAT_READY) {
        if (query->may_build && index->max_tier == GP_TIER_FLAT) gpi_flat_ask(index);
        return false;
    }
    gpi_local local;
    if (gpi_probe_shift(query, flat->origin, &flat->bounds, flat->reach, &local))
        GPI_KERNEL(gpi_search_flat)(query, &local);
    return local.is_ray;
}

void GPI_KERNEL(gpi_search)(gpi_accel *index, const gpi_ray_query *probe, const gpi_frustum *beam,
                            gpi_visitor *visitor)
{
    gpi_query query; /* zeroing it would show in the time of a warm pick */
    query.index = index;
    query.visitor = visitor;
    query.probe = probe;
    query.beam = beam;
    query.may_build = !index->read_only && index->max_tier != GP_TIER_SCAN;
    if (probe && visitor->visit_posed && search_flat(&query)) return;
    query.may_refine =
        query.may_build && probe && index->max_tier >= GP_TIER_TREE && !index->flat.work;
    if (query.may_build && index->loose_visits > 64 + 4 * (uint64_t)index->layout_count)
        gpi_accel_regroup(index);

    gpi_traversal walk;
    gpi_local local;
    if (index->grove.count && start_grove(&query, &index->grove, &walk, &local))
        for (gpi_ref leaf; (leaf = next_ref(&query, &walk, &local)) != GPI_NOTHING;)
            if (index->members[gpi_ref_index(leaf)])
                search_layout(&query, index->members[gpi_ref_index(leaf)]);
    for (uint32_t i = 0; i < index->loose_count; i++) {
        if (query.may_build) index->loose_visits += index->loose[i]->asks >= GPI_SETTLED_ASKS;
        search_layout(&query, index->loose[i]);
    }
}
