/* A mesh as facets, which are sets of coplanar triangles, and the soft edges between triangles. */
#ifndef GPI_TOOLS_FACETS_H
#define GPI_TOOLS_FACETS_H

#include "tools/creases.h"

/* An edge of two triangles that is no crease. */
typedef struct gpi_soft_edge {
    uint32_t sides[2];
    float length;
    float bend; /* about the angle between the triangles; negative where they are concave */
} gpi_soft_edge;

typedef struct gpi_facet {
    float area;
    float width; /* its area over the length of its soft border */
    uint32_t triangles;
    bool is_plane; /* far wider than the facets round it, so no part of a curved face */
} gpi_facet;

typedef struct gpi_facets {
    const gpi_geometry *geometry;
    float (*normals)[3], *areas; /* by triangle */
    uint32_t *roots;             /* the same: the lowest triangle of its facet */
    gpi_facet *at;               /* by root */
    gpi_soft_edge *edges;
    uint32_t edge_count;
} gpi_facets;

#define GPI_PLANE_WIDTH_RATIO 3.5F

/* A plane's own slivers bend by less, once they are quantized. */
#define GPI_VISIBLE_BEND 0.03F

/* False when out of memory. Free it either way. */
bool gpi_facets_find(const gpi_creases *creases, gpi_facets *facets);

void gpi_facets_free(gpi_facets *facets);

static inline const gpi_facet *gpi_facet_of(const gpi_facets *facets, uint32_t side)
{
    return &facets->at[facets->roots[side / 3]];
}

static inline bool gpi_parts_facets(const gpi_facets *facets, const gpi_soft_edge *edge)
{
    return gpi_facet_of(facets, edge->sides[0]) != gpi_facet_of(facets, edge->sides[1]);
}

static inline bool gpi_ends_a_plane(const gpi_facets *facets, const gpi_soft_edge *edge)
{
    return fabsf(edge->bend) > GPI_VISIBLE_BEND && gpi_parts_facets(facets, edge) &&
           (gpi_facet_of(facets, edge->sides[0])->is_plane ||
            gpi_facet_of(facets, edge->sides[1])->is_plane);
}

static inline gp_vec3 gpi_facets_normal(const gpi_facets *facets, uint32_t side)
{
    const float *normal = facets->normals[side / 3];
    return (gp_vec3){normal[0], normal[1], normal[2]};
}

static inline uint32_t gpi_side_vertex(const gpi_geometry *geometry, uint32_t side)
{
    return gpi_index_at(geometry->indices, geometry->index_size, side);
}

static inline gp_vec3 gpi_side_point(const gpi_geometry *geometry, uint32_t side)
{
    return gpi_stream_vec3(geometry->positions, gpi_side_vertex(geometry, side));
}

/* The side that starts from the corner that is not on this one. */
static inline uint32_t gpi_side_opposite(uint32_t side)
{
    return gpi_side_next(gpi_side_next(side));
}

#endif
