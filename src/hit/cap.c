#include "hit/cap.h"

#include "accel/topology.h"
#include "hit/polygon_clip.h"
#include "hit/tie.h"

/* How many solids of several primitives may hold one point in their boxes. */
enum { MOST_JOINED = 32 };

typedef struct solid_count {
    gpi_placement *placement;
    uint32_t object;
    int winding;           /* the ways out, less the ways in */
    gpi_intersection exit; /* the nearest way out that can be hit */
} solid_count;

typedef struct search {
    gpi_visitor visitor;
    const gpi_hit_filter *filter;
    const gpi_sheared_ray *ray;
    gp_vec3 entry; /* in view space */
    gpi_surface surface;
    bool can_hit, by_parity;
    solid_count *current;
    solid_count alone, joined[MOST_JOINED];
    uint32_t joined_count;
    gpi_intersection innermost;
} search;

/* The plane through which a ray enters what is kept, or NULL when it starts there or misses it. */
static const gp_plane *find_entry(const gpi_hit_filter *filter, const gpi_sheared_ray *ray,
                                  double *depth)
{
    const gp_plane *entry = NULL;
    double last = filter->view.farthest;
    *depth = filter->view.nearest;
    for (const gp_plane *plane = filter->planes; plane < filter->planes + filter->plane_count;
         plane++) {
        double start = gpi_plane_at(*plane, gpi_sheared_ray_point(ray, 0));
        double slope = gpi_dot(plane->normal, (gp_vec3){ray->dx, ray->dy, 1});
        if (slope == 0 && start < 0) return NULL;
        if (slope < 0) last = gpi_min(last, -start / slope);
        if (slope > 0 && -start / slope > *depth) {
            *depth = -start / slope;
            entry = plane;
        }
    }
    return *depth <= last ? entry : NULL;
}

double gpi_cap_depth(const gpi_hit_filter *filter, const gpi_sheared_ray *ray)
{
    double depth = 0;
    return find_entry(filter, ray, &depth) ? depth : INFINITY;
}

/* The solid that a ray leaves first is the innermost. */
static void keep_nearer(gpi_intersection *kept, const gpi_intersection *other)
{
    if (!other->placement) return;
    if (!kept->placement || gpi_tie_limit(other->sort_depth) < kept->sort_depth ||
        (other->sort_depth <= gpi_tie_limit(kept->sort_depth) &&
         gpi_intersection_is_later(other, kept)))
        *kept = *other;
}

static void close_count(search *work, solid_count *counted)
{
    if (counted->winding > 0) keep_nearer(&work->innermost, &counted->exit);
    counted->winding = 0;
    counted->exit.placement = NULL;
}

/* A box in view space around the whole solid that a part belongs to. False when there is none. */
static bool bound_solid(const gpi_surface *surface, gpi_solid solid, gp_box *box)
{
    const gpi_posed_part *posed = surface->posed;
    *box = gpi_pose_bounds(&posed->pose);
    if (solid == GPI_SOLID_JOINED) {
        if (gpi_part_deforms(posed->placement, posed->part)) return false;
        const gp_model *model = posed->placement->model;
        int32_t mesh = posed->part->mesh;
        const gpi_geometry *geometries = model->geometries + model->first_geometry[mesh];
        for (uint32_t i = 0; i < model->meshes[mesh].primitive_count; i++)
            *box = gpi_box_union(*box, geometries[i].bounds);
    }
    *box = gpi_affine_box(&surface->to_view, *box);
    return true;
}

/* Cheap, and never false for a solid that holds the entry. */
static bool may_hold_entry(const search *work, gpi_solid solid)
{
    gp_box box;
    return !bound_solid(&work->surface, solid, &box) || box.min.z <= gpi_tie_limit(work->entry.z);
}

bool gpi_cap_may_fill(const gpi_surface *surface)
{
    gpi_solid solid = gpi_part_solid(surface->posed->placement, surface->posed->part);
    if (solid == GPI_SOLID_NONE) return false;
    gp_box box;
    if (!bound_solid(surface, solid, &box)) return true;
    for (uint32_t i = 0; i < surface->filter->plane_count; i++)
        if (gpi_box_side(box, surface->filter->planes[i]) == 0) return true;
    return false;
}

static solid_count *joined_count_of(search *work, const gpi_posed_part *posed)
{
    solid_count *found = work->joined, *end = found + work->joined_count;
    while (found < end &&
           (found->placement != posed->placement || found->object != posed->part->object))
        found++;
    if (found < end) return found;
    if (work->joined_count == MOST_JOINED) return NULL;
    work->joined_count++;
    *found = (solid_count){.placement = posed->placement, .object = posed->part->object};
    return found;
}

