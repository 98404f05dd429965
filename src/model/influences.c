#include "model/influences.h"

#include "geometry/components.h"
#include "geometry/scan.h"
#include "model/accessor.h"
#include "model/attributes.h"

typedef struct influence_set {
    const gp_accessor *joints, *weights;
} influence_set;

/* Sums within this of one are what rounding the weights to bytes or short decimals gives. */
static const float SUM_TOLERANCE = 0.01F;

static uint32_t greatest_joint(const gpi_influences *set, uint32_t vertex_count)
{
    uint32_t least = 0, greatest = 0;
    if (set->joints.stride == (size_t)4 * set->joint_size) {
        gpi_best_scans()->range(set->joints.data, set->joint_size, (size_t)4 * vertex_count, &least,
                                &greatest);
        return greatest;
    }
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        for (uint32_t slot = 0; slot < 4; slot++) {
            uint32_t joint = gpi_influence_joint(set, vertex, slot);
            greatest = joint > greatest ? joint : greatest;
        }
    }
    return greatest;
}

static bool repair_weights(gpi_model_builder *builder, gpi_influences *sets, uint32_t set_count,
                           uint32_t vertex_count)
{
    size_t width = (size_t)4 * set_count;
    float *weights = GPI_BUILDER_NEW(builder, float, (uint64_t)vertex_count *width);
    if (!weights) return false;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        float *own = weights + vertex * width;
        for (size_t set = 0; set < set_count; set++)
            memcpy(own + 4 * set, gpi_stream_at(sets[set].weights, vertex), 4 * sizeof *own);
        gpi_normalize_weights(own, width);
    }
    for (size_t set = 0; set < set_count; set++)
        sets[set].weights = (gpi_stream){(uint8_t *)(weights + 4 * set), width * sizeof *weights};
    return true;
}

static bool check_weights(gpi_model_builder *builder, gpi_influences *sets, uint32_t set_count,
                          uint32_t vertex_count)
{
    gpi_weight_summary found = gpi_best_scans()->weights(sets, set_count, vertex_count);
    bool valid = found.finite && found.least >= 0 && found.least_sum > 0;
    if (!valid)
        gpi_warn(builder, "",
                 "some vertices have weights that are all zero, negative or not "
                 "finite; one that is left with none follows its first joint");
    else if (found.least_sum < 1 - SUM_TOLERANCE || found.greatest_sum > 1 + SUM_TOLERANCE)
        gpi_warn(builder, "",
                 "some vertices have weights that do not sum to 1, and are normalised");
    /* Kernels divide by the sum in single precision, which extreme sums would overflow. */
    return (valid && found.least_sum > 1e-3F && found.greatest_sum < 1e3F) ||
           repair_weights(builder, sets, set_count, vertex_count);
}

static bool is_in_skin(uint32_t joint, uint32_t joint_count)
{
    return joint < joint_count && joint <= UINT16_MAX;
}

/* Copies joints of any type to shorts, with 0 for those that the skin lacks: exporters leave
 * anything in a slot that has no weight. Where one has, the set's weights become a scratch copy
 * without it, which the caller must repair. */
static bool repair_joints(gpi_model_builder *builder, gpi_influences *set,
                          const gp_accessor *accessor, uint32_t vertex_count, uint32_t joint_count,
                          bool *lost_weight)
{
    uint16_t *joints = GPI_BUILDER_NEW(builder, uint16_t, (uint64_t)4 * vertex_count);
    float *kept = GPI_SCRATCH(builder, float, (uint64_t)4 * vertex_count);
    if (!joints || !kept) return false;
    bool idle = false, lost = false;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        uint32_t own[4];
        float *weights = kept + (size_t)4 * vertex;
        gp_accessor_read_uints(accessor, vertex, 1, own, NULL);
        memcpy(weights, gpi_stream_at(set->weights, vertex), 4 * sizeof *weights);
        for (size_t slot = 0; slot < 4; slot++) {
            if (is_in_skin(own[slot], joint_count)) {
                joints[(size_t)4 * vertex + slot] = (uint16_t)own[slot];
                continue;
            }
            if (weights[slot] > 0 && !lost)
                gpi_warn(builder, "",
                         "vertex %u uses joint %u, and its skin has %u; that weight is dropped",
                         vertex, own[slot], joint_count);
            *(weights[slot] > 0 ? &lost : &idle) = true;
            weights[slot] = 0;
        }
    }
    if (idle) gpi_warn(builder, "", "a joint with no weight is not in the skin, and is ignored");
    if (lost) set->weights = (gpi_stream){(uint8_t *)kept, 4 * sizeof *kept};
    *lost_weight |= lost;
    set->joints = (gpi_stream){(uint8_t *)joints, 4 * sizeof *joints};
    set->joint_size = sizeof *joints;
    return true;
}

