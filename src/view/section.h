/* One section plane. It stays put in space, and is set by how far it is across the scene's bounds.
 */
#ifndef GPI_VIEW_SECTION_H
#define GPI_VIEW_SECTION_H

#include "view/state.h"

void gpi_view_user_section(gp_view *view, gp_vec3 normal, double position);
void gpi_view_section_at(gp_view *view, gp_vec2 pixel);
void gpi_view_slide_section(gp_view *view, double x, double y);
void gpi_view_section_corners(const gp_view *view, gp_vec3 corners[4]);
void gpi_view_sync_section(gp_view *view);
void gpi_view_recap_section(gp_view *view); /* after `no_caps` has changed */

#endif
