#include "tools/region_merging.h"

#include "base/disjoint_set.h"
#include "tools/curvature.h"

/* Whatever the normals say, no face ends at a lesser bend. */
#define FLAT_BEND 1e-4F

enum { MOST_ROUNDS = 24, STRAY_TRIANGLES = 8, NO_BORDER = -1 };

typedef struct gpi_region {
    float area, plane_area;
    float widths; /* of its facets, times their areas */
    float bend; /* of its inner edges, times their lengths: twice the integral of mean curvature */
    uint32_t triangles;
    int32_t list, chosen; /* borders: scratch for one round */
} region;

typedef struct gpi_border {
    uint32_t ends[2]; /* regions */
    int32_t next;
    float length, bend;
    float jump;               /* times length, from the first region to the second */
    float broken, by_a_plane; /* lengths */
    float uneven;             /* how unlike in size the triangles on its sides are, times length */
} border;

static void unite(gpi_merger *work, uint32_t first, uint32_t second)
{
    uint32_t a = gpi_find_root(work->roots, first), b = gpi_find_root(work->roots, second);
    if (a == b) return;
    gpi_unite(work->roots, a, b);
    region *kept = &work->regions[a < b ? a : b], *gone = &work->regions[a < b ? b : a];
    kept->area += gone->area;
    kept->plane_area += gone->plane_area;
    kept->widths += gone->widths;
    kept->bend += gone->bend;
    kept->triangles += gone->triangles;
}

void gpi_merge_across(gpi_merger *work, const gpi_soft_edge *edge)
{
    unite(work, edge->sides[0] / 3, edge->sides[1] / 3);
}

/* Takes each border to its regions' roots, lower first, and drops those within a region. */
static void follow_merges(gpi_merger *work)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < work->border_count; i++) {
        border line = work->borders[i];
        uint32_t a = gpi_find_root(work->roots, line.ends[0]);
        uint32_t b = gpi_find_root(work->roots, line.ends[1]);
        if (a == b) work->regions[a].bend += line.bend;
        if (a == b || !line.length) continue;
        line.ends[0] = a < b ? a : b;
        line.ends[1] = a < b ? b : a;
        if (a > b) line.jump = -line.jump;
        work->regions[a].list = work->regions[a].chosen = NO_BORDER;
        work->regions[b].list = work->regions[b].chosen = NO_BORDER;
        work->borders[count++] = line;
    }
    work->border_count = count;
}

/* Adds up the borders between the same two regions in one of them, and empties the others. */
static void join_borders(gpi_merger *work)
{
    border *borders = work->borders;
    for (uint32_t i = 0; i < work->border_count; i++) {
        region *lower = &work->regions[borders[i].ends[0]];
        borders[i].next = lower->list;
        lower->list = (int32_t)i;
    }
    for (uint32_t i = 0; i < work->border_count; i++) {
        if (work->regions[borders[i].ends[0]].list != (int32_t)i) continue;
        for (int32_t at = (int32_t)i; at != NO_BORDER; at = borders[at].next) {
            border *line = &borders[at];
            int32_t *first = &work->regions[line->ends[1]].chosen;
            if (*first == NO_BORDER || borders[*first].ends[0] != line->ends[0]) {
                *first = at;
                continue;
            }
            border *sum = &borders[*first];
            sum->length += line->length;
            sum->bend += line->bend;
            sum->jump += line->jump;
            sum->broken += line->broken;
            sum->by_a_plane += line->by_a_plane;
            sum->uneven += line->uneven;
            line->length = line->bend = 0;
        }
    }
    for (uint32_t i = 0; i < work->border_count; i++)
        work->regions[borders[i].ends[1]].chosen = NO_BORDER;
}

static float jump_of(const gpi_merger *work, const border *line)
{
    float hard = line->broken + (work->is_tidying ? 0 : line->by_a_plane);
    return (fabsf(line->jump) + GPI_BROKEN_NORMALS * hard) / line->length;
}

static bool is_plane(const region *of)
{
    return of->plane_area > of->area / 2;
}

/* CAD programs divide each face to suit its own curvature, so a regular grid that runs on across a
 * border is one modelled surface, such as a wave or a vase. */
static bool is_one_grid(const region *own, const region *other, const border *line)
{
    float grain = own->area / (float)own->triangles / (other->area / (float)other->triangles);
    return line->uneven + line->broken < 0.02F * line->length && grain > 1 / 6.0F && grain < 6;
}

