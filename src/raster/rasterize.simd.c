#include "raster/rasterize.h"

#include "hit/tie.h"

#include <float.h>

#define ROUNDING 0x1p-24F
/* A vertex that may be off by more samples than this is projected in double. */
#define GREATEST_SHIFT 0.25F
#define TIE_SHARE ((float)(1.01 * GPI_TIE_SHARE))

enum { ALL_LANES = (1 << GPI_WIDTH) - 1 };

static const float lane_numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};

/* One triangle in each lane. A sample is covered where a x + b y + c is not negative for the three
 * edges; the fourth such function, and `peak`, bound the nearness from above. */
typedef struct footprints {
    fw a[4], b[4], c[4], peak;
    fw slack; /* how far the fourth function is raised above its estimate */
    iw left, right, top, bottom;
} footprints;

/* Three corners or one, in the tile. */
typedef struct places {
    fw x[3], y[3], depth[3], nearness[3];
} places;

GPI_INLINE fw least3(const fw v[3])
{
    return fw_min(fw_min(v[0], v[1]), v[2]);
}

GPI_INLINE fw most3(const fw v[3])
{
    return fw_max(fw_max(v[0], v[1]), v[2]);
}

/* The first and last of `size` samples from `low` to `high`. NaN widens the range. */
GPI_INLINE void sample_range(fw low, fw high, int32_t size, iw *first, iw *last)
{
    low = fw_min(fw_max(low, fw_splat(0)), fw_splat((float)size));
    high = fw_max(fw_min(high, fw_splat((float)size - 1)), fw_splat(-1));
    iw below = __builtin_convertvector(low, iw);
    *first = below - (__builtin_convertvector(below, fw) < low);
    *last = __builtin_convertvector(high + 1, iw) - 1;
}

/* `point` is measured from the rasterizer's centre. */
GPI_INLINE void project(const gpi_rasterizer *raster, const fw point[3], places *to, int corner)
{
    fw image[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const float *row = raster->rows[i];
        fw sum = fw_madd(point[0], fw_splat(row[0]), fw_splat(row[3]));
        image[i] = fw_madd(point[2], fw_splat(row[2]), fw_madd(point[1], fw_splat(row[1]), sum));
    }
    fw factor = raster->orthographic ? fw_splat(1) : 1 / image[2];
    to->x[corner] = image[0] * factor;
    to->y[corner] = image[1] * factor;
    to->depth[corner] = image[2];
    to->nearness[corner] = raster->orthographic ? -image[2] : factor;
}

/* How far off a projected point may be, given its greatest coordinate and nearness. The last term
 * pays for the rounding of the edge functions too. */
GPI_INLINE fw place_shift(const gpi_rasterizer *raster, fw reach, fw peak)
{
    fw shift = fw_splat(raster->place_error);
    if (!raster->orthographic) shift = fw_madd(reach, fw_splat(raster->depth_error), shift) * peak;
    return fw_madd(reach + (float)GPI_TILE_WIDTH, fw_splat(32 * ROUNDING), shift);
}

GPI_INLINE fw nearness_error(const gpi_rasterizer *raster, fw peak)
{
    fw error = fw_splat(2 * raster->depth_error);
    return raster->orthographic ? error : error * peak * peak;
}

/* The most that any interval adds to a nearness of this magnitude. */
GPI_INLINE fw greatest_tie(const gpi_rasterizer *raster, fw magnitude)
{
    return (magnitude + raster->extent) * TIE_SHARE;
}

/* Whether points are far enough in front of the eye for place_shift to hold. */
GPI_INLINE iw is_ahead(const gpi_rasterizer *raster, fw depth)
{
    return depth > (raster->orthographic ? -FLT_MAX : 16 * raster->depth_error);
}

/* In a rectangle of samples, both ends included. */
GPI_INLINE bool has_farther_sample(const gpi_rasterizer *raster, float peak, int32_t left,
                                   int32_t right, int32_t top, int32_t bottom)
{
    for (int32_t x = left; x <= right; x += GPI_WIDTH) {
        fw lowest = fw_splat(INFINITY);
        for (int32_t y = top; y <= bottom; y++)
            lowest = fw_min(fw_load(&raster->depth_buffer[y][x]), lowest);
        if (iw_bits((lowest < peak) & (fw_load(lane_numbers) <= (float)(right - x)))) return true;
    }
    return false;
}

