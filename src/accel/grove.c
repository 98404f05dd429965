#include "accel/grove.h"

static gpi_fbox relative_box(const gpi_grove *grove, gp_box box)
{
    return gpi_fbox_around(
        (gp_box){gpi_sub(box.min, grove->origin), gpi_sub(box.max, grove->origin)});
}

static bool is_in_range(gpi_fbox box)
{
    return (i4_bits((box.min > -1e30F) & (box.max < 1e30F)) & 7) == 7;
}

static void set_slot(gpi_grove *grove, uint32_t slot, gpi_fbox box)
{
    gpi_set_child_box(&grove->tree.nodes[slot / GPI_FAN], slot % GPI_FAN, box);
}

/* Brings the inner boxes up to date, and returns how many nodes a ray can expect to enter. */
static float refit(gpi_grove *grove)
{
    float area = 0;
    for (uint32_t node = grove->tree.node_count - 1; node > 0; node--) {
        gpi_fbox box = gpi_node_box(&grove->tree.nodes[node]);
        set_slot(grove, grove->node_slots[node], box);
        area += gpi_fbox_area(box);
    }
    gpi_fbox whole = gpi_node_box(grove->tree.nodes);
    grove->bounds = gpi_fbox_widen(whole);
    return 1 + area / (gpi_fbox_area(whole) + 0x1p-126F);
}

static bool rebuild(gpi_memory *memory, gpi_grove *grove, gpi_item *items, uint32_t count)
{
    gpi_tree_free(&grove->tree);
    if (!gpi_tree_build(memory, items, count, &(gpi_tree_recipe){0}, &grove->tree) ||
        !GPI_RESERVE(memory, grove->item_slots, count) ||
        !GPI_RESERVE(memory, grove->node_slots, grove->tree.node_count))
        return false;
    for (uint32_t slot = 0; slot < grove->tree.node_count * GPI_FAN; slot++) {
        gpi_ref child = grove->tree.nodes[slot / GPI_FAN].children[slot % GPI_FAN];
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

bool gpi_grove_fit(gpi_memory *memory, gpi_grove *grove, uint32_t count, gpi_box_of *box_of,
                   void *context)
{
    gpi_item *items = GPI_NEW(memory, gpi_item, count);
    bool fitted = items, reusable = grove->count == count;
    grove->origin = choose_origin(count, box_of, context);
    for (uint32_t i = 0; fitted && i < count; i++) {
        gpi_fbox box = relative_box(grove, box_of(context, i));
        fitted = is_in_range(box);
        items[i] = gpi_item_from(box, i);
        if (reusable) set_slot(grove, grove->item_slots[i], box);
    }
    if (fitted && !(reusable && refit(grove) <= 1.3F * grove->built_cost))
        fitted = rebuild(memory, grove, items, count);
    gpi_free(items);
    if (!fitted) gpi_grove_free(grove);
    return fitted;
}

bool gpi_grove_move(gpi_grove *grove, uint32_t item, gp_box box)
{
    gpi_fbox fitted = relative_box(grove, box);
    if (!is_in_range(fitted)) return false;
    for (uint32_t slot = grove->item_slots[item];; slot = grove->node_slots[slot / GPI_FAN]) {
        set_slot(grove, slot, fitted);
        fitted = gpi_node_box(&grove->tree.nodes[slot / GPI_FAN]);
        if (slot < GPI_FAN) break;
    }
    grove->bounds = gpi_fbox_widen(fitted);
    return true;
}

void gpi_grove_free(gpi_grove *grove)
{
    gpi_tree_free(&grove->tree);
    gpi_free(grove->item_slots);
    gpi_free(grove->node_slots);
    *grove = (gpi_grove){0};
}
