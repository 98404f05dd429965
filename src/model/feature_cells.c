#include "model/feature_cells.h"

#include "geometry/texels.h"

/* An edge that lies along a texel's border is this far from it at most, and must not reach over. */
#define SLACK (1.0 / 256)

static const gpi_cell whole = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 3};

static void walk_corners(gpi_cell_walk *walk, uint32_t element)
{
    int64_t ids[3];
    gpi_corner_ids(walk->model, walk->set, walk->geometry, element, ids);
    if (ids[0] == ids[1] && ids[1] == ids[2]) {
        if (walk->wants(walk, ids[0])) walk->take(walk, ids[0], &whole);
        return;
    }
    uint32_t count = walk->geometry->corners;
    for (uint32_t i = 0; i < count; i++) {
        if (!walk->wants(walk, ids[i])) continue;
        gp_vec3 own = whole.corners[i];
        gpi_cell cell = {{own,
                          gpi_scale(gpi_add(own, whole.corners[(i + 1) % count]), 0.5),
                          {1.0 / 3, 1.0 / 3, 1.0 / 3},
                          gpi_scale(gpi_add(own, whole.corners[(i + 2) % 3]), 0.5)},
                         count == 3 ? 4 : 2};
        walk->take(walk, ids[i], &cell);
    }
}

/* Keeps where a coordinate, given at the element's vertices, is from `low` to `high`. */
static gpi_cell between(gpi_cell cell, gp_vec3 coordinate, double low, double high)
{
    for (int side = 0; side < 2; side++) {
        gpi_cell kept = {.count = 0};
        for (uint32_t i = 0; i < cell.count && kept.count + 2 <= GPI_CELL_CORNERS; i++) {
            gp_vec3 from = cell.corners[i], to = cell.corners[(i + 1) % cell.count];
            double start = gpi_dot(coordinate, from), end = gpi_dot(coordinate, to);
            start = side ? high - start : start - low;
            end = side ? high - end : end - low;
            if (start >= 0) kept.corners[kept.count++] = from;
            if ((start >= 0) != (end >= 0))
                kept.corners[kept.count++] =
                    gpi_add_scaled(from, gpi_sub(to, from), start / (start - end));
        }
        cell = kept;
    }
    return cell;
}

/* The first texel that a cell covers along a coordinate, and the one after its last. */
static gp_vec2 span_of(const gpi_cell *cell, gp_vec3 coordinate)
{
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < cell->count; i++) {
        low = gpi_min(low, gpi_dot(coordinate, cell->corners[i]));
        high = gpi_max(high, gpi_dot(coordinate, cell->corners[i]));
    }
    double first = floor(low + SLACK);
    return (gp_vec2){first, gpi_max(ceil(high - SLACK), first + 1)};
}

static size_t wrapped(int64_t texel, uint32_t size, uint32_t mode)
{
    return (uint64_t)texel < size ? (size_t)texel : gpi_wrap_texel((double)texel, size, mode);
}

/* Each run of texels with one id is a cell. */
static void walk_row(gpi_cell_walk *walk, const gpi_cell *strip, gp_vec3 across, size_t row,
                     uint32_t wrap)
{
    const gpi_features *set = walk->set;
    uint32_t width = set->pixels->width;
    gp_vec2 span = span_of(strip, across);
    int64_t first = (int64_t)span.x, end = (int64_t)span.y;
    walk->texels += (uint64_t)(end - first);
    for (int64_t x = first; x < end;) {
        int64_t start = x;
        uint32_t id = gpi_texel_feature(set, row * width + wrapped(x++, width, wrap));
        while (x < end && gpi_texel_feature(set, row * width + wrapped(x, width, wrap)) == id) x++;
        if (!walk->wants(walk, id)) continue;
        gpi_cell cell = between(*strip, across, start == first ? -INFINITY : (double)start,
                                x == end ? INFINITY : (double)x);
        if (cell.count) walk->take(walk, id, &cell);
    }
}

static bool walk_texels(gpi_cell_walk *walk, uint32_t element)
{
    const gp_texture_use *use = &walk->set->texture;
    const gp_pixels *pixels = walk->set->pixels;
    const gp_sampler *sampler =
        gp_model_sampler(walk->model, walk->model->textures[use->texture].sampler);
    uint32_t vertices[3];
    gp_vec2 uv[3];
    gpi_geometry_element(walk->geometry, element, vertices);
    for (int i = 0; i < 3; i++)
        uv[i] = gpi_texture_point(walk->geometry, walk->morph_weights, use, vertices,
                                  (const double[3]){i == 0, i == 1, i == 2});
    gp_vec3 across = gpi_scale((gp_vec3){uv[0].x, uv[1].x, uv[2].x}, pixels->width);
    gp_vec3 down = gpi_scale((gp_vec3){uv[0].y, uv[1].y, uv[2].y}, pixels->height);
    if (!gpi_is_finite(across) || !gpi_is_finite(down) ||
        gpi_largest(across) + gpi_largest(down) > 0x1p40)
        return false;
    gp_vec2 columns = span_of(&whole, across), rows = span_of(&whole, down);
    /* A row costs about as much as this many texels. A walk may read its texture a few times. */
    enum { ROW_COST = 32 };
    double most = 8.0 * pixels->height * (pixels->width + ROW_COST) +
                  1024.0 * walk->geometry->element_count + 0x1p20;
    if ((double)walk->texels + (columns.y - columns.x + ROW_COST) * (rows.y - rows.x) > most)
        return false;
    for (int64_t y = (int64_t)rows.x; y < (int64_t)rows.y; y++, walk->texels += ROW_COST) {
        gpi_cell strip = between(whole, down, y == (int64_t)rows.x ? -INFINITY : (double)y,
                                 y + 1 == (int64_t)rows.y ? INFINITY : (double)y + 1);
        if (strip.count)
            walk_row(walk, &strip, across,
                     wrapped(y, pixels->height, sampler ? sampler->wrap_t : 0),
                     sampler ? sampler->wrap_s : 0);
    }
    return true;
}

bool gpi_walk_cells(gpi_cell_walk *walk, uint32_t element)
{
    if (walk->set->texture.has_texture) return walk_texels(walk, element);
    walk_corners(walk, element);
    return true;
}
