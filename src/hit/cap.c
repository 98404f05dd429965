#include "hit/cap.h"

#include "hit/polygon_clip.h"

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
    if (!find_entry(filter, ray, &depth)) return INFINITY;
    if (filter->max_distance == INFINITY) return depth;
    double distance = gpi_view_space_distance(&filter->view, gpi_sheared_ray_point(ray, depth));
    return distance <= filter->max_distance ? depth : INFINITY;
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
        .interval = {depth, depth},
        .point = gpi_sheared_ray_point(ray, depth),
        .blocks = intersection->blocks,
        .normal = gpi_sub((gp_vec3){0, 0, 0}, gpi_view_space_vector(&filter->view, plane->normal)),
    };
}

bool gpi_solid_bounds(const gpi_posed_part *posed, gp_box *box)
{
    *box = gpi_pose_bounds(&posed->pose);
    if (gpi_part_solid(posed->part) != GPI_SOLID_JOINED) return true;
    gpi_mesh_geometries mesh = gpi_part_mesh(posed->part);
    for (uint32_t i = 0; i < mesh.count; i++) {
        if (mesh.items[i].morph_count || mesh.items[i].influence_count) return false;
        *box = gpi_box_union(*box, mesh.items[i].bounds);
    }
    return true;
}

gpi_solid_id gpi_solid_id_of(const gpi_posed_part *posed)
{
    bool is_joined = gpi_part_solid(posed->part) == GPI_SOLID_JOINED;
    return (gpi_solid_id){(uint64_t)posed->placement->id << 32 | posed->part->object,
                          is_joined ? 0 : (uintptr_t)posed->part};
}

bool gpi_cap_may_fill(const gpi_surface *surface)
{
    if (gpi_part_solid(surface->posed->part) == GPI_SOLID_NONE) return false;
    gp_box box;
    if (!gpi_solid_bounds(surface->posed, &box)) return true;
    box = gpi_affine_box(&surface->to_view, box);
    for (uint32_t i = 0; i < surface->filter->plane_count; i++)
        if (gpi_box_side(box, surface->filter->planes[i]) == 0) return true;
    return false;
}

/* A ray through an edge or a vertex must count once. It counts where it would if it were moved a
 * little in x, and far less in y. */
static bool owns_crossing(const gpi_sheared_ray *ray, const gp_vec3 corners[3],
                          const double weights[3], bool negative)
{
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
                     const gpi_view_triangle *triangle, gpi_crossing *crossing)
{
    double weights[3], factor, crossed;
    if (!gpi_crossing_depth(ray, triangle->corners, weights, &factor, &crossed)) return false;
    crossing->interval =
        gpi_tie_interval(&surface->filter->view, crossed, triangle->rounding * fabs(factor));
    crossing->back_face = (factor < 0) != surface->reversed;
    /* A face that lies in the plane counts as passed. */
    return crossing->interval.front > depth &&
           owns_crossing(ray, triangle->corners, weights, factor < 0);
}

/* How many solids of several parts one traversal counts. Any more wait for the next. */
enum { JOINED_AT_ONCE = 32 };

typedef struct solid_count {
    uint64_t object;
    int32_t winding;
    gpi_nearest exit; /* among the ways out that can be hit */
} solid_count;

typedef struct search {
    gpi_visitor visitor;
    const gpi_hit_filter *filter;
    const gpi_sheared_ray *ray;
    double entry;
    gpi_surface surface;
    gpi_rounding rounding;
    bool can_hit, by_parity;
    const gpi_cap_gaps *gaps;
    solid_count *current;
    solid_count alone, joined[JOINED_AT_ONCE];
    uint32_t joined_count;
    uint64_t first_object, end_object; /* of the joined solids that this traversal counts */
    gpi_nearest innermost;             /* the solid that the ray leaves first */
    bool in_doubt;
} search;

static void open_count(const search *work, solid_count *counted, uint64_t object)
{
    counted->object = object;
    counted->winding = 0;
    gpi_nearest_start(&counted->exit, work->innermost.tie.least.back);
}

static void close_count(search *work, solid_count *counted)
{
    gpi_nearest *exit = &counted->exit;
    gpi_tie *tie = &work->innermost.tie;
    if (counted->winding <= 0 || !exit->winner.placement) return;
    counted->winding = 0;
    exit->winner.interval.back = exit->tie.least.back;
    gpi_nearest_offer(&work->innermost, &exit->winner);
    bool others_show =
        exit->tie.winner_front > tie->least.back && exit->tie.least.front <= tie->least.back;
    work->in_doubt |= exit->tie.in_doubt || tie->in_doubt || others_show;
    tie->least.front = gpi_min(exit->tie.least.front, tie->least.front);
}

