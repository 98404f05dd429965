/* A vertex's outcode has a bit for each plane that it is outside, so an element stays when its
 * vertices' codes have no bit in common. */
#include "accel/outcode_cull.h"

GPI_INLINE float coordinate(const uint8_t *position, size_t axis)
{
    float value;
    memcpy(&value, position + axis * sizeof value, sizeof value);
    return value;
}

GPI_INLINE uint32_t rigid_code(const gpi_lanes *lanes, const uint8_t *position)
{
    return i4_bits(gpi_lanes_at(lanes, coordinate(position, 0), coordinate(position, 1),
                                coordinate(position, 2)) < 0);
}

enum { LANE_VECTORS = sizeof(gpi_lanes) / sizeof(fw) };

/* Adds a vertex's joints' planes by their weights. */
GPI_INLINE void blend_lanes(const gpi_lanes *lanes, const gpi_influences *set, uint32_t vertex,
                            bool first, fw sum[LANE_VECTORS])
{
    const uint8_t *weights = gpi_stream_at(set->weights, vertex);
#pragma GCC unroll 4
    for (uint32_t slot = 0; slot < 4; slot++) {
        float weight;
        memcpy(&weight, weights + slot * sizeof weight, sizeof weight);
        const char *own = (const char *)&lanes[gpi_influence_joint(set, vertex, slot)];
#pragma GCC unroll 4
        for (size_t i = 0; i < LANE_VECTORS; i++) {
            fw part = fw_load(own + i * sizeof part);
            sum[i] = first && slot == 0 ? part * weight : fw_madd(part, fw_splat(weight), sum[i]);
        }
    }
}

/* Only the sign matters, so the weights need not be normalised. */
GPI_INLINE uint32_t blended_code(const fw sum[LANE_VECTORS], float x, float y, float z)
{
    gpi_lanes blend = {fw_quad(sum, 0), fw_quad(sum, 1), fw_quad(sum, 2), fw_quad(sum, 3)};
    f4 values = gpi_lanes_at(&blend, x, y, z);
    /* A sum that overflowed says nothing. */
    return i4_bits((values < 0) & (values > -INFINITY));
}

GPI_INLINE uint32_t deformed_code(const gpi_outcodes *outcodes, uint32_t vertex)
{
    f4 position = f4_load3(gpi_stream_at(outcodes->positions, vertex));
    for (uint32_t i = 0; i < outcodes->morph_count; i++) {
        const gpi_active_morph *morph = &outcodes->morphs[i];
        const uint8_t *delta = gpi_deltas_at(&morph->positions, vertex);
        if (delta) position = f4_madd(f4_load3(delta), f4_splat(morph->weight), position);
    }
    if (!outcodes->skinned)
        return i4_bits(gpi_lanes_at(outcodes->lanes, position[0], position[1], position[2]) < 0);
    fw sum[LANE_VECTORS] = {0};
    for (uint32_t i = 0; i < outcodes->geometry->influence_count; i++)
        blend_lanes(outcodes->lanes, &outcodes->geometry->influences[i], vertex, false, sum);
    return blended_code(sum, position[0], position[1], position[2]);
}

/* The usual skin, with four weights and no morph, and a constant size of joint. */
GPI_INLINE void find_skinned_codes(const gpi_outcodes *outcodes, uint32_t joint_size,
                                   const uint32_t *vertices, uint32_t first, uint32_t count,
                                   uint8_t *restrict codes)
{
    gpi_influences set = outcodes->geometry->influences[0];
    set.joint_size = joint_size;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = vertices ? vertices[i] : first + i;
        fw sum[LANE_VECTORS];
        blend_lanes(outcodes->lanes, &set, vertex, true, sum);
        const uint8_t *position = gpi_stream_at(outcodes->positions, vertex);
        codes[i] = (uint8_t)blended_code(sum, coordinate(position, 0), coordinate(position, 1),
                                         coordinate(position, 2));
    }
}

/* GPI_WIDTH vertices at a time. Returns how many it took. */
static uint32_t find_rigid_codes(const gpi_lanes *lanes, gpi_stream positions, uint32_t first,
                                 uint32_t count, uint8_t *restrict codes)
{
    uint32_t done = 0;
    for (; count - done >= GPI_WIDTH; done += GPI_WIDTH) {
        const uint8_t *places[GPI_WIDTH];
        for (uint32_t i = 0; i < GPI_WIDTH; i++)
            places[i] = gpi_stream_at(positions, first + done) + i * positions.stride;
        fw xyz[3];
        fw_load_points(places, xyz);
        iw found = {0};
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; lane++) {
            fw value = fw_madd(xyz[2], fw_splat(lanes->z[lane]), fw_splat(lanes->offset[lane]));
            value = fw_madd(xyz[1], fw_splat(lanes->y[lane]), value);
            found |= (fw_madd(xyz[0], fw_splat(lanes->x[lane]), value) < 0) & 1 << lane;
        }
        iw_store_u8(codes + done, found);
    }
    return done;
}

