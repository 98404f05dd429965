#include "scene/visibility.h"

#include "base/error.h"
#include "scene/features.h"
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

static uint8_t byte_of(const gpi_placement *placement, const gpi_part *part)
{
    size_t index = (size_t)(part - placement->parts);
    return index < gpi_block_size(placement->visibility) ? placement->visibility[index] : 0;
}

gpi_element_visibility *gpi_visibility_elements(const gpi_placement *placement,
                                                const gpi_part *part)
{
    if (byte_of(placement, part) != GPI_VISIBILITY_BY_ELEMENT) return NULL;
    return gpi_table_get(&placement->element_visibility, (uint64_t)(part - placement->parts));
}

bool gpi_cap_gaps_reserve(gpi_memory *memory, const gpi_part *part)
{
    gpi_table *table = &part->placement->cap_gaps;
    uint32_t index = (uint32_t)(part - part->placement->parts),
             count = part->geometry->element_count;
    gpi_cap_gaps *old = gpi_table_get(table, index);
    if (part->geometry->corners < 3 || (old && old->count >= count)) return true;
    gpi_cap_gaps *made = gpi_alloc(memory, sizeof *made + count, 1);
    if (!made || !gpi_table_set(memory, table, index, made)) {
        gpi_free(made);
        return false;
    }
    *made = (gpi_cap_gaps){.count = count};
    gpi_free(old);
    return true;
}

void gpi_cap_gaps_free(gpi_placement *placement)
{
    for (size_t i = 0; i < placement->cap_gaps.capacity; i++)
        gpi_free(placement->cap_gaps.slots[i].value);
    gpi_table_free(&placement->cap_gaps);
}

/* The part's one byte, or the most visible of its several. */
static uint8_t whole_byte(const gpi_placement *placement, const gpi_part *part)
{
    const gpi_element_visibility *split = gpi_visibility_elements(placement, part);
    if (!split) return byte_of(placement, part);
    static const uint8_t ranks[] = {[GP_PRESENCE_PASSIVE] = 1,
                                    [GP_PRESENCE_BLOCKING] = 1,
                                    [GP_PRESENCE_GHOST] = 2,
                                    [GP_PRESENCE_HIDDEN] = 3};
    uint8_t best = split->bytes[0];
    for (uint32_t values = split->values; values; values &= values - 1) {
        uint8_t byte = (uint8_t)__builtin_ctz(values);
        if (ranks[gpi_visibility_apply(byte, GP_PRESENCE_SHOWN)] <
            ranks[gpi_visibility_apply(best, GP_PRESENCE_SHOWN)])
            best = byte;
    }
    return best;
}

/* Takes the place of the part's division, or else is freed. */
static bool store_split(gpi_memory *memory, gpi_placement *placement, const gpi_part *part,
                        gpi_element_visibility *made)
{
    uint32_t index = (uint32_t)(part - placement->parts);
    gpi_element_visibility *old = gpi_visibility_elements(placement, part);
    bool fits = gpi_cap_gaps_reserve(memory, part) &&
                gpi_table_set(memory, &placement->element_visibility, index, made);
    gpi_free(fits ? old : made);
    if (fits) placement->visibility[index] = GPI_VISIBILITY_BY_ELEMENT;
    return fits;
}

static bool split_elements(gpi_memory *memory, gpi_placement *placement, const gpi_part *part)
{
    uint32_t count = part->geometry->element_count;
    const gpi_element_visibility *old = gpi_visibility_elements(placement, part);
    if (old && old->set) old = NULL;
    if (old && old->count >= count) return true;
    gpi_element_visibility *made = gpi_alloc(memory, sizeof *made + count, 1);
    if (!made) return false;
    uint8_t byte = old ? 0 : whole_byte(placement, part);
    *made = (gpi_element_visibility){.count = count};
    made->values = 1U << byte | (old ? old->values : 0);
    memset(made->bytes, byte, count);
    if (old) memcpy(made->bytes, old->bytes, old->count);
    return store_split(memory, placement, part, made);
}

uint32_t gpi_visibility_index(const gpi_element_visibility *elements, uint32_t id)
{
    uint32_t rest = elements->count - 1, at = (uint32_t)gpi_seek_id(elements->ids, 0, rest, id);
    return at < rest && elements->ids[at] == id ? at : rest;
}

