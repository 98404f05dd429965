/* Clusters are runs of consecutive elements, because exporters mostly keep neighbours together and
 * runs need no list. Where they turn out scattered, the elements are sorted along a Morton curve.
 */
#include "accel/blas.h"

#include "accel/policy.h"

enum {
    TREELET_CLUSTERS = 512,
    SAMPLED_CLUSTERS = 1024,
    LEAST_SLICE = 1 << 17, /* elements */
    AHEAD = 16,            /* how many elements early memory is prefetched */
    KEY_DIGIT = 10,        /* bits for each axis, and for each pass of the sort */
    /* A run's box may have this many times the area of its elements' own boxes. */
    TOLERABLE_SPREAD = 6
};

GPI_INLINE void list_vertices(const uint8_t *indices, uint32_t index_size, uint32_t corners,
                              const uint32_t *elements, uint32_t count, uint32_t *vertices)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t corner = 0; corner < corners; corner++)
            *vertices++ = gpi_index_at(indices, index_size, (size_t)elements[i] * corners + corner);
}

uint32_t gpi_element_vertices(const gpi_geometry *geometry, const uint32_t *elements,
                              uint32_t count, uint32_t vertices[3 * GPI_CLUSTER_SIZE])
{
    uint32_t size = geometry->index_size, corners = geometry->corners;
    if (corners == 3 && size == 4)
        list_vertices(geometry->indices, 4, 3, elements, count, vertices);
    else if (corners == 3 && size == 2)
        list_vertices(geometry->indices, 2, 3, elements, count, vertices);
    else list_vertices(geometry->indices, size, corners, elements, count, vertices);
    return count * corners;
}

uint32_t gpi_cluster_vertices(const gpi_geometry *geometry, const uint32_t *order, uint32_t cluster,
                              uint32_t vertices[3 * GPI_CLUSTER_SIZE])
{
    uint32_t elements[GPI_CLUSTER_SIZE],
        count = gpi_cluster_elements(geometry, order, cluster, elements);
    if (order || geometry->index_size != 4)
        return gpi_element_vertices(geometry, elements, count, vertices);
    size_t size = geometry->corners * sizeof *vertices;
    memcpy(vertices, geometry->indices + elements[0] * size, count * size);
    return count * geometry->corners;
}

gpi_fbox gpi_stream_box(gpi_stream stream, const uint32_t *items, uint32_t count,
                        const gpi_fbox *limits)
{
    gpi_fbox even = gpi_fbox_empty(),
             odd = gpi_fbox_with(even, f4_load3(gpi_stream_at(stream, items[count - 1])));
    for (uint32_t i = 0; i + 1 < count; i += 2) {
        even = gpi_fbox_with(even, f4_load3(gpi_stream_at(stream, items[i])));
        odd = gpi_fbox_with(odd, f4_load3(gpi_stream_at(stream, items[i + 1])));
    }
    gpi_fbox box = gpi_fbox_union(even, odd);
    return (gpi_fbox){f4_max(box.min, limits->min), f4_min(box.max, limits->max)};
}

/* Judges by a sample of the runs. */
static bool is_scattered(const gpi_vertices *vertices)
{
    const gpi_geometry *geometry = vertices->geometry;
    uint32_t cluster_count = gpi_cluster_count(geometry);
    if (cluster_count <= GPI_BVH_WIDTH) return false;
    uint32_t stride = cluster_count / SAMPLED_CLUSTERS | 1;
    gpi_fbox limits = gpi_fbox_around(*vertices->bounds);
    double run_area = 0, element_area = 0;
    for (uint32_t cluster = 0; cluster < cluster_count; cluster += stride) {
        uint32_t corners[3 * GPI_CLUSTER_SIZE];
        uint32_t count = gpi_cluster_vertices(geometry, NULL, cluster, corners);
        run_area += gpi_fbox_area(gpi_stream_box(vertices->positions, corners, count, &limits));
        element_area +=
            gpi_fbox_area(gpi_stream_box(vertices->positions, corners, geometry->corners, &limits));
    }
    /* Points have no area of their own, so they are held against an even share of the whole. */
    return run_area > TOLERABLE_SPREAD * gpi_max(element_area * GPI_CLUSTER_SIZE,
                                                 gpi_fbox_area(limits) / 2 / (double)stride);
}

/* A pass that jumps about in memory is taken in quarters, so that no query waits long for it.
 * Returns the end of the next one, which starts at the BLAS's `cursor`. */
static uint32_t slice_end(const gpi_blas *blas, uint32_t count, uint32_t least)
{
    uint32_t slice = count / 4 + least;
    return count - blas->cursor > slice ? blas->cursor + slice : count;
}

static void end_slice(gpi_blas *blas, uint32_t end, uint32_t count, gpi_stage next)
{
    blas->cursor = end == count ? 0 : end;
    if (end == count) blas->stage = next;
}

