#include "raster/tile.h"

#include "hit/polygon_clip.h"
#include "raster/resolve.h"
#include "raster/tile_caps.h"

#define TILE_OF(pointer, member) ((gpi_tile *)((char *)(pointer)-offsetof(gpi_tile, member)))

/* Nothing beyond this depth can win or tie at any sample. */
static double farthest_wanted(const gpi_tile *tile)
{
    double farthest = tile->sampling->filter.view.farthest;
    if (tile->hit_count < tile->open_count) return farthest;
    double nearness = tile->kernels->least_nearness(&tile->raster);
    if (!tile->raster.orthographic && nearness < FLT_MIN) return farthest;
    double depth = tile->raster.orthographic ? -nearness + FLT_MIN : 1 / nearness;
    return gpi_min(gpi_tie_limit(&tile->sampling->filter.view, depth), farthest);
}

/* Draws what is left of the part before, and makes this one the part at hand. */
static bool take_part(gpi_tile *tile, const gpi_posed_part *posed)
{
    tile->kernels->finish(&tile->raster);
    tile->posed = *posed;
    tile->part_key = gpi_part_ids_key(&tile->sampling->part_ids, posed->placement, posed->part);
    return gpi_surface_init(&tile->surface, &tile->sampling->filter, &tile->posed);
}

static bool enter(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    if (!take_part(tile, posed)) return false;
    tile->has_blockers |= tile->surface.part_filter.blocks;
    return tile->surface.part_filter.blocks || !tile->sampling->only_blockers;
}

static bool is_cut_away(const gpi_surface *surface)
{
    if (surface->filter->plane_count == 0) return false;
    gp_box box = gpi_affine_box(&surface->to_view, gpi_pose_bounds(&surface->posed->pose));
    for (uint32_t i = 0; i < surface->filter->plane_count; i++)
        if (gpi_box_side(box, surface->filter->planes[i]) < 0) return true;
    return false;
}

static bool enter_triangles(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    if (!enter(visitor, posed) || is_cut_away(&tile->surface)) return false;
    bool is_plain = !tile->has_intersections && !tile->surface.part_filter.tests_alpha &&
                    tile->sampling->filter.max_distance == INFINITY;
    tile->raster.resolve = is_plain ? tile->resolve_opaque : gpi_resolve_fully;
    gpi_faces faces = tile->surface.part_filter.double_sided ? GPI_BOTH_FACES
                      : tile->surface.part_filter.back_only  ? GPI_BACK_FACES
                                                             : GPI_FRONT_FACES;
    return gpi_tile_aim(tile, &tile->raster, &tile->surface, faces, &tile->rounding);
}

static bool visit_triangles(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    tile->kernels->triangles(&tile->raster, elements, count);
    if (tile->hit_count == tile->open_count && tile->change_count * 8 >= tile->hit_count) {
        tile->change_count = 0;
        visitor->farthest = farthest_wanted(tile);
    }
    return true;
}

static gp_vec2 sample_pixel(const gpi_tile *tile, int32_t x, int32_t y)
{
    return (gp_vec2){tile->first.x + x, tile->first.y + y};
}

static gp_vec2 last_pixel(const gpi_tile *tile)
{
    return sample_pixel(tile, tile->raster.width - 1, tile->raster.height - 1);
}

/* The samples from `low` to `high`, or all of them for NaN. */
static void sample_range(double low, double high, int32_t size, int32_t range[2])
{
    range[0] = (int32_t)ceil(gpi_clamp(low, 0, size));
    range[1] = (int32_t)(gpi_max(gpi_min(high, size - 1), -1) + 1) - 1;
}

