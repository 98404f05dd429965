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

/* Sutherland and Hodgman's step, given each corner's height over the plane. */
static void cut(gpi_polygon *polygon, const double *heights)
{
    gpi_polygon whole = *polygon;
    polygon->count = 0;
    /* Rounding can make a sliver cross a plane many times. */
    for (uint32_t i = 0; i < whole.count && polygon->count + 2 <= GPI_POLYGON_CAPACITY; i++) {
        uint32_t next = (i + 1) % whole.count;
        bool kept = heights[i] >= 0, is_way_back = whole.count == 2 && i == 1;
        if (kept) polygon->corners[polygon->count++] = whole.corners[i];
        if (is_way_back || kept == (heights[next] >= 0)) continue;
        uint32_t from = kept ? i : next, to = kept ? next : i;
        polygon->corners[polygon->count++] =
            gpi_add_scaled(whole.corners[from], gpi_sub(whole.corners[to], whole.corners[from]),
                           heights[from] / (heights[from] - heights[to]));
    }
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
