#include "bvh/bvh.h"

enum {
    MAX_BINS = 16,
    SAMPLED_ITEMS = 256, /* a group with many times more is binned by a sample */
    STEP_ITEMS = 2048,   /* a larger group waits for a step of its own */
    /* From here on items are halved as they stand, which ends within GPI_MAX_DEPTH. */
    LAST_HEURISTIC_DEPTH = GPI_MAX_DEPTH - 12
};

/* A run of items on its way to becoming a child. */
typedef struct group {
    gpi_fbox box;
    gpi_fbox centers; /* doubled */
    gpi_prim_ref *items;
    uint32_t count;
    gpi_ref leaf;
} group;

typedef struct builder {
    gpi_memory *memory;
    const gpi_bvh_build_options *options;
    float per_block; /* the heuristic counts items in whole blocks, which fills leaves */
    gpi_bvh_work *work;
} builder;

/* A group that waits to become a node's child, or the root. */
typedef struct gpi_branch {
    group whole;
    uint32_t parent, slot;
    int depth;
} gpi_branch;

typedef struct binning {
    f4 origin, scale, last;
} binning;

typedef struct cut {
    int axis;
    int32_t bin; /* the first on the far side */
    float cost;
} cut;

static group make_group(const builder *build, gpi_prim_ref *items, uint32_t count)
{
    group made = {gpi_fbox_empty(), gpi_fbox_empty(), items, count, GPI_NOTHING};
    for (uint32_t i = 0; i < count; i++) {
        gpi_fbox box = gpi_prim_ref_box(&items[i]);
        made.box = gpi_fbox_union(made.box, box);
        made.centers = gpi_fbox_with(made.centers, box.min + box.max);
    }
    const gpi_bvh_build_options *options = build->options;
    if (!options->make_leaf && count == 1) made.leaf = GPI_LEAF | items->id;
    if (options->make_leaf && count <= options->leaf_size)
        made.leaf = options->make_leaf(options->context, items, count);
    return made;
}

/* An empty box has NaN for a centre, and goes to the first bin. */
GPI_INLINE i4 bins_of(const binning *bins, gpi_fbox box)
{
    f4 place = (box.min + box.max - bins->origin) * bins->scale;
    return __builtin_convertvector(f4_min(f4_max(place, f4_splat(0)), bins->last), i4);
}

static float side_cost(const builder *build, gpi_fbox box, uint32_t count)
{
    int32_t blocks = (int32_t)(((float)count - 0.5F) * build->per_block) + 1;
    return gpi_fbox_area(box) * (float)blocks;
}

static cut best_cut(const builder *build, const group *whole, const binning *bins,
                    int32_t bin_count)
{
    gpi_fbox boxes[3][MAX_BINS];
    uint32_t counts[3][MAX_BINS] = {{0}};
    for (int32_t bin = 0; bin < bin_count; bin++)
        boxes[0][bin] = boxes[1][bin] = boxes[2][bin] = gpi_fbox_empty();
    uint32_t stride = whole->count / (2 * SAMPLED_ITEMS) | 1, total = 0;
    for (uint32_t i = 0; i < whole->count; i += stride, total += stride) {
        gpi_fbox box = gpi_prim_ref_box(&whole->items[i]);
        i4 bin = bins_of(bins, box);
        for (int axis = 0; axis < 3; axis++) {
            boxes[axis][bin[axis]] = gpi_fbox_union(boxes[axis][bin[axis]], box);
            counts[axis][bin[axis]] += stride;
        }
    }
    cut best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        float far_costs[MAX_BINS];
        gpi_fbox box = gpi_fbox_empty();
        uint32_t count = 0;
        for (int32_t bin = bin_count - 1; bin > 0; bin--) {
            box = gpi_fbox_union(box, boxes[axis][bin]);
            count += counts[axis][bin];
            far_costs[bin] = side_cost(build, box, count);
        }
        box = gpi_fbox_empty();
        count = 0;
        for (int32_t bin = 1; bin < bin_count; bin++) {
            box = gpi_fbox_union(box, boxes[axis][bin - 1]);
            count += counts[axis][bin - 1];
            float cost = side_cost(build, box, count) + far_costs[bin];
            if (cost < best.cost && count > 0 && count < total) best = (cut){axis, bin, cost};
        }
    }
    return best;
}

/* Moves the near side's items to the front, and returns their number. */
static uint32_t partition(const builder *build, const group *whole)
{
    int32_t bin_count = whole->count >= 4 * MAX_BINS ? MAX_BINS : 4 + (int32_t)whole->count / 6;
    binning bins = {whole->centers.min,
                    f4_splat((float)bin_count) / (whole->centers.max - whole->centers.min),
                    f4_splat((float)bin_count - 1)};
    cut best = best_cut(build, whole, &bins, bin_count);
    if (best.cost == INFINITY) return whole->count / 2;
    /* Swapping every item costs less than guessing its side. */
    uint32_t near_count = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        gpi_prim_ref item = whole->items[i];
        whole->items[i] = whole->items[near_count];
        whole->items[near_count] = item;
        near_count += bins_of(&bins, gpi_prim_ref_box(&item))[best.axis] < best.bin;
    }
    return near_count;
}

