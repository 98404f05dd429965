#include "accel/deform_bounds.h"

#include "geometry/morph.h"

/* Gathers the distinct joints of one cluster or node at a time. */
typedef struct joint_set {
    gpi_memory *memory;
    gpi_deform_bounds *made;
    uint32_t *place; /* by joint: one past where it was last listed */
    uint32_t first, count;
} joint_set;

static bool add_joint(joint_set *set, uint32_t joint)
{
    if (!GPI_RESERVE(set->memory, set->made->joints, set->count + 1)) return false;
    set->made->joints[set->count] = (uint16_t)joint;
    set->place[joint] = ++set->count;
    return true;
}

static bool add_cluster_joints(joint_set *set, const gpi_influences *influences,
                               const uint32_t *vertices, uint32_t count)
{
    /* Neighbours mostly have the same joints, and are then passed over with one comparison. */
    uint64_t last_joints = 0;
    uint32_t last_used = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t joints = 0;
        const uint8_t *bytes = gpi_stream_at(influences->joints, vertices[i]);
        if (influences->joint_size == 1) memcpy(&joints, bytes, 4);
        else memcpy(&joints, bytes, 8);
        uint32_t used = i4_bits(f4_load(gpi_stream_at(influences->weights, vertices[i])) > 0);
        if (joints == last_joints && !(used & ~last_used)) continue;
        last_joints = joints;
        last_used = used;
        for (; used; used &= used - 1) {
            uint32_t joint =
                gpi_influence_joint(influences, vertices[i], (uint32_t)__builtin_ctz(used));
            if (set->place[joint] <= set->first && !add_joint(set, joint)) return false;
        }
    }
    return true;
}

/* Touches only the geometry's own joints, which may be few of a large skin's. */
static void clear_places(joint_set *set, const gpi_geometry *geometry)
{
    for (uint32_t i = 0; i < gpi_geometry_joint_count(geometry, false); i++)
        set->place[gpi_geometry_joint(geometry, i)] = 0;
}

static bool list_joints(joint_set *set, const gpi_blas *blas, const gpi_geometry *geometry)
{
    clear_places(set, geometry);
    uint32_t cluster_count = gpi_cluster_count(geometry);
    for (uint32_t cluster = 0; cluster < cluster_count; cluster++) {
        uint32_t vertices[3 * GPI_CLUSTER_SIZE],
            count = gpi_cluster_vertices(geometry, blas->order, cluster, vertices);
        set->first = set->made->first_joint[cluster] = set->count;
        for (uint32_t i = 0; i < geometry->influence_count; i++)
            if (!add_cluster_joints(set, &geometry->influences[i], vertices, count)) return false;
    }
    set->made->first_joint[cluster_count] = set->count;
    gpi_shrink(set->memory, &set->made->joints, set->count, sizeof *set->made->joints);
    return true;
}

static bool add_box(joint_set *set, uint32_t joint, gpi_fbox box)
{
    if (set->place[joint] > set->first) {
        box = gpi_fbox_union(box, gpi_joint_fbox(&set->made->boxes[set->place[joint] - 1]));
    } else {
        if (!GPI_RESERVE(set->memory, set->made->boxes, set->count + 1)) return false;
        set->place[joint] = ++set->count;
    }
    set->made->boxes[set->place[joint] - 1] = (gpi_joint_box){
        {box.min[0], box.min[1], box.min[2]}, joint, {box.max[0], box.max[1], box.max[2]}};
    return true;
}

static bool add_child_boxes(joint_set *set, gpi_ref child, gpi_fbox box)
{
    const gpi_deform_bounds *made = set->made;
    uint32_t index = gpi_ref_index(child);
    if (gpi_ref_is_node(child)) {
        for (uint32_t i = made->box_end[index + 1]; i < made->box_end[index]; i++)
            if (!add_box(set, made->boxes[i].joint, gpi_joint_fbox(&made->boxes[i]))) return false;
    } else if (child != GPI_NOTHING) {
        for (uint32_t i = made->first_joint[index]; i < made->first_joint[index + 1]; i++)
            if (!add_box(set, made->joints[i], box)) return false;
    }
    return true;
}

static bool box_joints(joint_set *set, const gpi_blas *blas, const gpi_geometry *geometry)
{
    clear_places(set, geometry);
    set->count = set->made->box_end[blas->tree.node_count] = 0;
    for (uint32_t index = blas->tree.node_count; index-- > 0;) {
        const gpi_bvh_node *node = &blas->tree.nodes[index];
        set->first = set->count;
        for (uint32_t slot = 0; slot < GPI_BVH_WIDTH; slot++)
            if (!add_child_boxes(set, gpi_blas_coarse(blas, node->children[slot]),
                                 gpi_child_box(node, slot)))
                return false;
        set->made->box_end[index] = set->count;
    }
    gpi_shrink(set->memory, &set->made->boxes, set->count, sizeof *set->made->boxes);
    return true;
}

