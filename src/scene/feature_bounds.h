/* The bounds of some of a part, in world space. */
#ifndef GPI_SCENE_FEATURE_BOUNDS_H
#define GPI_SCENE_FEATURE_BOUNDS_H

#include "scene/material_state.h"

/* Each widens a box: by what is not hidden of a part whose elements differ in presence; or by the
 * features that an item lists by their ids, in ascending order. */
gp_box gpi_box_with_unhidden(gp_box box, const gpi_part *part, const gpi_resolved_material *look);
gp_box gpi_box_with_features(gp_box box, const gpi_part *part, const gp_highlight *item);

#endif