static bool split_features(gpi_memory *memory, gpi_placement *placement, const gpi_part *part,
                           const gp_highlight *item)
{
    const gpi_element_visibility *old = gpi_visibility_elements(placement, part);
    if (old && old->set != gpi_item_set(part, item)) old = NULL;
    size_t known = old ? old->count - 1 : 0, most = known + item->element_count;
    size_t head = (sizeof *old + most) / sizeof(uint32_t) + 1;
    gpi_element_visibility *made = gpi_alloc(memory, head + most, sizeof(uint32_t));
    if (!made) return false;
    uint32_t *ids = (uint32_t *)made + head;
    if (old) memcpy(ids, old->ids, known * sizeof *ids);
    memcpy(ids + known, item->elements, item->element_count * sizeof *ids);
    uint32_t count = (uint32_t)gpi_sort_ids(ids, most);
    uint8_t whole = old ? 0 : whole_byte(placement, part);
    *made = (gpi_element_visibility){count + 1, old ? old->values : 1U << whole,
                                     gpi_item_set(part, item), ids};
    for (uint32_t i = 0; i <= count; i++)
        made->bytes[i] =
            old ? old->bytes[i < count ? gpi_visibility_index(old, ids[i]) : known] : whole;
    return store_split(memory, placement, part, made);
}

gp_status gpi_visibility_prepare(gp_scene *scene, const gp_highlight *item, gp_error *error)
{
    gpi_placement *placement = gpi_scene_find(scene, item->target.placement);
    if (!gpi_visibility_reserve(&scene->memory, placement)) return gpi_fail_memory(error);
    gpi_target_parts parts = gpi_target_parts_of(placement, &item->target);
    for (const gpi_part *part; item->element_count && (part = gpi_target_next(&parts));) {
        if (item->has_feature_set ? !split_features(&scene->memory, placement, part, item)
                                  : !split_elements(&scene->memory, placement, part))
            return gpi_fail_memory(error);
    }
    return GP_OK;
}

void gpi_visibility_edit(gpi_placement *placement, const gpi_part *part, const gp_highlight *item,
                         uint8_t kept, uint8_t added)
{
    gpi_element_visibility *split = gpi_visibility_elements(placement, part);
    /* A later item has divided the part in another way. */
    if (item->element_count && (!split || split->set != gpi_item_set(part, item))) return;
    uint8_t *bytes = split ? split->bytes : &placement->visibility[part - placement->parts];
    size_t count = item->element_count ? item->element_count : split ? split->count : 1;
    for (size_t i = 0; i < count; i++) {
        size_t at = item->element_count ? item->elements[i] : i;
        if (item->element_count && split->set) at = gpi_visibility_index(split, item->elements[i]);
        bytes[at] = (bytes[at] & kept) | added;
    }
}

void gpi_visibility_settle(gpi_placement *placement, const gpi_part *part)
{
    gpi_element_visibility *elements = gpi_visibility_elements(placement, part);
    if (!elements) return;
    uint32_t values = 0;
    for (uint32_t i = 0; i < elements->count; i++) values |= 1U << elements->bytes[i];
    elements->values = values;
    if (elements->values & (elements->values - 1)) return;
    placement->visibility[part - placement->parts] = elements->count ? elements->bytes[0] : 0;
    gpi_table_remove(&placement->element_visibility, (uint64_t)(part - placement->parts));
    gpi_free(elements);
}

void gpi_visibility_free(gpi_placement *placement)
{
    gpi_table *table = &placement->element_visibility;
    for (size_t i = 0; i < table->capacity; i++) gpi_free(table->slots[i].value);
    gpi_table_free(table);
    gpi_free(placement->visibility);
    placement->visibility = NULL;
}

uint32_t gpi_visibility_presences(const gpi_placement *placement, const gpi_part *part,
                                  gp_presence overridden)
{
    const gpi_element_visibility *elements = gpi_visibility_elements(placement, part);
    uint32_t found = 0;
    for (uint32_t values = elements ? elements->values : 1U << byte_of(placement, part); values;
         values &= values - 1)
        found |= 1U << gpi_visibility_apply((uint8_t)__builtin_ctz(values), overridden);
    return found;
}

gp_presence gpi_visibility_apply(uint8_t byte, gp_presence overridden)
{
    gp_presence given = (gp_presence)(byte & GPI_VISIBILITY_PRESENCE);
    /* Only showing a part brings back what an override hides. */
    bool stays_hidden = overridden == GP_PRESENCE_HIDDEN && given != GP_PRESENCE_SHOWN;
    if (stays_hidden || given == GP_PRESENCE_HIDDEN || byte & GPI_VISIBILITY_HIDDEN_OUT)
        return GP_PRESENCE_HIDDEN;
    if (byte & GPI_VISIBILITY_GHOSTED_OUT) return GP_PRESENCE_GHOST;
    return given ? given : overridden;
}
