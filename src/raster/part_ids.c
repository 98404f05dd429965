#include "raster/part_ids.h"

bool gpi_part_ids_init(gpi_part_ids *part_ids, gpi_memory *memory, const gp_scene *scene)
{
    *part_ids = (gpi_part_ids){GPI_NEW(memory, gpi_part_ids_entry, scene->slot_count), 0};
    if (!part_ids->entries) return false;
    uint32_t parts = 0, objects = 0;
    for (uint32_t i = 0; i < scene->slot_count; i++) {
        gpi_placement *placement = scene->placements[i];
        if (!placement) continue;
        part_ids->entries[part_ids->count++] = (gpi_part_ids_entry){placement, parts, objects};
        parts += placement->part_count;
        objects += placement->object_count;
    }
    return true;
}

const gpi_part_ids_entry *gpi_part_ids_find(const gpi_part_ids *part_ids,
                                            const gpi_placement *placement)
{
    const gpi_part_ids_entry *entry = part_ids->entries;
    for (uint32_t count = part_ids->count; count > 1; count -= count / 2)
        if (entry[count / 2].placement->id <= placement->id) entry += count / 2;
    return entry;
}

const gpi_part *gpi_part_ids_part(const gpi_part_ids *part_ids, uint64_t key,
                                  const gpi_part_ids_entry **entry)
{
    const gpi_part_ids_entry *found = part_ids->entries;
    uint32_t number = (uint32_t)(key >> 32);
    for (uint32_t count = part_ids->count; count > 1; count -= count / 2)
        if (found[count / 2].first_part <= number) found += count / 2;
    *entry = found;
    return &found->placement->parts[number - found->first_part];
}
