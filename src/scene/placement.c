#include "scene/placement.h"

#include "base/error.h"
#include "model/appearance.h"
#include "scene/node_properties.h"
#include "scene/override.h"
#include "scene/paint.h"
#include "scene/part_table.h"
#include "scene/visibility.h"

enum { MAX_WEIGHTS = 1 << 26 };

_Static_assert(sizeof(gpi_node_state) == 128, "a node is two cache lines");

typedef struct census {
    uint64_t parts, joints;
    uint64_t deformations; /* in doubles */
} census;

/* In doubles; 0 for a rigid node. */
static uint64_t deformation_size(const gp_model *model, const gp_node *node)
{
    uint64_t weights = gpi_node_weight_count(model, node);
    if (node->mesh == GP_NONE || (node->skin == GP_NONE && weights == 0)) return 0;
    return sizeof(gpi_deformation) / sizeof(double) + weights;
}

/* Calls `visit` for each node of the file's scene. */
static void each_placed(const gp_model *model, int32_t file_scene,
                        void (*visit)(void *context, const gp_model *model, int32_t node),
                        void *context)
{
    if (file_scene == GP_NONE) {
        for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++)
            visit(context, model, (int32_t)i);
        return;
    }
    const gp_file_scene *roots = &model->scenes[file_scene];
    for (uint32_t i = 0; i < roots->node_count; i++) {
        int32_t root = roots->nodes[i];
        for (uint32_t at = model->position[root]; at < model->subtree_end[root]; at++)
            visit(context, model, model->order[at]);
    }
}

static void count_parts(void *context, const gp_model *model, int32_t index)
{
    census *counted = context;
    const gp_node *node = &model->nodes[index];
    if (node->mesh == GP_NONE || counted->parts > GPI_MAX_PARTS) return;
    uint32_t primitives = model->meshes[node->mesh].primitive_count;
    counted->parts += (uint64_t)gpi_node_object_count(node) * (primitives ? primitives : 1);
}

static void mark_placed(void *context, const gp_model *model, int32_t node)
{
    (void)model;
    ((gpi_node_state *)context)[node].placed = true;
}

static gp_status take_census(const gp_model *model, int32_t file_scene, census *counted,
                             gp_error *error)
{
    *counted = (census){.deformations = 1};
    each_placed(model, file_scene, count_parts, counted);
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++)
        counted->deformations += deformation_size(model, &model->nodes[i]);
    for (uint32_t i = 0; i < model->counts[GP_KIND_SKIN]; i++)
        counted->joints += model->skins[i].joint_count;
    if (counted->parts > GPI_MAX_PARTS)
        return gpi_fail(error, GP_ERROR_LIMIT, "/nodes", "more than %d primitives are drawn",
                        GPI_MAX_PARTS);
    if (counted->deformations > MAX_WEIGHTS)
        return gpi_fail(error, GP_ERROR_LIMIT, "/nodes",
                        "the nodes have more than %d morph weights in all", MAX_WEIGHTS);
    return GP_OK;
}

static void add_parts(gpi_placement *placement, int32_t index, uint32_t *count)
{
    const gp_model *model = placement->model;
    const gp_node *node = &model->nodes[index];
    for (uint32_t i = 0; i < gpi_node_object_count(node); i++, placement->object_count++) {
        const gp_mesh *mesh = &model->meshes[node->mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            uint32_t at = model->first_geometry[node->mesh] + p;
            const gpi_geometry *geometry = &model->geometries[at];
            if (geometry->element_count == 0) continue;
            placement->has_points_or_lines |= geometry->corners < 3;
            placement->parts[(*count)++] =
                (gpi_part){.placement = placement,
                           .geometry = geometry,
                           .node = index,
                           .instance = node->instance_count ? (int32_t)i : GP_NONE,
                           .mesh = node->mesh,
                           .primitive = (int32_t)p,
                           .material = mesh->primitives[p].material,
                           .object = placement->object_count};
            if (node->skin == GP_NONE) continue;
            if (!placement->skinned_end) placement->first_skinned = *count - 1;
            placement->skinned_end = *count;
        }
    }
}

static void fill(gp_scene *scene, gpi_placement *placement, int32_t file_scene, gpi_affine *joints)
{
    const gp_model *model = placement->model;
    uint32_t node_count = model->counts[GP_KIND_NODE], deformations = 1;
    for (uint32_t i = 0; i < node_count; i++) {
        const gp_node *node = &model->nodes[i];
        gpi_node_state *state = &placement->nodes[i];
        *state = (gpi_node_state){.parent = node->parent, .has_children = node->child_count > 0};
        uint32_t size = (uint32_t)deformation_size(model, node);
        if (size == 0) continue;
        state->deformation = deformations;
        ((gpi_deformation *)(placement->deformations + deformations))->stamp = 0;
        deformations += size;
    }
    each_placed(model, file_scene, mark_placed, placement->nodes);
    uint32_t part_count = 0;
    for (uint32_t i = 0; i < node_count; i++) {
        placement->first_part[i] = part_count;
        if (placement->nodes[i].placed) add_parts(placement, (int32_t)i, &part_count);
    }
    placement->first_part[node_count] = part_count;
    gpi_parts_resize(scene, placement, part_count);
    for (uint32_t i = 0; i < model->counts[GP_KIND_SKIN]; i++) {
        placement->palettes[i] = (gpi_palette){.joints = joints};
        joints += model->skins[i].joint_count;
    }
}