static bool enter(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    search *work = (search *)visitor;
    close_count(work, &work->alone);
    gpi_solid solid = gpi_part_solid(posed->placement, posed->part);
    if (solid == GPI_SOLID_NONE) return false;
    /* A part that lets the ray through still closes the solid that it shares with others. */
    work->can_hit = gpi_surface_init(&work->surface, work->filter, posed);
    if ((!work->can_hit && solid == GPI_SOLID_ALONE) || !may_hold_entry(work, solid)) return false;
    work->by_parity = gpi_solid_is_by_parity(posed->placement, posed->part);
    work->current = solid == GPI_SOLID_ALONE ? &work->alone : joined_count_of(work, posed);
    return work->current;
}

/* A ray through an edge or a vertex must count once. It counts where it would if it were moved a
 * little in x, and far less in y. */
static bool owns_crossing(const gpi_sheared_ray *ray, const gp_vec3 corners[3])
{
    double weights[3];
    gpi_edge_weights(ray, corners, weights);
    bool negative = weights[0] + weights[1] + weights[2] < 0;
    for (int i = 0; i < 3; i++) {
        if (weights[i] != 0) continue;
        gp_vec3 from = corners[(i + 1) % 3], to = corners[(i + 2) % 3];
        from = gpi_sub(from, gpi_sheared_ray_point(ray, from.z));
        to = gpi_sub(to, gpi_sheared_ray_point(ray, to.z));
        if ((to.y != from.y ? to.y < from.y : to.x > from.x) == negative) return false;
    }
    return true;
}

bool gpi_cap_crosses(const gpi_surface *surface, const gpi_sheared_ray *ray, double depth,
                     uint32_t element, const gp_vec3 corners[3], gpi_intersection *crossing)
{
    /* A face that lies in the plane counts as passed. */
    return gpi_intersect_triangle(surface, ray, element, corners, crossing) &&
           crossing->sort_depth > gpi_tie_limit(depth) && owns_crossing(ray, corners);
}

static bool visit(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    search *work = (search *)visitor;
    for (uint32_t i = 0; i < count; i++) {
        gp_vec3 corners[3];
        gpi_intersection crossing;
        gpi_surface_corners(&work->surface, elements[i], corners);
        if (!gpi_cap_crosses(&work->surface, work->ray, work->entry.z, elements[i], corners,
                             &crossing))
            continue;
        solid_count *counted = work->current;
        if (work->by_parity) counted->winding ^= 1;
        else counted->winding += crossing.back_face ? 1 : -1;
        if ((crossing.back_face || work->by_parity) && work->can_hit)
            keep_nearer(&counted->exit, &crossing);
    }
    return true;
}

bool gpi_cap_find(gpi_accel *accel, const gpi_hit_filter *filter, const gpi_sheared_ray *ray,
                  gpi_intersection *intersection)
{
    double depth = 0;
    const gp_plane *plane = find_entry(filter, ray, &depth);
    if (!plane) return false;
    search work;
    work.entry = gpi_sheared_ray_point(ray, depth);
    if (!(gpi_view_space_distance(&filter->view, work.entry) <= filter->max_distance)) return false;
    work.visitor = (gpi_visitor){
        .enter = enter, .visit = visit, .farthest = INFINITY, .shapes = GPI_TRIANGLES};
    work.filter = filter;
    work.ray = ray;
    work.alone.winding = 0;
    work.joined_count = 0;
    work.innermost.placement = NULL;
    gpi_ray_query query = gpi_ray_query_from(&filter->view, ray);
    query.nearest = depth;
    gpi_accel_raycast(accel, &query, &work.visitor);
    close_count(&work, &work.alone);
    for (uint32_t i = 0; i < work.joined_count; i++) close_count(&work, &work.joined[i]);
    if (!work.innermost.placement) return false;
    *intersection = work.innermost;
    gpi_cap_place(filter, ray, intersection);
    return true;
}

void gpi_cap_place(const gpi_hit_filter *filter, const gpi_sheared_ray *ray,
                   gpi_intersection *intersection)
{
    double depth = 0;
    const gp_plane *plane = find_entry(filter, ray, &depth);
    if (!plane) return;
    *intersection = (gpi_intersection){
        .placement = intersection->placement,
        .part = intersection->part,
        .kind = GP_HIT_CAP,
        .element = intersection->element,
        .sort_depth = depth,
        .point = gpi_sheared_ray_point(ray, depth),
        .blocks = intersection->blocks,
        .normal = gpi_sub((gp_vec3){0, 0, 0}, gpi_view_space_vector(&filter->view, plane->normal)),
    };
}
