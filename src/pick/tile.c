#include "pick/tile.h"

#include "base/error.h"
#include "pick/cap.h"
#include "pick/clip.h"

#include <float.h>

#define TILE_OF(pointer, member) ((gpi_tile *)((char *)(pointer)-offsetof(gpi_tile, member)))

gp_status gpi_sampling_begin(gpi_sampling *sampling, gp_picker *picker, const gp_camera *camera,
                             gp_pick_options options, double point_size, double line_width,
                             gp_error *error)
{
    if (!(point_size >= 0 && line_width >= 0 && point_size + line_width < INFINITY))
        return GPI_FAIL_ARGUMENT(error, "point_size and line_width must be finite and at least 0");
    *sampling = (gpi_sampling){.picker = picker, .options = options, .radii = {-1, -1}};
    GPI_TRY(gpi_picker_begin(picker, camera, &sampling->options, &sampling->rule, error));
    if (gpi_max(camera->width, camera->height) > GPI_VIEWPORT_LIMIT)
        return gpi_fail(error, GP_ERROR_LIMIT, NULL, "the viewport is over %d pixels on a side",
                        GPI_VIEWPORT_LIMIT);
    if (sampling->rule.radius >= 0 && gpi_index_has_points_or_lines(picker->index)) {
        sampling->radii[0] = (point_size > 0 ? point_size : 3) / 2;
        sampling->radii[1] = (line_width > 0 ? line_width : 1) / 2;
    }
    return GP_OK;
}

void gpi_sampling_sweep(const gpi_sampling *sampling, gp_vec2 min, gp_vec2 max, gpi_shapes shapes,
                        gpi_visitor *visitor)
{
    double radius = shapes == GPI_TRIANGLES ? 0 : gpi_max(sampling->radii[0], sampling->radii[1]);
    if (radius < 0) return;
    double margin = radius + 0x1p-6; /* so that one sample, too, has a beam with an inside */
    gpi_beam beam = gpi_frame_beam(&sampling->rule.frame, (gp_vec2){min.x - margin, min.y - margin},
                                   (gp_vec2){max.x + margin, max.y + margin});
    visitor->shapes = shapes;
    gpi_index_sweep(sampling->picker->index, &beam, visitor);
}

