#include "bvh/tlas.h"

bool gpi_tlas_prim_ref(const gpi_tlas *tlas, gp_box box, uint32_t number, gpi_prim_ref *ref)
{
    gpi_fbox near =
        gpi_fbox_around((gp_box){gpi_sub(box.min, tlas->origin), gpi_sub(box.max, tlas->origin)});
    *ref = gpi_prim_ref_from(near, number);
    return (i4_bits((near.min > -1e30F) & (near.max < 1e30F)) & 7) == 7;
}

static gpi_bvh_node *node_at(const gpi_tlas *tlas, uint32_t place)
{
    return &tlas->tree.nodes[place / GPI_BVH_WIDTH];
}

static void set_child(gpi_tlas *tlas, uint32_t place, gpi_ref ref, gpi_fbox box)
{
    node_at(tlas, place)->children[place % GPI_BVH_WIDTH] = ref;
    gpi_set_child_box(node_at(tlas, place), place % GPI_BVH_WIDTH, box);
    if (gpi_ref_is_node(ref)) tlas->node_places[ref] = place;
    else if (ref != GPI_NOTHING) tlas->leaf_places[gpi_ref_index(ref)] = place;
}

static bool holds(const gpi_tlas *tlas, uint32_t number)
{
    uint32_t place = tlas->leaf_places[number];
    return place / GPI_BVH_WIDTH < tlas->tree.node_count &&
           node_at(tlas, place)->children[place % GPI_BVH_WIDTH] == (GPI_LEAF | number);
}

static bool reserve_leaves(gpi_memory *memory, gpi_tlas *tlas, uint32_t end)
{
    size_t before = gpi_block_size(tlas->leaf_places);
    if (!GPI_RESERVE(memory, tlas->leaf_places, end)) return false;
    memset((char *)tlas->leaf_places + before, 0, gpi_block_size(tlas->leaf_places) - before);
    return true;
}

/* Brings the inner boxes up to date, and returns how many nodes a ray can expect to enter. */
static float refit(gpi_tlas *tlas)
{
    float area = 0;
    for (uint32_t node = tlas->tree.node_count - 1; node > 0; node--) {
        gpi_fbox box = gpi_bvh_node_box(&tlas->tree.nodes[node]);
        set_child(tlas, tlas->node_places[node], node, box);
        area += gpi_fbox_area(box);
    }
    gpi_fbox whole = gpi_bvh_node_box(tlas->tree.nodes);
    tlas->bounds = gpi_fbox_widen(whole);
    return 1 + area / (gpi_fbox_area(whole) + 0x1p-126F);
}

static void refit_path(gpi_tlas *tlas, uint32_t node)
{
    for (; node > 0; node = tlas->node_places[node] / GPI_BVH_WIDTH)
        set_child(tlas, tlas->node_places[node], node, gpi_bvh_node_box(&tlas->tree.nodes[node]));
    tlas->bounds = gpi_fbox_widen(gpi_bvh_node_box(tlas->tree.nodes));
}

static bool rebuild(gpi_memory *memory, gpi_tlas *tlas, gpi_prim_ref *refs, uint32_t count)
{
    gpi_bvh_free(&tlas->tree);
    if (!gpi_bvh_build(memory, refs, count, &(gpi_bvh_build_options){.node_cost = 4},
                       &tlas->tree) ||
        !GPI_RESERVE(memory, tlas->node_places, tlas->tree.node_count))
        return false;
    for (uint32_t place = 0; place < tlas->tree.node_count * GPI_BVH_WIDTH; place++) {
        gpi_ref child = node_at(tlas, place)->children[place % GPI_BVH_WIDTH];
        if (gpi_ref_is_node(child)) tlas->node_places[child] = place;
        else if (child != GPI_NOTHING) tlas->leaf_places[gpi_ref_index(child)] = place;
    }
    tlas->leaf_count = count;
    tlas->insertions = 0;
    tlas->built_cost = refit(tlas);
    return true;
}