/* Takes room at the end of a block that is being laid out, and returns its offset. */
static uint64_t take(uint64_t *end, uint64_t count, size_t size)
{
    uint64_t offset = *end;
    *end += count * size;
    return offset;
}

static gpi_model_state *share(gp_scene *scene, gp_model *model)
{
    gpi_model_state *shared = gpi_table_get(&scene->shared, (uintptr_t)model);
    if (!shared) {
        shared = GPI_NEW_ZEROED(&scene->memory, gpi_model_state, 1);
        if (!shared || !gpi_table_set(&scene->memory, &scene->shared, (uintptr_t)model, shared)) {
            gpi_free(shared);
            return NULL;
        }
        gp_model_retain(model);
    }
    shared->placement_count++;
    return shared;
}

static void unshare(gp_scene *scene, gp_model *model, gpi_model_state *shared)
{
    if (--shared->placement_count) return;
    for (size_t i = 0; i < shared->alphas.capacity; i++) gpi_free(shared->alphas.slots[i].value);
    gpi_table_free(&shared->alphas);
    gpi_free(shared->clips);
    gpi_free(shared);
    gpi_table_remove(&scene->shared, (uintptr_t)model);
    gp_model_release(model);
}

gp_status gpi_placement_create(gp_scene *scene, gp_model *model, int32_t file_scene, bool attached,
                               gpi_placement **placement, gp_error *error)
{
    census counted;
    GPI_TRY(take_census(model, file_scene, &counted, error));
    if (attached) counted = (census){0};
    uint64_t node_count = model->counts[GP_KIND_NODE];
    uint64_t end = attached ? sizeof(gpi_placement) : (sizeof(gpi_placement) + 63) & ~(uint64_t)63;
    uint64_t nodes = take(&end, node_count, sizeof(gpi_node_state));
    uint64_t joints = take(&end, counted.joints, sizeof(gpi_affine));
    uint64_t palettes = take(&end, model->counts[GP_KIND_SKIN], sizeof(gpi_palette));
    uint64_t deformations = take(&end, counted.deformations, sizeof(double));
    uint64_t attachment = take(&end, attached, sizeof(gpi_attachment));
    uint64_t first_part = take(&end, node_count + 1, sizeof(uint32_t));
    char *block = end == (size_t)end ? gpi_alloc(&scene->memory, (size_t)end, 1) : NULL;
    gpi_model_state *shared = block ? share(scene, model) : NULL;
    if (!shared) {
        gpi_free(block);
        gpi_fail_memory(error);
        return GP_ERROR_MEMORY;
    }
    *placement = (void *)block;
    **placement = (gpi_placement){
        .layers = 1,
        .model = model,
        .attachment = attached ? (void *)(block + attachment) : NULL,
        .first_part = (void *)(block + first_part),
        .animation = GP_NONE,
        .variant = GP_NONE,
        .scene = scene,
        .shared = shared,
        .nodes = (void *)(block + nodes),
        .flags = GPI_ALL_FLAGS,
        .palettes = (void *)(block + palettes),
        .deformations = attached ? NULL : (void *)(block + deformations),
    };
    gp_status status = gpi_parts_reserve(scene, *placement, (uint32_t)counted.parts, error);
    if (status == GP_OK) fill(scene, *placement, file_scene, (void *)(block + joints));
    else gpi_placement_destroy(scene, *placement);
    return status;
}

void gpi_placement_destroy(gp_scene *scene, gpi_placement *placement)
{
    gpi_overrides_free(placement);
    unshare(scene, placement->model, placement->shared);
    gpi_visibility_free(placement);
    gpi_free(placement->animated);
    gpi_free(placement->locals);
    gpi_paints_free(placement);
    gpi_cap_gaps_free(placement);
    gpi_node_properties_free(placement->properties);
    gpi_free(placement);
}

gp_status gpi_placement_set_model(gp_scene *scene, gpi_placement *placement, gp_model *model,
                                  gp_error *error)
{
    for (size_t i = 0; i < placement->overrides.capacity; i++) {
        const gpi_layer *layer = placement->overrides.slots[i].value;
        if (layer && layer->material && gpi_check_material(layer->material, 0, NULL) != GP_OK)
            return GPI_FAIL_ARGUMENT(error, "an override still uses the appearance's textures");
    }
    gpi_model_state *shared = share(scene, model);
    if (!shared) return gpi_fail_memory(error);
    unshare(scene, placement->model, placement->shared);
    placement->model = model;
    placement->shared = shared;
    return GP_OK;
}

void gpi_placement_move(gp_scene *scene, gpi_placement *placement, const gpi_affine *transform)
{
    placement->transform = *transform;
    placement->is_identity = gpi_affine_is_identity(transform);
    gpi_placement_repose(scene, placement);
}

gp_status gpi_require_affine(const gp_mat4 *matrix, const char *what, gp_error *error)
{
    if (matrix && gpi_mat4_is_affine(matrix)) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "%s must be " GPI_AFFINE_RULE, what);
}