static bool box_may_show(const gpi_rasterizer *raster, gp_vec3 half)
{
    static const float signs[3][8] = {
        {-1, 1, -1, 1, -1, 1, -1, 1}, {-1, -1, 1, 1, -1, -1, 1, 1}, {-1, -1, -1, -1, 1, 1, 1, 1}};
    f4 extent = f4_splat(-INFINITY); /* -left, -top, right, bottom */
    float peak = -INFINITY;
    for (int first = 0; first < 8; first += GPI_WIDTH) {
        fw point[3] = {fw_load(signs[0] + first) * (float)half.x,
                       fw_load(signs[1] + first) * (float)half.y,
                       fw_load(signs[2] + first) * (float)half.z};
        places corner;
        project(raster, point, &corner, 0);
        fw x = corner.x[0], y = corner.y[0], nearness = corner.nearness[0];
        fw shift = place_shift(raster, fw_abs(x) + fw_abs(y), nearness);
        if (iw_bits(is_ahead(raster, corner.depth[0]) & (shift < FLT_MAX)) != ALL_LANES)
            return true;
        fw error = nearness_error(raster, nearness);
        nearness += error + greatest_tie(raster, fw_abs(nearness) + error);
        for (int i = 0; i < GPI_WIDTH; i++) {
            extent = f4_max(extent, (f4){-x[i], -y[i], x[i], y[i]} + shift[i]);
            peak = peak > nearness[i] ? peak : nearness[i];
        }
    }
    iw left, right, top, bottom;
    sample_range(fw_splat(-extent[0]), fw_splat(extent[2]), raster->width, &left, &right);
    sample_range(fw_splat(-extent[1]), fw_splat(extent[3]), raster->height, &top, &bottom);
    return has_farther_sample(raster, peak, left[0], right[0], top[0], bottom[0]);
}

static bool aim(gpi_rasterizer *raster, const gp_box *bounds)
{
    gp_vec3 middle = gpi_box_center(*bounds);
    raster->center[0] = (float)middle.x;
    raster->center[1] = (float)middle.y;
    raster->center[2] = (float)middle.z;
    gp_vec3 center = {raster->center[0], raster->center[1], raster->center[2]};
    gp_vec3 half = gpi_add(gpi_box_half(*bounds), gpi_abs(gpi_sub(middle, center)));
    /* The second term stands for the filter's own rounding, in double. */
    gp_vec3 size = gpi_add_scaled(half, gpi_abs(center), 0x1p-27);
    float errors[3];
    for (int i = 0; i < 3; i++) {
        gp_plane row = raster->to_tile.rows[i];
        double offset = gpi_plane_at(row, center);
        double greatest = gpi_dot(gpi_abs(row.normal), size) + fabs(offset);
        f4_store(raster->rows[i], (f4){(float)row.normal.x, (float)row.normal.y,
                                       (float)row.normal.z, (float)offset});
        errors[i] = greatest < 1e30 ? (float)greatest * (9 * ROUNDING) + 1e-30F : INFINITY;
    }
    raster->place_error = errors[0] > errors[1] ? errors[0] : errors[1];
    raster->depth_error = errors[2];
    return box_may_show(raster, half);
}

/* An edge function for where a lane's triangle may be under a ceiling. */
static void edge_under(const float ceiling[3], const footprints *all, int lane, float edge[3])
{
    const float own[3] = {all->a[3][lane], all->b[3][lane], all->c[3][lane]};
    const float greatest[3] = {GPI_TILE_STRIDE, GPI_TILE_HEIGHT, 1};
    float terms = 0;
    for (int i = 0; i < 3; i++) {
        edge[i] = ceiling[i] - own[i];
        terms += (fabsf(ceiling[i]) + fabsf(own[i])) * greatest[i];
    }
    edge[2] += 3 * all->slack[lane] + terms * (16 * ROUNDING);
    /* With any slope at all, a row that is wholly above the ceiling comes out empty. */
    if (edge[0] == 0) edge[0] = FLT_MIN;
}

GPI_INLINE void cut_rows(float a, float b, float c, fw y, fw *low, fw *high)
{
    fw crossing = fw_madd(y, fw_splat(b), fw_splat(c)) / -a;
    if (a > 0) *low = fw_max(crossing, *low);
    if (a < 0) *high = fw_min(crossing, *high);
}

