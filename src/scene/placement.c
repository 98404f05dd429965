#include "scene/placement.h"

#include "base/error.h"
#include "scene/override.h"

enum { MAX_PARTS = 1 << 30, MAX_WEIGHTS = 1 << 26 };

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
    if (node->mesh == GP_NONE || counted->parts > MAX_PARTS) return;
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
    if (counted->parts > MAX_PARTS)
        return gpi_fail(error, GP_ERROR_LIMIT, "/nodes", "more than %d primitives are drawn",
                        MAX_PARTS);
    if (counted->deformations > MAX_WEIGHTS)
        return gpi_fail(error, GP_ERROR_LIMIT, "/nodes",
                        "the nodes have more than %d morph weights in all", MAX_WEIGHTS);
    return GP_OK;
}

static void add_parts(gpi_placement *placement, int32_t index)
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
            placement->parts[placement->part_count++] =
                (gpi_part){index,
                           node->instance_count ? (int32_t)i : GP_NONE,
                           at,
                           placement->object_count,
                           mesh->primitives[p].material,
                           node->mesh};
        }
    }
}

static void fill(gpi_placement *placement, int32_t file_scene, gpi_affine *joints)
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
    for (uint32_t i = 0; i < node_count; i++) {
        placement->first_part[i] = placement->part_count;
        if (placement->nodes[i].placed) add_parts(placement, (int32_t)i);
    }
    placement->first_part[node_count] = placement->part_count;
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

gp_status gpi_placement_create(gpi_memory *memory, gp_model *model, int32_t file_scene,
                               gpi_placement **placement, gp_error *error)
{
    census counted;
    GPI_TRY(take_census(model, file_scene, &counted, error));
    uint64_t node_count = model->counts[GP_KIND_NODE];
    uint64_t end = (sizeof(gpi_placement) + 63) & ~(uint64_t)63;
    uint64_t nodes = take(&end, node_count, sizeof(gpi_node_state));
    uint64_t joints = take(&end, counted.joints, sizeof(gpi_affine));
    uint64_t palettes = take(&end, model->counts[GP_KIND_SKIN], sizeof(gpi_palette));
    uint64_t deformations = take(&end, counted.deformations, sizeof(double));
    uint64_t parts = take(&end, counted.parts, sizeof(gpi_part));
    uint64_t first_part = take(&end, node_count + 1, sizeof(uint32_t));
    char *block = end == (size_t)end ? gpi_alloc(memory, (size_t)end, 1) : NULL;
    if (!block) return gpi_fail_memory(error);

    *placement = (void *)block;
    **placement = (gpi_placement){
        .model = model,
        .parts = (void *)(block + parts),
        .first_part = (void *)(block + first_part),
        .animation = GP_NONE,
        .nodes = (void *)(block + nodes),
        .variant = GP_NONE,
        .flags = GPI_ALL_FLAGS,
        .palettes = (void *)(block + palettes),
        .deformations = (void *)(block + deformations),
    };
    fill(*placement, file_scene, (void *)(block + joints));
    return GP_OK;
}

void gpi_placement_destroy(gpi_placement *placement)
{
    gpi_overrides_free(placement);
    gpi_free(placement->visibility);
    gpi_free(placement->animated);
    gpi_free(placement->locals);
    gpi_free(placement);
}

gp_status gpi_require_index(int32_t index, uint32_t count, const char *what, gp_error *error)
{
    if (index >= 0 && (uint32_t)index < count) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "there is no %s %d: the count is %u", what, index, count);
}

gp_status gpi_require_node(const gp_scene *scene, gp_placement id, int32_t node,
                           gpi_placement **placement, gp_error *error)
{
    GPI_TRY(gpi_scene_require(scene, id, placement, error));
    if (node == GP_NONE) return GP_OK;
    return gpi_require_index(node, (*placement)->model->counts[GP_KIND_NODE], "node", error);
}

gp_status gpi_require_affine(const gp_mat4 *matrix, const char *what, gp_error *error)
{
    if (matrix && gpi_mat4_is_affine(matrix)) return GP_OK;
    return GPI_FAIL_ARGUMENT(error, "%s must be " GPI_AFFINE_RULE, what);
}

gp_status gpi_placement_find_part(const gpi_placement *placement, int32_t node, int32_t instance,
                                  int32_t primitive, const gpi_part **part, gp_error *error)
{
    const gp_model *model = placement->model;
    GPI_TRY(gpi_require_index(node, model->counts[GP_KIND_NODE], "node", error));
    const gp_node *owner = &model->nodes[node];
    uint32_t first = placement->first_part[node], count = placement->first_part[node + 1] - first;
    if (count == 0) return GPI_FAIL_ARGUMENT(error, "node %d draws nothing in this scene", node);
    GPI_TRY(gpi_require_index(primitive, model->meshes[owner->mesh].primitive_count, "primitive",
                              error));
    if (owner->instance_count || instance != GP_NONE) {
        GPI_TRY(gpi_require_index(instance, owner->instance_count, "instance", error));
        count /= owner->instance_count;
        first += count * (uint32_t)instance;
    }
    /* Only empty primitives put a part before its primitive's number. */
    uint32_t geometry = model->first_geometry[owner->mesh] + (uint32_t)primitive;
    const gpi_part *parts = placement->parts + first;
    uint32_t at = (uint32_t)primitive < count ? (uint32_t)primitive : count - 1;
    while (at > 0 && parts[at].geometry > geometry) at--;
    if (parts[at].geometry != geometry)
        return GPI_FAIL_ARGUMENT(error, "primitive %d of node %d is empty", primitive, node);
    *part = &parts[at];
    return GP_OK;
}
