#include "proximity/distance.h"

void gpi_closest_on_triangle(const gp_vec3 corners[3], gpi_closest *closest)
{
    gpi_closest_inline(corners, closest);
}

void gpi_near_polygon(const gpi_near_search *search, const gp_vec3 corners[3], uint32_t count,
                      gpi_polygon *polygon)
{
    const gpi_hit_filter *filter = search->filter;
    memcpy(polygon->corners, corners, 3 * sizeof *corners);
    polygon->count = count;
    for (uint32_t i = 0; i < filter->plane_count; i++) {
        gp_plane plane = {filter->planes[i].normal,
                          gpi_plane_at(filter->planes[i], search->origin)};
        gpi_polygon_clip(polygon, &plane, 1);
    }
}

bool gpi_closest_in_section(const gpi_near_search *search, const gp_vec3 corners[3], uint32_t count,
                            gpi_closest *closest)
{
    gpi_polygon polygon;
    gpi_near_polygon(search, corners, count, &polygon);
    gp_vec3 piece[3];
    gpi_closest best = {.squared_distance = INFINITY};
    for (uint32_t i = 0; i < gpi_fan_count(&polygon); i++) {
        gpi_fan_triangle(&polygon, i, piece);
        gpi_closest_on_triangle(piece, closest);
        if (closest->squared_distance < best.squared_distance) best = *closest;
    }
    /* The weights are those of the whole element. */
    for (int i = 0; i < 3; i++) piece[i] = gpi_sub(corners[i], best.point);
    gpi_closest_on_triangle(piece, closest);
    closest->point = best.point;
    closest->squared_distance = best.squared_distance;
    return best.squared_distance < INFINITY;
}

bool gpi_near_is_solid(gpi_near_search *search, const gpi_near_element *element,
                       const double weights[3])
{
    if (!element->may_be_absent) return true;
    gpi_near_wants(search, element->slot);
    const gpi_part *part = &search->accel->scene->parts[element->slot];
    gpi_posed_part posed = {.placement = part->placement, .part = part};
    gpi_part_pose(part->placement, part, &posed.pose);
    gpi_surface surface = {
        .filter = search->filter, .posed = &posed, .part_filter = search->part_filter};
    gpi_intersection spot = {.placement = part->placement,
                             .part = part,
                             .element = element->element,
                             .weights = {weights[0], weights[1], weights[2]}};
    return gpi_surface_is_solid_at(&surface, &spot);
}
