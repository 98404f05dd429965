#include "bvh/bvh.h"

enum {
    MAX_BINS = 16,
    SAMPLED_ITEMS = 256, /* a group with many times more is binned by a sample */
    OWNER_ITEMS = 24,
    STEP_ITEMS = 4096, /* a larger group waits for a step of its own */
    /* From here on items are halved as they stand, which ends within GPI_MAX_DEPTH. */
    LAST_HEURISTIC_DEPTH = GPI_MAX_DEPTH - 13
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

/* A few items of several owners can share no leaf, so one owner's are set apart. Returns their
 * number, which is all of them where there is only one. */
static uint32_t partition_by_owner(const group *whole)
{
    uint32_t owner = whole->items->owner, own_count = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        gpi_prim_ref item = whole->items[i];
        if (item.owner != owner) continue;
        whole->items[i] = whole->items[own_count];
        whole->items[own_count++] = item;
    }
    return own_count;
}

static void split(const builder *build, const group *whole, int depth, group halves[2])
{
    uint32_t near_count = whole->count;
    if (whole->count <= OWNER_ITEMS) near_count = partition_by_owner(whole);
    if (depth >= LAST_HEURISTIC_DEPTH || whole->count == 2) near_count = whole->count / 2;
    else if (near_count == whole->count) near_count = partition(build, whole);
    gpi_prim_ref *items = whole->items;
    uint32_t count = whole->count;
    halves[1] = make_group(build, items + near_count, count - near_count);
    halves[0] = make_group(build, items, near_count);
}

/* Adds an empty node. GPI_NOTHING when out of memory. */
static gpi_ref add_node(const builder *build)
{
    gpi_bvh *tree = &build->work->tree;
    if (!GPI_RESERVE(build->memory, tree->nodes, tree->node_count + 1)) return GPI_NOTHING;
    gpi_bvh_node *node = &tree->nodes[tree->node_count];
    for (uint32_t child = 0; child < GPI_BVH_WIDTH; child++) {
        node->children[child] = GPI_NOTHING;
        gpi_set_child_box(node, child, gpi_fbox_empty());
    }
    return tree->node_count++;
}

/* A small group is first split in a binary tree. Dynamic programming then finds the wide nodes over
 * that which cost least (Ylitie, Karras and Laine 2017). */
typedef struct gpi_binary_node {
    gpi_fbox box;
    /* Of its subtree as at most i + 1 children of one node, and how many of those are its left
     * half's; 0 where it is one child. */
    float costs[GPI_BVH_WIDTH];
    uint8_t lefts[GPI_BVH_WIDTH];
    gpi_ref leaf;
    uint32_t right; /* the left half comes next */
} gpi_binary_node;

/* Returns the first binary node that is left. */
static uint32_t build_binary(const builder *build, const group *whole, int depth, uint32_t index,
                             float node_cost)
{
    gpi_binary_node *nodes = build->work->binary, *node = &nodes[index];
    *node = (gpi_binary_node){.box = whole->box, .leaf = whole->leaf};
    if (whole->leaf != GPI_NOTHING) return index + 1;
    group halves[2];
    split(build, whole, depth, halves);
    node->right = build_binary(build, &halves[0], depth + 1, index + 1, node_cost);
    uint32_t end = build_binary(build, &halves[1], depth + 1, node->right, node_cost);
    const float *left = node[1].costs, *right = nodes[node->right].costs;
    for (int count = 2; count <= GPI_BVH_WIDTH; count++) {
        float least = INFINITY;
        int best = 1;
        for (int own = 1; own < count; own++) {
            float cost = left[own - 1] + right[count - own - 1];
            best = cost < least ? own : best;
            least = cost < least ? cost : least;
        }
        node->costs[count - 1] = least;
        node->lefts[count - 1] = (uint8_t)best;
    }
    /* As one child it is a node, which shares out all its places as the last entry says. */
    node->costs[0] = node->costs[GPI_BVH_WIDTH - 1] + gpi_fbox_area(whole->box) + node_cost;
    for (int i = 1; i < GPI_BVH_WIDTH - 1; i++) {
        if (!(node->costs[0] < node->costs[i])) continue;
        node->costs[i] = node->costs[0];
        node->lefts[i] = 0;
    }
    return end;
}

