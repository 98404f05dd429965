/* What faces, snaps and anchors share: a spot that is known, and not searched for. */
#ifndef GPI_TOOLS_OCCLUSION_H
#define GPI_TOOLS_OCCLUSION_H

#include "query/picker.h"

/* Checks that a hit's indices still name an element, and poses its part. */
gp_status gpi_hit_require(const gp_picker *picker, const gp_hit *hit, gpi_posed_part *posed,
                          gp_error *error);

/* Whether the viewport and the near and far planes hold a point of a camera's frame. */
bool gpi_point_is_in_view(const gpi_view_space *frame, gp_vec3 point);

/* Whether a triangle or a cap that the rule accepts stands before a spot that is in view. */
bool gpi_is_occluded(gp_picker *picker, const gpi_hit_filter *rule, const gpi_intersection *spot);

#endif