static float bar_at(const gpi_tile *tile, double depth)
{
    if (tile->cover.orthographic) return (float)gpi_clamp(-depth, -FLT_MAX, FLT_MAX);
    return (float)(1 / gpi_max(depth, 1e-37));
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

GPI_INLINE bool is_hidden(const gpi_tile *tile, uint32_t at, double rank)
{
    return tile->states[at] && rank > gpi_tie_limit(tile->cells[at].rank);
}

GPI_INLINE void set_winner(gpi_tile *tile, uint32_t at, double nearest, const gpi_contact *winner)
{
    tile->states[at] = winner->blocks ? GPI_CELL_BLOCKED : GPI_CELL_PICKED;
    tile->cells[at] = (gpi_cell){nearest,      winner->rank,    winner->placement,
                                 winner->part, winner->element, (float)winner->point.z};
    if (tile->has_contacts) tile->contacts[at] = *winner;
}

static void break_tie(gpi_tile *tile, uint32_t at, const gpi_contact *contact)
{
    gpi_cell *cell = &tile->cells[at];
    gpi_nearest nearest = {.winner = {.placement = cell->placement,
                                      .part = cell->part,
                                      .element = cell->element,
                                      .rank = cell->winner_rank},
                           .rank = cell->rank,
                           .in_doubt = tile->states[at] & GPI_CELL_IN_DOUBT};
    gpi_nearest_offer(&nearest, contact);
    cell->rank = nearest.rank;
    if (nearest.winner.kind != GP_HIT_NONE) set_winner(tile, at, nearest.rank, contact);
    if (nearest.in_doubt) tile->states[at] |= GPI_CELL_IN_DOUBT;
    tile->has_doubts |= nearest.in_doubt;
}

GPI_INLINE bool wins_outright(const gpi_tile *tile, uint32_t at, double rank)
{
    return !tile->states[at] || gpi_tie_limit(rank) < tile->cells[at].rank;
}

/* Comes before the cell is set. */
GPI_INLINE void raise_bar(gpi_tile *tile, uint32_t x, uint32_t y, double rank)
{
    tile->cover.bars[y][x] = bar_at(tile, gpi_tie_limit(rank));
    tile->hit_count += !tile->states[y * GPI_TILE_WIDTH + x];
    tile->change_count++;
}

/* Takes a contact that the rule accepts and that is not hidden. */
static void offer(gpi_tile *tile, uint32_t x, uint32_t y, const gpi_contact *contact)
{
    uint32_t at = y * GPI_TILE_WIDTH + x;
    if (wins_outright(tile, at, contact->rank)) {
        raise_bar(tile, x, y, contact->rank);
        set_winner(tile, at, contact->rank, contact);
    } else {
        break_tie(tile, at, contact);
    }
}

GPI_INLINE gpi_sight sight_at(const gpi_tile *tile, uint32_t x, uint32_t y)
{
    return (gpi_sight){tile->columns[x].x0, tile->rows[y].y0, tile->columns[x].dx,
                       tile->rows[y].dy};
}

__attribute__((noinline)) static void test_fully(gpi_tile *tile, uint32_t x, uint32_t y,
                                                 uint32_t element, const gp_vec3 corners[3])
{
    gpi_sight sight = sight_at(tile, x, y);
    gpi_contact contact;
    if (gpi_surface_cross(&tile->surface, &sight, element, corners, &contact) &&
        !is_hidden(tile, y * GPI_TILE_WIDTH + x, contact.rank) &&
        gpi_surface_accepts(&tile->surface, &contact))
        offer(tile, x, y, &contact);
}

/* Most samples need no contact: only near, far and the side can refuse them, and nothing ties. */
GPI_INLINE void test_plainly(gpi_tile *tile, uint32_t x, uint32_t y, uint32_t element,
                             const gp_vec3 corners[3])
{
    const gpi_surface *surface = &tile->surface;
    const gpi_frame *frame = &surface->rule->frame;
    gpi_sight sight = sight_at(tile, x, y);
    double weights[3], factor, depth;
    uint32_t at = y * GPI_TILE_WIDTH + x;
    if (!gpi_crossing_depth(&sight, corners, weights, &factor, &depth)) return;
    if (depth >= frame->nearest && depth <= frame->farthest && wins_outright(tile, at, depth) &&
        (surface->treatment.double_sided || (factor < 0) == surface->reversed)) {
        raise_bar(tile, x, y, depth);
        tile->cells[at] = (gpi_cell){
            depth, depth, surface->posed->placement, surface->posed->part, element, (float)depth};
        tile->states[at] = GPI_CELL_PICKED;
    } else if (!is_hidden(tile, at, depth)) {
        test_fully(tile, x, y, element, corners);
    }
}

static void decide(gpi_cover *cover, uint32_t run_count)
{
    gpi_tile *tile = TILE_OF(cover, cover);
    const gpi_surface *surface = &tile->surface;
    bool is_plain = !tile->has_contacts && !surface->treatment.tests_alpha &&
                    !surface->treatment.blocks && surface->rule->plane_count == 0 &&
                    surface->rule->max_distance == INFINITY;
    for (const gpi_run *run = cover->runs, *end = run + run_count; run < end;) {
        uint32_t element = run->element;
        gp_vec3 corners[3];
        gpi_surface_corners(surface, element, corners);
        for (; run < end && run->element == element; run++) {
            for (uint32_t mask = run->mask; mask; mask &= mask - 1) {
                uint32_t x = run->x + (uint32_t)__builtin_ctz(mask);
                if (is_plain) test_plainly(tile, x, run->y, element, corners);
                else test_fully(tile, x, run->y, element, corners);
            }
        }
    }
}

static bool enter(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    return gpi_surface_init(&tile->surface, &tile->sampling->rule, posed) &&
           (tile->surface.treatment.blocks || !tile->sampling->only_blockers);
}

/* `facing` is 1 for front faces, -1 for back faces and 0 for both. */
static bool aim(gpi_tile *tile, float facing)
{
    const gpi_surface *surface = &tile->surface;
    gpi_cover *cover = &tile->cover;
    cover->pose = &surface->posed->pose;
    cover->to_tile = gpi_affine_multiply(&tile->from_frame, &surface->to_frame);
    /* A tile's y runs down, which turns the frame's sense of rotation around. */
    cover->side = surface->reversed ? facing : -facing;
    gp_box bounds = gpi_pose_bounds(cover->pose);
    return tile->kernels->aim(cover, &bounds);
}

static bool enter_triangles(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    return enter(visitor, posed) && aim(tile, tile->surface.treatment.double_sided ? 0 : 1);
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
    gp_vec2 from = gpi_frame_pixel(camera, seen.corners[0]);
    gp_vec2 to = gpi_frame_pixel(camera, seen.corners[seen.count - 1]);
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
            uint32_t at = y * GPI_TILE_WIDTH + x;
            double last_rank = tile->states[at] ? gpi_tie_limit(tile->cells[at].rank) : INFINITY;
            gpi_contact contact;
            if (tile->cover.bars[y][x] < INFINITY &&
                depth <= gpi_deepest_mark(camera, radius, last_rank) &&
                gpi_surface_approach(surface, sample_pixel(tile, x, y), radius, element, corners,
                                     &contact) &&
                contact.rank <= last_rank)
                offer(tile, x, y, &contact);
        }
    }
}

