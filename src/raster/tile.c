#include "raster/tile.h"

#include "accel/topology.h"
#include "hit/cap.h"
#include "hit/polygon_clip.h"

#define TILE_OF(pointer, member) ((gpi_tile *)((char *)(pointer)-offsetof(gpi_tile, member)))

static float bar_at(const gpi_tile *tile, double depth)
{
    if (tile->cover.orthographic) return (float)gpi_clamp(-depth, -FLT_MAX, FLT_MAX);
    return (float)(1 / gpi_max(depth, GPI_LEAST_DEPTH));
}

/* Nothing beyond this depth can win or tie at any sample. */
static double farthest_wanted(const gpi_tile *tile)
{
    double farthest = tile->sampling->rule.frame.farthest;
    if (tile->hit_count < tile->open_count) return farthest;
    double bar = tile->kernels->lowest_bar(&tile->cover);
    if (!tile->cover.orthographic && bar < FLT_MIN) return farthest;
    return gpi_min(gpi_tie_limit(tile->cover.orthographic ? -bar + FLT_MIN : 1 / bar), farthest);
}

static void set_winner(gpi_tile *tile, uint32_t at, uint64_t key, const gpi_intersection *winner)
{
    tile->keys[at] = key;
    tile->winner_ranks[at] = winner->rank;
    if (winner->kind < GP_HIT_TRIANGLE) tile->mark_depths[at] = (float)winner->point.z;
    if (tile->has_contacts) tile->intersections[at] = *winner;
}

static void break_tie(gpi_tile *tile, uint32_t at, uint64_t key,
                      const gpi_intersection *intersection)
{
    gpi_nearest nearest = {
        .winner = {.element = (uint32_t)tile->keys[at], .rank = tile->winner_ranks[at]},
        .rank = tile->ranks[at]};
    if (tile->keys[at] != GPI_NO_KEY) {
        const gpi_part_ids_entry *entry;
        nearest.winner.part = gpi_part_ids_part(&tile->sampling->part_ids, tile->keys[at], &entry);
        nearest.winner.placement = entry->placement;
    }
    gpi_nearest_offer(&nearest, intersection);
    tile->ranks[at] = nearest.rank;
    if (nearest.winner.kind != GP_HIT_NONE) set_winner(tile, at, key, intersection);
    if (nearest.in_doubt) tile->has_doubts = tile->in_doubt[at] = true;
}

/* Takes an intersection that the rule accepts. */
GPI_INLINE void offer(gpi_tile *tile, uint32_t x, uint32_t y, uint64_t part_key,
                      const gpi_intersection *intersection)
{
    uint32_t at = gpi_tile_at(x, y);
    double limit = gpi_tie_limit(intersection->rank);
    if (!(limit < tile->ranks[at])) {
        break_tie(tile, at, part_key | intersection->element, intersection);
        return;
    }
    tile->cover.depth_buffer[y][x] = bar_at(tile, limit);
    tile->hit_count += tile->ranks[at] == INFINITY;
    tile->change_count++;
    tile->ranks[at] = intersection->rank;
    set_winner(tile, at, part_key | intersection->element, intersection);
}

GPI_INLINE gpi_sheared_ray sight_at(const gpi_tile *tile, uint32_t x, uint32_t y)
{
    double across = tile->columns[x], upward = tile->rows[y];
    return tile->cover.orthographic ? (gpi_sheared_ray){across, upward, 0, 0}
                                    : (gpi_sheared_ray){0, 0, across, upward};
}

static inline void test(gpi_tile *tile, uint32_t x, uint32_t y, uint32_t element,
                        const gp_vec3 corners[3])
{
    gpi_sheared_ray sight = sight_at(tile, x, y);
    gpi_intersection intersection;
    if (gpi_intersect_triangle(&tile->surface, &sight, element, corners, &intersection) &&
        intersection.rank <= gpi_tie_limit(tile->ranks[gpi_tile_at(x, y)]) &&
        gpi_surface_accepts(&tile->surface, &intersection))
        offer(tile, x, y, tile->part_key, &intersection);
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
    offer(tile, x, y, tile->part_key,
          &(gpi_intersection){.placement = tile->posed.placement,
                              .part = tile->posed.part,
                              .kind = GP_HIT_TRIANGLE,
                              .element = element,
                              .rank = depth});
}

GPI_INLINE void
for_each_sample(gpi_rasterizer *cover, const gpi_triangle_batch *batch, uint32_t run_count,
                void (*take)(gpi_tile *, uint32_t, uint32_t, uint32_t, const gp_vec3 *))
{
    gpi_tile *tile = TILE_OF(cover, cover);
    for (const gpi_sample_run *run = cover->runs, *end = run + run_count; run < end;) {
        uint32_t triangle = run->triangle;
        gp_vec3 corners[3];
        gpi_tile_corners(tile, batch, triangle, corners);
        for (; run < end && run->triangle == triangle; run++)
            for (uint32_t mask = run->mask; mask; mask &= mask - 1)
                take(tile, run->x + (uint32_t)__builtin_ctz(mask), run->y,
                     batch->elements[triangle], corners);
    }
}