/* Fills the memo with the influences, and with their joint limit as `high`. */
static bool make_sets(gpi_model_builder *builder, const influence_set *sources, uint32_t set_count,
                      uint32_t vertex_count, uint32_t joint_count, gpi_memo *memo)
{
    gpi_influences *sets = GPI_BUILDER_NEW(builder, gpi_influences, set_count);
    if (!sets || !gpi_builder_charge_work(builder, (uint64_t)vertex_count * set_count * 24))
        return false;
    for (uint32_t i = 0; i < set_count; i++) {
        const gp_accessor *joints = sources[i].joints;
        sets[i] = (gpi_influences){{joints->data, joints->stride},
                                   gpi_float_stream(builder, sources[i].weights),
                                   gpi_component_size(joints->component)};
    }
    if (!gpi_builder_ok(builder) || !check_weights(builder, sets, set_count, vertex_count))
        return false;
    uint32_t limit = 0;
    bool lost_weight = false;
    for (uint32_t i = 0; i < set_count; i++) {
        uint32_t greatest =
            sets[i].joint_size == 4 ? UINT32_MAX : greatest_joint(&sets[i], vertex_count);
        if (greatest >= joint_count) {
            if (!repair_joints(builder, &sets[i], sources[i].joints, vertex_count, joint_count,
                               &lost_weight))
                return false;
            greatest = greatest_joint(&sets[i], vertex_count);
        }
        if (greatest >= limit) limit = greatest + 1;
    }
    if (lost_weight && !repair_weights(builder, sets, set_count, vertex_count)) return false;
    memo->data = sets;
    memo->high = limit;
    memo->done = true;
    return true;
}

/* The pairs that are whole, in their order. */
static uint32_t find_sets(gpi_model_builder *builder, const gpi_geometry *geometry,
                          influence_set *sets)
{
    uint32_t attribute_count = geometry->primitive->attribute_count, count = 0;
    for (uint32_t i = 0, set = 0; i < attribute_count; i++) {
        const gp_attribute *attribute = &geometry->primitive->attributes[i];
        if (gpi_attribute_set(attribute, "JOINTS_", &set) && set < attribute_count)
            sets[set].joints = gpi_attribute_accessor(builder, geometry, attribute, 4, 4);
        else if (gpi_attribute_set(attribute, "WEIGHTS_", &set) && set < attribute_count)
            sets[set].weights = gpi_attribute_accessor(builder, geometry, attribute, 4, 4);
    }
    for (uint32_t set = 0; set < attribute_count; set++) {
        if (sets[set].joints && sets[set].weights) sets[count++] = sets[set];
        else if (sets[set].joints || sets[set].weights)
            gpi_warn(builder, "", "JOINTS_%u and WEIGHTS_%u are not both there; neither is used",
                     set, set);
    }
    return count;
}

static uint64_t mix_accessor(uint64_t digest, const gp_accessor *accessor)
{
    digest = gpi_hash(digest + (uintptr_t)accessor->data);
    return gpi_hash(digest + ((uint64_t)accessor->stride << 32 | accessor->component << 1 |
                              accessor->normalized));
}

enum { NAMED = 1, WEIGHTED = 2, FEW_JOINTS = 64, MANY_VERTICES = 16384 };

/* Marks the joints of a geometry's vertices, and lists each once. Returns how many there are. */
static uint32_t mark_joints(const gpi_geometry *geometry, uint8_t *marks, uint16_t *list)
{
    size_t corner_count = (size_t)geometry->element_count * geometry->corners;
    bool scattered = corner_count < geometry->vertex_end - geometry->first_vertex;
    size_t first = scattered ? 0 : geometry->first_vertex;
    size_t end = scattered ? corner_count : geometry->vertex_end;
    uint32_t count = 0, index_size = scattered ? geometry->index_size : 0;
    for (uint32_t set = 0; set < geometry->influence_count; set++) {
        gpi_influences influences = geometry->influences[set];
        for (size_t i = first; i < end; i++) {
            uint32_t vertex = gpi_index_at(geometry->indices, index_size, i);
            float weights[4];
            memcpy(weights, gpi_stream_at(influences.weights, vertex), sizeof weights);
            for (uint32_t slot = 0; slot < 4; slot++) {
                uint32_t joint = gpi_influence_joint(&influences, vertex, slot);
                uint8_t mark = weights[slot] > 0 ? NAMED | WEIGHTED : NAMED;
                if (!(mark & ~marks[joint])) continue;
                if (!marks[joint]) list[count++] = (uint16_t)joint;
                marks[joint] |= mark;
            }
        }
    }
    return count;
}

