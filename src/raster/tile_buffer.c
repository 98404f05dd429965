#include "raster/tile_buffer.h"

void gpi_tile_basis_rays(const gpi_tile *tile, gpi_sheared_ray rays[3])
{
    const gp_camera *camera = tile->sampling->filter.view.camera;
    gp_vec2 first = tile->first;
    rays[0] = gpi_pixel_ray(camera, first);
    rays[1] = gpi_pixel_ray(camera, (gp_vec2){first.x + GPI_TILE_WIDTH, first.y});
    rays[2] = gpi_pixel_ray(camera, (gp_vec2){first.x, first.y + GPI_TILE_HEIGHT});
}

void gpi_tile_overlap(const gpi_tile *tile, gpi_element_mask shapes, gpi_visitor *visitor)
{
    gp_vec2 last = {tile->first.x + (tile->raster.width - 1),
                    tile->first.y + (tile->raster.height - 1)};
    gpi_sampling_overlap(tile->sampling, tile->first, last, shapes, visitor);
}

bool gpi_tile_aim(const gpi_tile *tile, gpi_rasterizer *raster, const gpi_surface *surface,
                  gpi_faces faces, gpi_rounding *rounding)
{
    const gpi_view_space *view = &surface->filter->view;
    raster->pose = &surface->posed->pose;
    raster->to_tile = gpi_affine_multiply(&tile->from_view, &surface->to_view);
    /* A tile's y runs down, which turns the view space's sense of rotation around. */
    raster->side = (float)(surface->reversed ? faces : -faces);
    gp_box bounds = gpi_pose_bounds(raster->pose);
    raster->extent = (float)gpi_min(view->extent, FLT_MAX);
    if (!tile->kernels->aim(raster, &bounds)) return false;
    gpi_rounding_init(rounding, raster->pose, view->origin);
    const gp_vec3 ends[3] = {bounds.min, bounds.max, bounds.max};
    double moved = 1.01 * gpi_length(gpi_element_rounding(rounding, ends));
    const gp_plane *rows = tile->from_view.rows;
    double scale = gpi_max(gpi_length(rows[0].normal), gpi_length(rows[1].normal));
    raster->place_rounding = (float)gpi_min(moved * scale, FLT_MAX);
    raster->depth_rounding = (float)gpi_min(moved, FLT_MAX);
    return true;
}

/* Keys are in the order that breaks ties. */
static bool is_later_than_winner(const gpi_tile *tile, uint32_t at, uint64_t key)
{
    return key > tile->keys[at];
}

/* True when the offered one is now the winner. */
static bool break_tie(gpi_tile *tile, uint32_t at, uint64_t key, gpi_interval interval)
{
    gpi_tie tie = {{tile->fronts[at], tile->backs[at]}, tile->winner_fronts[at], false};
    bool wins = gpi_tie_offer(&tie, interval, is_later_than_winner(tile, at, key));
    tile->fronts[at] = tie.least.front;
    tile->backs[at] = tie.least.back;
    if (tie.in_doubt) tile->has_doubts = tile->in_doubt[at] = true;
    return wins;
}

/* The same, for any sample. */
GPI_INLINE bool offer(gpi_tile *tile, uint32_t x, uint32_t y, uint64_t key, double depth,
                      gpi_interval interval)
{
    uint32_t at = gpi_tile_at(x, y);
    if (interval.front > tile->backs[at]) return false;
    if (interval.back < tile->fronts[at] || tile->fronts[at] == INFINITY) {
        tile->hit_count += tile->fronts[at] == INFINITY;
        tile->change_count++;
        tile->fronts[at] = interval.front;
        tile->backs[at] = interval.back;
        tile->raster.depth_buffer[y][x] = gpi_tile_nearness(tile, interval.back);
    } else if (!break_tie(tile, at, key, interval)) {
        return false;
    }
    tile->keys[at] = key;
    tile->winner_fronts[at] = interval.front;
    tile->winner_depths[at] = depth;
    return true;
}

void gpi_tile_take(gpi_tile *tile, uint32_t x, uint32_t y, uint64_t part_key,
                   const gpi_intersection *intersection)
{
    if (offer(tile, x, y, part_key | intersection->element, intersection->point.z,
              intersection->interval) &&
        tile->has_intersections)
        tile->intersections[gpi_tile_at(x, y)] = *intersection;
}

void gpi_tile_offer(gpi_tile *tile, uint32_t x, uint32_t y, uint32_t element, double depth,
                    gpi_interval interval)
{
    offer(tile, x, y, tile->part_key | element, depth, interval);
}

void gpi_tile_test(gpi_rasterizer *raster, uint32_t x, uint32_t y,
                   const gpi_view_triangle *triangle)
{
    gpi_tile *tile = (gpi_tile *)raster;
    gpi_sheared_ray ray = gpi_tile_ray(tile, x, y);
    gpi_intersection found;
    if (!gpi_intersect_triangle(&tile->surface, &ray, triangle->element, triangle->corners, &found))
        return;
    found.interval = gpi_tie_interval(&tile->sampling->filter.view, found.sort_depth,
                                      triangle->rounding * found.factor);
    if (found.interval.front <= tile->backs[gpi_tile_at(x, y)] &&
        gpi_surface_accepts(&tile->surface, &found))
        gpi_tile_take(tile, x, y, tile->part_key, &found);
}

void gpi_resolve_fully(gpi_rasterizer *raster, const gpi_triangle_batch *batch, uint32_t run_count)
{
    gpi_tile *tile = (gpi_tile *)raster;
    gpi_for_each_sample(raster, &tile->surface, &tile->rounding, batch, run_count, gpi_tile_test);
}
