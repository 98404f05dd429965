#include "scene/visibility_edit.h"

#include "base/error.h"
#include "scene/target.h"

bool gpi_visibility_reserve(gpi_memory *memory, gpi_placement *placement)
{
    size_t count = gpi_block_size(placement->visibility);
    if (placement->visibility && count >= placement->part_count) return true;
    uint8_t *grown = GPI_NEW_ZEROED(memory, uint8_t, placement->part_count);
    if (!grown) return false;
    if (count) memcpy(grown, placement->visibility, count);
    gpi_free(placement->visibility);
    placement->visibility = grown;
    return true;
}

/* Gives a division a place for each of the item's keys, and for those of `old`, whose bytes it
 * takes. `old` may be NULL. */
static bool fill_division(gpi_memory *memory, const gpi_part *part, const gp_highlight *item,
                          const gpi_division *old, bool is_ordered, gpi_division *made)
{
    made->count = part->geometry->element_count;
    if (made->set) {
        size_t known = old ? old->count - 1 : 0;
        made->ids = GPI_NEW(memory, uint32_t, known + item->element_count);
        if (!made->ids) return false;
        if (old) memcpy(made->ids, old->ids, known * sizeof *made->ids);
        memcpy(made->ids + known, item->elements, item->element_count * sizeof *made->ids);
        made->count = (uint32_t)gpi_sort_ids(made->ids, known + item->element_count) + 1;
    }
    made->bytes = GPI_NEW_ZEROED(memory, uint8_t, made->count);
    if (is_ordered) made->orders = GPI_NEW_ZEROED(memory, uint32_t, made->count);
    if (!made->bytes || (is_ordered && !made->orders)) return false;
    for (uint32_t i = 0; old && i < made->count; i++) {
        uint64_t word =
            gpi_word_at(old, !made->set            ? i
                             : i + 1 < made->count ? gpi_division_index(old, made->ids[i])
                                                   : old->count - 1);
        made->bytes[i] = (uint8_t)word;
        if (is_ordered) made->orders[i] = (uint32_t)(word >> 8);
    }
    return true;
}

/* The part's first division, which starts as the part is. */
static bool add_first(gpi_memory *memory, const gpi_part *part, const gpi_division *made)
{
    gpi_placement *placement = part->placement;
    size_t index = (size_t)(part - placement->parts);
    gpi_divisions *split = GPI_NEW(memory, gpi_divisions, 1);
    if (!split || !gpi_table_set(memory, &placement->divisions, index, split)) {
        gpi_free(split);
        return false;
    }
    uint8_t byte = placement->visibility[index];
    *split = (gpi_divisions){1, 1U << byte, .items = {*made}};
    memset(made->bytes, byte, made->count);
    placement->visibility[index] = GPI_VISIBILITY_DIVIDED;
    return true;
}

/* A later one, which starts by holding nowhere. */
static bool add_another(gpi_memory *memory, gpi_divisions *split, const gpi_division *made)
{
    gpi_division *first = split->items;
    if (!first->orders) {
        first->orders = GPI_NEW(memory, uint32_t, first->count);
        if (!first->orders) return false;
        for (uint32_t i = 0; i < first->count; i++) first->orders[i] = 1;
        split->last_order = 1;
        split->last_set = first->set;
    }
    split->items[split->count++] = *made;
    return true;
}

static gp_status divide(gpi_memory *memory, const gpi_part *part, const gp_highlight *item,
                        gp_error *error)
{
    gpi_divisions *split = gpi_divisions_of(part->placement, part);
    gpi_division made = {.set = gpi_item_set(part, item)};
    gpi_division *old = gpi_division_by(split, made.set);
    if (old && !made.set && old->count >= part->geometry->element_count) return GP_OK;
    if (split && !old && made.set && split->count - !!gpi_division_by(split, NULL) == GPI_MOST_SETS)
        return gpi_fail_more_sets(item, "hidden, ghosted or shown", error);
    if (split) split->is_settled = false;
    bool fits =
        gpi_cap_gaps_reserve(memory, part) &&
        fill_division(memory, part, item, old, split && (!old || old->orders), &made) &&
        (old || (split ? add_another(memory, split, &made) : add_first(memory, part, &made)));
    if (!fits || old) gpi_division_free(fits ? old : &made);
    if (fits && old) *old = made;
    return fits ? GP_OK : gpi_fail_memory(error);
}

gp_status gpi_visibility_prepare(gp_scene *scene, const gp_highlight *item, gp_error *error)
{
    gpi_placement *placement = gpi_scene_find(scene, item->target.placement);
    if (!gpi_visibility_reserve(&scene->memory, placement)) return gpi_fail_memory(error);
    gpi_target_parts parts = gpi_target_parts_of(placement, &item->target);
    for (const gpi_part *part; item->element_count && (part = gpi_target_next(&parts));)
        GPI_TRY(divide(&scene->memory, part, item, error));
    return GP_OK;
}