/* For `count` vertices: those listed, or with NULL those from `first` on. */
static void find_codes(const gpi_outcodes *shared, const uint32_t *vertices, uint32_t first,
                       uint32_t count, uint8_t *restrict codes)
{
    gpi_outcodes outcodes = *shared;
    if (outcodes.skinned && !outcodes.morph_count && outcodes.geometry->influence_count == 1) {
        if (outcodes.geometry->influences->joint_size == 1)
            find_skinned_codes(&outcodes, 1, vertices, first, count, codes);
        else find_skinned_codes(&outcodes, 2, vertices, first, count, codes);
        return;
    }
    if (outcodes.skinned || outcodes.morph_count) {
        for (uint32_t i = 0; i < count; i++)
            codes[i] = (uint8_t)deformed_code(&outcodes, vertices ? vertices[i] : first + i);
        return;
    }
    gpi_lanes lanes = *outcodes.lanes;
    if (vertices)
        for (uint32_t i = 0; i < count; i++)
            codes[i] = (uint8_t)rigid_code(&lanes, gpi_stream_at(outcodes.positions, vertices[i]));
    else
        for (uint32_t i = find_rigid_codes(&lanes, outcodes.positions, first, count, codes);
             i < count; i++)
            codes[i] = (uint8_t)rigid_code(&lanes, gpi_stream_at(outcodes.positions, first + i));
}

/* Deforming a vertex costs more than noticing that it came before. One that is not noticed is only
 * deformed again. */
static void find_deformed_codes(const gpi_outcodes *outcodes, const uint32_t *vertices,
                                uint32_t count, uint8_t *codes)
{
    enum { SLOTS = 128 };
    uint32_t distinct[3 * GPI_CLUSTER_SIZE + 1], distinct_count = 1;
    uint8_t seen[SLOTS] = {0}, distinct_codes[3 * GPI_CLUSTER_SIZE];
    distinct[0] = vertices[0];
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *slot = &seen[vertices[i] * 0x9e3779b1U >> 25];
        bool is_new = distinct[*slot] != vertices[i];
        distinct[distinct_count] = vertices[i];
        codes[i] = *slot = is_new ? (uint8_t)distinct_count : *slot;
        distinct_count += is_new;
    }
    find_codes(outcodes, distinct, 0, distinct_count, distinct_codes);
    for (uint32_t i = 0; i < count; i++) codes[i] = distinct_codes[codes[i]];
}

static bool cull(gpi_query *query, const gpi_outcodes *outcodes, uint32_t *elements, uint32_t count,
                 const uint32_t *vertices)
{
    uint32_t corners = outcodes->geometry->corners, kept = 0;
    uint8_t codes[3 * GPI_CLUSTER_SIZE];
    if (outcodes->skinned || outcodes->morph_count)
        find_deformed_codes(outcodes, vertices, count * corners, codes);
    else find_codes(outcodes, vertices, 0, count * corners, codes);
    for (uint32_t i = 0, at = 0; i < count; i++, at += corners) {
        elements[kept] = elements[i];
        kept += !(codes[at] & codes[at + corners / 2] & codes[at + corners - 1]);
    }
    return gpi_query_emit(query, elements, kept);
}

static bool cull_run(gpi_query *query, const gpi_outcodes *outcodes, const uint32_t *order,
                     uint32_t cluster)
{
    uint32_t elements[GPI_CLUSTER_SIZE], vertices[3 * GPI_CLUSTER_SIZE];
    uint32_t count = gpi_cluster_elements(outcodes->geometry, order, cluster, elements);
    gpi_cluster_vertices(outcodes->geometry, order, cluster, vertices);
    return cull(query, outcodes, elements, count, vertices);
}

bool GPI_KERNEL(gpi_cull_cluster)(gpi_query *query, const gpi_outcodes *outcodes,
                                  const uint32_t *order, uint32_t cluster)
{
    if (query->ray || !query->visitor->whole_clusters)
        return cull_run(query, outcodes, order, cluster);
    uint32_t elements[GPI_CLUSTER_SIZE];
    return gpi_query_emit(query, elements,
                          gpi_cluster_elements(outcodes->geometry, order, cluster, elements));
}