static void decide_fully(gpi_rasterizer *cover, const gpi_triangle_batch *batch, uint32_t run_count)
{
    for_each_sample(cover, batch, run_count, test);
}

/* Draws what is left of the part before, and makes this one the part at hand. */
static bool take_part(gpi_tile *tile, const gpi_posed_part *posed)
{
    tile->kernels->finish(&tile->cover);
    tile->posed = *posed;
    tile->part_key = gpi_part_ids_key(&tile->sampling->part_ids, posed->placement, posed->part);
    return gpi_surface_init(&tile->surface, &tile->sampling->rule, &tile->posed);
}

static bool enter(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    if (!take_part(tile, posed)) return false;
    tile->has_blockers |= tile->surface.treatment.blocks;
    return tile->surface.treatment.blocks || !tile->sampling->only_blockers;
}

static bool is_cut_away(const gpi_surface *surface)
{
    if (surface->rule->plane_count == 0) return false;
    gp_box box = gpi_affine_box(&surface->to_frame, gpi_pose_bounds(&surface->posed->pose));
    for (uint32_t i = 0; i < surface->rule->plane_count; i++)
        if (gpi_box_side(box, surface->rule->planes[i]) < 0) return true;
    return false;
}

static bool aim(gpi_tile *tile, bool both_sides)
{
    const gpi_surface *surface = &tile->surface;
    gpi_rasterizer *cover = &tile->cover;
    cover->pose = &surface->posed->pose;
    cover->to_tile = gpi_affine_multiply(&tile->from_frame, &surface->to_frame);
    /* A tile's y runs down, which turns the frame's sense of rotation around. */
    cover->side = both_sides ? 0.0F : surface->reversed ? 1.0F : -1.0F;
    gp_box bounds = gpi_pose_bounds(cover->pose);
    return tile->kernels->aim(cover, &bounds);
}

static bool enter_triangles(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    if (!enter(visitor, posed) || is_cut_away(&tile->surface)) return false;
    bool is_plain = !tile->has_contacts && !tile->surface.treatment.tests_alpha &&
                    tile->sampling->rule.max_distance == INFINITY;
    tile->cover.decide = is_plain ? tile->decide_plainly : decide_fully;
    return aim(tile, tile->surface.treatment.double_sided);
}

static bool visit_triangles(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    tile->kernels->triangles(&tile->cover, elements, count);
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
    return sample_pixel(tile, tile->cover.width - 1, tile->cover.height - 1);
}

/* The samples from `low` to `high`, or all of them for NaN. */
static void sample_range(double low, double high, int32_t size, int32_t range[2])
{
    range[0] = (int32_t)ceil(gpi_clamp(low, 0, size));
    range[1] = (int32_t)(gpi_max(gpi_min(high, size - 1), -1) + 1) - 1;
}

/* Offers a point or a line at each sample that is within its radius along both axes. */
static void draw_mark(gpi_tile *tile, uint32_t element, double radius, const gp_plane *planes)
{
    const gpi_surface *surface = &tile->surface;
    const gp_camera *camera = surface->rule->frame.camera;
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
    int32_t rows[2], columns[2];
    sample_range(from.y + gpi_min(0, rise) - reach, from.y + gpi_max(0, rise) + reach,
                 tile->cover.height, rows);
    for (int32_t y = rows[0]; y <= rows[1]; y++) {
        double start = 0, end = run;
        if (fabs(rise) > 1) {
            start = run * gpi_clamp((y - reach - from.y) / rise, 0, 1);
            end = run * gpi_clamp((y + reach - from.y) / rise, 0, 1);
        }
        sample_range(from.x + gpi_min(start, end) - reach, from.x + gpi_max(start, end) + reach,
                     tile->cover.width, columns);
        for (int32_t x = columns[0]; x <= columns[1]; x++) {
            double last_rank = gpi_tie_limit(tile->ranks[gpi_tile_at(x, y)]);
            gpi_intersection intersection;
            if (tile->cover.depth_buffer[y][x] < INFINITY &&
                depth <= gpi_deepest_point_or_line(camera, radius, last_rank) &&
                gpi_intersect_point_or_line(surface, sample_pixel(tile, x, y), radius, element,
                                            corners, &intersection) &&
                intersection.rank <= last_rank)
                offer(tile, x, y, tile->part_key, &intersection);
        }
    }
}

