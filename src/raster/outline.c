#include "raster/outline.h"

#include "base/maths.h"

#include <string.h>

enum { MOST_BANDS = 1024, BANDS_PER_EDGE = 8 };

static uint32_t band_at(const gpi_outline *outline, double y)
{
    double band = (y - outline->min.y) * outline->bands_per_pixel;
    return (uint32_t)gpi_clamp(band, 0, outline->band_count - 1);
}

static gp_vec2 edge_end(const gpi_outline *outline, uint32_t edge)
{
    return outline->points[edge + 1 < outline->count ? edge + 1 : 0];
}

static void edge_bands(const gpi_outline *outline, uint32_t edge, uint32_t *first, uint32_t *last)
{
    double from = outline->points[edge].y, to = edge_end(outline, edge).y;
    *first = band_at(outline, gpi_min(from, to));
    *last = band_at(outline, gpi_max(from, to));
}

void gpi_bound_pixels(const gp_vec2 *points, uint32_t count, gp_vec2 *min, gp_vec2 *max)
{
    *min = *max = points[0];
    for (uint32_t i = 1; i < count; i++) {
        *min = (gp_vec2){gpi_min(min->x, points[i].x), gpi_min(min->y, points[i].y)};
        *max = (gp_vec2){gpi_max(max->x, points[i].x), gpi_max(max->y, points[i].y)};
    }
}

/* A zigzag gets fewer bands, so that its lists stay in proportion to its edges. */
static void choose_bands(gpi_outline *outline)
{
    double height = outline->max.y - outline->min.y, climb = 0;
    for (uint32_t i = 0; i < outline->count; i++)
        climb += fabs(edge_end(outline, i).y - outline->points[i].y);
    double affordable = height / climb * BANDS_PER_EDGE * outline->count;
    outline->band_count = (uint32_t)gpi_clamp(affordable, 1, MOST_BANDS);
    outline->bands_per_pixel = outline->band_count / height;
}

bool gpi_outline_init(gpi_outline *outline, gpi_memory *memory, const gp_vec2 *points,
                      uint32_t count, bool is_rectangle)
{
    *outline = (gpi_outline){.points = points, .count = count, .is_rectangle = is_rectangle};
    gpi_bound_pixels(points, count, &outline->min, &outline->max);
    choose_bands(outline);
    uint32_t *starts = GPI_NEW_ZEROED(memory, uint32_t, outline->band_count + 1);
    if (!starts) return false;
    uint32_t first, last;
    for (uint32_t edge = 0; edge < count; edge++)
        for (edge_bands(outline, edge, &first, &last); first <= last; first++) starts[first]++;
    for (uint32_t band = 0; band < outline->band_count; band++) starts[band + 1] += starts[band];
    uint32_t *edges = GPI_NEW(memory, uint32_t, starts[outline->band_count]);
    if (!edges) {
        gpi_free(starts);
        return false;
    }
    for (uint32_t edge = 0; edge < count; edge++)
        for (edge_bands(outline, edge, &first, &last); first <= last; first++)
            edges[--starts[first]] = edge;
    outline->band_starts = starts;
    outline->band_edges = edges;
    return true;
}

void gpi_outline_free(gpi_outline *outline)
{
    gpi_free(outline->band_starts);
    gpi_free(outline->band_edges);
}

/* Where an edge crosses a row; INFINITY when it does not. */
static double row_crossing(gp_vec2 from, gp_vec2 to, double y)
{
    if ((from.y > y) == (to.y > y)) return INFINITY;
    return from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
}

static bool bounds_hold(const gpi_outline *outline, gp_vec2 min, gp_vec2 max, double margin)
{
    return min.x - margin >= outline->min.x && max.x + margin <= outline->max.x &&
           min.y - margin >= outline->min.y && max.y + margin <= outline->max.y;
}

uint32_t gpi_outline_holds_row(const gpi_outline *outline, gp_vec2 first, uint32_t count,
                               bool *held)
{
    /* At first `held` marks where the row enters or leaves the shape. */
    memset(held, 0, count * sizeof *held);
    uint32_t band = band_at(outline, first.y), total = 0;
    for (uint32_t i = outline->band_starts[band]; i < outline->band_starts[band + 1]; i++) {
        uint32_t edge = outline->band_edges[i];
        double x = row_crossing(outline->points[edge], edge_end(outline, edge), first.y) - first.x;
        if (x <= count - 1) held[x > 0 ? (uint32_t)ceil(x) : 0] ^= true;
    }
    bool inside = false;
    for (uint32_t i = 0; i < count; i++) {
        gp_vec2 point = {first.x + i, first.y};
        inside ^= held[i];
        held[i] = outline->is_rectangle ? bounds_hold(outline, point, point, 0) : inside;
        total += held[i];
    }
    return total;
}

