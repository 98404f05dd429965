/* Coplanar triangles form a facet. A curved face is cut into facets of much the same width and
 * curvature, so a facet that is far wider than those around it is a plane of its own, and a jump in
 * curvature is where a wall runs into a fillet. Only positions count: exporters treat normals and
 * shared vertices in every way. */
#include "tools/fillets.h"

/* A quarter of a degree, which leaves room for quantized positions. */
#define COPLANAR_COSINE 0.99999
#define WIDTH_JUMP 3.0
#define CURVATURE_JUMP 4.0
#define AREA_JUMP 2.0

/* One for each triangle. All but `normal`, `area` and `parent` are a facet's, at its root. */
typedef struct facet {
    gp_vec3 normal;
    double area, whole_area;
    double soft_length;  /* of its border that is no crease */
    double wider_length; /* of that, beside far narrower facets */
    double curvature;    /* the most across that */
    double least_curvature;
    uint32_t parent, triangles;
} facet;

typedef struct survey {
    const gpi_creases *creases;
    facet *facets;
    uint32_t side_count;
} survey;

/* An edge between two facets that is no crease. */
typedef struct soft_edge {
    facet *own, *other;
    double length, curvature;
    double areas[2]; /* of its own triangle and of the other */
} soft_edge;

static facet *root_of(facet *facets, uint32_t element)
{
    while (facets[element].parent != element)
        element = facets[element].parent = facets[facets[element].parent].parent;
    return &facets[element];
}

static gp_vec3 corner_at(const survey *work, uint32_t side)
{
    const gpi_geometry *geometry = work->creases->pose->geometry;
    return gpi_stream_vec3(geometry->positions,
                           gpi_index_at(geometry->indices, geometry->index_size, side));
}

/* The one other side on the edge, and the cosine between their triangles. */
static bool find_neighbour(const survey *work, uint32_t side, uint32_t *other, double *cosine)
{
    const uint32_t *around = work->creases->topology->around;
    *other = around[side];
    if (*other == GPI_NO_SIDE || *other == side || around[*other] != side) return false;
    *cosine = gpi_dot(work->facets[side / 3].normal, work->facets[*other / 3].normal);
    return *cosine >= work->creases->least_cosine;
}

static bool find_soft_edge(const survey *work, uint32_t side, soft_edge *edge)
{
    uint32_t other = 0;
    double cosine = 0;
    if (!find_neighbour(work, side, &other, &cosine)) return false;
    edge->own = root_of(work->facets, side / 3);
    edge->other = root_of(work->facets, other / 3);
    if (edge->own == edge->other) return false;
    edge->length = gpi_length(gpi_sub(corner_at(work, side), corner_at(work, gpi_side_next(side))));
    edge->areas[0] = work->facets[side / 3].area;
    edge->areas[1] = work->facets[other / 3].area;
    /* The angle over the mean height of the two triangles. */
    edge->curvature =
        sqrt(gpi_max(2 - 2 * cosine, 0)) * edge->length / (edge->areas[0] + edge->areas[1]);
    return true;
}

/* Returns whether it looks machined: a scan or a sculpture has few triangles that are coplanar. */
static bool join_facets(const survey *work)
{
    facet *facets = work->facets;
    for (uint32_t i = 0; i < work->side_count / 3; i++) {
        gp_vec3 start = corner_at(work, 3 * i);
        double area = gpi_length(gpi_cross(gpi_sub(corner_at(work, 3 * i + 1), start),
                                           gpi_sub(corner_at(work, 3 * i + 2), start))) /
                      2;
        facets[i] =
            (facet){gpi_triangle_normal(work->creases, i), isfinite(area) ? area : 0, .parent = i};
    }
    for (uint32_t side = 0, other = 0; side < work->side_count; side++) {
        double cosine = 0;
        if (find_neighbour(work, side, &other, &cosine) && cosine >= COPLANAR_COSINE)
            root_of(facets, side / 3)->parent = root_of(facets, other / 3)->parent;
    }
    for (uint32_t i = 0; i < work->side_count / 3; i++) {
        root_of(facets, i)->whole_area += facets[i].area;
        root_of(facets, i)->triangles++;
    }
    double balance = 0;
    for (uint32_t i = 0; i < work->side_count / 3; i++)
        balance += facets[i].triangles > 1 ? facets[i].whole_area : -facets[i].whole_area;
    return balance > 0;
}

static double width_of(const facet *of)
{
    return of->whole_area / of->soft_length;
}

static bool is_plane(const facet *of)
{
    return of->triangles > 1 && of->wider_length > of->soft_length / 2;
}

static double curvature_of(const facet *of)
{
    return gpi_max(of->curvature, of->least_curvature);
}

static bool ends_at(const facet *face, const facet *next)
{
    return is_plane(face) || curvature_of(next) > CURVATURE_JUMP * curvature_of(face);
}

static void mark_borders(const survey *work, uint8_t *borders)
{
    soft_edge edge;
    for (uint32_t side = 0; side < work->side_count; side++) {
        if (!find_soft_edge(work, side, &edge)) continue;
        facet *own = edge.own;
        if (!own->soft_length || edge.curvature < own->least_curvature)
            own->least_curvature = edge.curvature;
        own->soft_length += edge.length;
        /* The bend toward a much finer triangle is the fillet's, and not the wall's. */
        if (edge.areas[0] <= AREA_JUMP * edge.areas[1])
            own->curvature = gpi_max(own->curvature, edge.curvature);
    }
    for (uint32_t side = 0; side < work->side_count; side++)
        if (find_soft_edge(work, side, &edge) &&
            width_of(edge.own) > WIDTH_JUMP * width_of(edge.other))
            edge.own->wider_length += edge.length;
    for (uint32_t side = 0; side < work->side_count; side++)
        if (find_soft_edge(work, side, &edge) &&
            (ends_at(edge.own, edge.other) || ends_at(edge.other, edge.own)))
            borders[side / 3] |= (uint8_t)(1U << side % 3);
}

const uint8_t *gpi_fillet_borders(const gpi_creases *creases)
{
    uint8_t **slot = (uint8_t **)&creases->topology->fillet_borders;
    uint8_t *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known) return known;
    const gpi_geometry *geometry = creases->pose->geometry;
    survey work = {creases, GPI_NEW(geometry->memory, facet, geometry->element_count),
                   3 * geometry->element_count};
    uint8_t *borders =
        work.facets ? GPI_NEW_ZEROED(geometry->memory, uint8_t, geometry->element_count) : NULL;
    if (borders && join_facets(&work)) mark_borders(&work, borders);
    gpi_free(work.facets);
    if (!borders || __atomic_compare_exchange_n(slot, &known, borders, false, __ATOMIC_ACQ_REL,
                                                __ATOMIC_ACQUIRE))
        return borders;
    gpi_free(borders);
    return known;
}
