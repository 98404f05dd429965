/* Searches a morphed or skinned part without posing it: the query's planes are taken back through
 * each joint, and meet the clusters where they lie at rest. */
#include "accel/deformed.h"

#include "accel/deform_bounds.h"
#include "accel/outcode_cull.h"

enum { MOST_WAITING = 16 };

typedef struct search {
    gpi_query *query;
    gpi_outcodes outcodes;
    const gpi_blas *blas;
    uint32_t work;
    /* Clusters wait here while their indices come from memory. */
    uint32_t waiting[MOST_WAITING], waiting_count;
} search;

/* Lists the targets that have weight, and adds how far they can move a vertex to `reach`. */
static uint32_t list_morphs(const gpi_pose *pose, const gpi_blas *blas, gpi_active_morph *morphs,
                            gp_vec3 *reach)
{
    uint32_t count = 0;
    for (uint32_t target = 0; pose->weights && target < pose->geometry->morph_count; target++) {
        const gpi_morph *morph = &pose->geometry->morphs[target];
        if (pose->weights[target] == 0 || !morph->positions) continue;
        morphs[count++] =
            (gpi_active_morph){gpi_fbox_around(morph->bounds), *morph->positions,
                               blas->deform_bounds ? blas->deform_bounds->ranges[target] : NULL,
                               (float)pose->weights[target]};
        *reach = gpi_add_scaled(*reach, gpi_box_reach(&morph->bounds), fabs(pose->weights[target]));
    }
    return count;
}

/* A plane has one scale for all joints, so that their values can be blended. */
static void set_lanes(const gpi_frustum *frustum, const gpi_pose *pose, const gp_box *posed_bounds,
                      gp_vec3 reach, double rounding, gpi_lanes *lanes)
{
    gpi_affine to_beam = gpi_affine_relative(&pose->to_world, frustum->origin);
    gp_vec3 posed_reach = gpi_box_reach(posed_bounds);
    double noise = 3 * GPI_DOUBLE_SLACK *
                   (gpi_largest(gpi_affine_origin(&to_beam)) + gpi_largest(pose->origin));
    gpi_sides sides;
    for (int lane = 0; lane < 4; lane++) {
        gp_plane side = gpi_plane_through(frustum->sides[lane], &to_beam);
        double slack =
            0x1p-22 * gpi_dot(gpi_abs(side.normal), posed_reach) +
            GPI_DOUBLE_SLACK * fabs(frustum->sides[lane].offset) +
            noise * (gpi_largest(frustum->sides[lane].normal) + gpi_largest(side.normal));
        gpi_set_side(&sides, lane, side, gpi_lane_scale(side, posed_reach), slack);
    }
    if (!pose->joints) gpi_set_lanes(lanes, &sides, reach, rounding);
    for (uint32_t i = 0; pose->joints && i < gpi_geometry_joint_count(pose->geometry, false); i++) {
        uint32_t joint = gpi_geometry_joint(pose->geometry, i);
        gpi_affine to_posed = gpi_affine_relative(&pose->joints[joint], pose->origin);
        gpi_sides at_rest = sides;
        for (int lane = 0; lane < 4; lane++) {
            gp_plane side = {{sides.x[lane], sides.y[lane], sides.z[lane]}, sides.offset[lane]};
            gpi_set_side(&at_rest, lane, gpi_plane_through(side, &to_posed), sides.scale[lane],
                         sides.slack[lane]);
        }
        gpi_set_lanes(&lanes[joint], &at_rest, reach, rounding);
    }
}

/* The planes that a box is wholly outside. */
GPI_INLINE uint32_t box_code(const gpi_lanes *lanes, gpi_fbox box, gpi_fbox growth)
{
    f4 min = box.min + growth.min, max = box.max + growth.max;
    f4 most = lanes->offset + f4_max(lanes->x * min[0], lanes->x * max[0]) +
              f4_max(lanes->y * min[1], lanes->y * max[1]) +
              f4_max(lanes->z * min[2], lanes->z * max[2]);
    return i4_bits(most < 0);
}

static gpi_fbox morph_growth(const gpi_outcodes *outcodes, uint32_t node)
{
    gpi_fbox growth = {f4_splat(0), f4_splat(0)};
    for (uint32_t i = 0; i < outcodes->morph_count; i++) {
        const gpi_active_morph *morph = &outcodes->morphs[i];
        gpi_fbox range = morph->ranges ? morph->ranges[node] : morph->bounds;
        f4 low = range.min * morph->weight, high = range.max * morph->weight;
        growth = (gpi_fbox){growth.min + f4_min(low, high), growth.max + f4_max(low, high)};
    }
    return growth;
}