bool gpi_outline_holds(const gpi_outline *outline, gp_vec2 point)
{
    bool held;
    return gpi_outline_holds_row(outline, point, 1, &held);
}

/* Twice the signed area of a triangle. */
static double turn(gp_vec2 a, gp_vec2 b, gp_vec2 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static gp_vec2 between(gp_vec2 a, gp_vec2 b, double share)
{
    return (gp_vec2){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/* Finds the point of a segment that is nearest to `point`, and says whether it is in reach. */
static bool reaches(const gp_vec2 segment[2], gp_vec2 point, double radius, gp_vec2 *nearest)
{
    gp_vec2 from = segment[0];
    double dx = segment[1].x - from.x, dy = segment[1].y - from.y;
    double share = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy);
    *nearest = between(from, segment[1], gpi_clamp(share, 0, 1));
    dx = nearest->x - point.x;
    dy = nearest->y - point.y;
    return dx * dx + dy * dy <= radius * radius;
}

/* Whether an edge of the outline comes within `radius` of a side, and at which of its points. */
static bool edge_meets(const gp_vec2 edge[2], const gp_vec2 side[2], double radius, gp_vec2 *at)
{
    double start = turn(side[0], side[1], edge[0]), end = turn(side[0], side[1], edge[1]);
    if (start != end && start * end <= 0 &&
        turn(edge[0], edge[1], side[0]) * turn(edge[0], edge[1], side[1]) <= 0) {
        *at = between(edge[0], edge[1], start / (start - end));
        return true;
    }
    for (int i = 0; i < 2; i++) {
        if (reaches(edge, side[i], radius, at)) return true;
        if (reaches(side, edge[i], radius, at)) {
            *at = edge[i];
            return true;
        }
    }
    return false;
}

static bool border_meets(const gpi_outline *outline, const gp_vec2 *corners, uint32_t count,
                         double radius, gp_vec2 min, gp_vec2 max, gp_vec2 *at)
{
    uint32_t first = band_at(outline, min.y - radius), last = band_at(outline, max.y + radius);
    for (uint32_t i = outline->band_starts[first]; i < outline->band_starts[last + 1]; i++) {
        uint32_t number = outline->band_edges[i];
        const gp_vec2 edge[2] = {outline->points[number], edge_end(outline, number)};
        if (gpi_max(edge[0].x, edge[1].x) < min.x - radius ||
            gpi_min(edge[0].x, edge[1].x) > max.x + radius)
            continue;
        for (uint32_t corner = 0; corner < count; corner++) {
            const gp_vec2 side[2] = {corners[corner], corners[(corner + 1) % count]};
            if (edge_meets(edge, side, radius, at)) return true;
        }
    }
    return false;
}

static bool polygon_holds(const gp_vec2 *corners, uint32_t count, gp_vec2 point)
{
    bool inside = false;
    for (uint32_t i = 0; i < count; i++)
        inside ^= row_crossing(corners[i], corners[(i + 1) % count], point.y) <= point.x;
    return inside;
}

gpi_overlap gpi_outline_overlap(const gpi_outline *outline, const gp_vec2 *corners, uint32_t count,
                                double radius, gp_vec2 *witness)
{
    gp_vec2 min, max, middle = {0, 0};
    gpi_bound_pixels(corners, count, &min, &max);
    if (!bounds_hold(outline, max, min, -radius)) return GPI_APART;
    for (uint32_t i = 0; i < count; i++)
        middle = (gp_vec2){middle.x + corners[i].x / count, middle.y + corners[i].y / count};
    bool within = outline->is_rectangle && bounds_hold(outline, min, max, radius);
    if (!within) {
        bool holds_middle = gpi_outline_holds(outline, middle);
        if (border_meets(outline, corners, count, radius, min, max, witness)) {
            if (holds_middle) *witness = middle;
            return GPI_TOUCHING;
        }
        /* The borders do not meet, so one point says whether either is all inside the other. */
        *witness = outline->points[0];
        if (count > 2 && polygon_holds(corners, count, *witness)) return GPI_TOUCHING;
        if (!holds_middle) return GPI_APART;
    }
    *witness = middle;
    return GPI_WITHIN;
}
