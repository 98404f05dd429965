/* Which parts are closed solids. A surface is closed when an even number of triangles meet at each
 * edge, and wound one way when each edge is run through as often forward as back. Hashes of the
 * edges then cancel out, which needs no table, and adds up over the primitives of a mesh.
 * Where edges meet in T-junctions, an integral along them cancels instead, or hashes of their
 * ends and directions. */
#include "geometry/solid.h"
#include "geometry/weld.h"

enum {
    MANY_SHELLS = 32,
    MOST_MISMATCHED = 1 << 17 /* triangles; a larger open mesh is spared the last test */
};

typedef struct shell {
    gpi_edge_hashes border;
    double volume;     /* six times over */
    gp_vec3 area;      /* the sum of the triangles' normals, twice over */
    double surface;    /* the sum of those normals' absolute components */
    uint32_t closings; /* how often the triangles so far were closed */
} shell;

/* Both hashes are zero for an edge of no length, and neither cancels along a loop. */
void gpi_hash_edges(gpi_edge_hashes *border, const gpi_geometry *geometry, uint32_t element,
                    double size)
{
    uint32_t vertices[3];
    uint64_t keys[3];
    gpi_geometry_element(geometry, element, vertices);
    for (int i = 0; i < 3; i++) keys[i] = gpi_weld_key(geometry, vertices[i], size);
    for (int i = 0; i < 3; i++) {
        uint64_t from = keys[i], to = keys[(i + 1) % 3];
        border->sum += from * (to >> 32 | 1) - to * (from >> 32 | 1);
        border->odd_edges ^= (from ^ to) * ((from + to) >> 8 | 1);
    }
}

gp_box gpi_mesh_bounds(gpi_mesh_geometries mesh)
{
    gp_box bounds = gpi_box_empty();
    for (uint32_t i = 0; i < mesh.count; i++)
        if (mesh.items[i].element_count) bounds = gpi_box_union(bounds, mesh.items[i].bounds);
    return bounds;
}

static shell survey(const gpi_geometry *geometry, gp_box mesh_bounds)
{
    shell found = {0};
    double size = gpi_weld_size(mesh_bounds);
    gp_vec3 center = gpi_box_center(mesh_bounds);
    for (uint32_t element = geometry->first_element; element < geometry->element_count; element++) {
        uint32_t vertices[3];
        gp_vec3 corners[3];
        gpi_geometry_element(geometry, element, vertices);
        for (int i = 0; i < 3; i++)
            corners[i] = gpi_sub(gpi_stream_vec3(geometry->positions, vertices[i]), center);
        gpi_hash_edges(&found.border, geometry, element, size);
        found.volume += gpi_dot(corners[0], gpi_cross(corners[1], corners[2]));
        gp_vec3 normal =
            gpi_cross(gpi_sub(corners[1], corners[0]), gpi_sub(corners[2], corners[0]));
        found.area = gpi_add(found.area, normal);
        found.surface += fabs(normal.x) + fabs(normal.y) + fabs(normal.z);
        found.closings += !found.border.odd_edges;
    }
    if (geometry->clockwise) found.volume = -found.volume;
    return found;
}

/* Adds a plane wave's integral along each edge. An edge cancels those that run back along it,
 * however they are split, and what is left is about the area of the holes (Stokes). The directions
 * are arbitrary, so that no symmetry cancels one hole against another. */
static void add_circulation(const gpi_geometry *geometry, gp_box mesh_bounds, gp_vec2 *sum)
{
    static const gp_vec3 wave = {2.31, 3.77, 1.53}, field = {0.71, -0.19, -0.67};
    double size = gpi_weld_size(mesh_bounds);
    gp_vec3 center = gpi_box_center(mesh_bounds);
    for (uint32_t element = geometry->first_element; element < geometry->element_count; element++) {
        uint32_t vertices[3];
        gpi_geometry_element(geometry, element, vertices);
        for (int i = 0; i < 3; i++) {
            gp_vec3 from = gpi_stream_vec3(geometry->positions, vertices[i]);
            gp_vec3 along =
                gpi_sub(gpi_stream_vec3(geometry->positions, vertices[(i + 1) % 3]), from);
            double half = gpi_dot(wave, along) / (2 * size);
            double phase = gpi_dot(wave, gpi_sub(from, center)) / size + half;
            double length = gpi_dot(field, along) * size * (half == 0 ? 1 : sin(half) / half);
            *sum = (gp_vec2){sum->x + length * cos(phase), sum->y + length * sin(phase)};
        }
    }
}

/* Whether geometries are wound one way, with no gap of more than this area. Closed ones among them
 * add nothing, if they are wound one way too. */
static bool closes_one_way(const gpi_geometry *geometries, uint32_t count, gp_box mesh_bounds,
                           double gap)
{
    gp_vec2 sum = {0, 0};
    for (uint32_t i = 0; i < count; i++)
        if (geometries[i].corners == 3) add_circulation(&geometries[i], mesh_bounds, &sum);
    return fabs(sum.x) + fabs(sum.y) <= 2 * gap;
}

/* Hashes each end of an edge with the edge's direction, either way along it. Where an even number
 * of edges cover each stretch of a line, they cancel. Rounding may put the pieces of an edge in two
 * cells of directions, so there are two grids. */