bool gpi_tlas_fit(gpi_memory *memory, gpi_tlas *tlas, gpi_prim_ref *refs, uint32_t count,
                  uint32_t end)
{
    bool fitted = reserve_leaves(memory, tlas, end), reusable = fitted && tlas->leaf_count == count;
    for (uint32_t i = 0; reusable && i < count; i++) {
        reusable = holds(tlas, refs[i].id);
        if (reusable)
            set_child(tlas, tlas->leaf_places[refs[i].id], GPI_LEAF | refs[i].id,
                      gpi_prim_ref_box(&refs[i]));
    }
    if (fitted && !(reusable && refit(tlas) <= 1.3F * tlas->built_cost))
        fitted = rebuild(memory, tlas, refs, count);
    if (!fitted) gpi_tlas_free(tlas);
    return fitted;
}

/* The child that grows least by taking a box. An unused one grows by all of the box. */
static uint32_t best_child(const gpi_bvh_node *node, gpi_fbox box)
{
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t child = 0; child < GPI_BVH_WIDTH; child++) {
        gpi_fbox own = gpi_child_box(node, child);
        float joined = gpi_fbox_area(gpi_fbox_union(own, box));
        /* Joining a leaf takes a new node, and a small share breaks ties toward small boxes. */
        float cost = gpi_ref_is_node(node->children[child]) ? joined - 0.999F * gpi_fbox_area(own)
                     : node->children[child] == GPI_NOTHING ? 0.5F * joined
                                                            : joined;
        if (!(cost < least)) continue;
        least = cost;
        best = child;
    }
    return best;
}

/* Puts a node in a leaf's place, with that leaf as its first child. */
static bool split_leaf(gpi_memory *memory, gpi_tlas *tlas, uint32_t place)
{
    uint32_t node = tlas->tree.node_count;
    if (!GPI_RESERVE(memory, tlas->tree.nodes, node + 1) ||
        !GPI_RESERVE(memory, tlas->node_places, node + 1))
        return false;
    tlas->tree.node_count++;
    gpi_fbox box = gpi_child_box(node_at(tlas, place), place % GPI_BVH_WIDTH);
    set_child(tlas, node * GPI_BVH_WIDTH, node_at(tlas, place)->children[place % GPI_BVH_WIDTH],
              box);
    for (uint32_t child = 1; child < GPI_BVH_WIDTH; child++)
        set_child(tlas, node * GPI_BVH_WIDTH + child, GPI_NOTHING, gpi_fbox_empty());
    set_child(tlas, place, node, box);
    return true;
}

bool gpi_tlas_insert(gpi_memory *memory, gpi_tlas *tlas, const gpi_prim_ref *ref)
{
    if (tlas->insertions > 16 + tlas->leaf_count / 2 || !reserve_leaves(memory, tlas, ref->id + 1))
        return false;
    if (holds(tlas, ref->id)) {
        uint32_t place = tlas->leaf_places[ref->id];
        set_child(tlas, place, GPI_NOTHING, gpi_fbox_empty());
        refit_path(tlas, place / GPI_BVH_WIDTH);
        tlas->leaf_count--;
    }
    gpi_fbox box = gpi_prim_ref_box(ref);
    for (uint32_t node = 0, depth = 1; depth < GPI_MAX_DEPTH; depth++) {
        uint32_t place = node * GPI_BVH_WIDTH + best_child(&tlas->tree.nodes[node], box);
        gpi_ref child = node_at(tlas, place)->children[place % GPI_BVH_WIDTH];
        if (gpi_ref_is_node(child)) {
            node = child;
            continue;
        }
        if (child != GPI_NOTHING) {
            if (!split_leaf(memory, tlas, place)) return false;
            place = (tlas->tree.node_count - 1) * GPI_BVH_WIDTH + 1;
        }
        set_child(tlas, place, GPI_LEAF | ref->id, box);
        refit_path(tlas, place / GPI_BVH_WIDTH);
        tlas->leaf_count++;
        tlas->insertions++;
        return true;
    }
    return false;
}

void gpi_tlas_free(gpi_tlas *tlas)
{
    gpi_bvh_free(&tlas->tree);
    gpi_free(tlas->leaf_places);
    gpi_free(tlas->node_places);
    *tlas = (gpi_tlas){0};
}