/* Fills the memo with the joints, their count as `high`, and those with weight as `low`. */
static bool find_joints(gpi_model_builder *builder, const gpi_geometry *geometry, gpi_memo *memo)
{
    size_t limit = geometry->joint_limit;
    if (gpi_block_size(builder->joint_marks) < 3 * limit + 1) {
        gpi_free(builder->joint_marks);
        builder->joint_marks = gpi_alloc_zeroed(&builder->model->memory, 2 * limit, 3);
        if (!builder->joint_marks) return gpi_builder_fail_memory(builder);
    }
    uint8_t *marks = builder->joint_marks;
    uint16_t *found = (uint16_t *)marks + (limit + 1) / 2;
    uint32_t count = mark_joints(geometry, marks, found), front = 0, back = count;
    uint16_t *joints = GPI_BUILDER_NEW(builder, uint16_t, count);
    for (uint32_t i = 0; i < count; i++) {
        if (joints) joints[marks[found[i]] & WEIGHTED ? front++ : --back] = found[i];
        marks[found[i]] = 0;
        found[i] = 0;
    }
    memo->data = joints;
    memo->low = front;
    memo->high = count;
    return memo->done = joints;
}

/* With this list a mesh costs its own joints, and not its skin's. A large mesh with a small skin
 * has nothing to gain from the pass. */
static bool list_joints(gpi_model_builder *builder, gpi_geometry *geometry,
                        const gp_accessor *covered)
{
    uint64_t range = geometry->vertex_end - geometry->first_vertex;
    uint64_t corner_count = (uint64_t)geometry->element_count * geometry->corners;
    uint64_t visited = corner_count < range ? corner_count : range;
    if (geometry->joint_limit <= FEW_JOINTS && visited > MANY_VERTICES) return true;
    uint64_t vertices = visited < range
                            ? gpi_hash((uintptr_t)geometry->indices + geometry->index_size)
                            : geometry->first_vertex;
    gpi_memo *memo = gpi_builder_memo(builder, GPI_JOB_JOINTS, covered,
                                      (uintptr_t)geometry->influences, vertices + (visited << 32));
    if (!memo) return false;
    if (!memo->done &&
        !(gpi_builder_charge_work(builder, visited * geometry->influence_count * 24) &&
          find_joints(builder, geometry, memo)))
        return false;
    geometry->joints = memo->data;
    geometry->weighted_joint_count = memo->low;
    geometry->joint_count = memo->high;
    return true;
}

bool gpi_make_influences(gpi_model_builder *builder, gpi_geometry *geometry, uint32_t joint_count)
{
    influence_set *sets = GPI_SCRATCH(builder, influence_set, geometry->primitive->attribute_count);
    uint32_t set_count = sets ? find_sets(builder, geometry, sets) : 0;
    if (!set_count || !gpi_builder_ok(builder)) return gpi_builder_ok(builder);
    /* Whole accessors are checked, so that primitives which share them share the work. */
    gp_accessor covered = *sets[0].joints;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < set_count; i++) {
        if (sets[i].joints->count < covered.count) covered.count = sets[i].joints->count;
        if (sets[i].weights->count < covered.count) covered.count = sets[i].weights->count;
        digest = mix_accessor(mix_accessor(digest, sets[i].joints), sets[i].weights);
    }
    gpi_memo *memo = gpi_builder_memo(builder, GPI_JOB_INFLUENCES, &covered, digest,
                                      (uint64_t)set_count << 32 | joint_count);
    if (!memo ||
        (!memo->done && !make_sets(builder, sets, set_count, covered.count, joint_count, memo)))
        return false;
    geometry->influences = memo->data;
    geometry->influence_count = set_count;
    geometry->joint_limit = memo->high;
    return list_joints(builder, geometry, &covered);
}
