#include "scene/visibility.h"

static uint8_t byte_of(const gpi_placement *placement, const gpi_part *part)
{
    size_t index = (size_t)(part - placement->parts);
    return index < gpi_block_size(placement->visibility) ? placement->visibility[index] : 0;
}

gpi_divisions *gpi_divisions_of(const gpi_placement *placement, const gpi_part *part)
{
    if (byte_of(placement, part) != GPI_VISIBILITY_DIVIDED) return NULL;
    return gpi_table_get(&placement->divisions, (uint64_t)(part - placement->parts));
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

void gpi_division_free(const gpi_division *division)
{
    gpi_free(division->ids);
    gpi_free(division->bytes);
    gpi_free(division->orders);
}

void gpi_visibility_free(gpi_placement *placement)
{
    gpi_table *table = &placement->divisions;
    for (size_t i = 0; i < table->capacity; i++) {
        gpi_divisions *split = table->slots[i].value;
        for (uint32_t n = 0; split && n < split->count; n++) gpi_division_free(&split->items[n]);
        gpi_free(split);
    }
    gpi_table_free(table);
    gpi_free(placement->visibility);
    placement->visibility = NULL;
}

uint32_t gpi_visibility_presences(const gpi_placement *placement, const gpi_part *part,
                                  gp_presence overridden)
{
    const gpi_divisions *split = gpi_divisions_of(placement, part);
    uint32_t found = 0;
    for (uint32_t values = split ? split->values : 1U << byte_of(placement, part); values;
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