/* Offers a point or a line at each sample that is within its radius along both axes. */
static void draw_point_or_line(gpi_tile *tile, uint32_t element, double radius,
                               const gp_plane *planes)
{
    const gpi_surface *surface = &tile->surface;
    const gp_camera *camera = surface->filter->view.camera;
    gpi_polygon seen;
    if (!gpi_surface_polygon(surface, element, &seen)) return;
    const gp_vec3 corners[3] = {seen.corners[0], seen.corners[1], seen.corners[2]};
    gpi_polygon_clip(&seen, planes, GPI_WINDOW_PLANES + 1);
    if (seen.count == 0) return;
    gp_vec2 from = gpi_view_space_pixel(camera, seen.corners[0]);
    gp_vec2 to = gpi_view_space_pixel(camera, seen.corners[seen.count - 1]);
    double reach = radius + 1e-3, run = to.x - from.x, rise = to.y - from.y;
    from = (gp_vec2){from.x - tile->first.x, from.y - tile->first.y};
    double depth = gpi_min(corners[0].z, corners[1].z);
    gp_vec3 local[3];
    gpi_surface_vertices(surface, element, local);
    double tolerance = gpi_length(gpi_element_rounding(&tile->rounding, local));
    int32_t rows[2], columns[2];
    sample_range(from.y + gpi_min(0, rise) - reach, from.y + gpi_max(0, rise) + reach,
                 tile->raster.height, rows);
    for (int32_t y = rows[0]; y <= rows[1]; y++) {
        double start = 0, end = run;
        if (fabs(rise) > 1) {
            start = run * gpi_clamp((y - reach - from.y) / rise, 0, 1);
            end = run * gpi_clamp((y + reach - from.y) / rise, 0, 1);
        }
        sample_range(from.x + gpi_min(start, end) - reach, from.x + gpi_max(start, end) + reach,
                     tile->raster.width, columns);
        for (int32_t x = columns[0]; x <= columns[1]; x++) {
            double max_sort_depth =
                gpi_tie_limit(&surface->filter->view, tile->backs[gpi_tile_at(x, y)]);
            gpi_intersection intersection;
            if (tile->raster.depth_buffer[y][x] < INFINITY &&
                depth <= gpi_deepest_point_or_line(camera, radius, max_sort_depth) &&
                gpi_intersect_point_or_line(surface, sample_pixel(tile, x, y), radius, element,
                                            corners, &intersection) &&
                intersection.sort_depth <= max_sort_depth) {
                intersection.interval =
                    gpi_tie_interval(&surface->filter->view, intersection.sort_depth, tolerance);
                gpi_tile_take(tile, x, y, tile->part_key, &intersection);
            }
        }
    }
}

static bool enter_points_or_lines(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    if (!enter(visitor, posed)) return false;
    gpi_rounding_init(&tile->rounding, &posed->pose, tile->sampling->filter.view.origin);
    return true;
}

static bool visit_points_or_lines(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    const gpi_view_space *view = &tile->sampling->filter.view;
    double radius = gpi_sampling_radius(tile->sampling, tile->surface.posed->pose.geometry);
    gp_plane planes[GPI_WINDOW_PLANES + 1] = {{{0, 0, 1}, -view->nearest}};
    gpi_window_planes(view->camera, tile->first, last_pixel(tile), radius + 1, planes + 1);
    for (uint32_t i = 0; i < count; i++) draw_point_or_line(tile, elements[i], radius, planes);
    return true;
}

static void draw_all(gpi_tile *tile)
{
    const gpi_sampling *sampling = tile->sampling;
    if (tile->caps) gpi_tile_caps_offer(tile->caps);
    tile->visitor = (gpi_visitor){.enter = enter_triangles,
                                  .visit = visit_triangles,
                                  .farthest = farthest_wanted(tile),
                                  .whole_clusters = true};
    gpi_tile_overlap(tile, GPI_TRIANGLES, &tile->visitor);
    tile->kernels->finish(&tile->raster);
    double radius = gpi_max(sampling->radii[0], sampling->radii[1]);
    if (radius < 0) return;
    double deepest =
        gpi_deepest_point_or_line(sampling->filter.view.camera, radius, farthest_wanted(tile));
    tile->visitor = (gpi_visitor){.enter = enter_points_or_lines,
                                  .visit = visit_points_or_lines,
                                  .farthest = gpi_min(deepest, sampling->filter.view.farthest),
                                  .whole_clusters = true};
    gpi_tile_overlap(tile, GPI_POINTS_AND_LINES, &tile->visitor);
}

/* Now that the least back is known, the samples in doubt are offered everything again. */
static void settle_doubts(gpi_tile *tile)
{
    for (int32_t y = 0; y < tile->raster.height; y++) {
        for (int32_t x = 0; x < tile->raster.width; x++) {
            if (tile->in_doubt[gpi_tile_at(x, y)])
                tile->winner_fronts[gpi_tile_at(x, y)] = INFINITY;
            else tile->raster.depth_buffer[y][x] = INFINITY;
        }
    }
    draw_all(tile);
}

static void drop_blockers(gpi_tile *tile)
{
    uint64_t last = GPI_NO_KEY;
    gpi_part_filter part_filter = {0};
    for (uint32_t at = 0; at < gpi_tile_at(0, tile->raster.height); at++) {
        if (tile->keys[at] == GPI_NO_KEY) continue;
        if (tile->keys[at] >> 32 != last) {
            const gpi_part_ids_entry *entry;
            const gpi_part *part =
                gpi_part_ids_part(&tile->sampling->part_ids, tile->keys[at], &entry);
            gpi_part_filter_init(&tile->sampling->filter, entry->placement, part, &part_filter);
            last = tile->keys[at] >> 32;
        }
        if (part_filter.blocks) tile->keys[at] = GPI_NO_KEY;
    }
}

void gpi_tile_draw(gpi_tile *tile)
{
    if (tile->open_count == 0) return;
    if (tile->caps) gpi_tile_caps_find(tile->caps);
    draw_all(tile);
    if (tile->has_doubts) settle_doubts(tile);
    if (tile->has_blockers) drop_blockers(tile);
}

