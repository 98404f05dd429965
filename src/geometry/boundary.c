#include "geometry/boundary.h"

#include "base/table.h"

static uint64_t hash_point(gp_vec3 point)
{
    const double values[3] = {point.x + 0.0, point.y + 0.0, point.z + 0.0}; /* no negative zero */
    uint64_t words[3];
    memcpy(words, values, sizeof words);
    return gpi_hash(gpi_hash(gpi_hash(words[0]) + words[1]) + words[2]);
}

static bool weld_ends(gpi_memory *memory, const gp_vec3 *points, uint32_t count,
                      gpi_boundary *boundary)
{
    size_t capacity = 4;
    while (capacity / 3 * 2 < count) capacity *= 2;
    uint32_t *slots = GPI_NEW_ZEROED(memory, uint32_t, capacity + count); /* a point plus one */
    if (!slots) return false;
    uint32_t *welded = slots + capacity;
    for (uint32_t i = 0; i < count; i++) {
        if (!gpi_is_finite(points[i])) continue;
        size_t at = (size_t)hash_point(points[i]) & (capacity - 1);
        while (slots[at] && gpi_largest(gpi_sub(points[slots[at] - 1], points[i])) != 0)
            at = (at + 1) & (capacity - 1);
        if (!slots[at]) slots[at] = i + 1;
        welded[i] = slots[at] - 1;
    }
    for (gpi_edge *edge = boundary->edges; edge < boundary->edges + boundary->count; edge++)
        *edge = (gpi_edge){welded[edge->from], welded[edge->to]};
    gpi_free(slots);
    return true;
}

bool gpi_cancel_edges(gpi_memory *memory, const gp_vec3 *points, uint32_t point_count,
                      gpi_boundary *boundary)
{
    if (point_count > INT32_MAX || (points && !weld_ends(memory, points, point_count, boundary)))
        return false;
    gpi_edge *edges = boundary->edges;
    /* The edges by their lower end, each as twice its higher end, plus one if it runs down. */
    uint32_t *sorted = GPI_NEW(memory, uint32_t, boundary->count);
    uint32_t *ends = GPI_NEW_ZEROED(memory, uint32_t, (size_t)point_count + 1);
    int32_t *tallies = GPI_NEW_ZEROED(memory, int32_t, point_count);
    bool allocated = sorted && ends && tallies;
    if (allocated) {
        for (uint32_t i = 0; i < boundary->count; i++)
            ends[(edges[i].from < edges[i].to ? edges[i].from : edges[i].to) + 1]++;
        for (uint32_t i = 0; i < point_count; i++) ends[i + 1] += ends[i];
        for (uint32_t i = 0; i < boundary->count; i++) {
            bool down = edges[i].from > edges[i].to;
            uint32_t lower = down ? edges[i].to : edges[i].from;
            sorted[ends[lower]++] = 2 * (edges[i].from ^ edges[i].to ^ lower) + down;
        }
        boundary->count = 0;
    }
    for (uint32_t lower = 0, first = 0; allocated && lower < point_count; first = ends[lower++]) {
        for (uint32_t i = first; i < ends[lower]; i++)
            tallies[sorted[i] / 2] += 1 - 2 * (int32_t)(sorted[i] % 2);
        tallies[lower] = 0;
        for (uint32_t i = first; i < ends[lower]; i++) {
            uint32_t higher = sorted[i] / 2;
            for (; tallies[higher] > 0; tallies[higher]--)
                edges[boundary->count++] = (gpi_edge){lower, higher};
            for (; tallies[higher] < 0; tallies[higher]++)
                edges[boundary->count++] = (gpi_edge){higher, lower};
        }
    }
    gpi_free(sorted);
    gpi_free(ends);
    gpi_free(tallies);
    return allocated;
}

/* Vertices count from the first of the geometry's range. */
static void list_sides(const gpi_geometry *geometry, const gp_vec3 *points, gpi_boundary *boundary)
{
    boundary->count = 0;
    for (uint32_t element = geometry->first_element; element < geometry->element_count; element++) {
        uint32_t ids[3];
        gpi_geometry_element(geometry, element, ids);
        for (int i = 0; i < 3; i++) ids[i] -= geometry->first_vertex;
        if (!gpi_is_finite(gpi_add(gpi_add(points[ids[0]], points[ids[1]]), points[ids[2]])))
            continue;
        for (int i = 0; i < 3; i++)
            boundary->edges[boundary->count++] = (gpi_edge){ids[i], ids[(i + 1) % 3]};
    }
}

gpi_boundary *gpi_find_boundary(gpi_memory *memory, const gpi_geometry *geometry,
                                gpi_stream positions, bool weld)
{
    uint32_t first = geometry->first_vertex, count = geometry->vertex_end - first;
    if (geometry->element_count > INT32_MAX / 3) return NULL;
    gp_vec3 *points = GPI_NEW(memory, gp_vec3, count);
    gpi_boundary *boundary = gpi_alloc(memory, 3 * geometry->element_count + 1, sizeof(gpi_edge));
    if (points && boundary) {
        for (uint32_t i = 0; i < count; i++) points[i] = gpi_stream_vec3(positions, first + i);
        list_sides(geometry, points, boundary);
    }
    bool done =
        points && boundary && gpi_cancel_edges(memory, weld ? points : NULL, count, boundary);
    gpi_free(points);
    if (!done) {
        gpi_free(boundary);
        return NULL;
    }
    for (gpi_edge *edge = boundary->edges; edge < boundary->edges + boundary->count; edge++)
        *edge = (gpi_edge){edge->from + first, edge->to + first};
    gpi_shrink(memory, &boundary, boundary->count + 1, sizeof(gpi_edge));
    return boundary;
}

const gpi_boundary *gpi_geometry_boundary(const gpi_geometry *geometry)
{
    gpi_boundary **slot = (gpi_boundary **)&geometry->boundary;
    gpi_boundary *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known) return known;
    /* Vertices that are together at rest may part in a pose. */
    bool is_rigid = !geometry->influence_count && !geometry->morph_count;
    gpi_boundary *found =
        gpi_find_boundary(geometry->memory, geometry, geometry->positions, is_rigid);
    if (!found ||
        __atomic_compare_exchange_n(slot, &known, found, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return found;
    gpi_free(found);
    return known;
}
