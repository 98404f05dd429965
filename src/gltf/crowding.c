#include "gltf/crowding.h"

#include <float.h>
#include <stdlib.h>

/* In the bytes of gpi_builder_allowance. */
enum { OBJECT_COST = 60, ELEMENTS_PER_BYTE = 32 };
enum { STACKED_COST = 1 << 18, STACKED_ELEMENT_COST = 4, COLLAPSED_ELEMENTS_PER_BYTE = 4 };
enum { SAMPLES = 1024, DEEPEST_SAMPLE = 64, HARMLESS_STACK = 16 };
enum { STACKED_PICK_COST = 1 << 10 };

typedef struct sample {
    uint64_t place;         /* equal for copies of a primitive that overlap almost wholly */
    double cost, pick_cost; /* of each further copy there: to a picture, and to a ray */
    uint32_t node;
} sample;

static uint64_t object_count(const gp_model *model, const gp_node *node)
{
    if (node->mesh == GP_NONE) return 0;
    return (uint64_t)model->meshes[node->mesh].primitive_count *
           (node->instance_count ? node->instance_count : 1);
}

static gpi_affine local_matrix(const gp_node *node)
{
    return node->matrix ? gpi_affine_from_mat4(node->matrix) : gpi_affine_from_trs(&node->trs);
}

static uint64_t mix(uint64_t hash, double value)
{
    uint64_t bits = 0;
    value += 0; /* a negative zero becomes a plain one */
    memcpy(&bits, &value, sizeof bits);
    return gpi_hash(hash + bits);
}

/* For each node, whether a clip moves it or shows it. */
static const bool *find_animated(gpi_model_builder *builder)
{
    const gp_model *model = builder->model;
    bool *animated = GPI_SCRATCH(builder, bool, model->counts[GP_KIND_NODE]);
    for (uint32_t i = 0; animated && i < model->counts[GP_KIND_ANIMATION]; i++) {
        for (uint32_t at = 0; at < model->animations[i].channel_count; at++) {
            const gp_channel *channel = &model->animations[i].channels[at];
            if (channel->path >= GP_PATH_TRANSLATION && channel->path <= GP_PATH_VISIBLE)
                animated[channel->target] = true;
        }
    }
    return animated;
}

/* False for an object that is not shown. */
static bool locate(const gp_model *model, const bool *animated, const gp_node *node,
                   uint64_t object, sample *found)
{
    uint32_t primitives = model->meshes[node->mesh].primitive_count;
    const gpi_geometry *geometry =
        &model->geometries[model->first_geometry[node->mesh] + object % primitives];
    if (gpi_box_is_empty(geometry->bounds)) return false;
    /* Nodes stay together only under the same skin and the same nearest animated node. */
    int32_t skin = node->skin, carrier = GP_NONE;
    bool is_instanced = node->instance_count;
    gpi_affine world = gpi_instance_matrix(model, node, (int32_t)(object / primitives));
    for (int depth = 0; node && depth < DEEPEST_SAMPLE; node = gp_model_node(model, node->parent)) {
        if (!node->visible) return false;
        int32_t index = (int32_t)(node - model->nodes);
        if (carrier == GP_NONE && !is_instanced && animated[index]) carrier = index;
        depth++;
        gpi_affine local = local_matrix(node);
        world = gpi_affine_multiply(&local, &world);
    }
    gp_box box = gpi_affine_box(&world, geometry->bounds);
    double size = gpi_largest(gpi_box_half(box));
    if (!(size < INFINITY)) return false;
    /* The corners, not the box, so that long parts which only cross stay apart. */
    double cell = size > 0 ? ldexp(1, ilogb(size) - 3) : FLT_MIN;
    uint64_t place =
        mix(gpi_hash((uintptr_t)geometry->positions.data) + (uintptr_t)geometry->indices, cell);
    /* Any `node` that is left is the ancestor in whose space the box is. */
    place = mix(mix(gpi_hash(place + (uintptr_t)node), skin), carrier);
    for (int i = 0; i < 2; i++) {
        gp_vec3 corner = gpi_affine_point(&world, i ? geometry->bounds.max : geometry->bounds.min);
        place = mix(mix(mix(place, floor(corner.x / cell)), floor(corner.y / cell)),
                    floor(corner.z / cell));
    }
    found->place = place;
    /* One that takes no room covers no pixels: a pool of particles waits so. */
    double elements = geometry->element_count;
    found->cost = size > 0 ? STACKED_COST + STACKED_ELEMENT_COST * elements
                           : elements / COLLAPSED_ELEMENTS_PER_BYTE;
    found->pick_cost = size > 0 ? STACKED_PICK_COST + elements : found->cost;
    return true;
}

