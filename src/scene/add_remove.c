/* A scene's life, and what is added to it and removed. */
#include "base/error.h"
#include "model/appearance.h"
#include "scene/attachment.h"
#include "scene/part_table.h"
#include "scene/placement.h"

gp_scene *gp_scene_create(const gp_scene_options *options, gp_error *error)
{
    if (options && GPI_CHECK_RESERVED(options, error) != GP_OK) return NULL;
    gp_allocator allocator = options ? options->allocator : (gp_allocator){0};
    if (!allocator.allocate != !allocator.release) {
        GPI_FAIL_ARGUMENT(error, "an allocator needs both `allocate` and `release`");
        return NULL;
    }
    gp_scene *scene = gpi_alloc_detached(allocator, 1, sizeof *scene);
    if (!scene) {
        gpi_fail_memory(error);
        return NULL;
    }
    memset(scene, 0, sizeof *scene);
    scene->memory.allocator = allocator;
    scene->list_revision = gpi_scene_revise(scene);
    return scene;
}

static void discard(gp_scene *scene, gpi_placement *placement)
{
    scene->point_or_line_placements -= placement->has_points_or_lines;
    scene->piled_placements -= placement->model->pile_depth > 0;
    gpi_parts_free(scene, placement);
    gpi_attachment_end(placement->attachment);
    gpi_placement_destroy(scene, placement);
}

void gp_scene_destroy(gp_scene *scene)
{
    if (!scene) return;
    for (uint32_t i = 0; i < scene->slot_count; i++)
        if (scene->placements[i]) discard(scene, scene->placements[i]);
    gp_model_release(scene->plain_appearance);
    gpi_table_free(&scene->shared);
    gpi_free(scene->parts);
    gpi_free(scene->placements);
    gpi_free(scene->ids);
    gpi_free(scene);
}

static gp_status make_room(gp_scene *scene, const gp_mat4 *transform, gp_error *error)
{
    if (transform) GPI_TRY(gpi_require_affine(transform, "the transform", error));
    if (scene->next_id == INT32_MAX)
        return gpi_fail(error, GP_ERROR_LIMIT, NULL, "the scene has run out of placement numbers");
    if (!GPI_RESERVE(&scene->memory, scene->ids, scene->slot_count + 1) ||
        !gpi_reserve(&scene->memory, &scene->placements, scene->slot_count + 1, sizeof(void *)))
        return gpi_fail_memory(error);
    return GP_OK;
}

static void enlist(gp_scene *scene, gpi_placement *added, const gp_mat4 *transform,
                   gp_placement *id)
{
    added->id = scene->ids[scene->slot_count] = scene->next_id++;
    scene->placements[scene->slot_count++] = added;
    scene->point_or_line_placements += added->has_points_or_lines;
    scene->piled_placements += added->model->pile_depth > 0;
    gpi_affine map = transform ? gpi_affine_from_mat4(transform) : gpi_affine_identity();
    gpi_placement_move(scene, added, &map);
    scene->list_revision = added->look_revision = scene->revision;
    if (id) *id = added->id;
}

gp_status gp_scene_add(gp_scene *scene, gp_model *model, const gp_placement_options *options,
                       gp_placement *placement, gp_error *error)
{
    static const gp_placement_options defaults;
    if (!options) options = &defaults;
    if (!scene || !model) return GPI_FAIL_ARGUMENT(error, "the scene or the model is NULL");
    GPI_TRY(GPI_CHECK_RESERVED(options, error));
    if (options->has_scene)
        GPI_TRY(gpi_require_index(options->scene, model->counts[GP_KIND_SCENE], "scene", error));
    GPI_TRY(make_room(scene, options->transform, error));
    gpi_placement *added = NULL;
    int32_t file_scene = options->has_scene ? options->scene : model->default_scene;
    GPI_TRY(gpi_placement_create(scene, model, file_scene, false, &added, error));
    enlist(scene, added, options->transform, placement);
    return GP_OK;
}

/* NULL stands for the default material. */
static gp_status find_appearance(gp_scene *scene, gp_appearance *appearance, gp_model **model,
                                 gp_error *error)
{
    if (!appearance && !scene->plain_appearance) {
        gp_load_options options = {.allocator = scene->memory.allocator};
        scene->plain_appearance =
            gpi_appearance_model(gp_appearance_create(NULL, NULL, 0, &options, error));
    }
    *model = appearance ? gpi_appearance_model(appearance) : scene->plain_appearance;
    return *model ? GP_OK : GP_ERROR_MEMORY;
}

gp_status gp_scene_add_geometry(gp_scene *scene, gp_geometry *geometry,
                                const gp_part_options *options, gp_placement *placement,
                                gp_error *error)
{
    static const gp_part_options defaults;
    if (!options) options = &defaults;
    if (!scene || !geometry) return GPI_FAIL_ARGUMENT(error, "the scene or the geometry is NULL");
    GPI_TRY(GPI_CHECK_RESERVED(options, error));
    GPI_TRY(gpi_require_sides(options->sides, error));
    GPI_TRY(make_room(scene, options->transform, error));
    gp_model *model = NULL;
    gpi_placement *added = NULL;
    GPI_TRY(find_appearance(scene, options->appearance, &model, error));
    GPI_TRY(gpi_placement_create(scene, model, GP_NONE, true, &added, error));
    gp_status status = gpi_attachment_begin(scene, added, geometry, error);
    if (status != GP_OK) {
        gpi_placement_destroy(scene, added);
        return status;
    }
    added->attachment->sides = (uint8_t)options->sides;
    added->user_id = options->user_id;
    enlist(scene, added, options->transform, placement);
    return GP_OK;
}

gp_status gp_scene_set_appearance(gp_scene *scene, gp_placement placement,
                                  gp_appearance *appearance, gp_error *error)
{
    gpi_placement *found = NULL;
    gp_model *model = NULL;
    GPI_TRY(gpi_require_attached(scene, placement, &found, error));
    GPI_TRY(find_appearance(scene, appearance, &model, error));
    if (model == found->model) return GP_OK;
    GPI_TRY(gpi_placement_set_model(scene, found, model, error));
    gpi_placement_restyle(scene, found);
    scene->list_revision = scene->revision;
    return GP_OK;
}

static void compact(gp_scene *scene)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->slot_count; i++) {
        if (!scene->placements[i]) continue;
        scene->ids[kept] = scene->ids[i];
        scene->placements[kept++] = scene->placements[i];
    }
    scene->slot_count = kept;
    scene->removed_count = 0;
}

gp_status gp_scene_remove(gp_scene *scene, gp_placement placement, gp_error *error)
{
    gpi_placement *removed = NULL;
    GPI_TRY(gpi_scene_require(scene, placement, &removed, error));
    *gpi_scene_entry(scene, placement) = NULL;
    discard(scene, removed);
    if (++scene->removed_count > scene->slot_count / 2) compact(scene);
    scene->list_revision = gpi_scene_revise(scene);
    return GP_OK;
}