static bool visit_marks(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    const gpi_view_space *frame = &tile->sampling->rule.frame;
    double radius = gpi_sampling_radius(tile->sampling, tile->surface.posed->pose.geometry);
    gp_plane planes[GPI_WINDOW_PLANES + 1] = {{{0, 0, 1}, -frame->nearest}};
    gpi_window_planes(frame->camera, tile->first, last_pixel(tile), radius + 1, planes + 1);
    for (uint32_t i = 0; i < count; i++) draw_mark(tile, elements[i], radius, planes);
    return true;
}

static void sweep_triangles(gpi_tile *tile,
                            bool (*enter_part)(gpi_visitor *, const gpi_posed_part *),
                            double farthest)
{
    tile->visitor = (gpi_visitor){.enter = enter_part,
                                  .visit = visit_triangles,
                                  .farthest = farthest,
                                  .whole_clusters = true};
    gpi_sampling_overlap(tile->sampling, tile->first, last_pixel(tile), GPI_TRIANGLES,
                         &tile->visitor);
    tile->kernels->finish(&tile->cover);
}

static bool enter_cut_solid(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    /* A part that lets the ray through still closes the solid that it shares with others. */
    take_part(tile, posed);
    if (!gpi_cap_may_fill(&tile->surface)) return false;
    bool is_joined = gpi_part_solid(posed->placement, posed->part) == GPI_SOLID_JOINED;
    uint64_t object = (uint64_t)posed->placement->id << 32 | posed->part->object;
    tile->solid_hash = gpi_hash(is_joined ? ~object : tile->part_key + 1);
    tile->by_parity = gpi_solid_is_by_parity(posed->placement, posed->part);
    return aim(tile, true);
}

static void count_crossing(gpi_tile *tile, uint32_t x, uint32_t y, uint32_t element,
                           const gp_vec3 corners[3])
{
    gpi_sheared_ray sight = sight_at(tile, x, y);
    gpi_intersection crossing;
    double start = gpi_cap_depth(&tile->sampling->rule, &sight);
    if (!gpi_cap_crosses(&tile->surface, &sight, start, element, corners, &crossing)) return;
    uint64_t hash = tile->solid_hash;
    if (tile->by_parity) tile->parities[gpi_tile_at(x, y)] ^= hash;
    else tile->windings[gpi_tile_at(x, y)] += crossing.back_face ? hash : -hash;
}

static void count_crossings(gpi_rasterizer *cover, const gpi_triangle_batch *batch,
                            uint32_t run_count)
{
    for_each_sample(cover, batch, run_count, count_crossing);
}

static void offer_caps(gpi_tile *tile)
{
    const gpi_sampling *sampling = tile->sampling;
    for (int32_t y = 0; y < tile->cover.height; y++) {
        for (int32_t x = 0; x < tile->cover.width; x++) {
            uint32_t at = gpi_tile_at(x, y);
            if (!(tile->windings[at] | tile->parities[at]) ||
                tile->cover.depth_buffer[y][x] == INFINITY)
                continue;
            gpi_sheared_ray sight = sight_at(tile, x, y);
            gpi_intersection cap;
            if (!gpi_cap_find(sampling->picker->accel, &sampling->rule, &sight, &cap) ||
                (sampling->only_blockers && !cap.blocks))
                continue;
            tile->has_blockers |= cap.blocks;
            offer(tile, x, y, gpi_part_ids_key(&sampling->part_ids, cap.placement, cap.part), &cap);
        }
    }
}

static void sweep(gpi_tile *tile)
{
    const gpi_sampling *sampling = tile->sampling;
    if (sampling->rule.cap) offer_caps(tile);
    sweep_triangles(tile, enter_triangles, farthest_wanted(tile));
    double radius = gpi_max(sampling->radii[0], sampling->radii[1]);
    if (radius < 0) return;
    double deepest =
        gpi_deepest_point_or_line(sampling->rule.frame.camera, radius, farthest_wanted(tile));
    tile->visitor = (gpi_visitor){.enter = enter,
                                  .visit = visit_marks,
                                  .farthest = gpi_min(deepest, sampling->rule.frame.farthest),
                                  .whole_clusters = true};
    gpi_sampling_overlap(sampling, tile->first, last_pixel(tile), GPI_POINTS_AND_LINES,
                         &tile->visitor);
}

/* Now that the nearest rank is known, the samples in doubt are offered everything again. */
static void settle_doubts(gpi_tile *tile)
{
    for (int32_t y = 0; y < tile->cover.height; y++) {
        for (int32_t x = 0; x < tile->cover.width; x++) {
            if (tile->in_doubt[gpi_tile_at(x, y)]) tile->keys[gpi_tile_at(x, y)] = GPI_NO_KEY;
            else tile->cover.depth_buffer[y][x] = INFINITY;
        }
    }
    sweep(tile);
}

