#include "model/hierarchy.h"

#include <stdlib.h>

void gpi_node_init(gp_node *node, int32_t file_node)
{
    node->file_node = file_node;
    node->parent = node->mesh = node->skin = node->camera = node->light = GP_NONE;
    node->instance_translation = node->instance_rotation = node->instance_scale = GP_NONE;
    node->trs.rotation.w = 1;
    node->trs.scale = (gp_vec3){1, 1, 1};
    node->visible = node->selectable = node->hoverable = true;
}

/* Divides by the largest of the four components, which is the accurate one (Shepperd 1978). */
static gp_quat rotation_of(gp_vec3 x, gp_vec3 y, gp_vec3 z)
{
    gp_quat q = {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    if (q.w > 1) return gpi_quat_normalize(q);
    if (x.x > y.y && x.x > z.z) q = (gp_quat){1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, q.x};
    else if (y.y > z.z) q = (gp_quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, q.y};
    else q = (gp_quat){x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, q.z};
    return gpi_quat_normalize(q);
}

/* Exact unless the matrix shears. A mirror shows as a negative scale in x. */
static gp_trs trs_of_matrix(const gp_mat4 *matrix)
{
    const double *m = matrix->m;
    gp_vec3 axes[3] = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    double scale[3];
    for (int i = 0; i < 3; i++) scale[i] = gpi_length(axes[i]);
    if (gpi_dot(axes[0], gpi_cross(axes[1], axes[2])) < 0) {
        scale[0] = -scale[0];
        axes[0] = gpi_scale(axes[0], -1);
    }
    for (int i = 0; i < 3; i++) axes[i] = gpi_normalize(axes[i]);
    for (int i = 0; i < 3; i++)
        if (scale[i] == 0) axes[i] = gpi_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    return (gp_trs){{m[12], m[13], m[14]},
                    rotation_of(axes[0], axes[1], axes[2]),
                    {scale[0], scale[1], scale[2]}};
}

bool gpi_node_set_matrix(gpi_model_builder *builder, gp_node *node, const gp_mat4 *matrix)
{
    gp_mat4 *own = GPI_BUILDER_NEW(builder, gp_mat4, 1);
    if (!own) return false;
    *own = *matrix;
    node->matrix = own;
    node->trs = trs_of_matrix(matrix);
    return true;
}

static bool find_parents(gpi_model_builder *builder)
{
    gp_node *nodes = builder->model->nodes;
    for (uint32_t parent = 0; parent < builder->model->counts[GP_KIND_NODE]; parent++) {
        for (uint32_t i = 0; i < nodes[parent].child_count; i++) {
            int32_t child = nodes[parent].children[i];
            builder->place = (gpi_place){NULL, "nodes", "children", parent, i};
            if (child == (int32_t)parent)
                return GPI_MALFORMED(builder, "", "node %d is its own parent", child);
            nodes[child].parent = (int32_t)parent;
        }
    }
    return true;
}

/* Walks with no stack: while a node is open, its subtree_end counts the children it has visited.
 * Returns the next free position. */
static uint32_t order_tree(gp_model *model, int32_t root, uint32_t next)
{
    for (int32_t node = root; node != GP_NONE;) {
        uint32_t *visited = &model->subtree_end[node];
        if (*visited == 0) {
            model->position[node] = next;
            model->order[next++] = node;
        }
        if (*visited < model->nodes[node].child_count) {
            node = model->nodes[node].children[(*visited)++];
        } else {
            *visited = next;
            node = model->nodes[node].parent;
        }
    }
    return next;
}

/* A node that no root reaches hangs below a cycle, which enough steps upward must be in. */
static bool refuse_cycle(gpi_model_builder *builder)
{
    const gp_model *model = builder->model;
    int32_t node = 0;
    while (model->subtree_end[node]) node++;
    for (uint32_t i = 0; i < model->counts[GP_KIND_NODE]; i++) node = model->nodes[node].parent;
    return GPI_MALFORMED(gpi_at_item(builder, "nodes", (uint32_t)node), "",
                         "the hierarchy has a cycle: node %d is its own ancestor", node);
}

static int compare_indices(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Some exporters list every node in the scene, and not only the roots. `listed` is by node. */
static void repair_scene(gpi_model_builder *builder, uint32_t index, uint32_t *listed)
{
    const gp_model *model = builder->model;
    gp_file_scene *scene = &model->scenes[index];
    int32_t *nodes = (int32_t *)scene->nodes;
    bool clean = true;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const gp_node *parent = gp_model_node(model, model->nodes[nodes[i]].parent);
        clean &= (!parent || parent->file_node == GP_NONE) && listed[nodes[i]] != index + 1;
        listed[nodes[i]] = index + 1;
    }
    if (clean) return;
    gpi_warn(gpi_at_item(builder, "scenes", index), "/nodes",
             "the scene lists a node that is repeated or is not a root; each is shown once");
    for (uint32_t i = 0; i < scene->node_count; i++) nodes[i] = (int32_t)model->position[nodes[i]];
    qsort(nodes, scene->node_count, sizeof *nodes, compare_indices);
    uint32_t kept = 0, covered = 0;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        if ((uint32_t)nodes[i] < covered) continue;
        int32_t node = model->order[nodes[i]];
        covered = model->subtree_end[node];
        nodes[kept++] = node;
    }
    scene->node_count = kept;
}

bool gpi_link_nodes(gpi_model_builder *builder)
{
    gp_model *model = builder->model;
    uint32_t count = model->counts[GP_KIND_NODE], placed = 0;
    model->order = GPI_BUILDER_NEW(builder, int32_t, count);
    model->position = GPI_BUILDER_NEW(builder, uint32_t, count);
    model->subtree_end = GPI_BUILDER_NEW(builder, uint32_t, count);
    uint32_t *listed = GPI_SCRATCH(builder, uint32_t, count);
    if (!gpi_builder_ok(builder) || !find_parents(builder)) return false;
    for (uint32_t node = 0; node < count; node++)
        if (model->nodes[node].parent == GP_NONE) placed = order_tree(model, (int32_t)node, placed);
    if (placed < count) return refuse_cycle(builder);
    for (uint32_t i = 0; i < model->counts[GP_KIND_SCENE]; i++) repair_scene(builder, i, listed);
    return gpi_builder_ok(builder);
}
