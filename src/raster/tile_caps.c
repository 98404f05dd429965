/* A sample's cap is that of the solid which holds the ray's entry, and which the ray leaves first.
 * So the ways out of each solid are depth-tested in floats against the best so far, and crossings
 * are counted only at the samples that pass. Solids that end nearest go first. */
#include "raster/tile_caps.h"

#include "hit/cap.h"

#include <stdlib.h>

#define CAPS_OF(pointer, member)                                                                   \
    ((gpi_tile_caps *)((char *)(pointer)-offsetof(gpi_tile_caps, member)))

/* A part of a solid that the section cuts. */
typedef struct cut_part {
    gpi_posed_part posed;
    uint64_t key;
    gpi_solid_id solid;
    double farthest;   /* of the solid's box */
    size_t first, end; /* in `elements` */
    const gpi_cap_gaps *gaps;
    bool can_hit, blocks;
} cut_part;

typedef struct way_out {
    gpi_interval interval;
    const cut_part *part;
    uint32_t at, element;
} way_out;

typedef struct sample {
    double entry; /* the depth of a cap here, or INFINITY */
    gpi_tie tie;
    const cut_part *part; /* the winner's, or NULL */
    uint32_t element;
    int32_t winding; /* of the solid at hand */
} sample;

struct gpi_tile_caps {
    gpi_tile *tile;
    gpi_memory *memory;
    gpi_visitor visitor;
    cut_part *parts;
    uint32_t *elements;
    size_t part_count, element_count;
    bool out_of_memory; /* each sample then casts a ray */

    /* The solid at hand. */
    const cut_part *part;
    gpi_surface surface;
    gpi_rounding rounding;
    bool by_parity;
    int32_t spans[GPI_TILE_HEIGHT][2]; /* each row's first and last entry in the solid's box */
    way_out *exits;
    size_t exit_count;
    uint32_t candidate_count;
    uint16_t candidates[GPI_TILE_SIZE];

    bool has_samples;       /* the rest is set */
    gpi_rasterizer nearest; /* holds the nearest way out of the solids so far */
    gpi_rasterizer counter; /* open at the candidates */
    bool is_set[GPI_TILE_CELLS];
    sample samples[GPI_TILE_CELLS];
};

/* A function of a sample's x and y, as (x, y, 1) dotted with it. */
typedef gp_vec3 linear;

/* Narrows the spans to where each function is not negative, and adds them to `spans`. */
static bool add_spans(gpi_tile_caps *caps, const linear *functions, uint32_t count)
{
    const gpi_rasterizer *raster = &caps->tile->raster;
    double last = raster->width - 1;
    bool any = false;
    for (int32_t y = 0; y < raster->height; y++) {
        gpi_span kept = {0, 1};
        for (uint32_t i = 0; i < count; i++) {
            double start = functions[i].y * y + functions[i].z;
            gpi_span_cut(&kept, start, start + functions[i].x * last);
        }
        if (!(kept.from <= kept.to)) continue;
        caps->spans[y][0] = (int32_t)gpi_min(kept.from * last, caps->spans[y][0]);
        caps->spans[y][1] = (int32_t)gpi_max(kept.to * last + 1, caps->spans[y][1]);
        any = true;
    }
    return any;
}

/* Adds the samples whose rays meet a section plane within six sides. */
static bool add_plane_spans(gpi_tile_caps *caps, gp_plane plane, const gp_plane sides[6])
{
    const gpi_tile *tile = caps->tile;
    gpi_sheared_ray rays[3];
    gpi_tile_basis_rays(tile, rays);
    linear functions[6];
    uint32_t count = 0;
    for (int side = 0; side < 6; side++) {
        /* The side's value where the ray meets the plane, times the plane's slope along it. */
        double values[3];
        for (int i = 0; i < 3; i++) {
            gp_vec3 start = gpi_sheared_ray_point(&rays[i], 0), along = {rays[i].dx, rays[i].dy, 1};
            values[i] = gpi_plane_at(sides[side], start) * gpi_dot(plane.normal, along) -
                        gpi_dot(sides[side].normal, along) * gpi_plane_at(plane, start);
        }
        double across = values[1] - values[0], down = values[2] - values[0];
        if (values[0] + gpi_max(across, 0) + gpi_max(down, 0) < 0) return false;
        if (values[0] + gpi_min(across, 0) + gpi_min(down, 0) < 0)
            functions[count++] = gpi_tile_function(values);
    }
    return add_spans(caps, functions, count);
}

