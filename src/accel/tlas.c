#include "accel/tlas.h"

static gpi_fbox relative_box(const gpi_tlas *grove, gp_box box)
{
    return gpi_fbox_around(
        (gp_box){gpi_sub(box.min, grove->origin), gpi_sub(box.max, grove->origin)});
}

static bool is_in_range(gpi_fbox box)
{
    return (i4_bits((box.min > -1e30F) & (box.max < 1e30F)) & 7) == 7;
}

static void set_slot(gpi_tlas *grove, uint32_t slot, gpi_fbox box)
{
    gpi_set_child_box(&grove->tree.nodes[slot / GPI_BVH_WIDTH], slot % GPI_BVH_WIDTH, box);
}

/* Brings the inner boxes up to date, and returns how many nodes a ray can expect to enter. */
static float refit(gpi_tlas *grove)
{
    float area = 0;
    for (uint32_t node = grove->tree.node_count - 1; node > 0; node--) {
        gpi_fbox box = gpi_bvh_node_box(&grove->tree.nodes[node]);
        set_slot(grove, grove->node_slots[node], box);
        area += gpi_fbox_area(box);
    }
    gpi_fbox whole = gpi_bvh_node_box(grove->tree.nodes);
    grove->bounds = gpi_fbox_widen(whole);
    return 1 + area / (gpi_fbox_area(whole) + 0x1p-126F);
}

static bool rebuild(gpi_memory *memory, gpi_tlas *grove, gpi_prim_ref *items, uint32_t count)
{
    gpi_bvh_free(&grove->tree);
    if (!gpi_bvh_build(memory, items, count, &(gpi_bvh_build_options){0}, &grove->tree) ||
        !GPI_RESERVE(memory, grove->item_slots, count) ||
        !GPI_RESERVE(memory, grove->node_slots, grove->tree.node_count))
        return false;
    for (uint32_t slot = 0; slot < grove->tree.node_count * GPI_BVH_WIDTH; slot++) {
        gpi_ref child = grove->tree.nodes[slot / GPI_BVH_WIDTH].children[slot % GPI_BVH_WIDTH];
        if (gpi_ref_is_node(child)) grove->node_slots[child] = slot;
        else if (child != GPI_NOTHING) grove->item_slots[gpi_ref_index(child)] = slot;
    }
    grove->count = count;
    grove->built_cost = refit(grove);
    return true;
}

/* The centre of a box from the middle of the list, which an outlier is unlikely to be. */
static gp_vec3 choose_origin(uint32_t count, gpi_box_of *box_of, void *context)
{
    for (uint32_t i = 0; i < count; i++) {
        gp_vec3 center = gpi_box_center(box_of(context, (i + count / 2) % count));
        if (gpi_is_finite(center)) return center;
    }
    return (gp_vec3){0, 0, 0};
}

bool gpi_tlas_fit(gpi_memory *memory, gpi_tlas *grove, uint32_t count, gpi_box_of *box_of,
                  void *context)
{
    gpi_prim_ref *items = GPI_NEW(memory, gpi_prim_ref, count);
    bool fitted = items, reusable = grove->count == count;
    grove->origin = choose_origin(count, box_of, context);
    for (uint32_t i = 0; fitted && i < count; i++) {
        gpi_fbox box = relative_box(grove, box_of(context, i));
        fitted = is_in_range(box);
        items[i] = gpi_prim_ref_from(box, i);
        if (reusable) set_slot(grove, grove->item_slots[i], box);
    }
    if (fitted && !(reusable && refit(grove) <= 1.3F * grove->built_cost))
        fitted = rebuild(memory, grove, items, count);
    gpi_free(items);
    if (!fitted) gpi_tlas_free(grove);
    return fitted;
}

bool gpi_tlas_move(gpi_tlas *grove, uint32_t item, gp_box box)
{
    gpi_fbox fitted = relative_box(grove, box);
    if (!is_in_range(fitted)) return false;
    for (uint32_t slot = grove->item_slots[item];; slot = grove->node_slots[slot / GPI_BVH_WIDTH]) {
        set_slot(grove, slot, fitted);
        fitted = gpi_bvh_node_box(&grove->tree.nodes[slot / GPI_BVH_WIDTH]);
        if (slot < GPI_BVH_WIDTH) break;
    }
    grove->bounds = gpi_fbox_widen(fitted);
    return true;
}

void gpi_tlas_free(gpi_tlas *grove)
{
    gpi_bvh_free(&grove->tree);
    gpi_free(grove->item_slots);
    gpi_free(grove->node_slots);
    *grove = (gpi_tlas){0};
}