/* Narrows each row of a wide triangle to where its edges and the ceilings let it be. */
static void find_spans(const gpi_rasterizer *raster, const footprints *all, int lane,
                       int32_t *firsts, int32_t *lasts)
{
    float cuts[GP_SECTION_PLANES][3];
    uint32_t cut_count = raster->ceilings.count;
    for (uint32_t i = 0; i < cut_count; i++)
        edge_under(raster->ceilings.functions[i], all, lane, cuts[i]);
    for (int32_t top = all->top[lane]; top <= all->bottom[lane]; top += GPI_WIDTH) {
        fw y = fw_load(lane_numbers) + (float)top;
        fw low = fw_splat((float)all->left[lane]), high = fw_splat((float)all->right[lane]);
        for (int i = 0; i < 3; i++)
            cut_rows(all->a[i][lane], all->b[i][lane], all->c[i][lane], y, &low, &high);
        for (uint32_t i = 0; i < cut_count; i++)
            cut_rows(cuts[i][0], cuts[i][1], cuts[i][2], y, &low, &high);
        iw first, last;
        sample_range(low, high, raster->width, &first, &last);
        memcpy(firsts + top, &first, sizeof first);
        memcpy(lasts + top, &last, sizeof last);
    }
}

GPI_INLINE gpi_sample_run *add_run(const gpi_rasterizer *raster, const fw values[4], fw peak,
                                   gpi_sample_run run, gpi_sample_run *end)
{
    iw shows = fw_min(values[3], peak) > fw_load(&raster->depth_buffer[run.y][run.x]);
    run.mask = (uint8_t)iw_bits(shows & (least3(values) >= 0));
    *end = run;
    return end + (run.mask != 0);
}

/* These append the runs of one lane's triangle at `end`, and return the new end. */
GPI_INLINE gpi_sample_run *scan_narrow(const gpi_rasterizer *raster, const footprints *all,
                                       int lane, uint8_t triangle, gpi_sample_run *end)
{
    int32_t x = all->left[lane], top = all->top[lane], bottom = all->bottom[lane];
    fw b[4], starts[4], values[4], peak = fw_splat(all->peak[lane]);
    fw xs = fw_load(lane_numbers) + (float)x, ys = fw_splat((float)top);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        starts[i] = fw_madd(fw_splat(all->a[i][lane]), xs, fw_splat(all->c[i][lane]));
        b[i] = fw_splat(all->b[i][lane]);
    }
    for (int32_t y = top; y <= bottom; y++, ys += 1) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) values[i] = fw_madd(b[i], ys, starts[i]);
        end = add_run(raster, values, peak, (gpi_sample_run){triangle, (uint8_t)x, (uint8_t)y, 0},
                      end);
    }
    return end;
}

/* A wide triangle is mostly hidden or not at all, so it pays to ask first. */
static gpi_sample_run *scan_wide(const gpi_rasterizer *raster, const footprints *all, int lane,
                                 uint8_t triangle, gpi_sample_run *end)
{
    int32_t top = all->top[lane], bottom = all->bottom[lane];
    if (!has_farther_sample(raster, all->peak[lane], all->left[lane], all->right[lane], top,
                            bottom))
        return end;
    int32_t firsts[GPI_TILE_HEIGHT + GPI_WIDTH], lasts[GPI_TILE_HEIGHT + GPI_WIDTH];
    find_spans(raster, all, lane, firsts, lasts);
    fw a[4], starts[4], values[4], peak = fw_splat(all->peak[lane]);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) a[i] = fw_splat(all->a[i][lane]);
    bool is_cut = raster->ceilings.count > 0;
    for (int32_t y = top; y <= bottom; y++) {
        if (is_cut && firsts[y] > lasts[y]) continue;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            starts[i] =
                fw_madd(fw_splat(all->b[i][lane]), fw_splat((float)y), fw_splat(all->c[i][lane]));
        int32_t x = firsts[y], last = lasts[y];
        do {
            fw xs = fw_load(lane_numbers) + (float)x;
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) values[i] = fw_madd(a[i], xs, starts[i]);
            end = add_run(raster, values, peak,
                          (gpi_sample_run){triangle, (uint8_t)x, (uint8_t)y, 0}, end);
            x += GPI_WIDTH;
        } while (x <= last);
    }
    return end;
}

/* Sets a function so that floats, over the tile, never give less than it has. */
static void set_function(footprints *all, int lane, int i, gp_vec3 function, double error)
{
    double greatest = gpi_dot(gpi_abs(function), (gp_vec3){GPI_TILE_STRIDE, GPI_TILE_HEIGHT, 1});
    bool usable = greatest + error < 1e30;
    all->a[i][lane] = usable ? (float)function.x : 0;
    all->b[i][lane] = usable ? (float)function.y : 0;
    all->c[i][lane] = usable ? (float)(function.z + error + greatest * (8 * ROUNDING)) : FLT_MAX;
}