static void edit_bytes(uint8_t *bytes, uint32_t count, uint8_t kept, uint8_t added)
{
    for (uint32_t i = 0; i < count; i++) bytes[i] = (bytes[i] & kept) | added;
}

/* Gives one byte the last word. */
static void edit_at(gpi_divisions *split, gpi_division *division, uint32_t index, uint8_t kept,
                    uint8_t added)
{
    edit_bytes(division->bytes + index, 1, kept, added);
    split->is_settled = false;
    if (!division->orders) return;
    split->last_order += division->set != split->last_set;
    split->last_set = division->set;
    division->orders[index] = split->last_order;
}

void gpi_visibility_edit(gpi_placement *placement, const gpi_part *part, const gp_highlight *item,
                         uint8_t kept, uint8_t added)
{
    gpi_divisions *split = gpi_divisions_of(placement, part);
    if (!split) {
        edit_bytes(&placement->visibility[part - placement->parts], 1, kept, added);
    } else if (item->element_count) {
        gpi_division *own = gpi_division_by(split, gpi_item_set(part, item));
        for (size_t i = 0; i < item->element_count; i++)
            edit_at(split, own, gpi_division_index(own, item->elements[i]), kept, added);
    } else {
        split->is_settled = false;
        for (uint32_t i = 0; i < split->count; i++)
            edit_bytes(split->items[i].bytes, split->items[i].count, kept, added);
    }
}

void gpi_visibility_edit_others(gpi_placement *placement, const gpi_part *part,
                                const gp_highlight *item, uint8_t kept, uint8_t added)
{
    gpi_divisions *split = gpi_divisions_of(placement, part);
    gpi_division *own = gpi_division_by(split, gpi_item_set(part, item));
    for (uint32_t i = 0; i < own->count; i++)
        if (i + 1 == own->count || !gpi_has_id(item->elements, item->element_count, own->ids[i]))
            edit_at(split, own, i, kept, added);
}

static uint32_t least_order(const gpi_division *division, uint32_t from)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < division->count; i++)
        if (division->orders[i] >= from && division->orders[i] < least) least = division->orders[i];
    return least;
}

/* Forgets the bytes below an order, and returns a bit for each value among the others. */
static uint32_t survey(gpi_division *division, uint32_t from)
{
    uint32_t values = 0;
    memset(division->latest, 0, sizeof division->latest);
    if (!division->orders) {
        for (uint32_t i = 0; i < division->count; i++) values |= 1U << division->bytes[i];
        return values;
    }
    for (uint32_t i = 0; i < division->count; i++) {
        uint32_t order = division->orders[i];
        uint8_t byte = division->bytes[i];
        if (order < from) division->orders[i] = division->bytes[i] = 0;
        else if (order > division->latest[byte])
            division->latest[byte] = order, values |= 1U << byte;
    }
    return values;
}

static bool drop(gpi_divisions *split, gpi_division *division)
{
    gpi_division_free(division);
    *division = split->items[--split->count];
    return true;
}

/* Takes away one of several divisions, if the others can say all that it does. */
static bool simplify(gpi_divisions *split)
{
    /* The base has a word for every point, so that any older word holds nowhere. */
    gpi_division *end = split->items + split->count, *base = NULL, *heir = NULL;
    uint32_t floor = 1, base_values = 0, others = UINT32_MAX;
    for (gpi_division *each = split->items; each < end; each++) {
        uint32_t least = least_order(each, 0);
        if (least >= floor) floor = least, base = each;
    }
    for (gpi_division *each = split->items; each < end; each++) {
        uint32_t values = survey(each, floor), least = least_order(each, floor);
        if (!values) return drop(split, each);
        if (each == base) base_values = values;
        else if (least <= others) others = least, heir = each;
    }
    if (!base || !heir) return false;
    uint8_t byte = (uint8_t)__builtin_ctz(base_values);
    if (base_values != 1U << byte || base->latest[byte] > others) return false;
    for (uint32_t i = 0; i < heir->count; i++)
        if (!heir->orders[i]) heir->orders[i] = floor, heir->bytes[i] = byte;
    return drop(split, base);
}

void gpi_visibility_settle(gpi_placement *placement, const gpi_part *part)
{
    gpi_divisions *split = gpi_divisions_of(placement, part);
    if (!split || split->is_settled) return;
    while (split->count > 1 && simplify(split)) continue;
    if (split->count == 1) {
        gpi_free(split->items->orders);
        split->items->orders = NULL;
    }
    split->is_settled = true;
    split->values = 0;
    for (uint32_t i = 0; i < split->count; i++) split->values |= survey(&split->items[i], 1);
    if (split->values & (split->values - 1)) return;
    size_t index = (size_t)(part - placement->parts);
    placement->visibility[index] = split->values ? (uint8_t)__builtin_ctz(split->values) : 0;
    gpi_table_remove(&placement->divisions, index);
    while (split->count) drop(split, split->items);
    gpi_free(split);
}