static void drop_blockers(gpi_tile *tile)
{
    uint64_t last = GPI_NO_KEY;
    gpi_part_filter treatment = {0};
    for (uint32_t at = 0; at < gpi_tile_at(0, tile->cover.height); at++) {
        if (tile->keys[at] == GPI_NO_KEY) continue;
        if (tile->keys[at] >> 32 != last) {
            const gpi_part_ids_entry *entry;
            const gpi_part *part =
                gpi_part_ids_part(&tile->sampling->part_ids, tile->keys[at], &entry);
            gpi_part_filter_init(&tile->sampling->rule, entry->placement, part, &treatment);
            last = tile->keys[at] >> 32;
        }
        if (treatment.blocks) tile->keys[at] = GPI_NO_KEY;
    }
}

void gpi_tile_draw(gpi_tile *tile)
{
    if (tile->open_count == 0) return;
    if (tile->sampling->rule.cap) {
        memset(tile->windings, 0, gpi_tile_at(0, tile->cover.height) * sizeof *tile->windings);
        memset(tile->parities, 0, gpi_tile_at(0, tile->cover.height) * sizeof *tile->parities);
        tile->cover.decide = count_crossings;
        sweep_triangles(tile, enter_cut_solid, INFINITY);
    }
    sweep(tile);
    if (tile->has_doubts) settle_doubts(tile);
    if (tile->has_blockers) drop_blockers(tile);
}

static void clear_results(gpi_tile *tile, int32_t rows)
{
    uint32_t count = gpi_tile_at(0, rows);
    memset(tile->keys, 0xff, count * sizeof *tile->keys);
    memset(tile->in_doubt, false, count);
    for (uint32_t at = 0; at < count; at++) tile->ranks[at] = INFINITY;
    tile->hit_count = tile->change_count = 0;
    tile->has_blockers = tile->has_doubts = false;
}

void gpi_tile_begin(gpi_tile *tile, gp_vec2 first, uint32_t columns, uint32_t rows)
{
    const gp_camera *camera = tile->sampling->rule.frame.camera;
    gpi_rasterizer *cover = &tile->cover;
    if (tile->hit_count > 0) clear_results(tile, cover->height);
    int32_t width = cover->width = columns < GPI_TILE_WIDTH ? (int32_t)columns : GPI_TILE_WIDTH;
    int32_t height = cover->height = rows < GPI_TILE_HEIGHT ? (int32_t)rows : GPI_TILE_HEIGHT;
    tile->first = first;
    tile->open_count = (uint32_t)(width * height);

    /* The left and the top of a window are the functions that give a point's place in it. */
    gp_plane sides[GPI_WINDOW_PLANES];
    gpi_window_planes(camera, first, first, 0, sides);
    tile->from_frame = (gpi_affine){{sides[0], sides[2], {{0, 0, 1}, 0}}};

    for (int32_t x = 0; x < GPI_TILE_STRIDE; x++)
        cover->depth_buffer[0][x] = x < width ? -FLT_MAX : INFINITY;
    for (int32_t y = 1; y < height; y++)
        memcpy(cover->depth_buffer[y], cover->depth_buffer[0], sizeof *cover->depth_buffer);
    for (int32_t x = 0; x < width; x++) {
        gpi_sheared_ray sight = gpi_pixel_ray(camera, sample_pixel(tile, x, 0));
        tile->columns[x] = sight.x0 + sight.dx;
    }
    for (int32_t y = 0; y < height; y++) {
        gpi_sheared_ray sight = gpi_pixel_ray(camera, sample_pixel(tile, 0, y));
        tile->rows[y] = sight.y0 + sight.dy;
    }
}

gpi_tile *gpi_tile_create(const gpi_sampling *sampling, bool has_contacts)
{
    gp_picker *picker = sampling->picker;
    size_t size = sizeof(gpi_tile) + (has_contacts ? GPI_TILE_CELLS * sizeof(gpi_intersection) : 0);
    gpi_tile *tile = gpi_alloc(&picker->memory, 1, size);
    if (!tile) return NULL;
    tile->sampling = sampling;
    tile->kernels = GPI_CHOOSE_KERNEL(picker->isa, gpi_rasterizer_kernels);
    tile->decide_plainly = GPI_CHOOSE_KERNEL(picker->isa, gpi_resolve_opaque);
    tile->has_contacts = has_contacts;
    clear_results(tile, GPI_TILE_HEIGHT);
    memset(tile->columns, 0, sizeof tile->columns);
    tile->cover.batch_count = 0;
    tile->cover.orthographic = sampling->rule.frame.camera->orthographic;
    tile->cover.nearest = sampling->rule.frame.nearest;
    return tile;
}
