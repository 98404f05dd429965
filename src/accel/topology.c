#include "accel/topology.h"

#include "geometry/weld.h"

/* More triangles than this on one edge count as a border, so that walks stay linear. */
enum { MOST_ON_AN_EDGE = 16 };

static uint32_t vertex_count(const gpi_geometry *geometry)
{
    return geometry->vertex_end - geometry->first_vertex;
}

/* Gives each vertex the number of the first in its place. */
static bool weld(gpi_memory *memory, const gpi_geometry *geometry, uint32_t *welded)
{
    uint32_t count = vertex_count(geometry);
    size_t capacity = 4;
    while (capacity / 3 * 2 < count) capacity *= 2;
    uint64_t *keys = GPI_NEW(memory, uint64_t, count);
    uint32_t *slots = GPI_NEW_ZEROED(memory, uint32_t, capacity); /* a vertex plus one */
    bool allocated = keys && slots;
    double size = gpi_weld_size(geometry->bounds);
    for (uint32_t i = 0; allocated && i < count; i++)
        keys[i] = gpi_weld_key(geometry, geometry->first_vertex + i, size);
    for (uint32_t i = 0; allocated && i < count; i++) {
        size_t at = (size_t)keys[i] & (capacity - 1);
        while (slots[at] && keys[slots[at] - 1] != keys[i]) at = (at + 1) & (capacity - 1);
        if (!slots[at]) slots[at] = i + 1;
        welded[i] = slots[at] - 1;
    }
    gpi_free(keys);
    gpi_free(slots);
    return allocated;
}

static uint32_t find_root(uint32_t *piece, uint32_t vertex)
{
    while (piece[vertex] != vertex) vertex = piece[vertex] = piece[piece[vertex]];
    return vertex;
}

/* Joins a triangle's corners into one piece, and puts each of its sides on the list of its lower
 * end. The lists run through `around`. */
static void add_triangle(gpi_topology *topology, const gpi_geometry *geometry, uint32_t first_side,
                         uint32_t *lists)
{
    uint32_t ends[4];
    for (uint32_t k = 0; k < 3; k++) ends[k] = gpi_side_start(topology, geometry, first_side + k);
    ends[3] = ends[0];
    bool collapsed = ends[0] == ends[1] || ends[1] == ends[2] || ends[2] == ends[0];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t *list = &lists[ends[k] < ends[k + 1] ? ends[k] : ends[k + 1]];
        topology->around[first_side + k] = collapsed ? GPI_NO_SIDE : *list;
        if (!collapsed) *list = first_side + k;
        if (k == 2) break;
        uint32_t a = find_root(topology->piece, ends[k]),
                 b = find_root(topology->piece, ends[k + 1]);
        topology->piece[a < b ? b : a] = a < b ? a : b;
    }
}

/* The last ring that reached a vertex as its higher end. */
typedef struct ring {
    uint32_t lower, side, count;
} ring;

static void make_rings(gpi_topology *topology, const gpi_geometry *geometry, uint32_t lower,
                       uint32_t list, ring *rings)
{
    uint32_t *around = topology->around;
    while (list != GPI_NO_SIDE) {
        uint32_t side = list;
        list = around[side];
        uint32_t higher = gpi_side_start(topology, geometry, side) ^ lower ^
                          gpi_side_start(topology, geometry, gpi_side_next(side));
        ring *edge = &rings[higher];
        around[side] = side;
        if (edge->lower != lower) {
            *edge = (ring){lower, side, 1};
        } else if (edge->count++ < MOST_ON_AN_EDGE) {
            around[side] = around[edge->side];
            around[edge->side] = side;
        }
    }
}

static bool link_sides(gpi_memory *memory, const gpi_geometry *geometry, gpi_topology *topology)
{
    uint32_t count = vertex_count(geometry);
    uint32_t *lists = gpi_alloc(memory, count, sizeof(uint32_t) + sizeof(ring));
    if (!lists) return false;
    memset(lists, 0xff, gpi_block_size(lists));
    for (uint32_t i = 0; i < count; i++) topology->piece[i] = i;
    for (uint32_t i = 0; i < geometry->element_count; i++)
        add_triangle(topology, geometry, 3 * i, lists);
    for (uint32_t i = 0; i < count; i++) {
        make_rings(topology, geometry, i, lists[i], (ring *)(lists + count));
        /* A vertex leads to a lower one, which is already final. */
        topology->piece[i] = topology->piece[topology->piece[i]];
    }
    gpi_free(lists);
    return true;
}

