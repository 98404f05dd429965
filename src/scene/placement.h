/* Making and ending a placement, and the checks that its edits share. */
#ifndef GPI_SCENE_PLACEMENT_H
#define GPI_SCENE_PLACEMENT_H

#include "scene/scene.h"

enum { GPI_ALL_FLAGS = GP_NODE_VISIBLE | GP_NODE_SELECTABLE | GP_NODE_HOVERABLE };

/* One block, in the rest pose, which retains the model. `file_scene` is GP_NONE for every node.
 * With `attached` it has no parts yet, and room for an attachment. The caller sets its id,
 * revisions and transform. */
gp_status gpi_placement_create(gp_scene *scene, gp_model *model, int32_t file_scene, bool attached,
                               gpi_placement **placement, gp_error *error);
/* Its slots must have been freed. */
void gpi_placement_destroy(gp_scene *scene, gpi_placement *placement);
/* Swaps one appearance for another. */
gp_status gpi_placement_set_model(gp_scene *scene, gpi_placement *placement, gp_model *model,
                                  gp_error *error);

/* Sets the placement's own transform, as a new revision. */
void gpi_placement_move(gp_scene *scene, gpi_placement *placement, const gpi_affine *transform);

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

#endif