void gpi_cluster_prefetch(const gpi_geometry *geometry, const uint32_t *order, uint32_t cluster)
{
    size_t size = (size_t)geometry->corners * geometry->index_size;
    uint32_t elements[GPI_CLUSTER_SIZE],
        count = size ? gpi_cluster_elements(geometry, order, cluster, elements) : 0;
    /* Four elements of a run lie within a cache line's length. */
    for (uint32_t i = 0; i < count; i += order ? 1 : 4)
        __builtin_prefetch(geometry->indices + elements[i] * size);
}

static bool box_clusters(gpi_memory *memory, gpi_blas *blas, const gpi_vertices *vertices)
{
    const gpi_geometry *geometry = vertices->geometry;
    uint32_t cluster_count = gpi_cluster_count(geometry), end = cluster_count;
    if (!GPI_RESERVE(memory, blas->items, cluster_count)) return false;
    if (blas->order) end = slice_end(blas, cluster_count, LEAST_SLICE / GPI_CLUSTER_SIZE);
    gpi_fbox limits = gpi_fbox_around(*vertices->bounds);
    for (uint32_t cluster = blas->cursor; cluster < end; cluster++) {
        if (blas->order && cluster + 1 < cluster_count)
            gpi_cluster_prefetch(geometry, blas->order, cluster + 1);
        uint32_t corners[3 * GPI_CLUSTER_SIZE];
        uint32_t count = gpi_cluster_vertices(geometry, blas->order, cluster, corners);
        blas->items[cluster] = gpi_prim_ref_from(
            gpi_stream_box(vertices->positions, corners, count, &limits), cluster);
    }
    end_slice(blas, end, cluster_count, GPI_STAGE_BUILD_TREE);
    return true;
}

/* Puts two zero bits after each of a lane's ten. */
GPI_INLINE i4 spread_bits(i4 bits)
{
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

GPI_INLINE const uint8_t *first_position(const gpi_vertices *vertices, uint32_t element)
{
    const gpi_geometry *geometry = vertices->geometry;
    size_t corner = (size_t)element * geometry->corners;
    return gpi_stream_at(vertices->positions,
                         gpi_index_at(geometry->indices, geometry->index_size, corner));
}

/* A key is a Morton code above an element's number. The sort uses a second array as long. */
static bool make_keys(gpi_memory *memory, gpi_blas *blas, const gpi_vertices *vertices)
{
    const gpi_geometry *geometry = vertices->geometry;
    uint32_t count = geometry->element_count, end = slice_end(blas, count, LEAST_SLICE);
    if (!blas->keys) blas->keys = gpi_alloc(memory, count, 2 * sizeof *blas->keys);
    if (!blas->keys) return false;
    f4 origin = gpi_f4_from(vertices->bounds->min), last = f4_splat((1 << KEY_DIGIT) - 1);
    f4 scale = last / (float)(2 * gpi_largest(gpi_box_half(*vertices->bounds)));
    for (uint32_t element = blas->cursor; element < end; element++) {
        if (count - element > AHEAD) __builtin_prefetch(first_position(vertices, element + AHEAD));
        f4 place = (f4_load3(first_position(vertices, element)) - origin) * scale;
        i4 bits =
            spread_bits(__builtin_convertvector(f4_min(f4_max(place, f4_splat(0)), last), i4));
        blas->keys[element] = (uint64_t)(bits[0] | bits[1] << 1 | bits[2] << 2) << 32 | element;
    }
    end_slice(blas, end, count, GPI_STAGE_SORT_LOW);
    return true;
}

static bool sort_digit(gpi_memory *memory, gpi_blas *blas, uint32_t count)
{
    enum { VALUES = 1 << KEY_DIGIT };
    uint32_t pass = blas->stage - GPI_STAGE_SORT_LOW, shift = 32 + KEY_DIGIT * pass,
             starts[VALUES] = {0};
    bool last = blas->stage == GPI_STAGE_SORT_HIGH;
    if (last) blas->order = GPI_NEW(memory, uint32_t, count);
    if (last && !blas->order) return false;
    const uint64_t *from = blas->keys + (pass == 1 ? count : 0);
    uint64_t *to = blas->keys + (pass == 1 ? 0 : count);
    for (uint32_t i = 0; i < count; i++) starts[from[i] >> shift & (VALUES - 1)]++;
    for (uint32_t value = 0, start = 0; value < VALUES; value++) {
        uint32_t held = starts[value];
        starts[value] = start;
        start += held;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = starts[from[i] >> shift & (VALUES - 1)]++;
        if (last) blas->order[place] = (uint32_t)from[i];
        else to[place] = from[i];
    }
    if (last) {
        gpi_free(blas->keys);
        blas->keys = NULL;
    }
    blas->stage++;
    return true;
}

static uint32_t count_clusters(const gpi_bvh *tree, gpi_ref ref)
{
    if (!gpi_ref_is_node(ref)) return ref != GPI_NOTHING;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < GPI_BVH_WIDTH; slot++)
        count += count_clusters(tree, tree->nodes[ref].children[slot]);
    return count;
}

