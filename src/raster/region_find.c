#include "raster/region_find.h"

#include "hit/tie.h"
#include "raster/tile.h"

void gpi_region_add_key(gpi_region *region, uint64_t key)
{
    if (!region->elements) key = key >> 32 << 32;
    if (region->key_count > 0 && region->keys[region->key_count - 1] == key) return;
    if (GPI_RESERVE(&region->sampling.picker->memory, region->keys, region->key_count + 1))
        region->keys[region->key_count++] = key;
    else region->out_of_memory = true;
}

bool gpi_region_take_part(gpi_region *region, gpi_placement *placement, const gpi_part *part)
{
    gpi_posed_part *posed = &region->posed;
    posed->placement = placement;
    posed->part = part;
    gpi_part_pose(placement, part, &posed->pose);
    if (gpi_sampling_radius(&region->sampling, posed->pose.geometry) < 0 ||
        !gpi_surface_init(&region->surface, &region->sampling.filter, posed) ||
        region->surface.part_filter.blocks)
        posed->part = NULL;
    return posed->part;
}

/* The pixels that the region's bounds reach into. */
typedef struct pixel_range {
    uint32_t x, y, width, height;
} pixel_range;

static pixel_range pixels_of(gp_vec2 min, gp_vec2 max)
{
    uint32_t x = (uint32_t)min.x, y = (uint32_t)min.y;
    return (pixel_range){x, y, (uint32_t)max.x - x + 1, (uint32_t)max.y - y + 1};
}

static void add_cells(gpi_region *region, const gpi_tile *tile)
{
    for (int32_t y = 0; tile->hit_count > 0 && y < tile->raster.height; y++) {
        for (int32_t x = 0; x < tile->raster.width; x++) {
            const uint64_t *key = &tile->keys[gpi_tile_at(x, y)];
            if (*key == GPI_NO_KEY) continue;
            if (region->add_sample)
                region->add_sample(region, *key, (gp_vec2){tile->first.x + x, tile->first.y + y});
            /* Most samples repeat the one above. */
            else if (y == 0 || (*key ^ key[-GPI_TILE_STRIDE]) >> (region->elements ? 0 : 32))
                gpi_region_add_key(region, *key);
        }
    }
}

static bool is_in_viewport(const gpi_region *region, gp_vec2 pixel)
{
    const gp_camera *camera = region->sampling.filter.view.camera;
    return pixel.x < camera->width && pixel.y < camera->height;
}

/* Returns whether any of the tile's samples is in the region. */
static bool draw_inside(gpi_region *region, gpi_tile *tile)
{
    for (int32_t y = 0; y < tile->raster.height; y++) {
        bool held[GPI_TILE_WIDTH];
        gp_vec2 first = {tile->first.x, tile->first.y + y};
        gpi_outline_holds_row(&region->outline, first, (uint32_t)tile->raster.width, held);
        for (int32_t x = 0; x < tile->raster.width; x++)
            if (!held[x] || !is_in_viewport(region, (gp_vec2){first.x + x, first.y}))
                gpi_tile_close(tile, x, y);
    }
    bool has_samples = tile->open_count > 0;
    gpi_tile_draw(tile);
    add_cells(region, tile);
    return has_samples;
}

static bool draw_blockers(gpi_region *region, gpi_tile *tile)
{
    gpi_tile_draw(tile);
    pixel_range all = pixels_of(region->min, region->max);
    double *row = region->blockers + ((size_t)tile->first.y - all.y) * all.width +
                  ((size_t)tile->first.x - all.x);
    for (int32_t y = 0; y < tile->raster.height; y++, row += all.width)
        memcpy(row, tile->backs + gpi_tile_at(0, y), tile->raster.width * sizeof *row);
    return true;
}

