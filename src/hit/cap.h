/* Section caps: the filled cut of a closed solid. */
#ifndef GPI_HIT_CAP_H
#define GPI_HIT_CAP_H

#include "hit/intersect.h"
#include "scene/solids.h"

/* Whether a ray enters what the section keeps at a point inside a solid. The intersection is then
 * that of the innermost solid, and no triangle that the filter accepts lies before it. Call it for
 * a filter with `cap`, and offer the intersection like any other. It only reads once the accel is
 * prepared. */
bool gpi_cap_find(gpi_accel *accel, const gpi_hit_filter *filter, const gpi_sheared_ray *ray,
                  gpi_intersection *intersection);

/* Moves an intersection on a solid to where its ray enters what the section keeps, as a cap. */
void gpi_cap_place(const gpi_hit_filter *filter, const gpi_sheared_ray *ray,
                   gpi_intersection *intersection);

/* False when the part is in no solid that the section cuts. A ray has a cap only where it meets a
 * back face of a part that is. */
bool gpi_cap_may_fill(const gpi_surface *surface);

/* A see-through solid is left open, so that a room's volume does not hide its furniture. */
static inline bool gpi_cap_is_open(const gpi_resolved_material *resolved)
{
    const gp_material *material = resolved->material;
    return resolved->opacity < 1 || material->transmission > 0 ||
           (material->alpha_mode == GP_ALPHA_BLEND && material->base_color[3] < 1);
}

/* The depth at which a ray enters what the section keeps, or INFINITY when no plane is there or in
 * reach. */
double gpi_cap_depth(const gpi_hit_filter *filter, const gpi_sheared_ray *ray);

/* A box, before `to_world`, around the whole solid that a part belongs to. False when there is
 * none. */
bool gpi_solid_bounds(const gpi_posed_part *posed, gp_box *box);

/* The same for all the parts of one solid. */
typedef struct gpi_solid_id {
    uint64_t object;
    uintptr_t part; /* 0 when several are joined */
} gpi_solid_id;

gpi_solid_id gpi_solid_id_of(const gpi_posed_part *posed);

static inline int gpi_solid_id_compare(gpi_solid_id a, gpi_solid_id b)
{
    if (a.object != b.object) return a.object < b.object ? -1 : 1;
    return (a.part > b.part) - (a.part < b.part);
}

typedef struct gpi_crossing {
    gpi_interval interval;
    bool back_face;
} gpi_crossing;

/* Whether a triangle counts as a way into or out of its solid, for a ray that starts at `depth`. */
bool gpi_cap_crosses(const gpi_surface *surface, const gpi_sheared_ray *ray, double depth,
                     const gpi_view_triangle *triangle, gpi_crossing *crossing);

/* A ray starts inside a solid when this is positive after all its crossings. */
static inline int32_t gpi_winding_after(int32_t winding, bool by_parity, bool back_face)
{
    return by_parity ? winding ^ 1 : winding + (back_face ? 1 : -1);
}

#endif