/* For a triangle that floats cannot place, such as one that crosses the eye's plane: edge functions
 * from homogeneous coordinates (Olano and Greer 1997), in double. False when it cannot be hit. */
static bool set_up_precisely(const gpi_rasterizer *raster, uint32_t element, footprints *all,
                             int lane)
{
    uint32_t vertices[3];
    gpi_geometry_element(raster->pose->geometry, element, vertices);
    gp_vec3 corners[3], size = {0, 0, 0};
    double depths[3];
    gp_box extent = gpi_box_empty();
    for (int i = 0; i < 3; i++) {
        gp_vec3 at = gpi_affine_point(&raster->to_tile, gpi_pose_vertex(raster->pose, vertices[i]));
        if (!gpi_is_finite(at)) return false;
        depths[i] = at.z;
        if (raster->orthographic) at.z = 1;
        corners[i] = at;
        size = gpi_add(size, gpi_abs(at));
        extent = gpi_box_with(extent, (gp_vec3){at.x / at.z, at.y / at.z, depths[i]});
    }
    bool ahead = raster->orthographic || extent.min.z > 1e-9 * size.z;
    fw spread = fw_splat(ahead ? 1 : INFINITY);
    iw range[4];
    sample_range((float)extent.min.x - spread, (float)extent.max.x + spread, raster->width,
                 &range[0], &range[1]);
    sample_range((float)extent.min.y - spread, (float)extent.max.y + spread, raster->height,
                 &range[2], &range[3]);
    all->left[lane] = range[0][0];
    all->right[lane] = range[1][0];
    all->top[lane] = range[2][0];
    all->bottom[lane] = range[3][0];
    all->peak[lane] = FLT_MAX;
    all->slack[lane] = INFINITY;

    gp_vec3 edges[3], nearness = {0, 0, 0};
    for (int i = 0; i < 3; i++) edges[i] = gpi_cross(corners[(i + 1) % 3], corners[(i + 2) % 3]);
    double area = gpi_dot(corners[0], edges[0]);
    double error =
        1e-14 * (size.x + GPI_TILE_STRIDE * size.z) * (size.y + GPI_TILE_HEIGHT * size.z);
    /* Seen edge on, its sides are in doubt, and every sample goes to the filter. */
    double factor = fabs(area) > 16 * error * size.z ? 1 / area : NAN;
    if (factor * raster->side < 0) return false;
    double greatest_weight = raster->orthographic ? gpi_max(-extent.min.z, extent.max.z) : 1;
    for (int i = 0; i < 3; i++) {
        gp_vec3 edge = gpi_scale(edges[i], factor);
        double scale = 1 / gpi_largest(edge);
        set_function(all, lane, i, gpi_scale(edge, scale), error * fabs(factor) * scale);
        nearness = gpi_add_scaled(nearness, edge, raster->orthographic ? -depths[i] : 1);
    }
    double greatest = greatest_weight + gpi_largest(nearness) * (2 * GPI_TILE_STRIDE) * size.z;
    double tie = raster->orthographic ? (greatest_weight + raster->extent) * TIE_SHARE : 0;
    if (!raster->orthographic) nearness = gpi_scale(nearness, 1 + TIE_SHARE);
    set_function(all, lane, 3, nearness, 9 * error * fabs(factor) * greatest + tie + 1e-30);
    return all->left[lane] <= all->right[lane];
}

/* Settles, for all lanes at once, the specks whose bounds hold no more than two samples each way.
 */
GPI_INLINE iw misses_its_few_samples(const footprints *all)
{
    iw misses = (all->right - all->left < 2) & (all->bottom - all->top < 2);
    fw xs[2] = {__builtin_convertvector(all->left, fw), __builtin_convertvector(all->right, fw)};
    fw ys[2] = {__builtin_convertvector(all->top, fw), __builtin_convertvector(all->bottom, fw)};
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        fw values[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            values[i] =
                fw_madd(all->a[i], xs[corner & 1], fw_madd(all->b[i], ys[corner / 2], all->c[i]));
        misses &= least3(values) < 0;
    }
    return misses;
}

