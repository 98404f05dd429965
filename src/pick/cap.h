/* Section caps: the filled cut of a closed solid. */
#ifndef GPI_PICK_CAP_H
#define GPI_PICK_CAP_H

#include "pick/rule.h"

/* Whether a ray enters what the section keeps at a point inside a solid. The contact is then that
 * of the innermost solid, and no triangle that the rule accepts lies before it. Call it for a rule
 * with `cap`, and offer the contact like any other. It only reads once the index is prepared. */
bool gpi_cap_find(gpi_index *index, const gpi_rule *rule, const gpi_sight *sight,
                  gpi_contact *contact);

/* Moves a contact on a solid to where its ray enters what the section keeps, as a cap. */
void gpi_cap_place(const gpi_rule *rule, const gpi_sight *sight, gpi_contact *contact);

/* False when the part is in no solid that the section cuts. A ray has a cap only where it meets a
 * back face of a part that is. */
bool gpi_cap_may_fill(const gpi_surface *surface);

/* The depth at which a ray enters what the section keeps, or INFINITY when no plane is there. */
double gpi_cap_depth(const gpi_rule *rule, const gpi_sight *sight);

/* Whether a triangle counts as a way into or out of its solid, for a ray that starts at `depth`. */
bool gpi_cap_crosses(const gpi_surface *surface, const gpi_sight *sight, double depth,
                     uint32_t element, const gp_vec3 corners[3], gpi_contact *crossing);

#endif