/* False when no sample's entry can lie in the solid of `surface`. */
static bool find_spans(gpi_tile_caps *caps)
{
    for (int32_t y = 0; y < GPI_TILE_HEIGHT; y++) {
        caps->spans[y][0] = GPI_TILE_WIDTH;
        caps->spans[y][1] = -1;
    }
    gp_box box;
    gpi_affine to_local;
    if (!gpi_solid_bounds(caps->surface.posed, &box) ||
        !gpi_affine_invert(&caps->surface.to_view, &to_local))
        return add_spans(caps, NULL, 0);
    double margin = 1e-5 * (gpi_largest(box.min) + gpi_largest(box.max)) +
                    1e-12 * gpi_largest(gpi_affine_origin(&to_local));
    const double low[] = {box.min.x, box.min.y, box.min.z},
                 high[] = {box.max.x, box.max.y, box.max.z};
    gp_plane sides[6];
    for (int i = 0; i < 3; i++) {
        gp_plane row = to_local.rows[i];
        sides[i] = (gp_plane){row.normal, row.offset - low[i] + margin};
        sides[i + 3] = (gp_plane){gpi_scale(row.normal, -1), high[i] - row.offset + margin};
    }
    const gpi_hit_filter *filter = caps->surface.filter;
    bool any = false;
    for (uint32_t i = 0; i < filter->plane_count; i++)
        any |= add_plane_spans(caps, filter->planes[i], sides);
    return any;
}

static bool collect_part(gpi_visitor *visitor, const gpi_posed_part *posed)
{
    gpi_tile_caps *caps = CAPS_OF(visitor, visitor);
    const gpi_sampling *sampling = caps->tile->sampling;
    /* A part that lets the ray through still closes the solid that it shares with others. */
    bool can_hit = gpi_surface_init(&caps->surface, &sampling->filter, posed) &&
                   !gpi_cap_is_open(&caps->surface.part_filter.resolved);
    if (!gpi_cap_may_fill(&caps->surface) || caps->out_of_memory) return false;
    caps->out_of_memory = !GPI_RESERVE(caps->memory, caps->parts, caps->part_count + 1);
    if (caps->out_of_memory) return false;
    gp_box box;
    bool has_box = gpi_solid_bounds(posed, &box);
    double farthest = has_box ? gpi_affine_box(&caps->surface.to_view, box).max.z : INFINITY;
    caps->parts[caps->part_count++] =
        (cut_part){.posed = *posed,
                   .key = gpi_part_ids_key(&sampling->part_ids, posed->placement, posed->part),
                   .solid = gpi_solid_id_of(posed),
                   .farthest = gpi_min(farthest, INFINITY),
                   .first = caps->element_count,
                   .end = caps->element_count,
                   .gaps = gpi_part_gaps(posed->part),
                   .can_hit = can_hit,
                   .blocks = can_hit && caps->surface.part_filter.blocks};
    return true;
}

static bool collect_elements(gpi_visitor *visitor, const uint32_t *elements, uint32_t count)
{
    gpi_tile_caps *caps = CAPS_OF(visitor, visitor);
    caps->out_of_memory |= !GPI_RESERVE(caps->memory, caps->elements, caps->element_count + count);
    if (caps->out_of_memory) return false;
    cut_part *part = &caps->parts[caps->part_count - 1];
    for (uint32_t i = 0; i < count; i++)
        if (!gpi_is_gap(part->gaps, elements[i])) caps->elements[part->end++] = elements[i];
    caps->element_count = part->end;
    return true;
}

static int nearer_solid_first(const void *left, const void *right)
{
    const cut_part *a = left, *b = right;
    if (a->farthest != b->farthest) return a->farthest < b->farthest ? -1 : 1;
    return gpi_solid_id_compare(a->solid, b->solid);
}

static void add_candidate(gpi_tile_caps *caps, uint32_t x, uint32_t y)
{
    uint32_t at = gpi_tile_at(x, y);
    sample *held = &caps->samples[at];
    if (!caps->is_set[at]) {
        gpi_sheared_ray ray = gpi_tile_ray(caps->tile, x, y);
        *held = (sample){.entry = gpi_cap_depth(caps->surface.filter, &ray),
                         .tie = gpi_tie_start(INFINITY)};
        caps->is_set[at] = true;
    }
    if (held->entry == INFINITY || caps->counter.depth_buffer[y][x] < INFINITY) return;
    caps->counter.depth_buffer[y][x] = -FLT_MAX;
    held->winding = 0;
    caps->candidates[caps->candidate_count++] = (uint16_t)at;
}

