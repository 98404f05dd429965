/* Which parts are closed solids. A surface is closed when an even number of triangles meet at each
 * edge, and wound one way when each edge is run through as often forward as back. Hashes of the
 * edges then cancel out, which needs no table, and adds up over the primitives of a mesh.
 * Where edges meet in T-junctions, an integral along them cancels instead. */
#include "geometry/solid.h"
#include "geometry/weld.h"

typedef struct shell {
    uint64_t border;    /* the sum of a hash that changes sign with the direction */
    uint64_t odd_edges; /* the exclusive or of one that does not */
    double volume;      /* six times over */
    gp_vec3 area;       /* the sum of the triangles' normals, twice over */
} shell;

/* Both hashes are zero for an edge of no length, and neither cancels along a loop. */
static void add_edge(shell *found, uint64_t from, uint64_t to)
{
    found->border += from * (to >> 32 | 1) - to * (from >> 32 | 1);
    found->odd_edges ^= (from ^ to) * ((from + to) >> 8 | 1);
}

static shell survey(const gpi_geometry *geometry, gp_box mesh_bounds)
{
    shell found = {0};
    double size = gpi_weld_size(mesh_bounds);
    gp_vec3 center = gpi_box_center(mesh_bounds);
    for (uint32_t element = geometry->first_element; element < geometry->element_count; element++) {
        uint32_t vertices[3];
        uint64_t keys[3];
        gp_vec3 corners[3];
        gpi_geometry_element(geometry, element, vertices);
        for (int i = 0; i < 3; i++) {
            keys[i] = gpi_weld_key(geometry, vertices[i], size);
            corners[i] = gpi_sub(gpi_stream_vec3(geometry->positions, vertices[i]), center);
        }
        for (int i = 0; i < 3; i++) add_edge(&found, keys[i], keys[(i + 1) % 3]);
        found.volume += gpi_dot(corners[0], gpi_cross(corners[1], corners[2]));
        found.area = gpi_add(found.area, gpi_cross(gpi_sub(corners[1], corners[0]),
                                                   gpi_sub(corners[2], corners[0])));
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

/* Whether geometries enclose a volume, with no gap but rounding's. Closed ones among them add
 * nothing, if they are wound one way. */
static bool closes_at_junctions(const gpi_geometry *geometries, uint32_t count, shell whole,
                                gp_box mesh_bounds)
{
    double size = gpi_weld_size(mesh_bounds);
    double gap =
        0x1p-20 * size * gpi_max(gpi_largest(mesh_bounds.min), gpi_largest(mesh_bounds.max));
    if (!(gpi_largest(whole.area) <= gap && whole.volume > gap * size)) return false;
    gp_vec2 sum = {0, 0};
    for (uint32_t i = 0; i < count; i++)
        if (geometries[i].corners == 3) add_circulation(&geometries[i], mesh_bounds, &sum);
    return fabs(sum.x) + fabs(sum.y) <= 2 * gap;
}

/* An answer is kept as a gpi_solid with these bits. */
enum { KNOWN = 4, BY_PARITY = 8 };

static uint8_t judge(shell whole, gpi_solid solid)
{
    if (whole.odd_edges) return KNOWN;
    if (whole.border) return KNOWN | BY_PARITY | solid;
    return whole.volume > 0 ? KNOWN | solid : KNOWN;
}

/* Each answer is stored only when it is final. */
static void classify(gpi_geometry *geometries, uint32_t count)
{
    gp_box bounds = gpi_box_empty();
    for (uint32_t i = 0; i < count; i++)
        if (geometries[i].element_count) bounds = gpi_box_union(bounds, geometries[i].bounds);
    shell rest = {0};
    for (uint32_t i = 0; i < count; i++) {
        shell own = geometries[i].corners == 3 ? survey(&geometries[i], bounds) : (shell){0};
        if (own.odd_edges && closes_at_junctions(&geometries[i], 1, own, bounds))
            own = (shell){.volume = own.volume};
        if (own.odd_edges)
            rest = (shell){rest.border + own.border, rest.odd_edges ^ own.odd_edges,
                           rest.volume + own.volume, gpi_add(rest.area, own.area)};
        else __atomic_store_n(&geometries[i].solid, judge(own, GPI_SOLID_ALONE), __ATOMIC_RELAXED);
    }
    if (rest.odd_edges && closes_at_junctions(geometries, count, rest, bounds))
        rest = (shell){.volume = rest.volume};
    for (uint32_t i = 0; i < count; i++)
        if (!__atomic_load_n(&geometries[i].solid, __ATOMIC_RELAXED))
            __atomic_store_n(&geometries[i].solid, judge(rest, GPI_SOLID_JOINED), __ATOMIC_RELAXED);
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