static void add_edge_ends(const gpi_geometry *geometry, double size, uint64_t odd_ends[2])
{
    static const gp_vec3 ahead = {0.8137, 0.4917, 0.3101};
    for (uint32_t element = geometry->first_element; element < geometry->element_count; element++) {
        uint32_t vertices[3];
        uint64_t keys[3];
        gpi_geometry_element(geometry, element, vertices);
        for (int i = 0; i < 3; i++) keys[i] = gpi_weld_key(geometry, vertices[i], size);
        for (int i = 0; i < 3; i++) {
            gp_vec3 along = gpi_sub(gpi_stream_vec3(geometry->positions, vertices[(i + 1) % 3]),
                                    gpi_stream_vec3(geometry->positions, vertices[i]));
            along = gpi_scale(along, (gpi_dot(along, ahead) < 0 ? -256 : 256) / gpi_length(along));
            for (int grid = 0; grid < 2 && gpi_is_finite(along); grid++) {
                double shift = grid ? 256.27 : 256.73;
                uint64_t cell =
                    gpi_hash((uint64_t)(along.x + shift) << 20 | (uint64_t)(along.y + shift) << 10 |
                             (uint64_t)(along.z + shift));
                odd_ends[grid] ^= keys[i] * (cell | 1) ^ keys[(i + 1) % 3] * (cell | 1);
            }
        }
    }
}

/* Whether geometries are closed, however they are wound. */
static bool closes_either_way(const gpi_geometry *geometries, uint32_t count, double size)
{
    uint64_t odd_ends[2] = {0}, triangles = 0;
    for (uint32_t i = 0; i < count; i++) triangles += geometries[i].element_count;
    if (triangles > MOST_MISMATCHED) return false;
    for (uint32_t i = 0; i < count; i++)
        if (geometries[i].corners == 3) add_edge_ends(&geometries[i], size, odd_ends);
    return !odd_ends[0] || !odd_ends[1];
}

/* Makes an open shell a closed one, if only T-junctions kept it open. */
static void close_junctions(const gpi_geometry *geometries, uint32_t count, gp_box mesh_bounds,
                            shell *whole)
{
    double size = gpi_weld_size(mesh_bounds);
    double gap =
        0x1p-20 * size * gpi_max(gpi_largest(mesh_bounds.min), gpi_largest(mesh_bounds.max));
    if (!whole->border.odd_edges) return;
    if (gpi_largest(whole->area) <= gap && closes_one_way(geometries, count, mesh_bounds, gap)) {
        if (fabs(whole->volume) > gap * size) whole->border.odd_edges = whole->border.sum = 0;
    } else if (closes_either_way(geometries, count, size)) {
        whole->border.odd_edges = 0;
        whole->border.sum = 1;
    }
}

/* An answer is kept as a gpi_solid with these bits. */
enum { KNOWN = 4, BY_PARITY = 8, LAYERED = 16 };

static uint8_t judge(shell whole, gpi_solid solid, gp_box mesh_bounds)
{
    if (whole.border.odd_edges) return KNOWN;
    if (whole.border.sum) return KNOWN | BY_PARITY | solid;
    if (!(whole.volume > 0)) return KNOWN;
    /* Shells whose triangles are mixed together show by having many times the box's surface. */
    gp_vec3 half = gpi_box_half(mesh_bounds);
    double box = 16 * (half.x * half.y + half.y * half.z + half.z * half.x);
    return KNOWN | solid | (whole.closings >= MANY_SHELLS || whole.surface > 4 * box ? LAYERED : 0);
}

/* Each answer is stored only when it is final. */
static void classify(gpi_geometry *geometries, uint32_t count)
{
    gp_box bounds = gpi_mesh_bounds((gpi_mesh_geometries){geometries, count});
    shell rest = {0};
    for (uint32_t i = 0; i < count; i++) {
        shell own = geometries[i].corners == 3 ? survey(&geometries[i], bounds) : (shell){0};
        close_junctions(&geometries[i], 1, bounds, &own);
        if (own.border.odd_edges)
            rest = (shell){
                {rest.border.sum + own.border.sum, rest.border.odd_edges ^ own.border.odd_edges},
                rest.volume + own.volume,
                gpi_add(rest.area, own.area),
                rest.surface + own.surface,
                rest.closings + own.closings};
        else
            __atomic_store_n(&geometries[i].solid, judge(own, GPI_SOLID_ALONE, bounds),
                             __ATOMIC_RELAXED);
    }
    if (count > 1) close_junctions(geometries, count, bounds, &rest);
    for (uint32_t i = 0; i < count; i++)
        if (!__atomic_load_n(&geometries[i].solid, __ATOMIC_RELAXED))
            __atomic_store_n(&geometries[i].solid, judge(rest, GPI_SOLID_JOINED, bounds),
                             __ATOMIC_RELAXED);
}

static uint8_t answer_for(const gpi_geometry *geometry, gpi_mesh_geometries mesh)
{
    if (!__atomic_load_n(&geometry->solid, __ATOMIC_RELAXED))
        classify((gpi_geometry *)mesh.items, mesh.count);
    return __atomic_load_n(&geometry->solid, __ATOMIC_RELAXED);
}

gpi_solid gpi_geometry_solid(const gpi_geometry *geometry, gpi_mesh_geometries mesh)
{
    return (gpi_solid)(answer_for(geometry, mesh) & (KNOWN - 1));
}

bool gpi_geometry_is_by_parity(const gpi_geometry *geometry, gpi_mesh_geometries mesh)
{
    return answer_for(geometry, mesh) & BY_PARITY;
}

bool gpi_geometry_is_layered(const gpi_geometry *geometry, gpi_mesh_geometries mesh)
{
    return answer_for(geometry, mesh) & LAYERED;
}