static void add_candidates(gpi_rasterizer *raster, const gpi_triangle_batch *batch,
                           uint32_t run_count)
{
    (void)batch;
    gpi_tile_caps *caps = CAPS_OF(raster, nearest);
    for (const gpi_sample_run *run = raster->runs; run < raster->runs + run_count; run++) {
        const int32_t *span = caps->spans[run->y];
        if (run->x > span[1] || run->x + 8 <= span[0]) continue;
        for (uint32_t mask = run->mask; mask; mask &= mask - 1) {
            int32_t x = run->x + __builtin_ctz(mask);
            if (x >= span[0] && x <= span[1]) add_candidate(caps, (uint32_t)x, run->y);
        }
    }
}

static void count_crossing(gpi_rasterizer *raster, uint32_t x, uint32_t y,
                           const gpi_view_triangle *triangle)
{
    gpi_tile_caps *caps = CAPS_OF(raster, counter);
    uint32_t at = gpi_tile_at(x, y);
    sample *held = &caps->samples[at];
    gpi_sheared_ray ray = gpi_tile_ray(caps->tile, x, y);
    gpi_crossing crossing;
    if (!gpi_cap_crosses(&caps->surface, &ray, held->entry, triangle, &crossing)) return;
    held->winding = gpi_winding_after(held->winding, caps->by_parity, crossing.back_face);
    if (!caps->part->can_hit || !(crossing.back_face || caps->by_parity)) return;
    if ((caps->exit_count + 1) * sizeof *caps->exits > gpi_block_size(caps->exits))
        caps->out_of_memory |= !GPI_RESERVE(caps->memory, caps->exits, caps->exit_count + 1);
    if (caps->out_of_memory) return;
    caps->exits[caps->exit_count++] =
        (way_out){crossing.interval, caps->part, at, triangle->element};
}

static void count_crossings(gpi_rasterizer *raster, const gpi_triangle_batch *batch,
                            uint32_t run_count)
{
    gpi_tile_caps *caps = CAPS_OF(raster, counter);
    gpi_for_each_sample(raster, &caps->surface, &caps->rounding, batch, run_count, count_crossing);
}

static void take_part(gpi_tile_caps *caps, const cut_part *part)
{
    if (caps->part == part) return;
    caps->part = part;
    gpi_surface_init(&caps->surface, &caps->tile->sampling->filter, &part->posed);
    caps->by_parity = gpi_solid_is_by_parity(part->posed.part);
}

static void draw_part(gpi_tile_caps *caps, gpi_rasterizer *raster, gpi_faces faces)
{
    const gpi_tile *tile = caps->tile;
    if (!gpi_tile_aim(tile, raster, &caps->surface, faces, &caps->rounding)) return;
    for (size_t at = caps->part->first, end = caps->part->end; at < end; at += GPI_BATCH)
        tile->kernels->triangles(raster, caps->elements + at,
                                 end - at < GPI_BATCH ? (uint32_t)(end - at) : GPI_BATCH);
    tile->kernels->finish(raster);
}

static gpi_intersection identify(const cut_part *part, uint32_t element)
{
    return (gpi_intersection){.placement = part->posed.placement,
                              .part = part->posed.part,
                              .element = element,
                              .blocks = part->blocks};
}

static void offer_exit(gpi_tile_caps *caps, const way_out *way)
{
    const cut_part *part = way->part;
    sample *held = &caps->samples[way->at];
    bool is_later = false;
    if (held->part) {
        gpi_intersection offered = identify(part, way->element);
        gpi_intersection winner = identify(held->part, held->element);
        is_later = gpi_intersection_is_later(&offered, &winner);
    }
    if (gpi_tie_offer(&held->tie, way->interval, is_later)) {
        held->part = part;
        held->element = way->element;
    }
    caps->nearest.depth_buffer[way->at / GPI_TILE_STRIDE][way->at % GPI_TILE_STRIDE] =
        gpi_tile_nearness(caps->tile, held->tie.least.back);
}

static void set_samples(gpi_tile_caps *caps)
{
    const gpi_rasterizer *from = &caps->tile->raster;
    caps->has_samples = true;
    gpi_rasterizer *both[] = {&caps->nearest, &caps->counter};
    for (int i = 0; i < 2; i++) {
        both[i]->width = from->width;
        both[i]->height = from->height;
        both[i]->orthographic = from->orthographic;
        both[i]->nearest = from->nearest;
        both[i]->ceilings = from->ceilings;
    }
    memcpy(caps->nearest.depth_buffer, from->depth_buffer, sizeof from->depth_buffer);
    memset(caps->is_set, false, sizeof caps->is_set);
}