static bool may_reach(const search *work, gpi_ref child, gpi_fbox box, gpi_fbox growth)
{
    const gpi_lanes *lanes = work->outcodes.lanes;
    if (!work->outcodes.skinned) return !box_code(lanes, box, growth);
    const gpi_deform_bounds *bounds = work->blas->deform_bounds;
    uint32_t index = gpi_ref_index(child), shared = 15;
    if (gpi_ref_is_node(child)) {
        for (uint32_t i = bounds->box_end[index + 1]; shared && i < bounds->box_end[index]; i++)
            shared &=
                box_code(&lanes[bounds->boxes[i].joint], gpi_joint_fbox(&bounds->boxes[i]), growth);
    } else {
        for (uint32_t i = bounds->first_joint[index]; shared && i < bounds->first_joint[index + 1];
             i++)
            shared &= box_code(&lanes[bounds->joints[i]], box, growth);
    }
    return !shared;
}

/* These are false when the visitor wants no more. */
static bool cull_waiting(search *work)
{
    uint32_t count = work->waiting_count;
    work->waiting_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!GPI_KERNEL(gpi_cull_cluster)(work->query, &work->outcodes, work->blas->order,
                                          work->waiting[i]))
            return false;
    return true;
}

static bool descend(search *work, gpi_ref ref)
{
    if (!gpi_ref_is_node(ref)) {
        work->work += GPI_CLUSTER_SIZE;
        gpi_cluster_prefetch(work->outcodes.geometry, work->blas->order, gpi_ref_index(ref));
        work->waiting[work->waiting_count++] = gpi_ref_index(ref);
        return work->waiting_count < MOST_WAITING || cull_waiting(work);
    }
    const gpi_bvh_node *node = &work->blas->tree.nodes[ref];
    gpi_fbox growth = morph_growth(&work->outcodes, ref);
    gpi_ref reached[GPI_BVH_WIDTH];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < GPI_BVH_WIDTH && node->children[slot] != GPI_NOTHING; slot++) {
        gpi_ref child = gpi_blas_coarse(work->blas, node->children[slot]);
        if (!may_reach(work, child, gpi_child_box(node, slot), growth)) continue;
        if (gpi_ref_is_node(child)) gpi_prefetch(&work->blas->tree.nodes[child], sizeof *node);
        reached[count++] = child;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!descend(work, reached[i])) return false;
    return true;
}

static void emit_all(gpi_query *query, const gpi_geometry *geometry)
{
    uint32_t elements[GPI_CLUSTER_SIZE];
    for (uint32_t cluster = 0; cluster < gpi_cluster_count(geometry); cluster++)
        if (!gpi_query_emit(query, elements,
                            gpi_cluster_elements(geometry, NULL, cluster, elements)))
            return;
}

static uint32_t search_with(gpi_query *query, const gpi_blas *blas, const gp_box *posed_bounds,
                            gpi_lanes *lanes, gpi_active_morph *morphs)
{
    const gpi_pose *pose = &query->part.pose;
    const gpi_geometry *geometry = pose->geometry;
    gp_vec3 reach = gpi_box_reach(&geometry->bounds);
    uint32_t morph_count = list_morphs(pose, blas, morphs, &reach);
    double rounding = GPI_FLOAT_SLACK * (1 + geometry->influence_count / 2.0 + morph_count / 4.0);
    set_lanes(gpi_query_frustum(query), pose, posed_bounds, reach, rounding, lanes);
    search work = {.query = query,
                   .outcodes = {geometry, geometry->positions, lanes, morphs, morph_count,
                                pose->joints != NULL},
                   .blas = blas};
    if (!blas->deform_bounds) GPI_KERNEL(gpi_cull_all)(query, &work.outcodes, blas->vertex_runs);
    else if (descend(&work, gpi_blas_coarse(blas, blas->tree.root))) cull_waiting(&work);
    return work.work;
}

uint32_t GPI_KERNEL(gpi_search_deformed)(gpi_query *query, gpi_blas *blas)
{
    const gpi_pose *pose = &query->part.pose;
    const gpi_geometry *geometry = pose->geometry;
    gpi_memory *memory = query->accel->memory;
    gp_box posed_bounds = gpi_pose_bounds(pose);
    gpi_local local;
    if (!gpi_query_localize(query, &pose->to_world, &posed_bounds, &local) ||
        !gpi_query_enter(query))
        return 0;
    gpi_vertices rest = gpi_rest_vertices(geometry);
    if (query->may_build && blas->stage == GPI_STAGE_CLUSTERED)
        gpi_deform_bounds_advance(memory, blas, pose);
    else if (query->may_build) gpi_blas_advance(memory, blas, &rest);

    gpi_lanes few_lanes[128], *lanes = few_lanes;
    gpi_active_morph few_morphs[64], *morphs = few_morphs;
    if (geometry->joint_limit > GPI_COUNT_OF(few_lanes))
        lanes = GPI_NEW(memory, gpi_lanes, geometry->joint_limit);
    if (geometry->morph_count > GPI_COUNT_OF(few_morphs))
        morphs = GPI_NEW(memory, gpi_active_morph, geometry->morph_count);
    uint32_t work = 0;
    if (lanes && morphs) work = search_with(query, blas, &posed_bounds, lanes, morphs);
    else emit_all(query, geometry);
    if (lanes != few_lanes) gpi_free(lanes);
    if (morphs != few_morphs) gpi_free(morphs);
    return work;
}
