/* Drops the elements whose vertices are all outside one plane of a query. A vertex's code has a bit
 * for each plane that it is outside, so an element stays when its codes have no bit in common. */
#include "accel/query.h"

GPI_INLINE uint32_t rigid_code(const gpi_lanes *lanes, const uint8_t *position)
{
    float xyz[3];
    memcpy(&xyz[0], position, 4);
    memcpy(&xyz[1], position + 4, 4);
    memcpy(&xyz[2], position + 8, 4);
    return i4_bits(gpi_lanes_at(lanes, xyz[0], xyz[1], xyz[2]) < 0);
}

/* Only the sign matters, so the weights need not be normalised. */
GPI_INLINE uint32_t deformed_code(const gpi_sieve *sieve, uint32_t vertex)
{
    f4 position = f4_load3(gpi_stream_at(sieve->positions, vertex));
    for (uint32_t i = 0; i < sieve->morph_count; i++) {
        const gpi_active_morph *morph = &sieve->morphs[i];
        position = f4_madd(f4_load3(gpi_stream_at(morph->positions, vertex)),
                           f4_splat(morph->weight), position);
    }
    if (!sieve->skinned)
        return i4_bits(gpi_lanes_at(sieve->lanes, position[0], position[1], position[2]) < 0);
    f4 sum = f4_splat(0);
    for (uint32_t i = 0; i < sieve->geometry->influence_count; i++) {
        const gpi_influences *set = &sieve->geometry->influences[i];
        const uint8_t *weights = gpi_stream_at(set->weights, vertex);
#pragma GCC unroll 4
        for (uint32_t slot = 0; slot < 4; slot++) {
            float weight;
            memcpy(&weight, weights + slot * sizeof weight, sizeof weight);
            const gpi_lanes *lanes = &sieve->lanes[gpi_influence_joint(set, vertex, slot)];
            sum = f4_madd(gpi_lanes_at(lanes, position[0], position[1], position[2]),
                          f4_splat(weight), sum);
        }
    }
    /* A sum that overflowed says nothing. */
    return i4_bits((sum < 0) & (sum > -INFINITY));
}

/* For `count` vertices: those listed, or with NULL those from `first` on. */
static void find_codes(const gpi_sieve *shared, const uint32_t *vertices, uint32_t first,
                       uint32_t count, uint8_t *restrict codes)
{
    gpi_sieve sieve = *shared;
    if (sieve.skinned || sieve.morph_count) {
        for (uint32_t i = 0; i < count; i++)
            codes[i] = (uint8_t)deformed_code(&sieve, vertices ? vertices[i] : first + i);
        return;
    }
    gpi_lanes lanes = *sieve.lanes;
    if (vertices)
        for (uint32_t i = 0; i < count; i++)
            codes[i] = (uint8_t)rigid_code(&lanes, gpi_stream_at(sieve.positions, vertices[i]));
    else
        for (uint32_t i = 0; i < count; i++)
            codes[i] = (uint8_t)rigid_code(&lanes, gpi_stream_at(sieve.positions, first + i));
}

static bool sift(gpi_query *query, const gpi_sieve *sieve, uint32_t *elements, uint32_t count,
                 const uint32_t *vertices)
{
    uint32_t corners = sieve->geometry->corners, kept = 0;
    uint8_t codes[3 * GPI_CLUSTER_SIZE];
    find_codes(sieve, vertices, 0, count * corners, codes);
    for (uint32_t i = 0, at = 0; i < count; i++, at += corners) {
        elements[kept] = elements[i];
        kept += !(codes[at] & codes[at + corners / 2] & codes[at + corners - 1]);
    }
    return gpi_query_emit(query, elements, kept);
}

static bool sift_run(gpi_query *query, const gpi_sieve *sieve, const uint32_t *order,
                     uint32_t cluster)
{
    uint32_t elements[GPI_CLUSTER_SIZE], vertices[3 * GPI_CLUSTER_SIZE];
    uint32_t count = gpi_cluster_elements(sieve->geometry, order, cluster, elements);
    gpi_cluster_vertices(sieve->geometry, order, cluster, vertices);
    return sift(query, sieve, elements, count, vertices);
}

bool GPI_KERNEL(gpi_sift_cluster)(gpi_query *query, const gpi_sieve *sieve, const uint32_t *order,
                                  uint32_t cluster)
{
    if (query->probe || !query->visitor->whole_clusters)
        return sift_run(query, sieve, order, cluster);
    uint32_t elements[GPI_CLUSTER_SIZE];
    return gpi_query_emit(query, elements,
                          gpi_cluster_elements(sieve->geometry, order, cluster, elements));
}

/* `codes` starts at the geometry's first vertex. */
GPI_INLINE void sift_triangles(gpi_query *query, const gpi_geometry *geometry, uint32_t index_size,
                               const uint8_t *codes)
{
    const uint8_t *indices = geometry->indices;
    uint32_t elements[GPI_BATCH], kept = 0, first = geometry->first_vertex,
                                  count = geometry->element_count;
    for (uint32_t element = 0; element < count; element++) {
        size_t corner = 3 * (size_t)element;
        uint32_t shared = codes[gpi_index_at(indices, index_size, corner) - first] &
                          codes[gpi_index_at(indices, index_size, corner + 1) - first] &
                          codes[gpi_index_at(indices, index_size, corner + 2) - first];
        if (__builtin_expect(shared != 0, 1)) continue;
        elements[kept++] = element;
        if (kept < GPI_BATCH) continue;
        if (!gpi_query_emit(query, elements, kept)) return;
        kept = 0;
    }
    gpi_query_emit(query, elements, kept);
}

void GPI_KERNEL(gpi_sift_all)(gpi_query *query, const gpi_sieve *sieve)
{
    const gpi_geometry *geometry = sieve->geometry;
    uint32_t vertex_count = geometry->vertex_end - geometry->first_vertex;
    /* Where triangles share their vertices, each vertex is looked at once. */
    uint8_t few_codes[4096], *codes = NULL;
    if (geometry->corners == 3 && geometry->index_size &&
        vertex_count / 3 <= geometry->element_count)
        codes = vertex_count <= sizeof few_codes
                    ? few_codes
                    : GPI_NEW(query->index->memory, uint8_t, vertex_count);
    if (!codes) {
        for (uint32_t cluster = 0; cluster < gpi_cluster_count(geometry); cluster++)
            if (!sift_run(query, sieve, NULL, cluster)) return;
        return;
    }
    find_codes(sieve, NULL, geometry->first_vertex, vertex_count, codes);
    if (geometry->index_size == 4) sift_triangles(query, geometry, 4, codes);
    else sift_triangles(query, geometry, 2, codes);
    if (codes != few_codes) gpi_free(codes);
}