static void draw_solid(gpi_tile_caps *caps, const cut_part *first, const cut_part *end)
{
    take_part(caps, first);
    if (!find_spans(caps)) return;
    if (!caps->has_samples) set_samples(caps);
    caps->candidate_count = 0;
    caps->exit_count = 0;
    for (const cut_part *part = first; part < end; part++) {
        if (!part->can_hit) continue;
        take_part(caps, part);
        draw_part(caps, &caps->nearest, caps->by_parity ? GPI_BOTH_FACES : GPI_BACK_FACES);
    }
    for (const cut_part *part = first; caps->candidate_count && part < end; part++) {
        take_part(caps, part);
        draw_part(caps, &caps->counter, GPI_BOTH_FACES);
    }
    for (size_t i = 0; i < caps->exit_count; i++)
        if (caps->samples[caps->exits[i].at].winding > 0) offer_exit(caps, &caps->exits[i]);
    for (uint32_t i = 0; i < caps->candidate_count; i++) {
        uint32_t at = caps->candidates[i];
        caps->counter.depth_buffer[at / GPI_TILE_STRIDE][at % GPI_TILE_STRIDE] = INFINITY;
    }
}

void gpi_tile_caps_find(gpi_tile_caps *caps)
{
    caps->part_count = caps->element_count = 0;
    caps->out_of_memory = caps->has_samples = false;
    caps->part = NULL;
    caps->visitor = (gpi_visitor){.enter = collect_part,
                                  .visit = collect_elements,
                                  .farthest = INFINITY,
                                  .whole_clusters = true};
    gpi_tile_overlap(caps->tile, GPI_TRIANGLES, &caps->visitor);
    if (caps->part_count == 0) return;
    qsort(caps->parts, caps->part_count, sizeof *caps->parts, nearer_solid_first);
    const cut_part *first = caps->parts, *last = first + caps->part_count;
    for (const cut_part *end = first; first < last && !caps->out_of_memory; first = end) {
        while (end < last && nearer_solid_first(first, end) == 0) end++;
        draw_solid(caps, first, end);
    }
}

static void offer_cap(gpi_tile_caps *caps, uint32_t x, uint32_t y)
{
    gpi_tile *tile = caps->tile;
    const gpi_sampling *sampling = tile->sampling;
    const sample *held = &caps->samples[gpi_tile_at(x, y)];
    gpi_sheared_ray ray = gpi_tile_ray(tile, x, y);
    gpi_intersection cap;
    uint64_t key = 0;
    if (caps->out_of_memory || held->tie.in_doubt) {
        if (!gpi_cap_find(sampling->picker->accel, &sampling->filter, &ray, &cap)) return;
        key = gpi_part_ids_key(&sampling->part_ids, cap.placement, cap.part);
    } else {
        if (!held->part) return;
        cap = identify(held->part, held->element);
        key = held->part->key;
        gpi_cap_place(&sampling->filter, &ray, &cap);
    }
    if (sampling->only_blockers && !cap.blocks) return;
    tile->has_blockers |= cap.blocks;
    gpi_tile_take(tile, x, y, key, &cap);
}

void gpi_tile_caps_offer(gpi_tile_caps *caps)
{
    const gpi_rasterizer *raster = &caps->tile->raster;
    if (!caps->has_samples && !caps->out_of_memory) return;
    for (int32_t y = 0; y < raster->height; y++)
        for (int32_t x = 0; x < raster->width; x++)
            if ((caps->out_of_memory || caps->is_set[gpi_tile_at(x, y)]) &&
                raster->depth_buffer[y][x] < INFINITY)
                offer_cap(caps, (uint32_t)x, (uint32_t)y);
}

gpi_tile_caps *gpi_tile_caps_create(gpi_tile *tile)
{
    gpi_memory *memory = &tile->sampling->picker->memory;
    gpi_tile_caps *caps = GPI_NEW(memory, gpi_tile_caps, 1);
    if (!caps) return NULL;
    memset(caps, 0, offsetof(gpi_tile_caps, candidates));
    caps->tile = tile;
    caps->memory = memory;
    caps->nearest.resolve = add_candidates;
    caps->counter.resolve = count_crossings;
    caps->nearest.batch_count = caps->counter.batch_count = 0;
    for (int32_t y = 0; y < GPI_TILE_HEIGHT; y++)
        for (int32_t x = 0; x < GPI_TILE_STRIDE; x++) caps->counter.depth_buffer[y][x] = INFINITY;
    return caps;
}

void gpi_tile_caps_destroy(gpi_tile_caps *caps)
{
    if (!caps) return;
    gpi_free(caps->parts);
    gpi_free(caps->elements);
    gpi_free(caps->exits);
    gpi_free(caps);
}