/* A shape that is too small or thin to hold a pixel's centre is sampled along its outline. */
static void draw_outline(gpi_region *region, gpi_tile *tile)
{
    const gpi_outline *outline = &region->outline;
    const gp_plane bounds[] = {{{1, 0, 0}, -region->min.x},
                               {{-1, 0, 0}, region->max.x},
                               {{0, 1, 0}, -region->min.y},
                               {{0, -1, 0}, region->max.y}};
    for (uint32_t i = 0; i < outline->count; i++) {
        gp_vec2 from = outline->points[i], to = outline->points[(i + 1) % outline->count];
        gpi_polygon edge = {{{from.x, from.y, 0}, {to.x, to.y, 0}}, 2};
        gpi_polygon_clip(&edge, bounds, GPI_COUNT_OF(bounds));
        if (edge.count == 0) continue;
        gp_vec3 along = gpi_sub(edge.corners[1], edge.corners[0]);
        uint32_t steps = 2 + (uint32_t)(2 * gpi_length(along));
        for (uint32_t step = 0; step <= steps; step++) {
            gp_vec3 at = gpi_add_scaled(edge.corners[0], along, (double)step / steps);
            if (!is_in_viewport(region, (gp_vec2){at.x, at.y})) continue;
            gpi_tile_begin(tile, (gp_vec2){at.x, at.y}, 1, 1);
            gpi_tile_draw(tile);
            add_cells(region, tile);
        }
    }
}

/* `draw` says whether a tile had samples. */
static void draw_bounds(gpi_region *region, bool (*draw)(gpi_region *, gpi_tile *))
{
    gpi_tile *tile = gpi_tile_create(&region->sampling, false);
    if (!tile) {
        region->out_of_memory = true;
        return;
    }
    pixel_range all = pixels_of(region->min, region->max);
    bool has_samples = false;
    for (uint32_t y = 0; y < all.height; y += GPI_TILE_HEIGHT) {
        for (uint32_t x = 0; x < all.width; x += GPI_TILE_WIDTH) {
            gpi_tile_begin(tile, (gp_vec2){all.x + x + 0.5, all.y + y + 0.5}, all.width - x,
                           all.height - y);
            has_samples |= draw(region, tile);
        }
    }
    if (!has_samples) draw_outline(region, tile);
    gpi_tile_destroy(tile);
}

void gpi_region_find_visible(gpi_region *region)
{
    draw_bounds(region, draw_inside);
}

static double surface_radius(const gpi_region *region)
{
    return gpi_sampling_radius(&region->sampling, region->surface.posed->pose.geometry);
}

/* What near, far and section planes leave of an element. False when nothing of it is drawn. */
static bool kept_polygon(const gpi_region *region, uint32_t element, gpi_polygon *polygon)
{
    if (!gpi_surface_polygon(&region->surface, element, polygon)) return false;
    const gp_vec3 *at = polygon->corners;
    if (polygon->count == 3 &&
        gpi_largest(gpi_cross(gpi_sub(at[1], at[0]), gpi_sub(at[2], at[0]))) == 0)
        return false;
    gpi_polygon_clip(polygon, region->planes, region->plane_count);
    return polygon->count > 0;
}

/* Leaves out a corner at the very eye, which has no pixel. */
static uint32_t project(const gpi_region *region, const gpi_polygon *polygon, gp_vec2 *pixels)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        pixels[count] =
            gpi_view_space_pixel(region->sampling.filter.view.camera, polygon->corners[i]);
        count += isfinite(pixels[count].x + pixels[count].y);
    }
    return count;
}

/* Cuts a polygon down to the region's bounds and a margin, which rounding must not empty. */
static bool clip_to_bounds(const gpi_region *region, gpi_polygon *polygon)
{
    gp_plane sides[GPI_WINDOW_PLANES];
    gpi_window_planes(region->sampling.filter.view.camera, region->min, region->max,
                      surface_radius(region) + 1e-6, sides);
    return gpi_polygon_clip(polygon, sides, GPI_WINDOW_PLANES);
}