/* The child to split next, or -1. */
static int widest_child(const group *children, int count, uint32_t smallest, bool by_area)
{
    int widest = -1;
    float most = -1;
    for (int i = 0; i < count; i++) {
        if (children[i].leaf != GPI_NOTHING) continue;
        /* A small group is opened only when all of it fits beside the others. */
        if (children[i].count <= smallest &&
            children[i].count - 1 > (uint32_t)(GPI_BVH_WIDTH - count))
            continue;
        float size = by_area ? gpi_fbox_area(children[i].box) : (float)children[i].count;
        if (widest < 0 || size > most) {
            widest = i;
            most = size;
        }
    }
    return widest;
}

static int split_into_children(const builder *build, const group *whole, int depth,
                               group children[GPI_BVH_WIDTH])
{
    bool heuristic = depth < LAST_HEURISTIC_DEPTH;
    uint32_t smallest = build->options->compact ? GPI_BVH_WIDTH : 0;
    int count = 1;
    children[0] = *whole;
    while (count < GPI_BVH_WIDTH) {
        int widest = widest_child(children, count, smallest, heuristic);
        if (widest < 0) break;
        group split = children[widest];
        bool all_fit =
            !build->options->make_leaf && split.count - 1 <= (uint32_t)(GPI_BVH_WIDTH - count);
        if (all_fit && (smallest || count == 1)) {
            children[widest] = make_group(build, split.items, 1);
            for (uint32_t i = 1; i < split.count; i++)
                children[count++] = make_group(build, split.items + i, 1);
            continue;
        }
        uint32_t near_count = heuristic ? partition(build, &split) : split.count / 2;
        children[widest] = make_group(build, split.items, near_count);
        children[count++] = make_group(build, split.items + near_count, split.count - near_count);
    }
    return count;
}

static bool put_off(builder *build, gpi_branch branch)
{
    gpi_bvh_work *work = build->work;
    if (!GPI_RESERVE(build->memory, work->waiting, work->waiting_count + 1)) return false;
    work->waiting[work->waiting_count++] = branch;
    return true;
}

/* False when out of memory. */
static bool build_branch(builder *build, const gpi_branch *branch)
{
    gpi_bvh *tree = &build->work->tree;
    bool is_node =
        branch->whole.leaf == GPI_NOTHING || (!branch->depth && build->options->root_is_node);
    gpi_ref ref = is_node ? tree->node_count++ : branch->whole.leaf;
    if (branch->depth == 0) tree->root = ref;
    else tree->nodes[branch->parent].children[branch->slot] = ref;
    if (!gpi_ref_is_node(ref)) return true;
    if (!GPI_RESERVE(build->memory, tree->nodes, tree->node_count)) return false;
    group children[GPI_BVH_WIDTH];
    uint32_t count = (uint32_t)split_into_children(build, &branch->whole, branch->depth, children);
    for (uint32_t slot = 0; slot < GPI_BVH_WIDTH; slot++) {
        gpi_bvh_node *node = &tree->nodes[ref];
        node->children[slot] = GPI_NOTHING;
        gpi_set_child_box(node, slot, slot < count ? children[slot].box : gpi_fbox_empty());
        if (slot >= count) continue;
        gpi_branch child = {children[slot], ref, slot, branch->depth + 1};
        if (child.whole.count > STEP_ITEMS ? !put_off(build, child) : !build_branch(build, &child))
            return false;
    }
    return true;
}

static builder make_builder(gpi_memory *memory, const gpi_bvh_build_options *options,
                            gpi_bvh_work *work)
{
    uint32_t block = options->make_leaf ? options->leaf_size : options->compact ? GPI_BVH_WIDTH : 1;
    return (builder){memory, options, 1 / (float)block, work};
}

bool gpi_bvh_begin(gpi_memory *memory, gpi_prim_ref *items, uint32_t count,
                   const gpi_bvh_build_options *options, gpi_bvh_work *work)
{
    *work = (gpi_bvh_work){0};
    builder build = make_builder(memory, options, work);
    return put_off(&build, (gpi_branch){.whole = make_group(&build, items, count)});
}

bool gpi_bvh_advance(gpi_memory *memory, const gpi_bvh_build_options *options, gpi_bvh_work *work,
                     gpi_bvh *tree)
{
    builder build = make_builder(memory, options, work);
    gpi_branch branch = work->waiting[--work->waiting_count];
    bool built = build_branch(&build, &branch);
    if (built && work->waiting_count) return true;
    if (built) {
        gpi_shrink(memory, &work->tree.nodes, work->tree.node_count, sizeof(gpi_bvh_node));
        *tree = work->tree;
        work->tree = (gpi_bvh){0};
    }
    gpi_bvh_abandon(work);
    return built;
}

void gpi_bvh_abandon(gpi_bvh_work *work)
{
    gpi_free(work->tree.nodes);
    gpi_free(work->waiting);
    *work = (gpi_bvh_work){0};
}

bool gpi_bvh_build(gpi_memory *memory, gpi_prim_ref *items, uint32_t count,
                   const gpi_bvh_build_options *options, gpi_bvh *tree)
{
    gpi_bvh_work work;
    bool built = gpi_bvh_begin(memory, items, count, options, &work);
    while (built && work.waiting_count) built = gpi_bvh_advance(memory, options, &work, tree);
    return built;
}

void gpi_bvh_free(gpi_bvh *tree)
{
    gpi_free(tree->nodes);
    *tree = (gpi_bvh){0};
}

gpi_fbox gpi_bvh_node_box(const gpi_bvh_node *node)
{
    gpi_fbox box = gpi_fbox_empty();
    for (uint32_t slot = 0; slot < GPI_BVH_WIDTH; slot++)
        box = gpi_fbox_union(box, gpi_child_box(node, slot));
    return box;
}
