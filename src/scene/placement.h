/* Making and ending a placement, and the checks that its edits share. */
#ifndef GPI_SCENE_PLACEMENT_H
#define GPI_SCENE_PLACEMENT_H

#include "scene/scene.h"

enum { GPI_ALL_FLAGS = GP_NODE_VISIBLE | GP_NODE_SELECTABLE | GP_NODE_HOVERABLE };

/* One block, in the rest pose. `file_scene` is GP_NONE for every node. The caller sets its id,
 * revisions and transform, and retains the model. */
gp_status gpi_placement_create(gpi_memory *memory, gp_model *model, int32_t file_scene,
                               gpi_placement **placement, gp_error *error);
void gpi_placement_destroy(gpi_placement *placement);

/* The placement's own transform, from a checked matrix, as a new revision. */
void gpi_placement_move(gp_scene *scene, gpi_placement *placement, const gp_mat4 *transform);

/* Finds a placement, and checks that `node` is one of its model's or GP_NONE. */
gp_status gpi_require_node(const gp_scene *scene, gp_placement id, int32_t node,
                           gpi_placement **placement, gp_error *error);

/* A matrix that was inverted in floats has a last row that is a little off. */
GPI_INLINE bool gpi_mat4_is_affine(const gp_mat4 *matrix)
{
    const double *m = matrix->m;
    double sum = ((m[0] + m[4]) + (m[8] + m[12])) + ((m[1] + m[5]) + (m[9] + m[13])) +
                 ((m[2] + m[6]) + (m[10] + m[14]));
    return (fabs(m[3]) + fabs(m[7])) + (fabs(m[11]) + fabs(m[15] - 1)) + sum * 0 <= 1e-5;
}

#define GPI_AFFINE_RULE "finite and affine: column-major, with 0, 0, 0, 1 as its last row"

gp_status gpi_require_affine(const gp_mat4 *matrix, const char *what, gp_error *error);

static inline bool gpi_affine_is_identity(const gpi_affine *map)
{
    gpi_affine identity = gpi_affine_identity();
    for (int i = 0; i < 3; i++) {
        gp_plane a = map->rows[i], b = identity.rows[i];
        if (a.offset != b.offset || a.normal.x != b.normal.x || a.normal.y != b.normal.y ||
            a.normal.z != b.normal.z)
            return false;
    }
    return true;
}

static inline uint32_t gpi_node_weight_count(const gp_model *model, const gp_node *node)
{
    return node->mesh == GP_NONE ? 0 : model->meshes[node->mesh].weight_count;
}

/* How many objects a placed node is: see gp_scene_objects. */
static inline uint32_t gpi_node_object_count(const gp_node *node)
{
    if (node->mesh == GP_NONE) return 0;
    return node->instance_count ? node->instance_count : 1;
}

#endif