static bool holds_pixels(const gpi_region *region, const gp_vec2 *pixels, uint32_t count)
{
    gp_vec2 witness;
    return count == 0 || gpi_outline_overlap(&region->outline, pixels, count,
                                             surface_radius(region), &witness) == GPI_WITHIN;
}

static bool holds_kept(const gpi_region *region, gpi_polygon *polygon)
{
    gp_vec2 pixels[GPI_POLYGON_CAPACITY];
    return !clip_to_bounds(region, polygon) &&
           holds_pixels(region, pixels, project(region, polygon, pixels));
}

bool gpi_region_holds_element(const gpi_region *region, uint32_t element)
{
    gpi_polygon polygon;
    return !kept_polygon(region, element, &polygon) || holds_kept(region, &polygon);
}

bool gpi_region_holds_polygon(const gpi_region *region, gpi_polygon *polygon)
{
    gpi_polygon_clip(polygon, region->planes, region->plane_count);
    return polygon->count == 0 || holds_kept(region, polygon);
}

bool gpi_region_touches_polygon(const gpi_region *region, gpi_polygon *polygon)
{
    gpi_polygon_clip(polygon, region->planes, region->plane_count);
    clip_to_bounds(region, polygon);
    gp_vec2 pixels[GPI_POLYGON_CAPACITY], witness;
    uint32_t count = project(region, polygon, pixels);
    return count > 0 &&
           gpi_outline_overlap(&region->outline, pixels, count, surface_radius(region), &witness);
}

static bool holds_box(const gpi_region *region, gp_box box)
{
    const gp_camera *camera = region->sampling.filter.view.camera;
    if (!camera->orthographic && !(box.min.z > 0)) return false;
    gp_box seen = gpi_box_empty();
    for (int i = 0; i < 4; i++) {
        gp_vec3 corner = i & 1 ? box.max : box.min;
        corner.z = i & 2 ? box.max.z : box.min.z;
        gp_vec2 pixel = gpi_view_space_pixel(camera, corner);
        seen = gpi_box_with(seen, (gp_vec3){pixel.x, pixel.y, 0});
    }
    gp_vec3 min = seen.min, max = seen.max;
    const gp_vec2 pixels[] = {{min.x, min.y}, {max.x, min.y}, {max.x, max.y}, {min.x, max.y}};
    return min.x >= 0 && min.y >= 0 && is_in_viewport(region, pixels[2]) &&
           holds_pixels(region, pixels, GPI_COUNT_OF(pixels));
}

bool gpi_region_holds_surface(const gpi_region *region)
{
    const gpi_pose *pose = &region->surface.posed->pose;
    if (holds_box(region, gpi_affine_box(&region->surface.to_view, gpi_pose_bounds(pose))))
        return true;
    for (uint32_t element = pose->geometry->first_element; element < pose->geometry->element_count;
         element++)
        if (!gpi_region_holds_element(region, element)) return false;
    return true;
}

static bool is_blocked(const gpi_region *region, gp_vec2 pixel, gpi_intersection *intersection)
{
    if (!region->blockers) return false;
    pixel_range all = pixels_of(region->min, region->max);
    size_t x = (size_t)gpi_clamp(pixel.x - all.x, 0, all.width - 1);
    size_t y = (size_t)gpi_clamp(pixel.y - all.y, 0, all.height - 1);
    gpi_surface_widen(&region->surface, NULL, intersection);
    return intersection->interval.front > region->blockers[y * all.width + x];
}

/* Holes, blockers and max_distance have no polygon. An element is past them when it is so at the
 * witness, or at a pixel's centre in the region. */
