#include "scene/part_table.h"

#include "base/error.h"

/* Runs come in four sizes for each doubling, so that a freed one soon suits another placement. */
static uint32_t size_class(uint32_t count)
{
    uint32_t shift = count <= 8 ? 0 : 29 - (uint32_t)__builtin_clz(count - 1);
    return 4 * shift + ((count - 1) >> shift);
}

static uint32_t class_size(uint32_t size_class)
{
    return size_class < 8 ? size_class + 1 : (size_class % 4 + 5) << (size_class / 4 - 1);
}

static gp_status append_run(gp_scene *scene, uint32_t size, gp_error *error)
{
    if (size > GPI_MAX_PARTS - scene->part_end)
        return gpi_fail(error, GP_ERROR_LIMIT, NULL, "a scene holds at most %d parts",
                        GPI_MAX_PARTS);
    uintptr_t before = (uintptr_t)scene->parts;
    if (!GPI_RESERVE(&scene->memory, scene->parts, scene->part_end + size))
        return gpi_fail_memory(error);
    for (uint32_t i = 0; before != (uintptr_t)scene->parts && i < scene->slot_count; i++)
        if (scene->placements[i])
            scene->placements[i]->parts = scene->parts + scene->placements[i]->first_slot;
    scene->part_end += size;
    return GP_OK;
}

gp_status gpi_parts_reserve(gp_scene *scene, gpi_placement *placement, uint32_t count,
                            gp_error *error)
{
    if (count <= placement->slot_count) return GP_OK;
    uint32_t chosen = size_class(count < GPI_MAX_PARTS ? count : GPI_MAX_PARTS + 1U);
    uint32_t size = class_size(chosen), first = scene->free_runs[chosen] - 1;
    if (scene->free_runs[chosen]) {
        scene->free_runs[chosen] = scene->parts[first].object;
    } else {
        first = scene->part_end;
        GPI_TRY(append_run(scene, size, error));
    }
    gpi_parts_free(scene, placement);
    placement->first_slot = first;
    placement->slot_count = size;
    placement->parts = scene->parts + first;
    for (uint32_t i = 0; i < size; i++) placement->parts[i].placement = NULL;
    return GP_OK;
}

void gpi_parts_resize(gp_scene *scene, gpi_placement *placement, uint32_t count)
{
    uint32_t before = placement->part_count, first = placement->first_slot;
    if (count == before) return;
    for (uint32_t i = count; i < before; i++) placement->parts[i].placement = NULL;
    placement->part_count = count;
    placement->parts_revision = gpi_scene_revise(scene);
    gpi_log_change(&scene->log, scene->revision, GPI_CHANGE_REPLACED,
                   first + (count < before ? count : before),
                   first + (count < before ? before : count));
}

void gpi_parts_free(gp_scene *scene, gpi_placement *placement)
{
    if (!placement->slot_count) return;
    gpi_parts_resize(scene, placement, 0);
    uint32_t *list = &scene->free_runs[size_class(placement->slot_count)];
    placement->parts->object = *list;
    *list = placement->first_slot + 1;
    placement->slot_count = 0;
}
