#include "view/part_marks.h"

uint8_t *gpi_marks_of(gpi_part_marks *marks, const gpi_placement *placement)
{
    uint8_t *bytes = gpi_table_get(&marks->by_placement, (uint64_t)placement->id);
    if (bytes) return bytes;
    gpi_memory *memory = &marks->scene->memory;
    bytes = GPI_NEW_ZEROED(memory, uint8_t, placement->part_count);
    if (bytes && gpi_table_set(memory, &marks->by_placement, (uint64_t)placement->id, bytes))
        return bytes;
    gpi_free(bytes);
    marks->failed = true;
    return NULL;
}

gpi_marks_found gpi_mark(gpi_part_marks *marks, const gp_target *target, uint8_t bits)
{
    gpi_placement *placement = gpi_scene_find(marks->scene, target->placement);
    uint8_t *bytes = gpi_marks_of(marks, placement);
    gpi_marks_found found = {0, UINT8_MAX};
    gpi_target_parts parts = gpi_target_parts_of(placement, target);
    for (const gpi_part *part; bytes && (part = gpi_target_next(&parts));) {
        uint8_t *byte = &bytes[part - placement->parts];
        found.some |= *byte;
        found.all &= *byte;
        *byte |= bits;
    }
    return found;
}

void gpi_marks_clear(gpi_part_marks *marks)
{
    for (size_t i = 0; i < marks->by_placement.capacity; i++)
        gpi_free(marks->by_placement.slots[i].value);
    gpi_table_free(&marks->by_placement);
}

bool gpi_next_marked(const gpi_placement *placement, const uint8_t *bytes, uint8_t mask,
                     uint8_t value, uint32_t *at, gp_target *target)
{
    while (*at < placement->part_count && (bytes[*at] & mask) != value) ++*at;
    if (*at == placement->part_count) return false;
    const gpi_part *part = &placement->parts[*at];
    const uint32_t *range = &placement->first_part[part->node];
    uint32_t of_node = range[1] - range[0], of_object = of_node;
    if (part->instance != GP_NONE) of_object /= gpi_instance_count(placement, part->node);
    uint32_t wanted = *at == range[0] ? of_node : (*at - range[0]) % of_object ? 1 : of_object;
    uint32_t run = 1;
    while (run < wanted && (bytes[*at + run] & mask) == value) run++;
    if (run < of_node) run = run < of_object ? 1 : of_object;
    *target = (gp_target){.placement = placement->id,
                          .has_node = true,
                          .node = part->node,
                          .has_instance = part->instance != GP_NONE && run < of_node,
                          .instance = part->instance,
                          .has_primitive = run < of_object,
                          .primitive = part->primitive,
                          .without_subtree = true};
    *at += run;
    return true;
}
