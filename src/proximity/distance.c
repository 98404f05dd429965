#include "proximity/distance.h"

/* Swapping the ends changes no bit of the point. */
GPI_INLINE void try_edge(const gp_vec3 corners[3], int from, int to, gpi_closest *closest)
{
    gp_vec3 a = corners[from], b = corners[to], along = gpi_sub(b, a);
    double past_a = gpi_max(-gpi_dot(a, along), 0), before_b = gpi_max(gpi_dot(b, along), 0);
    double sum = past_a + before_b;
    double of_a = sum > 0 ? before_b / sum : 1, of_b = sum > 0 ? past_a / sum : 0;
    gp_vec3 point = gpi_add(gpi_scale(a, of_a), gpi_scale(b, of_b));
    /* Where the ends agree on a coordinate, so must the points between them. */
    point = (gp_vec3){a.x == b.x ? a.x : point.x, a.y == b.y ? a.y : point.y,
                      a.z == b.z ? a.z : point.z};
    double squared = gpi_dot(point, point);
    if (!(squared < closest->squared_distance)) return;
    closest->point = point;
    closest->squared_distance = squared;
    closest->weights[from] = of_a;
    closest->weights[to] = of_b;
    closest->weights[3 - from - to] = 0;
}

void gpi_closest_on_triangle(const gp_vec3 corners[3], gpi_closest *closest)
{
    gp_vec3 a = corners[0], b = corners[1], c = corners[2];
    gp_vec3 ab = gpi_sub(b, a), bc = gpi_sub(c, b), ca = gpi_sub(a, c), normal = gpi_cross(ca, ab);
    double of_a = gpi_dot(normal, gpi_cross(b, bc)), of_b = gpi_dot(normal, gpi_cross(c, ca)),
           of_c = gpi_dot(normal, gpi_cross(a, ab)), area = gpi_dot(normal, normal);
    /* The normal of a thinner triangle is mostly rounding, and its edges do as well. */
    double size = gpi_dot(ab, ab) + gpi_dot(ca, ca);
    bool is_sliver = !(area > 0x1p-54 * size * size);
    if (!is_sliver & (of_a > 0) & (of_b > 0) & (of_c > 0)) {
        double length = sqrt(area), factor = 1 / (of_a + of_b + of_c);
        gp_vec3 unit = {normal.x / length, normal.y / length, normal.z / length};
        double height = gpi_dot(unit, a);
        *closest = (gpi_closest){gpi_scale(unit, height),
                                 height * height,
                                 {of_a * factor, of_b * factor, of_c * factor}};
        return;
    }
    *closest = (gpi_closest){a, INFINITY, {1, 0, 0}};
    if (is_sliver || of_c <= 0) try_edge(corners, 0, 1, closest);
    if (is_sliver || of_a <= 0) try_edge(corners, 1, 2, closest);
    if (is_sliver || of_b <= 0) try_edge(corners, 0, 2, closest);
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