/* What a triangle's own interval may add to its nearness, given a bound on |a| + |b| below.
 * Moving the plane a x + b y + c by the rounding changes depths by a share of at most
 * (|a| + |b|) place_rounding + |c| depth_rounding. */
GPI_INLINE fw own_tie(const gpi_rasterizer *raster, fw slope, fw reach, fw peak)
{
    fw place = fw_splat(raster->place_rounding), depth = fw_splat(raster->depth_rounding);
    if (raster->orthographic) return fw_madd(slope, place, depth);
    return fw_madd(slope, fw_madd(reach, depth, place), peak * depth) * peak;
}

/* Returns the lanes that may cover a sample, and in `unplaced` those that floats cannot place. */
GPI_INLINE uint32_t set_up(const gpi_rasterizer *raster, const places *at, footprints *all,
                           uint32_t *unplaced)
{
    const fw *x = at->x, *y = at->y, *nearness = at->nearness;
    fw left = least3(x), right = most3(x), top = least3(y), bottom = most3(y);
    fw peak = most3(nearness);
    fw reach = fw_max(fw_max(right, -left), fw_max(bottom, -top));
    fw shift = place_shift(raster, reach, peak);
    fw area = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);
    /* No edge function changes by more than this when a point moves by `shift`. */
    fw margin = shift * fw_madd(shift, fw_splat(4), (right - left) + (bottom - top));
    iw placed =
        is_ahead(raster, least3(at->depth)) & (shift < GREATEST_SHIFT) & (fw_abs(area) < INFINITY);
    iw behind = most3(at->depth) + 2 * raster->depth_error < (float)raster->nearest;
    *unplaced = iw_bits(~(placed | behind));
    iw wanted = placed & ~behind & (area * raster->side >= -2 * margin);
    if (!iw_bits(wanted)) return 0;

    sample_range(left - shift, right + shift, raster->width, &all->left, &all->right);
    sample_range(top - shift, bottom + shift, raster->height, &all->top, &all->bottom);
    uint32_t lanes = iw_bits(wanted & (all->left <= all->right) & (all->top <= all->bottom));
    if (!lanes) return 0;

    iw sign = (iw)area & INT32_MIN;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        int from = (i + 1) % 3, to = (i + 2) % 3;
        all->a[i] = (fw)((iw)(y[from] - y[to]) ^ sign);
        all->b[i] = (fw)((iw)(x[to] - x[from]) ^ sign);
        all->c[i] = margin - fw_madd(all->a[i], x[from], all->b[i] * y[from]);
    }
    /* With no area these are NaN, and `peak` is the bound. */
    fw per_area = 1 / fw_abs(area), error = nearness_error(raster, peak);
    fw lowest = least3(nearness), extent = (right - left) + (bottom - top) + 4 * shift;
    fw slope =
        2 * (peak - lowest + 2 * error) * extent / fw_max(fw_abs(area) - 2 * margin, fw_splat(0));
    error += fw_min(own_tie(raster, slope, reach + 1, peak + error),
                    greatest_tie(raster, fw_max(peak, -lowest) + error));
    fw rise1 = (nearness[1] - nearness[0]) * per_area,
       rise2 = (nearness[2] - nearness[0]) * per_area;
    fw slack = fw_madd(fw_abs(rise1) + fw_abs(rise2), 8 * margin, error);
    all->a[3] = fw_madd(all->a[1], rise1, all->a[2] * rise2);
    all->b[3] = fw_madd(all->b[1], rise1, all->b[2] * rise2);
    all->c[3] = nearness[0] + slack - fw_madd(all->a[3], x[0], all->b[3] * y[0]);
    all->peak = peak + error;
    all->slack = slack;
    return lanes & ~iw_bits(misses_its_few_samples(all));
}

/* One corner of GPI_WIDTH triangles. */
GPI_INLINE void gather(const gpi_rasterizer *raster, const uint8_t *const *vertices, fw point[3])
{
    fw_load_points(vertices, point);
    for (int i = 0; i < 3; i++) point[i] -= raster->center[i];
}

GPI_INLINE void locate(const gpi_pose *pose, uint32_t index_size, gpi_triangle_batch *batch)
{
    const uint8_t *indices = pose->geometry->indices;
    gpi_stream posed = pose->posed;
    for (uint32_t i = 0, count = batch->count; i < count; i++) {
        size_t first = (size_t)batch->elements[i] * 3;
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++)
            batch->vertices[corner][i] =
                gpi_stream_at(posed, gpi_index_at(indices, index_size, first + corner));
        __builtin_prefetch(batch->vertices[i & 2][i]);
    }
}