static bool visit_marks(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    const gpi_frame *frame = &tile->sampling->rule.frame;
    double radius = gpi_sampling_radius(tile->sampling, tile->surface.posed->pose.geometry);
    gp_plane planes[GPI_WINDOW_PLANES + 1] = {{{0, 0, 1}, -frame->nearest}};
    gpi_window_planes(frame->camera, tile->first, last_pixel(tile), radius + 1, planes + 1);
    for (uint32_t i = 0; i < count; i++) draw_mark(tile, elements[i], radius, planes);
    return true;
}

static void sweep_triangles(gpi_tile *tile,
                            bool (*enter_part)(gpi_visitor *, const gpi_posed_part *),
                            void (*take_runs)(gpi_cover *, uint32_t), double farthest)
{
    tile->cover.decide = take_runs;
    tile->visitor = (gpi_visitor){.enter = enter_part,
                                  .visit = visit_triangles,
                                  .farthest = farthest,
                                  .whole_clusters = true};
    gpi_sampling_sweep(tile->sampling, tile->first, last_pixel(tile), GPI_TRIANGLES,
                       &tile->visitor);
}

static bool enter_cut_solid(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_tile *tile = TILE_OF(visitor, visitor);
    return gpi_surface_init(&tile->surface, &tile->sampling->rule, posed) &&
           gpi_cap_may_fill(&tile->surface) && aim(tile, -1);
}

static void expect_caps(gpi_cover *cover, uint32_t run_count)
{
    bool *may_have_cap = TILE_OF(cover, cover)->may_have_cap;
    for (const gpi_run *run = cover->runs; run < cover->runs + run_count; run++)
        for (uint32_t mask = run->mask; mask; mask &= mask - 1)
            may_have_cap[run->y * GPI_TILE_WIDTH + run->x + __builtin_ctz(mask)] = true;
}

static void offer_caps(gpi_tile *tile)
{
    const gpi_sampling *sampling = tile->sampling;
    for (int32_t y = 0; y < tile->cover.height; y++) {
        for (int32_t x = 0; x < tile->cover.width; x++) {
            if (!tile->may_have_cap[y * GPI_TILE_WIDTH + x] || tile->cover.bars[y][x] == INFINITY)
                continue;
            gpi_sight sight = sight_at(tile, x, y);
            gpi_contact cap;
            if (gpi_cap_find(sampling->picker->index, &sampling->rule, &sight, &cap) &&
                (cap.blocks || !sampling->only_blockers))
                offer(tile, x, y, &cap);
        }
    }
}

