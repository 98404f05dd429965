#include "pick/roster.h"

bool gpi_roster_init(gpi_roster *roster, gpi_memory *memory, const gp_scene *scene)
{
    *roster = (gpi_roster){GPI_NEW(memory, gpi_roster_entry, scene->slot_count), 0};
    if (!roster->entries) return false;
    uint32_t parts = 0, objects = 0;
    for (uint32_t i = 0; i < scene->slot_count; i++) {
        gpi_placement *placement = scene->placements[i];
        if (!placement) continue;
        roster->entries[roster->count++] = (gpi_roster_entry){placement, parts, objects};
        parts += placement->part_count;
        objects += placement->object_count;
    }
    return true;
}

const gpi_roster_entry *gpi_roster_find(const gpi_roster *roster, const gpi_placement *placement)
{
    const gpi_roster_entry *entry = roster->entries;
    for (uint32_t count = roster->count; count > 1; count -= count / 2)
        if (entry[count / 2].placement->id <= placement->id) entry += count / 2;
    return entry;
}

const gpi_part *gpi_roster_part(const gpi_roster *roster, uint64_t key,
                                const gpi_roster_entry **entry)
{
    const gpi_roster_entry *found = roster->entries;
    uint32_t number = (uint32_t)(key >> 32);
    for (uint32_t count = roster->count; count > 1; count -= count / 2)
        if (found[count / 2].first_part <= number) found += count / 2;
    *entry = found;
    return &found->placement->parts[number - found->first_part];
}
