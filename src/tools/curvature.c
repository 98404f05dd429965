/* The normals at two points of a plane, a sphere or a cylinder lean equally to the chord between
 * them, and on any smooth surface they nearly do. Where the curvature jumps, they do not. */
#include "tools/curvature.h"

#include "base/disjoint_set.h"
#include "geometry/components.h"

/* What quantization may cost a normal, in radians, and a position, as a share of the mesh. */
#define NORMAL_ERROR 0.01
#define POSITION_ERROR 0x1p-15

enum { MOST_FOLDED_FACETS = 4 };

typedef struct corner {
    float x, y, z;
} corner;

static gp_vec3 normal_at(const corner *normals, uint32_t side)
{
    return (gp_vec3){normals[side].x, normals[side].y, normals[side].z};
}

static corner unit_corner(gp_vec3 normal)
{
    normal = gpi_normalize(normal);
    return (corner){(float)normal.x, (float)normal.y, (float)normal.z};
}

static gp_vec3 file_normal(const gpi_geometry *geometry, uint32_t side)
{
    double xyz[4];
    gpi_accessor_element(geometry->normals, gpi_side_vertex(geometry, side), xyz);
    return (gp_vec3){xyz[0], xyz[1], xyz[2]};
}

static void read_normals(const gpi_geometry *geometry, corner *normals)
{
    for (uint32_t side = 3 * geometry->first_element; side < 3 * geometry->element_count; side++)
        normals[side] = unit_corner(file_normal(geometry, side));
}

/* How far apart the two triangles' normals are, at the end of the edge where they are closer. */
static double normal_gap(const corner *normals, const gpi_soft_edge *edge)
{
    double gaps[2];
    for (int k = 0; k < 2; k++)
        gaps[k] = gpi_length(gpi_sub(normal_at(normals, edge->sides[k]),
                                     normal_at(normals, gpi_side_next(edge->sides[!k]))));
    return gpi_min(gaps[0], gaps[1]);
}

/* Flat shading says nothing of the surface. */
static bool are_smooth(const gpi_facets *facets, const corner *normals)
{
    int64_t smooth = 0;
    for (uint32_t i = 0; i < facets->edge_count; i++) {
        const gpi_soft_edge *edge = &facets->edges[i];
        if (gpi_parts_facets(facets, edge))
            smooth += normal_gap(normals, edge) <= fabsf(edge->bend) / 2 ? 1 : -1;
    }
    return smooth > 0;
}

/* Normals that a modeller averaged lean on the planes, and so jump within facets. */
static bool are_exact(const gpi_facets *facets, const corner *normals, const float *jumps)
{
    double all = 0, planes = 0, leaning = 0, flat = 0, jumping = 0;
    for (uint32_t side = 0; side < 3 * facets->geometry->element_count; side++) {
        double area = facets->areas[side / 3];
        all += area;
        if (!gpi_facet_of(facets, side)->is_plane) continue;
        planes += area;
        gp_vec3 lean = gpi_sub(normal_at(normals, side), gpi_facets_normal(facets, side));
        if (!(gpi_length(lean) <= 1.5 * NORMAL_ERROR)) leaning += area;
    }
    for (uint32_t i = 0; i < facets->edge_count; i++) {
        const uint32_t *sides = facets->edges[i].sides;
        if (gpi_parts_facets(facets, &facets->edges[i])) continue;
        double area = fminf(facets->areas[sides[0] / 3], facets->areas[sides[1] / 3]);
        flat += area;
        if (fabsf(jumps[i]) > GPI_JUMP_LIMIT) jumping += area;
    }
    return leaning < 0.3 * planes + 0.01 * all && jumping <= 0.05 * flat;
}

/* The widest facet at a vertex all but decides its normal, so a wall stays flat to its border. */
static bool estimate_normals(const gpi_facets *facets, double size, corner *normals)
{
    const gpi_geometry *geometry = facets->geometry;
    uint32_t count = 3 * geometry->element_count;
    uint32_t *fans = GPI_NEW(geometry->memory, uint32_t, count);
    if (!fans) return false;
    for (uint32_t side = 0; side < count; side++) fans[side] = side;
    for (uint32_t i = 0; i < 2 * facets->edge_count; i++) {
        const uint32_t *sides = facets->edges[i / 2].sides;
        gpi_unite(fans, sides[i % 2], gpi_side_next(sides[!(i % 2)]));
    }
    memset(normals, 0, count * sizeof *normals);
    for (uint32_t side = 3 * geometry->first_element; side < count; side++) {
        gp_vec3 at = gpi_side_point(geometry, side);
        gp_vec3 out = gpi_normalize(gpi_sub(gpi_side_point(geometry, gpi_side_next(side)), at));
        gp_vec3 in = gpi_normalize(gpi_sub(gpi_side_point(geometry, gpi_side_opposite(side)), at));
        double width = gpi_facet_of(facets, side)->width / size + POSITION_ERROR;
        uint32_t fan = fans[side] = fans[fans[side]];
        gp_vec3 sum = gpi_add_scaled(normal_at(normals, fan), gpi_facets_normal(facets, side),
                                     gpi_length(gpi_sub(out, in)) * width * width * width);
        normals[fan] = (corner){(float)sum.x, (float)sum.y, (float)sum.z};
    }
    for (uint32_t side = 0; side < count; side++)
        normals[side] = unit_corner(normal_at(normals, fans[side]));
    gpi_free(fans);
    return true;
}

