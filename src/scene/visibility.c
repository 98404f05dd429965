#include "scene/visibility.h"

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

bool gpi_visibility_split(gpi_memory *memory, gpi_placement *placement, const gpi_part *part)
{
    uint32_t index = (uint32_t)(part - placement->parts), count = part->geometry->element_count;
    gpi_element_visibility *old = gpi_visibility_elements(placement, part);
    if (old && old->count >= count) return true;
    gpi_element_visibility *made = gpi_alloc(memory, sizeof *made + count, 1);
    if (!made || !gpi_table_set(memory, &placement->element_visibility, index, made)) {
        gpi_free(made);
        return false;
    }
    uint8_t byte = old ? 0 : placement->visibility[index];
    made->count = count;
    made->values = 1U << byte | (old ? old->values : 0);
    memset(made->bytes, byte, count);
    if (old) memcpy(made->bytes, old->bytes, old->count);
    gpi_free(old);
    placement->visibility[index] = GPI_VISIBILITY_BY_ELEMENT;
    return true;
}

void gpi_visibility_settle(gpi_placement *placement, const gpi_part *part)
{
    gpi_element_visibility *elements = gpi_visibility_elements(placement, part);
    if (!elements) return;
    elements->values = 0;
    for (uint32_t i = 0; i < elements->count; i++) elements->values |= 1U << elements->bytes[i];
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