/* A few stray triangles join a neighbour, and so does a region that curves like it. */
static bool tidies_into(const gpi_merger *work, const region *own, const region *other,
                        const border *line)
{
    float jump = jump_of(work, line);
    bool is_stray = own->triangles <= STRAY_TRIANGLES && own->area < other->area / 4;
    if (is_plane(other)) return (is_stray || is_plane(own)) && jump < GPI_JUMP_LIMIT / 4;
    if (is_plane(own) &&
        own->widths / own->area > GPI_PLANE_WIDTH_RATIO * other->widths / other->area)
        return false;
    if (!is_plane(own) && is_one_grid(own, other, line)) return true;
    if (is_stray) return jump < GPI_BROKEN_NORMALS / 2;
    float ratio = own->bend / own->area / (other->bend / other->area);
    return ratio > 0.5F && ratio < 2 && jump < (work->is_exact ? 1.4F * GPI_JUMP_LIMIT : 1);
}

/* Each region joins the neighbour that it jumps least to. Returns whether any did. */
static bool merge_once(gpi_merger *work)
{
    follow_merges(work);
    join_borders(work);
    const border *borders = work->borders;
    for (uint32_t i = 0; i < 2 * work->border_count; i++) {
        const border *line = &borders[i / 2];
        if (!line->length) continue;
        region *own = &work->regions[line->ends[i % 2]];
        const region *other = &work->regions[line->ends[!(i % 2)]];
        float jump = jump_of(work, line);
        if (work->is_tidying ? !tidies_into(work, own, other, line) : !(jump < work->limit))
            continue;
        if (own->chosen == NO_BORDER || jump < jump_of(work, &borders[own->chosen]))
            own->chosen = (int32_t)(i / 2);
    }
    bool merged = false;
    for (uint32_t i = 0; i < 2 * work->border_count; i++) {
        const uint32_t *ends = borders[i / 2].ends;
        if (work->regions[ends[i % 2]].chosen != (int32_t)(i / 2)) continue;
        unite(work, ends[0], ends[1]);
        merged = true;
    }
    return merged;
}

void gpi_merge_below(gpi_merger *work, float limit)
{
    work->limit = limit;
    for (int round = 0; round < MOST_ROUNDS && merge_once(work); round++) continue;
}

void gpi_merge_strays(gpi_merger *work)
{
    work->is_tidying = true;
    gpi_merge_below(work, GPI_JUMP_LIMIT);
}

bool gpi_merger_start(gpi_merger *work, const gpi_facets *facets, const float *jumps)
{
    gpi_memory *memory = facets->geometry->memory;
    uint32_t count = facets->geometry->element_count;
    work->roots = GPI_NEW(memory, uint32_t, count);
    work->regions = GPI_NEW(memory, region, count);
    work->borders = GPI_NEW(memory, border, facets->edge_count);
    if (!work->roots || !work->regions || !work->borders) return false;
    for (uint32_t i = 0; i < count; i++) {
        const gpi_facet *facet = gpi_facet_of(facets, 3 * i);
        float area = facets->areas[i];
        work->roots[i] = i;
        work->regions[i] =
            (region){area, facet->is_plane ? area : 0, facet->width * area, .triangles = 1};
    }
    for (uint32_t i = 0; i < facets->edge_count; i++) {
        const gpi_soft_edge *edge = &facets->edges[i];
        bool is_broken = jumps[i] == GPI_BROKEN_NORMALS;
        float own = facets->areas[edge->sides[0] / 3], other = facets->areas[edge->sides[1] / 3];
        float unlike = own + other > 0 ? fabsf(own - other) / (own + other) : 1;
        work->borders[work->border_count++] =
            (border){.ends = {edge->sides[0] / 3, edge->sides[1] / 3},
                     .length = edge->length,
                     .bend = edge->length * edge->bend,
                     .jump = is_broken ? 0 : edge->length * jumps[i],
                     .broken = is_broken ? edge->length : 0,
                     .by_a_plane = gpi_ends_a_plane(facets, edge) ? edge->length : 0,
                     .uneven = edge->length * unlike};
        if (fabsf(edge->bend) < FLAT_BEND) gpi_merge_across(work, edge);
    }
    return true;
}

void gpi_merger_free(gpi_merger *work)
{
    gpi_free(work->roots);
    gpi_free(work->regions);
    gpi_free(work->borders);
}
