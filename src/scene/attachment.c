#include "scene/attachment.h"

#include "base/error.h"
#include "scene/part_table.h"

/* Brings the parts in line with the instances and the geometry. Their slots are reserved. */
static void update_parts(gpi_attachment *attachment)
{
    gpi_placement *placement = attachment->placement;
    const gpi_geometry *geometry = &attachment->geometry->base;
    uint32_t count = geometry->element_count ? placement->object_count : 0;
    /* The first is redone, because it may have become an instance or ceased to be one. */
    for (uint32_t i = 0; i < count; i = i < placement->part_count ? placement->part_count : i + 1)
        placement->parts[i] = (gpi_part){.placement = placement,
                                         .geometry = geometry,
                                         .instance = attachment->instances ? (int32_t)i : GP_NONE,
                                         .material = GP_NONE,
                                         .object = i};
    gpi_parts_resize(attachment->scene, placement, count);
    placement->first_part[1] = count;
    gpi_placement_repose(attachment->scene, placement);
}

static void follow_geometry(gpi_geometry_watcher *watcher)
{
    gpi_attachment *attachment = (gpi_attachment *)watcher;
    update_parts(attachment);
    gpi_placement_restyle(attachment->scene, attachment->placement); /* its colours may be new */
}

gp_status gpi_attachment_begin(gp_scene *scene, gpi_placement *placement, gp_geometry *geometry,
                               gp_error *error)
{
    gpi_attachment *attachment = placement->attachment;
    *attachment = (gpi_attachment){.watcher.changed = follow_geometry,
                                   .scene = scene,
                                   .placement = placement,
                                   .geometry = geometry};
    uint32_t morph_count = geometry->base.morph_count;
    if (morph_count) {
        placement->deformations = GPI_NEW_ZEROED(&scene->memory, double, morph_count);
        if (!placement->deformations) return gpi_fail_memory(error);
    }
    gp_status status = gpi_parts_reserve(scene, placement, 1, error);
    if (status != GP_OK) {
        gpi_free(placement->deformations);
        return status;
    }
    gpi_geometry_watch(geometry, &attachment->watcher);
    placement->object_count = 1;
    placement->has_points_or_lines = geometry->base.corners < 3;
    update_parts(attachment);
    return GP_OK;
}

void gpi_attachment_end(gpi_attachment *attachment)
{
    if (!attachment) return;
    gpi_geometry_unwatch(attachment->geometry, &attachment->watcher);
    gpi_free(attachment->placement->deformations);
    gpi_free(attachment->instances);
    gpi_free(attachment->skin);
}

gp_status gpi_require_attached(const gp_scene *scene, gp_placement id, gpi_placement **placement,
                               gp_error *error)
{
    GPI_TRY(gpi_scene_require(scene, id, placement, error));
    if ((*placement)->attachment) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "placement %d holds a model, not a geometry", id);
}

gp_status gpi_require_sides(gp_sides sides, gp_error *error)
{
    if ((uint32_t)sides <= GP_SIDES_BOTH) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "%d is not a gp_sides", (int)sides);
}

gp_status gp_scene_set_sides(gp_scene *scene, gp_placement placement, gp_sides sides,
                             gp_error *error)
{
    gpi_placement *found = NULL;
    GPI_TRY(gpi_require_attached(scene, placement, &found, error));
    GPI_TRY(gpi_require_sides(sides, error));
    if (sides != found->attachment->sides) gpi_placement_restyle(scene, found);
    found->attachment->sides = (uint8_t)sides;
    return GP_OK;
}

/* Finds a block with `room` bytes, and then space for a copy of the matrices: `old` if that is
 * large enough. */
static gp_status hold_matrices(gp_scene *scene, const gp_matrices *matrices,
                               const gpi_reader *reader, uint64_t room, void *old, void **block,
                               gp_error *error)
{
    uint64_t item_size = matrices->borrow ? 0 : reader->width * gpi_format_size(reader->format);
    uint64_t size = room + item_size * matrices->count;
    *block = size <= gpi_block_size(old) ? old
             : size < SIZE_MAX           ? gpi_alloc(&scene->memory, (size_t)size, 1)
                                         : NULL;
    return *block ? GP_OK : gpi_fail_memory(error);
}

/* Points the reader at a copy, unless the matrices are borrowed. */
static gpi_reader keep_matrices(const gp_matrices *matrices, gpi_reader reader, void *copy)
{
    if (matrices->borrow) return reader;
    size_t size = (size_t)reader.width * gpi_format_size(reader.format);
    if (reader.stride == size) memcpy(copy, reader.data, size * matrices->count);
    for (size_t i = 0; reader.stride != size && i < matrices->count; i++)
        memcpy((char *)copy + i * size, reader.data + i * reader.stride, size);
    return (gpi_reader){copy, size, reader.format, reader.width};
}

gp_status gp_scene_set_instances(gp_scene *scene, gp_placement placement,
                                 const gp_matrices *instances, gp_error *error)
{
    gpi_placement *found = NULL;
    GPI_TRY(gpi_require_attached(scene, placement, &found, error));
    gpi_attachment *attachment = found->attachment;
    void *block = NULL;
    if (instances) {
        gpi_reader reader;
        GPI_TRY(gpi_matrix_reader_init(&reader, instances, "instances", error));
        if (instances->count > GPI_MAX_PARTS)
            return gpi_fail(error, GP_ERROR_LIMIT, NULL, "there are too many instances");
        GPI_TRY(hold_matrices(scene, instances, &reader, sizeof reader, attachment->instances,
                              &block, error));
        gp_status status = gpi_parts_reserve(scene, found, instances->count, error);
        if (status != GP_OK && block != attachment->instances) gpi_free(block);
        GPI_TRY(status);
        *(gpi_reader *)block = keep_matrices(instances, reader, (gpi_reader *)block + 1);
    }
    if (block != attachment->instances) gpi_free(attachment->instances);
    attachment->instances = block;
    found->object_count = instances ? instances->count : 1;
    update_parts(attachment);
    return GP_OK;
}

gp_status gp_scene_set_joints(gp_scene *scene, gp_placement placement, const gp_matrices *joints,
                              gp_error *error)
{
    gpi_placement *found = NULL;
    GPI_TRY(gpi_require_attached(scene, placement, &found, error));
    gpi_attachment *attachment = found->attachment;
    const gpi_geometry *geometry = &attachment->geometry->base;
    void *block = NULL;
    if (joints) {
        gpi_reader reader;
        GPI_TRY(gpi_matrix_reader_init(&reader, joints, "joint matrices", error));
        if (!geometry->influence_count)
            return GPI_FAIL_ARGUMENT(error, "the geometry has no joints and weights");
        if (joints->count < geometry->joint_limit)
            return GPI_FAIL_ARGUMENT(error, "the geometry uses %u joints, and %u were given",
                                     geometry->joint_limit, joints->count);
        uint64_t room = sizeof(gpi_caller_skin) + (uint64_t)joints->count * sizeof(gpi_affine);
        GPI_TRY(hold_matrices(scene, joints, &reader, room, attachment->skin, &block, error));
        gpi_caller_skin *skin = block;
        skin->matrices = keep_matrices(joints, reader, skin->palette + joints->count);
        skin->stamp = 0;
    }
    if (block != attachment->skin) gpi_free(attachment->skin);
    attachment->skin = joints && joints->count ? block : NULL;
    if (!attachment->skin) gpi_free(block);
    attachment->watcher.joint_count = joints ? joints->count : 0;
    gpi_placement_repose(scene, found);
    return GP_OK;
}
