/* Morph targets. One that the file stores sparsely stays so: its cost is that of the vertices that
 * it moves. */
#ifndef GPI_GEOMETRY_MORPH_H
#define GPI_GEOMETRY_MORPH_H

#include "geometry/geometry.h"

/* What a target adds to one attribute. */
typedef struct gpi_deltas {
    gpi_stream values; /* `width` floats: by vertex when dense, else one for each of `vertices` */
    uint32_t width;
    /* The rest is zero when dense. */
    uint32_t count;           /* of `vertices`: at least one */
    const uint32_t *vertices; /* ascending; some may lie outside a geometry's range */
    /* Entries buckets[b] up to buckets[b + 1] are those where (vertex - first) >> shift is b. */
    const uint32_t *buckets;
    uint32_t first, last, shift;
} gpi_deltas;

/* A member is NULL where the target leaves that attribute alone. */
typedef struct gpi_morph {
    const gpi_deltas *positions, *normals, *tangents; /* three wide */
    const gpi_deltas *colors;                         /* three or four wide */
    const gpi_deltas *const *uvs;                     /* as many as its geometry's `uv_count` */
    gp_box bounds; /* holds the finite displacements of the vertices in use */
} gpi_morph;

/* A vertex's floats, perhaps unaligned; NULL where they are not stored, which means zero. */
GPI_INLINE const uint8_t *gpi_deltas_at(const gpi_deltas *deltas, uint32_t vertex)
{
    if (!deltas->vertices) return gpi_stream_at(deltas->values, vertex);
    if (vertex < deltas->first || vertex > deltas->last) return NULL;
    const uint32_t *bucket = &deltas->buckets[(vertex - deltas->first) >> deltas->shift];
    for (uint32_t low = bucket[0], high = bucket[1]; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (deltas->vertices[middle] == vertex) return gpi_stream_at(deltas->values, middle);
        if (deltas->vertices[middle] < vertex) low = middle + 1;
        else high = middle;
    }
    return NULL;
}

/* Zero for NULL. */
GPI_INLINE gp_vec3 gpi_deltas_vec3(const gpi_deltas *deltas, uint32_t vertex)
{
    const uint8_t *at = deltas ? gpi_deltas_at(deltas, vertex) : NULL;
    return at ? gpi_stream_vec3((gpi_stream){at, 0}, 0) : (gp_vec3){0, 0, 0};
}

/* Completes sparse deltas from their `vertices`. `buckets` has room for `count` + 1. */
void gpi_deltas_index(gpi_deltas *deltas, uint32_t *buckets);

/* A vertex's attributes, which the geometry must have. `weights` are by target, and may be NULL. */
gp_vec2 gpi_morphed_uv(const gpi_geometry *geometry, const double *weights, uint32_t set,
                       uint32_t vertex);
double gpi_morphed_alpha(const gpi_geometry *geometry, const double *weights, uint32_t vertex);

#endif
