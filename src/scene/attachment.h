/* Ties a placement to a geometry of the caller's. */
#ifndef GPI_SCENE_ATTACHMENT_H
#define GPI_SCENE_ATTACHMENT_H

#include "scene/scene.h"

/* Fills the placement's attachment and its parts, and retains the geometry. */
gp_status gpi_attachment_begin(gp_scene *scene, gpi_placement *placement, gp_geometry *geometry,
                               gp_error *error);
/* Accepts NULL. */
void gpi_attachment_end(gpi_attachment *attachment);

/* Finds a placement that has an attachment. */
gp_status gpi_require_attached(const gp_scene *scene, gp_placement id, gpi_placement **placement,
                               gp_error *error);
gp_status gpi_require_sides(gp_sides sides, gp_error *error);

#endif