/* Lists the at most `room` children that a binary node becomes. Returns how many there now are. */
static uint32_t list_children(const gpi_binary_node *nodes, uint32_t index, uint32_t room,
                              uint32_t *children, uint32_t count)
{
    uint32_t left = nodes[index].lefts[room - 1];
    if (!left) {
        children[count] = index;
        return count + 1;
    }
    count = list_children(nodes, index + 1, left, children, count);
    return list_children(nodes, nodes[index].right, room - left, children, count);
}

/* GPI_NOTHING when out of memory. */
static gpi_ref collapse(const builder *build, uint32_t index)
{
    const gpi_binary_node *nodes = build->work->binary;
    uint32_t children[GPI_BVH_WIDTH],
        count = list_children(nodes, index, GPI_BVH_WIDTH, children, 0);
    gpi_ref ref = add_node(build);
    for (uint32_t i = 0; i < count && ref != GPI_NOTHING; i++) {
        const gpi_binary_node *child = &nodes[children[i]];
        gpi_ref own = child->leaf != GPI_NOTHING ? child->leaf : collapse(build, children[i]);
        if (own == GPI_NOTHING) return own;
        build->work->tree.nodes[ref].children[i] = own;
        gpi_set_child_box(&build->work->tree.nodes[ref], i, child->box);
    }
    return ref;
}

static gpi_ref build_small(const builder *build, const gpi_branch *branch)
{
    const group *whole = &branch->whole;
    if (!GPI_RESERVE(build->memory, build->work->binary, 2 * whole->count + 1)) return GPI_NOTHING;
    /* A node's memory costs as much as this many visits to one of average size. */
    float node_cost =
        gpi_fbox_area(whole->box) * build->options->node_cost / (float)(whole->count + 1);
    build_binary(build, whole, branch->depth, 0, node_cost);
    return collapse(build, 0);
}

static bool put_off(const builder *build, gpi_branch branch)
{
    gpi_bvh_work *work = build->work;
    if (!GPI_RESERVE(build->memory, work->waiting, work->waiting_count + 1)) return false;
    work->waiting[work->waiting_count++] = branch;
    return true;
}

/* Splits the widest child until there are enough, and puts off each one's own build. */
static gpi_ref build_large(const builder *build, const gpi_branch *branch)
{
    group children[GPI_BVH_WIDTH] = {branch->whole};
    uint32_t count = 1;
    for (; count < GPI_BVH_WIDTH; count++) {
        group *widest = NULL, halves[2];
        float most = -1;
        for (group *child = children; child < children + count; child++) {
            float size = branch->depth < LAST_HEURISTIC_DEPTH ? gpi_fbox_area(child->box)
                                                              : (float)child->count;
            if (child->leaf != GPI_NOTHING || (widest && !(size > most))) continue;
            widest = child;
            most = size;
        }
        if (!widest) break;
        split(build, widest, branch->depth, halves);
        *widest = halves[0];
        children[count] = halves[1];
    }
    gpi_ref ref = add_node(build);
    for (uint32_t i = count; i-- > 0 && ref != GPI_NOTHING;) {
        gpi_set_child_box(&build->work->tree.nodes[ref], i, children[i].box);
        if (!put_off(build, (gpi_branch){children[i], ref, i, branch->depth + 1}))
            return GPI_NOTHING;
    }
    return ref;
}

/* False when out of memory. */
static bool build_branch(const builder *build, const gpi_branch *branch)
{
    gpi_ref ref = branch->whole.leaf;
    if (ref == GPI_NOTHING || (!branch->depth && build->options->root_is_node))
        ref = branch->whole.count > STEP_ITEMS ? build_large(build, branch)
                                               : build_small(build, branch);
    gpi_bvh *tree = &build->work->tree;
    if (branch->depth == 0) tree->root = ref;
    else tree->nodes[branch->parent].children[branch->slot] = ref;
    return ref != GPI_NOTHING;
}

static builder make_builder(gpi_memory *memory, const gpi_bvh_build_options *options,
                            gpi_bvh_work *work)
{
    uint32_t block = options->make_leaf ? options->leaf_size : 1;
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
    bool built = true;
    for (uint32_t done = 0; built && work->waiting_count && done < STEP_ITEMS;) {
        gpi_branch branch = work->waiting[--work->waiting_count];
        built = build_branch(&build, &branch);
        done += branch.whole.count;
    }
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
    gpi_free(work->binary);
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