/* Puts a treelet in place of each largest subtree that is small enough. */
static bool mark_treelets(gpi_memory *memory, gpi_blas *blas, gpi_ref *ref)
{
    uint32_t count = count_clusters(&blas->tree, *ref);
    if (count > TREELET_CLUSTERS) {
        for (uint32_t slot = 0; slot < GPI_BVH_WIDTH; slot++)
            if (!mark_treelets(memory, blas, &blas->tree.nodes[*ref].children[slot])) return false;
    } else if (count > 0) {
        if (!GPI_RESERVE(memory, blas->treelets, blas->treelet_count + 1)) return false;
        blas->treelets[blas->treelet_count] = (gpi_treelet){.coarse = *ref, .cluster_count = count};
        *ref = GPI_TREELET | blas->treelet_count++;
    }
    return true;
}

static bool build_tree(gpi_memory *memory, gpi_blas *blas, const gpi_geometry *geometry)
{
    gpi_bvh_build_options options = {.node_cost = 16};
    if (!gpi_bvh_build(memory, blas->items, gpi_cluster_count(geometry), &options, &blas->tree))
        return false;
    if (!mark_treelets(memory, blas, &blas->tree.root)) {
        gpi_bvh_free(&blas->tree);
        blas->treelet_count = 0;
        return false;
    }
    gpi_free(blas->items);
    blas->items = NULL;
    blas->stage = GPI_STAGE_CLUSTERED;
    return true;
}

static bool take_stage(gpi_memory *memory, gpi_blas *blas, const gpi_vertices *vertices)
{
    switch (blas->stage) {
    case GPI_STAGE_UNASKED:
        blas->stage = blas->order ? GPI_STAGE_BOX_SORTED : GPI_STAGE_BOX_RUNS;
        return true;
    case GPI_STAGE_BOX_RUNS:
        if (!is_scattered(vertices)) return box_clusters(memory, blas, vertices);
        blas->stage = GPI_STAGE_MAKE_KEYS;
        return make_keys(memory, blas, vertices);
    case GPI_STAGE_BOX_SORTED: return box_clusters(memory, blas, vertices);
    case GPI_STAGE_MAKE_KEYS: return make_keys(memory, blas, vertices);
    case GPI_STAGE_BUILD_TREE: return build_tree(memory, blas, vertices->geometry);
    case GPI_STAGE_CLUSTERED: return true;
    default: return sort_digit(memory, blas, vertices->geometry->element_count);
    }
}

bool gpi_blas_cluster(gpi_memory *memory, gpi_blas *blas, const gpi_vertices *vertices)
{
    while (blas->stage != GPI_STAGE_CLUSTERED)
        if (!take_stage(memory, blas, vertices)) return false;
    return true;
}

bool gpi_blas_advance(gpi_memory *memory, gpi_blas *blas, const gpi_vertices *vertices)
{
    if (blas->scans_left) return blas->scans_left--;
    bool at_once =
        blas->stage != GPI_STAGE_UNASKED && vertices->geometry->element_count <= GPI_SMALL_GEOMETRY;
    return at_once ? gpi_blas_cluster(memory, blas, vertices) : take_stage(memory, blas, vertices);
}

uint32_t *gpi_list_vertex_runs(gpi_memory *memory, const gpi_geometry *geometry)
{
    uint32_t cluster_count = gpi_cluster_count(geometry);
    if (geometry->element_count <= GPI_SMALL_GEOMETRY || !geometry->index_size) return NULL;
    uint32_t *list = gpi_alloc(memory, cluster_count, GPI_CLUSTER_RUNS * sizeof *list);
    for (uint32_t cluster = 0; list && cluster < cluster_count; cluster++) {
        uint32_t vertices[3 * GPI_CLUSTER_SIZE], *runs = list + (size_t)cluster * GPI_CLUSTER_RUNS;
        uint32_t count = gpi_cluster_vertices(geometry, NULL, cluster, vertices), known = 0;
        for (uint32_t i = 0; i < count && known <= GPI_CLUSTER_RUNS; i++) {
            uint32_t run = (vertices[i] - geometry->first_vertex) / GPI_VERTEX_RUN, at = known;
            while (at > 0 && runs[at - 1] != run) at--;
            if (!at && known++ < GPI_CLUSTER_RUNS) runs[known - 1] = run;
        }
        if (known > GPI_CLUSTER_RUNS) runs[0] = GPI_NOTHING;
        for (; known < GPI_CLUSTER_RUNS; known++) runs[known] = runs[0];
    }
    return list;
}

void gpi_blas_coarsen(gpi_blas *blas)
{
    for (uint32_t i = 0; i < blas->treelet_count; i++) {
        gpi_bvh_free(&blas->treelets[i].fine);
        gpi_free(blas->treelets[i].blocks);
        blas->treelets[i].blocks = NULL;
        blas->treelets[i].visits = 0;
    }
}

void gpi_blas_free(gpi_blas *blas)
{
    gpi_blas_coarsen(blas);
    gpi_free(blas->vertex_runs);
    gpi_bvh_free(&blas->tree);
    gpi_free(blas->treelets);
    gpi_free(blas->order);
    gpi_free(blas->items);
    gpi_free(blas->keys);
    *blas = (gpi_blas){0};
}
