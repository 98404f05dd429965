#include "geometry/topology.h"

#include "base/disjoint_set.h"
#include "geometry/weld.h"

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
        if (k < 2) gpi_unite(topology->piece, ends[k], ends[k + 1]);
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
        } else if (edge->count++ < GPI_MOST_ON_AN_EDGE) {
            around[side] = around[edge->side];
            around[edge->side] = side;
        } else {
            topology->is_crowded = true;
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
    /* Triangles before the draw range join nothing. */
    memset(topology->around, 0xff, 3 * sizeof(uint32_t) * geometry->first_element);
    for (uint32_t i = geometry->first_element; i < geometry->element_count; i++)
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
    *topology = (gpi_topology){0};
    topology->around = (uint32_t *)(topology + 1);
    topology->welded = topology->around + sides;
    topology->piece = topology->welded + vertices;
    if (weld(memory, geometry, topology->welded) && link_sides(memory, geometry, topology))
        return topology;
    gpi_free(topology);
    return NULL;
}

const gpi_topology *gpi_geometry_topology(const gpi_geometry *geometry)
{
    gpi_topology **slot = (gpi_topology **)&geometry->topology;
    gpi_topology *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known) return known;
    gpi_topology *built = build(geometry->memory, geometry);
    if (!built ||
        __atomic_compare_exchange_n(slot, &known, built, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return built;
    gpi_free(built);
    return known;
}

void gpi_topology_free(gpi_topology *topology)
{
    if (topology) gpi_free(topology->fillet_borders);
    gpi_free(topology);
}
