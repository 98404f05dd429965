/* Section caps: the filled cut of a closed solid. */
#ifndef GPI_HIT_CAP_H
#define GPI_HIT_CAP_H

#include "hit/intersect.h"

/* Whether a ray enters what the section keeps at a point inside a solid. The intersection is then
 * that of the innermost solid, and no triangle that the filter accepts lies before it. Call it for
 * a rule with `cap`, and offer the intersection like any other. It only reads once the accel is
 * prepared. */
bool gpi_cap_find(gpi_accel *accel, const gpi_hit_filter *filter, const gpi_sheared_ray *ray,
                  gpi_intersection *intersection);

/* Moves an intersection on a solid to where its ray enters what the section keeps, as a cap. */
void gpi_cap_place(const gpi_hit_filter *filter, const gpi_sheared_ray *ray,
                   gpi_intersection *intersection);

/* False when the part is in no solid that the section cuts. A ray has a cap only where it meets a
 * back face of a part that is. */
bool gpi_cap_may_fill(const gpi_surface *surface);

/* The depth at which a ray enters what the section keeps, or INFINITY when no plane is there. */
double gpi_cap_depth(const gpi_hit_filter *filter, const gpi_sheared_ray *ray);

/* Whether a triangle counts as a way into or out of its solid, for a ray that starts at `depth`. */
bool gpi_cap_crosses(const gpi_surface *surface, const gpi_sheared_ray *ray, double depth,
                     uint32_t element, const gp_vec3 corners[3], gpi_intersection *crossing);

#endif
