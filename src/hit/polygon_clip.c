#include "hit/polygon_clip.h"

bool gpi_surface_polygon(const gpi_surface *surface, uint32_t element, gpi_polygon *polygon)
{
    gp_vec3 *corners = polygon->corners;
    gpi_surface_corners(surface, element, corners);
    polygon->count = surface->posed->pose.geometry->corners;
    return gpi_is_finite(gpi_add(gpi_add(corners[0], corners[1]), corners[2]));
}

uint32_t gpi_hit_filter_planes(const gpi_hit_filter *filter, gp_plane planes[GPI_CLIP_PLANES])
{
    uint32_t count = filter->plane_count;
    memcpy(planes, filter->planes, count * sizeof *planes);
    planes[count++] = (gp_plane){{0, 0, 1}, -filter->view.nearest};
    if (filter->view.farthest < INFINITY)
        planes[count++] = (gp_plane){{0, 0, -1}, filter->view.farthest};
    return count;
}

void gpi_window_planes(const gp_camera *camera, gp_vec2 min, gp_vec2 max, double margin,
                       gp_plane planes[GPI_WINDOW_PLANES])
{
    const gp_vec3 sides[GPI_WINDOW_PLANES] = {{camera->fx, 0, camera->cx - min.x + margin},
                                              {-camera->fx, 0, max.x + margin - camera->cx},
                                              {0, -camera->fy, camera->cy - min.y + margin},
                                              {0, camera->fy, max.y + margin - camera->cy}};
    for (int i = 0; i < GPI_WINDOW_PLANES; i++) {
        gp_vec3 side = sides[i];
        planes[i] =
            camera->orthographic ? (gp_plane){{side.x, side.y, 0}, side.z} : (gp_plane){side, 0};
    }
}

static gp_vec3 crossing(const gpi_polygon *polygon, const double *heights, uint32_t kept,
                        uint32_t lost)
{
    return gpi_add_scaled(polygon->corners[kept],
                          gpi_sub(polygon->corners[lost], polygon->corners[kept]),
                          heights[kept] / (heights[kept] - heights[lost]));
}

/* Sutherland and Hodgman's step, given each corner's height over the plane. Rounding can make a
 * sliver cross a plane many times, so only the run of corners around the lowest is cut off. The
 * rest of those below are within rounding of the plane, and a cut adds at most one corner. */
static void cut(gpi_polygon *polygon, const double *heights)
{
    gpi_polygon whole = *polygon;
    uint32_t count = whole.count, lowest = 0;
    for (uint32_t i = 1; i < count; i++)
        if (heights[i] < heights[lowest] || isnan(heights[i])) lowest = i;
    if (count == 2) {
        polygon->corners[lowest] = crossing(&whole, heights, 1 - lowest, lowest);
        return;
    }
    uint32_t first = lowest, last = lowest;
    while (!(heights[first] >= 0)) first = (first + 1) % count;
    while (!(heights[last] >= 0)) last = (last + count - 1) % count;
    polygon->count = 0;
    polygon->corners[polygon->count++] =
        crossing(&whole, heights, first, (first + count - 1) % count);
    for (uint32_t i = first; i != last; i = (i + 1) % count)
        polygon->corners[polygon->count++] = whole.corners[i];
    polygon->corners[polygon->count++] = whole.corners[last];
    polygon->corners[polygon->count++] = crossing(&whole, heights, last, (last + 1) % count);
}

bool gpi_polygon_clip(gpi_polygon *polygon, const gp_plane *planes, uint32_t count)
{
    bool was_cut = false;
    for (uint32_t i = 0; i < count; i++) {
        double heights[GPI_POLYGON_CAPACITY];
        uint32_t kept = 0;
        for (uint32_t corner = 0; corner < polygon->count; corner++) {
            heights[corner] = gpi_plane_at(planes[i], polygon->corners[corner]);
            kept += heights[corner] >= 0;
        }
        if (kept == polygon->count) continue;
        was_cut = true;
        if (kept == 0) polygon->count = 0;
        else cut(polygon, heights);
    }
    return was_cut;
}

int gpi_box_side(gp_box box, gp_plane plane)
{
    gp_vec3 center = gpi_box_center(box), half = gpi_box_half(box);
    double reach =
        gpi_dot(gpi_abs(plane.normal), half) + 1e-5 * (gpi_largest(center) + gpi_largest(half));
    double height = gpi_plane_at(plane, center);
    return (height > reach) - (height < -reach);
}