/* Near 0 between like facets that turn alike. Those of a cone do, though its curvature changes
 * along their edge, which a chord between their far ends would take for a jump. */
static double mismatch_at(const gpi_facets *facets, const corner *normals,
                          const gpi_soft_edge *edge)
{
    const uint32_t *sides = edge->sides;
    gp_vec3 middle =
        gpi_scale(gpi_add(normal_at(normals, sides[0]), normal_at(normals, sides[1])), 0.5);
    gp_vec3 before = gpi_sub(middle, normal_at(normals, gpi_side_opposite(sides[0])));
    gp_vec3 after = gpi_sub(normal_at(normals, gpi_side_opposite(sides[1])), middle);
    double own = gpi_facet_of(facets, sides[0])->width,
           other = gpi_facet_of(facets, sides[1])->width;
    return gpi_length(gpi_sub(after, before)) /
               (gpi_length(before) + gpi_length(after) + NORMAL_ERROR) +
           (own + other > 0 ? fabs(own - other) / (own + other) : 0);
}

/* Along the chord between the two corners that are not on the edge. */
static float jump_at(const gpi_facets *facets, const corner *normals, const gpi_soft_edge *edge,
                     double size, double error)
{
    if (normal_gap(normals, edge) > 4 * NORMAL_ERROR) return GPI_BROKEN_NORMALS;
    uint32_t from = gpi_side_opposite(edge->sides[0]), to = gpi_side_opposite(edge->sides[1]);
    gp_vec3 chord =
        gpi_sub(gpi_side_point(facets->geometry, to), gpi_side_point(facets->geometry, from));
    gp_vec3 start = normal_at(normals, from), end = normal_at(normals, to);
    gp_vec3 turn = gpi_sub(end, start);
    double across = 2.0 * (facets->areas[from / 3] + facets->areas[to / 3]) / edge->length;
    double scale = fabs(gpi_dot(turn, chord)) + gpi_length(turn) * across +
                   error * (across + 0.3 * gpi_length(chord)) + POSITION_ERROR * size;
    double jump = gpi_dot(gpi_add(start, end), chord) / scale;
    double most = gpi_min(mismatch_at(facets, normals, edge), 1);
    return isfinite(jump) && isfinite(most) ? (float)gpi_clamp(jump, -most, most) : 0;
}

/* With no normals, glTF shades a mesh flat. */
static bool looks_sharp(const gpi_geometry *geometry, const gpi_soft_edge *edge)
{
    if (!geometry->normals) return true;
    gp_vec3 own = file_normal(geometry, edge->sides[0]);
    gp_vec3 other = file_normal(geometry, gpi_side_next(edge->sides[1]));
    return gpi_length(gpi_sub(own, other)) > fabsf(edge->bend) / 2;
}

/* A few flat-shaded polygons that creases enclose are no curved surface, but the slopes of a low
 * roof, or a wall that turns a little. */
static bool break_at_folds(const gpi_facets *facets, float *jumps)
{
    uint32_t count = facets->geometry->element_count;
    uint32_t *roots = GPI_NEW(facets->geometry->memory, uint32_t, 2 * (size_t)count);
    if (!roots) return false;
    uint32_t *sizes = memset(roots + count, 0, count * sizeof *roots); /* in facets, by root */
    for (uint32_t i = 0; i < count; i++) roots[i] = i;
    const gpi_soft_edge *end = facets->edges + facets->edge_count;
    for (const gpi_soft_edge *edge = facets->edges; edge < end; edge++)
        gpi_unite(roots, edge->sides[0] / 3, edge->sides[1] / 3);
    for (uint32_t i = 0; i < count; i++) sizes[gpi_find_root(roots, i)] += facets->roots[i] == i;
    for (const gpi_soft_edge *edge = facets->edges; edge < end; edge++) {
        /* Two lone triangles may be one warped quad. */
        bool has_polygon = gpi_facet_of(facets, edge->sides[0])->triangles > 1 ||
                           gpi_facet_of(facets, edge->sides[1])->triangles > 1;
        if (has_polygon && fabsf(edge->bend) > GPI_VISIBLE_BEND &&
            sizes[gpi_find_root(roots, edge->sides[0] / 3)] <= MOST_FOLDED_FACETS &&
            looks_sharp(facets->geometry, edge))
            jumps[edge - facets->edges] = GPI_BROKEN_NORMALS;
    }
    gpi_free(roots);
    return true;
}

bool gpi_curvature_jumps(const gpi_facets *facets, float *jumps, bool *from_file)
{
    const gpi_geometry *geometry = facets->geometry;
    corner *normals = GPI_NEW_ZEROED(geometry->memory, corner, 3 * (size_t)geometry->element_count);
    if (!normals) return false;
    double size = 2 * gpi_largest(gpi_box_half(geometry->bounds));
    if (geometry->normals) read_normals(geometry, normals);
    *from_file = geometry->normals && are_smooth(facets, normals);
    for (uint32_t i = 0; *from_file && i < facets->edge_count; i++)
        jumps[i] = jump_at(facets, normals, &facets->edges[i], size, NORMAL_ERROR);
    *from_file = *from_file && are_exact(facets, normals, jumps);
    bool fits = *from_file || estimate_normals(facets, size, normals);
    for (uint32_t i = 0; fits && !*from_file && i < facets->edge_count; i++)
        jumps[i] = jump_at(facets, normals, &facets->edges[i], size, 2.5 * NORMAL_ERROR);
    gpi_free(normals);
    return fits && break_at_folds(facets, jumps);
}
