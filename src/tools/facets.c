#include "tools/facets.h"

#include "base/disjoint_set.h"

/* A quarter of a degree. */
#define COPLANAR_BEND 0.0045F

static void measure_triangles(const gpi_creases *creases, gpi_facets *facets)
{
    const gpi_geometry *geometry = facets->geometry;
    for (uint32_t i = 0; i < geometry->element_count; i++) {
        facets->roots[i] = i;
        if (i < geometry->first_element) continue;
        gp_vec3 start = gpi_side_point(geometry, 3 * i), normal = gpi_triangle_normal(creases, i);
        gp_vec3 cross = gpi_cross(gpi_sub(gpi_side_point(geometry, 3 * i + 1), start),
                                  gpi_sub(gpi_side_point(geometry, 3 * i + 2), start));
        float area = (float)(gpi_length(cross) / 2);
        if (!isfinite(area)) continue;
        facets->areas[i] = area;
        facets->normals[i][0] = (float)normal.x;
        facets->normals[i][1] = (float)normal.y;
        facets->normals[i][2] = (float)normal.z;
    }
}

static void list_soft_edges(const gpi_creases *creases, gpi_facets *facets)
{
    const gpi_geometry *geometry = facets->geometry;
    const uint32_t *around = creases->topology->around;
    for (uint32_t side = 0; side < 3 * geometry->element_count; side++) {
        uint32_t other = around[side];
        if (other == GPI_NO_SIDE || other <= side || around[other] != side) continue;
        gp_vec3 own = gpi_facets_normal(facets, side), next = gpi_facets_normal(facets, other);
        if (!(gpi_dot(own, next) >= creases->least_cosine)) continue;
        gp_vec3 along =
            gpi_sub(gpi_side_point(geometry, gpi_side_next(side)), gpi_side_point(geometry, side));
        float bend = (float)gpi_length(gpi_sub(next, own));
        facets->edges[facets->edge_count++] =
            (gpi_soft_edge){{side, other},
                            (float)gpi_length(along),
                            gpi_dot(gpi_cross(own, next), along) < 0 ? -bend : bend};
        if (bend <= COPLANAR_BEND) gpi_unite(facets->roots, side / 3, other / 3);
    }
}

/* `lengths` has two zeroes for each root: for its soft border, and for that by narrow facets. */
static void measure_facets(gpi_facets *facets, float (*lengths)[2])
{
    uint32_t count = facets->geometry->element_count, *roots = facets->roots;
    const gpi_soft_edge *end = facets->edges + facets->edge_count;
    for (uint32_t i = 0; i < count; i++) {
        roots[i] = roots[roots[i]];
        facets->at[roots[i]].area += facets->areas[i];
        facets->at[roots[i]].triangles++;
    }
    for (const gpi_soft_edge *edge = facets->edges; edge < end; edge++)
        for (int k = 0; k < 2 && gpi_parts_facets(facets, edge); k++)
            lengths[roots[edge->sides[k] / 3]][0] += edge->length;
    for (uint32_t i = 0; i < count; i++)
        if (lengths[i][0] > 0) facets->at[i].width = facets->at[i].area / lengths[i][0];
    for (const gpi_soft_edge *edge = facets->edges; edge < end; edge++)
        for (int k = 0; k < 2; k++)
            if (gpi_facet_of(facets, edge->sides[k])->width >
                GPI_PLANE_WIDTH_RATIO * gpi_facet_of(facets, edge->sides[!k])->width)
                lengths[roots[edge->sides[k] / 3]][1] += edge->length;
    for (uint32_t i = 0; i < count; i++)
        facets->at[i].is_plane = facets->at[i].triangles > 1 && lengths[i][1] > lengths[i][0] / 2;
}

bool gpi_facets_find(const gpi_creases *creases, gpi_facets *facets)
{
    const gpi_geometry *geometry = creases->pose->geometry;
    gpi_memory *memory = geometry->memory;
    size_t count = geometry->element_count;
    *facets = (gpi_facets){.geometry = geometry,
                           .normals = (float(*)[3])GPI_NEW_ZEROED(memory, float, 3 * count),
                           .areas = GPI_NEW_ZEROED(memory, float, count),
                           .roots = GPI_NEW(memory, uint32_t, count),
                           .at = GPI_NEW_ZEROED(memory, gpi_facet, count),
                           .edges = GPI_NEW(memory, gpi_soft_edge, 3 * count / 2)};
    float(*lengths)[2] = (float(*)[2])GPI_NEW_ZEROED(memory, float, 2 * count);
    bool fits =
        facets->normals && facets->areas && facets->roots && facets->at && facets->edges && lengths;
    if (fits) {
        measure_triangles(creases, facets);
        list_soft_edges(creases, facets);
        measure_facets(facets, lengths);
    }
    gpi_free(lengths);
    return fits;
}

void gpi_facets_free(gpi_facets *facets)
{
    gpi_free(facets->normals);
    gpi_free(facets->areas);
    gpi_free(facets->roots);
    gpi_free(facets->at);
    gpi_free(facets->edges);
}
