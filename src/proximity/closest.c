#include "proximity/closest.h"

#include "query/batch.h"

static bool is_later(const gpi_closest_search *work, const gpi_near_element *element)
{
    if (work->slot == GPI_NOTHING) return true;
    if (element->slot == work->slot) return element->element > work->element;
    const gpi_part *parts = work->search.accel->scene->parts;
    gp_placement own = parts[element->slot].placement->id, other = parts[work->slot].placement->id;
    return own != other ? own > other : element->slot > work->slot;
}

/* Sides and alpha. A point in a triangle's plane sees both of its sides. */
static bool is_accepted(gpi_near_search *search, const gpi_near_element *element, gp_vec3 weights,
                        double height)
{
    gpi_near_wants(search, element->slot);
    const gpi_part_filter *rule = &search->part_filter;
    return (rule->double_sided || (rule->back_only ? height <= 0 : height >= 0)) &&
           gpi_near_is_solid(search, element, (const double[]){weights.x, weights.y, weights.z});
}

GPI_INLINE void offer(gpi_closest_search *work, const gpi_near_element *element,
                      const gp_vec3 corners[3], gpi_closest closest)
{
    gpi_near_search *search = &work->search;
    double distance = sqrt(closest.squared_distance);
    if (!(distance < work->distance ||
          (distance == work->distance && distance < INFINITY && is_later(work, element))))
        return;
    gp_vec3 normal = gpi_cross(gpi_sub(corners[1], corners[0]), gpi_sub(corners[2], corners[0]));
    double height = gpi_dot(normal, corners[0]) * (element->mirrored ? 1 : -1);
    if ((!search->shrinks || element->may_be_absent) &&
        !is_accepted(search, element,
                     (gp_vec3){closest.weights[0], closest.weights[1], closest.weights[2]}, height))
        return;
    work->distance = distance;
    work->slot = element->slot;
    work->element = element->element;
    work->back_face = height < 0;
    work->closest = closest;
    search->radius = gpi_min(distance, search->radius);
}

static void visit(gpi_near_search *search, const gpi_near_element *element)
{
    gp_vec3 corners[3];
    gpi_closest closest;
    gpi_near_corners(element, search->origin, corners);
    gpi_closest_inline(corners, &closest);
    offer((gpi_closest_search *)search, element, corners, closest);
}

static void visit_in_section(gpi_near_search *search, const gpi_near_element *element)
{
    gp_vec3 corners[3];
    gpi_closest closest;
    gpi_near_corners(element, search->origin, corners);
    if (gpi_closest_in_section(search, corners, element->corner_count, &closest))
        offer((gpi_closest_search *)search, element, corners, closest);
}

void gpi_closest_search_init(gpi_closest_search *work, gpi_accel *accel,
                             const gpi_hit_filter *filter, bool only_triangles)
{
    gpi_near_search_init(&work->search, accel, filter);
    work->search.visit = filter->plane_count ? visit_in_section : visit;
    work->search.only_triangles = only_triangles;
    work->search.shrinks = filter->geometric && filter->both_sides;
    work->slot = GPI_NOTHING;
}

static bool search_within(gpi_closest_search *work, double radius)
{
    work->search.radius = work->distance = radius;
    work->slot = GPI_NOTHING;
    gpi_near_run(&work->search);
    return work->slot != GPI_NOTHING;
}

bool gpi_find_closest(gpi_closest_search *work, gp_vec3 point, double radius)
{
    gpi_near_search *search = &work->search;
    if (!gpi_is_finite(point) || !(radius >= 0)) return false;
    radius = gpi_min(radius, search->filter->max_distance);
    /* The last answer is on the surface, so the next is no further, unless rounding or the rules
     * have it otherwise. */
    double guess = INFINITY;
    if (work->slot != GPI_NOTHING && search->shrinks && !search->walked)
        guess = gpi_length(gpi_add(gpi_sub(search->origin, point), work->closest.point)) * 1.000001;
    search->origin = point;
    if (!(guess < radius && search_within(work, guess)) && !search_within(work, radius))
        return false;
    if (search->is_plain) return true;
    gpi_near_wants(search, work->slot);
    return !search->part_filter.blocks;
}

void gpi_closest_result(const gpi_closest_search *work, gp_surface_point *result)
{
    const gpi_part *part = &work->search.accel->scene->parts[work->slot];
    const double *weights = work->closest.weights;
    uint32_t corners = part->geometry->corners;
    gpi_intersection found;
    found.placement = part->placement;
    found.part = part;
    found.kind = (gp_hit_kind)corners;
    found.element = work->element;
    /* A line or a point repeats its last vertex. */
    found.weights[1] = corners == 3 ? weights[1] : corners == 2 ? weights[1] + weights[2] : 0;
    found.weights[2] = corners == 3 ? weights[2] : 0;
    found.back_face = work->back_face;
    found.blocks = false;
    *result = gpi_surface_point_of(&found, work->distance);
}
