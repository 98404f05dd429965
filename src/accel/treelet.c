/* Refines a patch: a tree over its single triangles, whose leaves are packs. */
#include "accel/blas.h"

typedef struct refinery {
    gpi_memory *memory;
    const gpi_blas *shape;
    const gpi_vertices *vertices;
    gpi_prim_ref *items;
    uint32_t item_count;
    gpi_triangle_block *packs;
    uint32_t pack_count;
    bool out_of_memory;
} refinery;

static void gather_triangles(refinery *work, gpi_ref ref)
{
    if (ref == GPI_NOTHING) return;
    if (gpi_ref_is_node(ref)) {
        for (uint32_t slot = 0; slot < GPI_BVH_WIDTH; slot++)
            gather_triangles(work, work->shape->tree.nodes[ref].children[slot]);
        return;
    }
    const gpi_geometry *geometry = work->vertices->geometry;
    uint32_t elements[GPI_CLUSTER_SIZE], corners[3 * GPI_CLUSTER_SIZE];
    uint32_t count =
        gpi_cluster_elements(geometry, work->shape->order, gpi_ref_index(ref), elements);
    gpi_element_vertices(geometry, elements, count, corners);
    gpi_fbox limits = gpi_fbox_around(*work->vertices->bounds);
    for (size_t i = 0; i < count; i++) {
        gpi_fbox box = gpi_stream_box(work->vertices->positions, &corners[3 * i], 3, &limits);
        work->items[work->item_count++] =
            gpi_prim_ref_from(box, gpi_ref_index(ref) * GPI_CLUSTER_SIZE + (uint32_t)i);
    }
}

/* Vertices are matched by position, so a mesh with split vertices packs as well as any. Returns
 * GPI_BLOCK_VERTICES when the pack is full. */
static uint32_t place_vertex(gpi_triangle_block *pack, uint32_t *vertex_count, f4 position)
{
    uint32_t matches = 0;
    for (uint32_t first = 0; first < *vertex_count; first += 4) {
        i4 same = (f4_load(&pack->coordinates[0][first]) == position[0]) &
                  (f4_load(&pack->coordinates[1][first]) == position[1]) &
                  (f4_load(&pack->coordinates[2][first]) == position[2]);
        matches |= i4_bits(same) << first;
    }
    uint32_t place = (uint32_t)__builtin_ctz(matches | 1U << *vertex_count);
    if (place == *vertex_count && place < GPI_BLOCK_VERTICES) {
        for (int axis = 0; axis < 3; axis++) pack->coordinates[axis][place] = position[axis];
        ++*vertex_count;
    }
    return place;
}

/* False when the triangles have too many vertices, or places too far apart. */
static bool fill_pack(const refinery *work, const gpi_prim_ref *items, uint32_t count,
                      gpi_triangle_block *pack)
{
    const uint32_t *order = work->shape->order;
    *pack = (gpi_triangle_block){
        .first_place = UINT32_MAX, .mask = (uint16_t)((1U << count) - 1), .sorted = order != NULL};
    uint32_t vertex_count = 0, elements[GPI_BLOCK_TRIANGLES] = {0}, corners[3 * GPI_CLUSTER_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        elements[i] = order ? order[items[i].id] : items[i].id;
        if (items[i].id < pack->first_place) pack->first_place = items[i].id;
    }
    gpi_element_vertices(work->vertices->geometry, elements, count, corners);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t step = items[i].id - pack->first_place;
        if (step > UINT32_MAX >> GPI_STEP_SHIFT) return false;
        pack->triangles[i] = step << GPI_STEP_SHIFT;
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint8_t *position =
                gpi_stream_at(work->vertices->positions, corners[3 * i + corner]);
            uint32_t vertex = place_vertex(pack, &vertex_count, f4_load3(position));
            if (vertex == GPI_BLOCK_VERTICES) return false;
            pack->triangles[i] |= vertex << GPI_CORNER_BITS * corner;
        }
    }
    for (int axis = 0; axis < 3; axis++)
        for (uint32_t spare = vertex_count; spare < GPI_BLOCK_VERTICES; spare++)
            pack->coordinates[axis][spare] = pack->coordinates[axis][0];
    return true;
}

static gpi_ref make_pack(void *context, const gpi_prim_ref *items, uint32_t count)
{
    refinery *work = context;
    gpi_triangle_block pack;
    if (!fill_pack(work, items, count, &pack)) return GPI_NOTHING;
    if (!GPI_RESERVE(work->memory, work->packs, work->pack_count + 1)) {
        work->out_of_memory = true;
        return GPI_LEAF;
    }
    work->packs[work->pack_count] = pack;
    return GPI_LEAF | work->pack_count++;
}

bool gpi_treelet_refine(gpi_memory *memory, const gpi_blas *shape, const gpi_vertices *vertices,
                        gpi_treelet *patch)
{
    refinery work = {.memory = memory, .shape = shape, .vertices = vertices};
    work.items = GPI_NEW(memory, gpi_prim_ref, (size_t)patch->cluster_count * GPI_CLUSTER_SIZE);
    if (!work.items) return false;
    gather_triangles(&work, patch->coarse);
    gpi_bvh_build_options recipe = {
        .make_leaf = make_pack, .context = &work, .leaf_size = GPI_BLOCK_TRIANGLES};
    bool built = gpi_bvh_build(memory, work.items, work.item_count, &recipe, &patch->fine) &&
                 !work.out_of_memory;
    gpi_free(work.items);
    if (!built) {
        gpi_bvh_free(&patch->fine);
        gpi_free(work.packs);
        return false;
    }
    gpi_shrink(memory, &work.packs, work.pack_count, sizeof *work.packs);
    patch->packs = work.packs;
    patch->pack_count = work.pack_count;
    return true;
}

void gpi_treelet_coarsen(gpi_treelet *patch)
{
    gpi_bvh_free(&patch->fine);
    gpi_free(patch->packs);
    patch->packs = NULL;
    patch->visits = 0;
}