static gpi_topology *build(gpi_memory *memory, const gpi_geometry *geometry)
{
    uint64_t sides = 3 * (uint64_t)geometry->element_count, vertices = vertex_count(geometry);
    uint64_t words = sizeof(gpi_topology) / sizeof(uint32_t) + sides + 2 * vertices;
    gpi_topology *topology =
        words < UINT32_MAX ? gpi_alloc(memory, (size_t)words, sizeof(uint32_t)) : NULL;
    if (!topology) return NULL;
    topology->around = (uint32_t *)(topology + 1);
    topology->welded = topology->around + sides;
    topology->piece = topology->welded + vertices;
    if (weld(memory, geometry, topology->welded) && link_sides(memory, geometry, topology))
        return topology;
    gpi_free(topology);
    return NULL;
}

const gpi_topology *gpi_part_topology(gp_scene *scene, const gpi_placement *placement,
                                      const gpi_part *part)
{
    gpi_topology **slot = &placement->shared->connections[part->geometry].topology;
    gpi_topology *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known) return known;
    gpi_topology *built = build(&scene->memory, gpi_part_geometry(placement, part));
    if (!built ||
        __atomic_compare_exchange_n(slot, &known, built, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return built;
    gpi_free(built);
    return known;
}

gpi_creases gpi_creases_over(const gpi_topology *topology, const gpi_pose *pose, double angle)
{
    /* The slack makes a twelve-sided prism one face at 30 degrees, whichever way it was rounded. */
    return (gpi_creases){topology, pose, cos(gpi_min(angle * 1.001, GPI_PI)) - 1e-12};
}

/* A triangle too thin to have a normal of its own, such as fills a T-junction, takes that of the
 * triangle on its longest side. */
static gp_vec3 triangle_normal(const gpi_creases *creases, uint32_t element)
{
    const gpi_pose *pose = creases->pose;
    gp_vec3 normal = {0, 0, 0};
    for (int step = 0; step < 8; step++) {
        uint32_t vertices[3], longest = 0;
        gp_vec3 corners[3], sides[3];
        gpi_geometry_element(pose->geometry, element, vertices);
        for (int k = 0; k < 3; k++) corners[k] = gpi_pose_vertex(pose, vertices[k]);
        for (uint32_t k = 0; k < 3; k++) {
            sides[k] = gpi_sub(corners[(k + 1) % 3], corners[k]);
            if (gpi_dot(sides[k], sides[k]) > gpi_dot(sides[longest], sides[longest])) longest = k;
        }
        normal = gpi_cross(sides[0], sides[1]);
        double height = gpi_length(normal) / gpi_length(sides[longest]);
        uint32_t across = creases->topology->around[3 * element + longest];
        if (height > 0x1p-22 * gpi_largest(corners[(longest + 2) % 3]) || across == GPI_NO_SIDE ||
            across / 3 == element)
            break;
        element = across / 3;
    }
    gpi_affine cofactors = gpi_affine_cofactors(&pose->to_world);
    return gpi_normalize(gpi_affine_vector(&cofactors, normal));
}

bool gpi_sides_are_flush(const gpi_creases *creases, uint32_t side, uint32_t other)
{
    const gpi_topology *topology = creases->topology;
    const gpi_geometry *geometry = creases->pose->geometry;
    double cosine =
        gpi_dot(triangle_normal(creases, side / 3), triangle_normal(creases, other / 3));
    if (gpi_side_start(topology, geometry, side) != gpi_side_start(topology, geometry, other))
        return cosine >= creases->least_cosine;
    /* One is wound the wrong way. Among more than two, it is the back of a two-sided sheet. */
    return topology->around[topology->around[side]] == side && -cosine >= creases->least_cosine;
}

bool gpi_side_is_crease(const gpi_creases *creases, uint32_t side)
{
    const uint32_t *around = creases->topology->around;
    if (around[side] == GPI_NO_SIDE) return false;
    for (uint32_t other = around[side]; other != side; other = around[other])
        if (gpi_sides_are_flush(creases, side, other)) return false;
    return true;
}