static void clear_results(gpi_tile *tile, int32_t rows)
{
    uint32_t count = gpi_tile_at(0, rows);
    memset(tile->keys, 0xff, count * sizeof *tile->keys);
    memset(tile->in_doubt, false, count);
    for (uint32_t at = 0; at < count; at++) tile->fronts[at] = tile->backs[at] = INFINITY;
    tile->hit_count = tile->change_count = 0;
    tile->has_blockers = tile->has_doubts = false;
}

/* A section plane that cuts away the eye's side bounds the nearness of what is kept. */
static void set_ceilings(gpi_tile *tile)
{
    const gpi_hit_filter *filter = &tile->sampling->filter;
    gpi_ceilings *ceilings = &tile->raster.ceilings;
    ceilings->count = 0;
    for (const gp_plane *plane = filter->planes; plane < filter->planes + filter->plane_count;
         plane++) {
        if (!(tile->raster.orthographic ? plane->normal.z > 0 : plane->offset < 0)) continue;
        gpi_sheared_ray rays[3];
        gpi_tile_basis_rays(tile, rays);
        double values[3];
        for (int i = 0; i < 3; i++) {
            double start = gpi_plane_at(*plane, gpi_sheared_ray_point(&rays[i], 0));
            double slope = gpi_dot(plane->normal, (gp_vec3){rays[i].dx, rays[i].dy, 1});
            values[i] = tile->raster.orthographic ? start / slope : slope / -start;
        }
        gp_vec3 function = gpi_tile_function(values);
        if (!(fabs(function.x) + fabs(function.y) + fabs(function.z) < 1e30)) continue;
        memcpy(ceilings->functions[ceilings->count++],
               (float[]){(float)function.x, (float)function.y, (float)function.z},
               sizeof *ceilings->functions);
    }
}

void gpi_tile_begin(gpi_tile *tile, gp_vec2 first, uint32_t columns, uint32_t rows)
{
    const gp_camera *camera = tile->sampling->filter.view.camera;
    gpi_rasterizer *raster = &tile->raster;
    if (tile->hit_count > 0) clear_results(tile, raster->height);
    int32_t width = raster->width = columns < GPI_TILE_WIDTH ? (int32_t)columns : GPI_TILE_WIDTH;
    int32_t height = raster->height = rows < GPI_TILE_HEIGHT ? (int32_t)rows : GPI_TILE_HEIGHT;
    tile->first = first;
    set_ceilings(tile);
    tile->open_count = (uint32_t)(width * height);

    /* The left and the top of a window are the functions that give a point's place in it. */
    gp_plane sides[GPI_WINDOW_PLANES];
    gpi_window_planes(camera, first, first, 0, sides);
    tile->from_view = (gpi_affine){{sides[0], sides[2], {{0, 0, 1}, 0}}};

    for (int32_t x = 0; x < GPI_TILE_STRIDE; x++)
        raster->depth_buffer[0][x] = x < width ? -FLT_MAX : INFINITY;
    for (int32_t y = 1; y < height; y++)
        memcpy(raster->depth_buffer[y], raster->depth_buffer[0], sizeof *raster->depth_buffer);
    for (int32_t x = 0; x < width; x++) {
        gpi_sheared_ray ray = gpi_pixel_ray(camera, sample_pixel(tile, x, 0));
        tile->columns[x] = ray.x0 + ray.dx;
    }
    for (int32_t y = 0; y < height; y++) {
        gpi_sheared_ray ray = gpi_pixel_ray(camera, sample_pixel(tile, 0, y));
        tile->rows[y] = ray.y0 + ray.dy;
    }
}

gpi_tile *gpi_tile_create(const gpi_sampling *sampling, bool has_intersections)
{
    gp_picker *picker = sampling->picker;
    size_t size =
        sizeof(gpi_tile) + (has_intersections ? GPI_TILE_CELLS * sizeof(gpi_intersection) : 0);
    gpi_tile *tile = gpi_alloc(&picker->memory, 1, size);
    if (!tile) return NULL;
    tile->sampling = sampling;
    tile->kernels = GPI_CHOOSE_KERNEL(picker->isa, gpi_rasterizer_kernels);
    tile->resolve_opaque = GPI_CHOOSE_KERNEL(picker->isa, gpi_resolve_opaque);
    tile->has_intersections = has_intersections;
    clear_results(tile, GPI_TILE_HEIGHT);
    memset(tile->columns, 0, sizeof tile->columns);
    tile->raster.batch_count = 0;
    tile->raster.orthographic = sampling->filter.view.camera->orthographic;
    tile->raster.nearest = sampling->filter.view.nearest;
    tile->caps = sampling->filter.cap ? gpi_tile_caps_create(tile) : NULL;
    if (tile->caps || !sampling->filter.cap) return tile;
    gpi_free(tile);
    return NULL;
}

void gpi_tile_destroy(gpi_tile *tile)
{
    gpi_tile_caps_destroy(tile->caps);
    gpi_free(tile);
}