/* One from each of `strata` equal runs of the objects. Returns how many have a place. */
static uint32_t take_samples(const gp_model *model, const bool *animated, uint64_t objects,
                             uint32_t strata, sample *samples)
{
    uint32_t count = 0, node = 0;
    uint64_t passed = 0;
    for (uint32_t i = 0; i < strata; i++) {
        uint64_t first = objects * i / strata, end = objects * (i + 1) / strata;
        uint64_t object = first + gpi_hash(i) % (end - first);
        for (; object - passed >= object_count(model, &model->nodes[node]); node++)
            passed += object_count(model, &model->nodes[node]);
        samples[count].node = node;
        count += locate(model, animated, &model->nodes[node], object - passed, &samples[count]);
    }
    return count;
}

static int compare_places(const void *a, const void *b)
{
    const sample *first = a, *second = b;
    if (first->place != second->place) return first->place > second->place ? 1 : -1;
    return (first->node > second->node) - (first->node < second->node);
}

/* Pairs of samples in one place estimate how many others an object lies on, on average. */
static bool check_stacks(gpi_model_builder *builder, uint64_t objects)
{
    if (objects <= HARMLESS_STACK) return true;
    uint32_t strata = objects < SAMPLES ? (uint32_t)objects : SAMPLES;
    sample *samples = GPI_SCRATCH(builder, sample, strata);
    const bool *animated = find_animated(builder);
    if (!samples || !animated) return false;
    uint32_t count = take_samples(builder->model, animated, objects, strata, samples);
    uint32_t tallest = 0, node = 0;
    qsort(samples, count, sizeof *samples, compare_places);
    double depth = 0, cost = 0, pick_cost = 0, share = (double)objects / strata / (strata - 1);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && samples[end].place == samples[first].place) end++;
        double pairs = (double)(end - first) * (end - first - 1) * share;
        depth += pairs;
        cost += pairs * samples[first].cost;
        pick_cost += pairs * samples[first].pick_cost;
        if (end - first <= tallest) continue;
        tallest = end - first;
        node = samples[first].node;
    }
    /* Bytes spent on copies in one place buy nothing, so the file's size does not count here. */
    uint64_t amplification = builder->model->limits.amplification;
    if (depth <= HARMLESS_STACK || cost <= (double)amplification * GPI_LEAST_INPUT) return true;
    if (pick_cost <= (double)amplification * GPI_LEAST_INPUT) {
        builder->model->pile_depth = (uint32_t)gpi_min(depth + 1.5, UINT32_MAX);
        builder->model->pile_node = node;
        return true;
    }
    return gpi_builder_fail(gpi_at_item(builder, "nodes", node), GP_ERROR_LIMIT, "",
                            "about %llu copies of a mesh lie in one place, over the amplification "
                            "limit of %llu",
                            (unsigned long long)(depth + 1.5), (unsigned long long)amplification);
}

bool gpi_check_crowding(gpi_model_builder *builder)
{
    const gp_model *model = builder->model;
    uint64_t objects = 0, allowance = gpi_builder_allowance(builder);
    double elements = 0;
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) {
        const gp_node *node = &model->nodes[i];
        if (node->mesh == GP_NONE) continue;
        objects += object_count(model, node);
        for (uint32_t at = model->first_geometry[node->mesh];
             at < model->first_geometry[node->mesh + 1]; at++)
            elements += (double)model->geometries[at].element_count *
                        (node->instance_count ? node->instance_count : 1);
        if (objects > allowance / OBJECT_COST)
            return gpi_refuse_amplification(gpi_at_item(builder, "nodes", i), "objects to draw");
        if (elements > (double)allowance * ELEMENTS_PER_BYTE)
            return gpi_refuse_amplification(gpi_at_item(builder, "nodes", i), "triangles to draw");
    }
    return check_stacks(builder, objects);
}