GPI_INLINE uint32_t shared_code(const uint8_t *indices, uint32_t index_size, size_t element,
                                uintptr_t code_zero)
{
    const uint8_t *at = indices + 3 * element * index_size;
    return *(const uint8_t *)(code_zero + gpi_index_at(at, index_size, 0)) &
           *(const uint8_t *)(code_zero + gpi_index_at(at, index_size, 1)) &
           *(const uint8_t *)(code_zero + gpi_index_at(at, index_size, 2));
}

/* `codes` starts at the geometry's first vertex. */
GPI_INLINE bool cull_triangles(gpi_query *query, const gpi_geometry *geometry, uint32_t index_size,
                               const uint8_t *codes, size_t first, size_t count)
{
    const uint8_t *indices = geometry->indices;
    uintptr_t code_zero = (uintptr_t)codes - geometry->first_vertex;
    uint32_t elements[GPI_BATCH], kept = 0;
    for (size_t element = first; element < count; element++) {
        while (count - element > 2 && shared_code(indices, index_size, element, code_zero) &&
               shared_code(indices, index_size, element + 1, code_zero))
            element += 2;
        if (shared_code(indices, index_size, element, code_zero)) continue;
        elements[kept++] = (uint32_t)element;
        if (kept < GPI_BATCH) continue;
        if (!gpi_query_emit(query, elements, kept)) return false;
        kept = 0;
    }
    return gpi_query_emit(query, elements, kept);
}

static bool cull_range(gpi_query *query, const gpi_geometry *geometry, const uint8_t *codes,
                       size_t first, size_t end)
{
    if (query->may_write) query->accel->work.elements_scanned += end - first;
    return geometry->index_size == 4 ? cull_triangles(query, geometry, 4, codes, first, end)
                                     : cull_triangles(query, geometry, 2, codes, first, end);
}

/* Passes over the clusters whose runs of vertices all share a bit, without reading their indices.
 * `codes` has room after its `count` to fill the last run, and then for a byte for each run. */
static void cull_by_runs(gpi_query *query, const gpi_geometry *geometry, uint8_t *codes,
                         size_t count, const uint32_t *vertex_runs)
{
    uint8_t *run_codes = memset(codes + count, 15, GPI_VERTEX_RUN);
    run_codes += GPI_VERTEX_RUN;
    for (size_t run = 0; run * GPI_VERTEX_RUN < count; run++) {
        uint64_t words[GPI_VERTEX_RUN / 8], shared = UINT64_MAX;
        memcpy(words, codes + run * GPI_VERTEX_RUN, sizeof words);
        for (size_t i = 0; i < GPI_COUNT_OF(words); i++) shared &= words[i];
        for (int shift = 32; shift >= 8; shift /= 2) shared &= shared >> shift;
        run_codes[run] = (uint8_t)shared;
    }
    for (size_t first = 0; first < geometry->element_count;
         first += GPI_CLUSTER_SIZE, vertex_runs += GPI_CLUSTER_RUNS) {
        uint32_t shared = 0;
        if (vertex_runs[0] != GPI_NOTHING) {
            shared = 15;
#pragma GCC unroll 8
            for (int i = 0; i < GPI_CLUSTER_RUNS; i++) shared &= run_codes[vertex_runs[i]];
        }
        size_t end = first + GPI_CLUSTER_SIZE;
        if (!shared && !cull_range(query, geometry, codes, first,
                                   end < geometry->element_count ? end : geometry->element_count))
            return;
    }
}

void GPI_KERNEL(gpi_cull_all)(gpi_query *query, const gpi_outcodes *outcodes,
                              const uint32_t *vertex_runs)
{
    const gpi_geometry *geometry = outcodes->geometry;
    uint32_t vertex_count = geometry->vertex_end - geometry->first_vertex;
    /* Where triangles share their vertices, each vertex is looked at once. */
    uint8_t few_codes[4096], *codes = NULL;
    size_t size = vertex_count;
    if (vertex_runs) size += size / GPI_VERTEX_RUN + 1 + GPI_VERTEX_RUN;
    if (geometry->corners == 3 && geometry->index_size &&
        vertex_count / 3 <= geometry->element_count)
        codes = size <= sizeof few_codes ? few_codes : GPI_NEW(query->accel->memory, uint8_t, size);
    if (!codes) {
        if (query->may_write) query->accel->work.elements_scanned += geometry->element_count;
        for (uint32_t cluster = 0; cluster < gpi_cluster_count(geometry); cluster++)
            if (!cull_run(query, outcodes, NULL, cluster)) return;
        return;
    }
    find_codes(outcodes, NULL, geometry->first_vertex, vertex_count, codes);
    if (vertex_runs) cull_by_runs(query, geometry, codes, vertex_count, vertex_runs);
    else cull_range(query, geometry, codes, 0, geometry->element_count);
    if (codes != few_codes) gpi_free(codes);
}