static void sweep(gpi_tile *tile)
{
    const gpi_sampling *sampling = tile->sampling;
    if (sampling->rule.cap) offer_caps(tile);
    sweep_triangles(tile, enter_triangles, decide, farthest_wanted(tile));
    double radius = gpi_max(sampling->radii[0], sampling->radii[1]);
    if (radius < 0) return;
    double deepest = gpi_deepest_mark(sampling->rule.frame.camera, radius, farthest_wanted(tile));
    tile->visitor = (gpi_visitor){.enter = enter,
                                  .visit = visit_marks,
                                  .farthest = gpi_min(deepest, sampling->rule.frame.farthest),
                                  .whole_clusters = true};
    gpi_sampling_sweep(sampling, tile->first, last_pixel(tile), GPI_POINTS_AND_LINES,
                       &tile->visitor);
}

void gpi_tile_draw(gpi_tile *tile)
{
    if (tile->open_count == 0) return;
    if (tile->sampling->rule.cap) {
        memset(tile->may_have_cap, false, (size_t)tile->cover.height * GPI_TILE_WIDTH);
        sweep_triangles(tile, enter_cut_solid, expect_caps, INFINITY);
    }
    sweep(tile);
    if (!tile->has_doubts) return;
    /* Now that the nearest rank is known, the samples in doubt are offered everything again. */
    for (int32_t y = 0; y < tile->cover.height; y++) {
        for (int32_t x = 0; x < tile->cover.width; x++) {
            int32_t at = y * GPI_TILE_WIDTH + x;
            if (tile->states[at] & GPI_CELL_IN_DOUBT) {
                tile->states[at] = GPI_CELL_PICKED;
                tile->cells[at].placement = NULL;
            } else {
                tile->cover.bars[y][x] = INFINITY;
            }
        }
    }
    sweep(tile);
}

void gpi_tile_begin(gpi_tile *tile, gp_vec2 first, uint32_t columns, uint32_t rows)
{
    const gp_camera *camera = tile->sampling->rule.frame.camera;
    gpi_cover *cover = &tile->cover;
    int32_t width = cover->width = columns < GPI_TILE_WIDTH ? (int32_t)columns : GPI_TILE_WIDTH;
    int32_t height = cover->height = rows < GPI_TILE_HEIGHT ? (int32_t)rows : GPI_TILE_HEIGHT;
    tile->first = first;
    tile->open_count = (uint32_t)(width * height);
    tile->hit_count = tile->change_count = 0;
    tile->has_doubts = false;
    memset(tile->states, GPI_CELL_EMPTY, (size_t)height * GPI_TILE_WIDTH);

    /* The left and the top of a window are the functions that give a point's place in it. */
    gp_plane sides[GPI_WINDOW_PLANES];
    gpi_window_planes(camera, first, first, 0, sides);
    tile->from_frame = (gpi_affine){{sides[0], sides[2], {{0, 0, 1}, 0}}};

    for (int32_t x = 0; x < GPI_BAR_STRIDE; x++)
        cover->bars[0][x] = x < width ? -FLT_MAX : INFINITY;
    for (int32_t y = 1; y < height; y++)
        memcpy(cover->bars[y], cover->bars[0], sizeof *cover->bars);
    for (int32_t x = 0; x < width; x++)
        tile->columns[x] = gpi_pixel_sight(camera, sample_pixel(tile, x, 0));
    for (int32_t y = 0; y < height; y++)
        tile->rows[y] = gpi_pixel_sight(camera, sample_pixel(tile, 0, y));
}

gpi_tile *gpi_tile_create(const gpi_sampling *sampling, bool has_contacts)
{
    gp_picker *picker = sampling->picker;
    size_t size = sizeof(gpi_tile) + (has_contacts ? GPI_TILE_SIZE * sizeof(gpi_contact) : 0);
    gpi_tile *tile = gpi_alloc(&picker->memory, 1, size);
    if (!tile) return NULL;
    tile->sampling = sampling;
    tile->kernels = GPI_CHOOSE_KERNEL(picker->isa, gpi_cover_kernels);
    tile->has_contacts = has_contacts;
    tile->cover.orthographic = sampling->rule.frame.camera->orthographic;
    tile->cover.nearest = sampling->rule.frame.nearest;
    return tile;
}