static bool bound_joints(gpi_memory *memory, const gpi_blas *blas, const gpi_geometry *geometry,
                         gpi_deform_bounds *made)
{
    joint_set set = {memory, made, GPI_NEW(memory, uint32_t, geometry->joint_limit), 0, 0};
    made->first_joint = GPI_NEW(memory, uint32_t, gpi_cluster_count(geometry) + 1);
    made->box_end = GPI_NEW(memory, uint32_t, blas->tree.node_count + 1);
    bool done = set.place && made->first_joint && made->box_end &&
                list_joints(&set, blas, geometry) && box_joints(&set, blas, geometry);
    gpi_free(set.place);
    return done;
}

static gpi_deform_bounds *create(gpi_memory *memory, const gpi_blas *blas,
                                 const gpi_geometry *geometry)
{
    gpi_deform_bounds *made = GPI_NEW_ZEROED(memory, gpi_deform_bounds, 1);
    if (!made) return NULL;
    made->ranges = GPI_NEW_ZEROED(memory, gpi_fbox *, geometry->morph_count);
    made->range_count = made->ranges ? geometry->morph_count : 0;
    if (made->ranges && (!geometry->influence_count || bound_joints(memory, blas, geometry, made)))
        return made;
    gpi_deform_bounds_destroy(made);
    return NULL;
}

static gpi_fbox deltas_box(const gpi_deltas *deltas, const uint32_t *vertices, uint32_t count,
                           const gpi_fbox *limits)
{
    if (!deltas->vertices) return gpi_stream_box(deltas->values, vertices, count, limits);
    gpi_fbox box = gpi_fbox_empty();
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *delta = gpi_deltas_at(deltas, vertices[i]);
        box = gpi_fbox_with(box, delta ? f4_load3(delta) : f4_splat(0));
    }
    return (gpi_fbox){f4_max(box.min, limits->min), f4_min(box.max, limits->max)};
}

static gpi_fbox *measure_ranges(gpi_memory *memory, const gpi_blas *blas,
                                const gpi_geometry *geometry, const gpi_morph *morph)
{
    gpi_fbox *ranges = GPI_NEW(memory, gpi_fbox, blas->tree.node_count),
             limits = gpi_fbox_around(morph->bounds);
    for (uint32_t index = blas->tree.node_count; ranges && index-- > 0;) {
        gpi_fbox range = gpi_fbox_empty();
        for (uint32_t slot = 0; slot < GPI_BVH_WIDTH; slot++) {
            gpi_ref child = gpi_blas_coarse(blas, blas->tree.nodes[index].children[slot]);
            if (gpi_ref_is_node(child)) {
                range = gpi_fbox_union(range, ranges[child]);
            } else if (child != GPI_NOTHING) {
                uint32_t vertices[3 * GPI_CLUSTER_SIZE];
                uint32_t count =
                    gpi_cluster_vertices(geometry, blas->order, gpi_ref_index(child), vertices);
                range =
                    gpi_fbox_union(range, deltas_box(morph->positions, vertices, count, &limits));
            }
        }
        ranges[index] = range;
    }
    return ranges;
}

bool gpi_deform_bounds_advance(gpi_memory *memory, gpi_blas *blas, const gpi_pose *pose)
{
    const gpi_geometry *geometry = pose->geometry;
    if (!blas->deform_bounds) {
        blas->deform_bounds = create(memory, blas, geometry);
        return blas->deform_bounds;
    }
    for (uint32_t target = 0; pose->weights && target < geometry->morph_count; target++) {
        gpi_fbox **ranges = &blas->deform_bounds->ranges[target];
        if (*ranges || pose->weights[target] == 0 || !geometry->morphs[target].positions) continue;
        *ranges = measure_ranges(memory, blas, geometry, &geometry->morphs[target]);
        return *ranges;
    }
    return false;
}

void gpi_deform_bounds_destroy(gpi_deform_bounds *deform_bounds)
{
    if (!deform_bounds) return;
    for (uint32_t i = 0; i < deform_bounds->range_count; i++) gpi_free(deform_bounds->ranges[i]);
    gpi_free(deform_bounds->ranges);
    gpi_free(deform_bounds->first_joint);
    gpi_free(deform_bounds->joints);
    gpi_free(deform_bounds->box_end);
    gpi_free(deform_bounds->boxes);
    gpi_free(deform_bounds);
}
