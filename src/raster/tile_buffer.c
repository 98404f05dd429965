#include "raster/tile_buffer.h"

static float nearness_at(const gpi_tile *tile, double depth)
{
    if (tile->raster.orthographic) return (float)gpi_clamp(-depth, -FLT_MAX, FLT_MAX);
    return (float)(1 / gpi_max(depth, GPI_LEAST_DEPTH));
}

static void set_winner(gpi_tile *tile, uint32_t at, uint64_t key, const gpi_intersection *winner)
{
    tile->keys[at] = key;
    tile->winner_depths[at] = winner->sort_depth;
    if (winner->kind < GP_HIT_TRIANGLE) tile->point_depths[at] = (float)winner->point.z;
    if (tile->has_intersections) tile->intersections[at] = *winner;
}

static void break_tie(gpi_tile *tile, uint32_t at, uint64_t key,
                      const gpi_intersection *intersection)
{
    gpi_nearest nearest = {
        .winner = {.element = (uint32_t)tile->keys[at], .sort_depth = tile->winner_depths[at]},
        .sort_depth = tile->sort_depths[at]};
    if (tile->keys[at] != GPI_NO_KEY) {
        const gpi_part_ids_entry *entry;
        nearest.winner.part = gpi_part_ids_part(&tile->sampling->part_ids, tile->keys[at], &entry);
        nearest.winner.placement = entry->placement;
    }
    gpi_nearest_offer(&nearest, intersection);
    tile->sort_depths[at] = nearest.sort_depth;
    if (nearest.winner.kind != GP_HIT_NONE) set_winner(tile, at, key, intersection);
    if (nearest.in_doubt) tile->has_doubts = tile->in_doubt[at] = true;
}

void gpi_tile_take(gpi_tile *tile, uint32_t x, uint32_t y, uint64_t part_key,
                   const gpi_intersection *intersection)
{
    uint32_t at = gpi_tile_at(x, y);
    double limit = gpi_tie_limit(intersection->sort_depth);
    if (!(limit < tile->sort_depths[at])) {
        break_tie(tile, at, part_key | intersection->element, intersection);
        return;
    }
    tile->raster.depth_buffer[y][x] = nearness_at(tile, limit);
    tile->hit_count += tile->sort_depths[at] == INFINITY;
    tile->change_count++;
    tile->sort_depths[at] = intersection->sort_depth;
    set_winner(tile, at, part_key | intersection->element, intersection);
}

static inline void test(gpi_tile *tile, uint32_t x, uint32_t y, uint32_t element,
                        const gp_vec3 corners[3])
{
    gpi_sheared_ray ray = gpi_tile_ray(tile, x, y);
    gpi_intersection intersection;
    if (gpi_intersect_triangle(&tile->surface, &ray, element, corners, &intersection) &&
        intersection.sort_depth <= gpi_tie_limit(tile->sort_depths[gpi_tile_at(x, y)]) &&
        gpi_surface_accepts(&tile->surface, &intersection))
        gpi_tile_take(tile, x, y, tile->part_key, &intersection);
}

void gpi_tile_test(gpi_tile *tile, uint32_t x, uint32_t y, const gpi_triangle_batch *batch,
                   uint32_t triangle)
{
    gp_vec3 corners[3];
    gpi_tile_corners(tile, batch, triangle, corners);
    test(tile, x, y, batch->elements[triangle], corners);
}

void gpi_tile_offer(gpi_tile *tile, uint32_t x, uint32_t y, uint32_t element, double depth)
{
    gpi_tile_take(tile, x, y, tile->part_key,
                  &(gpi_intersection){.placement = tile->posed.placement,
                                      .part = tile->posed.part,
                                      .kind = GP_HIT_TRIANGLE,
                                      .element = element,
                                      .sort_depth = depth});
}

void gpi_resolve_fully(gpi_rasterizer *raster, const gpi_triangle_batch *batch, uint32_t run_count)
{
    gpi_for_each_sample(raster, batch, run_count, test);
}