/* NULL for a solid that another traversal counts. */
static solid_count *find_joined(search *work, uint64_t object)
{
    if (object < work->first_object || object >= work->end_object) return NULL;
    solid_count *slot = work->joined, *end = slot + work->joined_count;
    for (solid_count *counted = work->joined; counted < end; counted++) {
        if (counted->object == object) return counted;
        if (counted->object > slot->object) slot = counted;
    }
    if (work->joined_count < JOINED_AT_ONCE) {
        slot = &work->joined[work->joined_count++];
    } else {
        work->end_object = object > slot->object ? object : slot->object;
        if (work->end_object == object) return NULL;
    }
    open_count(work, slot, object);
    return slot;
}

/* Cheap, and never false for a solid that holds the entry. */
static bool may_hold_entry(const search *work)
{
    gp_box box;
    return !gpi_solid_bounds(work->surface.posed, &box) ||
           gpi_affine_box(&work->surface.to_view, box).min.z <=
               gpi_tie_limit(&work->filter->view, work->entry);
}

static bool enter(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    search *work = (search *)visitor;
    close_count(work, &work->alone);
    gpi_solid solid = gpi_part_solid(posed->part);
    bool alone = solid == GPI_SOLID_ALONE;
    if (solid == GPI_SOLID_NONE || (alone && work->first_object > 0)) return false;
    /* A part that lets the ray through still closes the solid that it shares with others. */
    work->can_hit = gpi_surface_init(&work->surface, work->filter, posed) &&
                    !gpi_cap_is_open(&work->surface.part_filter.resolved);
    if ((!work->can_hit && alone) || !may_hold_entry(work)) return false;
    work->by_parity = gpi_solid_is_by_parity(posed->part);
    work->gaps = gpi_part_gaps(posed->part);
    gpi_rounding_init(&work->rounding, &posed->pose, work->filter->view.origin);
    if (alone) open_count(work, &work->alone, 0);
    work->current = alone ? &work->alone : find_joined(work, gpi_solid_id_of(posed).object);
    return work->current;
}

static bool visit(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    search *work = (search *)visitor;
    const gpi_surface *surface = &work->surface;
    for (uint32_t i = 0; i < count; i++) {
        if (gpi_is_gap(work->gaps, elements[i])) continue;
        gp_vec3 local[3];
        gpi_view_triangle triangle;
        gpi_crossing crossing;
        gpi_surface_vertices(surface, elements[i], local);
        gpi_view_triangle_init(&triangle, surface, &work->rounding, elements[i], local);
        if (!gpi_cap_crosses(surface, work->ray, work->entry, &triangle, &crossing)) continue;
        solid_count *counted = work->current;
        counted->winding = gpi_winding_after(counted->winding, work->by_parity, crossing.back_face);
        if (!work->can_hit || !(crossing.back_face || work->by_parity)) continue;
        gpi_nearest_offer(&counted->exit,
                          &(gpi_intersection){.placement = surface->posed->placement,
                                              .part = surface->posed->part,
                                              .element = elements[i],
                                              .interval = crossing.interval,
                                              .blocks = surface->part_filter.blocks});
    }
    return true;
}

static void count_solids(gpi_accel *accel, search *work)
{
    gpi_ray_query query = gpi_ray_query_from(&work->filter->view, work->ray);
    query.nearest = work->entry;
    work->visitor = (gpi_visitor){
        .enter = enter, .visit = visit, .farthest = INFINITY, .shapes = GPI_TRIANGLES};
    open_count(work, &work->alone, 0);
    for (work->first_object = 0; work->first_object < UINT64_MAX;
         work->first_object = work->end_object) {
        work->end_object = UINT64_MAX;
        work->joined_count = 0;
        gpi_accel_raycast(accel, &query, &work->visitor);
        close_count(work, &work->alone);
        for (uint32_t i = 0; i < work->joined_count; i++) close_count(work, &work->joined[i]);
    }
}

bool gpi_cap_find(gpi_accel *accel, const gpi_hit_filter *filter, const gpi_sheared_ray *ray,
                  gpi_intersection *intersection)
{
    search work;
    work.entry = gpi_cap_depth(filter, ray);
    if (work.entry == INFINITY) return false;
    work.filter = filter;
    work.ray = ray;
    work.innermost.tie.least.back = INFINITY;
    for (int pass = 0; pass == 0 || (pass == 1 && work.in_doubt); pass++) {
        gpi_nearest_start(&work.innermost, work.innermost.tie.least.back);
        work.in_doubt = false;
        count_solids(accel, &work);
    }
    if (!work.innermost.winner.placement) return false;
    *intersection = work.innermost.winner;
    gpi_cap_place(filter, ray, intersection);
    return true;
}
