#include "tools/fillets.h"

#include "base/disjoint_set.h"
#include "tools/curvature.h"
#include "tools/region_merging.h"

static bool is_seam(const gpi_geometry *geometry, const gpi_soft_edge *edge)
{
    return gpi_side_vertex(geometry, edge->sides[0]) !=
               gpi_side_vertex(geometry, gpi_side_next(edge->sides[1])) &&
           gpi_side_vertex(geometry, edge->sides[1]) !=
               gpi_side_vertex(geometry, gpi_side_next(edge->sides[0]));
}

/* A CAD exporter gives each face vertices of its own. Then, unless a later tool welded them, the
 * planes end at seams while most other edges are none. */
static bool has_patches(const gpi_facets *facets)
{
    double balance = 0;
    int64_t shared = 0;
    for (uint32_t i = 0; i < facets->edge_count; i++) {
        const gpi_soft_edge *edge = &facets->edges[i];
        if (!gpi_parts_facets(facets, edge)) continue;
        bool seam = is_seam(facets->geometry, edge);
        shared += seam ? -1 : 1;
        if (!gpi_ends_a_plane(facets, edge)) continue;
        float width = fmaxf(gpi_facet_of(facets, edge->sides[0])->width,
                            gpi_facet_of(facets, edge->sides[1])->width);
        balance += (seam ? 1.0 : -4.0) * edge->length * width;
    }
    return balance > 0 && shared > 0;
}

/* A scan or a sculpture has few coplanar triangles, and its curvature changes at most edges. */
static bool looks_machined(const gpi_facets *facets, const float *jumps)
{
    double paired = 0;
    for (uint32_t i = 0; i < facets->geometry->element_count; i++)
        paired += facets->at[i].triangles > 1 ? facets->at[i].area : -facets->at[i].area;
    int64_t steady = 0;
    for (uint32_t i = 0; i < facets->edge_count; i++) steady += fabsf(jumps[i]) < 0.02F ? 1 : -1;
    return paired > 0 || steady > 0;
}

static void merge_patches(gpi_merger *work, const gpi_facets *facets)
{
    for (uint32_t i = 0; i < facets->edge_count; i++)
        if (!is_seam(facets->geometry, &facets->edges[i]))
            gpi_merge_across(work, &facets->edges[i]);
    gpi_merge_below(work, GPI_JUMP_LIMIT / 8); /* some exporters cut a cylinder in halves */
}

static void merge_facets(gpi_merger *work, const gpi_facets *facets, const float *jumps)
{
    for (uint32_t i = 0; i < facets->edge_count; i++) {
        /* A fillet may begin with a sliver that is all but coplanar with its wall. */
        bool jumps_far = work->is_exact && fabsf(jumps[i]) > 2 * GPI_JUMP_LIMIT;
        if (!gpi_parts_facets(facets, &facets->edges[i]) && !jumps_far)
            gpi_merge_across(work, &facets->edges[i]);
    }
    for (int share = 8; share; share /= 2) gpi_merge_below(work, GPI_JUMP_LIMIT / (float)share);
    gpi_merge_strays(work);
}

/* Of a free form, only a large plane is a face of its own, such as the base of a vase. */
static void merge_free_form(gpi_merger *work, const gpi_facets *facets)
{
    double area = 0;
    for (uint32_t i = 0; i < facets->geometry->element_count; i++) area += facets->areas[i];
    for (uint32_t i = 0; i < facets->edge_count; i++) {
        const gpi_soft_edge *edge = &facets->edges[i];
        bool ends = false;
        for (int k = 0; k < 2 && gpi_parts_facets(facets, edge); k++) {
            const gpi_facet *facet = gpi_facet_of(facets, edge->sides[k]);
            ends |= facet->is_plane && facet->area > area / 100;
        }
        if (!ends) gpi_merge_across(work, edge);
    }
}

static void find_faces(gpi_merger *work, const gpi_facets *facets, const float *jumps,
                       uint8_t *borders)
{
    if (has_patches(facets)) merge_patches(work, facets);
    else if (looks_machined(facets, jumps)) merge_facets(work, facets, jumps);
    else merge_free_form(work, facets);
    for (uint32_t i = 0; i < facets->edge_count; i++) {
        const uint32_t *sides = facets->edges[i].sides;
        if (gpi_find_root(work->roots, sides[0] / 3) != gpi_find_root(work->roots, sides[1] / 3))
            for (int k = 0; k < 2; k++) borders[sides[k] / 3] |= (uint8_t)(1U << sides[k] % 3);
    }
}

static uint8_t *find_borders(const gpi_creases *creases)
{
    gpi_memory *memory = creases->pose->geometry->memory;
    uint32_t count = creases->pose->geometry->element_count;
    gpi_facets facets;
    gpi_merger work = {0};
    float *jumps =
        gpi_facets_find(creases, &facets) ? GPI_NEW(memory, float, facets.edge_count) : NULL;
    bool fits = jumps && gpi_curvature_jumps(&facets, jumps, &work.is_exact) &&
                gpi_merger_start(&work, &facets, jumps);
    uint8_t *borders = fits ? GPI_NEW_ZEROED(memory, uint8_t, count) : NULL;
    if (borders) find_faces(&work, &facets, jumps, borders);
    gpi_merger_free(&work);
    gpi_free(jumps);
    gpi_facets_free(&facets);
    return borders;
}

const uint8_t *gpi_fillet_borders(const gpi_creases *creases)
{
    uint8_t **slot = (uint8_t **)&creases->topology->fillet_borders;
    uint8_t *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known) return known;
    uint8_t *borders = find_borders(creases);
    if (!borders || __atomic_compare_exchange_n(slot, &known, borders, false, __ATOMIC_ACQ_REL,
                                                __ATOMIC_ACQUIRE))
        return borders;
    gpi_free(borders);
    return known;
}