static void deform(const gpi_pose *pose, gpi_triangle_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t numbers[3];
        gpi_geometry_element(pose->geometry, batch->elements[i], numbers);
        for (int corner = 0; corner < 3; corner++) {
            gpi_pose_deform(pose, numbers[corner], batch->deformed[corner][i]);
            batch->vertices[corner][i] = (const uint8_t *)batch->deformed[corner][i];
        }
    }
}

static void find_vertices(const gpi_pose *pose, gpi_triangle_batch *batch)
{
    if (!pose->posed.data) deform(pose, batch);
    else if (pose->geometry->index_size == 4) locate(pose, 4, batch);
    else if (pose->geometry->index_size == 2) locate(pose, 2, batch);
    else locate(pose, 0, batch);
    for (uint32_t i = batch->count; i % GPI_WIDTH; i++)
        for (int corner = 0; corner < 3; corner++)
            batch->vertices[corner][i] = batch->vertices[0][0];
}

static void draw(gpi_rasterizer *raster, const gpi_triangle_batch *batch)
{
    gpi_sample_run *end = raster->runs;
    for (uint32_t first = 0, count = batch->count; first < count; first += GPI_WIDTH) {
        places at;
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            fw point[3];
            gather(raster, batch->vertices[corner] + first, point);
            project(raster, point, &at, corner);
        }
        footprints all;
        uint32_t unplaced,
            used = count - first < GPI_WIDTH ? (1U << (count - first)) - 1 : ALL_LANES;
        uint32_t lanes = set_up(raster, &at, &all, &unplaced) & used;
        for (unplaced &= used; unplaced; unplaced &= unplaced - 1) {
            int lane = __builtin_ctz(unplaced);
            lanes |= (uint32_t)set_up_precisely(raster, batch->elements[first + lane], &all, lane)
                     << lane;
        }
        for (; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            uint8_t triangle = (uint8_t)(first + lane);
            end = all.right[lane] - all.left[lane] < GPI_WIDTH
                      ? scan_narrow(raster, &all, lane, triangle, end)
                      : scan_wide(raster, &all, lane, triangle, end);
            if (end - raster->runs < GPI_RUNS_HELD) continue;
            raster->resolve(raster, batch, (uint32_t)(end - raster->runs));
            end = raster->runs;
        }
    }
    if (end != raster->runs) raster->resolve(raster, batch, (uint32_t)(end - raster->runs));
}

/* Moves the newest batch and the one before it a stage on. */
static void advance(gpi_rasterizer *raster)
{
    uint32_t count = raster->batch_count;
    if (count > 0) find_vertices(raster->pose, &raster->batches[(count - 1) % GPI_BATCHES_HELD]);
    if (count > 1) draw(raster, &raster->batches[(count - 2) % GPI_BATCHES_HELD]);
}

static void triangles(gpi_rasterizer *raster, const uint32_t *elements, uint32_t count)
{
    const gpi_geometry *geometry = raster->pose->geometry;
    gpi_triangle_batch *batch = &raster->batches[raster->batch_count % GPI_BATCHES_HELD];
    batch->count = count;
    memcpy(batch->elements, elements, count * sizeof *elements);
    for (uint32_t i = 0; geometry->index_size && i < count; i++)
        __builtin_prefetch(geometry->indices + (size_t)elements[i] * 3 * geometry->index_size);
    advance(raster);
    raster->batch_count++;
}

static void finish(gpi_rasterizer *raster)
{
    if (raster->batch_count == 0) return;
    advance(raster);
    draw(raster, &raster->batches[(raster->batch_count - 1) % GPI_BATCHES_HELD]);
    raster->batch_count = 0;
}

static float least_nearness(const gpi_rasterizer *raster)
{
    fw lanes = fw_splat(INFINITY);
    for (int32_t y = 0; y < raster->height; y++)
        for (int32_t x = 0; x < raster->width; x += GPI_WIDTH)
            lanes = fw_min(lanes, fw_load(&raster->depth_buffer[y][x]));
    float lowest = INFINITY;
    for (int i = 0; i < GPI_WIDTH; i++) lowest = lowest < lanes[i] ? lowest : lanes[i];
    return lowest;
}

const gpi_rasterizer_calls GPI_KERNEL(gpi_rasterizer_kernels) = {aim, triangles, finish,
                                                                 least_nearness};