static bool is_reached(const gpi_region *region, uint32_t element, gp_vec2 witness,
                       const gp_vec2 *pixels, uint32_t count)
{
    const gpi_surface *surface = &region->surface;
    if (!surface->part_filter.tests_alpha && !region->blockers &&
        surface->filter->max_distance == INFINITY)
        return true;
    gpi_intersection intersection;
    gpi_nearest_on_element(surface, witness, element, &intersection);
    if (!is_blocked(region, witness, &intersection) && gpi_surface_accepts(surface, &intersection))
        return true;

    gp_vec2 min, max;
    gpi_bound_pixels(pixels, count, &min, &max);
    double radius = surface_radius(region);
    min = (gp_vec2){gpi_max(min.x - radius, region->min.x), gpi_max(min.y - radius, region->min.y)};
    max = (gp_vec2){gpi_min(max.x + radius, region->max.x), gpi_min(max.y + radius, region->max.y)};
    gp_vec3 corners[3];
    gpi_surface_corners(surface, element, corners);
    for (uint32_t y = (uint32_t)gpi_min(min.y, region->max.y); y + 0.5 <= max.y; y++) {
        for (uint32_t x = (uint32_t)gpi_min(min.x, region->max.x); x + 0.5 <= max.x; x++) {
            gp_vec2 pixel = {x + 0.5, y + 0.5};
            gpi_sheared_ray ray = gpi_pixel_ray(surface->filter->view.camera, pixel);
            bool meets =
                radius > 0 ? gpi_intersect_point_or_line(surface, pixel, radius, element, corners,
                                                         &intersection)
                           : gpi_intersect_triangle(surface, &ray, element, corners, &intersection);
            if (meets && !is_blocked(region, pixel, &intersection) &&
                gpi_surface_accepts(surface, &intersection) &&
                gpi_outline_holds(&region->outline, pixel))
                return true;
        }
    }
    return false;
}

static bool touches(const gpi_region *region, uint32_t element)
{
    gpi_polygon polygon;
    if (!kept_polygon(region, element, &polygon)) return false;
    clip_to_bounds(region, &polygon);
    gp_vec2 pixels[GPI_POLYGON_CAPACITY], witness;
    uint32_t count = project(region, &polygon, pixels);
    return count > 0 &&
           gpi_outline_overlap(&region->outline, pixels, count, surface_radius(region), &witness) &&
           is_reached(region, element, witness, pixels, count);
}

static bool enter(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_region *region = (gpi_region *)visitor;
    if (!gpi_surface_init(&region->surface, &region->sampling.filter, posed)) return false;
    region->surface.part_filter.double_sided = true;
    region->met_blocker |= region->surface.part_filter.blocks;
    return !region->surface.part_filter.blocks && !region->out_of_memory;
}

static bool visit(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    gpi_region *region = (gpi_region *)visitor;
    const gpi_posed_part *posed = region->surface.posed;
    for (uint32_t i = 0; i < count; i++) {
        if (!touches(region, elements[i])) continue;
        if (region->add_element) region->add_element(region, elements[i]);
        else
            gpi_region_add_key(region, gpi_part_ids_key(&region->sampling.part_ids,
                                                        posed->placement, posed->part) |
                                           elements[i]);
        if (!region->elements) return false;
    }
    return true;
}

static void find_touching(gpi_region *region)
{
    region->visitor = (gpi_visitor){.enter = enter,
                                    .visit = visit,
                                    .farthest = region->sampling.filter.view.farthest,
                                    .whole_clusters = true};
    for (gpi_element_mask shapes = GPI_TRIANGLES; shapes <= GPI_POINTS_AND_LINES; shapes++)
        gpi_sampling_overlap(&region->sampling, region->min, region->max, shapes, &region->visitor);
}

void gpi_region_find_through(gpi_region *region)
{
    find_touching(region);
    if (!region->met_blocker || region->key_count == 0) return;
    pixel_range all = pixels_of(region->min, region->max);
    region->blockers =
        gpi_alloc(&region->sampling.picker->memory, all.height, all.width * sizeof(double));
    region->out_of_memory |= !region->blockers;
    if (region->out_of_memory) return;
    region->sampling.only_blockers = true;
    draw_bounds(region, draw_blockers);
    region->key_count = 0;
    find_touching(region);
}
