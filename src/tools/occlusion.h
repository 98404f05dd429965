/* What faces, snaps and anchors share: a point that is known, and not searched for. */
#ifndef GPI_TOOLS_OCCLUSION_H
#define GPI_TOOLS_OCCLUSION_H

#include "geometry/topology.h"
#include "hit/intersect.h"
#include "query/picker.h"

/* Checks that a hit's indices still name an element, and poses its part. */
gp_status gpi_hit_require(const gp_picker *picker, const gp_hit *hit, gpi_posed_part *posed,
                          gp_error *error);

/* A part's topology, or an error where there is no memory or an edge has too many triangles. */
gp_status gpi_topology_require(const gpi_part *part, const gpi_topology **topology,
                               gp_error *error);

/* Whether the viewport and the near and far planes hold a point of a camera's view space. */
bool gpi_point_is_in_view(const gpi_view_space *view, gp_vec3 point);

/* How far rounding may have moved a point of an element along each world axis. */
gp_vec3 gpi_point_rounding(const gpi_view_space *view, const gpi_intersection *point);

/* Whether a triangle or a cap that the filter accepts stands before a point that is in view. */
bool gpi_is_occluded(gp_picker *picker, const gpi_hit_filter *filter,
                     const gpi_intersection *target);

#endif
